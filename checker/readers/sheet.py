"""A rectangle of cells that knows where each came from, and the rule that finds its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from checker.errors import InputError
from checker.readers.cells import (
    SAMPLE,
    Cells,
    holds_numbers,
    integers,
    is_numeral,
    is_word,
    name_of,
    rough_size,
    shown,
)
from checker.readers.options import Columns, Question
from checker.words import listed

MAX_CELLS = 26_000_000


@dataclass(frozen=True)
class Sheet:
    cells: Cells
    header: Sequence[str] | None = None
    names: Sequence[str] | None = None  # of the rows
    lines: Sequence[int] | None = None  # of the rows, in a text file
    titles: tuple[str, ...] = ()  # the lines above the data
    comments: Sequence[int] = ()  # the lines skipped as such
    first_column: int = 1
    delimiter: str = ""
    decimal: str | None = None

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def is_array(self) -> bool:
        return self.lines is None and self.header is None

    def heading(self, j: int) -> str:
        return self.header[j] if self.header else ""

    def row(self, i: int) -> str:
        if self.lines is not None:
            return f"line {self.lines[i]}"
        return f"row {i + 1}" + (f" ({shown(self.names[i])})" if self.names else "")

    def column(self, j: int) -> str:
        name = f" ({shown(self.heading(j))})" if self.heading(j) else ""
        return f"column {self.first_column + j}{name}"

    def columns(self, chosen: Sequence[int]) -> str:
        words = [self.heading(j) or str(self.first_column + j) for j in chosen]
        return f"column{'s' * (len(chosen) > 1)} {listed([shown(w)[1:-1] for w in words])}"

    def place(self, i: int, j: int) -> str:
        return f"{self.row(i)}, {self.column(j)}"

    def with_header(self) -> "Sheet":
        """The first row becomes the header. R writes no heading above the names of the rows."""
        if self.height == 1:
            raise InputError("there is a header, and no data below it")
        header = list(map(name_of, self.cells[0]))
        if self.width > 1 and header[0] and header[-2] and not header[-1]:
            header = ["", *header[:-1]]
        lines = self.lines and self.lines[1:]
        return replace(self, cells=self.cells[1:], header=header, lines=lines)

    def with_names(self) -> "Sheet":
        """The first column becomes the names of the rows."""
        names, header = list(map(name_of, self.cells[:, 0])), self.header and self.header[1:]
        rest = replace(self, cells=self.cells[:, 1:], first_column=self.first_column + 1)
        return replace(rest, header=header, names=names)

    def select(self, columns: Columns) -> list[int]:
        """Columns by name, by position counted from 1, or by a range of positions."""
        if isinstance(columns, str) and columns not in (self.header or ()):
            columns = columns.split(",")
        items = columns if hasattr(columns, "__iter__") and not isinstance(columns, str) else None
        chosen = [j for x in ([columns] if items is None else items) for j in self._at(str(x))]
        for j, times in Counter(chosen).items():
            if times > 1:
                raise InputError(f"{self.column(j)} is chosen twice")
        if not chosen:
            raise InputError("no column is chosen")
        return chosen

    def _at(self, item: str) -> Sequence[int]:
        named = [j for j, name in enumerate(self.header or ()) if name == item.strip()]
        if len(named) > 1:
            raise InputError(f"{len(named)} columns are named {shown(item)}; choose by position")
        first, last = self.first_column, self.first_column + self.width - 1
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
            names = f", or named {listed(list(map(shown, self.header)))}" if self.header else ""
            raise InputError(
                f"there is no column {shown(item)}; they are numbered {first} to {last}{names}"
            )
        return named


def is_header(top: Sequence[str] | Cells, below: Cells) -> bool | None:
    """A header has words above the columns of numbers. None if the row could be either: it has
    both words and numbers there, or numbers that rise as headings do and as the data does not."""
    numeric = [j for j in range(min(len(top), SAMPLE)) if holds_numbers(below[:, j])]
    words = {j for j in numeric if is_word(top[j]) or _ends_in_letter(top[j], below[0, j])}
    numerals, has_words = [j for j in numeric if is_numeral(top[j]) and j not in words], bool(words)
    if not numerals:
        return has_words
    first, *rest = ([rough_size(row[j]) for j in numerals] for row in [top, *below[:SAMPLE]])
    if first == [len(below), len(top)]:  # the size of the data
        return None
    if has_words or any(a >= b for a, b in pairwise(first)):
        return None if has_words else False
    if [top[j] for j in numerals] == list(
        map(str, range(len(first)))
    ):  # as pandas numbers its columns
        if top[0] == "" or (top[-1] == "" and len(first) > 1):
            return True
        return None if first[1:] or integers(below[:SAMPLE, numerals[0]]) is None else False
    even = [len({b - a for a, b in pairwise(row)}) == 1 for row in [first, *rest]]
    steps = len(first) > 2 and even[0] and 2 * sum(even[1:]) < len(rest)
    columns = zip(first, zip(*rest, strict=True), strict=True)
    far = all(not 2 * min(own) - max(own) <= x <= 2 * max(own) - min(own) for x, own in columns)
    return None if len(first) > 1 and len(rest) > 2 and (steps or far) else False


def _ends_in_letter(heading: str, cell: object) -> bool:
    """As 24h does, above a plain number."""
    return is_numeral(heading) and heading[-1].isalpha() and not str(cell)[-1:].isalpha()


def headed(sheet: Sheet, header: bool | None) -> Sheet:
    """The sheet of a text file with its header, if it has one."""
    if sheet.lines is None or (header is None and sheet.height == 1):
        return sheet
    if header is None and (header := is_header(sheet.cells[0], sheet.cells[1:])) is None:
        raise Question(
            f"{sheet.row(0)} ({listed(list(map(shown, sheet.cells[0])), 4)}) could be a header",
            {"if it names the columns": {"header": True}, "if it is data": {"header": False}},
            {"header": not all(map(is_numeral, sheet.cells[0, 1:])) or is_word(sheet.cells[0, 0])},
        )
    return sheet.with_header() if header else sheet


def require_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"{height:,} rows of {width:,} cells are more than the limit of {MAX_CELLS:,} cells"
        )
    if not height * width:
        raise InputError("there is no data")


def numbered(n: int) -> list[str]:
    """The names of agents that have none."""
    return [str(i) for i in range(1, n + 1)]
