"""Distances, as integer keys that compare as the distances do.

Max loss only ever compares distances, so after one exact sort nearly all the work is on
integers. The key of the distance 0 is 0. For points, "distance" means its square.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import combinations

from .arithmetic import Field, Number
from .document import items, require

MAX_SYMBOLIC_SITES = 500


@dataclass(frozen=True)
class Geometry:
    row: Callable[[int], Sequence[int]]  # a site's key to every site
    length: Callable[[int], Number]  # the distance that a key stands for
    cut: Callable[[Number, int], int]  # α·length(d) < length(key) exactly when d < cut(α, key)
    _: KW_ONLY
    dimension: int | None = None  # of points


def read_distances(value: object, field: Field, names: Sequence[str]) -> Geometry:
    """One entry [site, later site, distance] for each pair, in the order of the sites."""
    lengths = []
    pairs = _pairs(names)
    for (i, j), entry in zip(pairs, items(value, "distances", len(pairs)), strict=True):
        first, second, written = items(entry, "a distance", 3)
        where = f"d({names[i]}, {names[j]})"
        require([first, second] == [names[i], names[j]], f"{where} is not in its place")
        lengths.append(field.enclosed(written, "a distance"))
        require(lengths[-1].sign() >= 0, f"{where} is negative")
    return _ranked(lengths, field, names)


def read_points(value: object, field: Field, names: Sequence[str]) -> Geometry:
    """One entry [site, coordinate, ...] for each site, in their order."""
    points = []
    for name, entry in zip(names, items(value, "points", len(names)), strict=True):
        written = items(entry, "a point")
        require(written[:1] == [name], f"the point {name} is not in its place")
        points.append([field.enclosed(coordinate, "a coordinate") for coordinate in written[1:]])
        require(len(points[-1]) == len(points[0]) > 0, f"the point {name} has the wrong dimension")
    zero = field.constant(0)
    squares = [
        sum(((x - y) * (x - y) for x, y in zip(points[i], points[j], strict=True)), zero)
        for i, j in _pairs(names)
    ]
    return replace(_ranked(squares, field, names), dimension=len(points[0]))


def _pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    require(len(names) <= MAX_SYMBOLIC_SITES, f"more than {MAX_SYMBOLIC_SITES} symbolic sites")
    return list(combinations(range(len(names)), 2))


def _ranked(lengths: list[Number], field: Field, names: Sequence[str]) -> Geometry:
    ladder = [field.constant(0)]
    keys = [[0] * len(names) for _ in names]
    for length, (i, j) in sorted(zip(lengths, _pairs(names), strict=True), key=lambda x: x[0]):
        if ladder[-1] < length:
            ladder.append(length)
        keys[i][j] = keys[j][i] = len(ladder) - 1

    def cut(alpha: Number, key: int) -> int:
        return bisect_left(ladder, ladder[key], key=lambda length: alpha * length)

    return Geometry(keys.__getitem__, ladder.__getitem__, cut)
