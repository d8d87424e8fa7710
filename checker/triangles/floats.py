"""Scale to integers, with array operations alone, a table whose floats determine its entries."""

import math
from dataclasses import replace

import numpy as np
from gmpy2 import mpq

from checker.instance import Distances, Table
from checker.instance.distances import Floats, decimal_digits
from checker.triangles.integers import LIMB_BITS, IntegerTable, empty_limbs


def scale_floats(distances: Distances) -> IntegerTable | None:
    if not isinstance(distances, Table) or not distances.form:
        return None
    return (_scale_binary if distances.form == "binary" else _scale_decimals)(distances.floats)


def _scale_decimals(floats: Floats) -> IntegerTable | None:
    if (found := decimal_digits(floats)) is None:
        return None
    whole, places = found
    table = _scale_binary(whole)
    return table and replace(table, unit=table.unit / 10**places)


def _scale_binary(floats: Floats) -> IntegerTable | None:
    exponent = LIMB_BITS - math.frexp(floats.max())[1]
    if not 0 <= exponent < 1000:  # scaling down could round the smallest entries
        return None
    # Only a small entry has bits below the leading limb.
    scaled = floats * 2.0**exponent
    small = np.flatnonzero(scaled < 2.0**52)
    rest, lower = scaled.take(small) % 1, []
    while rest.any():
        rest, limb = np.modf(rest * 2.0**LIMB_BITS)
        lower.append(limb)
    limbs = empty_limbs(1 + len(lower), len(floats), LIMB_BITS)
    limbs[0], limbs[1:] = scaled, 0
    for place, limb in enumerate(lower, 1):
        limbs[place].put(small, limb.astype(np.int64))

    used = int(np.bitwise_or.reduce(limbs[0], axis=None))
    unused = 0 if lower or not used else (used & -used).bit_length() - 1
    if LIMB_BITS - unused > 30:
        return IntegerTable(limbs, mpq(1, 2**exponent))
    narrow = empty_limbs(1, len(floats), LIMB_BITS - unused)
    narrow[:] = limbs >> unused
    return IntegerTable(narrow, mpq(2**unused, 2**exponent))
