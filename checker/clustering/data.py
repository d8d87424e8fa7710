"""An instance in the floats that clustering methods take, each computed once for a whole sweep."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gmpy2 import mpq, sqrt

from checker.errors import InputError
from checker.exact import to_float
from checker.instance import Instance, Points
from checker.instance.distances import Floats, Indices

MAX_TABLE_SITES = 10_000


@dataclass(frozen=True, eq=False)
class Data:
    """Lengths are in a unit of their own, near the diameter, so that no square overflows."""

    instance: Instance

    def __len__(self) -> int:
        return len(self.instance.names)

    @cached_property
    def weights(self) -> Floats:
        return np.array(self.instance.weights, float)

    @cached_property
    def distinct(self) -> int:
        return len(self.instance.distances.twins())

    @cached_property
    def _largest(self) -> float:
        distances = self.instance.distances
        return 1.0 if isinstance(distances, Points) else float(distances.estimates().max()) or 1.0

    @cached_property
    def _unit_squared(self) -> mpq:
        distances = self.instance.distances
        return (distances.unit * mpq(self._largest)) ** (1 if distances.squared else 2)

    def in_true_units(self, figure: float, power: int = 1) -> float:
        """A length or, with power 2, an area."""
        return to_float(mpq(sqrt(self._unit_squared) ** power * float(figure)))

    def lengths(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        block = self.instance.distances.estimates(rows, columns) / self._largest
        return np.sqrt(block, out=block) if self.instance.distances.squared else block

    @cached_property
    def table(self) -> Floats:
        if len(self) > MAX_TABLE_SITES:
            raise InputError(
                f"this method needs the whole table, which is held for at most "
                f"{MAX_TABLE_SITES:,} sites, not {len(self):,}; k-means and greedy-capture do not"
            )
        table = self.lengths()
        return np.minimum(table, table.T)  # the estimates for points may differ in a last digit

    @cached_property
    def tree(self) -> Any:
        """The single-linkage dendrogram, as SciPy's linkage matrix."""
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        return linkage(squareform(self.table, checks=False), "single")

    @cached_property
    def affinity(self) -> Floats:
        """Gaussian, with each site's own width (Zelnik-Manor and Perona), so that no outlier is cut
        off from the rest: the distance to its seventh nearest site elsewhere."""
        elsewhere = np.where(self.table > 0, self.table, self.table.max() or 1)
        place = min(6, len(self) // 3)
        widths = np.partition(elsewhere, place, axis=1)[:, place]
        found: Floats = np.exp(-(self.table / widths) * (self.table / widths[:, None]))
        return found

    @cached_property
    def positions(self) -> Floats:
        if isinstance(self.instance.distances, Points):
            return self.instance.distances.positions
        if (points := self.instance.coordinates) is None:
            raise InputError("k-means needs points, and this is a table of distances")
        moved = np.array(
            [[to_float(x - o) for x, o in zip(point, points[0], strict=True)] for point in points]
        )
        scaled: Floats = moved / (np.abs(moved).max() or 1)
        return scaled

    def costs(self, clusters: Sequence[Sequence[int]]) -> tuple[float, float]:
        """The k-means cost and the k-medoids cost.

        A cluster's squared distances to its mean sum to those between its pairs over its size,
        which defines the first for tables too.
        """
        means = medoids = 0.0
        for members in (np.array(cluster) for cluster in clusters if len(cluster) > 1):
            weights, sums = self.weights[members], []
            for rows in self.instance.distances.blocks(members, len(members)):
                block = self.lengths(rows, members)
                sums.append((block @ weights).min())
                means += self.weights[rows] @ np.square(block) @ weights / (2 * weights.sum())
            medoids += min(sums)
        return self.in_true_units(means, 2), self.in_true_units(medoids)
