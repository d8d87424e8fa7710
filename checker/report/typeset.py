"""Mathematics that is typeset once for every output. Text enters only through escaping."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from markupsafe import escape

from checker.report import latex

NO_BREAK = "\N{NO-BREAK SPACE}"
NOTATION = ("k", "n", "q", "t")  # the numbers of clusters and of agents, the quota, and the bound


@dataclass(frozen=True)
class Math:
    text: str = ""
    html: str = ""
    svg: str = ""
    tex: str = ""

    def __add__(self, other: "Math") -> "Math":
        return Math().join([self, other])

    def __html__(self) -> str:
        return f'<span class="math">{self.html}</span>'

    def join(self, parts: Iterable["Math"]) -> "Math":
        forms = [(part.text, part.html, part.svg, part.tex) for part in parts]
        glues = self.text, self.html, self.svg, self.tex
        return Math(*map(str.join, glues, zip(*forms, strict=True)))

    def inside(self, text: str, html: str, svg: str, tex: str) -> "Math":
        """Each argument is a frame for that form, with @ where this goes."""
        forms = self.text, self.html, self.svg, self.tex
        pairs = zip((text, html, svg, tex), forms, strict=True)
        return Math(*(frame.replace("@", form) for frame, form in pairs))


def _as_is(text: str, tex: str) -> Math:
    return Math(text, str(escape(text)), str(escape(text)), tex)


def symbols(signs: str) -> Math:
    """Digits, brackets and operators of the report's own; never a user's text."""
    known = {"{": r"\{", "}": r"\}", "|": r"\mid ", ",": r",\allowbreak ", "…": "..."}
    known |= {NO_BREAK: " "} | {sign: f"{command} " for sign, command in latex.SYMBOLS.items()}
    return _as_is(signs, "".join(known.get(sign, sign) for sign in signs))


def printable(text: str) -> str:
    """For the few strings that the verifier has not already required to be."""
    return "".join(c if c.isprintable() else "?" for c in text)


def words(text: str) -> Math:
    text = printable(text)
    boxes = (word and rf"\textup{{{latex.escape(word)}}}" for word in text.split(" "))
    return _as_is(text, r"\ \allowbreak ".join(boxes))


def variable(letter: str) -> Math:
    return symbols(letter).inside("@", "<i>@</i>", '<tspan font-style="italic">@</tspan>', "@")


def name(text: str) -> Math:
    """A letter is italic, and its number a subscript, as in a paper. Other names are upright.

    A letter that the report's notation also uses is set in typewriter type.
    """
    if text in NOTATION:
        in_svg = '<tspan font-family="monospace">@</tspan>'
        return symbols(text).inside("@", "<code>@</code>", in_svg, r"\mathtt{@}")
    if not (parts := re.fullmatch(r"([A-Za-z])([0-9]{0,2})", text)):
        return words(text).inside("@", "<bdi>@</bdi>", "@", "@")
    if not parts[2]:
        return variable(text)
    return variable(parts[1]) + symbols(parts[2]).inside("@", "<sub>@</sub>", _shifted(4), "_{@}")


def _shifted(down: int) -> str:
    # Not every SVG viewer knows baseline-shift, so move, and move back on a space of no width.
    return f'<tspan dy="{down}" font-size="14">@</tspan><tspan dy="{-down}">&#8203;</tspan>'


def bracketed(inner: Math, brackets: str = "()") -> Math:
    return symbols(brackets[0]) + inner + symbols(brackets[1])


def listed(parts: Iterable[Math]) -> Math:
    return symbols(", ").join(parts)


def applied(function: Math, *arguments: Math) -> Math:
    comma = _as_is(", ", ",")  # LaTeX must not break a line here
    return function + bracketed(comma.join(arguments))


def distance(*ends: Math) -> Math:
    return applied(variable("d"), *ends)


def clustering(clusters: Iterable[Iterable[Math]]) -> Math:
    bar = symbols(" | ").inside("@", '<span class="bar">@</span>', "@", r"\,@\,")
    return bar.join(map(listed, clusters))


@cache
def expression(written: str) -> Math:
    """A number or polynomial in corecheck's own notation, such as `sqrt(1 + 3/4*2^(1/5))`."""
    if re.fullmatch(r"-?[0-9./]+|∞", written):
        return symbols(written.replace("-", "−"))
    if written.isalpha():
        return variable(written)
    from checker.report.printers import printed  # SymPy takes 0.4 s to import

    line, html, tex = printed(written)
    up, down = _shifted(-7).split("@")
    in_svg = {"{": up, "}": down} | {letter: variable(letter).svg for letter in "qtx"}
    text = line.replace("{", "^").replace("}", "")
    return Math(text, html, line.translate(str.maketrans(in_svg)), tex)
