"""Find the names and the shape of a distance table: a square, a triangle or a condensed vector."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from checker.errors import InputError
from checker.readers.cells import (
    Cells,
    could_identify,
    counts_rows,
    is_consecutive,
    is_missing,
    is_numeral,
    is_word,
    rough_size,
)
from checker.readers.options import NO_NAMES, LabelledOptions, Question, ReadOptions
from checker.readers.sheet import Sheet
from checker.words import counted

CORNER = 50  # rows, which show whether a sheet resembles a table


class NotATable(InputError):
    """The cells have the shape of no distance table."""


@dataclass(frozen=True)
class Layout:
    """`square[i, j]` is the cell for agents i and j; a triangle has been mirrored."""

    sheet: Sheet
    square: Cells
    place: Callable[[int, int], str]
    names: Sequence[str] | None
    shape: str
    notes: tuple[str, ...] = ()


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout:
    """Words in the first row or column are names. Numbers there are tried as names and as
    distances, and the shape of the rest decides."""
    if abs(sheet.height - sheet.width) > 2:
        rows = f"{counted(sheet.height, 'row')} of {counted(sheet.width, 'cell')}"
        raise NotATable(f"{rows} are neither a square nor a triangle")
    fitting, faults = [], []
    for inner, guessed in _margins(sheet, options):
        try:
            layout = _triangle(inner) or _square(inner)
        except NotATable as fault:
            faults.append(fault)
        else:
            fitting.append((layout, guessed))
    if not fitting:
        raise faults[0]
    hollow = [pair for pair in fitting if "triangle" in pair[0].shape or _is_hollow(pair[0].square)]
    (layout, guessed), *others = hollow or fitting[:1]
    as_names = "if they are names"
    if guessed and not hollow:
        raise faults[0]
    if guessed:
        layout, guessed = hollow[-1]
        if not _are_names(layout, guessed, sheet):
            doubt = "without the numbers in its first row or column this is a table"
            raise Question(f"{doubt}, or else it is damaged", {as_names: guessed}, guessed)
        return layout
    for other, more in others[:1]:
        if _is_counted(sheet, other.sheet):
            return other
        if list(more) == ["names"] and _could_identify(other):
            raise Question(
                "the numbers in the first column could be names or distances",
                {as_names: more, "if they are distances": {"names": NO_NAMES}},
                {"names": NO_NAMES},
            )
    return layout


def _margins(sheet: Sheet, options: ReadOptions) -> Iterator[tuple[Sheet, LabelledOptions]]:
    """The sheet without each choice of margins, and the options that would confirm the choice."""
    top, header, names = sheet.cells[0], options.get("header"), options.get("names")
    if sheet.header is not None or sheet.height == 1 or sheet.cells.dtype != object:
        header = False
    elif header is None and (any(map(is_word, top[1:])) or sheet.is_array):
        header = any(map(is_word, top[1:]))
    for has_header in (False, True) if header is None else (header,):
        below = sheet.with_header() if has_header else sheet
        guessed: LabelledOptions = {"header": True} if has_header and header is None else {}
        left = below.cells[:CORNER, 0]
        named = names not in (None, NO_NAMES) or 2 * sum(map(is_word, left)) >= len(left)
        if not named:
            yield below, guessed
        # A number in the corner is a distance, and the margins beside it are too.
        if named or not (names or sheet.is_array or is_numeral(below.heading(0))):
            yield below.with_names(), guessed if named else guessed | {"names": sheet.first_column}


def _are_names(layout: Layout, guessed: LabelledOptions, whole: Sheet) -> bool:
    """Whether numbers in the margins are plainly names, and not the distances of an agent whose
    row, column or 0 is lost."""
    rows, columns = layout.sheet.names or (), layout.sheet.header or ()
    margins = [side for key, side in (("names", rows), ("header", columns)) if key in guessed]
    if _is_counted(whole, layout.sheet) or all(map(is_consecutive, margins)):
        return True
    if all(name[-1:].isalpha() for side in margins for name in side):  # such as 1A, 2B
        return True
    if len(margins) == 1:
        return set(rows) == set(columns) or (
            bool(rows and columns) and (whole.header or whole.cells[0])[0] == ""
        )
    corner = whole.cells[0, 0]
    is_heading = is_word(corner) and not any(map(str.isdigit, corner))
    has_no_corner = corner in (rows[0], columns[0]) and whole.cells[0, -1] == ""
    unlike = _could_identify(layout) or any(re.match("0[0-9]", name) for name in rows)
    return is_heading or has_no_corner or (corner == "" and (unlike or rows[0] not in columns))


def _could_identify(layout: Layout) -> bool:
    distances = [layout.square[0, 1:], layout.square[-1, :-1]]
    return could_identify(np.array(layout.sheet.names), distances, is_first=True)


def _is_counted(whole: Sheet, inner: Sheet) -> bool:
    """PHYLIP writes the number of agents, and then each agent's name and distances."""
    return whole.titles[-1:] == (str(inner.height),) and bool(inner.names)


