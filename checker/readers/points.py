"""Rows of coordinates, as exact points."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import mul
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact.scope import MAX_BITS
from checker.instance import Instance, Points
from checker.readers.cells import name_of, shown
from checker.readers.columns import choose
from checker.readers.numbers import narrowed, read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, numbered
from checker.verifier.base.space import MAX_SITES
from checker.words import counted

MAX_COLUMNS = 10_000
MAX_COORDINATES = 10_000_000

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
    columns, weights = zip(
        *(_scaled(*x, standardize) for x in _columns(sheet, chosen)), strict=True
    )

    names = sheet.names or numbered(n)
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


def _columns(sheet: Sheet, chosen: list[int]) -> list[tuple[list[Any], str]]:
    """Each column's exact values, and its place. Text is read together, for one decimal mark."""
    n, cells, found = sheet.height, {j: narrowed(sheet.cells[:, j]) for j in chosen}, []
    for _, alike in groupby(chosen, key=lambda j: cells[j].dtype == object):
        group = list(alike)

        def place(index: int, group: list[int] = group) -> str:
            return sheet.place(index % n, group[index // n])

        exact = read_numbers(np.concatenate([cells[j] for j in group]), sheet, place).exact
        for start in range(0, n * len(group), n):
            values = list(map(exact, range(start, start + n)))
            if (kinds := list(map(type, values))).count(mpq) < n:
                raise InputError(
                    f"{place(start + [kind is mpq for kind in kinds].index(False))}: the coordinate"
                    " is irrational; write such points in an instance file, under [points]"
                )
            found.append((values, place(start)))
    return found


def _scaled(values: list[mpq], place: str, standardize: bool) -> tuple[list[int], mpq]:
    """A column as integers, and the weight of their squared differences. Standardising divides
    by the population deviation, as scikit-learn does."""
    unit, n = gmpy2.mpz(1), len(values)
    for denominator in {x.denominator for x in values}:
        if (unit := gmpy2.lcm(unit, denominator)).bit_length() > MAX_BITS:
            raise InputError(
                f"{place}: the column's denominator is past the limit of {MAX_BITS} bits"
            )
    whole = [int(x * unit) for x in values]
    spread = standardize and n * sum(map(mul, whole, whole)) - sum(whole) ** 2
    return whole, mpq(n * n, spread) if spread else mpq(1, unit**2)
