"""Bound an audit from both sides, so that there is an answer whenever the work stops."""

import math
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from gmpy2 import mpq

from checker.budget import Budget, OutOfTime
from checker.exact import INFINITY, Alpha, Factor, to_float
from checker.maxloss.audit.local_search import first_guess
from checker.maxloss.audit.problem import Deviation, Problem
from checker.maxloss.audit.prover import Prover, Unbounded, UpperBound

HEAD_START = 2.0  # seconds for the exact answer, before any go to a looser upper bound


@dataclass
class Bounds:
    """The best evidence so far."""

    squared: bool
    coalition: Deviation | None = None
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

    def record(self, coalition: Deviation) -> None:
        if coalition.gain > 1 and coalition.gain >= self.at_least:
            self.coalition = coalition


def tighten(problem: Problem, bounds: Bounds, budget: Budget) -> None:
    """Improve `bounds` in place until they meet.

    The exact search takes no notice of the looser ones, so its proof does not depend on timing.
    """
    guess = first_guess(problem, budget)
    with suppress(Unbounded):
        prover = Prover(problem, mpq(1), _WithLooserBounds(problem, bounds, budget), bounds.record)
        prover.start_from(guess)
        bounds.upper = prover.prove()


class _WithLooserBounds(Budget):
    """The exact search's budget. Now and then, checking it first proves a looser upper bound.

    Those bisect the gap from above, since a bound well above the audit takes far less to prove.
    """

    def __init__(self, problem: Problem, bounds: Bounds, whole: Budget) -> None:
        super().__init__()
        self._problem, self._bounds, self._whole = problem, bounds, whole
        self._turn = min(HEAD_START, whole.remaining / 4)
        self._next_turn = monotonic() + self._turn
        # From then on the run may well end in bounds, so they get half the time and not a sixth.
        self._late = monotonic() + whole.remaining / 4
        self._turn_ends = math.inf
        self._too_hard = 1.0  # the last target, if it was not proved within its turn

    def check(self) -> None:
        self._whole.check()
        self._whole.report(lambda: f"α is {self._bounds.alpha}")
        now = monotonic()
        if now >= self._turn_ends:
            raise OutOfTime
        if now >= self._next_turn:
            self._next_turn = math.inf
            self._take_turn()
            self._turn_ends, end = math.inf, monotonic()
            self._next_turn = end + (end - now) * (1 if end >= self._late else 5)
            self._whole.check()

    def _take_turn(self) -> None:
        bounds = self._bounds
        if bounds.at_least == bounds.at_most:
            return
        low, self._too_hard = max(to_float(bounds.at_least), self._too_hard), 1.0
        high = min(to_float(bounds.upper.alpha), 4 * low) if bounds.upper else 4 * low
        target = max(mpq(f"{math.sqrt(low) * math.sqrt(high):.9g}"), bounds.at_least)
        prover = Prover(self._problem, target, self, bounds.record)
        prover.prepare()  # this takes as long for any target, so it is not part of the turn
        self._turn_ends = monotonic() + self._turn
        try:
            upper = prover.prove()
        except OutOfTime:
            self._too_hard, self._turn = to_float(target), 2 * self._turn
        else:
            if upper.alpha < bounds.at_most:
                bounds.upper = upper
