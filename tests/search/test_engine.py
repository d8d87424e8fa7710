"""The parts that work in floats, against brute force over single agents."""

import math
from itertools import combinations, permutations, product
from random import Random

import numpy as np
import pytest

from checker.bitsets import members
from checker.maxloss.value import solve
from checker.search.annealing import anneal
from checker.search.job import Task, run_job
from checker.search.local_search import Candidate, merge_sites, optimised
from checker.search.sat import PowerEncoding
from checker.search.shapes import Shape, most_sites, random_shape, split, unpadded_sizes
from checker.search.shrinking import shrink_to_fit
from checker.search.stability import Stability, inequalities
from checker.search.start import read_start
from checker.search.symmetries import GROUPS, symmetric_shape
from tests.support import instance_file, instance_of, symmetric

# The cycles of the paper and of eighteen.toml: five shared sites, then the coalitions' own.
PAPER = Shape(3, 3, (1, 1, 2, 1, 2, 1), (0b100011, 0b00110, 0b01100, 0b11000, 0b10001))
EIGHTEEN = Shape(3, 6, (2, 3, 3, 3, 2, 1, 1, 2), (0b100011, 0b110, 0b1100, 0b1011000, 0b10010001))


def near_sites(name):
    return read_start(instance_file(name), None, None).candidate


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


def shaken(candidate, seed, size):
    noise = np.triu(np.random.default_rng(seed).normal(size=candidate.distances.shape) * size, 1)
    return candidate.distances * np.exp(noise + noise.T)


@pytest.mark.parametrize("name", ["five-cycle", "twelve", "plane-12"])
def test_the_value_is_that_of_brute_force(name):
    candidate = near_sites(name)
    stability, values = Stability.of(candidate.shape), []
    for seed in range(12):
        distances = shaken(candidate, seed, seed / 80)
        values.append(brute_force(candidate.shape, distances))
        assert max(1, stability.value(distances)) == pytest.approx(values[-1], abs=1e-8)
    assert sum(value > 1.01 for value in values) >= 4


def test_a_proof_blocks_everything_and_holds_at_the_value():
    candidate = near_sites("eighteen")
    stability, distances = Stability.of(candidate.shape), shaken(candidate, 1, 0.02)
    value = stability.value(distances)
    proof = stability.proof(distances, value)
    assert value > 1.2
    assert len(stability.unblocked(proof)) == 0
    assert not (proof & ~inequalities(distances, value - 1e-8)).any()
    assert len(stability.unblocked(inequalities(distances, value + 1e-8))) > 0


def test_more_than_64_coalitions():
    candidate, random = near_sites("eighteen"), Random(0)
    shape, sites = candidate.shape, list(range(len(candidate.distances)))
    for site in (0, 1, 2):
        shape, sites = split(shape, site, random), [*sites, site]
    distances = candidate.distances[np.ix_(sites, sites)]
    distances += 1e-9 * (1 - np.eye(len(sites)))
    stability = Stability.of(shape)
    assert len(stability.coalitions) > 64
    assert stability.value(distances) == pytest.approx(1.46428328, abs=1e-5)


@pytest.mark.parametrize(
    ("k", "agents"), [(3, 5), (5, 9), (3, 7), (3, 9), (3, 20), (4, 21), (7, 70), (3, 10**9)]
)
def test_shapes_have_the_size_that_was_asked_for(k, agents):
    quota = math.ceil(agents / k)
    assert unpadded_sizes(k, agents)
    cycles = [random_shape(k, agents, Random(seed)) for seed in range(100)]
    for shape in cycles + [symmetric_shape(k, agents, Random(seed))[0] for seed in range(30)]:
        assert shape.quota == quota
        assert sum(shape.weights) + 1 + (k - shape.k) * quota == agents
        assert all(0 < weight < quota for weight in shape.weights)
        assert len(shape.weights) <= most_sites(shape.k)
        assert all(sum(shape.weights[i] for i in members(c)) == quota for c in shape.cycle)


