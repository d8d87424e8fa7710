"""Classical scaling: points whose distances are close to a table's, for drawing it."""

from collections.abc import Sequence

import numpy as np

from checker.instance.distances import Floats

MAX_LANDMARKS = 60


def landmarks(sites: int) -> list[int]:
    """The sites whose rows approximate a large table (de Silva and Tenenbaum)."""
    return list(range(0, sites, -(-sites // MAX_LANDMARKS)))


def classical_scaling(squares: Floats, marks: Sequence[int]) -> Floats:
    """A point for each site, from the squared distances of each of `marks` to all sites.

    There are at least two coordinates, and the first spreads the landmarks most.
    """
    centred = squares - squares[:, marks].mean(axis=1, keepdims=True)
    products = (centred.mean(axis=0) - centred) / 2
    values, vectors = np.linalg.eigh(products[:, marks])
    kept = np.flatnonzero(values > 1e-12 * abs(values).max())[::-1]
    points = products.T @ vectors[:, kept] / np.sqrt(values[kept])
    return np.pad(points, ((0, 0), (0, max(0, 2 - len(kept)))))
