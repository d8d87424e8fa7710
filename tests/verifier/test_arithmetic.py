"""Rationals, number fields, signs and enclosures."""

import random
from fractions import Fraction

import pytest

from checker.verifier.base import arithmetic
from checker.verifier.base.arithmetic import RATIONALS, polynomial, rational, read_field, spell
from tests.verifier import model
from tests.verifier.build import ROOT_TWO, each, rejection


def field(modulus, low, high):
    return read_field({"polynomial": modulus, "interval": [low, high]})


def sign(within, exact):
    return within.exact(exact, "it").sign()


@pytest.mark.parametrize("written", ["0", "-3", "22/7", "-22/007", "0.34", "-0.10", "007"])
def test_a_rational_is_read_exactly(written):
    assert rational(written, "it") == Fraction(written)


NOT_RATIONALS = "1/0|1/00|1/-2|+1|--1| 1|1 |1.|.5|1e3|1_0|1.5/2|1/2/3|NaN|inf|\u0662|0x1"


@pytest.mark.parametrize("written", NOT_RATIONALS.split("|"))
def test_what_is_not_a_rational_is_rejected(written):
    with rejection("must be a rational number"):
        rational(written, "it")


def test_a_json_integer_is_not_a_rational():
    with rejection("printable text"):
        rational(1, "it")


def test_a_rational_keeps_more_digits_than_int_or_decimal_would():
    written = "1" + "0" * 4999 + "1"
    assert rational(f"{written}/3", "it") == Fraction(10**5000 + 1, 3)
    assert arithmetic.spell_rational(Fraction(10**5000 + 1, 3)) == f"{written}/3"


POLYNOMIALS = {
    "0": [0],
    "t": [0, 1],
    "-t": [0, -1],
    "-1 - t": [-1, -1],
    "1 - t + 3/2*t^4": [1, -1, 0, 0, Fraction(3, 2)],
    "-2*t + t^2": [0, -2, 1],
    "1/2*t^12": [0] * 12 + [Fraction(1, 2)],
}


@pytest.mark.parametrize(("written", "coefficients"), POLYNOMIALS.items())
def test_a_polynomial_is_read_and_spelt(written, coefficients):
    read = polynomial(written, "t", "it", len(written))
    assert list(read) == coefficients
    assert spell(read, "t") == written


def test_terms_come_in_any_order():
    assert polynomial("t^2 + -0.5 + t^1", "t", "it", 99) == (Fraction(-1, 2), 1, 1)
    assert spell((Fraction(-2), Fraction(0), Fraction(1)), "q", descending=True) == "q^2 - 2"


NOT_POLYNOMIALS = {
    "another variable": ("q", "must be a polynomial in t"),
    "no spaces": ("1+t", "must be a polynomial"),
    "no star": ("2t", "must be a polynomial"),
    "two minus signs": ("1 - -t", "must be a polynomial"),
    "a last term missing": ("1 + ", "must be a polynomial"),
    "a power of 0": ("t^0", "must be a polynomial"),
    "a negative power": ("t^-1", "must be a polynomial"),
    "a power of 100": ("t^100", "must be a polynomial"),
    "a tower": ("t^9^9", "must be a polynomial"),
    "a repeated constant": ("1 + t + 2", "repeats a power"),
    "a repeated power": ("t - t^1", "repeats a power"),
    "too long": ("1" * 21, "limit of 20 characters"),
}


@each(("written", "reason"), NOT_POLYNOMIALS)
def test_what_is_not_a_polynomial_is_rejected(written, reason):
    with rejection(reason):
        polynomial(written, "t", "it", 20)


