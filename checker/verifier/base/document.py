"""Strict access to a JSON document: whatever is not expected is rejected."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NoReturn

MAX_COUNT_DIGITS = 40

Record = dict[str, object]


class Rejected(Exception):
    """The certificate does not prove its claim."""


class Unreadable(Rejected):
    """The certificate cannot be read at all, so nothing is known about its claim."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise Rejected(message)


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Name the place in any rejection raised within."""
    try:
        yield
    except Rejected as error:
        raise type(error)(f"{place}: {error}") from None


def parse(source: str) -> object:
    try:
        return json.loads(
            source, object_pairs_hook=_without_repeats, parse_float=_float, parse_constant=_float
        )
    except json.JSONDecodeError as error:
        raise Unreadable(f"not JSON: {error}") from None
    except ValueError:
        raise Rejected("an integer has too many digits") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> Record:
    found: Record = {}
    for key, value in pairs:
        require(key not in found, f"the key {key!r} is repeated")
        found[key] = value
    return found


def _float(literal: str) -> NoReturn:
    raise Rejected(f"{literal} is a float; numbers are integers or exact strings")


def mapping(value: object, where: str) -> Record:
    if not isinstance(value, dict):
        raise Rejected(f"{where} must be an object")
    return value


def record(
    value: object, where: str, required: Collection[str] = (), optional: Collection[str] = ()
) -> Record:
    found = mapping(value, where)
    for key in required:
        require(key in found, f"{where} lacks {key!r}")
    for key in found:
        require(key in required or key in optional, f"{where} has the unknown field {key!r}")
    return found


def items(value: object, where: str, length: int | None = None) -> list[object]:
    if not isinstance(value, list):
        raise Rejected(f"{where} must be a list")
    require(length in (None, len(value)), f"{where} must have {length} entries, not {len(value)}")
    return value


def any_integer(value: object, where: str, least: int | None = None) -> int:
    if type(value) is not int:  # not isinstance, for which True is an integer
        raise Rejected(f"{where} must be an integer")
    if least is not None and value < least:
        raise Rejected(f"{where} must be at least {least}")
    return value


def integer(value: object, where: str, least: int | None = 0) -> int:
    """A count or an index, as opposed to a scaled distance or coordinate."""
    found = any_integer(value, where, least)
    require(abs(found) < 10**MAX_COUNT_DIGITS, f"{where} has over {MAX_COUNT_DIGITS} digits")
    return found


def boolean(value: object, where: str) -> bool:
    if not isinstance(value, bool):
        raise Rejected(f"{where} must be true or false")
    return value


def is_printable(line: str) -> bool:
    """Some scripts need the zero-width joiner and non-joiner within a word."""
    return line.replace("\u200c", "").replace("\u200d", "").isprintable()


def text(value: object, where: str) -> str:
    """One printable line, so that no name can pass for a line of the verifier's own."""
    if not (isinstance(value, str) and value and is_printable(value)):
        raise Rejected(f"{where} must be a line of printable text")
    return value


def free_text(value: object) -> None:
    """Words for the reader. Only their form is checked, and nothing rests on them."""
    for key, words in mapping(value, "free_text").items():
        for line in items(words, f"free_text {key!r}"):
            text(line, f"free_text {key!r}")
