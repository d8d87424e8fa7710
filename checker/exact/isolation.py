"""Intervals around the real roots of an irreducible integer polynomial, in exact arithmetic.

FLINT finds all complex roots at once, which takes minutes where some lie close together, and
cannot be stopped. Here the work is counted.
"""

from itertools import pairwise

from flint import fmpq, fmpq_poly, fmpz_poly

from checker.errors import InputError

MAX_WORK = 2 * 10**10  # operations on bits

Interval = tuple[fmpq, fmpq]


def isolate(polynomial: fmpz_poly) -> list[Interval]:
    """From left to right. The degree must be 2 or more, so that no end can be a root."""
    negative = _positive_roots(polynomial(fmpz_poly([0, -1])))
    return sorted([(-high, -low) for low, high in negative] + _positive_roots(polynomial))


def _positive_roots(polynomial: fmpz_poly) -> list[Interval]:
    """Bisect until Descartes' rule of signs counts 0 or 1 roots in each piece."""
    n, (*lower, leading) = polynomial.degree(), polynomial.coeffs()
    # Fujiwara's bound: every root is below twice the largest |c_i / c_n|^(1 / (n - i)).
    sizes = ((c.bit_length() - leading.bit_length(), n - i) for i, c in enumerate(lower) if c)
    bound = fmpq(2) ** max(2 + bits // root for bits, root in sizes)
    shift, halve = fmpz_poly([1, 1]), fmpq_poly([0, fmpq(1, 2)])
    pieces = [(fmpq_poly(polynomial)(fmpq_poly([0, bound])).numer(), fmpq(0), bound)]
    found, work = [], 0
    while pieces:
        on_unit_interval, low, high = pieces.pop()
        work += n * n * on_unit_interval.height_bits() + 10**6
        if work > MAX_WORK:
            raise InputError("a polynomial's roots lie too close together for the limit on work")
        signs = [c > 0 for c in fmpz_poly(on_unit_interval.coeffs()[::-1])(shift).coeffs() if c]
        changes = sum(a != b for a, b in pairwise(signs))
        if changes == 1:
            found.append((low, high))
        elif changes > 1:
            left, middle = fmpq_poly(on_unit_interval)(halve).numer(), (low + high) / 2
            pieces += [(left, low, middle), (left(shift), middle, high)]
    return found


def refined(polynomial: fmpz_poly, interval: Interval, bits: int) -> Interval:
    """To a relative width of 2^-bits, by Abbott's quadratic interval refinement.

    The interval is cut into 2^depth cells, and the secant predicts the one with the root. The depth
    doubles if that is right, and is halved if not.
    """
    (low, high), value, depth = interval, fmpq_poly(polynomial), 1
    while (high - low) * 2**bits > min(abs(low), abs(high)):
        at_low, at_high, cell = value(low), value(high), (high - low) / 2**depth
        start = low + cell * (2**depth * at_low / (at_low - at_high)).floor()
        if (value(start) > 0) != (at_low > 0):
            high, depth = start, max(1, depth // 2)
        elif (value(start + cell) > 0) == (at_low > 0):
            low, depth = start + cell, max(1, depth // 2)
        else:
            low, high, depth = start, start + cell, min(2 * depth, bits)
    return low, high
