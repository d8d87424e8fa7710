"""`checker.core_value`: from data as people have it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Unpack

from checker.budget import Budget
from checker.errors import InputError, located
from checker.exact import Alpha, Number, Scope
from checker.instance import Instance
from checker.maxloss.value.solver import CoreValue, solve
from checker.readers import ReadOptions, Source, load
from checker.triangles.spot_check import find_violation


def core_value(
    data: Source,
    k: int | None = None,
    *,
    alpha: str | float | Fraction | Alpha | None = None,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[ReadOptions],
) -> CoreValue:
    """The least α whose core is not empty, and a clustering in that core.

    `data` is a path, an array or a data frame, read as `checker.load` reads it with `options`.
    `k` defaults to the instance file's. Where weights depend on q, the least q is taken unless
    `settings` has one. With `alpha`, the work stops once it is known whether that core is `empty`.
    After `time_limit` seconds, or at Ctrl-C, the result holds proved bounds; if time ends while
    the data is read, this raises `OutOfTime`.
    """
    budget = Budget(time_limit, progress)
    instance = budget.run(lambda: load(data, **options).at())
    if k is None and (k := instance.k) is None:
        raise InputError("the number of clusters is missing: give k (-k K)")
    with located("alpha"):
        source = (alpha.exact or alpha.upper) if isinstance(alpha, Alpha) else alpha
        asked = None if source is None else read_factor(str(source), instance)
    violation, notes = find_violation(instance, budget)
    result = solve(replace(instance, notes=instance.notes + notes), k, budget, asked)
    return replace(result, violation=violation)


def read_factor(source: str, instance: Instance) -> Number:
    """An α as the instance holds it: squared, if its distances are."""
    alpha = Scope(instance.constants).evaluate(source)
    if alpha < 1:
        raise InputError(f"α must be at least 1, not {source}")
    return alpha * alpha if instance.distances.squared else alpha
