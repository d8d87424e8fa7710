"""Place a small graph so that its edges do not cross and its labels can be read.

NetworkX lays it out from many starts. Each layout is turned a few ways and stretched to fill the
frame, and the one with the least overlap is kept.
"""

from itertools import combinations
from random import Random

import networkx as nx
import numpy as np
import scipy.optimize  # noqa: F401 (NetworkX would load its threads too late for us to limit them)
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from checker.report.drawing.picture import LABEL_HEIGHT, NODE_HEIGHT, Floats

STARTS = 24
TURNS = np.exp(1j * np.linspace(0, np.pi, 12, endpoint=False))
MARGIN = 10
LABEL_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)  # along the edge, the best first
ENOUGH_ROOM = 20  # between two shapes

Indices = NDArray[np.intp]


def lay_out(
    widths: list[float], lengths: dict[tuple[int, int], float], frame: tuple[float, float]
) -> tuple[Floats, Floats]:
    """The centres of the nodes and of the edges' labels, from the widths of both in that order.

    The longest edge has length 1.
    """
    ends, count = np.array(list(lengths), np.intp).reshape(-1, 2), len(widths) - len(lengths)
    sizes = np.column_stack([widths, [NODE_HEIGHT] * count + [LABEL_HEIGHT] * len(ends)])
    with threadpool_limits(1):  # on so small a problem, threads take many times as long
        plans = _layouts(count, lengths)
    low, high = plans.min(axis=1, keepdims=True), plans.max(axis=1, keepdims=True)
    extent = np.maximum(high - low, 0.5 * (high - low).max(axis=2, keepdims=True) + 1e-9)
    reach = np.array(frame) - 2 * MARGIN - sizes[:count].max(axis=0)
    plans = (plans - (low + high) / 2) / extent * reach + np.array(frame) / 2

    along = np.full((1, len(ends)), 0.5)
    faults = _overlap(plans, along, ends, sizes) + 3 * _crossings(plans, ends)
    plan = plans[[np.argmin(faults.round(6))]]
    for edge in [*range(len(ends))] * 2:
        options = along.repeat(len(LABEL_PLACES), axis=0)
        options[:, edge] = LABEL_PLACES
        faults = _overlap(plan.repeat(len(options), axis=0), options, ends, sizes)
        along = options[[np.argmin((faults + abs(options[:, edge] - 0.5)).round(6))]]
    return plan[0], _labels(plan, along, ends)[0]


def _layouts(count: int, lengths: dict[tuple[int, int], float]) -> Floats:
    random, graph, found = Random(0), nx.empty_graph(count), []
    for _ in range(STARTS):
        for edge, length in lengths.items():
            graph.add_edge(*edge, weight=(0.7 + 0.3 * length) * random.uniform(0.75, 1.25))
        start = {node: (random.random(), random.random()) for node in graph}
        places = nx.kamada_kawai_layout(graph, pos=start)
        found += [[complex(*places[node]) * turn for node in graph] for turn in TURNS]
    return np.stack([np.real(found), np.imag(found)], axis=2)


def _labels(plans: Floats, along: Floats, ends: Indices) -> Floats:
    start, stop = plans[:, ends[:, 0]], plans[:, ends[:, 1]]
    return start + along[..., None] * (stop - start)


def _overlap(plans: Floats, along: Floats, ends: Indices, sizes: Floats) -> Floats:
    """For each plan, how much its nodes and labels crowd each other, and edges not their own."""
    boxes = np.concatenate([plans, _labels(plans, along, ends)], axis=1)
    first, second = np.triu_indices(len(sizes), 1)
    apart = abs(boxes[:, first] - boxes[:, second]) - (sizes[first] + sizes[second]) / 2

    start = plans[:, None, ends[:, 0]]
    line, offset = plans[:, None, ends[:, 1]] - start, boxes[:, :, None] - start
    nearest = np.clip((offset * line).sum(axis=3) / ((line * line).sum(axis=3) + 1e-9), 0, 1)
    beside = abs(offset - nearest[..., None] * line) - sizes[:, None] / 2
    foreign = np.ones((len(sizes), len(ends)), dtype=bool)
    for edge, (i, j) in enumerate(ends):
        foreign[[i, j, plans.shape[1] + edge], edge] = False

    gaps = np.concatenate([apart.max(axis=2), beside.max(axis=3)[:, foreign]], axis=1)
    return np.asarray((np.maximum(1 - gaps / ENOUGH_ROOM, 0) ** 2).sum(axis=1))


def _crossings(plans: Floats, ends: Indices) -> Floats:
    def side(a: int, b: int, c: int) -> Floats:
        u, v = plans[:, b] - plans[:, a], plans[:, c] - plans[:, a]
        return np.asarray(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])

    found = np.zeros(len(plans))
    for (a, b), (c, d) in combinations(ends.tolist(), 2):
        found += (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)
    return found
