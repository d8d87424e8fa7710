"""Shapes that are given only by a group, which permutes the sites and keeps their weights."""

from collections.abc import Callable
from itertools import combinations
from random import Random

import numpy as np

from checker.search.shapes import Shape, most_sites, unpadded_sizes
from checker.search.stability import Integers

Row = tuple[int, ...]

# Each group by its generators, which permute a few places.
GROUPS: list[list[Row]] = [
    *([(*range(1, order), 0)] for order in (2, 3, 4, 5, 6, 7)),  # cyclic
    [(1, 0, 3, 2), (2, 3, 0, 1)],  # Klein's
    [(1, 2, 0, 4, 5, 3), (3, 5, 4, 0, 2, 1)],  # S3
    [(1, 2, 0, 3), (1, 0, 3, 2)],  # A4
]


def symmetric_shape(k: int, agents: int, random: Random) -> tuple[Shape, Integers]:
    """A shape, and for each pair of its sites the number of that pair's orbit."""
    quota = -(-agents // k)
    while True:
        clusters, size = random.choice(unpadded_sizes(k, agents))
        group, most = random.choice(GROUPS), min(most_sites(clusters), size - 1)
        orbits = _orbits_of_sites(group, random.randint(min(2 * clusters, most), most), random)
        weights = _weights([len(orbit) for orbit in orbits], size - 1, random)
        if spare := size - 1 - sum(weights):
            orbits.append([(0,) * len(group[0])])
            weights.append(spare)
        if max(weights) < quota and len(weights) <= most:
            return Shape(clusters, quota, tuple(weights)), _orbits_of_pairs(group, orbits)


def _orbits_of_sites(group: list[Row], sites: int, random: Random) -> list[list[Row]]:
    """A site is a colouring of the places. Most orbits are as large as the group, but not all."""
    orbits: list[list[Row]] = []
    while True:
        orbit = _orbit(tuple(random.choices(range(4), k=len(group[0]))), group, _permuted)
        if (sites := sites - len(orbit)) < 0:
            return orbits
        orbits.append(orbit)


def _weights(sizes: list[int], agents: int, random: Random) -> list[int]:
    """The weight of each site, the same within an orbit. A few agents may be left over."""
    shares, spare = [random.random() for _ in sizes], agents - sum(sizes)
    weights: list[int] = []
    for place, size in enumerate(sizes):
        more = round(spare * shares[place] / sum(shares[place:])) // size
        weights += [1 + more] * size
        spare -= more * size
    return weights


def _orbits_of_pairs(group: list[Row], orbits: list[list[Row]]) -> Integers:
    sites = [(number, site) for number, orbit in enumerate(orbits) for site in orbit]
    moves = [tuple(sites.index((n, _permuted(site, move))) for n, site in sites) for move in group]
    numbers = np.full((len(sites), len(sites)), -1)
    for pair in combinations(range(len(sites)), 2):
        if numbers[pair] < 0:
            i, j = np.transpose(_orbit(pair, moves, lambda ends, move: _permuted(move, ends)))
            numbers[i, j] = numbers[j, i] = numbers.max() + 1
    return numbers


def _permuted(row: Row, places: Row) -> Row:
    return tuple(row[place] for place in places)


def _orbit(start: Row, moves: list[Row], act: Callable[[Row, Row], Row]) -> list[Row]:
    orbit = [start]
    for row in orbit:
        orbit += sorted({act(row, move) for move in moves} - set(orbit))
    return orbit
