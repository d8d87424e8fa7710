"""Exact shortest paths."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush

import gmpy2
import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number
from checker.instance.distances import Table

Edges = Mapping[tuple[int, int], Number]

# Work is nodes times edges. Below the first figure, importing SciPy takes longer than the job.
LEAST_WORK_IN_FLOATS = 100_000
MAX_WORK_IN_FLOATS = 2_000_000_000
MAX_EXACT_WORK = 10_000_000
MAX_IRRATIONAL_WORK = 100_000


def path_table(names: Sequence[str], edges: Edges) -> Table:
    """The shortest-path metric of a connected graph."""
    work, limit, advice = len(names) * len(edges), MAX_IRRATIONAL_WORK, " for irrational lengths"
    rational = [length for length in edges.values() if isinstance(length, mpq)]
    if len(rational) == len(edges):
        limit, advice = MAX_EXACT_WORK, " for lengths of so many digits; round them"
        unit = _unit(rational, len(names))
        if unit and LEAST_WORK_IN_FLOATS <= work <= MAX_WORK_IN_FLOATS:
            return _in_floats(names, edges, unit)
        if unit:
            limit, advice = MAX_WORK_IN_FLOATS, ""
    if work > limit:
        raise InputError(
            f"{len(names):,} nodes times {len(edges):,} edges "
            f"is past the limit of {limit:,}{advice}"
        )
    return Table.of(shortest_paths(names, edges))


def _unit(lengths: Sequence[mpq], nodes: int) -> int | None:
    """A denominator over which every path is a whole number below 2⁵⁰, if there is one."""
    unit = 1
    for denominator in {length.denominator for length in lengths}:
        if (unit := int(gmpy2.lcm(unit, denominator))) >= 2**50:
            return None
    return unit if max(lengths, default=0) * unit * nodes < 2**50 else None


def _in_floats(names: Sequence[str], edges: Edges, unit: int) -> Table:
    """Floats add whole numbers of this size exactly."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    lengths = np.array([float(length * unit) for length in edges.values()])
    tails, heads = np.array(list(edges), dtype=np.int32).T
    graph = csr_array((lengths, (tails, heads)), shape=(len(names), len(names)))
    whole = dijkstra(graph, directed=False)  # a stored 0 is an edge
    if np.isinf(whole[0]).any():
        raise _apart(names[0], names[int(whole[0].argmax())])
    floats = whole if unit == 1 else whole / unit
    return Table(floats, lambda i, j: mpq(int(whole[i, j]), unit), faithful=True)


def _apart(name: str, other: str) -> InputError:
    return InputError(f"no path joins {name} and {other}, so they have no distance")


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
            raise _apart(name, missing[0])
        rows.append([best[j] for j in range(len(names))])
    return rows
