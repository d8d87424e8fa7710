"""The statement says what was proved, no more, and the instance is shown as it was read."""

import pytest

from checker.verifier import statement as wording
from checker.verifier.base.arithmetic import RATIONALS, read_field
from checker.verifier.maxloss.value import Claim
from checker.verifier.statement import brief, decimals, description, exact, quoted, shown, statement
from tests.verifier.build import (
    CYCLE_FAMILY,
    CYCLE_HINTS,
    ROOT_TWO,
    audit,
    cycle,
    each,
    integer_points,
    line,
    points,
    sets,
    space_of,
    table,
    value,
    verified,
)

FOUR = line(2, [0, 1, 10, 13])
SHORT = line(3, [0, 1, 2], q_from=3, weights=["q", "q", "q - 2"])
FIXED = "For k = 2 and q = 2 (n = 4 agents), "
AUDITED = "the certificate's clustering into 2 clusters"
CYCLE = "For k = 3 and q = 3 (n = 9 agents), the instance has core value "
EMPTY = " Its α-core is empty for every α with 1 ≤ α < "
PADDED = (
    " For k > {0}, add k - {0} groups of q twins, each at the diameter's distance from all other"
    " agents."
)

STATEMENTS = {
    "an exact value": (value(cycle(), 2, 2, **CYCLE_HINTS), f"{CYCLE}exactly 2.{EMPTY}2."),
    "a lower bound": (value(cycle(), "3/2", **CYCLE_HINTS), f"{CYCLE}at least 3/2.{EMPTY}3/2."),
    "two bounds": (
        value(cycle(), 2, 3, **CYCLE_HINTS),
        f"{CYCLE}at least 2 and at most 3.{EMPTY}2.",
    ),
    "squares": (
        value(cycle(squared=True), 2, 4, **CYCLE_HINTS),
        f"{CYCLE}at least sqrt(2) (in [1.414213, 1.414214]) and at most 2.{EMPTY}sqrt(2).",
    ),
    "a core that is not empty": (
        value(FOUR, 1, 1, pseudometric=True, clustering=sets("a b | c d")),
        f"{FIXED}the instance is a pseudometric and has core value exactly 1.",
    ),
    "nothing": (value(FOUR), f"{FIXED}the instance has core value at least 1."),
    "every q and k": (
        value(cycle(**CYCLE_FAMILY), 2, 2, every_k=True, **CYCLE_HINTS),
        "For every k ≥ 3 and every q ≥ 3 (n = kq agents), the instance has core value exactly 2."
        f"{EMPTY}2.{PADDED.format(3)}",
    ),
    "every q": (
        value(SHORT),
        "For k = 3 and every q ≥ 3 (n = kq - 2 agents), the instance has core value at least 1.",
    ),
    "every k": (
        value(line(2, [0, 1, 2]), every_k=True),
        "For every k ≥ 2 and q = 2 (n = kq - 1 agents), the instance has core value at least 1."
        + PADDED.format(2),
    ),
    "points, for every k": (
        value(points(1, [[0, 0], [1, 1]]), pseudometric=True, every_k=True),
        "For every k ≥ 1 and q = 2 (n = kq agents), the instance lies in R^2 and has core value at"
        " least 1. For k > 1, add k - 1 groups of q twins, each at a new point.",
    ),
    "integer points": (
        value(integer_points(2, [[0, 0, 0]] * 4)),
        f"{FIXED}the instance lies in R^3 and has core value at least 1.",
    ),
    "one cluster": (
        audit(FOUR, "a b c d"),
        f"{FIXED}the certificate's clustering into 1 cluster has core audit at least 1.",
    ),
    "more clusters than k": (
        audit(FOUR, "a | b | c d", 1, 1),
        f"{FIXED}the certificate's clustering into 3 clusters (more than k) has core audit"
        " exactly 1.",
    ),
    "a core audit": (
        audit(FOUR, "a c | b d", 10, 10),
        f"{FIXED}{AUDITED} has core audit exactly 10.",
    ),
    "an FJR audit": (
        audit(FOUR, "a c | b d", 9, 11, "fjr"),
        f"{FIXED}{AUDITED} has FJR audit at least 9 and at most 11.",
    ),
    "an infinite audit": (
        audit(line(2, [0, 0, 1, 1]), "a c | b d", "inf"),
        f"{FIXED}{AUDITED} has core audit exactly infinity.",
    ),
    "an audit of points": (
        audit(points(2, [[0], [1], [10], [13]]), "a c | b d", 100, 100),
        f"{FIXED}{AUDITED} has core audit exactly 10.",
    ),
}


