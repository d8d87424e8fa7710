"""Exact arithmetic in a real number field Q(t), on the standard library's fractions.

A number is a polynomial in t, reduced modulo t's own polynomial. That polynomial need not be
irreducible, so a non-zero vector is never taken for a non-zero number: every comparison goes
through `sign`, which needs the zero vector or an interval that excludes 0.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import zip_longest
from math import ceil, floor

from .document import Rejected, items, record, require, text

MAX_DEGREE = 64
MAX_CHARACTERS = 100_000
MAX_FIELD_CHARACTERS = 10_000
MAX_INTERVAL_CHARACTERS = 100
MAX_HALVINGS = 1024
MAX_WORK = 2_000_000  # operations on coefficients of irrational numbers, in units of 512 bits

Polynomial = tuple[Fraction, ...]  # the constant term first

UNSIGNED = r"[0-9]+(?:\.[0-9]+|/0*[1-9][0-9]*)?"


def rational(value: object, where: str, limit: int = MAX_CHARACTERS) -> Fraction:
    """Read "-3", "22/7" or "0.34"."""
    written = _short(value, where, limit)
    require(bool(re.fullmatch(f"-?{UNSIGNED}", written)), f"{where} must be a rational number")
    top, _, bottom = written.partition("/")
    # Decimal is exact here, and unlike int it reads any number of digits.
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or "1"))


def polynomial(value: object, variable: str, where: str, limit: int) -> Polynomial:
    """Read a sum of terms such as "1 - t + 3/2*t^4"."""
    terms: dict[int, Fraction] = {}
    form = rf"(-?)(?:({UNSIGNED})|(?:({UNSIGNED})\*)?{variable}(?:\^([1-9][0-9]?))?)"
    for term in _short(value, where, limit).replace(" - ", " + -").split(" + "):
        match = re.fullmatch(form, term)
        if match is None:
            raise Rejected(f"{where} must be a polynomial in {variable}")
        minus, constant, factor, exponent = match.groups()
        power = 0 if constant else int(exponent or "1")
        require(power not in terms, f"{where} repeats a power of {variable}")
        terms[power] = rational(minus + (constant or factor or "1"), where)
    return tuple(terms.get(power, Fraction(0)) for power in range(max(terms) + 1))


def _short(value: object, where: str, limit: int) -> str:
    written = text(value, where)
    require(len(written) <= limit, f"{where} is longer than the limit of {limit} characters")
    return written


def evaluate(coefficients: Polynomial, x: Fraction) -> Fraction:
    total = Fraction(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def _size(coefficients: Polynomial) -> int:
    return sum(1 + (c.numerator * c.denominator).bit_length() // 512 for c in coefficients)


class Field:
    """Q(t), where t is the one root of `modulus` between `low` and `high`."""

    def __init__(self, modulus: Polynomial, low: Fraction, high: Fraction) -> None:
        self.modulus, self.low, self.high = modulus, low, high
        self.degree = len(modulus) - 1
        require(1 <= self.degree <= MAX_DEGREE, f"the field's degree must be 1 to {MAX_DEGREE}")
        require(modulus[-1] != 0, "the field's leading coefficient is 0")
        require(0 < low < high, "the field's interval must have 0 < low < high")
        at_low, at_high = evaluate(modulus, low), evaluate(modulus, high)
        require(at_low * at_high < 0, "the field's polynomial keeps its sign on the interval")
        self._at_low = at_low
        self._interval = low, high
        self._halvings = self._work = 0
        self._powers = self._enclose_powers()
        least, most = self._enclose(tuple(i * c for i, c in enumerate(modulus))[1:])
        require(least > 0 or most < 0, "the field's interval may hold a second root")
        self._enclosed = cache(self._read_enclosed)
        self.product = lru_cache(10_000)(self._product)

    def _spend(self, work: int) -> None:
        self._work += work
        require(self._work <= MAX_WORK, f"the arithmetic takes more than {MAX_WORK} steps")

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) > 1 or len(right) > 1:
            self._spend(_size(left) * _size(right))
        product = [Fraction(0)] * (len(left) + len(right) - 1)
        for i, a in enumerate(left):
            for j, b in enumerate(right):
                product[i + j] += a * b
        *tail, leading = self.modulus
        while len(product) > len(tail):
            multiple = product.pop() / leading
            self._spend(_size((multiple,)) * _size(self.modulus))
            for i, coefficient in enumerate(tail, len(product) - len(tail)):
                product[i] -= multiple * coefficient
        return tuple(product)

    def sign(self, coefficients: Polynomial) -> int:
        if not any(coefficients[1:]):
            return (coefficients[0] > 0) - (coefficients[0] < 0)
        while True:
            self._spend(_size(coefficients))
            least, most = self._enclose(coefficients)
            if least > 0:
                return 1
            if most < 0:
                return -1
            require(self._halvings < MAX_HALVINGS, "a sign cannot be decided by narrowing")
            self._narrow()

    def _narrow(self) -> None:
        low, high = self._interval
        for _ in range(32):
            middle = (low + high) / 2
            root_is_above = evaluate(self.modulus, middle) * self._at_low > 0
            low, high = (middle, high) if root_is_above else (low, middle)
            self._halvings += 1
        self._interval = low, high
        self._powers = self._enclose_powers()

    def _enclose_powers(self) -> list[tuple[int, int]]:
        """Integers around each power of t, times one scale. Powers increase, since t > 0."""
        low, high = self._interval
        scale = ceil(2**64 / (high - low))
        return [(floor(low**i * scale), ceil(high**i * scale)) for i in range(self.degree)]

    def _enclose(self, coefficients: Polynomial) -> tuple[Fraction, Fraction]:
        """Bounds on a positive multiple of the polynomial, over the whole interval."""
        least = most = Fraction(0)
        for coefficient, (low, high) in zip(coefficients, self._powers, strict=False):
            least += min(coefficient * low, coefficient * high)
            most += max(coefficient * low, coefficient * high)
        return least, most

    def constant(self, value: Fraction | int) -> "Number":
        return Number(self, (Fraction(value),))

    def exact(self, value: object, where: str) -> "Number":
        coefficients = polynomial(value, "t", where, MAX_CHARACTERS)
        require(len(coefficients) <= self.degree, f"{where} has too high a power of t")
        return Number(self, coefficients)

    def enclosed(self, value: object, where: str) -> "Number":
        """Read [exact, lower, upper], and check the enclosure."""
        return self._enclosed(where, *(text(part, where) for part in items(value, where, 3)))

    def _read_enclosed(self, where: str, exact: str, lower: str, upper: str) -> "Number":
        number = self.exact(exact, where)
        low, high = (self.constant(rational(end, where)) for end in (lower, upper))
        require(low <= number <= high, f"{where}: {exact} is not in [{lower}, {upper}]")
        return number


def read_field(value: object) -> Field:
    field = record(value, "field", ("polynomial", "interval"))
    ends = items(field["interval"], "the field's interval", 2)
    low, high = (rational(end, "the field's interval", MAX_INTERVAL_CHARACTERS) for end in ends)
    modulus = polynomial(field["polynomial"], "t", "the field's polynomial", MAX_FIELD_CHARACTERS)
    return Field(modulus, low, high)


RATIONALS = {"polynomial": "t - 1", "interval": ["1/2", "2"]}


@dataclass(frozen=True, eq=False)
class Number:
    field: Field
    coefficients: Polynomial

    def __add__(self, other: "Number") -> "Number":
        pairs = zip_longest(self.coefficients, other.coefficients, fillvalue=Fraction(0))
        return Number(self.field, tuple(a + b for a, b in pairs))

    def __sub__(self, other: "Number") -> "Number":
        return self + Number(self.field, tuple(-b for b in other.coefficients))

    def __mul__(self, other: "Number") -> "Number":
        return Number(self.field, self.field.product(self.coefficients, other.coefficients))

    def sign(self) -> int:
        return self.field.sign(self.coefficients)

    def __lt__(self, other: "Number") -> bool:
        return (self - other).sign() < 0

    def __le__(self, other: "Number") -> bool:
        return (self - other).sign() <= 0

    def equals(self, other: "Number") -> bool:
        return (self - other).sign() == 0

    def __str__(self) -> str:
        return spell(self.coefficients, "t")


def spell_rational(value: Fraction) -> str:
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top}/{bottom}" if bottom > 1 else f"{top}"


def spell(coefficients: Polynomial, variable: str, descending: bool = False) -> str:
    """The inverse of `polynomial`."""
    powers = ["", variable] + [f"{variable}^{i}" for i in range(2, len(coefficients))]
    terms = list(zip(coefficients, powers, strict=False))
    return spell_sum(terms[::-1] if descending else terms)


def spell_sum(terms: list[tuple[Fraction, str]]) -> str:
    def term(coefficient: Fraction, symbol: str) -> str:
        if symbol and abs(coefficient) == 1:
            return symbol if coefficient > 0 else f"-{symbol}"
        return spell_rational(coefficient) + (symbol and f"*{symbol}")

    return " + ".join(term(*pair) for pair in terms if pair[0]).replace(" + -", " - ") or "0"
