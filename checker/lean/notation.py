"""Lean's notation for lists, numbers and comments."""

import json
from collections.abc import Iterable
from fractions import Fraction
from textwrap import indent

from checker.verifier.base.arithmetic import spell_rational


def inline(entries: Iterable[object]) -> str:
    return f"[{', '.join(map(str, entries))}]"


def stacked(entries: Iterable[object]) -> str:
    """A list with each entry on its own lines."""
    return "[\n" + indent(",\n".join(map(str, entries)), "  ") + "]"


def structure(fields: dict[str, object]) -> str:
    """The body of a `where`, or of braces."""
    return indent("\n".join(f"{name} := {value}" for name, value in fields.items()), "  ")


def comment(label: str, names: Iterable[str]) -> str:
    """A user's names, kept to one line comment, where nothing in them is read as Lean."""
    quoted = (json.dumps(name, ensure_ascii=not name.isprintable()) for name in names)
    return f"-- {label} {', '.join(quoted)}"


def fraction(written: str) -> str:
    """A decimal as a fraction that shows its digits. An ordered field has no decimal notation."""
    whole, point, places = written.partition(".")
    if point:
        return f"{(whole + places).lstrip('0')}/1{'0' * len(places)}"
    return spell_rational(Fraction(written))
