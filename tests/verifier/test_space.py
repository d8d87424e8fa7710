"""Sites, weights and the quota; clusterings, the triangle inequality and twins."""

import pytest

from checker.verifier.base import space as module
from checker.verifier.base.space import check_pseudometric, merge_twins
from tests.verifier.build import (
    GONE,
    ROOT_TWO,
    changed,
    each,
    integer_points,
    integer_table,
    line,
    points,
    rejection,
    sets,
    space_of,
    table,
)

THREE = line(2, [0, 1, 3])


def family(*weights, q_from=2):
    return {"q_from": q_from, "weights": list(weights)}


NOT_INSTANCES = {
    "no k": ({"k": GONE}, "lacks 'k'"),
    "no clusters": ({"k": 0}, "at least 1"),
    "true for k": ({"k": True}, "must be an integer"),
    "a stated quota": ({"quota": 1}, "unknown field 'quota'"),
    "no sites": ({"sites": [], "distances": []}, "there must be 1 to"),
    "too many sites": ({"sites": list(map(str, range(50_001)))}, "1 to 50000 sites"),
    "two sites with one name": ({"sites.2": "a"}, "two sites have one name"),
    "a number for a name": ({"sites.2": 2}, "printable text"),
    "too few weights": ({"weights": [1, 1]}, "3 entries"),
    "a zero weight": ({"weights": [1, 1, 0]}, "fewer than one agent"),
    "a negative weight": ({"weights": [3, 3, -1]}, "at least 0"),
    "weights too long to print": ({"weights": [10**4300 - 1] * 3}, "over 40 digits"),
    "true for a weight": ({"weights": [1, 1, True]}, "must be an integer"),
    "q in a weight with no q_from": ({"weights": ["q", 1, 1]}, "must be an integer"),
    "a family from 0": (family("q", "q - 1", "1", q_from=0), "q_from must be at least 1"),
    "a family with no weights": ({"q_from": 2}, "printable text"),
    "a weight that is 0 at the first q": (family("q", "q - 1", "1", q_from=1), "fewer than one"),
    "a weight that is negative for large q": (family("2*q - 2", "q - 1", "3 - q"), "fewer than"),
    "slopes below k, right at one q": (family("q", "1", "1"), "not q for every q"),
    "slopes below k, with no offset": (family("q - 2", "1", "1", q_from=3), "not q for every q"),
    "slopes above k, right at one q": (family("q", "q - 1", "q - 1"), "not q for every q"),
    "one agent too many": (family("q", "q", "1"), "not q for every q"),
    "one agent too few": (family("q - 2", "q - 1", "1", q_from=3), "not q for every q"),
    "a quadratic weight": (family("q^2 + q", "q - 1", "1"), "affine in q"),
    "half a slope": (family("3/2*q", "q - 1", "1"), "integer terms"),
    "half an agent": (family("q", "q - 1", "3/2"), "integer terms"),
    "a long weight": (family("q", "q - 1", "1".zfill(101)), "limit of 100"),
    "no distances": ({"distances": GONE}, "exactly one of"),
    "two kinds of distances": ({"points": []}, "exactly one of"),
    "no word on squares": ({"squared": GONE}, "lacks 'squared'"),
    "0 for false": ({"squared": 0}, "true or false"),
    "a field that is null": ({"field": None}, "must be an object"),
}


@each(("edits", "reason"), NOT_INSTANCES)
def test_a_faulty_instance_is_rejected(edits, reason):
    with rejection(reason):
        space_of(changed(THREE, edits))


@pytest.mark.parametrize("kind", [points, integer_points])
def test_points_must_be_declared_squared(kind):
    with rejection("points are squared"):
        space_of(kind(1, [[0], [2]], squared=False))


INSTANCES = {
    "one agent a site": ({}, [1, 1, 1], [0, 0, 0], 2),
    "k divides n": ({"weights": [1, 2, 3]}, [1, 2, 3], [0, 0, 0], 3),
    "the quota rounds up": ({"weights": [1, 2, 4], "k": 3}, [1, 2, 4], [0, 0, 0], 3),
    "one cluster": ({"k": 1}, [1, 1, 1], [0, 0, 0], 3),
    "more clusters than agents": ({"k": 9}, [1, 1, 1], [0, 0, 0], 1),
    "beyond floats": ({"weights": [2**60, 1, 1]}, [2**60, 1, 1], [0, 0, 0], 2**59 + 1),
    "n = kq": (family("q", "q - 1", "1"), [2, 1, 1], [1, 1, 0], 2),
    "n = kq - k + 1": (family("2*q - 4", "1", "2", q_from=3), [2, 1, 2], [2, 0, 0], 3),
    "from q = 1": ({**family("q", "q", "q", q_from=1), "k": 3}, [1, 1, 1], [1, 1, 1], 1),
}


@each(("edits", "weights", "slopes", "quota"), INSTANCES)
def test_the_quota_is_computed_from_the_weights(edits, weights, slopes, quota):
    space = space_of(changed(THREE, edits))
    assert (space.weights, space.slopes, space.quota) == (weights, slopes, quota)
    assert space.family == ("q_from" in edits)
    assert [space.weight(i, quota + 5) - weights[i] for i in range(3)] == [5 * a for a in slopes]


def test_one_site_and_the_most_sites_are_accepted(monkeypatch):
    monkeypatch.setattr(module, "MAX_SITES", 1)
    assert space_of(line(1, [0])).names == ["a"]