@pytest.mark.parametrize(("group", "order"), [(2, 4), (6, 4), (7, 6), (8, 12)])
def test_the_orbits_of_pairs_keep_the_weights_and_are_as_large_as_the_group(
    group, order, monkeypatch
):
    monkeypatch.setattr("checker.search.symmetries.GROUPS", [GROUPS[group]])
    sizes = set()
    for seed in range(30):
        shape, orbits = symmetric_shape(5, 40, Random(seed))
        assert (orbits == orbits.T).all()
        for orbit in range(orbits.max() + 1):
            pairs = np.argwhere(np.triu(orbits == orbit))
            assert len({tuple(sorted(shape.weights[i] for i in pair)) for pair in pairs}) == 1
            sizes.add(len(pairs))
    assert max(sizes) == order and all(order % size == 0 for size in sizes)


def test_annealing_finds_only_metrics_of_the_value_asked_for():
    found = 0
    for seed in range(60):
        shape, orbits = symmetric_shape(3, 9, Random(seed))
        *_, distances = anneal(Stability.of(shape), orbits, 1.2, 80, np.random.default_rng(seed))
        if distances is not None:
            found += 1
            assert is_metric(distances) and brute_force(shape, distances) >= 1.2 - 1e-8
    assert found


def test_the_value_with_four_clusters():
    candidate = near_sites("metric-32")
    for seed in range(4):
        distances = shaken(candidate, seed, seed / 20)
        table = np.pad(np.rint(distances * 10**6).astype(int), (0, 1), constant_values=10**9)
        table[-1, -1] = 0
        instance = instance_of(symmetric(11, table.item), [*candidate.shape.weights, 1])
        exact = float(solve(instance, 4))
        assert Stability.of(candidate.shape).value(distances) == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("cycle", [PAPER.cycle, ()])
def test_sat_finds_a_metric_of_the_value_asked_for(cycle):
    shape = Shape(3, 3, PAPER.weights, cycle)
    *_, distances = PowerEncoding(Stability.of(shape), 1, 7, Random(0)).solve(1.14, 50_000)
    assert is_metric(distances)
    assert brute_force(shape, distances) >= 1.14 - 1e-9


def test_the_encoding_allows_a_tight_triangle_and_nothing_beyond():
    encoding = PowerEncoding(Stability.of(PAPER), 1, 7, Random(0))
    *_, distances = encoding.solve(2 ** (1 / 5), 50_000)
    assert is_metric(distances)
    assert all(attempt is None for attempt in encoding.solve(1.15, 50_000))


def test_shrinking_and_optimising_reach_the_value_of_eighteen_agents():
    *_, distances = shrink_to_fit(Stability.of(EIGHTEEN), 1.45, 2000, Random(0))
    candidate = optimised(Candidate(EIGHTEEN, distances))
    assert is_metric(candidate.distances)
    assert brute_force(EIGHTEEN, candidate.distances) == pytest.approx(1.46428328086224, abs=1e-8)


def test_optimising_takes_rounded_points_to_the_optimum():
    candidate = optimised(near_sites("nine-points"))
    assert brute_force(candidate.shape, candidate.distances) == pytest.approx(
        2 ** (1 / 5), abs=1e-8
    )


def test_a_needless_site_is_merged():
    candidate = near_sites("twelve")
    sites = [*range(len(candidate.distances)), 0]
    distances = candidate.distances[np.ix_(sites, sites)] + 1e-4 * (1 - np.eye(len(sites)))
    spread = optimised(Candidate(split(candidate.shape, 0, Random(0)), distances))
    merged = merge_sites(spread)
    assert len(merged.distances) < len(spread.distances)
    assert merged.value >= spread.value - 1e-7 > 1.3


def test_a_job_that_runs_out_of_time_says_so():
    task = Task(3, 9, None, 0)
    assert not run_job(task, 0, -1).finished
    assert run_job(task, 0, math.inf).finished
