"""Exact real numbers: rationals, and elements of real number fields.

Equality is decided algebraically. A sign is read from a ball, which is FLINT's interval with a
midpoint and a radius, once that is narrow enough to exclude 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property, reduce
from typing import TypeAlias

import gmpy2
from flint import arb, arb_poly, fmpq, fmpq_poly
from gmpy2 import mpq, mpz

from checker.exact.fields import Field, X, join
from checker.exact.roots import Root, identify, precisions, working_precision

LARGEST_FLOAT = 1e300


def to_fmpq(value: mpq | int) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))


def to_mpq(value: fmpq) -> mpq:
    return mpq(int(value.p), int(value.q))


def rational_sqrt(square: mpq) -> mpq | None:
    top, bottom = square.numerator, square.denominator
    if gmpy2.is_square(top) and gmpy2.is_square(bottom):
        return mpq(gmpy2.isqrt(top), gmpy2.isqrt(bottom))
    return None


def common_denominator(rationals: Iterable[mpq], limit: int | mpz) -> mpz | None:
    """The least one, unless that is above the limit."""
    multiple = mpz(1)
    for denominator in {x.denominator for x in rationals}:
        if (multiple := gmpy2.lcm(multiple, denominator)) > limit:
            return None
    return multiple


def element(field: Field, polynomial: fmpq_poly) -> Number:
    """The polynomial at the field's generator. A rational is an `mpq`, never an `Algebraic`."""
    reduced = polynomial % field.modulus
    return to_mpq(reduced[0]) if reduced.degree() < 1 else Algebraic(field, reduced)


def from_root(root: Root) -> Number:
    if root.degree == 1:
        return mpq(-root.coefficients[0], root.coefficients[1])
    if root.ball(128) < 0:  # the ball's radius is small beside its midpoint
        return -from_root(-root)
    return Algebraic(Field.of(root), X)


def common_field(numbers: Iterable[object]) -> Field | None:
    """One field that holds them all, or None if none is irrational."""
    fields = list(dict.fromkeys(x.field for x in numbers if isinstance(x, Algebraic)))
    fields.sort(key=lambda field: -len(field.images))  # the last one built holds the others
    return reduce(join, fields) if fields else None


def in_field(number: Operand, field: Field) -> fmpq_poly:
    """The number as a polynomial in the field's generator."""
    if not isinstance(number, Algebraic):
        return fmpq_poly([to_fmpq(number)])
    if number.field.generator == field.generator:
        return number.polynomial
    return field.substitute(number.polynomial, field.images[number.field.generator])


class Algebraic:
    """An irrational element of a real number field."""

    def __init__(self, field: Field, polynomial: fmpq_poly) -> None:
        self.field, self.polynomial = field, polynomial

    def ball(self, bits: int) -> arb:
        with working_precision(bits):
            theta = self.field.generator.ball(bits)
            return arb_poly([arb(c) for c in self.polynomial.coeffs()])(theta)

    @cached_property
    def _accurate_ball(self) -> arb:
        """A ball that excludes 0, with 100 bits of relative accuracy."""
        return next(b for b in map(self.ball, precisions()) if b.rel_accuracy_bits() >= 100)

    @cached_property
    def minimal_polynomial(self) -> fmpq_poly:
        return self.field.power_matrix(self.polynomial, X).minpoly()

    def root(self, n: int) -> Root:
        """The positive n-th root of a positive number; with n = 1, any number itself."""
        return identify(self.minimal_polynomial(X**n), lambda bits: self.ball(bits).root(n))

    def _in_common_field(self, other: Operand) -> tuple[Field, fmpq_poly, fmpq_poly]:
        field = join(self.field, other.field) if isinstance(other, Algebraic) else self.field
        return field, in_field(self, field), in_field(other, field)

    def __add__(self, other: Operand) -> Number:
        field, a, b = self._in_common_field(other)
        return element(field, a + b)

    def __mul__(self, other: Operand) -> Number:
        field, a, b = self._in_common_field(other)
        return element(field, a * b)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Algebraic:
        return Algebraic(self.field, -self.polynomial)

    def __sub__(self, other: Operand) -> Number:
        return self + -other

    def __rsub__(self, other: Operand) -> Number:
        return -self + other

    @cached_property
    def _inverse(self) -> Algebraic:
        _, inverse, _ = self.polynomial.xgcd(self.field.modulus)
        return Algebraic(self.field, inverse)

    def __truediv__(self, other: Operand) -> Number:
        return self * (other._inverse if isinstance(other, Algebraic) else 1 / mpq(other))

    def __rtruediv__(self, other: Operand) -> Number:
        return self._inverse * other

    def __pow__(self, exponent: int) -> Number:
        base = self if exponent >= 0 else self._inverse
        return element(self.field, self.field.substitute(X ** abs(exponent), base.polynomial))

    def _compare(self, other: Operand | float) -> int:
        if isinstance(other, float):
            return -1 if other == math.inf else self._compare(mpq(other))
        # Overlapping balls compare False both ways, so only a True is believed.
        ball = other._accurate_ball if isinstance(other, Algebraic) else arb(to_fmpq(other))
        if self._accurate_ball < ball:
            return -1
        if self._accurate_ball > ball:
            return 1
        difference = self - other
        if isinstance(difference, Algebraic):
            return 1 if difference._accurate_ball > 0 else -1
        return int(gmpy2.sign(difference))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebraic) and self._compare(other) == 0

    def __lt__(self, other: Operand | float) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: Operand | float) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: Operand | float) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: Operand | float) -> bool:
        return self._compare(other) >= 0

    def __floor__(self) -> int:
        def floor_at(bits: int) -> arb:
            with working_precision(bits):
                return self.ball(bits).floor()

        return int(next(f for f in map(floor_at, precisions()) if f.is_exact()).fmpz())

    @cached_property
    def _hash(self) -> int:
        """The same in every field that holds the number."""
        return hash(math.floor(self * 2**32))

    def __hash__(self) -> int:
        return self._hash

    def __float__(self) -> float:
        return float(self._accurate_ball)

    def __repr__(self) -> str:
        return f"<Algebraic {self._accurate_ball.str(10, radius=False)}>"


Number: TypeAlias = mpq | Algebraic
Operand: TypeAlias = Number | int


def to_float(number: Number) -> float:
    """The number clipped to ±1e300, within 2⁻⁵⁰ of its size or 1e-300, whichever is more."""
    if number > LARGEST_FLOAT:
        return LARGEST_FLOAT
    return -LARGEST_FLOAT if number < -LARGEST_FLOAT else float(number)
