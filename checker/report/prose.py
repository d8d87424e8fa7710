"""Sentences with mathematics in them, for LaTeX and HTML alike."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, zip_longest
from string import ascii_letters
from typing import TypeAlias

from markupsafe import escape

from checker.report import latex
from checker.report.typeset import NO_BREAK, Math, symbols, variable, words

Piece: TypeAlias = "Prose | Math | str"

UNION = symbols(" \N{UNION} ")


@dataclass(frozen=True)
class Prose:
    pieces: tuple[Math | str, ...] = ()

    def __bool__(self) -> bool:
        return any(self.pieces)

    def __html__(self) -> str:
        return "".join(map(escape, self.pieces))

    @property
    def text(self) -> str:
        return self.math.text

    @property
    def math(self) -> Math:
        """All of it as one formula."""
        return Math().join(
            words(x.replace(NO_BREAK, " ")) if isinstance(x, str) else x for x in self.pieces
        )

    @property
    def tex(self) -> str:
        runs = (list(run) for _, run in groupby(self.pieces, type))
        written = "".join(
            latex.escape("".join(map(str, run)))
            if isinstance(run[0], str)
            else f"${Prose(tuple(run)).math.tex}$"
            for run in runs
        )
        return written.replace("...$.", r"\ldots$")  # a decimal that ends a sentence


@dataclass(frozen=True)
class Paragraph:
    body: Prose
    heading: str = ""
    depth: int = 0  # 0 for a part of the proof, 1 for a case, 2 for a case within that

    @property
    def tex(self) -> str:
        style = r"\emph" if self.depth else r"\medskip\noindent\textbf"
        start = f"{style}{{{latex.escape(self.heading)}}} " if self.heading else ""
        return textwrap.fill(
            start + self.body.tex, 100, break_long_words=False, break_on_hyphens=False
        )


def case_label(number: Iterable[int]) -> str:
    return f"Case {'.'.join(map(str, number))}"


def prose(*pieces: Piece) -> Prose:
    nested = (piece.pieces if isinstance(piece, Prose) else [piece] for piece in pieces)
    return Prose(tuple(piece for own in nested for piece in own if piece))


def say(sentence: str, *values: Piece) -> Prose:
    """Put the values in place of each {}, in a sentence of our own. $...$ holds mathematics."""
    pieces: list[Piece] = []
    for part, value in zip_longest(sentence.split("{}"), values, fillvalue=""):
        for place, run in enumerate(part.split("$")):
            pieces += map(_symbol, run) if place % 2 else [run]
        pieces.append(value)
    return prose(*pieces)


def _symbol(character: str) -> Math:
    return variable(character) if character in ascii_letters else symbols(character)


def joined(parts: Iterable[Piece], glue: str = " ") -> Prose:
    spaced = [piece for part in parts if part for piece in (glue, part)]
    return prose(*spaced[1:])


def series(parts: Iterable[Piece], conjunction: str = "and") -> Prose:
    """Such as "A, B and C"."""
    items = list(parts)
    return joined([joined(items[:-1], ", "), *items[-1:]], f" {conjunction} ")


def none_of(parts: Iterable[Piece]) -> Prose:
    """Two things or more."""
    items = list(parts)
    return say("neither {} nor {}", *items) if len(items) == 2 else say("none of {}", series(items))
