"""Decide whether the first row of a file of points is a header."""

from itertools import pairwise

from checker.errors import InputError
from checker.readers.cells import integers, is_numeral, is_word
from checker.readers.columns import IDENTIFIER, SAMPLE, could_name, holds_numbers
from checker.readers.sheet import Cells, Sheet, shown
from checker.words import listed


def take_header(sheet: Sheet) -> Sheet:
    """A header that is one cell short, above a first column of names, is R's."""
    left, right = sheet.cells[1:, 0], sheet.cells[1:, -1]
    short = sheet.cells[0, 0] != "" and sheet.cells[0, -1] == "" and all(right != "")
    if short and sheet.cells[0, -2] != "" and could_name(left):
        return sheet.with_header(over_names=False)
    if short and holds_numbers(right):
        raise InputError(
            f"{sheet.row(1)} has more cells than the header; "
            "a number with a comma in it needs quotes, or semicolons between the cells"
        )
    return sheet.with_header()


def has_header(sheet: Sheet) -> bool:
    """A header has words above the columns of numbers. One of numbers has to be declared."""
    if sheet.height == 1:
        return False
    top, below = sheet.cells[0], sheet.cells[1:]
    numeric = [j for j in range(sheet.width) if holds_numbers(below[:, j])]
    words = [j for j in numeric if is_word(top[j])]
    numerals = [j for j in numeric if is_numeral(top[j])]
    if not numerals:
        return bool(words)
    regular = _is_progression(top[numerals])
    if IDENTIFIER.fullmatch(top[0]) or (regular and "" in (top[0], top[-1])):
        return True
    if words:
        j = words[0]
        raise InputError(
            f"{sheet.place(0, j)}: {shown(top[j])} is not a number, though others in its row are; "
            "if the row names the columns, say --header"
        )
    rest = below[:SAMPLE, numerals]
    unlike = len(numerals) > 2 and len(rest) > 2 and not any(map(_is_progression, rest))
    default = integers(top[numerals]) == list(range(len(numerals))) and len(rest) > 2
    if (regular and unlike) or (default and not any(integers([cell]) for cell in rest.flat)):
        raise InputError(
            f"{sheet.row(0)}: {listed([str(top[j]) for j in numerals], 4)} could be the names of "
            "the columns, or a point; say --header or --no-header"
        )
    return False


def _is_progression(cells: Cells) -> bool:
    """Such as 0, 1, 2 or 1990, 1995, 2000."""
    numbers = integers(cells)
    if numbers is None:
        return False
    steps = {b - a for a, b in pairwise(numbers)}
    return len(steps) <= 1 and min(steps, default=1) > 0
