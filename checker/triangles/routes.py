"""For every pair, how many two-step routes are shorter than its distance.

At most one side of a triangle exceeds the other two, so these counts sum to the violating triples.
"""

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from checker.budget import Budget
from checker.instance import Distances
from checker.triangles.floats import float_grid
from checker.triangles.grid import (
    DIGIT,
    MASK,
    Grid,
    Integers,
    distinct_values,
    estimated_grid,
    exact_enough_grid,
)

WORTH_COMPILING = 4 * 10**8  # n³ times the digits; below this, NumPy ends before Numba has loaded
TRIPLES_A_VALUE = 50_000  # reading one exact value takes as long as scanning this many triples
ROWS = 16  # are scanned together, since so many fit in the cache


@dataclass(frozen=True, eq=False)
class Routes:
    """Above the diagonal: the number of shorter routes, and the least route in leading digits."""

    grid: Grid
    counts: Integers
    shortest: Integers


def find_routes(distances: Distances, budget: Budget) -> Routes:
    if grid := float_grid(distances):
        return scan(grid, 0, budget)
    floats = np.unique(distances.estimates())
    n = len(distances)
    values = len(floats) if distances.faithful else n * n // 2
    many = values > 1000 + n**3 // TRIPLES_A_VALUE
    if many and (routes := _from_estimates(distances, values // 8, budget)):
        return routes
    grid = exact_enough_grid(*distinct_values(distances, floats), distances.squared)
    return scan(grid, grid.slack, budget)


def _from_estimates(distances: Distances, few: int, budget: Budget) -> Routes | None:
    """Read exact values only for the triples that the estimates leave open, if they are `few`."""
    if (grid := estimated_grid(distances)) is None:
        return None
    table, slack = grid.digits[0], grid.slack
    possible = scan(grid, -slack, budget)
    counts = possible.counts
    np.maximum(counts - 2, 0, out=counts)  # the routes through the pair's own ends
    if counts.any():
        counts = scan(grid, slack, budget).counts
    undecided = possible.counts - counts
    if undecided.sum() > few:
        return None
    exact = distances.exact
    for i, j in np.argwhere(undecided).tolist():
        excess = table[i, j] - table[i] - table[j]
        for k in np.flatnonzero((-slack < excess) & (excess <= slack)).tolist():
            counts[i, j] += exact(i, k) + exact(k, j) < exact(i, j)
    return Routes(grid, counts, possible.shortest)


def scan(grid: Grid, slack: int, budget: Budget) -> Routes:
    digits, n = grid.digits, len(grid)
    counts, shortest = np.zeros((n, n), np.int16), np.zeros((n, n), digits.dtype)
    if len(digits) * n**3 < WORTH_COMPILING:
        for i in range(n - 1):
            budget.check()
            counts[i, i + 1 :], shortest[i, i + 1 :] = _scan_row(digits, slack, i)
        return Routes(grid, counts, shortest)

    from checker.triangles.kernels import scan_narrow, scan_wide

    kernel, table = (scan_narrow, digits[0]) if len(digits) == 1 else (scan_wide, digits)

    def scan_rows(start: int) -> None:
        budget.check()
        budget.report(lambda: f"{1 - (1 - start / n) ** 2:.0%} of the triples of {n:,} sites")
        kernel(table, slack, start, start + ROWS, counts, shortest)

    with ThreadPoolExecutor(_threads()) as pool:
        deque(pool.map(scan_rows, range(0, n, ROWS)), maxlen=0)
    return Routes(grid, counts, shortest)


def _scan_row(digits: Integers, slack: int, i: int) -> tuple[Integers, Integers]:
    carry: Integers | int = slack
    for digit in digits[:0:-1]:
        carry = (digit[i + 1 :] + digit[i] - digit[i, i + 1 :, None] + carry) >> DIGIT
    routes, direct = digits[0, i + 1 :] + digits[0, i], digits[0, i, i + 1 :]
    if len(digits) > 1:
        routes, carry = routes + carry, 0
    return (routes < direct[:, None] - carry).sum(axis=1), routes.min(axis=1)


def added(first: Integers, second: Integers) -> Integers:
    """The digits of the sums."""
    total = first + second
    for place in range(len(total) - 1, 0, -1):
        total[place - 1] += total[place] >> DIGIT
        total[place] &= MASK
    return total


def _threads() -> int:
    """As many as the other numerical libraries would use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) or 1 if limit.isdecimal() else os.cpu_count() or 1
