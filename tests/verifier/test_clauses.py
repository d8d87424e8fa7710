"""Lower bounds by unit propagation."""

import random

import pytest

from checker.verifier.sat import clauses as module
from checker.verifier.sat.clauses import Encoding, _Clauses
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
LISTED = PROOF["lower"]["clauses"]
VARIABLES = 7 * (3 + 7)


def starting_with(*clauses):
    return {"lower.clauses": [*clauses, *LISTED]}


NOT_REFUTATIONS = {
    "no clauses": ({"lower.clauses": []}, "the last clause must be empty"),
    "a truncated proof": ({"lower.clauses.-1": GONE}, "the last clause must be empty"),
    "a clause after the empty one": ({"lower.clauses": [*LISTED, [1]]}, "must be empty"),
    "the empty clause alone": ({"lower.clauses": [[]]}, "clause 1 does not follow"),
    "an early empty clause": (starting_with([]), "clause 1 does not follow"),
    "a false clause": (starting_with([1], [-1]), "clause 2 does not follow"),
    "a clause that rests on itself": (starting_with([4], [4]), "clause 1 does not follow"),
    "a literal of 0": (starting_with([1, 0]), "no such variable"),
    "a variable past the end": (starting_with([1, VARIABLES + 1]), "no such variable"),
    "a negative past the end": (starting_with([1, -VARIABLES - 1]), "no such variable"),
    "true for a literal": (starting_with([True]), "must be an integer"),
    "a number for a clause": (starting_with(1), "must be a list"),
    "a repeated literal": (starting_with([1, 1]), "repeats a variable"),
    "a literal and its negative": (starting_with([4, -4]), "repeats a variable"),
    "no coalitions": ({"lower.coalitions": {}}, "does not follow"),
    "an undersized coalition": ({"lower.coalitions.X": ["G1"]}, "has 2 agents"),
    "a member that cannot gain": ({"lower.coalitions.X": ["G1", "w"]}, "can never gain"),
    "an infinite value": ({"claim.at_least": "inf"}, "can never gain"),
    "a proof for fewer clusters": ({"instance.k": 4}, "does not follow"),
    "a bound above the value": ({"claim.at_least": number("2.000001")}, "can never gain"),
}


@each(("edits", "reason"), NOT_REFUTATIONS)
def test_a_faulty_refutation_is_rejected(edits, reason):
    rejects(changed(PROOF, edits), reason)


def test_a_refutation_may_use_the_first_and_the_last_variable():
    assert is_accepted(changed(PROOF, starting_with([1, VARIABLES], [1, -VARIABLES])))


def test_one_refutation_serves_every_q():
    assert is_accepted(value(cycle(**CYCLE_FAMILY), at_least=2, by="clauses", **CYCLE_HINTS))


@pytest.mark.parametrize("name", ["S1", "S2", "S3", "S4", "S5"])
def test_each_coalition_of_the_cycle_is_needed(name):
    others = {other: members for other, members in CYCLE_COALITIONS.items() if other != name}
    rejects(value(cycle(), at_least=2, by="clauses", coalitions=others), "does not follow")


def test_a_member_whose_loss_is_0_gains_nothing_in_clauses_either():
    twins = line(2, [0, 0, 1, 1])
    forgery = value(twins, at_least=2, by="clauses", coalitions={"S": ["a", "b"]})
    rejects(changed(forgery, {"lower.clauses": [[]]}), "clause 1 does not follow")


def test_the_encoding_has_a_limit(monkeypatch):
    monkeypatch.setattr(module, "MAX_CLAUSES", 7 * 8 * 4)
    assert is_accepted(PROOF)
    monkeypatch.setattr(module, "MAX_CLAUSES", 7 * 8 * 4 - 1)
    rejects(PROOF, "more than 223 clauses")


ROWS = [[0, 2, 1], [2, 0, 2], [1, 2, 0]]


def test_the_given_clauses_are_those_of_the_specification():
    # M(i, c) is 1 + 2i + c, and L(i, j) is 7 + 3i + j.
    somewhere = [[1, 2], [3, 4], [5, 6]]
    in_order = [[-2], [-4, 1], [-6, 1, 3]]
    nearer = [[-9, 7], [-8, 9], [-10, 11], [-12, 10], [-13, 15], [-14, 13]]
    together = [
        [-(1 + 2 * i + c), -(1 + 2 * j + c), 7 + 3 * i + j]
        for i, j in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
        for c in (0, 1)
    ]
    expected = somewhere + in_order + nearer + together
    assert sorted(Encoding(ROWS, 2).clustering_clauses()) == sorted(expected)


def test_a_coalition_is_stopped_below_the_first_distance_that_gains():
    encoding = Encoding(ROWS, 2)
    assert encoding.not_blocking_clause([0, 2], lambda new, old: old > new) == [-8, -14]
    assert encoding.not_blocking_clause([0, 1], lambda new, old: old >= new) == [-8, -10]
    assert encoding.not_blocking_clause([0], lambda new, old: old > new) == [-9]
    with rejection("can never gain"):
        encoding.not_blocking_clause([0, 1], lambda new, old: old > new)


def propagates_to_conflict(clauses, true):
    while not any(-literal in true for literal in true):
        left = [[x for x in clause if -x not in true] for clause in clauses]
        forced = {x for clause in left if len(clause) == 1 for x in clause} - true
        if [] in left or not forced:
            return [] in left
        true = true | forced
    return True


def test_watched_literals_agree_with_plain_propagation():
    rng, answers = random.Random(0), []

    def literals(count):
        return [rng.choice([-1, 1]) * x for x in rng.sample(range(1, 9), count)]

    for _ in range(25):
        known, clauses = _Clauses(), []
        for _ in range(20):
            clauses.append(literals(rng.choice([1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5])))
            known.add(list(clauses[-1]))
            assumed = literals(rng.randint(0, 4))
            answers.append(propagates_to_conflict(clauses, set(assumed)))
            assert known.refute(assumed) == answers[-1]
    assert 100 < sum(answers) < 400


def test_a_huge_k_is_refused_before_any_clause_is_written():
    one = value(line(2, [0]), at_least=2, by="clauses", coalitions={"S": ["a"]})
    rejects(changed(one, {"instance.k": 150_000}), "more than 300000 clauses")
