"""GreedyCapture (Caragiannis, Micha and Shah, 2024), which is in the 2-core of every metric."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from checker.budget import Budget
from checker.exact import Number
from checker.instance import Distances, Instance
from checker.instance.distances import Floats, Indices

Weights = NDArray[np.int64]


def greedy_capture(instance: Instance, k: int, budget: Budget | None = None) -> list[list[int]]:
    """At most k clusters of sites. Ties go to the earlier site, and a site is never split."""
    return capture(instance, range(len(instance.names)), instance.quota(k), budget or Budget())


def capture(
    instance: Instance, sites: Sequence[int], quota: int, budget: Budget
) -> list[list[int]]:
    """Cluster the smallest ball that holds `quota` of the remaining agents, again and again."""
    distances, all_weights = instance.distances, np.array(instance.weights, dtype=np.int64)
    remaining, clusters = np.array(sites, dtype=np.intp), []
    # Radii only grow as agents leave, so an old radius is a lower bound that spares most rows.
    radii = np.zeros(len(all_weights))
    while (weights := all_weights[remaining]).sum() > quota:
        least = np.inf
        order = remaining[np.argsort(radii[remaining], kind="stable")]
        for rows in [order[:32], *distances.blocks(order[32:], len(remaining))]:
            budget.check()
            rows = rows[radii[rows] - distances.margin(radii[rows]) <= least]
            if len(rows):
                radii[rows] = _radii(distances.estimates(rows, remaining), weights, quota)
                least = min(least, radii[rows].min())
        rivals = remaining[radii[remaining] - distances.margin(radii[remaining]) <= least]
        if distances.faithful:
            rivals = rivals[[radii[rivals].argmin()]]
        balls = (_ball(distances, int(i), remaining, weights, quota) for i in rivals)
        _, cluster = min(balls, key=lambda ball: ball[0])
        clusters.append(sorted(cluster))
        remaining = np.setdiff1d(remaining, cluster)
    return [*clusters, remaining.tolist()] if len(remaining) else clusters


def _radii(block: Floats, weights: Weights, quota: int) -> Floats:
    """For each row, the estimated distance to its q-th nearest agent."""
    if weights.max() == 1:
        return np.partition(block, quota - 1, axis=1)[:, quota - 1]
    order = np.argsort(block, axis=1)
    last = (np.cumsum(weights[order], axis=1) < quota).sum(axis=1)
    rows = np.arange(len(block))
    return np.asarray(block[rows, order[rows, last]])


def _ball(
    distances: Distances, centre: int, remaining: Indices, weights: Weights, quota: int
) -> tuple[Number, list[int]]:
    """The exact radius of the centre's ball of q agents, and its sites."""
    block = distances.estimates(np.array([centre]), remaining)
    radius, row = _radii(block, weights, quota), block[0]
    on_edge = np.abs(row - radius) <= distances.margin(radius)
    inside = (row < radius) & ~on_edge
    members, size = remaining[inside].tolist(), int(weights[inside].sum())
    edge = zip(remaining[on_edge].tolist(), weights[on_edge].tolist(), strict=True)
    nearest = iter(sorted((distances.exact(centre, j), j != centre, j, w) for j, w in edge))
    while size < quota:
        length, _, site, weight = next(nearest)
        members.append(site)
        size += weight
    return length, members
