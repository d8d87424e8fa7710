"""What `value` says about a table that is no metric."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import checker
from checker.budget import Budget
from checker.triangles.spot_check import MAX_SITES, find_violation
from tests.support import bundled


def test_a_metric_gets_no_note():
    assert find_violation(bundled("five-cycle"), Budget()) == (None, ())


def test_a_violation_too_small_for_floats_is_found():
    far = 2 + Fraction(1, 10**30)
    table = checker.load([[0, 1, far], [1, 0, 1], [far, 1, 0]], kind="table")
    violation, (note,) = find_violation(table, Budget())
    assert violation.excess.value == far - 2
    assert note.startswith("This is not a metric")


@pytest.mark.parametrize("factor", [1, 5, 0.01])
def test_a_lone_wrong_entry_of_a_large_table_is_found(factor):
    points = np.random.default_rng(0).normal(size=(2 * MAX_SITES, 3))
    table = cdist(points, points)
    table[700, 9] = table[9, 700] = table[9, 700] * factor
    instance = checker.load(table, kind="table")
    violation, (note,) = find_violation(instance, Budget())
    if factor == 1:
        assert (violation, "Not every triple" in note) == (None, True)
    else:
        i, j, via = map(instance.names.index, (*violation.ends, violation.via))
        assert table[i, j] > table[i, via] + table[via, j]
