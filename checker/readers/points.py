"""Rows of coordinates, as exact points."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import mul

import gmpy2
import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact.scope import MAX_BITS
from checker.instance import Instance, Points
from checker.instance.distances import Floats, decimal_digits
from checker.readers.cells import name_of, shown
from checker.readers.columns import choose
from checker.readers.numbers import Numbers, Place, narrowed, read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, numbered
from checker.verifier.base.space import MAX_SITES
from checker.words import counted

MAX_COLUMNS = 10_000
MAX_COORDINATES = 10_000_000

Scaled = tuple[list[int], int]  # a column as integers over one denominator

_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.IGNORECASE)


def points_instance(sheet: Sheet, options: ReadOptions) -> tuple[Instance, list[int]]:
    """The points, and the columns of their coordinates."""
    n = sheet.height
    for count, noun, limit in ((n, "points", MAX_SITES), (sheet.width, "columns", MAX_COLUMNS)):
        if count > limit:
            raise InputError(f"{count:,} {noun} are more than the limit of {limit:,}")
    if sheet.lines:
        _require_plain_rows(sheet)
    chosen, naming = choose(sheet, options)
    if n * len(chosen) > MAX_COORDINATES:
        raise InputError(f"there are more coordinates than the limit of {MAX_COORDINATES:,}")
    standardize = options.get("standardize", False)
    columns, units = zip(*_scaled_columns(sheet, chosen), strict=True)
    weights = [_weight(*scaled, standardize) for scaled in zip(columns, units, strict=True)]

    named_rows = not sheet.is_array and (naming is not None or sheet.names)
    if (
        named_rows
        and min(n - 2, len(columns)) > 1
        and all(0 != 2 * x[-1] == sum(x) for x in columns)
    ):
        raise InputError(f"{sheet.row(n - 1)} is the sum of the points; delete that row")

    names = sheet.names if sheet.names and len(set(sheet.names)) == n else numbered(n)
    notes = ["Each column is divided by its standard deviation."] * standardize
    if naming is not None:
        names = list(map(name_of, sheet.cells[:, naming]))
        notes.append(f"The names are from {sheet.column(naming)}.")
    if unused := sorted(set(range(sheet.width)) - {*chosen, naming}):
        notes.append(f"Left out: {sheet.columns(unused)}.")
    _require_distinct(names, sheet)
    origin = f"{counted(n, 'point')}, from {sheet.columns(chosen)}"
    points = Points(list(zip(*columns, strict=True)), weights)
    return Instance(names, [1] * n, points, notes=tuple(notes), origin=origin), chosen


def _require_plain_rows(sheet: Sheet) -> None:
    if _SUMMARY.fullmatch(first := sheet.cells[-1, 0]):
        raise InputError(f"{sheet.row(-1)}: {shown(first)} sums up the points; delete that row")
    # A cell too many shifts the others, so the row is wrong even in the columns that are used.
    last = np.flatnonzero(sheet.cells[:, -1] != "")
    shifted = sheet.width > 1 and sheet.header and not sheet.heading(0) and not sheet.cells[0, -1]
    if 0 < 2 * len(last) <= sheet.height and sheet.width > 1 and (shifted or not sheet.heading(-1)):
        raise InputError(f"{sheet.row(int(last[0]))} has more cells than most of the other lines")


def _require_distinct(names: Sequence[str], sheet: Sheet) -> None:
    first: dict[str, int] = {}
    for i, name in enumerate(names):
        if not name:
            raise InputError(f"{sheet.row(i)}: the name is missing")
        if first.setdefault(name, i) != i:
            raise InputError(
                f"the name {shown(name)} is repeated: {sheet.row(first[name])} and {sheet.row(i)}"
            )


def _scaled_columns(sheet: Sheet, chosen: list[int]) -> Iterator[Scaled]:
    """Columns of text are read together, since they share one decimal mark."""
    n, cells = sheet.height, {j: narrowed(sheet.cells[:, j]) for j in chosen}
    for _, alike in groupby(chosen, key=lambda j: cells[j].dtype == object):
        group = list(alike)

        def place(index: int, group: list[int] = group) -> str:
            return sheet.place(index % n, group[index // n])

        numbers = read_numbers(np.concatenate([cells[j] for j in group]), sheet, place)
        for start in range(0, n * len(group), n):
            floats = numbers.floats[start : start + n]
            quick = numbers.form and (_binary if numbers.form == "binary" else _decimal)(floats)
            yield quick or _rational(numbers, range(start, start + n), place)


def _binary(floats: Floats) -> Scaled:
    fractions, exponents = np.frexp(floats)
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    zeros = np.bitwise_count((mantissas & -mantissas) - 1).astype(np.int64) * (mantissas != 0)
    exponents = np.where(mantissas != 0, exponents - 53 + zeros, 0)
    least = min(0, int(exponents.min()))
    pairs = zip((mantissas >> zeros).tolist(), (exponents - least).tolist(), strict=True)
    return [odd << shift for odd, shift in pairs], 1 << -least


def _decimal(floats: Floats) -> Scaled | None:
    found = decimal_digits(floats)
    return found and (found[0].astype(np.int64).tolist(), 10 ** found[1])


def _rational(numbers: Numbers, indices: range, place: Place) -> Scaled:
    values, unit = [], gmpy2.mpz(1)
    for index in indices:
        if not isinstance(value := numbers.exact(index), mpq):
            raise InputError(
                f"{place(index)}: the coordinate is irrational; "
                "write such points in an instance file, under [points]"
            )
        values.append(value)
    for denominator in {x.denominator for x in values}:
        if (unit := gmpy2.lcm(unit, denominator)).bit_length() > MAX_BITS:
            raise InputError(
                f"{place(indices[0])}: this column needs more than the limit of {MAX_BITS} bits"
            )
    return [int(x * unit) for x in values], int(unit)


def _weight(whole: list[int], unit: int, standardize: bool) -> mpq:
    """Of a squared difference. Standardising divides by the population's standard deviation."""
    n = len(whole)
    spread = standardize and n * sum(map(mul, whole, whole)) - sum(whole) ** 2
    return mpq(n * n, spread) if spread else mpq(1, unit**2)
