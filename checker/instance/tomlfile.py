"""Typed access to a TOML file, with errors that name the key."""

import difflib
import tomllib
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError, located
from checker.files import read_text
from checker.verifier.base.document import is_printable

MAX_TOML_BYTES = 10_000_000


@dataclass(frozen=True)
class Entry:
    """A value in a TOML file, and the key that leads to it."""

    value: object
    key: str

    @staticmethod
    def read(path: Path) -> "Entry":
        source = read_text(path, MAX_TOML_BYTES)
        try:
            # A decimal stays text, so that it means exactly what is written.
            return Entry(tomllib.loads(source, parse_float=_Decimal), f"{path}:")
        except ValueError as error:
            raise InputError(f"{path}: not valid TOML: {error}") from None
        except RecursionError:
            raise InputError(f"{path}: its tables or lists are nested too deeply") from None

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.key.removesuffix(':')}: {cause}")

    def located(self) -> AbstractContextManager[None]:
        return located(self.key.removesuffix(":"))

    def table(self) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict):
            raise self.error("this must be a table")
        joint = " " if self.key.endswith(":") else "."
        return {key: Entry(value, f"{self.key}{joint}{key}") for key, value in self.value.items()}

    def fields(self, required: Collection[str], optional: Collection[str]) -> dict[str, "Entry"]:
        found, known = self.table(), [*required, *optional]
        for key, entry in found.items():
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                hint = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known)}"
                raise entry.error(f"unknown key; {hint}")
        for key in required:
            if key not in found:
                raise self.error(f"the key {key!r} is missing")
        return found

    def __iter__(self) -> Iterator["Entry"]:
        if not isinstance(self.value, list):
            raise self.error("this must be a list")
        return (Entry(value, f"{self.key}[{i}]") for i, value in enumerate(self.value, 1))

    def one_or_more(self) -> list["Entry"]:
        return list(self) if isinstance(self.value, list) else [self]

    def _line(self) -> str:
        """The string on one line, however it is wrapped in the file."""
        if not isinstance(self.value, str):
            raise self.error("this must be text in quotes")
        return " ".join(self.value.split())

    def text(self) -> str:
        line = self._line()
        if not (line and is_printable(line)):
            raise self.error("this is empty, or has an unprintable character")
        return line

    def prose(self) -> list[str]:
        """Free text, as lines that a certificate can hold: none empty, and nothing unprintable."""
        lines = ("".join(filter(is_printable, entry._line())) for entry in self.one_or_more())
        return list(filter(None, lines))

    def verbatim(self) -> str:
        """A name or a path, whose spaces matter."""
        self.text()
        return str(self.value)

    def expression(self) -> str:
        if isinstance(self.value, _Decimal):
            return self.value.written.replace("_", "")
        if type(self.value) is int and self.value.bit_length() < 10_000:
            return str(self.value)
        if not isinstance(self.value, str):
            raise self.error("this must be a number, or an expression in quotes")
        return self.value

    def integer(self) -> int:
        if type(self.value) is not int or not 1 <= self.value < 2**63:
            raise self.error("this must be a positive integer")
        return self.value

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.error("this must be true or false")
        return self.value


@dataclass(frozen=True)
class _Decimal:
    written: str
