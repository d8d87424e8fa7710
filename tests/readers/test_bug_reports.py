"""Inputs from public bug reports against other tools."""

import math
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpq
from sklearn import datasets
from sklearn.metrics import pairwise_distances
from sklearn.metrics.pairwise import cosine_similarity

import checker
from checker import load
from checker.readers import read_labels
from tests.readers.common import lower, noted, refused


def table(rows):
    return load(rows, metric="precomputed")


def test_opposite_entries_that_differ_by_rounding_give_the_smaller(saved):
    instance = load(saved(",a,b,c\na,0,2.2000000000000002,1\nb,2.2,0,3\nc,1,3.0000000000000004,0"))
    assert lower(instance) == [mpq(22, 10), 1, 3]
    assert noted(instance, "2 pairs with two different entries got the smaller")


def test_noise_on_the_diagonal_and_below_zero_becomes_zero():
    instance = table(np.array([[1e-8, -1e-16, 2], [-1e-16, -2e-16, 2], [2, 2, 0]]))
    assert lower(instance) == [0, 2, 2]
    assert instance.distances.estimates().tolist() == [[0, 0, 2], [0, 0, 2], [2, 2, 0]]
    assert noted(instance, "2 values on the diagonal became 0; 1 negative value became 0")


def test_a_clean_table_gets_no_note_however_it_is_spelled():
    assert table([["0", "1/2", "2"], ["0.50", "-0.0", "1"], ["2e0", "1", "0"]]).notes == ()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "correlation"])
@pytest.mark.parametrize("data", [datasets.load_iris, datasets.load_breast_cancer])
def test_the_output_of_scikit_learn_loads(data, metric, dtype):
    distances = pairwise_distances(data().data.astype(dtype), metric=metric)
    expected = np.minimum(distances, distances.T).clip(0)
    assert np.array_equal(table(distances).distances.estimates(), expected)


def test_the_diagonal_that_scikit_learn_leaves_unzeroed_loads():
    points = datasets.load_wine().data
    assert noted(table(pairwise_distances(points, points.copy())), "on the diagonal became 0")


@pytest.mark.parametrize("data", [datasets.load_iris, datasets.load_wine])
def test_one_minus_a_similarity_has_the_noise_of_one(data):
    distances = 1 - cosine_similarity(data().data.astype("float32"))
    expected = np.minimum(distances, distances.T).clip(0)
    np.fill_diagonal(expected, 0)
    assert np.array_equal(table(distances).distances.estimates(), expected)


def test_a_fault_in_a_table_of_small_distances_is_no_noise():
    with refused("diagonal"):
        table([[1e-8, 1e-6], [1e-6, 0]])


def test_a_small_positive_distance_stays():
    assert lower(table([[0, 1e-200, 1], [1e-200, 0, 1], [1, 1, 0]]))[0] == mpq(1e-200)


@pytest.mark.parametrize(
    ("one", "other"),
    [(1, 2), (1e-12, 2e-12), (0, 1e-17), (1, 1.00001), (50_000_000, 50_000_001), (1e305, 2e305)],
)
def test_asymmetry_is_judged_against_the_pair(one, other):
    with refused("not symmetric", "row 1, column 2", "row 2, column 1"):
        table([[0, one, 1e9], [other, 0, 1e9], [1e9, 1e9, 0]])


@pytest.mark.parametrize(
    ("rows", "phrases"),
    [
        ("a,0,1,2\nb,1,0,3\nc,2,4,0", ["not symmetric", "d(b, c) is 3", "d(c, b) is 4", "line 4"]),
        ("a,0,-1,2\nb,-1,0,3\nc,2,3,0", ["d(b, a) is -1", "negative", "line 3, column 2"]),
        ("a,0,1,-2\nb,1,0,3\nc,2,3,0", ["d(a, c) is -2", "negative", "line 2, column 4"]),
        ("a,0,-1,1e9\nb,-1,0,1e9\nc,1e9,1e9,0", ["negative"]),
        ("a,0,1,2\nb,1,0,NaN\nc,2,3,0", ["NaN", "line 3, column 4"]),
        ("a,0,1,inf\nb,1,0,3\nc,inf,3,0", ["infinite", "line 4, column 2"]),
        ("a,1,.5,-.2\nb,.5,1,.3\nc,-.2,.3,1", ["similarity", "d(a, a) is 1", "line 2, column 2"]),
        ("a,0,1,2\nb,1,.01,3\nc,2,3,0", ["diagonal", "d(b, b) is .01"]),
    ],
)
def test_a_real_fault_is_named_with_its_cell(saved, rows, phrases):
    with refused(*phrases):
        load(saved(",a,b,c\n" + rows))


