"""The k-medoids optimum of a small instance, exactly and by enumeration."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import TypeAlias

from gmpy2 import mpq

from checker.exact import Number, Real, Scope
from checker.instance import Distances

Sets: TypeAlias = frozenset[frozenset[int]]


def as_sets(clusters: Iterable[Iterable[int]]) -> Sets:
    return frozenset(map(frozenset, clusters))


def lengths(distances: Distances) -> list[list[Number]]:
    """The distances themselves, in one field, even if they are held as squares."""
    scope, sites = Scope(), range(len(distances))
    words = [[Real(distances.exact(i, j), distances.squared).exact for j in sites] for i in sites]
    return [list(map(scope.evaluate, row)) for row in words]


def medoids_cost(table: Sequence[Sequence[Number]], clusters: Sets) -> Number:
    """With the best medoid of each cluster."""
    best = (min(sum((table[m][i] for i in c), mpq(0)) for m in c) for c in clusters)
    return sum(best, mpq(0))


def optimal_clusterings(table: Sequence[Sequence[Number]], k: int) -> tuple[Number, set[Sets]]:
    """The least cost, and every clustering that has it, with each way of breaking ties."""
    sites = range(len(table))
    costs = {
        medoids: sum((min(table[m][i] for m in medoids) for i in sites), mpq(0))
        for medoids in combinations(sites, k)
    }
    least, optima = min(costs.values()), set()
    for medoids in (medoids for medoids, cost in costs.items() if cost == least):
        reach = [min(table[m][i] for m in medoids) for i in sites]
        nearest = [[m for m in medoids if table[m][i] == reach[i]] for i in sites]
        for choice in product(*nearest):
            optima.add(as_sets([i for i in sites if choice[i] == m] for m in set(choice)))
    return least, optima
