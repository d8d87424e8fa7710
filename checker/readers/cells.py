"""What a cell holds, and what a column holds."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from checker.errors import InputError
from checker.exact.scope import MAX_BITS
from checker.verifier.base.document import is_printable

Cells: TypeAlias = NDArray[Any]  # numbers of one NumPy type, or objects: str, float and int

SAMPLE = 200  # cells, which decide whether a column holds numbers
MISSING = {"", *"-–—?.", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "none", "null"}
# A spreadsheet writes these in its own language.
TRUTH = dict.fromkeys(("true", "wahr", "vrai", "verdadero"), "1")
TRUTH |= dict.fromkeys(("false", "falsch", "faux", "falso"), "0")

DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}([-/.])\d\d?\2\d")
EXPRESSION = re.compile(
    r"(?=.*?\b\d)(?:\\?sqrt|\\frac|\\cdot|\\times|root\(|[-+−*×·/^(){}√\d.,\sxe])*+"
)
_NUMERAL = re.compile(
    r"[-+−(\[#'$€£¥.,\s]{0,4}\d[\d.,;'’\s]*+(?:e[-+−]?\d+|/\d+)?(?:[^\W\d]|[/%°$€£¥]){0,6}"
    r"(?:(?<=m)[23])?[-)\]*]{0,2}|[<>] ?[\d.,]+|[-+]?(?:inf(?:inity)?|∞)|" + "|".join(TRUTH),
    re.IGNORECASE,
)


def as_text(cell: object) -> str:
    """The cell written out exactly: a float gives every digit of its binary value."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.float32 | np.float16):
        return str(Decimal(float(cell)))
    if isinstance(cell, np.longdouble) and np.isfinite(cell):
        return "/".join(map(as_text, cell.as_integer_ratio()))
    try:
        return str(int(cell) if isinstance(cell, int | np.bool_) else cell)
    except ValueError:  # Python refuses to print thousands of digits
        raise InputError(f"a number is larger than the limit of {MAX_BITS} bits") from None


def name_of(cell: object) -> str:
    """A name has single ordinary spaces, and no invisible mark but the joiners of its script."""
    name = " ".join(str(cell).split())
    if name.isprintable():
        return name
    return "".join(c for c in name if is_printable(c) or unicodedata.category(c) != "Cf").strip()


def shown(cell: object) -> str:
    """A cell as a message quotes it: short, and on one line."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def is_missing(cell: object) -> bool:
    return as_text(cell).lower() in MISSING


def is_numeral(cell: object) -> bool:
    """Whether the cell is meant as a number, even if it cannot be read as one, like `5 kg`."""
    text = as_text(cell)
    is_radical = re.search(r"sqrt|root|frac|[√^]|\*\*", text) and EXPRESSION.fullmatch(text)
    return bool(_NUMERAL.fullmatch(text) or is_radical) and not DATE.fullmatch(text)


def is_word(cell: object) -> bool:
    return not (is_missing(cell) or is_numeral(cell))


def rough_size(cell: object) -> float:
    """The absolute value of a decimal; anything else counts as neither 0 nor 1."""
    try:
        return abs(float(as_text(cell).replace(",", ".")))
    except ValueError:
        return 0.5


def holds_numbers(column: Cells) -> bool:
    """Whether at least half of the different values are numerals, so that any other is a fault."""
    if column.dtype != object or all(map(is_numeral, column[:: len(column) // 16 + 1])):
        return len(column) > 0
    sample = set(column[:: len(column) // SAMPLE + 1])
    if not any(map(is_numeral, sample)):
        sample = set(column)
    numerals = sum(map(is_numeral, sample))
    return numerals > 0 and (2 * numerals >= len(sample) or numerals >= sum(map(is_word, sample)))


def integers(cells: Iterable[object]) -> list[int] | None:
    """The cells as whole numbers from 0 up, if all are such."""
    found = []
    for text in map(as_text, cells):
        if not (number := re.fullmatch(r"([0-9]{1,30})(?:[.,]0+(?:e\+00)?)?", text)):
            return None
        found.append(int(number[1]))
    return found


def is_consecutive(cells: Iterable[object]) -> bool:
    """Whether the cells are a run of whole numbers, each once, in any order."""
    numbers = sorted(integers(cells) or ())
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def counts_rows(cells: Iterable[object]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    numbers = integers(cells) or [2]
    return numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def could_identify(column: Cells, others: Iterable[Cells], is_first: bool) -> bool:
    """Whether a column could be the rows' identifiers: whole numbers, all different, that are
    consecutive, or stand apart from the other columns and come first or are long codes."""
    numbers = integers(column) if len(set(column)) == len(column) else None
    if numbers is None or not 3 <= len(numbers) == len(set(numbers)):
        return False
    low, high = min(numbers), max(numbers)
    rest = [integers(other[:SAMPLE]) for other in others]
    apart = any(own is None or max(own) < low or high < min(own) for own in rest)
    if len(rest) < 2:  # one coordinate is seldom all that there is
        suspect = is_first and high >= 1000 and apart
    elif is_first:
        suspect = apart and (high >= 100 or None in rest)
    else:
        suspect = apart and len(str(low)) == len(str(high)) >= 4 and any(x % 10 for x in numbers)
    return suspect or high - low < len(numbers)
