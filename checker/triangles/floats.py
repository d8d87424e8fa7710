"""Tables whose floats are the distances themselves, and can be put on a grid all at once."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np
from gmpy2 import mpq

from checker.instance import Distances, Instance, Table
from checker.instance.distances import Floats
from checker.readers import ReadOptions, Source, load
from checker.triangles.grid import DIGIT, Grid, blank


class FloatTable(Table):
    @staticmethod
    def holding(floats: Floats) -> "FloatTable":
        return FloatTable(floats, lambda i, j: mpq(floats.item(i, j)), faithful=True)

    def subset(self, sites: Sequence[int]) -> "FloatTable":
        return FloatTable.holding(self.floats[np.ix_(sites, sites)])


def load_marked(source: Source, **options: Unpack[ReadOptions]) -> Instance:
    """As `load` does, but a table that came as machine numbers is a `FloatTable`."""
    instance = load(source, **options)
    table = instance.distances
    direct = options.get("kind") != "graph" and _holds_machine_numbers(source)
    if direct and type(table) is Table and table.floats.max() < 2**53:
        return replace(instance, distances=FloatTable.holding(table.floats))
    return instance


def _holds_machine_numbers(source: Source) -> bool:
    """Whether each entry below 2⁵³ is a float64, and is no length of an edge to be summed."""
    if isinstance(source, str | os.PathLike):
        if Path(source).suffix.lower() != ".npy":
            return False
        source = np.load(source, mmap_mode="r")
    kinds = [source.dtype] if isinstance(source, np.ndarray) else getattr(source, "dtypes", [None])
    narrow = all(isinstance(kind, np.dtype) and np.can_cast(kind, np.float64) for kind in kinds)
    return narrow and source.shape[-1] > 3


def float_grid(distances: Distances) -> Grid | None:
    if not isinstance(distances, FloatTable):
        return None
    floats = distances.floats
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
    digits = blank(1 + len(lower), len(floats), DIGIT)
    digits[0], digits[1:] = scaled, 0
    for place, digit in enumerate(lower, 1):
        digits[place].put(small, digit.astype(np.int64))

    used = int(np.bitwise_or.reduce(digits[0], axis=None))
    unused = 0 if lower or not used else (used & -used).bit_length() - 1
    if DIGIT - unused > 30:
        return Grid(digits, mpq(1, 2**exponent))
    narrow = blank(1, len(floats), DIGIT - unused)
    narrow[:] = digits >> unused
    return Grid(narrow, mpq(2**unused, 2**exponent))