def test_nan_in_an_array_is_not_called_asymmetry():
    with refused("NaN", "row 1, column 3"):
        table(np.array([[0, 1, np.nan], [1, 0, 1], [np.nan, 1, 0]]))


def test_a_symmetric_square_around_zeros_is_a_table(saved):
    path = saved("0,3,4\n3,0,5\n4,5,0")
    assert lower(load(path)) == lower(load(np.loadtxt(path, delimiter=","))) == [3, 4, 5]
    assert lower(load(path, kind="points")) == [19, 36, 51]


def test_a_faulty_square_does_not_pass_for_points(saved):
    with refused("not symmetric", "--as points"):
        load(saved("0,3,4\n3,0,5\n4,6,0"))


def test_a_power_beside_a_quotient_needs_brackets(saved):
    with refused("brackets", "line 3, column 2"):
        load(saved(",a,b\na,0,2^1/5\nb,2^1/5,0"))


@pytest.mark.parametrize("top", [",007,20,3.5", "id,007,20,3.5", "007,20,3.5"])
def test_numbers_work_as_names(saved, top):
    instance = load(saved(top + "\n007,0,1,2\n20,1,0,3\n3.5,2,3,0"))
    assert (list(instance.names), lower(instance)) == (["007", "20", "3.5"], [1, 2, 3])


def test_a_repeated_name_is_named(saved):
    with refused("'a' is repeated"):
        load(saved(",a,b,a\na,0,1,2\nb,1,0,3\na,2,3,0"))
    with refused("'a' is repeated", "line 2 and line 4"):
        load(saved("name,x\na,1\nb,2\na,3"))


def test_noise_is_not_silently_one_cluster():
    instance, labels = load([[0], [1], [2], [3]]), [-1, 0, -1, 0]
    with refused("2 agents have the label -1", "singletons", "--noise cluster", "drop"):
        read_labels(labels, instance)
    assert read_labels(labels, instance, noise="singletons").labels == [0, 1, 2, 1]
    assert read_labels(labels, instance, noise="cluster").labels == [0, 1, 0, 1]
    dropped = read_labels(labels, instance, noise="drop")
    assert (dropped.instance.names, lower(dropped.instance)) == (["2", "4"], [4])
    assert noted(dropped, "left out")


def test_duplicate_points_are_at_distance_zero():
    points = np.array([[0.1], [0.1], [10.3], [10.3]])
    assert float(checker.audit(points, [0, 0, 1, 1]).alpha) == 1
    assert float(checker.audit(points, [0, 1, 0, 1]).alpha) == math.inf


@pytest.mark.parametrize("scale", ["e-8", "e200", "e-400", "e400"])
def test_the_scale_of_coordinates_changes_nothing(saved, scale):
    path = saved("".join(f"{x}{scale}\n" for x in (0, 1, 10, 11)))
    unit = Fraction("1" + scale) ** 2
    assert lower(load(path)) == [d * unit for d in (1, 100, 81, 121, 100, 1)]
    assert float(checker.audit(path, [0, 1, 0, 1]).alpha) == 10


def test_distances_that_differ_by_1e_30_stay_apart(saved):
    near = "1." + "0" * 29 + "1"
    path = saved(f"a,0\nb,1,0\nc,{near},2,0\nd,2,{near},2,0")
    instance = load(path)
    assert lower(instance)[:2] == [1, 1 + mpq(1, 10**30)]
    assert not instance.distances.faithful
    assert list(checker.audit(path, [0, 1, 0, 1]).coalition) == ["a", "b"]
