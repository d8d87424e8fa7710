"""One independent job: a shape, distances for it by SAT, and a walk from there."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from checker.search.game import Floats
from checker.search.ladder import Ladder
from checker.search.repair import repair
from checker.search.shapes import Shape, draw
from checker.search.walk import MARGIN, Layout, game_of, realise, simplify, wander

# A factor too small to meet the triangle inequality, then those of which some rungs make 2.
TARGETS = (1.1, 2 ** (1 / 3), 2 ** (1 / 2))
SAT_EFFORT = 20_000  # conflicts times coalitions, for each target
REPAIRS, RISE = 400, 0.01  # steps to raise a value, and by how much
EMBEDDINGS = 10  # random starts for the points
# A walk ends after (value − 1) times this many steps without progress, so a good one lasts longer.
# Points have many more local optima than metrics.
PATIENCE_IN_METRIC, PATIENCE_IN_SPACE = 100, 4000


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
    # Threaded sums round differently, which would change the course of the polish. Nothing
    # restores the limit, since other jobs may share the process.
    threadpool_limits(1)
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
        if idle > (best.value - 1) * (PATIENCE_IN_SPACE if task.dimension else PATIENCE_IN_METRIC):
            break
    yield simplify(best)


def _climb(shape: Shape, random: Random) -> Iterator[Layout | None]:
    """Ever better metrics for a shape: by SAT as far as that goes, and then by repair."""
    game, steps, value = game_of(shape), random.choice([1, 1, 2]), 1.0
    ladder = Ladder(game, steps, steps * (shape.k + 3) + 1, random)
    for target in TARGETS:
        if target > value:
            effort = SAT_EFFORT // len(game.coalitions)
            value = yield from _polished(shape, ladder.climb(target, effort), value)
        if value < target - MARGIN:
            break
    while shape.cycle:
        target = max(value + RISE, TARGETS[0])
        value = yield from _polished(shape, repair(game, target, REPAIRS, random), value)
        if value < target - RISE / 2:
            break


def _polished(
    shape: Shape, attempts: Iterator[Floats | None], value: float
) -> Generator[Layout | None, None, float]:
    """Polish what the attempts find, and return the best value so far."""
    for distances in attempts:
        layout = None if distances is None else realise(Layout(shape, distances))
        value = max(value, layout.value) if layout else value
        yield layout
    return value


def _place(sketch: Layout, dimension: int | None, noise: np.random.Generator) -> Layout:
    """Realise the sketch in the space that is asked for."""
    if dimension is None or sketch.points is not None:
        return realise(sketch)
    metric = realise(sketch)
    starts = noise.normal(size=(EMBEDDINGS, len(sketch.distances), dimension))
    return max((realise(replace(metric, points=x)) for x in starts), key=lambda found: found.value)
