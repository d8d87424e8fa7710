"""One independent job: a shape, distances for it by SAT, and a walk from there."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.random import Generator

from checker.search.ladder import Ladder
from checker.search.shapes import Shape, draw
from checker.search.walk import Layout, game_of, realise, simplify, wander

# The factors at which a ladder of a few steps fits the triangle inequality exactly.
TARGETS = (1.1, 2 ** (1 / 3), 2 ** (2 / 5), 2 ** (1 / 2), 2 ** (3 / 5))
CONFLICTS = 3000  # for each target
EMBEDDINGS = 10  # random starts for the points
# A walk ends after this many steps without progress. Points have many more local optima.
PATIENCE_IN_METRIC, PATIENCE_IN_SPACE = 60, 500


@dataclass(frozen=True)
class Task:
    k: int
    agents: int
    dimension: int | None
    seed: int
    start: Layout | None = None


@dataclass(frozen=True)
class Outcome:
    best: Layout | None  # None if nothing had a value above 1
    finished: bool


def explore(task: Task, number: int, seconds: float) -> Outcome:
    """Job `number` of the task. Unless the time runs out, its outcome depends on nothing else."""
    deadline, best = time.monotonic() + seconds, None
    for layout in _layouts(task, Random(f"{task.seed} {number}"), first=number == 0):
        if layout and layout.beats(best):
            best = layout
        if time.monotonic() > deadline:
            return Outcome(best, finished=False)
    return Outcome(best, finished=True)


def _layouts(task: Task, random: Random, first: bool) -> Iterator[Layout | None]:
    """What each small piece of work finds, so that the caller can stop between them."""
    noise = np.random.default_rng(random.getrandbits(64))
    best: Layout | None = None
    if task.start and (first or random.random() < 0.75):
        sketches: Iterator[Layout | None] = iter([task.start])
    else:
        sketches = _climb(draw(task.k, task.agents, random), random)
    for sketch in sketches:
        layout = sketch and _place(sketch, task.dimension, noise)
        if layout and layout.beats(best):
            best = layout
        yield layout
    if best is None:
        return
    idle = 0
    for layout in wander(best, noise):
        idle += 1
        if layout.beats(best):
            best, idle = layout, 0
        yield layout
        if idle > (PATIENCE_IN_SPACE if task.dimension else PATIENCE_IN_METRIC):
            break
    yield simplify(best)


def _climb(shape: Shape, random: Random) -> Iterator[Layout | None]:
    steps = random.choice([1, 2, 2, 3])
    ladder = Ladder(game_of(shape), steps, steps * (shape.k + 3) + 1, random)
    # A high first target fixes much of the cycle, and so is often easier than the climb to it.
    for target in TARGETS[random.choice([0, 0, 1, 3]) :]:
        distances = None
        for distances in ladder.climb(target, CONFLICTS):
            yield None if distances is None else Layout(shape, distances)
        if distances is None:
            return


def _place(sketch: Layout, dimension: int | None, noise: Generator) -> Layout:
    """Realise the sketch in the space that is asked for."""
    if dimension is None or sketch.points is not None:
        return realise(sketch)
    metric = realise(sketch)
    starts = noise.normal(size=(EMBEDDINGS, len(sketch.distances), dimension))
    return max((realise(replace(metric, points=x)) for x in starts), key=lambda found: found.value)
