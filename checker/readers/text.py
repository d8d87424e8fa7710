"""Split delimited text into a sheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from checker.errors import InputError
from checker.readers.cells import is_numeral, is_word
from checker.readers.sheet import Sheet, require_size, shown

MAX_LINES = 2_000_000
DELIMITERS = "\t;|,"
SAMPLE = 40  # the lines that decide the delimiter and the titles

_COMMENT = re.compile(r'\s*"?[#%]+(?: |$)')
_QUOTED = re.compile(r'"[^"]*"')


def split_text(text: str, decimal: str | None = None) -> Sheet:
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

    numbers: list[int] = []
    rows: list[list[str]] = []
    width = 0
    for number, row in _records(lines, delimiter):
        while row and not row[-1]:
            row.pop()
        if row:
            numbers.append(number)
            rows.append(row)
            width = max(width, len(row))
            require_size(len(rows), width)
    require_size(len(rows), width)

    above = _titles(rows[:SAMPLE])
    titles = tuple(" ".join(filter(None, row)) for row in rows[:above])
    rows = rows[above:]
    cells = np.empty((len(rows), max(map(len, rows))), dtype=object)
    for i, row in enumerate(rows):
        cells[i] = row + [""] * (cells.shape[1] - len(row))
    margin = next(j for j, column in enumerate(cells.T) if any(column))
    sheet = Sheet(cells[:, margin:], lines=numbers[above:], titles=titles, first_column=margin + 1)
    _require_points_or_commas(sheet, delimiter, decimal)
    return replace(sheet, delimiter=delimiter, decimal=decimal)


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """The first delimiter that half of the lines have, outside quotes. A space is the last."""
    filled = (line for line in lines if line.strip() and not _COMMENT.match(line))
    sample = [_QUOTED.sub("''", line) for _, line in zip(range(SAMPLE), filled, strict=False)]
    for delimiter in DELIMITERS:
        quoted_commas = any('"' in line for line in lines[:SAMPLE])
        if delimiter == decimal and not quoted_commas:
            continue
        having = sum(delimiter in line.strip() for line in sample)
        if having and 2 * having >= len(sample):
            return delimiter
    return " "


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    remaining = enumerate(lines, 1)
    for number, line in remaining:
        if _COMMENT.match(line):
            continue
        if delimiter == " ":
            line = line.replace("\t", " ").strip()
        if '"' in line:
            row = _quoted(line, (more for _, more in remaining), delimiter, number)
        else:
            row = line.split(None if delimiter == " " and line.isascii() else delimiter)
        if not line.isascii() or (delimiter != " " and " " in line) or '"' in line:
            row = [cell.strip() for cell in row if cell or delimiter != " " or '"' in line]
        elif delimiter != "\t" and "\t" in line:
            row = [cell.strip() for cell in row]
        yield number, row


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


def _titles(rows: list[list[str]]) -> int:
    """A title starts with a word, and stands above a table that is wider."""
    filled = [[cell for cell in row if cell] for row in rows]
    for i, row in enumerate(filled[:-1]):
        below = max(map(len, filled[i + 1 :]))
        # A header may lack one cell, and a row of a triangle goes on with numbers.
        prose = len(row) < below - 1 and not any(map(is_numeral, row)) and is_word(row[0])
        if not (below > 1 and (prose or (len(row) == 1 and is_word(row[0])))):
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
