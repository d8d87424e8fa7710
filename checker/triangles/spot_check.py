"""A quick look for one violating triangle, since a core value means little without a metric."""

from contextlib import suppress

import numpy as np

from checker.budget import Budget
from checker.errors import InputError, OutOfTime
from checker.instance import Distances, Instance
from checker.triangles.count import count_violations, is_euclidean
from checker.triangles.worst import Violation

MAX_SITES = 400  # for a check of every triple, which then takes about a tenth of a second


def find_violation(instance: Instance, budget: Budget) -> tuple[Violation | None, tuple[str, ...]]:
    """A violation, if one is found, and what a result on this instance must say about it."""
    if is_euclidean(instance):
        return None, ()
    whole = len(instance.names) <= MAX_SITES

    def worst() -> Violation | None:
        part = instance if whole else instance.select(_likeliest_triple(instance.distances))
        return next(iter(count_violations(part, 1, Budget()).worst_by_excess), None)

    with suppress(InputError, OutOfTime):  # past a limit of the count
        if violation := budget.run(worst):
            return violation, (f"This is not a metric. A violating triangle: {violation}",)
        if whole:
            return None, ()
    return None, (
        "Not every triple was checked for the triangle inequality; `corecheck metric` does that.",
    )


def _likeliest_triple(distances: Distances) -> list[int]:
    """The triple with the largest estimated excess, of those whose first step is a shortest one.

    This takes n² steps, and finds a lone entry that is far too long or too short.
    """
    best, triple, sites = -np.inf, [0], np.arange(len(distances))
    power = 0.5 if distances.squared else 1
    for rows in distances.blocks(sites, len(sites)):
        direct = distances.estimates(rows) ** power
        steps = np.where(rows[:, None] == sites, np.inf, direct)
        nearest = steps.argmin(axis=1)
        excess = direct - steps.min(axis=1)[:, None] - distances.estimates(nearest) ** power
        row, far = divmod(int(excess.argmax()), len(sites))
        if excess[row, far] > best:
            best, triple = excess[row, far], [int(rows[row]), int(nearest[row]), far]
    return sorted(set(triple))