@each(("certificate", "expected"), STATEMENTS)
def test_the_statement(certificate, expected):
    assert verified(certificate).statement == expected


GENERATORS = {
    "a radical needs no note": (ROOT_TWO, ""),
    "decimal ends": (
        {"polynomial": "-1 - t + t^2", "interval": ["1.6", "2"]},
        " Here t is the one root of t^2 - t - 1 in [1.600000, 2.000000].",
    ),
    "ends that six places would move": (
        {"polynomial": "t^3 + t^2 - 1", "interval": ["2/3", "0.7548777"]},
        " Here t is the one root of t^3 + t^2 - 1 in [2/3, 7548777/10000000].",
    ),
}


@each(("field", "note"), GENERATORS)
def test_the_statement_says_what_t_is(field, note):
    space = space_of({**FOUR, "field": field})
    words = statement(space, Claim("value", space.field.constant(1), None))
    assert words == f"{FIXED}the instance has core value at least 1.{note}"


def radical(modulus, low, high):
    return {"polynomial": modulus, "interval": [low, high]}


NUMBERS = [
    (RATIONALS, "0", False, "0"),
    (RATIONALS, "1/1000000", False, "1/1000000"),
    (RATIONALS, "4", False, "4"),
    (RATIONALS, "2/3", False, "2/3 (in [0.666666, 0.666667])"),
    (RATIONALS, "1.9999999", False, "19999999/10000000 (in [1.999999, 2.000000])"),
    (RATIONALS, "1/3000000", False, "1/3000000 (in [0.000000, 0.000001])"),
    (RATIONALS, "9/4", True, "3/2"),
    (RATIONALS, "9/2", True, "sqrt(9/2) (in [2.121320, 2.121321])"),
    (RATIONALS, "1" * 200, False, "1" * 200),
    (
        RATIONALS,
        f"{10**99 + 1}/{10**99}",
        False,
        "the certificate's number (in [1.000000, 1.000001])",
    ),
    (ROOT_TWO, "3 - t", False, "3 - sqrt(2) (in [1.585786, 1.585787])"),
    (ROOT_TWO, "4 + t", True, "sqrt(4 + sqrt(2)) (in [2.326846, 2.326847])"),
    (radical("t^5 - 2", "1", "2"), "2*t^2", False, "2*2^(2/5) (in [2.639015, 2.639016])"),
    (radical("t^5 - 4", "1", "2"), "t", False, "2^(2/5) (in [1.319507, 1.319508])"),
    (radical("t^5 - 27", "1", "2"), "t", False, "3^(3/5) (in [1.933182, 1.933183])"),
    (radical("t^5 - 81", "2", "3"), "t", False, "3^(4/5) (in [2.408224, 2.408225])"),
    (radical("t^5 - 16", "1", "2"), "t", False, "2^(4/5) (in [1.741101, 1.741102])"),
    (radical("t^5 - 100", "2", "3"), "t", False, "100^(1/5) (in [2.511886, 2.511887])"),
    (radical("3*t^5 - 4", "1", "2"), "t", False, "(4/3)^(1/5) (in [1.059223, 1.059224])"),
    (radical("-2*t^2 + 3", "1", "2"), "t", False, "sqrt(3/2) (in [1.224744, 1.224745])"),
    (radical("t^2 - t - 1", "1", "2"), "1 + t", False, "1 + t (in [2.618033, 2.618034])"),
    (radical("t^3 + t^2 - 1", "0.5", "1"), "t", False, "t (in [0.754877, 0.754878])"),
]


@pytest.mark.parametrize(
    ("field", "written", "squared", "expected"), NUMBERS, ids=range(len(NUMBERS))
)
def test_a_number_is_shown_exactly_and_rounded_outward(field, written, squared, expected):
    assert shown(read_field(field).exact(written, "it"), squared) == expected


