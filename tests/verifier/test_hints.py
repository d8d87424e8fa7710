"""Clause proofs with hints, on clauses that mean nothing."""

import random
from itertools import product

from checker.verifier import Rejected
from checker.verifier.sat.hints import check_refutation
from tests.verifier.build import each, rejection
from tests.verifier.forge import hinted

SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
FIRST, LAST = ["1", "1 2"], ["", "5 3 4"]

REFUTATIONS = {
    "two steps": (SQUARE, [FIRST, LAST]),
    "a step that nothing needs": (SQUARE, [FIRST, ["7 1", "5"], LAST]),
    "a hint that is used twice": (SQUARE, [FIRST, ["", "5 5 3 4"]]),
    "a given clause that is empty": ([[]], [["", "1"]]),
    "a literal that is repeated": ([[3, 3], [-3]], [["", "1 2"]]),
    "the largest variable": ([[10**9 - 1], [1 - 10**9]], [["-999999999", "2"], ["", "1 3"]]),
}


@each(("given", "proof"), REFUTATIONS)
def test_a_refutation_is_accepted(given, proof):
    assert check_refutation(iter(given), proof) is None


FAULTS = {
    "no steps": ([], "has no steps"),
    "an empty justification": ([["", ""]], "step 1 of the clause proof: it has no hints"),
    "a proof cut after a step": ([FIRST], "the last clause must be empty"),
    "a proof cut within its hints": ([FIRST, ["", "5 3"]], "its last hint is no contradiction"),
    "a proof cut within a step": ([FIRST, [""]], "must have 2 entries"),
    "a step after the empty clause": ([FIRST, LAST, FIRST], "the last clause must be empty"),
    "a false step that nothing needs": ([FIRST, ["7", "1"], LAST], "step 2 of the clause proof"),
    "a step that rests on itself": ([["", "5"]], "a hint is no earlier clause"),
    "a step that rests on a later one": ([["1", "6"], FIRST, LAST], "no earlier clause"),
    "a hint counted from the end": ([FIRST, ["", "-5 5 3 4"]], "no earlier clause"),
    "a hint of 0": ([FIRST, ["", "0 3 4"]], "non-zero numerals"),
    "a literal of 0": ([["1 0", "1 2"], LAST], "non-zero numerals"),
    "a choice between two literals": ([["", "1 2"]], "clause 1 has 2 literals left"),
    "a choice in a later hint": ([FIRST, ["7", "5 1 3 4"], LAST], "clause 1 has 2 literals"),
    "hints after the contradiction": ([["1", "1 2 2"], LAST], "clause 2 has 0 literals left"),
    "hints out of order": ([FIRST, ["", "3 5 4"]], "clause 3 has 2 literals left"),
    "a last hint that is half false": ([["1", "1"], LAST], "no contradiction"),
    "an assumption used in the next step": ([FIRST, ["", "1 2"]], "clause 1 has 2 literals"),
    "a forced literal used in the next step": ([FIRST, ["", "5 4"]], "no contradiction"),
    "an assumption left out of the clause": ([["1 2", "1"], ["", "5 3 4"]], "clause 5 has 2"),
    "lists for strings": ([[[1], [1, 2]], LAST], "non-zero numerals"),
    "two spaces": ([["1", "1  2"], LAST], "non-zero numerals"),
    "a line break at the end": ([["1\n", "1 2"], LAST], "non-zero numerals"),
    "other digits": ([["\u0661", "1 2"], LAST], "non-zero numerals"),
    "ten digits": ([["1 1000000000", "1 2"], LAST], "non-zero numerals"),
    "a string for the proof": ("1 0", "must be a list"),
}


@each(("proof", "reason"), FAULTS)
def test_a_faulty_proof_is_rejected(proof, reason):
    with rejection(reason):
        check_refutation(SQUARE, proof)


def test_a_proof_by_cases_is_accepted_exactly_when_no_assignment_satisfies_the_clauses():
    rng, variables, answers = random.Random(0), range(1, 5), []
    prefixes = [signs for size in range(4, -1, -1) for signs in product((1, -1), repeat=size)]
    lemmas = [[-sign * x for sign, x in zip(signs, variables, strict=False)] for signs in prefixes]
    for _ in range(60):
        given = [[rng.choice((1, -1)) * x for x in rng.sample(variables, 2)] for _ in range(11)]
        satisfiable = any(all(set(c) - set(false) for c in given) for false in lemmas[:16])
        try:
            check_refutation(given, hinted(given, lemmas))
        except Rejected:
            assert satisfiable
        else:
            assert not satisfiable
        answers.append(satisfiable)
    assert 10 < sum(answers) < 50
