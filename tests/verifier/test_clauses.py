"""Lower bounds by a clause proof: the clauses that stand for clusterings."""

import json

import pytest

from checker.verifier import Unreadable, verify_file, verify_text
from checker.verifier.maxloss import clauses as module
from checker.verifier.maxloss.clauses import Encoding
from tests.verifier.build import (
    CYCLE_COALITIONS,
    CYCLE_FAMILY,
    CYCLE_HINTS,
    GONE,
    changed,
    cycle,
    each,
    is_accepted,
    line,
    number,
    rejection,
    rejects,
    value,
)

PROOF = value(cycle(), at_least=2, by="clauses", **CYCLE_HINTS)

NOT_REFUTATIONS = {
    "no steps": ({"lower.clauses": []}, "lower bound: the clause proof has no steps"),
    "a truncated proof": ({"lower.clauses.-1": GONE}, "the last clause must be empty"),
    "a proof without hints": ({"lower.clauses": [[1], []]}, "step 1 of the clause proof"),
    "no coalitions": ({"lower.coalitions": {}}, "of the clause proof"),
    "an undersized coalition": ({"lower.coalitions.X": ["G1"]}, "has 2 agents"),
    "a member that cannot gain": ({"lower.coalitions.X": ["G1", "w"]}, "can never gain"),
    "an infinite value": ({"claim.at_least": "inf"}, "can never gain"),
    "a proof for fewer clusters": ({"instance.k": 4}, "of the clause proof"),
    "a bound above the value": ({"claim.at_least": number("2.000001")}, "can never gain"),
}


@each(("edits", "reason"), NOT_REFUTATIONS)
def test_a_faulty_refutation_is_rejected(edits, reason):
    rejects(changed(PROOF, edits), reason)


def test_the_order_of_keys_does_not_renumber_the_clauses():
    backward = dict(reversed(CYCLE_COALITIONS.items()))
    assert is_accepted(changed(PROOF, {"lower.coalitions": backward}))


def test_one_refutation_serves_every_q():
    assert is_accepted(value(cycle(**CYCLE_FAMILY), at_least=2, by="clauses", **CYCLE_HINTS))


@pytest.mark.parametrize("name", ["S1", "S2", "S3", "S4", "S5"])
def test_each_coalition_of_the_cycle_is_needed(name):
    others = {other: members for other, members in CYCLE_COALITIONS.items() if other != name}
    rejects(value(cycle(), at_least=2, by="clauses", coalitions=others), "is no contradiction")


def test_a_member_whose_loss_is_0_gains_nothing_in_clauses_either():
    twins = line(2, [0, 0, 1, 1])
    forgery = value(twins, at_least=2, by="clauses", coalitions={"S": ["a", "b"]})
    rejects(forgery, "is no contradiction")


def test_the_encoding_has_a_limit(monkeypatch):
    monkeypatch.setattr(module, "MAX_CLAUSES", 7 * 8 * 4)
    assert is_accepted(PROOF)
    monkeypatch.setattr(module, "MAX_CLAUSES", 7 * 8 * 4 - 1)
    rejects(PROOF, "more than 223 clauses")


ROWS = [[0, 2, 1], [2, 0, 2], [1, 2, 0]]


def test_the_given_clauses_are_those_of_the_specification():
    # M(i, c) is 1 + 2i + c, and L(i, j) is 7 + 3i + j.
    assert list(Encoding(ROWS, 2).clustering_clauses()) == [
        *([1, 2], [-2], [-9, 7], [-8, 9]),
        *([-1, -3, 8], [-2, -4, 8], [-1, -5, 9], [-2, -6, 9]),
        *([3, 4], [-4, 1], [-10, 11], [-12, 10]),
        *([-3, -1, 10], [-4, -2, 10], [-3, -5, 12], [-4, -6, 12]),
        *([5, 6], [-6, 1, 3], [-13, 15], [-14, 13]),
        *([-5, -1, 13], [-6, -2, 13], [-5, -3, 14], [-6, -4, 14]),
    ]


def test_a_coalition_is_stopped_below_the_first_distance_that_gains():
    encoding = Encoding(ROWS, 2)
    assert encoding.not_blocking_clause([0, 2], lambda new, old: old > new) == [-8, -14]
    assert encoding.not_blocking_clause([0, 1], lambda new, old: old >= new) == [-8, -10]
    assert encoding.not_blocking_clause([0], lambda new, old: old > new) == [-9]
    with rejection("can never gain"):
        encoding.not_blocking_clause([0, 1], lambda new, old: old > new)


FIRST_VERSION = json.dumps(changed(PROOF, {"version": 1, "lower.clauses": "as it is listed"}))


def test_alone_the_verifier_does_not_search_for_the_hints_of_version_1():
    with pytest.raises(Unreadable, match="`corecheck verify` can add them"):
        verify_text(FIRST_VERSION)


def test_hints_that_are_added_to_version_1_are_checked(tmp_path):
    def add_hints(given, listed):
        assert (given[0], listed) == ((1, 2, 3), "as it is listed")
        return PROOF["lower"]["clauses"]

    (path := tmp_path / "first.json").write_text(FIRST_VERSION)
    assert str(verify_file(path, add_hints).claim.at_least) == "2"
    with rejection("is no contradiction"):
        verify_text(FIRST_VERSION, lambda *_: [["", "1"]])


def test_no_hints_are_added_to_version_2():
    with rejection("has no steps"):
        source = json.dumps(changed(PROOF, {"lower.clauses": []}))
        verify_text(source, lambda *_: PROOF["lower"]["clauses"])


def test_a_huge_k_is_refused_before_any_clause_is_written():
    one = value(line(2, [0]), at_least=2, by="clauses", coalitions={"S": ["a"]})
    rejects(changed(one, {"instance.k": 150_000}), "more than 300000 clauses")
