"""Distances for a shape with a cycle, by repairing one stable clustering at a time.

To demand that a coalition blocks a clustering only bounds distances from above. So a set of
demands has one greatest metric, which needs no ladder. Each step adds a demand against a
clustering that this metric leaves stable, and drops the older demands that no longer fit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random

import numpy as np

from checker.compiled import compiled
from checker.search.game import Floats, Game, Integers, inequalities
from checker.search.shapes import members

# The first coalition of the cycle has diameter 1, and every distance lies between these.
SHORTEST, LONGEST = 0.01, 100.0
# Shrinking converges only in the limit, so it stops when nothing moves by this share.
SETTLED = 5e-4
MOST_STABLE = 1000
TEMPERATURE = 0.3
# A clustering costs this much more for each step that it stays stable, which ends stalemates.
STUBBORN = 0.05

Clustering = tuple[int, ...]


def repair(game: Game, alpha: float, steps: int, random: Random) -> Iterator[Floats | None]:
    """None for each step, then any distances found with a value of about α or more."""
    cycle, sites = game.shape.cycle, len(game.shape.weights)
    links = zip(cycle[-1:] + cycle[:-1], cycle, strict=True)
    base = np.vstack([_demand((before,), coalition) for before, coalition in links])
    widest = np.full((sites, sites), LONGEST)
    widest[np.ix_(members(cycle[0]), members(cycle[0]))] = 1
    np.fill_diagonal(widest, 0)
    if not _shrink(widest, base, alpha, cycle[0]):
        return

    def fit(demands: Iterable[Integers]) -> tuple[list[Integers], Floats]:
        """Keep each demand that fits with those before it."""
        kept, rows, distances = [], base, widest
        for demand in demands:
            more, smaller = np.concatenate([rows, demand]), distances.copy()
            if _shrink(smaller, more, alpha, cycle[0]):
                kept.append(demand)
                rows, distances = more, smaller
        return kept, distances

    @cache
    def remedies(clustering: Clustering) -> list[Integers]:
        return [
            demand
            for coalition in game.coalitions.tolist()
            if all(cluster & ~coalition for cluster in clustering if cluster)
            for demand in fit([_demand(clustering, coalition)])[0]
        ]

    def stable(distances: Floats) -> list[Clustering]:
        holds = inequalities(distances, alpha * (1 - 4 * SETTLED))
        return list(map(tuple, game.stable(holds, MOST_STABLE).tolist()))

    cost: defaultdict[Clustering, float] = defaultdict(lambda: 1.0)
    demands, distances, rivals = list[Integers](), widest, stable(widest)
    for _ in range(steps):
        if not rivals:
            yield distances
            return
        trial = random.sample(demands, max(0, len(demands) - (random.random() < 0.5)))
        if random.random() < 0.8:
            if not (ways := remedies(random.choice(rivals))):
                return
            some = random.choices(ways, k=random.randint(1, 6))
            trial.insert(0, min(some, key=lambda way: _strain(distances, way, alpha)))
        trial, moved = fit(trial)
        left = stable(moved)
        allowed = sum(cost[c] for c in rivals) / (1 - random.random()) ** TEMPERATURE
        if sum(cost[c] for c in left) <= allowed:
            demands, distances, rivals = trial, moved, left
        for clustering in rivals:
            cost[clustering] += STUBBORN
        yield None


def _demand(clustering: Clustering, coalition: int) -> Integers:
    """Rows (i, new, behind): i is α times nearer to all of `new` than to some site of `behind`."""
    rows = [
        (i, coalition, cluster & ~coalition)
        for cluster in clustering
        for i in members(cluster & coalition)
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


@compiled
def _loss(distances: Floats, i: int, sites: int) -> float:
    loss = 0.0
    for j in range(len(distances)):
        if sites >> j & 1 and distances[i, j] > loss:
            loss = distances[i, j]
    return loss


@compiled
def _strain(distances: Floats, rows: Integers, alpha: float) -> float:
    """How far the distances are from meeting a demand."""
    strain = 0.0
    for row in range(len(rows)):
        i, new, behind = rows[row, 0], rows[row, 1], rows[row, 2]
        strain += max(0.0, alpha * _loss(distances, i, new) / _loss(distances, i, behind) - 1)
    return strain


@compiled
def _shrink(distances: Floats, rows: Integers, alpha: float, anchor: int) -> bool:
    """Shrink a metric to the greatest that meets the rows. False if the anchor shrinks too."""
    sites, moved = len(distances), True
    while moved:
        moved = False
        for row in range(len(rows) - 1, -1, -1):
            i, new, behind = rows[row, 0], rows[row, 1], rows[row, 2]
            bound = _loss(distances, i, behind) / alpha
            if bound < SHORTEST:
                return False
            for j in range(sites):
                if new >> j & 1 and distances[i, j] > bound * (1 + SETTLED):
                    moved = True
                    for a in range(sites):
                        for b in range(sites):
                            path = distances[a, i] + bound + distances[j, b]
                            if path < distances[a, b]:
                                distances[a, b] = distances[b, a] = path
        diameter = 0.0
        for i in range(sites):
            if anchor >> i & 1:
                diameter = max(diameter, _loss(distances, i, anchor))
        if diameter < 1 - SETTLED:
            return False
    return True
