"""Shapes: the sites and their weights, before any distance is chosen.

Every shape has one more agent, far from everyone. Whoever shares its cluster gains in any
coalition, so a clustering is k − 1 clusters of the near sites and a remainder that is *left out*.
A set of sites is a bit mask.
"""

from dataclasses import dataclass, replace
from random import Random

# The tables of `Stability` have a row for each set of sites.
MAX_SITES = 14
# Longer cycles need too many sites. A larger k is reached by padding.
MAX_CLUSTERS = 5


@dataclass(frozen=True)
class Shape:
    k: int
    quota: int
    weights: tuple[int, ...]
    # Coalitions of which each must block the one before it, and the first the last.
    cycle: tuple[int, ...] = ()


def unpadded_sizes(k: int, agents: int) -> list[tuple[int, int]]:
    """Each (clusters, agents) from which padding reaches this size.

    One step of padding adds a cluster, and a distant site that holds a quota of agents.
    """
    quota = -(-agents // k)
    return [
        (clusters, size)
        for clusters in range(3, min(k, MAX_CLUSTERS) + 1)
        if (size := agents - (k - clusters) * quota) > max(3, (clusters - 1) * quota)
    ]


def nearest_size(k: int, agents: int) -> int:
    """The nearest number of agents that has shapes. With a quota of 2, no core is empty."""
    sizes = range(max(agents - k, 2 * k + 1), agents + 3 * k)
    return min((n for n in sizes if unpadded_sizes(k, n)), key=lambda n: (abs(n - agents), -n))


def random_shape(k: int, agents: int, random: Random) -> Shape:
    """A cycle of coalitions, with a few of its sites split. `unpadded_sizes` must not be empty."""
    sizes, quota = unpadded_sizes(k, agents), -(-agents // k)
    while True:
        clusters, size = random.choices(sizes, [4.0**-clusters for clusters, _ in sizes])[0]
        shape = _random_cycle(clusters, size, quota, random)
        if len(shape.weights) <= most_sites(clusters):
            return shape


def _random_cycle(k: int, agents: int, quota: int, random: Random) -> Shape:
    if 2 * (agents - 1) >= (2 * k - 1) * quota and random.random() < 0.8:
        shape = odd_cycle(k, agents, quota, random)
    else:
        shape = short_cycle(k, agents, quota, random)
    for _ in range(random.choice([0, 0, 0, 1, 1, 2])):
        if crowded := [site for site, weight in enumerate(shape.weights) if weight > 1]:
            shape = split(shape, random.choice(crowded), random)
    return shape


def most_sites(k: int) -> int:
    """Beyond this, a shape costs more than several smaller ones, and is rarely better."""
    return min(max(2 * k + 4, 10), MAX_SITES)


def odd_cycle(k: int, agents: int, quota: int, random: Random) -> Shape:
    """A cycle of 2k − 1 coalitions, of which only k − 1 can be clusters at once."""
    length = 2 * k - 1
    own = _own_weights(2 * (agents - 1) - length * quota, length, random)
    # This solves shared[i] + own[i] + shared[i + 1] = quota all round the cycle.
    shared = [
        (quota - sum((-1) ** step * own[(i + step) % length] for step in range(length))) // 2
        for i in range(length)
    ]
    return _cycle(k, quota, shared)


def short_cycle(k: int, agents: int, quota: int, random: Random) -> Shape:
    """A cycle of three coalitions, if there is room, and the other agents in a few sites."""
    first = random.randint(1, quota - 1)
    second = random.randint(1, quota - first)
    shape = _cycle(k, quota, [first, second, random.randint(1, quota - max(first, second))])
    if sum(shape.weights) >= agents:
        shape = Shape(k, quota, (1, 1, 1))
    weights = list(shape.weights)
    while (spare := agents - 1 - sum(weights)) > 0:
        weights.append(min(spare, random.randint(1, quota - 1)))
    return replace(shape, weights=tuple(weights))


def _cycle(k: int, quota: int, shared: list[int]) -> Shape:
    """Consecutive coalitions share a site. Each is filled up to the quota by a site of its own."""
    weights, cycle = list(shared), []
    for i in range(len(shared)):
        j = (i + 1) % len(shared)
        coalition = 1 << i | 1 << j
        if own := quota - shared[i] - shared[j]:
            coalition |= 1 << len(weights)
            weights.append(own)
        cycle.append(coalition)
    return Shape(k, quota, tuple(weights), tuple(cycle))


def _own_weights(total: int, length: int, random: Random) -> list[int]:
    """Random parts of the total, log-uniform in size: the best shapes mix heavy and light sites."""
    own = [0] * length
    first, *others = random.sample(range(length), random.randint(1, length))
    largest = round(max(total, 1) ** random.random())
    for place in others:
        own[place] = min(random.randint(1, largest), total - sum(own))
    own[first] = total - sum(own)
    return own


def split(shape: Shape, site: int, random: Random) -> Shape:
    """Move some agents of a site to a new last site, which is in the same coalitions."""
    weights = list(shape.weights)
    moved = round((weights[site] / 2) ** random.random())
    weights[site] -= moved
    cycle = tuple(sites | (sites >> site & 1) << len(weights) for sites in shape.cycle)
    return replace(shape, weights=(*weights, moved), cycle=cycle)
