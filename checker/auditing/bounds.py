"""Close in on an audit from both sides, so that there is an answer whenever the work stops."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from gmpy2 import mpq

from checker.auditing.guesses import best_ball
from checker.auditing.problem import Coalition, Problem
from checker.auditing.prover import Prover, Unbounded, UpperBound
from checker.budget import Budget, OutOfTime
from checker.exact import INFINITY, Alpha, Factor, to_float

HEAD_START = 2.0  # seconds for the exact answer, before any go to a looser upper bound


@dataclass
class Bounds:
    """The best evidence so far."""

    squared: bool
    coalition: Coalition | None = None
    upper: UpperBound | None = None

    @property
    def at_least(self) -> Factor:
        return self.coalition.gain if self.coalition else mpq(1)

    @property
    def at_most(self) -> Factor:
        return self.upper.alpha if self.upper else INFINITY

    @property
    def alpha(self) -> Alpha:
        return Alpha.between(self.at_least, self.at_most, self.squared)

    def record(self, coalition: Coalition) -> None:
        if coalition.gain >= self.at_least:
            self.coalition = coalition


def close_in(problem: Problem, bounds: Bounds, budget: Budget) -> None:
    """Improve `bounds` in place until they meet.

    The exact search takes no notice of the looser ones, so its proof does not depend on timing.
    """
    shared = _Sharing(budget, _Bisection(problem, bounds).attempt, lambda: f"α is {bounds.alpha}")
    with suppress(Unbounded):
        prover = Prover(problem, mpq(1), shared, bounds.record)
        prover.try_near(best_ball(problem, shared))
        bounds.upper = prover.prove()


class _Bisection:
    """Upper bounds well above the audit, which take far less to prove than the audit itself."""

    def __init__(self, problem: Problem, bounds: Bounds) -> None:
        self._problem, self._bounds = problem, bounds
        self._too_hard = 1.0  # the last target that ran out of time

    def attempt(self, budget: Budget) -> None:
        bounds = self._bounds
        if isinstance(bounds.at_least, float) or bounds.at_least == bounds.at_most:
            return
        least = to_float(bounds.at_least)
        low, self._too_hard = max(least, self._too_hard), 1.0
        high = min(to_float(bounds.upper.alpha), 4 * low) if bounds.upper else 4 * low
        target = max(mpq(f"{math.sqrt(low) * math.sqrt(high):.9g}"), bounds.at_least)
        try:
            upper = Prover(self._problem, target, budget, bounds.record).prove()
        except OutOfTime:
            self._too_hard = to_float(target)
        else:
            if upper.alpha < bounds.at_most:
                bounds.upper = upper


class _Sharing(Budget):
    """A budget that, each time it is checked, reports progress and may give a side job a turn."""

    def __init__(
        self, whole: Budget, side_job: Callable[[Budget], None], status: Callable[[], str]
    ) -> None:
        super().__init__()
        self._whole, self._side_job, self._status = whole, side_job, status
        self._turn = min(HEAD_START, whole.remaining / 4)
        self._next_turn = monotonic() + self._turn
        self._turn_ends: float | None = None

    def check(self) -> None:
        self._whole.check()
        self._whole.report(self._status)
        now = monotonic()
        if self._turn_ends is not None:
            if now >= self._turn_ends:
                self._turn *= 2
                raise OutOfTime
        elif now >= self._next_turn:
            self._turn_ends = now + self._turn
            self._side_job(self)
            self._turn_ends, end = None, monotonic()
            # A run with a limit may well end in bounds, so there they get an equal share.
            self._next_turn = end + (end - now) * (1 if self._whole.remaining < math.inf else 3)
            self._whole.check()