NOT_CLUSTERINGS = {
    "no clusters": ([], "each site once"),
    "a site left out": (sets("a | b"), "each site once"),
    "a site in two clusters": (sets("a b | b c"), "each site once"),
    "a site twice, for one left out": (sets("a b | b"), "each site once"),
    "a site twice in a cluster": (sets("a a | b c"), "repeats a site"),
    "an empty cluster": (sets("a b c |"), "a cluster is empty"),
    "an unknown site": (sets("a b | c z"), "no site 'z'"),
    "numbers for names": ([[0, 1, 2]], "printable text"),
    "a string for a cluster": (["abc"], "must be a list"),
}


@each(("clustering", "reason"), NOT_CLUSTERINGS)
def test_a_clustering_must_hold_each_site_once(clustering, reason):
    with rejection(reason):
        space_of(THREE).clustering(clustering)


def triangle(sides, **fields):
    return table(1, "a b c", dict(zip(("a b", "a c", "b c"), sides, strict=True)), **fields)


NOT_PSEUDOMETRICS = {
    "the first side": (triangle(["3.001", 1, 2]), "d(a, b) is more than d(a, c) + d(c, b)"),
    "the second side": (triangle([1, "3.001", 2]), "d(a, c) is more than"),
    "the third side": (triangle([1, 2, "3.001"]), "d(b, c) is more than"),
    "the last triangle of many": (table(1, "a b c d e", {"c d": 1, "c e": 1}, far=3), "d(d, e)"),
    "a distance of 0 between unlike sites": (triangle([0, 1, 2]), "d(b, c) is more than"),
    "squares": (triangle([1, 4, "9.001"], squared=True), "d(b, c) is more than"),
    "irrational roots": (triangle([2, 8, "18.001"], squared=True), "d(b, c) is more than"),
    "in a field": (triangle(["t", 1, "2.4143"], field=ROOT_TWO), "d(b, c) is more than"),
    "an integer table": (integer_table(1, [[], [1], [2, 4]]), "d(b, c) is more than"),
    "too many sites": (
        integer_table(1, [[1] * i for i in range(121)], sites=list(map(str, range(121)))),
        "more than 120 sites",
    ),
}


@each(("instance", "reason"), NOT_PSEUDOMETRICS)
def test_a_non_metric_is_not_taken_for_a_pseudometric(instance, reason):
    space = space_of(instance)
    with rejection(reason):
        check_pseudometric(space)


PSEUDOMETRICS = {
    "a flat triangle": triangle([1, 2, 3]),
    "twins": triangle([0, 2, 2]),
    "a flat triangle of squares": triangle([1, 4, 9], squared=True),
    "a flat triangle of irrational roots": triangle([2, 8, 18], squared=True),
    "an acute triangle of squares": triangle([99, 99, 100], squared=True),
    "a flat triangle in a field": triangle(["t", 1, "1 + t"], field=ROOT_TWO),
    "points, however many": points(1, [[0], [1], [2], [3]]),
    "integer points, however many": integer_points(1, [[0], [1], [2], [3]]),
}


@each("instance", PSEUDOMETRICS)
def test_a_pseudometric_may_have_flat_triangles(instance, monkeypatch):
    monkeypatch.setattr(module, "MAX_PSEUDOMETRIC_SITES", 3)
    assert check_pseudometric(space_of(instance)) is None


TWINS = line(3, [0, 5, 0, 5, 0, 7], **family("q", "1", "q - 2", "q - 2", "1", "2", q_from=3))

NOT_TWINS = {
    "sites apart": (TWINS, "a b", "a and b: they are not twins"),
    "the last of a group": (TWINS, "a c f", "a and f: they are not twins"),
    "the last group": (TWINS, "a c | b f", "b and f: they are not twins"),
    "at distance 0, with unlike rows": (triangle([0, 1, 2]), "a b", "not twins"),
    "alike to others, but apart": (triangle([1, 2, 2]), "a b", "not twins"),
    "integer points apart": (integer_points(1, [[0, 1], [0, 2]]), "a b", "not twins"),
    "an integer table": (integer_table(1, [[], [0], [1, 2]]), "a b", "not twins"),
    "a site counted twice": (TWINS, "a a", "repeats a site"),
    "a site in two groups": (TWINS, "a c | e c", "two groups"),
    "a chain of groups": (TWINS, "a c | c e", "two groups"),
    "an empty group": (TWINS, "a c |", "is empty"),
}


@each(("instance", "groups", "reason"), NOT_TWINS)
def test_false_twins_are_rejected(instance, groups, reason):
    space = space_of(instance)
    with rejection(reason):
        merge_twins(space, sets(groups))


def test_the_first_twin_takes_the_agents_of_the_others():
    whole = space_of(TWINS)
    space, groups = merge_twins(whole, sets("c a e | b d"))
    assert groups == [[2, 0, 4], [1, 3]]
    assert (space.names, space.weights, space.slopes) == (["b", "c", "f"], [2, 5, 2], [1, 2, 0])
    lengths = [[str(space.geometry.length(key)) for key in space.geometry.row(i)] for i in range(3)]
    assert lengths == sets("0 5 2 | 5 0 7 | 2 7 0")
    assert (space.site("f"), whole.weights) == (2, [3, 1, 1, 1, 1, 2])