NOT_FIELDS = {
    "a constant": (("2", "1", "2"), "degree must be"),
    "the zero polynomial": (("0", "1", "2"), "degree must be"),
    "too high a degree": (("t^65 - 2", "1", "2"), "degree must be 1 to 64"),
    "a leading 0": (("0*t^3 + t^2 - 2", "1", "2"), "leading coefficient is 0"),
    "an interval from 0": (("t^2 + t - 1", "0", "1"), "0 < low < high"),
    "a negative root": (("t^2 - 2", "-2", "-1"), "0 < low < high"),
    "ends in the wrong order": (("t^2 - 2", "2", "1"), "0 < low < high"),
    "a single point": (("t^2 - 4", "2", "2"), "0 < low < high"),
    "no root in the interval": (("t^2 - 2", "1.42", "1.43"), "keeps its sign"),
    "no real root": (("t^2 + 2", "1", "2"), "keeps its sign"),
    "a root at the low end": (("t^2 - 4", "2", "3"), "keeps its sign"),
    "a root at the high end": (("t^2 - 4", "1", "2"), "keeps its sign"),
    "two roots": (("t^2 - 3*t + 2", "0.5", "2.5"), "keeps its sign"),
    "three roots": (("t^3 - 6*t^2 + 11*t - 6", "0.5", "3.5"), "second root"),
    "three roots, falling": (("-t^3 + 6*t^2 - 11*t + 6", "0.5", "3.5"), "second root"),
    "a triple root": (("t^3 - 3*t^2 + 3*t - 1", "0.999", "1.001"), "second root"),
    "flat at the low end": (("t^2 - 2*t", "1", "3"), "second root"),
    "flat at the low end, falling": (("-t^2 + 2*t", "1", "3"), "second root"),
    "flat at the high end": (("t^2 - 4*t + 3.5", "1", "2"), "second root"),
    "an irrational end": (("t^2 - 2", "1", "t"), "must be a rational"),
    "a long end": (("t^2 - 2", "1", "2." + "0" * 99), "limit of 100 characters"),
    "a long polynomial": (("t - 2." + "0" * 9995, "1", "3"), "limit of 10000 characters"),
}


@each(("parts", "reason"), NOT_FIELDS)
def test_a_field_must_single_out_one_positive_root(parts, reason):
    with rejection(reason):
        field(*parts)


MISSHAPEN_FIELDS = {
    "no interval": ({"polynomial": "t^2 - 2"}, "lacks 'interval'"),
    "three ends": ({**ROOT_TWO, "interval": ["1", "2", "3"]}, "2 entries"),
    "an unknown field": ({**ROOT_TWO, "irreducible": True}, "unknown field"),
}


@each(("written", "reason"), MISSHAPEN_FIELDS)
def test_a_misshapen_field_is_rejected(written, reason):
    with rejection(reason):
        read_field(written)


FIELDS = {
    "a square root": ("t^2 - 2", "1", "2"),
    "a falling polynomial": ("-3*t^2 + 1", "1/100", "1"),
    "a small slope": (f"1/{10**30}*t^2 - 2/{10**30}", "1", "2"),
    "a small falling slope": (f"-1/{10**30}*t^2 + 2/{10**30}", "1", "2"),
    "the smaller of two roots": ("t^2 - 4*t + 2", "0.5", "0.6"),
    "the larger of two roots": ("t^2 - 4*t + 2", "3", "4"),
    "no radical": ("t^6 - 4*t - 4", "1", "2"),
    "a wide interval": ("t^3 - 5", "1", "1" + "0" * 30),
}


@each("parts", FIELDS)
def test_arithmetic_and_signs_agree_with_flint(parts):
    rng, own = random.Random(0), field(*parts)
    modulus, t = model.polynomial(parts[0]), model.root(*parts)
    for _ in range(8):
        a, b = (
            spell(tuple(Fraction(rng.randint(-9, 9), 4) for _ in range(length)), "t")
            for length in (own.degree, rng.randint(1, own.degree))
        )
        x, y, f, g = own.exact(a, "a"), own.exact(b, "b"), model.polynomial(a), model.polynomial(b)
        for found, expected in ((x + y, f + g), (y - x, g - f), (x * y, f * g % modulus)):
            assert model.polynomial(str(found)) == expected
            assert found.sign() == (expected(t) > 0) - (expected(t) < 0)
        assert (x < y, x <= y, x.equals(y)) == (f(t) < g(t), f(t) <= g(t), f == g)
        assert (x < x, x <= x, x.equals(x)) == (False, True, True)


@each("parts", FIELDS)
def test_a_sign_is_right_very_close_to_the_root(parts):
    own, below = field(*parts), (model.root(*parts) * 2**200).floor()
    assert sign(own, f"t - {below}/{2**200}") == 1
    assert sign(own, f"t - {below + 1}/{2**200}") == -1


@pytest.mark.parametrize("end", ["4/3", "3/2"])
def test_an_end_of_the_interval_is_not_taken_for_the_root(end):
    assert sign(field("t^2 - 2", "4/3", "3/2"), f"t - {end}") == (1 if end == "4/3" else -1)


def test_the_highest_degree_is_accepted():
    assert sign(field("t^64 - 2", "1", "1.02"), "t^63 - 2") == -1


REDUCIBLE = ("t^3 - 3*t^2 - 2*t + 6", "1.4", "1.5")  # (t^2 - 2)(t - 3), at the root of 2

