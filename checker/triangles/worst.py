"""The worst violations, by excess and by ratio. The grid bounds each pair; exact values rank it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from operator import index
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from checker.budget import Budget
from checker.exact import INFINITY, Algebraic, Factor, Number, Real, to_float
from checker.exact.numbers import LARGEST_FLOAT, from_root
from checker.exact.roots import Root
from checker.exact.spelling import plain
from checker.instance import Distances, Instance
from checker.instance.distances import Floats, Indices
from checker.triangles.routes import Routes, added

LONGEST_NUMBER = 40


@dataclass(frozen=True)
class Violation:
    """The `direct` distance between `ends` exceeds the two `steps` of its best route, by `via`."""

    ends: tuple[str, str]
    via: str
    direct: Real
    steps: tuple[Real, Real]

    @cached_property
    def excess(self) -> Real:
        return _excess_and_ratio(self.direct, self.steps)[0]

    @cached_property
    def ratio(self) -> Real:
        return _excess_and_ratio(self.direct, self.steps)[1]

    def to_json(self) -> dict[str, object]:
        return {
            "ends": list(self.ends),
            "via": self.via,
            "direct": self.direct.to_json(),
            "steps": [step.to_json() for step in self.steps],
            "excess": self.excess.to_json(),
            "ratio": self.ratio.to_json(),
        }

    def __str__(self) -> str:
        first, second = map(shown, self.steps)
        return (
            f"{' – '.join(self.ends)} via {self.via}: {shown(self.direct)} > {first} + {second}; "
            f"excess {with_decimal(self.excess)}, ratio {with_decimal(self.ratio)}"
        )


Ranking = tuple[Violation, ...]


def shown(number: Real) -> str:
    """Exactly, where that is short enough to read; otherwise cut off, and ending in "..."."""
    word = number.exact
    if isinstance(number.value, mpq) and not number.squared:
        word = plain(number.value)
    if len(word) > LONGEST_NUMBER or "root" in word:
        return number.cut(18)  # enough to tell any two floats apart
    return word


def with_decimal(number: Real) -> str:
    word = shown(number)
    is_decimal = word == "inf" or word.replace(".", "").isdigit()
    return word if is_decimal else f"{word} = {number.decimal}"


def worst_violations(
    instance: Instance, routes: Routes, top: int, budget: Budget
) -> tuple[Ranking, Ranking]:
    """The `top` worst pairs by excess, and by ratio."""
    grid = routes.grid
    pairs = np.flatnonzero(routes.counts)
    direct, route = grid.digits[0].take(pairs), routes.shortest.take(pairs)
    excess = direct - route + grid.error  # at most, in the grid's unit
    with np.errstate(divide="ignore"):
        ratio_less_one = excess / np.maximum(route - grid.error, 0).astype(float) * (1 + 2.0**-48)
    # Beside one huge entry, such as 1e99 for "no route", the grid bounds no other ratio.
    if len(unbounded := np.flatnonzero(np.isinf(ratio_less_one))):
        ratio_less_one[unbounded] = _ratios_at_most(instance.distances, pairs[unbounded])

    @cache
    def violation(place: int) -> Violation:
        budget.report(lambda: "ranking the worst pairs")
        return _violation(instance, routes, *divmod(int(pairs[place]), len(grid)))

    def without_repeats(places: Indices) -> Indices:
        """On an exact grid of one digit, keep only `top` of the pairs with equal lengths."""
        if grid.slack or len(grid.digits) > 1:
            return places
        order = places[np.lexsort((route[places], direct[places]))]
        repeat = np.zeros(len(order), bool)
        repeat[top:] = True
        for key in (direct[order], route[order]):
            repeat[top:] &= key[top:] == key[:-top]
        return np.sort(order[~repeat])

    def ranking(
        bounds: NDArray[Any], score: Callable[[Violation], Any], as_bound: Callable[[Any], float]
    ) -> Ranking:
        found: list[Violation] = []
        waiting, batch = np.arange(len(bounds)), top
        while len(waiting):
            chosen = _largest(bounds[waiting], batch)
            found += map(violation, waiting[chosen].tolist())
            found = sorted(found, key=score, reverse=True)[:top]
            candidates = bounds[waiting] > as_bound(score(found[-1]))
            candidates[chosen] = False
            waiting, batch = without_repeats(waiting[candidates]), 2 * batch
        return tuple(found)

    return (
        ranking(excess, lambda v: v.excess.value, lambda x: index(math.floor(x / grid.unit))),
        ranking(ratio_less_one, lambda v: v.ratio.value, _ratio_less_one_at_least),
    )


def _ratios_at_most(distances: Distances, pairs: Indices) -> Floats:
    """No route is shorter than the step from either end to its nearest site."""
    table, (first, second) = distances.estimates(), np.divmod(pairs, len(distances))
    nearest, direct = np.partition(table, 1, axis=1)[:, 1], table.take(pairs)
    step = (nearest - distances.margin(nearest)).clip(0)
    direct = np.where(direct < LARGEST_FLOAT, direct + distances.margin(direct), np.inf)
    with np.errstate(divide="ignore", over="ignore"):
        ratios: Floats = direct / np.maximum(step[first], step[second])
    return ratios  # for squares, the ratio's square, which is no less


def _ratio_less_one_at_least(ratio: Factor) -> float:
    return math.inf if ratio == INFINITY else to_float(ratio - 1) * (1 - 2.0**-48) - 1e-300


def _largest(bounds: NDArray[Any], count: int) -> Indices:
    """The places of the largest, in order; the earlier of equals first."""
    place = max(0, len(bounds) - count)
    cutoff = np.partition(bounds, place)[place]
    chosen = np.concatenate([np.flatnonzero(bounds > cutoff), np.flatnonzero(bounds == cutoff)])
    return np.sort(chosen[:count])


def _violation(instance: Instance, routes: Routes, i: int, j: int) -> Violation:
    """The pair with its shortest two-step route."""
    grid, distances, names = routes.grid, instance.distances, instance.names
    sums = added(grid.digits[:, i], grid.digits[:, j])
    middles = np.flatnonzero(sums[0] <= int(sums[0].min()) + grid.error)
    if not grid.slack:
        for digit in sums[1:]:
            middles = middles[digit[middles] == digit[middles].min()]
        middles = middles[:1]
    elif distances.faithful and len(middles) > 1:
        first, second = distances.estimates(np.array([i, j]), middles)
        middles = middles[np.sort(np.unique(first + 1j * second, return_index=True)[1])]

    def side(a: int, b: int) -> Real:
        return Real(distances.exact(a, b), distances.squared)

    candidates = [
        Violation((names[i], names[j]), names[k], side(i, j), (side(i, k), side(k, j)))
        for k in middles.tolist()
    ]
    return max(candidates, key=lambda violation: violation.excess.value)


@lru_cache(4096)
def _excess_and_ratio(direct: Real, steps: tuple[Real, Real]) -> tuple[Real, Real]:
    length, route = _length(direct), _length(steps[0]) + _length(steps[1])
    return Real(length - route), Real(INFINITY if route == 0 else length / route)


def _length(distance: Real) -> Number:
    """The distance itself. A table that is held as squares has rational squares."""
    value = distance.value
    if not distance.squared or isinstance(value, Algebraic):
        return value
    top, bottom = value.as_integer_ratio()
    if gmpy2.is_square(top) and gmpy2.is_square(bottom):
        return mpq(gmpy2.isqrt(top), gmpy2.isqrt(bottom))
    return from_root(Root((-int(top), 0, int(bottom)), 1))
