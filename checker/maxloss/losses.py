"""Max loss, and the blocking graph. Sets of sites are the bits of an integer."""

from collections.abc import Iterable, Sequence

import numpy as np

from checker.bitsets import as_sets
from checker.budget import Budget
from checker.exact import Number
from checker.instance.distances import Distances, Indices


def losses(
    distances: Distances, clusters: Iterable[Sequence[int]], budget: Budget
) -> dict[int, Number]:
    """A site's loss is its largest distance to a member of its cluster."""
    found: dict[int, Number] = {}
    for members in map(np.array, clusters):
        for rows in distances.blocks(members, len(members)):
            budget.check()
            found.update(zip(rows.tolist(), distances.farthest(rows, members), strict=True))
    return found


def blocking_graph(distances: Distances, radii: Sequence[Number], budget: Budget) -> list[int]:
    """ij is an edge when d(i, j) is below the radii of both.

    With loss/α for each radius, its cliques are the sets whose members all gain more than α.
    """
    sites, limits, graph = np.arange(len(distances)), distances.radii(radii), []
    for rows in distances.blocks(sites, len(sites)):
        budget.check()
        block = distances.estimates(rows)
        edges = distances.below(block, rows, sites, limits)
        edges &= distances.below(block.T, sites, rows, limits).T
        edges[np.arange(len(rows)), rows] = False
        graph += as_sets(edges)
    return graph


def balls(distances: Distances, radius: Number, centres: Indices, budget: Budget) -> list[int]:
    """For each centre, the sites at less than the radius, itself included."""
    sites, limits, found = np.arange(len(distances)), distances.radii([radius]), []
    for rows in distances.blocks(centres, len(sites)):
        budget.check()
        found += as_sets(distances.below(distances.estimates(rows), rows, sites, limits))
    return found
