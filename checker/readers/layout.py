"""Find the names and the shape of a distance table: square, or one of its triangles."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import eq

import numpy as np
from numpy.typing import NDArray

from checker.errors import InputError
from checker.readers.cells import BLANK, as_text, integers, is_missing, is_numeral, is_word
from checker.readers.sheet import Cells, Sheet
from checker.words import counted


class NotATable(InputError):
    """The cells have the shape of no distance table."""


@dataclass(frozen=True)
class Layout:
    """`square[i, j]` is the cell for agents i and j; a triangle has been mirrored."""

    sheet: Sheet
    square: Cells
    place: Callable[[int, int], str]
    names: Sequence[str] | None
    certain: bool  # that the cells are not points
    notes: tuple[str, ...] = ()


def lay_out(sheet: Sheet, header: bool | None) -> Layout:
    if sheet.header is None and (sheet.lines is not None or sheet.cells.dtype == object):
        sheet = _with_margins(sheet, header)
    elif sheet.header is not None and _has_names(sheet):
        sheet = sheet.with_names()
    if not sheet.width:
        raise NotATable("there are names, and no distances")
    for j in range(sheet.width):
        if is_word(sheet.cells[0, j]) and is_word(sheet.cells[-1, j]) and sheet.height > 2:
            raise NotATable(f"{sheet.column(j)} holds text; only the first column can hold names")
    return _triangle(sheet) or _square(sheet)


def condensed(vector: Cells, sheet: Sheet) -> Layout:
    """SciPy's order: the rows of the upper triangle, one after another."""
    n = agents_of_pairs(len(vector))
    if n is None:
        raise NotATable(f"{len(vector):,} entries are not n(n - 1)/2 distances, for any n")
    square = np.zeros((n, n), dtype=vector.dtype)
    upper = ~np.tri(n, dtype=bool)
    square[upper] = square.T[upper] = vector

    def place(i: int, j: int) -> str:
        i, j = sorted((i, j))
        return f"entry {i * n - i * (i + 1) // 2 + j - i}"

    return Layout(sheet, square, place, None, False)


def agents_of_pairs(pairs: int) -> int | None:
    n = (1 + math.isqrt(1 + 8 * pairs)) // 2
    return n if n * (n - 1) == 2 * pairs else None


def _with_margins(sheet: Sheet, header: bool | None) -> Sheet:
    if _has_header(sheet) if header is None else header:
        sheet = sheet.with_header(over_names=sheet.cells[0, 0] == "" or sheet.cells[0, -1] != "")
    return sheet.with_names() if _has_names(sheet) else sheet


def _has_header(sheet: Sheet) -> bool:
    top, left = sheet.cells[0], sheet.cells[1:, 0]
    if sheet.height == 1:
        return False
    if any(map(is_word, top[1:])):
        return True
    if sheet.lines is None:
        return False
    # Names that are numbers, on both sides or above a square.
    if top[-1] == "" and list(top[:-1]) == list(left):
        return True
    if not is_numeral(top[0]) and sorted(map(str, top[1:])) == sorted(map(str, left)):
        if is_word(top[0]) or any(map(is_numeral, sheet.cells.diagonal())):
            return True
        # A table with a blank diagonal and no names also has its first row for its first column.
        if sheet.height > 2 and integers(left) == list(range(1, sheet.height)):
            raise InputError(
                "the first row and column could be names or distances; say --header or --no-header"
            )
        return False
    return sheet.height == sheet.width + 1 and not is_missing(top[-1])


def _has_names(sheet: Sheet) -> bool:
    left = sheet.cells[:, 0]
    if 2 * sum(map(is_word, left)) >= len(left):
        return True
    if sheet.header and (not sheet.header[0] or list(map(str, left)) == list(sheet.header[1:])):
        return True
    if sheet.width > 2 and list(sheet.cells[0, :3]) == list(left[:3]):
        return False  # the first column mirrors the first row, so it holds distances
    corners = sheet.cells[[0, -1], [-1, -1]]
    return (
        bool(sheet.lines) and sheet.width == sheet.height + 1 and not any(map(is_missing, corners))
    )


def _square(sheet: Sheet) -> Layout:
    if sheet.height != sheet.width:
        raise NotATable(
            f"{counted(sheet.height, 'row')} of {counted(sheet.width, 'number')} are "
            f"neither a square table nor a triangular one{_odd_row(sheet)}"
        )
    names, square, order = sheet.names or sheet.header, sheet.cells, list(range(sheet.width))
    notes, named = [], False
    if sheet.names and sheet.header:
        rows, columns = sheet.names, sheet.header
        if sorted(rows) != sorted(columns):
            rows, columns = ([loosely(name) for name in side] for side in (rows, columns))
        default = sheet.lines is None and integers(rows) == order  # a data frame's
        if sorted(rows) == sorted(columns) and len(set(rows)) == len(rows):
            position = {name: j for j, name in enumerate(columns)}
            order, named = [position[name] for name in rows], not default
            square = square if list(rows) == list(columns) else square[:, order]
        elif default:
            names = sheet.header
        else:
            named = 2 * sum(map(eq, rows, columns)) > len(rows)
            notes.append("The columns are not named as the rows are, and are taken in their order.")
    blank = all(isinstance(cell, str) and cell in BLANK for cell in square.diagonal())
    if blank:
        square = square.copy()
        np.fill_diagonal(square, "0")

    def place(i: int, j: int) -> str:
        return sheet.place(i, order[j])

    return Layout(sheet, square, place, names, named or blank, tuple(notes))


