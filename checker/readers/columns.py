"""Decide which row is a header, and which columns hold coordinates or names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from checker.errors import InputError
from checker.readers.cells import as_text, integers, is_decimal, is_missing, is_numeral, is_word
from checker.readers.options import Columns
from checker.readers.sheet import Cells, Sheet, shown
from checker.words import listed

SAMPLE = 200  # the cells that decide whether a column holds numbers

IDENTIFIER = re.compile(
    r"(?i:#|id|idx|index|no\.|nr\.?|row|rownames?|names?|agent|unnamed: 0|.*[ _.-]id)"
    r"|.*[a-z]I[dD]"
)
LABELS = re.compile(
    r"(?:.*[ _.])?(?:labels?|clusters?|class|group|assignment|membership)(?:[ _.].*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choice:
    coordinates: list[int]
    names: int | None
    notes: list[str]


def holds_numbers(column: Cells) -> bool:
    """Whether at least half of the values are numerals, so that any other is a fault."""
    if column.dtype != object:
        return True
    sample = set(map(as_text, column[:: len(column) // SAMPLE + 1]))
    if all(map(is_decimal, sample)):
        return True
    if all(map(is_missing, sample)):
        sample = set(map(as_text, column))
    numerals = sum(map(is_numeral, sample))
    return numerals > 0 and numerals >= sum(map(is_word, sample))


def select(sheet: Sheet, columns: Columns) -> list[int]:
    """Columns by name, by position counted from 1, or by a range of positions."""
    if isinstance(columns, str):
        whole = sheet.header and columns in sheet.header
        items: Sequence[object] = [columns] if whole else columns.split(",")
    else:
        items = list(columns) if hasattr(columns, "__iter__") else [columns]
    chosen = [j for item in items for j in _positions(sheet, str(item))]
    for j, times in Counter(chosen).items():
        if times > 1:
            raise InputError(f"{sheet.column(j)} is chosen twice")
    if not chosen:
        raise InputError("no column is chosen")
    return chosen


def _positions(sheet: Sheet, item: str) -> Sequence[int]:
    named = [j for j, name in enumerate(sheet.header or ()) if name.strip() == item.strip()]
    if len(named) > 1:
        raise InputError(f"{len(named)} columns are named {shown(item)}; choose by position")
    first, last = sheet.first_column, sheet.first_column + sheet.width - 1
    span = re.fullmatch(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?", item.strip())
    if span and first <= int(span[1]) <= int(span[2] or span[1]) <= last:
        positions = range(int(span[1]) - first, int(span[2] or span[1]) - first + 1)
        if named and named != list(positions):
            raise InputError(
                f"{item} is the name of column {named[0] + first} and the position of another; "
                f"write a position as a range, such as {item}..{item}"
            )
        return positions
    if not named:
        names = f", or named {listed(list(map(shown, sheet.header)))}" if sheet.header else ""
        raise InputError(
            f"there is no column {shown(item)}; they are numbered {first} to {last}{names}"
        )
    return named


def choose(sheet: Sheet, columns: Columns | None, names: str | int | None) -> Choice:
    """By default, every column of numbers that is not an identifier is a coordinate."""
    given = None if columns is None else select(sheet, columns)
    if sheet.cells.dtype != object and sheet.header is None and names is None:
        return Choice(given or list(range(sheet.width)), None, [])
    others = [j for j in range(sheet.width) if j not in (given or ())]
    text = [j for j in others if not holds_numbers(sheet.cells[:, j])]
    identifiers = [j for j in others if _is_identifier(sheet, j)]
    if names is None:
        naming = _naming_column(sheet, [*identifiers, *text], strict=given is None)
    else:
        naming, *more = select(sheet, [names])
        if more:
            raise InputError("--names takes one column")

    notes = [] if naming is None else [f"The names are from {sheet.column(naming)}."]
    if given:
        return Choice(given, naming, notes)
    unused = sorted({*text, *identifiers} - {naming})
    coordinates = [j for j in others if j != naming and j not in unused]
    if not coordinates:
        raise InputError("no column holds numbers, other than identifiers")
    if sheet.labelled:
        _require_no_labels(sheet, coordinates)
    if naming is None:
        _require_no_index(sheet, coordinates)
    if unused:
        notes.append(f"Left out, as text, identifiers or empty: {described(sheet, unused)}.")
    return Choice(coordinates, naming, notes)


def described(sheet: Sheet, columns: Sequence[int]) -> str:
    which = listed([sheet.column(j).removeprefix("column ") for j in columns])
    return f"column{'s' if len(columns) > 1 else ''} {which}"


def could_name(column: Cells) -> bool:
    """Whether the cells are words or counting numbers, and all different."""
    distinct = len(set(map(str, column))) == len(column)
    return distinct and (integers(column) is not None or not holds_numbers(column))


def _is_identifier(sheet: Sheet, j: int) -> bool:
    """A column headed id, name or the like, or a first one of names with no heading."""
    if sheet.header is None:
        return False
    if sheet.header[j]:
        return bool(IDENTIFIER.fullmatch(sheet.header[j]))
    return j == 0 and could_name(sheet.cells[:, j])


def _naming_column(sheet: Sheet, candidates: list[int], strict: bool) -> int | None:
    """The first candidate without repeats. A data frame's own index comes before any."""
    if sheet.names and integers(sheet.names) != list(range(sheet.height)):
        return None
    for j in candidates:
        cells = [str(cell) for cell in sheet.cells[:, j]]
        distinct = len(set(cells))
        if distinct == len(cells) and all(cells):
            return j
        if (
            strict
            and j == 0
            and any(cells)
            and (2 * distinct > len(cells) or _is_identifier(sheet, j))
        ):
            return j  # these are meant as names, and the repeat will be named
    return None


def _require_no_labels(sheet: Sheet, coordinates: list[int]) -> None:
    """Labels among the coordinates would push their own clusters apart."""
    others = [j for j in coordinates if not (sheet.header and LABELS.fullmatch(sheet.header[j]))]
    for j in sorted({*coordinates} - {*others}):
        example = ",".join(str(sheet.first_column + other) for other in others)
        raise InputError(
            f"{sheet.column(j)} could hold labels or a coordinate; list the coordinates, "
            f"as in --columns {example if 0 < len(others) < 20 else '1,3,5-8'}"
        )


def _require_no_index(sheet: Sheet, coordinates: list[int]) -> None:
    """A first column that counts the rows could be a coordinate, and more often is not."""
    n, first = sheet.height, coordinates[0]
    if len(coordinates) < 2 or n < 3 or (sheet.header and sheet.header[first] in ("x", "0")):
        return
    if sheet.lines is None and sheet.header is None:
        return
    if integers(sheet.cells[:, first]) not in (list(range(n)), list(range(1, n + 1))):
        return
    if n > 7 or integers(np.ravel(sheet.cells[:, coordinates])) is None:
        raise InputError(
            f"{sheet.column(first)} counts the rows; say --names {sheet.first_column + first} "
            "if it names them, or list it in --columns if it is a coordinate"
        )