ROOTS = {
    "a square root, of a square": (ROOT_TWO, "t", True, "2^(1/4)"),
    "a cube root, of a square": (radical("t^3 - 5", "1", "2"), "t", True, "5^(1/6)"),
    "the highest root": (radical("t^6 - 2", "1", "2"), "t", True, "2^(1/12)"),
    "too high a root": (radical("t^7 - 2", "1", "2"), "t", True, "sqrt(2^(1/7))"),
    "a root that t hides": (radical("t^2 - t - 1", "1", "2"), "2*t - 1", False, "sqrt(5)"),
    "the shorter of two forms": (ROOT_TWO, "1000*t", False, "1000*sqrt(2)"),
    "a longer form, for a square": (ROOT_TWO, f"{10**9}*t", True, f"{2 * 10**18}^(1/4)"),
    "a rational": (RATIONALS, "2", True, "sqrt(2)"),
}


@each(("field", "written", "squared", "expected"), ROOTS)
def test_a_root_of_a_rational_is_shown_as_one(field, written, squared, expected):
    assert brief(read_field(field).exact(written, "it"), squared) == expected


def test_a_long_number_is_not_raised_to_powers(monkeypatch):
    t = read_field(ROOT_TWO).exact("t", "it")
    monkeypatch.setattr(wording, "LONGEST_POWERED", len("sqrt(sqrt(2))"))
    assert brief(t, True) == "2^(1/4)"
    monkeypatch.setattr(wording, "LONGEST_POWERED", len("sqrt(sqrt(2))") - 1)
    assert brief(t, True) == "sqrt(sqrt(2))"


def test_a_number_is_not_a_square_unless_that_is_said():
    four = read_field(RATIONALS).constant(4)
    assert (exact(four), decimals(four)) == ("4", ("4.000000", "4.000000"))


def test_a_root_of_1_is_spelt_in_finite_time():
    assert exact(read_field(radical("t^2 - 1", "1/2", "2")).exact("t", "it")) == "sqrt(1)"


def test_an_infinite_value_would_leave_every_core_empty():
    words = statement(space_of(FOUR), Claim("value", None, None))
    assert words.endswith("exactly infinity. Its α-core is empty for every α with 1 ≤ α.")


NAMES = {"G1": "G1", "Zoë_1.5+-": "Zoë_1.5+-", "a, b) = 0": '"a, b) = 0"', 'é" x': '"é\\" x"'}


@pytest.mark.parametrize(("name", "expected"), NAMES.items())
def test_a_name_cannot_pass_for_the_words_around_it(name, expected):
    assert quoted(name) == expected


DESCRIPTIONS = {
    "a family": (
        SHORT,
        ["agents: a: q, b: q, c: q - 2", "d(a, b) = 1", "d(a, c) = 2", "d(b, c) = 1"],
    ),
    "a field, and a name to quote": (
        table(1, "a b,c", {}, far="1 + t", field=ROOT_TWO, weights=[2, 3]),
        ['agents: a: 2, "b,c": 3', 'd(a, "b,c") = 1 + sqrt(2)'],
    ),
    "points, unsquared": (
        points(1, [[0, 0], [3, 4], [1, 1]]),
        ["agents: a: 1, b: 1, c: 1", "d(a, b) = 5", "d(a, c) = sqrt(2)", "d(b, c) = sqrt(13)"],
    ),
    "too many to list": (
        integer_points(1, [[0]] * 17),
        ["17 sites, too many to list: see 'integer_points' in the certificate"],
    ),
    "names that look alike": (
        table(1, "a \u0430", {}, far=1),
        ["\u0430 is spelled '\\u0430'", "agents: a: 1, \u0430: 1", "d(a, \u0430) = 1"],
    ),
}


@each(("instance", "lines"), DESCRIPTIONS)
def test_the_description(instance, lines):
    assert list(description(space_of(instance))) == lines


def test_sixteen_sites_are_listed():
    assert len(list(description(space_of(integer_points(1, [[0]] * 16))))) == 1 + 120
