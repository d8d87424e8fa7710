"""Real roots of rational polynomials, with balls of any precision around them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from threading import RLock

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly

from checker.errors import InputError
from checker.exact.isolation import Interval, isolate, refined

MAX_PRECISION = 1 << 15

_PRECISION_LOCK = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns to change it."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def precisions() -> Iterator[int]:
    """Increasing precisions, in bits, to try until the balls are narrow enough."""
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
        return _ball(self, bits)

    def may_lie_in(self, target: arb, bits: int) -> bool:
        low, high = _intervals(self.coefficients)[self.index]
        return not (target < low or target > high) and self.ball(bits).overlaps(target)

    def __neg__(self) -> "Root":
        flipped = tuple(c * (-1) ** (self.degree - i) for i, c in enumerate(self.coefficients))
        return Root(flipped, len(_intervals(self.coefficients)) - 1 - self.index)


@lru_cache(1024)
def _intervals(coefficients: tuple[int, ...]) -> list[Interval]:
    if len(coefficients) == 2:
        return [(fmpq(-coefficients[0], coefficients[1]),) * 2]
    return isolate(fmpz_poly(list(coefficients)))


@lru_cache(4096)
def _ball(root: Root, bits: int) -> arb:
    interval = _intervals(root.coefficients)[root.index]
    low, high = refined(root.polynomial.numer(), interval, bits)
    with working_precision(bits):
        return arb(low).union(arb(high))


def real_roots(polynomial: fmpq_poly) -> list[Root]:
    factors = [tuple(map(int, factor.coeffs())) for factor, _ in polynomial.numer().factor()[1]]
    return [Root(factor, i) for factor in factors for i in range(len(_intervals(factor)))]


def identify(polynomial: fmpq_poly, ball: Callable[[int], arb]) -> Root:
    """The root of `polynomial` that lies in `ball(bits)` at every precision."""
    candidates = real_roots(polynomial)
    bits = precisions()
    while len(candidates) != 1:
        precision = next(bits)
        with working_precision(precision):
            target = ball(precision)
            candidates = [root for root in candidates if root.may_lie_in(target, precision)]
    return candidates[0]
