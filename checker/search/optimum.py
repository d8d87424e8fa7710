"""The exact optimum of a proof among metrics.

Every constraint bounds one distance from above: by another over α, or by a sum of two. So at the
optimum each distance has one *binding* constraint. Substituting the sums leaves α·d = M·d for a
matrix M of natural numbers: α is an eigenvalue, and the distances are its eigenvector.
"""

import math
from dataclasses import dataclass

import numpy as np
from flint import fmpq_poly, fmpz_mat

from checker.exact import Number
from checker.exact.fields import Field
from checker.exact.numbers import element, from_root
from checker.exact.roots import real_roots
from checker.search.optimise import pair_numbers, triangles
from checker.search.stability import Floats, Inequalities, Integers
from checker.verifier.base.arithmetic import MAX_DEGREE

SWEEPS = 1000
# Floats are trusted to this relative error, and no further.
CLOSE = 1e-7


@dataclass(frozen=True)
class Optimum:
    """Pairs of sites are numbered as by `pair_numbers`."""

    alpha: Number
    lengths: list[Number]
    paths: set[int]  # the pairs that are as far apart as two others together
    critical: set[int]  # the pairs whose constraints determine α


def exact_optimum(proof: Inequalities, distances: Floats, alpha: float) -> Optimum | None:
    """The optimum near these optimised distances and their value, if it can be recognised."""
    number = pair_numbers(len(distances))
    pairs = int(number.max()) + 1
    i, near, far = np.nonzero(proof)
    side, left, right = triangles(len(distances))
    unit = np.eye(pairs, dtype=np.int64)
    # A distance that nothing else bounds is at most this many times the anchor.
    spread = math.ceil(distances.max() / distances[distances > 0].min()) + 1
    bounded = np.concatenate([number[i, near], side, np.arange(pairs)])
    is_ratio = np.arange(len(bounded)) < len(i)

    def bounds(anchor: int) -> Integers:
        caps = np.tile(spread * unit[anchor], (pairs, 1))
        return np.vstack([unit[number[i, far]], unit[left] + unit[right], caps])

    tight = distances[i, far] < distances[i, near] * alpha * (1 + CLOSE)
    for anchor in np.unique(number[i, near][tight]).tolist():
        rows = bounds(anchor)
        scaled = rows / np.where(is_ratio, alpha * (1 - 1e-11), 1)[:, None]
        binding = _binding(bounded, scaled, anchor, spread)
        if binding is not None:
            return _solve(rows[binding], is_ratio[binding], anchor, alpha)
    return None


def _binding(bounded: Integers, bounds: Floats, anchor: int, spread: int) -> Integers | None:
    """Each pair's binding constraint, found by shrinking every distance but the anchor to fit.

    None if the anchor then has room to grow, and so is not critical.
    """
    pairs = bounds.shape[1]
    own = bounded == np.arange(pairs)[:, None]
    lengths = np.where(np.arange(pairs) == anchor, 1.0, spread)
    binding = np.arange(len(bounded) - pairs, len(bounded))
    for _ in range(SWEEPS):
        limits = np.where(own, bounds @ lengths, np.inf)
        least, cause = limits.min(axis=1), limits.argmin(axis=1)
        shrinks = least < lengths * (1 - 1e-9)
        shrinks[anchor], binding[anchor] = False, cause[anchor]
        if not shrinks.any():
            return binding if abs(least[anchor] - 1) < CLOSE else None
        lengths[shrinks], binding[shrinks] = least[shrinks], cause[shrinks]
    return None


def _solve(rows: Integers, is_ratio: Inequalities, anchor: int, estimate: float) -> Optimum | None:
    """Solve d = sums·d + ratios·d/α."""
    pairs = len(rows)
    sums, ratios = rows * ~is_ratio[:, None], rows * is_ratio[:, None]
    matrix = ratios
    for _ in range(pairs):  # a sum is longer than its terms, so substitution comes to an end
        matrix = ratios + sums @ matrix
    polynomial = fmpz_mat(matrix.tolist()).charpoly()
    roots = real_roots(fmpq_poly(polynomial))
    root = min(roots, key=lambda root: abs(float(root.ball(64)) - estimate))
    if abs(float(root.ball(64)) - estimate) > CLOSE or not 1 < root.degree <= MAX_DEGREE:
        return None
    # With p the characteristic polynomial, p(M)/(M − α) maps (1, ..., 1) to an eigenvector.
    column, powers = np.zeros(pairs, object), []
    for coefficient in reversed(polynomial.coeffs()[1:]):
        column = matrix.astype(object) @ column + int(coefficient)
        powers.append(column)
    field = Field.of(root)
    vector = [element(field, fmpq_poly(row)) for row in np.array(powers[::-1]).T.tolist()]
    if vector[anchor] == 0:
        return None
    critical = {anchor}
    for _ in range(pairs):
        critical |= set(np.nonzero(rows[list(critical)])[1].tolist())
    alpha = from_root(root)
    paths = {pair for pair in range(pairs) if np.count_nonzero(sums[pair]) == 2}
    return Optimum(alpha, [length / vector[anchor] for length in vector], paths, critical)
