"""Rows of coordinates, as exact points."""

import math
import re
from functools import partial
from operator import mul

import gmpy2
import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact.scope import MAX_BITS
from checker.instance import Instance, Points
from checker.instance.distances import Floats
from checker.readers.cells import narrowed
from checker.readers.columns import choose, described
from checker.readers.headers import has_header, take_header
from checker.readers.numbers import Numbers, Place, read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, name_of, numbered, require_distinct, shown
from checker.verifier.base.space import MAX_SITES
from checker.words import counted

MAX_COLUMNS = 10_000
MAX_COORDINATES = 10_000_000

_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.IGNORECASE)


def points_instance(sheet: Sheet, options: ReadOptions) -> Instance:
    if sheet.width > MAX_COLUMNS:
        raise InputError(f"{sheet.width:,} columns are more than the limit of {MAX_COLUMNS:,}")
    header = options.get("header")
    notes = []
    if sheet.header is None and (sheet.lines and has_header(sheet) if header is None else header):
        notes.append(f"{sheet.row(0).capitalize()} is the header.")
        sheet = take_header(sheet)
    if sheet.height > MAX_SITES:
        raise InputError(f"{sheet.height:,} points are more than the limit of {MAX_SITES:,}")
    _require_plain_rows(sheet)
    choice = choose(sheet, options.get("columns"), options.get("names"))
    chosen, n = choice.coordinates, sheet.height
    if n * len(chosen) > MAX_COORDINATES:
        raise InputError(f"there are more coordinates than the limit of {MAX_COORDINATES:,}")

    columns, weights = [], []
    for integers, denominator in _scaled_columns(sheet, chosen):
        columns.append(integers)
        weights.append(_weight(integers, denominator, options.get("standardize", False)))
    points = Points(list(zip(*columns, strict=True)), weights)

    names = sheet.names or numbered(n)
    if choice.names is not None:
        names = [name_of(cell) for cell in sheet.cells[:, choice.names]]
    require_distinct(names, sheet)
    if sheet.lines or len(chosen) < sheet.width:
        notes.insert(0, f"Read as {counted(n, 'point')}, from {described(sheet, chosen)}.")
    if options.get("standardize"):
        notes.append("Each column is divided by its standard deviation.")
    return Instance(names, [1] * n, points, notes=(*notes, *choice.notes))


def _require_plain_rows(sheet: Sheet) -> None:
    if sheet.lines is None:
        return
    if _SUMMARY.fullmatch(sheet.cells[-1, 0]):
        raise InputError(
            f"{sheet.row(-1)}: {shown(sheet.cells[-1, 0])} sums up the points; delete that row"
        )
    # A cell too many shifts the others, so the row is wrong even in the columns that are used.
    last = np.flatnonzero(sheet.cells[:, -1] != "")
    if (
        0 < 2 * len(last) <= sheet.height
        and not (sheet.header and sheet.header[-1])
        and sheet.width > 1
    ):
        raise InputError(f"{sheet.row(int(last[0]))} has more cells than most of the other lines")


def _weight(integers: list[int], denominator: int, standardize: bool) -> mpq:
    """Standardising divides a column by its population deviation, as scikit-learn does."""
    n = len(integers)
    spread = standardize and n * sum(map(mul, integers, integers)) - sum(integers) ** 2
    return mpq(n * n, spread) if spread else mpq(1, denominator**2)


def _scaled_columns(sheet: Sheet, chosen: list[int]) -> list[tuple[list[int], int]]:
    """Each column as integers over one denominator."""
    columns = [narrowed(sheet.cells[:, j]) for j in chosen]
    written = [c for c, column in enumerate(columns) if column.dtype == object]
    n, scaled = sheet.height, {}
    if written:  # read together, since they share one decimal mark
        cells = np.concatenate([columns[c] for c in written])

        def place(index: int) -> str:
            return sheet.place(index % n, chosen[written[index // n]])

        numbers = read_numbers(cells, sheet, place)
        for start, c in zip(range(0, len(cells), n), written, strict=True):
            if numbers.decimals:
                scaled[c] = _decimals(numbers.decimals[start : start + n])
            else:
                scaled[c] = _rationals(numbers, start, n, place)
    for c, column in enumerate(columns):
        if c not in scaled:
            read_numbers(column, sheet, partial(sheet.place, j=chosen[c]))
            scaled[c] = _binary(column.astype(float))
    return [scaled[c] for c in range(len(columns))]


def _binary(floats: Floats) -> tuple[list[int], int]:
    fractions, exponents = np.frexp(floats)
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    zeros = np.bitwise_count((mantissas & -mantissas) - 1).astype(np.int64) * (mantissas != 0)
    exponents = np.where(mantissas != 0, exponents - 53 + zeros, 0)
    least = min(0, int(exponents.min()))
    pairs = zip((mantissas >> zeros).tolist(), (exponents - least).tolist(), strict=True)
    return [odd << shift for odd, shift in pairs], 1 << -least


def _decimals(texts: list[str]) -> tuple[list[int], int]:
    digits, places = [], []
    for text in texts:
        mantissa, _, exponent = text.lower().partition("e")
        whole, _, fraction = mantissa.partition(".")
        digits.append(int(whole + fraction))
        places.append(len(fraction) - int(exponent) if exponent else len(fraction))
    most = max(0, *places)
    factor = {p: 10 ** (most - p) for p in set(places)}
    integers = list(map(mul, digits, map(factor.__getitem__, places)))
    common = math.gcd(10**most, *integers)
    return [x // common for x in integers], 10**most // common


def _rationals(numbers: Numbers, start: int, n: int, place: Place) -> tuple[list[int], int]:
    values = []
    for index in range(start, start + n):
        if not isinstance(value := numbers.exact(index), mpq):
            raise InputError(
                f"{place(index)}: the coordinate is irrational; "
                "write such points in an instance file, under [points]"
            )
        values.append(value)
    denominator = gmpy2.mpz(1)
    for part in {x.denominator for x in values}:
        denominator = gmpy2.lcm(denominator, part)
        if denominator.bit_length() > MAX_BITS:
            raise InputError(
                f"{place(start)}: this column's denominator is past the limit of {MAX_BITS} bits"
            )
    return [int(x * denominator) for x in values], int(denominator)
