"""Which clusterings of a shape are stable, in floats.

Only comparisons matter. An *inequality* (i, near, far) says α·d(i, near) ≤ d(i, far), and a
Boolean array of that index says which hold. A clustering is a row of k − 1 sets of sites.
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
class Game:
    shape: Shape
    coalitions: Integers  # the minimal sets of sites that reach the quota
    weight: Integers  # of each set of sites
    heaviest_first: Integers  # the sets of sites
    inside: Integers  # for each set of sites, the coalitions inside it, as a row of bits

    @staticmethod
    def of(shape: Shape) -> "Game":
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
        return Game(shape, coalitions, weight, np.argsort(-weight, kind="stable"), inside)

    def stable(self, holds: Inequalities, limit: int = BATCH) -> Integers:
        """Clusterings, up to `limit`, that these inequalities do not show to be blocked."""
        shape = self.shape
        found = np.zeros((limit, shape.k - 1), np.int64)
        willing = _willing(holds, self.inside)
        unrest = np.bitwise_or.reduce(willing & self.inside, axis=1)
        alive = self.heaviest_first[unrest[self.heaviest_first] == 0]
        return found[: _stable(willing, self.inside, alive, self.weight, shape.quota, found)]

    def audits(self, distances: Floats, clusterings: Integers) -> Floats:
        audits: Floats = _gains(distances, self.coalitions, clusterings).max(axis=1)
        return audits

    def value(self, distances: Floats, floor: float = 1.0) -> float:
        """The core value; or, as soon as it is known to be at most `floor`, some such number."""
        value = 2 + 2 * TIE
        while value > floor + TIE:
            rivals = self.stable(inequalities(distances, value - TIE))
            if not len(rivals):
                break
            value = float(self.audits(distances, rivals).min())
        return value

    def proof(self, distances: Floats, value: float) -> Inequalities:
        """Few inequalities that block every clustering, each as these distances block it best.

        `value` is their core value, and must be above 1.
        """
        holds = np.zeros((len(distances),) * 3, np.bool_)
        rivals = self.stable(inequalities(distances, value * 1.1), 4 * BATCH)
        while True:
            gains = _gains(distances, self.coalitions, rivals)
            hardest_first = np.argsort(gains.max(axis=1), kind="stable")
            best = self.coalitions[gains.argmax(axis=1)]
            _block(holds, distances, self.coalitions, rivals[hardest_first], best[hardest_first])
            rivals = self.stable(holds, 4 * BATCH)
            if not len(rivals):
                return holds


def inequalities(distances: Floats, alpha: float) -> Inequalities:
    return alpha * distances[:, :, None] < distances[:, None, :]


@compiled
def _willing(holds: Inequalities, inside: Integers) -> Integers:
    """For each cluster, the coalitions in which all of its members who take part gain."""
    sites, (sets, words) = len(holds), inside.shape
    willing = np.empty_like(inside)
    for cluster in range(sets):
        for word in range(words):
            willing[cluster, word] = inside[sets - 1, word]
    welcome = np.empty(sets, np.int64)
    for i in range(sites):
        welcome[0] = 1 << i
        for far in range(sites):
            nearer = 0
            for near in range(sites):
                if holds[i, near, far]:
                    nearer |= 1 << near
            for cluster in range(1 << far):
                welcome[cluster | 1 << far] = welcome[cluster] | nearer
        others = (sets - 1) ^ 1 << i
        for cluster in range(sets):
            if cluster >> i & 1:
                for word in range(words):
                    willing[cluster, word] &= inside[others, word] | inside[welcome[cluster], word]
    return willing


@compiled
def _stable(
    willing: Integers,
    inside: Integers,
    alive: Integers,
    weight: Integers,
    quota: int,
    found: Integers,
) -> int:
    """Fill `found` by backtracking over the `alive` clusters, heaviest first; return the count."""
    limit, slots = found.shape
    words = inside.shape[1]
    threats = np.empty((slots + 1, words), np.int64)
    for word in range(words):
        threats[0, word] = inside[-1, word]
    placed = np.zeros(slots + 1, np.int64)
    choice = np.zeros(slots + 1, np.int64)
    choice[0] = -1
    count = depth = 0
    while depth >= 0 and count < limit:
        choice[depth] += 1
        # A quota of agents who are left out would block.
        missing = weight[-1] - weight[placed[depth]] - quota + 1
        if choice[depth] == len(alive) or weight[alive[choice[depth]]] * (slots - depth) < missing:
            depth -= 1
            continue
        cluster = alive[choice[depth]]
        if cluster & placed[depth]:
            continue
        placed[depth + 1] = placed[depth] | cluster
        threatened = blocked = 0
        for word in range(words):
            threats[depth + 1, word] = threats[depth, word] & willing[cluster, word]
            threatened |= threats[depth + 1, word]
            blocked |= threats[depth + 1, word] & inside[placed[depth + 1], word]
        if not threatened:
            for slot in range(depth + 1):
                found[count, slot] = alive[choice[slot]]
            count += 1
        elif not blocked and depth + 1 < slots:
            depth += 1
            choice[depth] = choice[depth - 1]
    return count


@compiled
def _farthest(distances: Floats, i: int, sites: int) -> int:
    far = i
    for j in range(len(distances)):
        if sites >> j & 1 and distances[i, j] > distances[i, far]:
            far = j
    return far


@compiled
def _gains(distances: Floats, coalitions: Integers, clusterings: Integers) -> Floats:
    """The gain of each coalition (columns) against each clustering (rows)."""
    gains = np.full((len(clusterings), len(coalitions)), np.inf)
    new = np.empty(len(coalitions))
    for i in range(len(distances)):
        for column, coalition in enumerate(coalitions):
            new[column] = max(distances[i, _farthest(distances, i, coalition)], 1e-300)
        for row in range(len(clusterings)):
            for cluster in clusterings[row]:
                if cluster >> i & 1:
                    old = distances[i, _farthest(distances, i, cluster)]
                    for column, coalition in enumerate(coalitions):
                        if coalition >> i & 1:
                            gains[row, column] = min(gains[row, column], old / new[column])
    return gains


@compiled
def _block(
    holds: Inequalities, distances: Floats, coalitions: Integers, rivals: Integers, best: Integers
) -> None:
    """Add to `holds` why `best[r]` blocks `rivals[r]`, unless it already shows a way to block."""
    sites = len(distances)
    welcome = np.empty(sites, np.int64)
    home = np.empty(sites, np.int64)
    for row in range(len(rivals)):
        for i in range(sites):
            welcome[i], home[i] = -1, 0
            for cluster in rivals[row]:
                if cluster >> i & 1:
                    welcome[i], home[i] = 1 << i, cluster
            for far in range(sites):
                if home[i] >> far & 1:
                    for near in range(sites):
                        if holds[i, near, far]:
                            welcome[i] |= 1 << near
        blocked = False
        for coalition in coalitions:
            unwelcome = 0
            for i in range(sites):
                if coalition >> i & 1:
                    unwelcome |= coalition & ~welcome[i]
            blocked |= unwelcome == 0
        if not blocked:
            for i in range(sites):
                for near in range(sites):
                    if best[row] >> i & (best[row] & ~welcome[i]) >> near & 1:
                        holds[i, near, _farthest(distances, i, home[i])] = True
