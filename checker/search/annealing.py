"""Distances with a given symmetry, by simulated annealing.

Each orbit of pairs is an edge of one length, or no edge, and distances are shortest paths. Steps
are scored against a sample of clusterings, which is much cheaper than against all of them. When the
whole sample is blocked, it gains a few clusterings that are not.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from checker.compiled import compiled
from checker.search.stability import TIE, Floats, Integers, Stability, inequalities

POWERS = 5  # an edge is 1, α, α², ... long
NO_EDGE = 50.0
STEPS, NEW_CLUSTERINGS = 100, 4  # in each round
TEMPERATURE = 0.3
# A clustering costs this much more for each step that it stays unblocked, to leave local minima.
PENALTY = 0.02


def anneal(
    stability: Stability, orbits: Integers, alpha: float, rounds: int, random: Generator
) -> Iterator[Floats | None]:
    """None for each round, then any distances found with a value of at least α.

    `orbits[i, j]` numbers the orbit of that pair of sites.
    """
    choices = np.append(alpha ** np.arange(POWERS), [NO_EDGE] * 2)
    edges = random.choice(choices, orbits.max() + 1)
    sample, cost = np.zeros((0, stability.shape.k - 1), np.int64), np.zeros(0)
    for _ in range(rounds):
        places, lengths = random.integers(len(edges), size=STEPS), random.choice(choices, STEPS)
        slack = TEMPERATURE * random.exponential(size=STEPS)
        if _steps(edges, orbits, alpha, stability.inside, sample, cost, places, lengths, slack):
            distances = _shortest_paths(edges, orbits)
            unblocked = stability.unblocked(inequalities(distances, alpha - TIE), 16)
            if not len(unblocked):
                yield distances
                return
            new = random.permutation(unblocked)[:NEW_CLUSTERINGS]
            sample, cost = np.vstack([new, sample]), np.append(np.ones(len(new)), cost)
        yield None


@compiled
def _steps(
    edges: Floats,
    orbits: Integers,
    alpha: float,
    inside: Integers,
    sample: Integers,
    cost: Floats,
    places: Integers,
    lengths: Floats,
    slack: Floats,
) -> bool:
    """Try each length at its place in `edges`, until the whole sample is blocked."""
    unblocked, after = np.zeros(len(sample)), np.zeros(len(sample))
    total = _score(_shortest_paths(edges, orbits), alpha, inside, sample, cost, np.inf, unblocked)
    for step, place in enumerate(places):
        if total == 0:
            break
        old, edges[place] = edges[place], lengths[step]
        distances, allowed = _shortest_paths(edges, orbits), total + slack[step]
        if _score(distances, alpha, inside, sample, cost, allowed, after) <= allowed:
            unblocked, after = after, unblocked
        else:
            edges[place] = old
        total = 0.0
        for row in range(len(sample)):
            cost[row] += PENALTY * unblocked[row]
            total += cost[row] * unblocked[row]
    return total == 0


@compiled
def _shortest_paths(edges: Floats, orbits: Integers) -> Floats:
    sites = len(orbits)
    distances = np.empty((sites, sites))
    for i in range(sites):
        for j in range(sites):
            distances[i, j] = 0 if i == j else edges[orbits[i, j]]
    for via in range(sites):
        for i in range(sites):
            for j in range(sites):
                distances[i, j] = min(distances[i, j], distances[i, via] + distances[via, j])
    return distances


@compiled
def _score(
    distances: Floats,
    alpha: float,
    inside: Integers,
    sample: Integers,
    cost: Floats,
    allowed: float,
    unblocked: Floats,
) -> float:
    """Mark the unblocked clusterings and add up their costs, until these are more than allowed."""
    sites, (sets, words) = len(distances), inside.shape
    nearer = np.zeros((sites, sites), np.int64)
    for i in range(sites):
        for far in range(sites):
            for near in range(sites):
                nearer[i, far] |= ((alpha - TIE) * distances[i, near] < distances[i, far]) << near
    total, blocking = 0.0, np.empty(words, np.int64)
    for row in range(len(sample)):
        for word in range(words):
            blocking[word] = inside[sets - 1, word]
        for slot in range(sample.shape[1]):
            cluster = sample[row, slot]
            for i in range(sites):
                if cluster >> i & 1:
                    closer = 1 << i
                    for far in range(sites):
                        closer |= nearer[i, far] * (cluster >> far & 1)
                    for word in range(words):
                        blocking[word] &= inside[sets - 1 - (1 << i), word] | inside[closer, word]
        unblocked[row] = not blocking.any()
        total += cost[row] * unblocked[row]
        if total > allowed:
            break
    return total
