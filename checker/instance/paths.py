"""Exact shortest paths."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush

from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number

Edges = Mapping[tuple[int, int], Number]


def shortest_paths(names: Sequence[str], edges: Edges) -> list[list[Number]]:
    """The length of a shortest path between each pair, by Dijkstra's algorithm."""
    neighbours: list[list[tuple[int, Number]]] = [[] for _ in names]
    for (i, j), length in edges.items():
        neighbours[i].append((j, length))
        neighbours[j].append((i, length))
    rows = []
    for source, name in enumerate(names):
        best: dict[int, Number] = {source: mpq(0)}
        frontier: list[tuple[Number, int]] = [(best[source], source)]
        while frontier:
            so_far, i = heappop(frontier)
            if so_far is best[i]:
                for j, length in neighbours[i]:
                    if j not in best or so_far + length < best[j]:
                        best[j] = so_far + length
                        heappush(frontier, (best[j], j))
        if missing := [other for j, other in enumerate(names) if j not in best]:
            raise InputError(f"no path joins {name} and {missing[0]}, so they have no distance")
        rows.append([best[j] for j in range(len(names))])
    return rows
