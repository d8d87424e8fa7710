"""Real roots of rational polynomials, with balls of any precision around them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq_poly, fmpz_poly

from checker.errors import InputError

MAX_PRECISION = 1 << 17


def precisions() -> Iterator[int]:
    """Ever more bits, for a question that some precision is sure to settle."""
    bits = 128
    while bits <= MAX_PRECISION:
        yield bits
        bits *= 4
    raise InputError(f"two numbers agree to more than the limit of {MAX_PRECISION} bits")


@dataclass(frozen=True)
class Root:
    """The `index`-th real root, from the left, of an irreducible integer polynomial."""

    coefficients: tuple[int, ...]  # the constant term first
    index: int

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    @property
    def polynomial(self) -> fmpq_poly:
        return fmpq_poly(list(self.coefficients))

    def ball(self, bits: int) -> arb:
        return _real_balls(self.coefficients, bits)[self.index]

    def __neg__(self) -> "Root":
        flipped = tuple(c * (-1) ** (self.degree - i) for i, c in enumerate(self.coefficients))
        return Root(flipped, len(_real_balls(self.coefficients, 128)) - 1 - self.index)


@lru_cache(1024)
def _real_balls(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    # FLINT isolates the roots, and gives the real ones an imaginary part of exactly 0.
    with ctx.workprec(bits):
        roots: list[Any] = fmpz_poly(list(coefficients)).complex_roots()  # (root, multiplicity)
        return sorted((root.real for root, _ in roots if root.imag.is_zero()), key=arb.mid)


def real_roots(polynomial: fmpq_poly) -> list[Root]:
    found = []
    for factor, _ in polynomial.numer().factor()[1]:
        coefficients = tuple(map(int, factor.coeffs()))
        found += [Root(coefficients, i) for i in range(len(_real_balls(coefficients, 128)))]
    return found


def identify(polynomial: fmpq_poly, ball: Callable[[int], arb]) -> Root:
    """The root of `polynomial` that `ball(bits)` closes in on."""
    candidates = real_roots(polynomial)
    bits = precisions()
    while len(candidates) != 1:
        precision = next(bits)
        with ctx.workprec(precision):
            target = ball(precision)
            candidates = [root for root in candidates if root.ball(precision).overlaps(target)]
    return candidates[0]