def loosely(name: object) -> str:
    """Letters and digits only: R heads the column of Hook of Holland with Hook.of.Holland."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def _odd_row(sheet: Sheet) -> str:
    if sheet.cells.dtype != object:
        return ""
    lengths = (sheet.cells != "").sum(axis=1)
    usual = int(np.median(lengths))
    odd = np.flatnonzero(lengths != usual)
    return f"; {sheet.row(int(odd[0]))} has {lengths[odd[0]]}" if len(odd) else ""


def _triangle(sheet: Sheet) -> Layout | None:
    """A triangle whose other half is blank, NA or absent."""
    cells = sheet.cells
    if sheet.width < sheet.height - 1 or not any(
        is_missing(cells[i, j]) for i, j in ((0, -1), (-1, 0), (-1, -1))
    ):
        return None
    filled = _filled(cells)
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    m = len(rows)
    if m == 0 or m != len(columns) or rows[-1] - rows[0] >= m or columns[-1] - columns[0] >= m:
        return None
    top, left = int(rows[0]), int(columns[0])
    filled = filled[top : top + m, left : left + m]

    # Each shape, by where it keeps entry (i, j) of the lower triangle.
    lower = np.tri(m, dtype=bool)
    i, j = np.nonzero(lower)
    shapes = [(lower, i, j), (lower.T, j, i), (lower[::-1], j, i - j)]
    shape = next((s for s, (mask, _, _) in enumerate(shapes) if np.array_equal(mask, filled)), None)
    if shape is None:
        return None
    # Only the first row of a lower triangle can be empty, and only the last of an upper one.
    if m > 1 and (top + m < sheet.height if shape == 0 else top > 0):
        raise NotATable(f"{sheet.row(-1 if shape == 0 else 0)} has no distances")
    r, c = shapes[shape][1] + top, shapes[shape][2] + left
    entries = cells[r, c]
    if sheet.cells.dtype != object and m < 3 and sheet.height == m:
        return None  # one NaN is a fault, and no layout

    names = _triangle_names(sheet)
    # Without a diagonal, the first name stands alone on its line, as a title does.
    lone_name = shape == 0 and bool(sheet.titles)
    if sheet.height > m or (names and len(names) > m):
        with_diagonal = False
        if m > 1 and not sheet.header and not any(map(rough_size, entries[i == j])):
            raise NotATable(f"{sheet.row(0 if shape == 0 else -1)} has no distances")
    else:
        with_diagonal = bool(names and not lone_name) or _is_diagonal(entries[i == j], entries)
    n = m if with_diagonal else m + 1
    notes = [f"The table is a triangle {'with' if with_diagonal else 'without'} its diagonal."]
    if names and len(names) == m < n and lone_name:
        names, sheet = [sheet.titles[-1], *names], replace(sheet, titles=sheet.titles[:-1])
    if names and len(names) != n:
        raise InputError(f"a triangle for {n} agents has {counted(len(names), 'name')}")
    i = i + (n - m)
    square = np.zeros((n, n), dtype=cells.dtype)
    if isinstance(entries[0], str):
        square[:] = "0"
    square[i, j] = square[j, i] = entries

    def place(a: int, b: int) -> str:
        index = int(((i == max(a, b)) & (j == min(a, b))).argmax())
        return sheet.place(int(r[index]), int(c[index]))

    return Layout(sheet, square, place, names, m > 1 or bool(sheet.lines), tuple(notes))


def _filled(cells: Cells) -> NDArray[np.bool_]:
    if cells.dtype != object:
        return ~np.isnan(cells)
    filled: NDArray[np.bool_] = (cells != "") & (cells == cells)
    for corner in (cells[0, -1], cells[-1, 0], cells[0, 0], cells[-1, -1]):
        if is_missing(corner) and corner != "":
            filled &= cells != corner
    return filled


def _triangle_names(sheet: Sheet) -> Sequence[str] | None:
    """Without a diagonal, one side may lack the first name, and the other the last."""
    rows, columns = (list(names or ()) for names in (sheet.names, sheet.header))
    if sheet.lines is None and integers(rows) == list(range(len(rows))):
        rows = []
    if not (rows and columns) or rows == columns:
        return rows or columns or None
    for first, second in ((rows, columns), (columns, rows)):
        if first == second[: len(first)] or first == second[1:]:
            return second
        if first[1:] == second[:-1]:
            return [first[0], *second]
    raise NotATable("the rows and the columns of the triangle do not have the same names")


def _is_diagonal(edge: Cells, entries: Cells) -> bool:
    """Whether the long edge of a triangle is the table's diagonal."""
    sizes = [rough_size(cell) for cell in edge]
    largest = max(map(rough_size, entries[:: len(entries) // 1000 + 1]))
    if 2 * sizes.count(0) > len(edge):
        return True
    if all(size < largest / 2**20 for size in sizes):
        raise InputError(
            "the long edge of the triangle could be a diagonal with rounding noise, or distances; "
            "write the diagonal as zeros"
        )
    # Ones above smaller entries are similarities, which the check of the diagonal will say.
    return (
        len(edge) > 1 and set(sizes) == {1} and largest == 1 and min(map(rough_size, entries)) < 1
    )


def rough_size(cell: object) -> float:
    """Roughly; an expression counts as neither 0 nor 1."""
    try:
        return abs(float(as_text(cell).replace(",", ".")))
    except ValueError:
        return 0.5