def _is_hollow(square: Cells) -> bool:
    """Whether the diagonal starts with 0 and is mostly 0, give or take rounding noise."""
    noise = max(map(rough_size, square[-1, 1:CORNER]), default=0) / 2**16
    zeros = [rough_size(cell) <= noise for cell in square.diagonal()[:CORNER]]
    inner = len(square) // 3
    is_full = not (
        is_word(square[0, 0]) or any(map(is_missing, square[[0, 0, inner, -1], [0, -1, -1, inner]]))
    )
    return is_full and zeros[0] and 2 * sum(zeros) > len(zeros)


def resembles_table(sheet: Sheet) -> bool:
    """Whether the sheet has a mark of a table, so that a damaged one cannot pass for points: the
    same names on two sides, a diagonal of zeros, symmetry, or rows of ever different lengths."""
    if sheet.width < 3 or not 1 < sheet.height <= 2 * sheet.width:
        return False
    rows, most = sheet.cells[:CORNER], max(1, min(sheet.height, CORNER) / 2)
    headings = set(filter(is_word, sheet.header or map(str, sheet.cells[0])))
    sides = [sheet.names or (), *(sheet.cells[not sheet.header :, j][:CORNER] for j in (0, 1, -1))]
    sizes = np.array([list(map(rough_size, row)) for row in rows[:, : 2 * CORNER]])
    zeros = sizes <= np.median(sizes) / 2**20
    margins = (0,) if sheet.is_array else (0, 1)
    corners = (sizes[i:, j:][:9, :9] for i in margins for j in margins)
    return (
        any(len(headings.intersection(map(str, side))) > most for side in sides)
        or len({row.argmax() for row in zeros if row.sum() == 1}) > most
        or len({sum(map(is_missing, row)) for row in rows[:9]}) > max(2, min(most, 5))
        or any(
            2 < len(c) == len(c.T) and np.ptp(c) and (np.allclose(c, c.T, atol=0) or not c.trace())
            for c in corners
        )
    )


def _square(sheet: Sheet) -> Layout:
    if sheet.height != sheet.width:
        lengths = (sheet.cells != "").sum(axis=1)
        odd = np.flatnonzero(lengths != np.median(lengths))[:1].tolist()
        raise NotATable(
            f"{counted(sheet.height, 'row')} of {counted(sheet.width, 'number')} are neither a "
            f"square nor a triangle{''.join(f'; {sheet.row(i)} has {lengths[i]}' for i in odd)}"
        )
    names, square, order = sheet.names or sheet.header, sheet.cells, list(range(sheet.width))
    notes = []
    if sheet.names and sheet.header and list(sheet.names) != list(sheet.header):
        rows, columns = sheet.names, sheet.header
        if sorted(rows) != sorted(columns):  # R heads the column of New York with New.York
            rows, columns = (
                ["".join(filter(str.isalnum, name.casefold())) for name in side]
                for side in (rows, columns)
            )
        if sorted(rows) == sorted(columns) and len(set(rows)) == len(rows):
            position = {name: j for j, name in enumerate(columns)}
            order = [position[name] for name in rows]
            square = square[:, order]
        elif sheet.lines is None and counts_rows(rows):  # a data frame's default index
            names = sheet.header
        else:
            notes.append("The columns are not named as the rows are, and are taken in their order.")
    if all(map(is_missing, square.diagonal())):
        square = square.copy()
        np.fill_diagonal(square, "0" if isinstance(square[0, -1], str) else 0)
    return Layout(
        sheet, square, lambda i, j: sheet.place(i, order[j]), names, "a square", (*notes,)
    )


