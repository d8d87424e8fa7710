"""Exact shortest paths."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from typing import TypeVar

import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number, to_float
from checker.exact.numbers import common_denominator
from checker.instance.distances import Table

Edges = Mapping[tuple[int, int], Number]

# Work is nodes times edges. Below the first figure, importing SciPy takes longer than the job.
LEAST_WORK_IN_FLOATS = 100_000
MAX_WORK_IN_FLOATS = 2_000_000_000
WORK_PER_CALL = 20_000_000
MAX_EXACT_WORK = 30_000_000
MAX_SYMBOLIC_WORK = 100_000
MAX_UNIT_BITS = 2000

Length = TypeVar("Length", int, Number)


def path_table(names: Sequence[str], edges: Edges) -> Table:
    """The shortest-path metric of a connected graph."""
    work = len(names) * len(edges)
    rationals = [length for length in edges.values() if isinstance(length, mpq)]
    unit = int(common_denominator(rationals, 2**MAX_UNIT_BITS) or 0)
    if not unit or len(rationals) < len(edges):
        _require_work(work, MAX_SYMBOLIC_WORK, " for such lengths; write them as decimals")
        return Table.of(shortest_paths(names, edges))
    whole = {edge: int(mpq(length * unit)) for edge, length in edges.items()}
    if (
        work >= LEAST_WORK_IN_FLOATS
        and max(unit, len(names) * max(whole.values(), default=0)) < 2**50
    ):
        _require_work(work, MAX_WORK_IN_FLOATS, "")
        return _in_floats(names, whole, unit)
    _require_work(work, MAX_EXACT_WORK, " for lengths of so many digits; round them")
    rows = _dijkstra(names, whole, 0)
    estimate = {x: to_float(mpq(x, unit)) for x in {x for row in rows for x in row}}
    floats = np.array([[estimate[x] for x in row] for row in rows])
    faithful = len(set(estimate.values())) == len(estimate)
    return Table(floats, lambda i, j: mpq(rows[i][j], unit), faithful=faithful)


def _require_work(work: int, limit: int, advice: str) -> None:
    if work > limit:
        raise InputError(f"nodes times edges is {work:,}, past the limit of {limit:,}{advice}")


def _in_floats(names: Sequence[str], edges: Mapping[tuple[int, int], int], unit: int) -> Table:
    """Floats add whole numbers of this size exactly."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    lengths = np.array(list(edges.values()), dtype=float)
    tails, heads = np.array(list(edges), dtype=np.int32).reshape(-1, 2).T
    graph = csr_array((lengths, (tails, heads)), shape=(len(names), len(names)))
    whole = np.empty(graph.shape)
    # No time limit can stop a call of SciPy, so each takes only some of the sources.
    calls = 1 + len(names) * (len(edges) + 20 * len(names)) // WORK_PER_CALL
    for sources in np.array_split(np.arange(len(names)), min(calls, len(names))):
        whole[sources] = dijkstra(graph, directed=False, indices=sources)  # a stored 0 is an edge
    if np.isinf(whole[0]).any():
        raise _disconnected(names[0], names[int(whole[0].argmax())])
    floats = whole if unit == 1 else whole / unit
    return Table(floats, lambda i, j: mpq(int(whole[i, j]), unit), faithful=True)


def _disconnected(name: str, other: str) -> InputError:
    return InputError(f"no path joins {name} and {other}, so they have no distance")


def shortest_paths(names: Sequence[str], edges: Edges) -> list[list[Number]]:
    """The length of a shortest path between each pair."""
    return _dijkstra(names, edges, mpq(0))


def _dijkstra(
    names: Sequence[str], edges: Mapping[tuple[int, int], Length], zero: Length
) -> list[list[Length]]:
    neighbours: list[list[tuple[int, Length]]] = [[] for _ in names]
    for (i, j), length in edges.items():
        neighbours[i].append((j, length))
        neighbours[j].append((i, length))
    rows = []
    for source, name in enumerate(names):
        best: list[Length | None] = [None] * len(names)
        best[source] = zero
        frontier = [(zero, source)]
        while frontier:
            so_far, i = heappop(frontier)
            if so_far is best[i]:
                for j, length in neighbours[i]:
                    total, known = so_far + length, best[j]
                    if known is None or total < known:
                        best[j] = total
                        heappush(frontier, (total, j))
        rows.append([length for length in best if length is not None])
        if len(rows[-1]) < len(names):
            raise _disconnected(name, names[best.index(None)])
    return rows
