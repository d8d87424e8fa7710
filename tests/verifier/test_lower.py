"""Coalitions, gains and the case tree."""

import pytest

from checker.verifier.maxloss.lower import placements
from tests.verifier.build import (
    CYCLE_COALITIONS,
    CYCLE_FAMILY,
    CYCLE_HINTS,
    GONE,
    ROOT_TWO,
    audit,
    changed,
    cycle,
    each,
    is_accepted,
    line,
    number,
    rejects,
    table,
    value,
    verified,
)

# The coalition a, b falls from losses of 10 and 12 to 1.
PAIRS = audit(line(2, [0, 1, 10, 13]), "a c | b d", at_least=10)
TREE = value(cycle(), at_least=2, **CYCLE_HINTS)


def gain(new, old):
    return {"new": number(new), "old": number(old)}


def test_a_gain_of_exactly_the_bound_is_enough():
    assert PAIRS["lower"]["coalition"] == ["a", "b"]
    assert str(verified(PAIRS).claim.at_least) == "10"
    assert str(verified(TREE).claim.at_least) == "2"


NOT_BLOCKING = {
    "an empty coalition": ({"lower.coalition": [], "lower.gains": {}}, "coalition is empty"),
    "one agent too few": (
        {"lower.coalition": ["a"], "lower.gains": {"a": gain(0, 10)}},
        "has 1 agents, and the quota is 2",
    ),
    "a repeated member": (
        {"lower.coalition": ["a", "a"], "lower.gains": {"a": gain(0, 10)}},
        "repeats a site",
    ),
    "agents counted at other sites": ({"instance.weights": [1, 1, 2, 1]}, "the quota is 3"),
    "large enough for the first q only": (
        {"instance.q_from": 2, "instance.weights": ["1", "1", "q - 1", "q - 1"]},
        "too small for large q",
    ),
    "large enough for later q only": (
        {"instance.q_from": 5, "instance.weights": ["2*q - 9", "1", "4", "4"]},
        "has 2 agents, and the quota is 5",
    ),
    "an unknown member": ({"lower.coalition.1": "z"}, "no site 'z'"),
    "no gains": ({"lower.gains": {}}, "gains lacks"),
    "a member with no gain": ({"lower.gains.b": GONE}, "lacks 'b'"),
    "a gain of an outsider": ({"lower.gains.c": gain(1, 10)}, "unknown field 'c'"),
    "a gain with no old loss": ({"lower.gains.b.old": GONE}, "lacks 'old'"),
    "a new loss stated too low": ({"lower.gains.b.new": number(0)}, "b: its new loss is 1, not"),
    "a new loss stated too high": ({"lower.gains.a.new": number(2)}, "a: its new loss is 1, not"),
    "an old loss stated too high": ({"lower.gains.b.old": number(13)}, "its old loss is 12, not"),
    "an old loss stated too low": ({"lower.gains.b.old": number(10)}, "its old loss is 12, not"),
    "a falsely enclosed loss": ({"lower.gains.b.old.2": "11"}, "12 is not in"),
    "the first member gains too little": (
        {"claim.at_least": number("10.000001")},
        "member a: from 10 to 1 is no gain of 10000001/1000000",
    ),
    "the last member gains too little": (
        {"claim.at_least": number(11), "lower.coalition": ["b", "a"]},
        "member a: from 10 to 1 is no gain of 11",
    ),
    "a finite gain for an infinite bound": ({"claim.at_least": "inf"}, "is no gain of inf"),
}


@each(("edits", "reason"), NOT_BLOCKING)
def test_a_coalition_that_does_not_block_is_rejected(edits, reason):
    rejects(changed(PAIRS, edits), reason)


def test_a_coalition_with_one_growing_site_is_large_enough_for_every_q():
    weights = ["1", "q - 1", "q - 1", "1"]
    assert is_accepted(changed(PAIRS, {"instance.q_from": 2, "instance.weights": weights}))


@pytest.mark.parametrize("bound", [2, "inf"])
def test_a_member_whose_loss_was_already_0_gains_nothing(bound):
    twins = line(2, [0, 0, 1, 1])
    rejects(audit(twins, "a b | c d", at_least=bound), "from 0 to 0 is no gain")
    one_content = {"coalition": ["b", "a"], "gains": {"a": gain(0, 0), "b": gain(0, 1)}}
    rejects(audit(twins, "a | b c d", at_least=bound) | {"lower": one_content}, "a: from 0 to 0")
    assert is_accepted(audit(twins, "a c | b d", at_least=bound))


