"""Exact comparisons among thousands of points, without an exact distance for every pair.

Each coordinate is scaled and rounded down to an integer of 30 bits. That moves each difference by
less than 1, and so each distance by less than √dimension. A comparison that the rounded points
win by more than this margin is settled, and only the others need the exact keys.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from math import isqrt
from struct import Struct

from ..base.integer_data import Points
from ..base.space import Space

ROUGH_BITS = 60  # of a rounded squared distance, which must fit in a field of 64 bits
ONE = ord("1")


class RoundedPoints:
    def __init__(self, points: list[tuple[int, ...]], factors: list[int]) -> None:
        self._points, self._factors = points, factors
        columns = list(zip(factors, zip(*points, strict=True), strict=True))
        self._extent = max(1, sum(f * (max(xs) - min(xs)) ** 2 for f, xs in columns))
        self._margin = isqrt(len(factors)) + 1
        self.doubtful = cache(self._doubtful)
        self._rounded = []
        for factor, xs in columns:
            least = min(xs)
            self._rounded.append([self._length(factor * (x - least) ** 2) for x in xs])
        self._norms = [sum(xs[i] ** 2 for xs in self._rounded) for i in range(len(points))]
        # A column is packed into one long integer, so that one product serves every point.
        self._layout = Struct(f"<{len(points)}Q")
        self._ones, self._packed_norms, *self._packed = (
            int.from_bytes(self._layout.pack(*column), "little")
            for column in ([1] * len(points), self._norms, *self._rounded)
        )

    def _length(self, key: int) -> int:
        """The distance with this key, in the unit of the rounded points and rounded down."""
        return isqrt((key << ROUGH_BITS) // self._extent)

    def key(self, i: int, j: int) -> int:
        terms = zip(self._factors, self._points[i], self._points[j], strict=True)
        return sum([factor * (x - y) ** 2 for factor, x, y in terms])

    def rough(self, i: int) -> Sequence[int]:
        """The squared distances from rounded point i, as |x|² + |y|² - 2·x·y."""
        row = self._norms[i] * self._ones + self._packed_norms
        for column, packed in zip(self._rounded, self._packed, strict=True):
            row -= 2 * column[i] * packed
        return self._layout.unpack(row.to_bytes(self._layout.size, "little"))

    def _doubtful(self, cut: int) -> tuple[int, int]:
        """A pair's key is below the cut if its rough value is below the first of these, and it
        is not if its rough value is the second or more."""
        length = self._length(cut)
        return max(length - self._margin, 0) ** 2, (length + 1 + self._margin) ** 2

    def rivals(self, rough: int) -> int:
        """A pair whose rough value is below this is closer than one with the given value."""
        return max(isqrt(rough) - 2 * self._margin, 0) ** 2


@dataclass(frozen=True)
class Sketched(Space):
    """A space that answers the questions of an audit quickly."""

    @cached_property
    def _rounded(self) -> RoundedPoints | None:
        if not isinstance(self.geometry, Points):
            return None
        coordinates = self.geometry.coordinates
        return RoundedPoints([coordinates[name] for name in self.names], self.geometry.factors)

    def loss(self, site: int, among: Iterable[int]) -> int:
        if (points := self._rounded) is None:
            return super().loss(site, among)
        rough, among = points.rough(site), list(among)
        least = points.rivals(max(map(rough.__getitem__, among)))
        return max(points.key(site, j) for j in among if rough[j] >= least)

    def balls(self, site: int, cuts: Sequence[int]) -> list[int]:
        """For each of the ascending cuts, the bitset of the sites whose key is below it."""
        points = self._rounded
        rough = self.geometry.row(site) if points is None else points.rough(site)
        order = sorted(range(len(rough)), key=rough.__getitem__)
        digits, done, balls = bytearray(b"0" * len(rough)), 0, []
        for cut in cuts:
            low, high = (cut, cut) if points is None else points.doubtful(cut)
            sure, end = (bisect_left(order, x, key=rough.__getitem__) for x in (low, high))
            for j in order[done:sure]:
                digits[j] = ONE
            for j in order[sure:end]:
                if points is not None and points.key(site, j) < cut:
                    digits[j] = ONE
            done = sure
            balls.append(int(digits[::-1], 2))
        return balls


def sketched(space: Space) -> Sketched:
    return Sketched(*(getattr(space, field.name) for field in fields(Space)))
