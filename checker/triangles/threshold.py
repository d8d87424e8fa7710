"""The threshold graph of Saha and Gosswami: an edge wherever the distance is at most a bound."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from checker.errors import InputError, located
from checker.exact import Algebraic, Number, Scope, to_float
from checker.instance import Instance

Length: TypeAlias = str | float | Fraction  # an expression, or a number that means what it prints
Adjacency: TypeAlias = NDArray[np.bool_]

MAX_SITES = 20_000


@dataclass(frozen=True, eq=False)
class Graph:
    """As in the paper, the adjacency matrix has ones on its diagonal."""

    threshold: Number
    adjacency: Adjacency

    @property
    def edges(self) -> int:
        return (int(np.count_nonzero(self.adjacency)) - len(self.adjacency)) // 2

    def missing(self, cluster: Sequence[int]) -> Adjacency:
        """The pairs of the cluster that lack an edge, each once, by their indices in it."""
        return np.triu(~self.adjacency[np.ix_(cluster, cluster)])

    def count_missing(self, cluster: Sequence[int]) -> int:
        return int(np.count_nonzero(self.missing(cluster)))


def threshold_graph(instance: Instance, threshold: Length, role: str = "the threshold") -> Graph:
    distances, n = instance.distances, len(instance.names)
    with located(role):
        length = Scope(instance.constants).evaluate(str(threshold))
        if length < 0:
            raise InputError("a distance cannot be negative")
    if n > MAX_SITES:
        raise InputError(f"a graph is built for at most {MAX_SITES:,} sites, not {n:,}")
    bound, *as_float = (x * x if distances.squared else x for x in _with_nearest_float(length))

    def is_edge(i: int, j: int) -> bool:
        distance = distances.exact(i, j)
        return distance <= bound or distance in as_float

    limit = np.array(distances.estimate(bound))
    margin = distances.margin(limit) + limit * 2.0**-50
    adjacency = np.empty((n, n), bool)
    for rows in distances.blocks(np.arange(n), n):
        block = distances.estimates(rows)
        adjacency[rows] = block <= limit
        r, columns = np.nonzero(np.abs(block - limit) <= margin)
        keys = block[r, columns] if distances.faithful else np.arange(len(r))
        _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
        are_edges = list(map(is_edge, rows[r[first]].tolist(), columns[first].tolist()))
        adjacency[rows[r], columns] = np.array(are_edges, bool)[kinds]
    return Graph(length, adjacency)


def _with_nearest_float(length: Number) -> list[Number]:
    """In an array, an entry of 0.1 is the float just above 0.1, and is meant to be within 0.1."""
    if isinstance(length, Algebraic) or mpq(repr(to_float(length))) != length:
        return [length]
    return [length, mpq(float(length))]
