"""Distances for a shape with a cycle, by blocking one more clustering at a time.

The constraint that a coalition blocks a clustering only bounds distances from above. So a set of
such constraints has one greatest metric, which shrinking finds. Each step adds a constraint for a
clustering that this metric leaves unblocked, and drops the older ones that conflict with it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random

import numpy as np

from checker.bitsets import members
from checker.compiled import compiled
from checker.search.stability import Floats, Integers, Stability, inequalities, loss

# The first coalition of the cycle has diameter 1, and every distance lies between these.
SHORTEST, LONGEST = 0.01, 100.0
# Shrinking converges only in the limit, so it stops when nothing moves by this share.
TOLERANCE = 5e-4
MOST_UNBLOCKED = 1000
TEMPERATURE = 0.3
# A clustering costs this much more for each step that it stays unblocked, to leave local minima.
PENALTY = 0.05

Clustering = tuple[int, ...]


def shrink_to_fit(
    stability: Stability, alpha: float, steps: int, random: Random
) -> Iterator[Floats | None]:
    """None for each step, then any distances found with a value of about α or more."""
    cycle, sites = stability.shape.cycle, len(stability.shape.weights)
    links = zip(cycle[-1:] + cycle[:-1], cycle, strict=True)
    base = np.vstack([_blocking_constraint((before,), coalition) for before, coalition in links])
    widest = np.full((sites, sites), LONGEST)
    widest[np.ix_(members(cycle[0]), members(cycle[0]))] = 1
    np.fill_diagonal(widest, 0)
    if not _shrink(widest, base, alpha, cycle[0]):
        return

    def fit(constraints: Iterable[Integers]) -> tuple[list[Integers], Floats]:
        """Keep each constraint that fits with those before it."""
        kept, rows, distances = [], base, widest
        for constraint in constraints:
            more, smaller = np.concatenate([rows, constraint]), distances.copy()
            if _shrink(smaller, more, alpha, cycle[0]):
                kept.append(constraint)
                rows, distances = more, smaller
        return kept, distances

    @cache
    def feasible_constraints(clustering: Clustering) -> list[Integers]:
        return [
            constraint
            for coalition in stability.coalitions.tolist()
            if all(cluster & ~coalition for cluster in clustering if cluster)
            for constraint in fit([_blocking_constraint(clustering, coalition)])[0]
        ]

    def unblocked_by(distances: Floats) -> list[Clustering]:
        holds = inequalities(distances, alpha * (1 - 4 * TOLERANCE))
        return list(map(tuple, stability.unblocked(holds, MOST_UNBLOCKED).tolist()))

    cost: defaultdict[Clustering, float] = defaultdict(lambda: 1.0)
    constraints, distances, unblocked = list[Integers](), widest, unblocked_by(widest)
    for _ in range(steps):
        if not unblocked:
            yield distances
            return
        trial = random.sample(constraints, max(0, len(constraints) - (random.random() < 0.5)))
        if random.random() < 0.8:
            if not (options := feasible_constraints(random.choice(unblocked))):
                return
            some = random.choices(options, k=random.randint(1, 6))
            trial.insert(0, min(some, key=lambda option: _violation(distances, option, alpha)))
        trial, moved = fit(trial)
        left = unblocked_by(moved)
        allowed = sum(cost[c] for c in unblocked) / (1 - random.random()) ** TEMPERATURE
        if sum(cost[c] for c in left) <= allowed:
            constraints, distances, unblocked = trial, moved, left
        for clustering in unblocked:
            cost[clustering] += PENALTY
        yield None


def _blocking_constraint(clustering: Clustering, coalition: int) -> Integers:
    """Rows (i, new, behind): i is α times nearer to all of `new` than to some site of `behind`."""
    rows = [
        (i, coalition, cluster & ~coalition)
        for cluster in clustering
        for i in members(cluster & coalition)
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


@compiled
def _violation(distances: Floats, rows: Integers, alpha: float) -> float:
    """How far the distances are from meeting a constraint."""
    violation = 0.0
    for row in range(len(rows)):
        i, new, behind = rows[row, 0], rows[row, 1], rows[row, 2]
        violation += max(0.0, alpha * loss(distances, i, new) / loss(distances, i, behind) - 1)
    return violation


@compiled
def _shrink(distances: Floats, rows: Integers, alpha: float, anchor: int) -> bool:
    """Shrink a metric to the greatest that meets the rows. False if the anchor shrinks too."""
    sites, moved = len(distances), True
    while moved:
        moved = False
        for row in range(len(rows) - 1, -1, -1):
            i, new, behind = rows[row, 0], rows[row, 1], rows[row, 2]
            bound = loss(distances, i, behind) / alpha
            if bound < SHORTEST:
                return False
            for j in range(sites):
                if new >> j & 1 and distances[i, j] > bound * (1 + TOLERANCE):
                    moved = True
                    for a in range(sites):
                        for b in range(sites):
                            path = distances[a, i] + bound + distances[j, b]
                            if path < distances[a, b]:
                                distances[a, b] = distances[b, a] = path
        diameter = 0.0
        for i in range(sites):
            if anchor >> i & 1:
                diameter = max(diameter, loss(distances, i, anchor))
        if diameter < 1 - TOLERANCE:
            return False
    return True
