"""The instance as tables: its distances, and its points."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from checker.report.latex import LAST_ACCENTED
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, applied, name
from checker.verifier.base.arithmetic import Number, rational

MAX_SITES = 30
MAX_DIMENSION = 4


@dataclass(frozen=True)
class Block:
    """Some columns of the table below its diagonal. A row stops at the diagonal."""

    columns: list[Math]
    rows: list[tuple[Math, list[Quantity]]]


def distance_blocks(subject: Subject, width: int) -> list[Block]:
    """The table, cut into blocks that are at most about `width` characters wide."""
    names, row = subject.space.names, subject.space.geometry.row
    if len(names) > MAX_SITES:
        return []
    lengths = [[subject.length(key) for key in row(i)[:i]] for i in range(len(names))]
    groups: list[list[int]] = []
    room = 0
    for j in range(len(names) - 1):
        cells = (_characters(x) for own in lengths for x in own[j : j + 1])
        needed = 2 + max(_name_width(names[j]), *cells)
        if needed > room:
            groups.append([])
            room = width - max(map(_name_width, names))
        groups[-1].append(j)
        room -= needed
    return [
        Block(
            [name(names[j]) for j in own],
            [
                (name(names[i]), lengths[i][own[0] : own[-1] + 1])
                for i in range(own[0] + 1, len(names))
            ],
        )
        for own in groups
    ]


def _name_width(text: str) -> int:
    """In LaTeX, a character beyond the Latin ones is printed as its code point."""
    return sum(1 if c <= LAST_ACCENTED else len("[U+0000]") for c in text)


def _characters(length: Quantity) -> int:
    return max(len("".join(length.brief.text.replace("^", "").split())), len(length.decimal))


def long_distances(subject: Subject) -> list[tuple[Math, Quantity]]:
    """The distances that the table can give only as decimals."""
    names, row = subject.space.names, subject.space.geometry.row
    pairs = combinations(range(len(names) if len(names) <= MAX_SITES else 0), 2)
    return [
        (applied(name("d"), name(names[i]), name(names[j])), length)
        for i, j in pairs
        if not (length := subject.length(row(i)[j])).short and length.exact
    ]


def symbolic_points(subject: Subject) -> list[list[Number]]:
    space = subject.space
    written = {site: point for site, *point in subject.document["instance"]["points"]}
    return [[space.field.exact(x[0], "a coordinate") for x in written[n]] for n in space.names]


def coordinates(subject: Subject) -> list[list[Quantity]]:
    """Each site's point, where that is rational or in the field, and small enough to list."""
    space, instance = subject.space, subject.document["instance"]
    points: list[list[Number]] = []
    if len(space.names) > MAX_SITES:
        return []
    if space.kind == "points":
        points = symbolic_points(subject)
    elif space.kind == "integer_points":
        data = instance["integer_points"]
        weights = (space.field.constant(rational(w, "a weight")) for w in data["column_weights"])
        units = [Quantity(weight, True).real.exact for weight in weights]
        if not any("sqrt" in unit for unit in units):
            rows = dict(zip(instance["sites"], data["rows"], strict=True))
            scales: list[Fraction] = [rational(unit, "a unit") for unit in units]
            points = [
                [space.field.constant(x * unit) for x, unit in zip(rows[n], scales, strict=True)]
                for n in space.names
            ]
    return [[Quantity(x, False) for x in own] for own in points if len(own) <= MAX_DIMENSION]
