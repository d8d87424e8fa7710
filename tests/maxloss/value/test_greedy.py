import random

import numpy as np
import pytest
from gmpy2 import mpq

import checker
from checker import reference
from checker.maxloss.value import greedy_capture
from tests.support import bundled, instance_of, roommates, symmetric


def plainly(d, k):
    quota, remaining, clusters = -(-len(d) // k), list(range(len(d))), []
    while len(remaining) > quota:
        balls = {i: sorted(remaining, key=lambda j: (d[i][j], j != i))[:quota] for i in remaining}
        centre = min(remaining, key=lambda i: d[i][balls[i][-1]])
        clusters.append(sorted(balls[centre]))
        remaining = [i for i in remaining if i not in clusters[-1]]
    return [*clusters, remaining]


@pytest.mark.parametrize("seed", range(30))
def test_tables_with_ties_and_near_ties(seed):
    chance = random.Random(seed)
    count, ties = chance.randint(1, 50), roommates(seed, 50)
    table = symmetric(count, lambda i, j: ties[i][j] + mpq(chance.randint(0, seed % 3), 10**30))
    k = chance.randint(1, count)
    assert greedy_capture(instance_of(table), k) == plainly(table, k)


@pytest.mark.parametrize("seed", range(10))
def test_lattice_points(seed):
    points = np.random.default_rng(seed).integers(0, 6, (70, 2))
    squares = ((points[:, None] - points) ** 2).sum(axis=2).tolist()
    assert greedy_capture(checker.load(points), 3 + seed) == plainly(squares, 3 + seed)


def test_it_is_in_the_2_core_of_a_metric():
    instance = bundled("metric-18").at()
    label = {i: c for c, cluster in enumerate(greedy_capture(instance, 3)) for i in cluster}
    assert 1.46 < float(checker.audit(instance, [label[i] for i in sorted(label)], k=3)) <= 2


def test_it_may_need_fewer_than_k_clusters():
    table = symmetric(6, lambda i, j: j - i)
    clusters = greedy_capture(instance_of(table), 4)
    assert clusters == [[0, 1], [2, 3], [4, 5]]
    assert reference.core_check(table, clusters, k=4) == 1
