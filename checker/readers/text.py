"""Split delimited text into a sheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from checker.errors import InputError
from checker.readers.cells import is_numeral, is_word
from checker.readers.sheet import MAX_CELLS, Sheet, require_size, shown

MAX_LINES = 1_000_000
DELIMITERS = "\t;,|"
SAMPLE = 40  # the lines that decide the delimiter and the titles

_COMMENT = re.compile(r'\s*(?:[#%]{1,2}(?: |$)|"[#%]{1,2} (?:[^"]|"")*+"[\s,;|"]*$)')
_UNBROKEN = re.compile(r"[^ \t]+")
_QUOTED = re.compile(r'"[^"]*"')


def split_text(text: str, decimal: str | None = None, header: bool | None = None) -> Sheet:
    """The cells, stripped, without comments, titles, empty rows or empty margins."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"there are more lines than the limit of {MAX_LINES:,}")
    if "\0" in text:
        raise InputError("the file is not UTF-8 text; save it as UTF-8")
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):  # Excel's own hint
        delimiter, lines[0] = declared[1], ""
    else:
        delimiter = _delimiter(lines, decimal)

    if delimiter != " " and text.count(delimiter) > MAX_CELLS:
        raise InputError(f"there are more cells than the limit of {MAX_CELLS:,}")

    numbers: list[int] = []
    rows: list[list[str]] = []
    comments: list[int] = []
    width = 0
    for number, row in _records(lines, delimiter):
        if row is None:
            comments.append(number)
            continue
        while row and not row[-1]:
            row.pop()
        if row:
            numbers.append(number)
            rows.append(row)
            width = max(width, len(row))
            require_size(len(rows), width)
    require_size(len(rows), width)

    counts_rows = len(rows) > 2 and rows[0] == [str(len(rows) - 1)] and is_word(rows[1][0])
    above = (
        _titles(rows[counts_rows:SAMPLE], delimiter) + counts_rows
    )  # PHYLIP starts with that count
    titles = tuple(" ".join(filter(None, row)) for row in rows[:above])
    rows = rows[above:]
    cells = np.empty((len(rows), max(map(len, rows))), dtype=object)
    for i, row in enumerate(rows):
        cells[i] = row + [""] * (cells.shape[1] - len(row))
    margin = next(j for j, column in enumerate(cells.T) if any(column))
    sheet = Sheet(cells[:, margin:], lines=numbers[above:], titles=titles, first_column=margin + 1)
    _require_points_or_commas(sheet, delimiter, decimal)
    for number in comments if delimiter != " " else ():
        if _could_be_row(lines[number - 1], delimiter, rows, number < numbers[above], header):
            raise InputError(
                f"line {number}: {shown(lines[number - 1])} could be a comment or a row; "
                "delete it, or put its first cell in quotation marks"
            )
    return replace(sheet, delimiter=delimiter, decimal=decimal, comments=comments)


def _could_be_row(
    comment: str, delimiter: str, rows: list[list[str]], on_top: bool, header: bool | None
) -> bool:
    """Whether it has as many cells as the last row, and numbers in the same places."""
    unquoted = _QUOTED.sub(lambda cell: cell[0][1:-1].replace(delimiter, ""), comment)
    cells = unquoted.rstrip(delimiter + " ").split(delimiter)
    if len(cells) == 1 or len(cells) != len(rows[-1]):
        return False
    numerals = list(map(is_numeral, cells[1:]))
    if on_top and not any(numerals):  # as NumPy writes a header; --header would take a row instead
        return bool(header) and all(map(is_numeral, rows[0][1:]))
    return numerals == list(map(is_numeral, rows[-1][1:]))


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """The first delimiter that half of the lines have, outside quotes. A space is the last."""
    filled = (line for line in lines if line.strip() and not _COMMENT.match(line))
    sample = [_QUOTED.sub("''", line) for _, line in zip(range(SAMPLE), filled, strict=False)]
    having = {mark: sum(mark in line.strip() for line in sample) for mark in DELIMITERS}
    if decimal == "," and not any('"' in line for line in lines[:SAMPLE]):
        having[","] = 0  # a decimal comma can be the delimiter too only outside quoted numbers
    if having[","] > having[";"] and not any(re.search(r"; ?-?\d", line) for line in sample):
        having[";"] = 0  # they are part of some text
    return next((mark for mark, n in having.items() if n and 2 * n >= len(sample)), " ")


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each line's number and cells; a comment has none."""
    remaining = enumerate(lines, 1)
    for number, line in remaining:
        if _COMMENT.match(line):
            yield number, None
            continue
        if '"' in line:
            spaced = line.replace("\t", " ").strip() if delimiter == " " else line
            row = _quoted(spaced, (more for _, more in remaining), delimiter, number)
        elif delimiter == " ":
            # A space that does not break is part of its cell.
            row = line.split(None, MAX_CELLS) if line.isascii() else _UNBROKEN.findall(line)
        else:
            row = line.split(delimiter)
        # Most large files have nothing to strip, and looking is far quicker than stripping.
        tidy = line.isascii() and not any(c in line for c in ' \t"' if c != delimiter)
        yield number, row if tidy else [cell.strip() for cell in row]


def _quoted(line: str, more: Iterator[str], delimiter: str, number: int) -> list[str]:
    """One record. If it runs over several lines, its quotes must be exactly right."""
    taken = [line + "\n"]

    def source() -> Iterator[str]:
        yield taken[0]
        for further in more:
            taken.append(further + "\n")
            yield taken[-1]

    try:
        row = next(csv.reader(source(), delimiter=delimiter, skipinitialspace=True))
        if any("\n" in cell for cell in row):
            row = next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
    except (csv.Error, ValueError):
        raise InputError(
            f"line {number}: a quotation mark is not closed where it should be"
        ) from None
    return [cell.replace("\n", " ") for cell in row]


def _titles(rows: list[list[str]], delimiter: str) -> int:
    """A title is one cell of text above wider rows, or words that cannot be their header."""
    filled = [[cell for cell in row if cell] for row in rows]
    for i, row in enumerate(filled[:-1]):
        below = max(map(len, filled[i + 1 :]))
        shorter, longer = len(row) < below - 1, len(row) > below and delimiter == " "
        headed = not any(map(is_numeral, filled[i + 1]))
        words = (shorter and delimiter == " ") or ((shorter or longer) and headed)
        if below == 1 or not is_word(row[0]):
            return i
        if len(row) > 1 and not (words and (headed or not any(map(is_numeral, row)))):
            return i
    return len(rows) - 1


def _require_points_or_commas(sheet: Sheet, delimiter: str, decimal: str | None) -> None:
    """One word above lines such as 1,5 is more likely the header of one column than a title."""
    if delimiter == "," and not decimal and sheet.width == 2 and sheet.titles:
        lines = [",".join(row) for row in sheet.cells[:SAMPLE]]
        if all(re.fullmatch(r"-?\d+,\d*", line) for line in lines):
            raise InputError(
                f"{sheet.row(0)}: below the single heading {shown(sheet.titles[-1])}, {lines[0]} "
                "could be one number or two; give the decimal mark: --decimal , or --decimal ."
            )
