"""Large rational data, stored as integers over one denominator. A distance is its own key."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, lcm

from .arithmetic import Field, rational
from .document import any_integer, items, record, require
from .geometry import Geometry

CACHED_DISTANCES = 10_000_000
MAX_DENOMINATOR_BITS = 150_000


@dataclass(frozen=True)
class Points(Geometry):
    """A key is the sum, over the columns, of factor · difference²."""

    coordinates: Mapping[str, tuple[int, ...]]
    factors: list[int]


def read_integer_table(value: object, field: Field, names: Sequence[str]) -> Geometry:
    """Row i lists the distances from site i to the sites before it, times `denominator`."""
    table = record(value, "integer_table", ("denominator", "rows"))
    rows = [
        [any_integer(key, "a distance", 0) for key in items(row, f"the row of {names[i]}", i)]
        for i, row in enumerate(items(table["rows"], "rows", len(names)))
    ]

    def row(i: int) -> list[int]:
        return [*rows[i], 0, *(later[i] for later in rows[i + 1 :])]

    return _scaled(row, any_integer(table["denominator"], "denominator", 1), field, len(names))


def read_integer_points(value: object, field: Field, names: Sequence[str]) -> Geometry:
    """The squared distance is the sum, over the columns, of weight · difference²."""
    data = record(value, "integer_points", ("column_weights", "rows"))
    weights = [rational(w, "a column weight") for w in items(data["column_weights"], "weights")]
    require(len(weights) > 0, "the points have no column")
    require(all(weight > 0 for weight in weights), "a column weight is not positive")
    points = [
        tuple(any_integer(x, "a coordinate") for x in items(row, "a point", len(weights)))
        for row in items(data["rows"], "rows", len(names))
    ]
    denominator = 1
    for weight in weights:
        denominator = lcm(denominator, weight.denominator)
        require(denominator.bit_length() <= MAX_DENOMINATOR_BITS, "the weights are too fine")
    factors = [int(weight * denominator) for weight in weights]
    columns = list(zip(*points, strict=True))

    @lru_cache(1)  # twins are compared one after another, and share their row
    def row(point: tuple[int, ...]) -> list[int]:
        keys = [0] * len(points)
        for factor, x, column in zip(factors, point, columns, strict=True):
            keys = [key + factor * (x - y) ** 2 for key, y in zip(keys, column, strict=True)]
        return keys

    scaled = _scaled(lambda i: row(points[i]), denominator, field, len(names))
    coordinates = dict(zip(names, points, strict=True))
    return Points(
        scaled.row, scaled.length, scaled.cut, coordinates, factors, dimension=len(weights)
    )


def _scaled(row: Callable[[int], list[int]], denominator: int, field: Field, n: int) -> Geometry:
    require(field.degree == 1, "integer data takes no field")
    return Geometry(
        row=lru_cache(CACHED_DISTANCES // n)(row),
        length=lambda key: field.constant(Fraction(key, denominator)),
        cut=lambda alpha, key: ceil(key / alpha.coefficients[0]),
    )
