"""The step of a replay that adds groups of dummies."""

import pytest

from checker.verifier.replay.padding import padded, split_sites
from checker.verifier.replay.steps import check_padding
from tests.verifier.build import GONE, changed, cycle, each, line, rejection, rejects, space_of
from tests.verifier.replays import padding, replayed

CERTIFICATE = replayed()
STEP = CERTIFICATE["replay"]["padding"]


def check(step, bound=2, version=1):
    space = space_of(cycle())
    return check_padding(space, space.field.constant(bound), step, version)


def lengths(space):
    rows = map(space.geometry.row, range(len(space.names)))
    return [[int(str(space.geometry.length(key))) for key in row] for row in rows]


def test_the_step_is_named_only_if_it_is_false_as_printed():
    assert check(STEP) == ["more clusters"]
    assert check({"name": "more", "verdict": "holds", "free_text": {"note": ["x"]}}) == []


FAULTS = {
    "no name": (changed(STEP, {"name": GONE}), "lacks 'name'"),
    "a name of two lines": (changed(STEP, {"name": "a\nb"}), "printable text"),
    "faulty free text": (changed(STEP, {"free_text": []}), "must be an object"),
    "holds, with a printed form": (changed(STEP, {"verdict": "holds"}), "should be 'repaired'"),
    "repaired, with no printed form": (changed(STEP, {"printed": GONE}), "should be 'holds'"),
    "a printed form of its own": (changed(STEP, {"printed.show": ["or"]}), "unknown field"),
    "no proof": (changed(STEP, {"printed.no_clique.size": []}), "still open"),
    "k clusters": (changed(STEP, {"printed.counterexample.clusters.3": GONE}), "4 entries"),
    "a dummy too few": (
        changed(STEP, {"printed.counterexample.clusters.3.dummy1": 1}),
        "dummy1 has 3 agents",
    ),
    "dummies that stand alone": (
        padding("G1 G1 c | G2 a b | G3 G3 w | dummy1 dummy1 dummy1"),
        "do stand alone",
    ),
    "split dummies that miss the bound": (
        padding("G1 G1 c dummy1 | G2 a b | G3 G3 w | dummy1 dummy1"),
        "is not below",
    ),
    "dummies in company, who block": (
        padding("G1 G1 c | G2 a b | G3 G3 | w dummy1 dummy1 dummy1"),
        "is not below",
    ),
    "dummies split between clusters of their own": (
        padding("G1 G1 c G2 a b | G3 G3 w | dummy1 | dummy1 dummy1"),
        "is not below",
    ),
}


@each(("step", "reason"), FAULTS)
def test_a_faulty_padding_step_is_rejected(step, reason):
    with rejection(reason):
        check(step)


def test_the_counterexample_must_attain_the_bound():
    with rejection("is not below"):
        check(STEP, bound=1)


MISPLACED = {
    "a claim for one k": ({"claim.every_k": False}, "padding: the claim is not for every k"),
    "the name of a step": ({"replay.padding.name": "facts"}, "already in use"),
    "no name": ({"replay.padding.name": GONE}, "lacks 'name'"),
    "a list for a name": ({"replay.padding.name": []}, "printable text"),
    "null": ({"replay.padding": None}, "must be an object"),
}


@each(("edits", "reason"), MISPLACED)
def test_the_step_must_fit_its_certificate(edits, reason):
    rejects(changed(CERTIFICATE, edits), reason)


@pytest.mark.parametrize(
    ("fields", "slopes"),
    [
        ({"weights": [1, 3, 2]}, [0] * 5),
        ({"q_from": 3, "weights": ["1", "q", "q - 1"]}, [0, 1, 1, 1, 1]),
    ],
)
def test_each_group_has_q_twins_as_far_away_as_the_diameter(fields, slopes):
    space = padded(space_of(line(2, [1, 0, 4], **fields)), 2)
    assert space.names == ["a", "b", "c", "dummy1", "dummy2"]
    assert (space.k, space.quota, space.weights, space.slopes) == (4, 3, [1, 3, 2, 3, 3], slopes)
    assert lengths(space) == [
        [0, 1, 3, 4, 4],
        [1, 0, 4, 4, 4],
        [3, 4, 0, 4, 4],
        [4, 4, 4, 0, 4],
        [4, 4, 4, 4, 0],
    ]


def test_dummies_need_a_positive_diameter_and_a_name_of_their_own():
    two = line(1, [0, 1])
    assert lengths(padded(space_of(two))) == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    for instance in (
        line(1, [0, 0]),
        changed(two, {"sites.1": "dummy1", "distances.0.1": "dummy1"}),
    ):
        space = space_of(instance)
        with rejection("cannot be padded"):
            padded(space)


def test_a_counterexample_has_one_site_for_each_part_at_its_own_q():
    family = space_of(line(2, [0, 5], q_from=1, weights=["q", "q"]))
    space, clusters = split_sites(family, 3, [{1: 1, 0: 3}, {1: 2}])
    assert (space.names, space.weights, clusters) == (["a", "b", "b"], [3, 1, 2], [[0, 1], [2]])
    assert (space.quota, space.slopes) == (3, [0, 0, 0])
    assert lengths(space) == [[0, 5, 5], [5, 0, 0], [5, 0, 0]]
