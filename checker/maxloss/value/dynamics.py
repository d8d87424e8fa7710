"""Look for a core clustering: repeatedly make the most strongly blocking coalition a cluster."""

import random
from collections.abc import Iterable

import numpy as np

from checker.budget import Budget, OutOfTime
from checker.instance import Distances, Instance
from checker.maxloss.audit import audit_clustering
from checker.maxloss.value.greedy import capture
from checker.maxloss.value.ranks import Clusters, Coalition, Solution

STEPS = 200  # deviations by known coalitions between two audits


def try_clustering(
    instance: Instance, k: int, clusters: Clusters, best: Solution, budget: Budget
) -> Coalition:
    """Audit a clustering of an instance without twins, and keep it if it is the best so far.

    Returns the coalition that gains most against it.
    """
    label = {site: c for c, cluster in enumerate(clusters) for site in cluster}
    audit = audit_clustering(instance, [label[i] for i in sorted(label)], k, "core", budget)
    found, upper = audit.evidence.coalition, audit.evidence.upper
    coalition = tuple(found.members) if found and audit.status == "exact" else ()
    best.offer(clusters, audit.evidence.at_most, coalition, upper and upper.levels[0].steps)
    if audit.status != "exact":
        raise OutOfTime
    return coalition


def deviate(
    instance: Instance, k: int, best: Solution, rounds: int, budget: Budget
) -> list[Coalition]:
    """Start from GreedyCapture, and stop in the core. Gives the coalitions that deviated."""
    quota, known = instance.quota(k), _KnownCoalitions(instance.distances)
    formed: list[Coalition] = []  # disjoint and large, so there is room for a cluster of the rest
    deviators = []
    for _ in range(rounds):
        rest = sorted(set(range(len(instance.names))).difference(*formed))
        clusters = [*map(list, formed), *capture(instance, rest, quota, budget)]
        if not (coalition := try_clustering(instance, k, clusters, best, budget)):
            break
        deviators.append(coalition)
        formed = [tuple(c) for c in clusters if sum(instance.weights[i] for i in c) >= quota]
        known.learn([*formed, coalition])
        formed = known.deviate(formed, coalition)
    return deviators


class _KnownCoalitions:
    """The coalitions met so far. Trying these, in floats, is far cheaper than an audit."""

    def __init__(self, distances: Distances) -> None:
        self._distances, self._chance = distances, random.Random(0)
        self._rows: dict[Coalition, int] = {}
        self._losses = np.empty((0, len(distances)))  # a member's loss there; -inf for others

    def learn(self, coalitions: Iterable[Coalition]) -> None:
        for coalition in coalitions:
            if coalition not in self._rows:
                losses, members = np.full(len(self._distances), -np.inf), np.array(coalition)
                for rows in self._distances.blocks(members, len(members)):
                    losses[rows] = self._distances.estimates(rows, members).max(axis=1)
                self._rows[coalition] = len(self._rows)
                self._losses = np.vstack([self._losses, losses])

    def deviate(self, formed: list[Coalition], first: Coalition) -> list[Coalition]:
        """Make blocking coalitions clusters, tighter ones first, and dissolve any they overlap."""
        coalitions, diameters = list(self._rows), self._losses.max(axis=1)
        for _ in range(STEPS):
            formed = [first, *filter(set(first).isdisjoint, formed)]
            losses = self._losses[[self._rows[coalition] for coalition in formed]].max(axis=0)
            losses[losses < 0] = np.inf
            blocking = np.flatnonzero((self._losses < losses).all(axis=1))
            if not len(blocking):
                break
            place = min(int(self._chance.expovariate(1)), len(blocking) - 1)
            first = coalitions[blocking[np.argsort(diameters[blocking])[place]]]
        return formed
