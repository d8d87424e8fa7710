"""Read many cells as numbers: floats at once, and each exact value when it is asked for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from gmpy2 import mpq

from checker.errors import InputError, located
from checker.exact import Number, Scope, to_float
from checker.exact.numbers import LARGEST_FLOAT
from checker.exact.scope import MAX_DIGITS, decimal
from checker.instance.distances import Floats, Form
from checker.instance.squares import rational_squares
from checker.readers.cells import (
    is_date,
    is_decimal,
    is_expression,
    is_missing,
    narrowed,
    only,
    plainly,
)
from checker.readers.sheet import Cells, Sheet, shown

Place: TypeAlias = Callable[[int], str]

MAX_EXPRESSIONS = 20_000  # different ones, besides decimals and fractions
SMALLEST_FLOAT = 1e-300

_DOUBTFUL = re.compile(r"\([\d.,]+\)|[\d.,]+-[\d.,]*")  # an accountant's negative, or a range
_FRACTION = re.compile(r"-?[0-9]{1,500}/[1-9][0-9]{0,499}")


@dataclass(frozen=True)
class Numbers:
    """`floats[i]` is `to_float(exact(i))`. If `squared`, both are squares, with their signs."""

    floats: Floats
    exact: Callable[[int], Number]
    faithful: Callable[[], bool]  # whether equal floats are equal numbers; it takes a sort
    squared: bool = False
    decimals: list[str] | None = None  # the cells, if all are plain decimals
    form: Form = None


def read_numbers(cells: Cells, sheet: Sheet, place: Place, squares: bool = False) -> Numbers:
    """A vector of the sheet's cells. With `squares`, square roots are held as their squares."""
    cells = narrowed(cells)
    if cells.dtype != object:
        return _binary(cells.astype(float, copy=False), place)
    texts = plainly(cells.tolist(), sheet, place)
    return _decimals(texts, place) or _expressions(texts, place, squares)


def _binary(floats: Floats, place: Place) -> Numbers:
    if not (finite := np.isfinite(floats)).all():
        index = int(finite.argmin())
        raise InputError(f"{place(index)}: {_fault(str(floats[index]))}")
    clipped = _clipped(floats)
    whole = np.array_equal(clipped, floats)
    form: Form = "binary" if whole else None
    return Numbers(clipped, lambda i: mpq(floats.item(i)), lambda: whole, form=form)


def _decimals(texts: list[str], place: Place) -> Numbers | None:
    longest = max(map(len, texts))
    if longest > MAX_DIGITS or not only(b"0123456789.eE+-", "".join(texts)):
        return None
    try:
        floats = _clipped(np.fromiter(map(float, texts), float, len(texts)))
    except ValueError:
        return None
    # A float shows neither the size of these nor whether their exponents are within the limit.
    extreme = np.flatnonzero((abs(floats) < SMALLEST_FLOAT) | (abs(floats) == LARGEST_FLOAT))
    ordinary = True
    for text, index in {texts[i]: i for i in extreme[::-1].tolist()}.items():
        with located(place(index)):
            ordinary &= decimal(text) == 0

    def exact(i: int) -> mpq:
        text = texts[i]
        return (
            mpq(text) if text.lstrip("-")[0].isdigit() else decimal(text)
        )  # gmpy2 refuses +5, -.5

    short = ordinary and longest <= 15  # no two decimals of 15 digits have the same float

    def faithful() -> bool:
        if short:
            return True
        ordered = np.sort(floats)
        tied = np.flatnonzero(np.isin(floats, ordered[1:][ordered[1:] == ordered[:-1]]))
        spellings = {texts[i]: i for i in tied.tolist()}
        return len(set(map(exact, spellings.values()))) == len(np.unique(floats[tied]))

    return Numbers(floats, exact, faithful, decimals=texts, form="short decimal" if short else None)


def _expressions(texts: list[str], place: Place, squares: bool) -> Numbers:
    values: dict[str, Number] = {}
    expressions = []
    for text in dict.fromkeys(texts):
        try:
            if is_decimal(text):
                values[text] = decimal(text)
            elif _FRACTION.fullmatch(text):
                values[text] = mpq(text)
            elif is_expression(text) and not (is_date(text) or _DOUBTFUL.fullmatch(text)):
                expressions.append(text)
            else:
                raise InputError(_fault(text))
        except InputError as error:
            raise InputError(f"{place(texts.index(text))}: {error}") from None
    if len(expressions) > MAX_EXPRESSIONS:
        raise InputError(
            f"there are more different expressions than the limit of {MAX_EXPRESSIONS:,}"
        )

    roots = rational_squares(expressions) if squares else None
    if roots:
        values = {text: x * (x if x > 0 else -x) for text, x in values.items()} | roots
    else:
        scope = Scope()
        for text in expressions:
            try:
                values[text] = scope.evaluate(text)
            except InputError as error:
                raise InputError(f"{place(texts.index(text))}: {error}") from None
    # One float for each value, however it is spelled.
    of_value = {value: to_float(value) for value in set(values.values())}
    of_text = {text: of_value[value] for text, value in values.items()}
    floats = np.fromiter(map(of_text.__getitem__, texts), float, len(texts))
    faithful = len(set(of_value.values())) == len(of_value)
    return Numbers(floats, lambda i: values[texts[i]], lambda: faithful, bool(roots))


def _clipped(floats: Floats) -> Floats:
    return np.clip(floats, -LARGEST_FLOAT, LARGEST_FLOAT)


def _fault(text: str) -> str:
    if "nan" in text.lower() and is_missing(text):
        return "the value is NaN, not a number"
    if is_missing(text):
        return f"the value is missing ({shown(text)})" if text else "the value is missing"
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return "the value is infinite, and must be finite"
    if is_date(text):
        return f"{shown(text)} is a date; a spreadsheet makes one of a fraction such as 1/3"
    if _DOUBTFUL.fullmatch(text):
        return f"{shown(text)} is not one plain number; a negative one starts with a minus sign"
    return f"{shown(text)} is not a number"
