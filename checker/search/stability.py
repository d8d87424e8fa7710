"""Which clusterings of a shape no coalition blocks, in floats.

Only comparisons matter. An *inequality* (i, near, far) says α·d(i, near) ≤ d(i, far), and a
Boolean array with that index says which hold. A *proof* is a set of inequalities by which every
clustering is blocked. A clustering is a row of k − 1 sets of sites.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checker.compiled import compiled
from checker.search.shapes import Shape

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Inequalities = NDArray[np.bool_]

# Gains that differ by less are the same gain.
TIE = 1e-9
BATCH = 64


@dataclass(frozen=True)
class Stability:
    """Tables for one shape, with a row for each set of sites."""

    shape: Shape
    coalitions: Integers  # the minimal sets of sites that reach the quota
    weight: Integers  # of each set of sites
    heaviest_first: Integers  # the sets of sites
    inside: Integers  # for each set of sites, the coalitions inside it, as a row of bits

    @staticmethod
    def of(shape: Shape) -> "Stability":
        weights = np.array(shape.weights)
        sets = np.arange(1 << len(weights))
        has = sets[:, None] >> np.arange(len(weights)) & 1
        weight = has @ weights
        lightest = np.where(has, weights, shape.quota).min(axis=1)
        coalitions = sets[(weight >= shape.quota) & (weight - lightest < shape.quota)]
        inside = np.zeros((len(sets), len(coalitions) // 64 + 1), np.int64)
        numbers = np.arange(len(coalitions))
        inside[coalitions, numbers // 64] = 1 << numbers % 64
        for site in range(len(weights)):
            halves = inside.reshape(-1, 2, 1 << site, inside.shape[1])
            halves[:, 1] |= halves[:, 0]
        return Stability(shape, coalitions, weight, np.argsort(-weight, kind="stable"), inside)

    def unblocked(self, holds: Inequalities, limit: int = BATCH) -> Integers:
        """Clusterings, up to `limit`, that these inequalities do not show to be blocked."""
        shape = self.shape
        found = np.zeros((limit, shape.k - 1), np.int64)
        gaining = _gaining(holds, self.inside)
        blocked_from_inside = np.count_nonzero(gaining & self.inside, axis=1) > 0
        allowed = self.heaviest_first[~blocked_from_inside[self.heaviest_first]]
        return found[: _backtrack(gaining, self.inside, allowed, self.weight, shape.quota, found)]

    def audits(self, distances: Floats, clusterings: Integers) -> Floats:
        audits: Floats = _gains(distances, self.coalitions, clusterings).max(axis=1)
        return audits

    def value(self, distances: Floats, floor: float = 1.0) -> float:
        """The core value; or, as soon as it is known to be at most `floor`, some such number."""
        value = 2 + 2 * TIE
        while value > floor + TIE:
            unblocked = self.unblocked(inequalities(distances, value - TIE))
            if not len(unblocked):
                break
            value = float(self.audits(distances, unblocked).min())
        return value

    def proof(self, distances: Floats, value: float) -> Inequalities:
        """A short proof, which blocks each clustering by its strongest coalition.

        `value` is the core value of the distances, and must be above 1.
        """
        holds = np.zeros((len(distances),) * 3, np.bool_)
        unblocked = self.unblocked(inequalities(distances, value * 1.1), 4 * BATCH)
        while True:
            gains = _gains(distances, self.coalitions, unblocked)
            hardest_first = np.argsort(gains.max(axis=1), kind="stable")
            best = self.coalitions[gains.argmax(axis=1)]
            _add_inequalities(
                holds, distances, self.coalitions, unblocked[hardest_first], best[hardest_first]
            )
            unblocked = self.unblocked(holds, 4 * BATCH)
            if not len(unblocked):
                return holds


def inequalities(distances: Floats, alpha: float) -> Inequalities:
    return alpha * distances[:, :, None] < distances[:, None, :]


@compiled
def _gaining(holds: Inequalities, inside: Integers) -> Integers:
    """For each cluster, the coalitions in which everyone who comes from that cluster gains."""
    sites, (sets, words) = len(holds), inside.shape
    gaining = np.empty_like(inside)
    for cluster in range(sets):
        for word in range(words):
            gaining[cluster, word] = inside[sets - 1, word]
    # For each cluster, the sites that are α times nearer to i than its loss in that cluster.
    closer = np.empty(sets, np.int64)
    for i in range(sites):
        closer[0] = 1 << i
        for far in range(sites):
            nearer = 0
            for near in range(sites):
                if holds[i, near, far]:
                    nearer |= 1 << near
            for cluster in range(1 << far):
                closer[cluster | 1 << far] = closer[cluster] | nearer
        others = (sets - 1) ^ 1 << i
        for cluster in range(sets):
            if cluster >> i & 1:
                for word in range(words):
                    gaining[cluster, word] &= inside[others, word] | inside[closer[cluster], word]
    return gaining


@compiled
def _backtrack(
    gaining: Integers,
    inside: Integers,
    allowed: Integers,
    weight: Integers,
    quota: int,
    found: Integers,
) -> int:
    """Fill `found` with unblocked clusterings into `allowed` clusters, and return their number."""
    limit, slots = found.shape
    words = inside.shape[1]
    # At each depth, the coalitions that the clusters chosen so far do not rule out.
    possible = np.empty((slots + 1, words), np.int64)
    for word in range(words):
        possible[0, word] = inside[-1, word]
    # At each depth, the clusters that can come next, heaviest first, and which one is being tried.
    options = np.empty((slots, len(allowed)), np.int64)
    ends, choice = np.zeros(slots, np.int64), np.full(slots, -1)
    for place, cluster in enumerate(allowed):
        options[0, place] = cluster
    ends[0], placed = len(allowed), np.zeros(slots + 1, np.int64)
    count = depth = 0
    while depth >= 0 and count < limit:
        choice[depth] += 1
        # A quota of agents who are left out would block.
        missing = weight[-1] - weight[placed[depth]] - quota + 1
        cluster = options[depth, choice[depth]] if choice[depth] < ends[depth] else -1
        if cluster < 0 or weight[cluster] * (slots - depth) < missing:
            depth -= 1
            continue
        placed[depth + 1] = placed[depth] | cluster
        any_possible = 0
        for word in range(words):
            possible[depth + 1, word] = possible[depth, word] & gaining[cluster, word]
            any_possible |= possible[depth + 1, word]
        if not any_possible:
            for slot in range(depth + 1):
                found[count, slot] = options[slot, choice[slot]]
            count += 1
        elif depth + 1 < slots:
            depth += 1
            ends[depth], choice[depth] = 0, -1
            # No later cluster is heavier than this one, so none can be lighter than:
            lightest = missing - weight[cluster] * (slots - depth)
            for place in range(choice[depth - 1] + 1, ends[depth - 1]):
                other = options[depth - 1, place]
                if other & cluster:
                    continue
                if weight[other] < lightest:
                    break
                blocked, both = 0, placed[depth] | other
                for word in range(words):
                    blocked |= possible[depth, word] & gaining[other, word] & inside[both, word]
                if not blocked:
                    options[depth, ends[depth]] = other
                    ends[depth] += 1
    return count


@compiled
def _farthest(distances: Floats, i: int, sites: int) -> int:
    far = i
    for j in range(len(distances)):
        if sites >> j & 1 and distances[i, j] > distances[i, far]:
            far = j
    return far


@compiled
def loss(distances: Floats, i: int, sites: int) -> float:
    largest: float = distances[i, _farthest(distances, i, sites)]
    return largest


@compiled
def _gains(distances: Floats, coalitions: Integers, clusterings: Integers) -> Floats:
    """The gain of each coalition (columns) against each clustering (rows)."""
    gains = np.full((len(clusterings), len(coalitions)), np.inf)
    new = np.empty(len(coalitions))
    for i in range(len(distances)):
        for column, coalition in enumerate(coalitions):
            new[column] = max(loss(distances, i, coalition), 1e-300)
        for row in range(len(clusterings)):
            for cluster in clusterings[row]:
                if cluster >> i & 1:
                    old = loss(distances, i, cluster)
                    for column, coalition in enumerate(coalitions):
                        if coalition >> i & 1:
                            gains[row, column] = min(gains[row, column], old / new[column])
    return gains


@compiled
def _add_inequalities(
    holds: Inequalities,
    distances: Floats,
    coalitions: Integers,
    unblocked: Integers,
    best: Integers,
) -> None:
    """Add the inequalities by which `best[r]` blocks `unblocked[r]`, if it is still unblocked."""
    sites = len(distances)
    closer = np.empty(sites, np.int64)
    cluster_of = np.empty(sites, np.int64)
    for row in range(len(unblocked)):
        for i in range(sites):
            closer[i], cluster_of[i] = -1, 0
            for cluster in unblocked[row]:
                if cluster >> i & 1:
                    closer[i], cluster_of[i] = 1 << i, cluster
            for far in range(sites):
                if cluster_of[i] >> far & 1:
                    for near in range(sites):
                        if holds[i, near, far]:
                            closer[i] |= 1 << near
        blocked = False
        for coalition in coalitions:
            too_far = 0
            for i in range(sites):
                if coalition >> i & 1:
                    too_far |= coalition & ~closer[i]
            blocked |= too_far == 0
        if not blocked:
            for i in range(sites):
                for near in range(sites):
                    if best[row] >> i & (best[row] & ~closer[i]) >> near & 1:
                        holds[i, near, _farthest(distances, i, cluster_of[i])] = True
