"""The inequalities that make a coalition block, as they stand in a sentence."""

from collections.abc import Iterable
from dataclasses import dataclass

from checker.exact import Real
from checker.report.prose import Prose, say
from checker.report.quantities import decimal, digits_apart
from checker.report.subject import Subject
from checker.report.typeset import (
    Math,
    applied,
    bracketed,
    distance,
    listed,
    name,
    symbols,
    variable,
    words,
)
from checker.verifier.base.space import Space
from checker.verifier.maxloss.losses import loss
from checker.verifier.maxloss.lower import gains_by

LEAST_DIGITS = 3


@dataclass(frozen=True)
class Gains:
    """A site is its index in `space`, and a length is its key in the geometry.

    A proof's space lists each twin, where the subject's has merged them. They share their keys.
    """

    subject: Subject
    space: Space

    @property
    def bound(self) -> Math:
        return self.subject.at_least.short or variable("t")

    def set_of(self, sites: Iterable[int]) -> Math:
        return bracketed(listed(map(self.site, sites)), "{}")

    def site(self, i: int) -> Math:
        return name(self.space.names[i])

    def distance(self, i: int, j: int) -> Math:
        return distance(self.site(i), self.site(j))

    def length(self, i: int, key: int) -> Math:
        """A distance from site i: its value if that is short, and else the pair that has it."""
        row = list(self.space.geometry.row(i))
        return self._short(key) or self.distance(i, row.index(key))

    def _short(self, key: int) -> Math | None:
        # Among points, a few lengths are short by chance, and are no easier to compare for that.
        length = self.subject.length(key)
        return None if self.space.squared and length.value != 0 else length.short

    def inequality(self, i: int, new: int, old: int, mate: int | None = None) -> Math:
        """That site i gains. Its old loss is at least `old`, the distance to `mate` if given."""
        before, after = self.subject.length(old), self.subject.length(new)
        cause = applied(words("loss"), self.site(i)) if mate is None else self.distance(i, mate)
        if self._short(new) and self._short(old):
            left = symbols("α") if after.value == 1 else symbols("α·") + after.factor
            sign = symbols(" ≤ " if mate is None else " = ")
            return left + symbols(" < ") + before.brief + sign + cause
        top = self.length(i, old) if mate is None else cause
        ratio = top + symbols("/") + self.length(i, new)
        return ratio + symbols(" = ") + self._factor(before.over(after))

    def _factor(self, ratio: Real) -> Math:
        """The bound itself, or enough digits to tell the ratio from it."""
        bound = self.subject.at_least
        if ratio.value == bound.value:
            return self.bound
        return symbols(decimal(ratio, digits_apart(ratio, bound.real, LEAST_DIGITS)))

    def leaving(self, anchor: int) -> Prose:
        """Why any others gain by leaving the anchor, if one inequality shows it for all."""
        space, bound = self.space, self.subject.verdict.claim.at_least
        row, others = space.geometry.row, [i for i in range(len(space.names)) if i != anchor]
        new, widest = max((loss(space, i, others), i) for i in others)
        old = min(row(anchor)[i] for i in others)
        if not gains_by(space, bound, new, old):
            return Prose()
        before, after = self.length(anchor, old), self.length(widest, new)
        return say("their losses fall from at least {} to at most {}", before, after)
