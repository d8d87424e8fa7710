"""The kinds of soundness bug that other proof checkers have had, on every kind of evidence.

Nearly all were bookkeeping. Those of a replay are in the tests of its steps.
"""

import json
from pathlib import Path

import pytest

from checker.verifier.command import main
from tests.verifier.build import (
    CYCLE_HINTS,
    GONE,
    audit,
    changed,
    cycle,
    each,
    integer_points,
    integer_table,
    is_accepted,
    line,
    number,
    points,
    rejects,
    value,
)

FOUR = line(2, [0, 1, 10, 13])
TREE = value(cycle(), 2, 2, **CYCLE_HINTS)
CLAUSES = value(cycle(), 2, by="clauses", **CYCLE_HINTS)
CORE = audit(FOUR, "a c | b d", 10, 10)
FJR = audit(FOUR, "a c | b d", 10, 10, "fjr")

STEPS = CLAUSES["lower"]["clauses"]
SPLIT = "lower.cases.branches.0"
APART = TREE["lower"]["cases"]["branches"][0]["branches"][1]
CLIQUES = "upper.no_clique.size"
CLOSE = {"colours": ""}

# The bound of 9 is false: a and b gain 10. In its graph they are the only neighbours.
TOO_LOW = audit(FOUR, "a c | b d", 1, 9)


def first_leaf(node):
    return first_leaf(node["branches"][0]) if "branches" in node else node


BUGS = {
    "an empty justification proves anything": {
        "cases": (TREE, {f"{SPLIT}.branches": []}, "must have 2 entries"),
        "gains": (CORE, {"lower.gains": {}}, "gains lacks"),
        "cliques": (CORE, {CLIQUES: []}, "still open"),
        "levels": (FJR, {"upper.levels": []}, "still open"),
        "hints": (CLAUSES, {"lower.clauses": [["", ""]]}, "it has no hints"),
    },
    "an incomplete proof only warns": {
        "cases": (TREE, {f"{SPLIT}.branches.1": GONE}, "must have 2 entries"),
        "cliques": (CORE, {f"{CLIQUES}.-1": GONE}, "still open"),
        "levels": (FJR, {"upper.levels.-1": GONE}, "still open"),
        "hints": (CLAUSES, {"lower.clauses.-1": GONE}, "the last clause must be empty"),
    },
    "an assumption is used outside its case": {
        "cases": (TREE, {SPLIT: first_leaf(TREE["lower"]["cases"])}, "states another case"),
        # With c in the clique only its neighbours are left; without it, all the others are.
        "cliques": (CORE, {CLIQUES: [{"branch": 2}, CLOSE, CLOSE]}, "3 is not below 2"),
        "hints": (CLAUSES, {"lower.clauses": [STEPS[0], ["", STEPS[0][1]]]}, "step 2 of the"),
    },
    "one branch's assumptions are lost where cases join": {
        "cases": (TREE, {SPLIT: APART}, "must have 2 entries, not 3"),
        # The first branch has a in the clique, so b alone is heavy enough there.
        "cliques": (TOO_LOW, {CLIQUES: [{"branch": 0}, CLOSE, {"colours": "1 2 3"}]}, "1 is not"),
        "hints": (CLAUSES, {"lower.clauses.0.0": STEPS[0][0].rpartition(" ")[0]}, "step 1 of the"),
    },
    "a wrong loop index checks one item of many": {
        "cases": (TREE, {f"{SPLIT}.branches.-1": {}}, "a leaf lacks"),
        "gains": (CORE, {"lower.gains.b.old": number(13)}, "member b"),
        "cliques": (TOO_LOW, {CLIQUES: [{"colours": "2|3 0 1"}]}, "neighbour of its own colour"),
        "hints": (CLAUSES, {"lower.clauses.9.1": "1"}, "step 10 of the"),
    },
    "an error is built and never raised": {
        "gains": (CORE, {"claim.at_least": number(11)}, "is no gain of 11"),
        "cliques": (TOO_LOW, {CLIQUES: [{"colours": "0 1 2 3"}]}, "neighbour of its own colour"),
        "hints": (CLAUSES, {"lower.clauses.0.1": f"100 {STEPS[0][1]}"}, "literals left"),
        "statement": (CORE, {"statement": TOO_LOW["statement"]}, "'statement' must be"),
    },
}


@each(
    ("certificate", "edits", "reason"),
    {f"{bug}: {kind}": case for bug, cases in BUGS.items() for kind, case in cases.items()},
)
def test_a_known_bug_is_not_here(certificate, edits, reason):
    rejects(changed(certificate, edits), reason)


@each("certificate", {"cases": TREE, "hints": CLAUSES, "cliques": CORE, "levels": FJR})
def test_a_truncated_or_unreadable_proof_does_not_exit_with_0(certificate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole, codes = json.dumps(certificate).encode(), []
    for content in (whole, whole[:-1], whole[: len(whole) // 2], b"", whole + b"\xff"):
        Path("c.json").write_bytes(content)
        codes.append(main(["c.json"]))
    assert codes == [0, 2, 2, 2, 2]


TWINS = {
    "distances": line(2, [0, 0, 1, 1]),
    "points": points(2, [[0], [0], [1], [1]]),
    "an integer table": integer_table(2, [[], [0], [1, 1], [1, 1, 0]]),
    "integer points": integer_points(2, [[0], [0], [1], [1]]),
}


@each("instance", TWINS)
@pytest.mark.parametrize("by", ["cases", "clauses"])
@pytest.mark.parametrize("version", [1, 2])
def test_no_bug_lives_on_in_one_encoding(instance, by, version):
    """Agents who lose nothing gain nothing, however the distances and the proof are given."""
    forgery = value(instance, 2, by=by, coalitions={"S": ["a", "b"], "T": ["c", "d"]})
    assert not is_accepted(changed(forgery, {"version": version}))
    assert not is_accepted(changed(audit(instance, "a b | c d", 2), {"version": version}))
    assert is_accepted(changed(audit(instance, "a c | b d", 2), {"version": version}))
