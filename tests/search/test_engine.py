"""The parts that work in floats, against brute force over single agents."""

import math
from itertools import combinations, permutations, product
from random import Random

import numpy as np
import pytest

from checker.search.game import Game, inequalities
from checker.search.job import Task, explore
from checker.search.ladder import Ladder
from checker.search.repair import repair
from checker.search.shapes import Shape, cores, draw, members, most_sites, split
from checker.search.start import read_start
from checker.search.walk import Layout, realise, simplify
from tests.support import instance_file

# The rings of the paper and of metric-18: five shared sites, then the coalitions' own.
PAPER = Shape(3, 3, (1, 1, 2, 1, 2, 1), (0b100011, 0b00110, 0b01100, 0b11000, 0b10001))
EIGHTEEN = Shape(3, 6, (2, 3, 3, 3, 2, 1, 1, 2), (0b100011, 0b110, 0b1100, 0b1011000, 0b10010001))


def near_sites(name):
    return read_start(instance_file(name), None, None).layout


def brute_force(shape, distances):
    """The core value with the far agent, over every labelling of sites and coalition of agents."""
    table = np.pad(distances, (0, 1), constant_values=1e6)
    table[-1, -1] = 0
    agents = [site for site, weight in enumerate([*shape.weights, 1]) for _ in range(weight)]
    coalitions = {tuple(sorted(set(group))) for group in combinations(agents, shape.quota)}
    labels = np.array(list(product(range(shape.k), repeat=len(table))))
    old = ((labels[:, :, None] == labels[:, None, :]) * table).max(axis=2)
    gains = [(old[:, c] / table[np.ix_(c, c)].max(axis=1)).min(axis=1) for c in coalitions]
    return max(1, np.max(gains, axis=0).min())


def is_metric(d):
    return all(d[i, j] <= d[i, h] + d[h, j] + 1e-9 for i, j, h in permutations(range(len(d)), 3))


def shaken(layout, seed, size):
    noise = np.triu(np.random.default_rng(seed).normal(size=layout.distances.shape) * size, 1)
    return layout.distances * np.exp(noise + noise.T)


@pytest.mark.parametrize("name", ["five-cycle", "twelve", "plane-12"])
def test_the_value_is_that_of_brute_force(name):
    layout = near_sites(name)
    game, values = Game.of(layout.shape), []
    for seed in range(12):
        distances = shaken(layout, seed, seed / 80)
        values.append(brute_force(layout.shape, distances))
        assert max(1, game.value(distances)) == pytest.approx(values[-1], abs=1e-8)
    assert sum(value > 1.01 for value in values) >= 4


def test_a_proof_blocks_everything_and_holds_at_the_value():
    layout = near_sites("metric-18")
    game, distances = Game.of(layout.shape), shaken(layout, 1, 0.02)
    value = game.value(distances)
    proof = game.proof(distances, value)
    assert value > 1.2
    assert len(game.stable(proof)) == 0
    assert not (proof & ~inequalities(distances, value - 1e-8)).any()
    assert len(game.stable(inequalities(distances, value + 1e-8))) > 0


def test_more_than_64_coalitions():
    layout, random = near_sites("metric-18"), Random(0)
    shape, sites = layout.shape, list(range(len(layout.distances)))
    for site in (0, 1, 2):
        shape, sites = split(shape, site, random), [*sites, site]
    distances = layout.distances[np.ix_(sites, sites)]
    distances += 1e-9 * (1 - np.eye(len(sites)))
    game = Game.of(shape)
    assert len(game.coalitions) > 64
    assert game.value(distances) == pytest.approx(1.46428328, abs=1e-5)


@pytest.mark.parametrize(
    ("k", "agents"), [(2, 4), (2, 9), (3, 7), (3, 9), (3, 20), (4, 21), (7, 70), (3, 10**9)]
)
def test_shapes_have_the_size_that_was_asked_for(k, agents):
    quota = math.ceil(agents / k)
    assert cores(k, agents)
    for seed in range(100):
        shape = draw(k, agents, Random(seed))
        assert shape.quota == quota
        assert sum(shape.weights) + 1 + (k - shape.k) * quota == agents
        assert all(0 < weight < quota for weight in shape.weights)
        assert len(shape.weights) <= most_sites(shape.k)
        assert all(sum(shape.weights[i] for i in members(c)) == quota for c in shape.cycle)


@pytest.mark.parametrize("cycle", [PAPER.cycle, ()])
def test_sat_finds_a_metric_of_the_value_asked_for(cycle):
    shape = Shape(3, 3, PAPER.weights, cycle)
    *_, distances = Ladder(Game.of(shape), 1, 7, Random(0)).climb(1.14, 50_000)
    assert is_metric(distances)
    assert brute_force(shape, distances) >= 1.14 - 1e-9


def test_the_ladder_allows_a_tight_triangle_and_nothing_beyond():
    ladder = Ladder(Game.of(PAPER), 1, 7, Random(0))
    *_, distances = ladder.climb(2 ** (1 / 5), 50_000)
    assert is_metric(distances)
    assert all(attempt is None for attempt in ladder.climb(1.15, 50_000))


def test_repair_and_polish_reach_the_value_of_metric_18():
    *_, distances = repair(Game.of(EIGHTEEN), 1.45, 2000, Random(0))
    layout = realise(Layout(EIGHTEEN, distances))
    assert is_metric(layout.distances)
    assert brute_force(EIGHTEEN, layout.distances) == pytest.approx(1.46428328086224, abs=1e-8)


def test_polish_takes_rounded_points_to_the_optimum():
    layout = realise(near_sites("nine-points"))
    assert brute_force(layout.shape, layout.distances) == pytest.approx(2 ** (1 / 5), abs=1e-8)


def test_a_needless_site_is_merged():
    layout = near_sites("twelve")
    sites = [*range(len(layout.distances)), 0]
    distances = layout.distances[np.ix_(sites, sites)] + 1e-4 * (1 - np.eye(len(sites)))
    spread = realise(Layout(split(layout.shape, 0, Random(0)), distances))
    merged = simplify(spread)
    assert len(merged.distances) < len(spread.distances)
    assert merged.value >= spread.value - 1e-7 > 1.3


def test_a_job_that_runs_out_of_time_says_so():
    task = Task(3, 9, None, 0)
    assert not explore(task, 0, -1).finished
    assert explore(task, 0, math.inf).finished
