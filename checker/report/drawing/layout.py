"""Place a small graph so that its edges do not cross and its labels can be read.

Many layouts are made at once by stress majorisation, each for slightly different edge lengths.
The one with the least clutter is kept. If its edges cross, each node tries a grid of places.
"""

from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import NDArray

from checker.report.drawing.picture import Floats, principal_axes

CANDIDATES = 300
ROUNDS = 40
NODE_HEIGHT = 44
LABEL_HEIGHT = 22
MARGIN = 20
LABEL_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)  # along the edge, the best first
ROOMY = 26  # a gap this wide is no clutter

Indices = NDArray[np.intp]


def lay_out(
    widths: Floats,
    edges: list[tuple[int, int]],
    lengths: Floats,
    label_widths: Floats,
    frame: tuple[float, float],
) -> tuple[Floats, Floats]:
    """The centres of the nodes, and of the edges' labels. The longest edge has length 1."""
    ends = np.array(edges, dtype=np.intp).reshape(-1, 2)
    sizes = np.array(
        [(w, NODE_HEIGHT) for w in widths] + [(w, LABEL_HEIGHT) for w in label_widths], dtype=float
    )
    plans = np.array([principal_axes(plan) for plan in _candidates(len(widths), ends, lengths)])
    reach = np.array(frame) - 2 * MARGIN - sizes[: len(widths)].max(axis=0)
    low, high = plans.min(axis=1, keepdims=True), plans.max(axis=1, keepdims=True)
    extent = np.maximum(high - low, 0.3 * (high - low).max(axis=2, keepdims=True) + 1e-9)
    plans = (plans - (low + high) / 2) / extent * reach + np.array(frame) / 2

    def best(plans: Floats) -> Floats:
        middles = np.full((len(plans), len(ends)), 0.5)
        clutter = _clutter(plans, middles, ends, sizes) + 3 * _crossings(plans, ends)
        return plans[[np.argmin(clutter.round(6))]]

    plan, along = best(plans), np.full(len(ends), 0.5)
    grid = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 9)] * 2), axis=-1).reshape(-1, 2)
    for node in [*range(len(widths))] * (2 if _crossings(plan, ends).any() else 0):
        moves = plan.repeat(1 + len(grid), axis=0)
        moves[1:, node] = grid * reach + np.array(frame) / 2
        plan = best(moves)
    for edge in [*range(len(ends))] * 2:
        options = np.tile(along, (len(LABEL_PLACES), 1))
        options[:, edge] = LABEL_PLACES
        clutter = _clutter(plan.repeat(len(options), axis=0), options, ends, sizes)
        along = options[np.argmin((clutter + abs(options[:, edge] - 0.5)).round(6))]
    return plan[0], _labels(plan, along[None], ends)[0]


def _candidates(count: int, ends: Indices, lengths: Floats) -> Floats:
    random = Random(0)  # whose stream, unlike NumPy's, is the same in every version

    def noise(*shape: int) -> Floats:
        return np.array([random.random() for _ in range(np.prod(shape))]).reshape(shape)

    target = np.full((CANDIDATES, count, count), np.inf)
    own = (0.6 + 0.4 * lengths) * (0.75 + 0.5 * noise(CANDIDATES, len(ends)))
    target[:, ends[:, 0], ends[:, 1]] = target[:, ends[:, 1], ends[:, 0]] = own
    for via in range(count):
        target = np.minimum(target, target[:, :, via, None] + target[:, None, via, :])
    weight = (1 - np.eye(count)) / target**2
    plans = noise(CANDIDATES, count, 2) * 3
    for _ in range(ROUNDS * (count > 1)):
        for i in range(count):
            away = plans[:, i, None] - plans
            stretch = target[:, i] / (np.hypot(away[..., 0], away[..., 1]) + 1e-9)
            wanted = plans + away * stretch[..., None]
            plans[:, i] = np.einsum("cj,cjx->cx", weight[:, i], wanted)
            plans[:, i] /= weight[:, i].sum(axis=1, keepdims=True)
    return plans


def _labels(plans: Floats, places: Floats, ends: Indices) -> Floats:
    start, stop = plans[:, ends[:, 0]], plans[:, ends[:, 1]]
    return start + places[..., None] * (stop - start)


def _clutter(plans: Floats, places: Floats, ends: Indices, sizes: Floats) -> Floats:
    """For each plan, how much its nodes and labels crowd each other, and edges not their own."""
    count = plans.shape[1]
    boxes = np.concatenate([plans, _labels(plans, places, ends)], axis=1)
    first, second = np.triu_indices(len(sizes), 1)
    apart = abs(boxes[:, first] - boxes[:, second]) - (sizes[first] + sizes[second]) / 2

    start = plans[:, None, ends[:, 0]]
    line, offset = plans[:, None, ends[:, 1]] - start, boxes[:, :, None] - start
    along = np.clip((offset * line).sum(axis=3) / ((line * line).sum(axis=3) + 1e-9), 0, 1)
    beside = abs(offset - along[..., None] * line) - sizes[:, None] / 2
    foreign = np.ones((len(sizes), len(ends)), dtype=bool)
    for edge, (i, j) in enumerate(ends):
        foreign[[i, j, count + edge], edge] = False

    gaps = np.concatenate([apart.max(axis=2), beside.max(axis=3)[:, foreign]], axis=1)
    return np.asarray((np.maximum(1 - gaps / ROOMY, 0) ** 2).sum(axis=1))


def _crossings(plans: Floats, ends: Indices) -> Floats:
    def side(a: int, b: int, c: int) -> Floats:
        u, v = plans[:, b] - plans[:, a], plans[:, c] - plans[:, a]
        return np.asarray(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])

    found = np.zeros(len(plans))
    for (a, b), (c, d) in combinations(ends.tolist(), 2):
        found += (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)
    return found
