"""A table as integers on which every triangle inequality has the same answer.

Decimals and floats are whole multiples of one small unit. Other numbers are rounded to a unit so
fine that no violation is as small as three units, and a tie is then within a slack of one unit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import gmpy2
import numpy as np
from gmpy2 import mpq, mpz
from numpy.typing import NDArray

from checker.errors import InputError
from checker.exact import Number
from checker.exact.numbers import common_field, in_field, to_mpq
from checker.instance import Distances
from checker.instance.distances import Floats, Indices

Integers: TypeAlias = NDArray[np.signedinteger[Any]]

DIGIT = 61  # bits, so that two digits and a carry never overflow
MASK = (1 << DIGIT) - 1
MAX_BYTES = 4 * 10**9


@dataclass(frozen=True, eq=False)
class Grid:
    """The route i-k-j is shorter than ij if its two entries and the slack sum to less than ij's.

    An entry is written in base 2^DIGIT, with its leading digit in `digits[0]`, where 1 stands for
    a distance of `unit`. Without slack the entries are exact. With it, an excess computed from
    them is off by at most the slack and one more.
    """

    digits: Integers
    unit: mpq
    slack: int = 0

    def __len__(self) -> int:
        return len(self.digits[0])

    @property
    def error(self) -> int:
        return self.slack and self.slack + 1


def exact_grid(values: Sequence[mpq], codes: Indices) -> Grid:
    """The table `values[codes]`, over its common denominator."""
    denominator = gmpy2.lcm(1, *{value.denominator for value in values})
    integers = [value.numerator * (denominator // value.denominator) for value in values]
    bits = max(integers).bit_length()
    spare = -bits % DIGIT if bits > DIGIT else 0  # a full leading digit tells most routes apart
    return _grid([x << spare for x in integers], codes, mpq(1, denominator << spare), slack=0)


def exact_enough_grid(values: Sequence[Number], codes: Indices, squared: bool) -> Grid:
    """The narrowest grid that settles every triple of `values[codes]`, or of its square roots."""
    field, largest = common_field(values), max(values)
    if field and squared:
        raise InputError("irrational squares are checked only as the distances among points")
    degree = field.generator.degree if field else 1
    terms = [list(map(to_mpq, in_field(x, field).coeffs())) for x in values] if field else []
    rationals: Sequence[mpq] = [c for cs in terms for c in cs] if field else values
    denominators = {x.denominator for x in rationals}
    triple_bound = mpz(max(denominators)) ** (3 * degree)  # bounds the denominator within a triple
    common = _least_multiple(denominators, give_up_at=triple_bound << DIGIT)
    if common and not field and not squared:
        return exact_grid(values, codes)
    denominator = min(common or triple_bound, triple_bound)

    # A violation is at least 1/inverse_gap.
    ceiling = mpz(math.floor(largest)) + 1
    if squared:
        # The excess times its three conjugates is Heron's polynomial in the rational squares.
        ceiling = gmpy2.isqrt(ceiling) + 1
        inverse_gap = denominator**2 * (3 * ceiling) ** 3
    elif field:
        # Liouville's inequality: the excess is a polynomial in θ with a whole resultant.
        height = 3 * denominator * (1 + max(sum(map(abs, cs), mpq(0)) for cs in terms))
        norm = sum(map(abs, field.generator.coefficients))
        inverse_gap = denominator * (mpz(math.ceil(height)) * norm) ** (degree - 1)
    else:
        inverse_gap = denominator
    bits = (3 * inverse_gap * ceiling).bit_length()
    scale = ((mpz(1) << bits + -bits % DIGIT) - 1) // ceiling
    if squared:
        integers = [gmpy2.isqrt(math.floor(x * scale**2)) for x in values]
    else:
        integers = [mpz(math.floor(x * scale)) for x in values]
    return _grid(integers, codes, mpq(1, scale), slack=1)


def estimated_grid(distances: Distances) -> Grid | None:
    """From the estimates alone. An excess within the slack of 0 is left undecided by it."""
    estimates = distances.estimates()
    if distances.squared or distances.relative_error > 2.0**-48:
        return None
    if not 1e-200 < (largest := estimates.max()) < 1e200:
        return None
    # Each entry is less than 1 from the truth before it is rounded down, so an excess is within 5.
    scale = 2.0 ** (47 - math.frexp(largest)[1])
    digits = aligned_digits(1, len(estimates), DIGIT)
    digits[0] = estimates * scale
    return Grid(digits, distances.unit / mpq(scale), slack=5)


def distinct_values(distances: Distances, floats: Floats) -> tuple[list[Number], Indices]:
    """The table as `values[codes]`. `floats` are its distinct estimates, in order."""
    n = len(distances)
    if distances.faithful:
        codes = _ranks(floats, distances.estimates())
        places = np.empty(len(floats), np.intp)
        places[codes.ravel()] = np.arange(n * n)
        return list(map(distances.exact, (places // n).tolist(), (places % n).tolist())), codes
    code_of: dict[Number, int] = {mpq(0): 0}
    codes = np.zeros((n, n), np.intp)
    for i in range(1, n):
        codes[i, :i] = [code_of.setdefault(distances.exact(i, j), len(code_of)) for j in range(i)]
    return list(code_of), codes + codes.T


def _ranks(floats: Floats, table: Floats) -> Indices:
    """Where each entry stands among the sorted `floats`. A lookup is faster than a search."""
    slots, largest = min(table.size, 64 * len(floats)), floats[-1] or 1
    taken = (floats / largest * slots).astype(np.intp)
    if not np.diff(taken).all():
        return np.searchsorted(floats, table)
    rank = np.empty(slots + 1, np.intp)
    rank[taken] = np.arange(len(floats))
    return rank[(table / largest * slots).astype(np.intp)]


def aligned_digits(width: int, n: int, bits: int) -> Integers:
    """An empty array for digits of this many bits, aligned to a cache line for speed."""
    kind = np.dtype(np.int16 if bits <= 14 else np.int32 if bits <= 30 else np.int64)
    size = width * n * n * kind.itemsize
    if size > MAX_BYTES:
        raise InputError(
            f"deciding these distances takes {width * DIGIT:,} bits for each of {n * n:,} "
            f"entries, which is past the limit of {MAX_BYTES // 10**9} GB"
        )
    memory = np.empty(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(kind).reshape(width, n, n)


def _grid(integers: Sequence[mpz], codes: Indices, least_unit: mpq, slack: int) -> Grid:
    bits = max(1, max(integers).bit_length())
    shifts = range(0, bits, DIGIT)[::-1]
    digits = aligned_digits(len(shifts), len(codes), bits)
    for digit, shift in zip(digits, shifts, strict=True):
        np.array([int(x >> shift) & MASK for x in integers], digit.dtype).take(codes, out=digit)
    return Grid(digits, least_unit * 2 ** shifts[0], slack)


def _least_multiple(numbers: set[mpz], give_up_at: mpz) -> mpz | None:
    multiple = mpz(1)
    for number in numbers:
        if (multiple := gmpy2.lcm(multiple, number)) > give_up_at:
            return None
    return multiple
