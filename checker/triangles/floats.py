"""Tables whose floats determine their distances, and can be put on a grid all at once."""

import math
from dataclasses import replace

import numpy as np
from gmpy2 import mpq

from checker.instance import Distances, Table
from checker.instance.distances import Floats, decimal_digits
from checker.triangles.grid import DIGIT, Grid, aligned_digits


def float_grid(distances: Distances) -> Grid | None:
    if not isinstance(distances, Table) or not distances.form:
        return None
    return (_binary_grid if distances.form == "binary" else _decimal_grid)(distances.floats)


def _decimal_grid(floats: Floats) -> Grid | None:
    if (found := decimal_digits(floats)) is None:
        return None
    whole, places = found
    grid = _binary_grid(whole)
    return grid and replace(grid, unit=grid.unit / 10**places)


def _binary_grid(floats: Floats) -> Grid | None:
    exponent = DIGIT - math.frexp(floats.max())[1]
    if not 0 <= exponent < 1000:  # scaling down could round the smallest entries
        return None
    # Only a small entry has bits below the leading digit.
    scaled = floats * 2.0**exponent
    small = np.flatnonzero(scaled < 2.0**52)
    rest, lower = scaled.take(small) % 1, []
    while rest.any():
        rest, digit = np.modf(rest * 2.0**DIGIT)
        lower.append(digit)
    digits = aligned_digits(1 + len(lower), len(floats), DIGIT)
    digits[0], digits[1:] = scaled, 0
    for place, digit in enumerate(lower, 1):
        digits[place].put(small, digit.astype(np.int64))

    used = int(np.bitwise_or.reduce(digits[0], axis=None))
    unused = 0 if lower or not used else (used & -used).bit_length() - 1
    if DIGIT - unused > 30:
        return Grid(digits, mpq(1, 2**exponent))
    narrow = aligned_digits(1, len(floats), DIGIT - unused)
    narrow[:] = digits >> unused
    return Grid(narrow, mpq(2**unused, 2**exponent))