def _triangle(sheet: Sheet) -> Layout | None:
    """A triangle whose other half is blank, NA or absent."""
    cells = sheet.cells
    if sheet.width < max(1, sheet.height - 1):
        return None
    blanks = [cell for cell in cells[[0, -1, -1, 0], [-1, 0, -1, 0]] if is_missing(cell)]
    if not blanks:
        return None
    filled = cells == cells  # which NaN is not
    for blank in {"", *blanks} if cells.dtype == object else ():
        filled &= cells != blank
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    m = len(rows)
    if m == 0 or m != len(columns) or rows[-1] - rows[0] >= m or columns[-1] - columns[0] >= m:
        return None
    top, left = int(rows[0]), int(columns[0])

    # Lower, upper, and upper but flush left: each by where it keeps entry (i, j) of the lower.
    lower = np.tri(m, dtype=bool)
    i, j = np.nonzero(lower)
    for mask, r, c in [(lower, i, j), (lower.T, j, i), (lower[::-1], j, i - j)]:
        if np.array_equal(mask, filled[top : top + m, left : left + m]):
            r, c = r + top, c + left
            break
    else:
        return None
    # Only the first row of a lower triangle can be empty, and only the last of an upper one.
    if m > 1 and (top + m < sheet.height if mask is lower else top > 0):
        raise NotATable(f"{sheet.row(-1 if mask is lower else 0)} has no distances")
    if cells.dtype != object and m < 3 and sheet.height == m:
        return None  # one NaN is a fault, and no shape

    entries, names = cells[r, c], _triangle_names(sheet)
    # Without a diagonal, the first name stands alone on its line, as a title does.
    lone_name = mask is lower and not sheet.header and any(map(is_word, sheet.titles[-1:]))
    if sheet.height > m or (names and len(names) > m):
        if m > 1 and not any(map(rough_size, entries[i == j])):
            raise NotATable(f"{sheet.row(0 if mask is lower else -1)} has no distances")
        with_diagonal = False
    else:
        with_diagonal = bool(names and not lone_name) or _is_diagonal(entries[i == j], entries)
    n = m if with_diagonal else m + 1
    if names and len(names) == m < n and lone_name:
        names, sheet = [sheet.titles[-1], *names], replace(sheet, titles=sheet.titles[:-1])
    if names and len(names) != n:
        raise NotATable(f"a triangle for {n} agents has {counted(len(names), 'name')}")
    i = i + (n - m)
    square = np.full((n, n), "0" if isinstance(entries[0], str) else 0, cells.dtype)
    square[i, j] = square[j, i] = entries

    def place(a: int, b: int) -> str:
        index = int(((i == max(a, b)) & (j == min(a, b))).argmax())
        return sheet.place(int(r[index]), int(c[index]))

    shape = f"a triangle {'with' if with_diagonal else 'without'} its diagonal"
    return Layout(sheet, square, place, names, shape)


def _triangle_names(sheet: Sheet) -> Sequence[str] | None:
    """Without a diagonal, one side may lack the first name, and the other the last."""
    rows, columns = (list(names or ()) for names in (sheet.names, sheet.header))
    if sheet.lines is None and counts_rows(rows):
        rows = []
    if not (rows and columns) or rows == columns:
        return rows or list(filter(None, columns)) or None
    for first, second in ((rows, columns), (columns, rows)):
        if first == second[: len(first)] or first == second[1:]:
            return second
        if first[1:] == second[:-1]:
            return [first[0], *second]
    raise NotATable("the rows and the columns of the triangle do not have the same names")


def _is_diagonal(edge: Cells, entries: Cells) -> bool:
    """Whether the long edge of a triangle is the table's diagonal: it is mostly 0. So are ones
    above smaller entries, which the check of the diagonal will call similarities."""
    sizes, sample = list(map(rough_size, edge)), list(map(rough_size, entries[:1000]))
    if 2 * sizes.count(0) > len(edge):
        return True
    if max(sizes) < max(sample) / 2**20:
        raise InputError(
            "the long edge of the triangle could be a diagonal with rounding noise, or distances; "
            "write the diagonal as zeros"
        )
    return len(edge) > 1 and set(sizes) == {1} and max(sample) == 1 > min(sample)


def condensed(sheet: Sheet) -> Layout | None:
    """One row or column of n(n - 1)/2 numbers, perhaps beside row numbers, in SciPy's order."""
    cells = sheet.cells
    if sheet.width == 2 and counts_rows(cells[:, 0]):
        cells = cells[:, 1:]
    n = (1 + math.isqrt(1 + 8 * cells.size)) // 2
    if 1 not in cells.shape or is_word(cells[0, 0]) or n * (n - 1) != 2 * cells.size:
        return None
    square, upper = np.zeros((n, n), dtype=cells.dtype), ~np.tri(n, dtype=bool)
    square[upper] = square.T[upper] = cells.ravel()

    def place(i: int, j: int) -> str:
        i, j = sorted((i, j))
        return f"entry {i * n - i * (i + 1) // 2 + j - i}"

    return Layout(sheet, square, place, None, "a condensed vector")