def test_an_irrational_gain_is_compared_exactly():
    instance = table(2, "a b c d", {"a b": "t"}, far=2, field=ROOT_TWO)
    assert is_accepted(audit(instance, "a c | b d", at_least="t"))
    rejects(audit(instance, "a c | b d", at_least=f"t + 1/{10**30}"), "is no gain")


def nodes(node, path="lower.cases"):
    yield path, node
    for place, branch in enumerate(node.get("branches", [])):
        yield from nodes(branch, f"{path}.branches.{place}")


NODES = dict(nodes(TREE["lower"]["cases"]))
LEAVES = [path for path, node in NODES.items() if "case" in node]
FIRST, LAST = LEAVES[0], LEAVES[-1]
ROOT, SECOND = "lower.cases", "lower.cases.branches.0"
FULL = f"{SECOND}.branches.1.branches.2"  # w | c | G1

NOT_COVERS = {
    "no branches": ({f"{ROOT}.branches": []}, "must have 1 entries, not 0"),
    "no branch that joins a cluster": ({f"{SECOND}.branches.0": GONE}, "2 entries, not 1"),
    "no branch that starts a cluster": ({f"{SECOND}.branches.1": GONE}, "2 entries, not 1"),
    "no branch that joins the last cluster": ({f"{FULL}.branches.2": GONE}, "3 entries, not 2"),
    "a branch too many": ({f"{FULL}.branches": [NODES[LAST]] * 4}, "3 entries, not 4"),
    "a tree for fewer clusters": ({"instance.k": 4}, "4 entries, not 3"),
    "a site placed twice": ({f"{FULL}.place": "c"}, "c is placed twice"),
    "an unknown site": ({f"{FULL}.place": "z"}, "no site 'z'"),
    "an empty tree": ({ROOT: {}}, "a leaf lacks"),
    "an empty last leaf": ({LAST: {}}, "a leaf lacks"),
    "a null branch": ({LAST: None}, "must be an object"),
    "a split that is also a leaf": ({f"{SECOND}.coalition": "S1"}, "unknown field"),
    "a leaf with branches": ({f"{LAST}.branches": []}, "unknown field"),
    "a leaf used outside its case": ({LAST: NODES[FIRST]}, "states another case"),
    "a leaf in place of its parent": ({LAST.rsplit(".", 2)[0]: NODES[LAST]}, "another case"),
    "a leaf before any site is placed": (
        {ROOT: {**NODES[FIRST], "case": []}},
        "it is in no cluster yet",
    ),
    "a leaf with the losses of another case": (
        {LAST: {**NODES[FIRST], "case": NODES[LAST]["case"]}},
        "old loss is",
    ),
    "an unknown coalition": ({f"{LAST}.coalition": "S9"}, "no coalition 'S9'"),
    "a list for a coalition's name": ({f"{LAST}.coalition": ["G1", "a"]}, "printable text"),
    "no coalitions": ({"lower.coalitions": {}}, "there is no coalition"),
    "a coalition with no name": ({"lower.coalitions.": ["G1", "a"]}, "printable text"),
    "an unused coalition that is too small": ({"lower.coalitions.X": ["G1"]}, "has 2 agents"),
    "a bound above the value": ({"claim.at_least": number("2.000001")}, "is no gain"),
    "an infinite value": ({"claim.at_least": "inf"}, "is no gain of inf"),
}


@each(("edits", "reason"), NOT_COVERS)
def test_a_tree_that_leaves_a_clustering_out_is_rejected(edits, reason):
    rejects(changed(TREE, edits), reason)


@pytest.mark.parametrize("leaf", LEAVES[::7], ids=range(0, len(LEAVES), 7))
def test_every_leaf_is_checked_and_named(leaf):
    case = " | ".join(map(",".join, NODES[leaf]["case"]))
    rejects(changed(TREE, {f"{leaf}.gains": {}}), f"lower bound: case {case}: gains lacks")


@pytest.mark.parametrize("name", ["S1", "S2", "S3", "S4", "S5"])
def test_each_coalition_of_the_cycle_is_needed(name):
    others = {other: members for other, members in CYCLE_COALITIONS.items() if other != name}
    rejects(value(cycle(), at_least=2, coalitions=others), "is no gain")


def test_one_tree_serves_every_q():
    assert is_accepted(value(cycle(**CYCLE_FAMILY), at_least=2, **CYCLE_HINTS))


def test_a_site_joins_each_cluster_or_starts_one():
    joins = [[[0, 2, 3], [1]], [[0, 2], [1, 3]]]
    assert placements([[0, 2], [1]], 3, k=2) == joins
    assert placements([[0, 2], [1]], 3, k=3) == [*joins, [[0, 2], [1], [3]]]
