"""The instance as tables: its distances, and its points."""

from fractions import Fraction

from gmpy2 import mpq

from checker.exact.numbers import rational_sqrt
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, distance
from checker.verifier.base.arithmetic import Number, rational

MAX_SITES = 30
MAX_DIMENSION = 4


def distances(subject: Subject) -> list[list[Quantity]]:
    """The table below its diagonal, so from the second site on; nothing if it is too large."""
    count = len(subject.space.names)
    rows = range(1, count) if count <= MAX_SITES else []
    return [[subject.distance(i, j) for j in range(i)] for i in rows]


def long_distances(subject: Subject) -> list[tuple[Math, Quantity]]:
    """The distances that the table gives only as decimals, though more can be said of them."""
    return [
        (distance(subject.site(j), subject.site(i)), length)
        for i, row in enumerate(distances(subject), 1)
        for j, length in enumerate(row)
        if length.short is None and length.definition.text != length.decimal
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
        units = [rational_sqrt(mpq(rational(w, "a weight"))) for w in data["column_weights"]]
        if None not in units:
            rows = dict(zip(instance["sites"], data["rows"], strict=True))
            scales = [Fraction(str(unit)) for unit in units]
            points = [
                [space.field.constant(x * unit) for x, unit in zip(rows[n], scales, strict=True)]
                for n in space.names
            ]
    return [
        [Quantity(x, False, subject.t) for x in own] for own in points if len(own) <= MAX_DIMENSION
    ]
