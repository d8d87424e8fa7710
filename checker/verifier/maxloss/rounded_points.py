"""Exact comparisons among thousands of points, without an exact distance for every pair.

Each coordinate is scaled and rounded down to an integer of 30 bits. That moves each difference by
less than 1, and so each distance by less than √dimension. A comparison that the rounded points
win by more than this margin is settled, and only the others need the exact keys.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from math import isqrt
from struct import Struct

from ..base.geometry import Geometry, below
from ..base.integer_data import Points
from ..base.space import Space

ROUGH_BITS = 60  # of a rounded squared distance, which must fit in a field of 64 bits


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

    def surely_closer(self, rough: int) -> int:
        """A pair whose rough value is below this is closer than one with the given value."""
        return max(isqrt(rough) - 2 * self._margin, 0) ** 2


@dataclass(frozen=True)
class RoundedGeometry(Geometry):
    """Gives the answers of the exact geometry, from few exact keys."""

    points: RoundedPoints

    def far_keys(self, site: int, among: Iterable[int]) -> Iterable[int]:
        rough, among = self.points.rough(site), list(among)
        least = self.points.surely_closer(max(map(rough.__getitem__, among)))
        return (self.points.key(site, j) for j in among if rough[j] >= least)

    def balls(self, site: int, cuts: Iterable[int]) -> dict[int, int]:
        ranges = {cut: self.points.doubtful(cut) for cut in cuts}
        rough, balls = below(self.points.rough(site), chain(*ranges.values())), {}
        for cut, (low, high) in ranges.items():
            balls[cut], doubtful = rough[low], rough[high] ^ rough[low]
            while doubtful:
                j = doubtful.bit_length() - 1
                doubtful ^= 1 << j
                balls[cut] |= (self.points.key(site, j) < cut) << j
        return balls


def rounded(space: Space) -> Space:
    """The same instance, quicker to audit if it is one of integer points."""
    if not isinstance(exact := space.geometry, Points):
        return space
    points = RoundedPoints([exact.coordinates[name] for name in space.names], exact.factors)
    return replace(space, geometry=RoundedGeometry(exact.row, exact.length, exact.cut, points))
