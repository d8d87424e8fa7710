"""The shortest-path metric of a table: the largest pseudometric that is nowhere above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from gmpy2 import mpq

from checker.budget import Budget
from checker.errors import InputError, located
from checker.exact import Number, Real, Scope
from checker.instance import Instance
from checker.instance.distances import Indices
from checker.instance.paths import shortest_paths
from checker.triangles.integers import LIMB_BITS, IntegerTable, distinct_values, scale_values
from checker.triangles.routes import WORTH_COMPILING, add_limbs, count_routes

MAX_IRRATIONAL_SITES = 100

Changes = dict[tuple[int, int], Number]


@dataclass(frozen=True)
class Change:
    ends: tuple[str, str]
    before: Real
    after: Real
    amount: Real

    def to_json(self) -> dict[str, object]:
        figures = {"before": self.before, "after": self.after, "amount": self.amount}
        return {"ends": list(self.ends), **{key: x.to_json() for key, x in figures.items()}}


@dataclass(frozen=True, eq=False, repr=False)
class Repair:
    """The table was `values[codes]`, and the pairs in `changes` are now shorter."""

    instance: Instance
    values: Sequence[Number]
    codes: Indices
    changes: Changes

    @property
    def squared(self) -> bool:
        """Whether `values` are squares. A table that changes is held as its distances."""
        return self.instance.distances.squared and not self.changes

    @property
    def changed_pairs(self) -> int:
        return len(self.changes)

    @property
    def is_metric(self) -> bool:
        """Otherwise two sites are at distance 0. No path has length 0 unless an entry has."""
        zeros = self.codes == self.codes[0, 0]
        return int(np.count_nonzero(zeros)) == len(zeros)

    @cached_property
    def _amounts(self) -> Changes:
        return {ij: self.values[self.codes.item(ij)] - x for ij, x in self.changes.items()}

    @property
    def total_change(self) -> Real:
        return Real(sum(self._amounts.values(), mpq(0)))

    @cached_property
    def largest_change(self) -> Change | None:
        if not self.changes:
            return None
        i, j = max(self._amounts, key=self._amounts.__getitem__)
        figures = self.values[self.codes[i, j]], self.changes[i, j], self._amounts[i, j]
        return Change((self.instance.names[i], self.instance.names[j]), *map(Real, figures))

    def to_json(self) -> dict[str, object]:
        return {
            "is_metric": self.is_metric,
            "changed_pairs": self.changed_pairs,
            "total_change": self.total_change.to_json(),
            "largest_change": self.largest_change and self.largest_change.to_json(),
        }


def repair_table(instance: Instance, violated: bool, budget: Budget) -> Repair:
    distances, n = instance.distances, len(instance.names)
    values, codes = distinct_values(distances, np.unique(distances.estimates()))
    if not violated:
        return Repair(instance, values, codes, {})
    if distances.squared:
        scope = Scope()
        with located("the repaired distances are sums of square roots, too many to be exact"):
            values = [scope.evaluate(f"sqrt({square})") for square in values]
    table = scale_values(values, codes, squared=False)
    if not table.tolerance:
        return Repair(instance, values, codes, _floyd_warshall(table, budget))
    if n > MAX_IRRATIONAL_SITES:
        raise InputError(
            "distances without a small common denominator are repaired for at most "
            f"{MAX_IRRATIONAL_SITES} sites, not {n:,}"
        )
    # No shortest path uses a pair that has a shorter route.
    violating = count_routes(table, table.tolerance, budget).counts
    old = {(i, j): values[codes[i, j]] for i, j in combinations(range(n), 2)}
    new = shortest_paths(instance.names, {ij: x for ij, x in old.items() if not violating[ij]})
    changes = {(i, j): new[i][j] for (i, j), x in old.items() if new[i][j] != x}
    return Repair(instance, values, codes, changes)


def _floyd_warshall(table: IntegerTable, budget: Budget) -> Changes:
    limbs, n = table.limbs.copy(), len(table)
    compiled = 8 * len(limbs) * n**3 >= WORTH_COMPILING
    if compiled:
        from checker.triangles.kernels import relax_many_limbs, relax_one_limb

    def progress() -> str:
        return f"shortest paths through {k:,} of {n:,} sites"

    for k in range(n):
        budget.report(progress)
        if compiled and len(limbs) == 1:
            relax_one_limb(limbs[0], k)
        elif compiled:
            relax_many_limbs(limbs, k)
        else:
            routes = add_limbs(limbs[:, k, :, None], limbs[:, k, None, :])
            np.copyto(limbs, routes, where=add_limbs(routes, -limbs)[0] < 0)

    rows, columns = np.nonzero(np.triu((limbs != table.limbs).any(axis=0)))
    integers = limbs[0, rows, columns].astype(object)
    for limb in limbs[1:]:
        integers = (integers << LIMB_BITS) + limb[rows, columns].astype(object)
    unit = table.unit / 2 ** (LIMB_BITS * (len(limbs) - 1))
    lengths = {x: x * unit for x in set(integers)}
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return dict(zip(pairs, map(lengths.__getitem__, integers), strict=True))
