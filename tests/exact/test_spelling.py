"""How numbers are written: by radicals where that is short, and else by their own polynomial."""

import subprocess
import sys
import time

import pytest
from gmpy2 import mpq
from sympy import Rational, sqrt

from checker.exact import INFINITY, Real, Scope, radicals
from checker.exact.spelling import plain


def real(source, squared=False):
    return Real(Scope().evaluate(source), squared)


@pytest.mark.parametrize(
    ("source", "squared", "exact"),
    [
        ("4^(1/5)", False, "2^(2/5)"),
        ("2^(1/5) * (2 + 2^(4/5))", False, "2 + 2*2^(1/5)"),
        ("(3/2)^(1/3)", False, "(3/2)^(1/3)"),
        ("(1 + 2^(1/5))^2", True, "1 + 2^(1/5)"),
        ("1 + 2^(1/5)", True, "sqrt(1 + 2^(1/5))"),
        ("3 + 2*sqrt(2)", True, "1 + sqrt(2)"),
        ("root(x^2 - x - 1)", False, "(1 + sqrt(5))/2"),
        ("root(x^2 - x - 1, -1, 0)", False, "(1 - sqrt(5))/2"),
        ("root(x^4 - x^2 - 1)", False, "sqrt((1 + sqrt(5))/2)"),
        ("sqrt(2) + sqrt(3)", False, "sqrt(2) + sqrt(3)"),
        ("sqrt(3) + 2^(1/5) - sqrt(3)", False, "2^(1/5)"),
        ("root(x^3 - x - 1)^2", True, "root(x^3 - x - 1, 1.324, 1.325)"),
    ],
)
def test_the_expression_is_short_and_reads_back(source, squared, exact):
    number = real(source, squared)
    assert number.exact == exact
    assert real(exact).square == number.square


def test_a_wrong_simplification_is_never_shown(monkeypatch):
    monkeypatch.setattr(radicals, "sqrtdenest", lambda _: sqrt(2) + Rational(1, 10**40))
    monkeypatch.setattr(radicals, "together", lambda _: sqrt(2))
    assert real("1 + sqrt(2) + sqrt(3) - sqrt(3)").exact == "root(x^2 - 2*x - 1, 2.414, 2.415)"


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (real("2^(1/5)"), "2^(1/5) = 1.148698..."),
        (real("root(x^3 - x - 1)^2", True), "1.324717... (a root of x^3 - x - 1)"),
        (real("-2/3"), "-2/3 = -0.6666666..."),
        (real("100"), "100"),
        (Real(INFINITY, True), "inf"),
    ],
)
def test_in_a_sentence_a_number_has_its_decimal(number, text):
    assert str(number) == text


def test_a_rational_is_a_decimal_only_if_that_is_exact():
    numbers = [mpq(17, 50), mpq(-1, 8), mpq(1, 3), mpq(100)]
    assert list(map(plain, numbers)) == ["0.34", "-0.125", "1/3", "100"]


@pytest.mark.parametrize(
    "source", ["(1 + 2^(1/64))^5", "root(x^64 - x - 1)^3 + 1/3", "root(x^64 - x^32 - 1)"]
)
def test_the_highest_degree_is_quick(source):
    number, start = real(source), time.process_time()
    assert number.exact and Real(number.value, True).exact
    assert time.process_time() - start < 1


def test_rational_data_does_not_import_sympy():
    program = (
        "import sys, checker\n"
        "points = [[0, 0], [1, 1], [5, 7], [6, 9]]\n"
        "audit = checker.audit(points, [0, 1, 1, 0], metric='euclidean')\n"
        "assert 'sqrt' in audit.to_json()['alpha']['exact'] and 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
