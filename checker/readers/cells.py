"""What one cell holds, and how a spreadsheet's spelling of numbers becomes the plain one."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

import numpy as np

from checker.errors import InputError
from checker.exact.scope import MAX_BITS
from checker.exact.syntax import DECIMAL
from checker.readers.sheet import Cells, Sheet, shown

BLANK = frozenset({"", "-", "–", "—"})
MISSING = BLANK | {"?", ".", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "none", "null"}

_UNIT = r"(?: ?[%°$€£¥]| [^\W\d]{1,3})?"
_NUMERAL = re.compile(
    rf"[-+−(]?(?:[$€£¥] ?)?-?[.,]?\d[\d.,'’\s]{{0,1000}}(?:e[-+−]?\d+|/\d+)?{_UNIT}[-)]?"
    r"|[-+]?(?:inf(?:inity)?|∞)",
    re.IGNORECASE,
)
_DECIMAL = re.compile(rf"[-+]?(?>{DECIMAL})")  # atomic, or a long cell takes quadratic time
_EXPRESSION = re.compile(r"(?:\\?sqrt|\\frac|\\cdot|\\times|root\(|[-+−*×·/^(){}√\d.,\sxe])*")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}([-/.])\d\d?\2\d")


def _written_with(mark: str, separators: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<gap>[{separators}'’\s])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    return re.compile(rf"[-+−]?(?:{grouped}|[0-9]*)(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?")


_WRITTEN_WITH = {".": _written_with(".", ","), ",": _written_with(",", ".")}
_GAPS = dict.fromkeys("'’ \xa0\u2009\u202f")
_PLAIN = {
    ".": str.maketrans(_GAPS | {",": None, "−": "-"}),
    ",": str.maketrans(_GAPS | {".": None, ",": ".", "−": "-"}),
}


def is_missing(cell: object) -> bool:
    return as_text(cell).lower() in MISSING


def is_numeral(cell: object) -> bool:
    """Whether the cell is meant as a number, even if it cannot be read as one, like `5 kg`."""
    text = as_text(cell)
    return bool(_NUMERAL.fullmatch(text) or is_radical(text)) and not is_date(text)


def is_decimal(text: str) -> bool:
    return bool(_DECIMAL.fullmatch(text))


def is_radical(text: str) -> bool:
    return bool(re.search(r"sqrt|root|frac|[√^]|\*\*", text)) and is_expression(text)


def is_expression(text: str) -> bool:
    return bool(re.search(r"\b\d", text) and _EXPRESSION.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_word(cell: object) -> bool:
    return not (is_missing(cell) or is_numeral(cell))


def integers(cells: Iterable[object]) -> list[int] | None:
    """The cells as counting numbers, if all are written so."""
    found = []
    for text in map(as_text, cells):
        if not (text.isascii() and text.isdigit() and len(text) < 19):
            return None
        found.append(int(text))
    return found


def only(characters: bytes, text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, characters)


def as_text(cell: object) -> str:
    """The cell written out exactly: a float gives every digit of its binary value."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.float32 | np.float16):
        return str(Decimal(float(cell)))
    if isinstance(cell, np.longdouble) and np.isfinite(cell):
        return "/".join(map(as_text, cell.as_integer_ratio()))
    if isinstance(cell, int | np.bool_):
        if int(cell).bit_length() > MAX_BITS:
            raise InputError(f"a number is larger than the limit of {MAX_BITS} bits")
        return str(Decimal(int(cell)))
    try:
        return str(cell)
    except ValueError:  # Python refuses to print a fraction of thousands of digits
        raise InputError(f"a number is larger than the limit of {MAX_BITS} bits") from None


def plainly(texts: list[str], sheet: Sheet, place: Callable[[int], str]) -> list[str]:
    """The same cells with decimal points, and without separators of thousands."""
    joined = "\n".join(texts)
    # Where semicolons part the cells, 1.234 is as likely to be a thousand as not.
    if sheet.decimal != "," and sheet.delimiter != ";" and only(b"0123456789.eE+-/\n", joined):
        return texts
    mark = sheet.decimal or _decimal_mark(texts, joined, sheet.delimiter, place)
    if only(b"0123456789eE+-\n" + mark.encode(), joined) and joined.count("\n") < len(texts):
        return joined.replace(",", ".").split("\n")
    plain = {}
    for text in dict.fromkeys(texts):
        if _WRITTEN_WITH[mark].fullmatch(text):
            plain[text] = text.translate(_PLAIN[mark])
        elif any(pattern.fullmatch(text) for pattern in _WRITTEN_WITH.values()):
            raise InputError(
                f"{place(texts.index(text))}: {shown(text)} is not a number "
                f"when the decimal mark is {mark!r}, as it is in the other cells or in --decimal"
            )
    return [plain.get(text, text) for text in texts]


def _decimal_mark(
    texts: list[str], joined: str, delimiter: str, place: Callable[[int], str]
) -> str:
    """The mark of the first cell that can be read in one way only."""
    if "," not in joined and (delimiter != ";" or "." not in joined):
        return "."
    doubtful = None
    for index, text in enumerate(texts):
        if "," in text or "." in text:
            marks = [mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None:
                doubtful = index
    if doubtful is not None:
        raise InputError(
            f"{place(doubtful)}: in {shown(texts[doubtful])} the mark could be a decimal one or "
            "a separator of thousands; give the decimal mark: --decimal . or --decimal ,"
        )
    return "."


def narrowed(cells: Cells) -> Cells:
    """The cells as floats if that changes no value, and otherwise as text."""
    kinds = set(map(type, cells.flat)) if cells.dtype == object else {cells.dtype.type}
    if kinds <= {str}:
        return cells
    if all(issubclass(kind, float | np.float32 | np.float16) for kind in kinds):
        return cells if cells.dtype != object else cells.astype(float)
    if all(issubclass(kind, float | int | np.integer | np.bool_) for kind in kinds):
        with np.errstate(invalid="ignore"):
            if not ((cells > 2**53) | (cells < -(2**53))).any():
                return cells.astype(float)
    return np.array(list(map(as_text, cells.flat)), dtype=object).reshape(cells.shape)
