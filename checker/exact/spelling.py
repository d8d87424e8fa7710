"""Write numbers as expressions that read back exactly, and as decimals rounded outward."""

import math
from fractions import Fraction

import gmpy2
from flint import fmpq_poly
from gmpy2 import mpq, mpz

from checker.exact.numbers import Algebraic, Number, from_root
from checker.exact.roots import Root, real_roots
from checker.verifier.base.arithmetic import Polynomial, spell, spell_rational, spell_sum
from checker.verifier.statement import radical_terms


def fractions(polynomial: fmpq_poly) -> Polynomial:
    return tuple(Fraction(int(c.p), int(c.q)) for c in polynomial.coeffs()) or (Fraction(0),)


def expression(number: Number, squared: bool = False) -> str:
    """The number or, if it is `squared`, its square root."""
    if not isinstance(number, Algebraic):
        if not squared:
            return str(number)
        if gmpy2.is_square(number.numerator) and gmpy2.is_square(number.denominator):
            return str(mpq(gmpy2.isqrt(number.numerator), gmpy2.isqrt(number.denominator)))
        return f"sqrt({number})"
    terms = radical_terms(fractions(number.polynomial), fractions(number.field.modulus))
    if terms and not squared:
        return spell_sum(terms)
    root = number.root(2 if squared else 1)
    if number > 0 and (
        terms := radical_terms((Fraction(0), Fraction(1)), fractions(root.polynomial))
    ):
        return spell_sum(terms)
    return f"sqrt({expression(number)})" if squared else _root_expression(root)


def _root_expression(root: Root) -> str:
    if root.degree == 2:
        c, b, a = root.coefficients
        middle, sign = Fraction(-b, 2 * a), 1 if root.index else -1
        radicand = spell_rational(middle**2 - Fraction(c, a))
        return spell_sum([(middle, ""), (Fraction(sign), f"sqrt({radicand})")])
    roots = [from_root(other) for other in real_roots(root.polynomial)]
    places = 3
    while True:
        low, high = enclosure(from_root(root), places)
        if sum(mpq(low) <= other <= mpq(high) for other in roots) == 1:
            return f"root({spell(fractions(root.polynomial), 'x', descending=True)}, {low}, {high})"
        places *= 2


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