HIDDEN_ZEROS = {
    "a factor": (REDUCIBLE, "t^2 - 2"),
    "minus a factor": (REDUCIBLE, "2 - t^2"),
    "a root that halving hits": (("t^2 - 4", "1", "3"), "t - 2"),
    "minus a root that halving hits": (("t^2 - 4", "1", "3"), "2 - t"),
}


@each(("parts", "zero"), HIDDEN_ZEROS)
def test_a_reducible_polynomial_gives_no_false_sign(parts, zero):
    with rejection("cannot be decided"):
        sign(field(*parts), zero)


def test_a_reducible_polynomial_still_gives_true_signs():
    assert [sign(field(*REDUCIBLE), x) for x in ("t - 3", "t^2 - 1", "0*t^2")] == [-1, 1, 0]


def test_a_sign_gets_1024_halvings_and_no_more():
    def just_above(bits):
        return f"t - {2 ** (bits + 1) - 1}/{2**bits}"

    assert sign(field("t^2 - 4", "1", "3"), just_above(1022)) == 1
    with rejection("cannot be decided"):
        sign(field("t^2 - 4", "1", "3"), just_above(1023))


FALSE_ENCLOSURES = {
    "too high": (["t", "1.4143", "2"], "t is not in [1.4143, 2]"),
    "too low": (["t", "1", "1.4142"], "is not in"),
    "low in the 20th place": (["t", "1", "1.41421356237309504880"], "is not in"),
    "around the other root": (["t", "-1.5", "-1.4"], "is not in"),
    "ends in the wrong order": (["t", "2", "1"], "is not in"),
    "of a rational": (["1/3", "0.3333", "0.3333"], "is not in"),
    "an unreduced power": (["t^2", "2", "2"], "too high a power"),
    "an irrational end": (["t", "t", "t"], "must be a rational"),
    "no ends": (["t"], "3 entries"),
    "a bare string": ("111", "must be a list"),
    "integers for strings": (["1", 1, 1], "printable text"),
    "a list for a string": ([["1"], "1", "1"], "printable text"),
    "a long number": (["1" * 100_001, "1", "1"], "limit of 100000"),
    "a long end": (["1", "1", "1" * 100_001], "limit of 100000"),
}


@each(("written", "reason"), FALSE_ENCLOSURES)
def test_a_false_enclosure_is_rejected(written, reason):
    with rejection(reason):
        read_field(ROOT_TWO).enclosed(written, "it")


def test_an_enclosure_is_checked_for_a_number_that_was_seen_before():
    own = read_field(ROOT_TWO)
    assert str(own.enclosed(["t", "1.4142", "1.4143"], "it")) == "t"
    with rejection("is not in"):
        own.enclosed(["t", "1.4142", "1.4142"], "it")


def test_an_enclosure_may_touch_its_number():
    assert str(read_field(RATIONALS).enclosed(["0.5", "1/2", "2/4"], "it")) == "1/2"


def test_the_rationals_have_no_t():
    with rejection("too high a power"):
        read_field(RATIONALS).exact("t", "it")


def times(own, left, right):
    return own.exact(left, "it") * own.exact(right, "it")


COSTLY = {
    "many signs": lambda own: [sign(own, f"{n} + t") for n in range(600)],
    "many products": lambda own: [times(own, str(n), "t") for n in range(600)],
    "one product with a long number": lambda own: times(own, "9" * 80_000, "t"),
    "one long reduction": lambda _: times(field(f"t^9 - 2.{'0' * 9000}1", "1", "2"), "t^8", "t^8"),
}


@each("compute", COSTLY)
def test_irrational_arithmetic_has_a_limit_on_its_work(compute, monkeypatch):
    compute(read_field(ROOT_TWO))
    monkeypatch.setattr(arithmetic, "MAX_WORK", 1000)
    with rejection("more than 1000 steps"):
        compute(read_field(ROOT_TWO))


def test_rational_arithmetic_has_none(monkeypatch):
    monkeypatch.setattr(arithmetic, "MAX_WORK", 0)
    assert times(read_field(RATIONALS), "9" * 9000, "-1/7").sign() == -1


@pytest.mark.parametrize("side", [-1, 1])
def test_a_sign_is_right_for_a_root_that_all_but_touches_an_end(side):
    """Here the powers of the end would give a false sign, if they were rounded inward."""
    end = Fraction(10, 7)
    root, beyond = (end + side * Fraction(n, 10**40) for n in (1, 2))
    own = field(f"t^2 - {root**2}", *map(str, sorted([end, end + side * Fraction(1, 3)])))
    assert (sign(own, f"t - {beyond}"), sign(own, f"{beyond} - t")) == (-side, side)
