"""α and `full` each hide a "for every", so they may stand only where that moves to the front."""

import pytest

from checker.verifier.replay.quantifiers import check_conclusion
from tests.verifier.build import each, rejection

TRUE, ONE = ["and"], ["number", "1", "1", "1"]
HIDDEN = [["full"], [">", ONE, ["times", ONE, ["alpha"]]]]
HIDDEN += [[relation, ["alpha"], ONE] for relation in ("<", "<=", "=", ">=")]

ALLOWED = {
    "alone": lambda f: f,
    "and": lambda f: ["and", ["not", TRUE], f],
    "every": lambda f: ["every", "i", "G", f],
    "moved": lambda f: ["moved", "G", f],
    "after implies": lambda f: ["implies", TRUE, f],
}
FORBIDDEN = {
    "not": lambda f: ["not", f],
    "or": lambda f: ["or", TRUE, f],
    "some": lambda f: ["some", "i", "G", f],
    "before implies": lambda f: ["implies", f, TRUE],
}


@each("outer", ALLOWED)
def test_a_conclusion_may_hide_a_quantifier(outer):
    for formula in HIDDEN:
        assert check_conclusion(outer(formula)) is None


@each("outer", ALLOWED)
@each("inner", FORBIDDEN)
@pytest.mark.parametrize("formula", HIDDEN[:2], ids=["full", "alpha"])
def test_nothing_else_may(outer, inner, formula):
    with rejection("can only stand in a conclusion"):
        check_conclusion(outer(inner(formula)))


def test_a_definition_called_alpha_gets_no_exception():
    with rejection("can only stand in a conclusion"):
        check_conclusion(["not", ["alpha", "G"]])


def test_a_site_may_be_called_alpha_or_full():
    assert check_conclusion(["not", ["with", "alpha", "full"]]) is None
