"""Write numbers as expressions that read back exactly, and as decimals."""

import math
from fractions import Fraction
from typing import cast

import gmpy2
from flint import fmpq_mat, fmpq_poly
from gmpy2 import mpq, mpz

from checker.exact.fields import Field
from checker.exact.numbers import (
    Algebraic,
    Number,
    common_field,
    from_root,
    in_field,
    rational_sqrt,
)
from checker.exact.roots import Root, real_roots
from checker.exact.scope import MAX_DIGITS
from checker.verifier.base.arithmetic import MAX_DEGREE, Polynomial, spell, spell_sum

SHORTEST_RADICAL = len("2^(1/5)")
LONGEST_SIMPLIFIED = 200  # characters; SymPy would make nothing short of a longer expression


def fractions(polynomial: fmpq_poly) -> Polynomial:
    return tuple(Fraction(int(c.p), int(c.q)) for c in polynomial.coeffs()) or (Fraction(0),)


def expression(number: Number, squared: bool = False) -> str:
    """The number or, if it is `squared`, its square root.

    It is written with radicals if we find some, and else as a root of its minimal polynomial.
    """
    if not isinstance(number, Algebraic):
        rational = rational_sqrt(number) if squared else number
        return f"sqrt({number})" if rational is None else str(rational)
    literal = _sum_of_radicals(number)
    if literal and squared:
        literal = f"sqrt({literal})"
    if len(literal) == SHORTEST_RADICAL or len(literal) > LONGEST_SIMPLIFIED:
        return literal
    root = number.root(2 if squared else 1)
    if len(minimal_polynomial(root)) <= LONGEST_SIMPLIFIED or literal:
        from checker.exact.radicals import simplified  # SymPy takes 0.4 s to import

        if found := [*filter(None, [literal]), *simplified(number, squared, root)]:
            return min(found, key=lambda written: (len(written), written.count("/")))
    return (
        f"sqrt({expression(number)})" if root.degree > MAX_DEGREE else _as_root_of_polynomial(root)
    )


def in_powers(number: Number, t: Algebraic) -> str | None:
    """The number as a polynomial in t with rational coefficients, if it is one."""
    field, degree = cast(Field, common_field([t, number])), t.minimal_polynomial.degree()
    columns = [in_field(x, field) for x in (*(t**i for i in range(degree)), number)]
    system = fmpq_mat([[column[i] for column in columns] for i in range(field.generator.degree)])
    solved, rank = system.rref()
    if rank > degree:
        return None
    coefficients = fractions(fmpq_poly([solved[i, degree] for i in range(degree)]))
    # 1 + t, but t^2 - 1
    return spell(coefficients, "t", descending=next(filter(None, coefficients), 0) < 0)


def minimal_polynomial(root: Root) -> str:
    return spell(fractions(root.polynomial), "x", descending=True)


def _sum_of_radicals(number: Algebraic) -> str:
    """The number in powers of c^(1/n), if such a root generates its field; otherwise ""."""
    constant, *middle, leading = fractions(number.field.modulus)
    if any(middle):
        return ""
    radicand, n = mpq(-constant / leading), len(middle) + 1
    base = str(radicand) if radicand.denominator == 1 else f"({radicand})"
    powers = [f"sqrt({radicand})" if 2 * i == n else f"{base}^({mpq(i, n)})" for i in range(1, n)]
    return spell_sum(list(zip(fractions(number.polynomial), ["", *powers], strict=False)))


def _as_root_of_polynomial(root: Root) -> str:
    """root(polynomial, low, high), with just enough places to keep the other roots out."""
    roots = [from_root(other) for other in real_roots(root.polynomial)]
    places = 3
    while True:
        low, high = enclosure(from_root(root), places)
        if sum(mpq(low) <= other <= mpq(high) for other in roots) == 1:
            return f"root({minimal_polynomial(root)}, {low}, {high})"
        places *= 2


def plain(number: mpq) -> str:
    """A rational as a decimal if it has one, such as 0.34, and otherwise as a fraction."""
    odd, twos = gmpy2.remove(number.denominator, 2)
    rest, fives = gmpy2.remove(odd, 5)
    places = max(twos, fives)
    if rest != 1 or not 0 < places < MAX_DIGITS // 2:
        return str(number)
    return enclosure(number, places)[0]


def enclosure(number: Number, places: int, squared: bool = False) -> tuple[str, str]:
    """The nearest decimals with this many places on each side, so the same on every machine."""
    scaled = number * mpz(10) ** (places * (2 if squared else 1))
    below = mpz(math.floor(scaled))
    if squared:
        below = gmpy2.isqrt(below)
    above = below if (below**2 if squared else below) == scaled else below + 1
    return _with_point(below, places), _with_point(above, places)


def places_for(number: Number, digits: int, squared: bool = False) -> int:
    """The decimal places that show `digits` digits after the first, however small it is."""
    size = number if number > 0 else -number
    zeros = len(str(mpz(math.floor(1 / size)))) if 0 < size < 1 else 0
    return digits + ((zeros + 1) // 2 if squared else zeros)


def _with_point(scaled: mpz, places: int) -> str:
    digits = str(abs(scaled)).rjust(places + 1, "0")
    return f"{'-' if scaled < 0 else ''}{digits[:-places]}.{digits[-places:]}"
