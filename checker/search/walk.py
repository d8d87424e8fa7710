"""Local search: disturb a layout, read off the proof that it then has, and polish that proof."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.random import Generator

from checker.search.game import Floats, Game
from checker.search.polish import best_metric, best_points, point_distances
from checker.search.shapes import Shape, most_sites

# A value is above 1, or above another, when it is so by this much.
MARGIN = 1e-7
# The walk steps down by about TEMPERATURE, and prefers one site fewer to a gain of SITE_COST.
TEMPERATURE = 0.012
SITE_COST = 0.002

game_of = lru_cache(32)(Game.of)


@dataclass(frozen=True, eq=False)
class Layout:
    """The near sites of an instance. Their distances are those of `points`, if there are any."""

    shape: Shape
    distances: Floats
    points: Floats | None = None
    value: float = 1.0

    def beats(self, other: "Layout | None") -> bool:
        """By its value or, on a tie, by having fewer sites."""
        if other is None or abs(self.value - other.value) > MARGIN:
            return self.value > (other.value if other else 1) + MARGIN
        return len(self.distances) < len(other.distances)


def realise(sketch: Layout) -> Layout:
    """Make the most of the proof of a sketch, whose distances need not be those of any space.

    Its points, if any, are only where the optimiser starts.
    """
    game = game_of(sketch.shape)
    best = replace(sketch, value=1.0)
    value = game.value(sketch.distances)
    while value > 1 + MARGIN:
        proof = game.proof(sketch.distances, value)
        if sketch.points is None:
            points, distances = None, best_metric(proof, sketch.distances)
        else:
            points = best_points(proof, sketch.points)
            distances = point_distances(points)
        if not _is_sound(distances):
            break
        value = game.value(distances, floor=best.value)
        sketch = Layout(sketch.shape, distances, points, value)
        if not sketch.beats(best):
            break
        best = sketch
    return best


def _is_sound(distances: Floats) -> bool:
    """The optimiser may fling a point away, or drop two on one spot."""
    lengths = distances[np.triu_indices(len(distances), 1)]
    return bool(lengths.min() > lengths.max() * 1e-9)


def wander(start: Layout, random: Generator) -> Iterator[Layout]:
    """The layout after each step of an endless walk."""
    layout, most = start, max(most_sites(start.shape.k), len(start.distances))
    while True:
        sketch = layout
        if random.random() < 0.6:
            for _ in range(random.integers(1, 4)):
                sketch = _move_agents(sketch, random)
        shape = sketch.shape
        if 2 < len(shape.weights) <= most and max(shape.weights) < shape.quota:
            found = realise(_shake(sketch, random))
            bar = _merit(layout) + TEMPERATURE * math.log(1 - random.random())
            if found.value > 1 + MARGIN and _merit(found) > bar:
                layout = found
        yield layout


def simplify(layout: Layout) -> Layout:
    """Merge sites for as long as the value does not fall."""
    for source, target in permutations(range(len(layout.distances)), 2):
        weights = list(layout.shape.weights)
        weights[source], weights[target] = 0, weights[source] + weights[target]
        if weights[target] < layout.shape.quota:
            merged = realise(_reweigh(layout, range(len(weights)), weights))
            if merged.beats(layout):
                return simplify(merged)
    return layout


def _merit(layout: Layout) -> float:
    return layout.value - SITE_COST * len(layout.distances)


def _move_agents(layout: Layout, random: Generator) -> Layout:
    """Move some agents to another site, or to a new one beside their own or any other."""
    weights, sites = list(layout.shape.weights), len(layout.distances)
    source, target = int(random.integers(sites)), int(random.integers(sites + 2))
    like = list(range(sites))
    if target >= sites:
        like.append(source if target == sites else int(random.integers(sites)))
        weights.append(0)
    moved = round(weights[source] ** random.random())
    weights[source] -= moved
    weights[min(target, sites)] += moved
    layout = _reweigh(layout, like, weights)
    if target >= sites:
        last = layout.distances[-1]
        offset = last[last > 0].min(initial=1) * random.random()
        layout.distances[-1, :-1] = layout.distances[:-1, -1] = np.maximum(last[:-1], offset)
        if layout.points is not None:
            layout.points[-1] += random.normal(size=layout.points.shape[1]) * offset
    return layout


def _reweigh(layout: Layout, sites: Iterable[int], weights: list[int]) -> Layout:
    """Copies of these sites with these weights, without the empty ones."""
    kept = [site for site, weight in zip(sites, weights, strict=True) if weight]
    return Layout(
        Shape(layout.shape.k, layout.shape.quota, tuple(filter(None, weights))),
        layout.distances[np.ix_(kept, kept)],
        None if layout.points is None else layout.points[kept],
    )


def _shake(layout: Layout, random: Generator) -> Layout:
    """Add noise to some points or, whatever the space, to some distances."""
    distances, points = layout.distances, layout.points
    size, share = random.uniform(0.02, 0.45), random.random()
    if points is not None and random.random() < 0.5:
        chosen = random.random((len(points), 1)) < share
        points = points + random.normal(size=points.shape) * size * chosen
        return Layout(layout.shape, point_distances(points), points)
    chosen = random.random(distances.shape) < share
    noise = np.triu(random.normal(size=distances.shape) * size * chosen, 1)
    if points is not None:
        points = points + random.normal(size=points.shape) * random.random() ** 2
    return Layout(layout.shape, distances * np.exp(noise + noise.T), points)
