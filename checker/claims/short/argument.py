"""The parts of a short proof. A site is its index, and a distance its key in the geometry.

The proof supposes a clustering that keeps twins together and that no coalition blocks, and ends
each case in a contradiction. What is said of a site is said of all its agents.
"""

from collections.abc import Iterator
from dataclasses import dataclass

Sites = tuple[int, ...]


@dataclass(frozen=True)
class Together:
    first: int
    second: int


@dataclass(frozen=True)
class Apart:
    first: int
    second: int


@dataclass(frozen=True)
class LosesAtLeast:
    site: int
    loss: int


@dataclass(frozen=True)
class LosesLess:
    """So the site is apart from everyone at this distance or more."""

    site: int
    loss: int


Fact = Together | Apart | LosesAtLeast | LosesLess


def negation(fact: Fact) -> Fact:
    match fact:
        case Together(first, second):
            return Apart(first, second)
        case Apart(first, second):
            return Together(first, second)
        case LosesAtLeast(site, loss):
            return LosesLess(site, loss)
        case LosesLess(site, loss):
            return LosesAtLeast(site, loss)


def relabelled(fact: Fact, image: Sites) -> Fact:
    if isinstance(fact, Together | Apart):
        return type(fact)(*sorted((image[fact.first], image[fact.second])))
    return type(fact)(image[fact.site], fact.loss)


@dataclass(frozen=True)
class Gain:
    """The member loses `old` or more, which is at least the bound times its `new` loss."""

    member: int
    new: int
    old: int
    mate: int | None  # in its cluster, at distance `old`; None if a fact gives the loss itself


@dataclass(frozen=True)
class Blocks:
    """The coalition of these members blocks."""

    gains: tuple[Gain, ...]

    @property
    def members(self) -> Sites:
        return tuple(gain.member for gain in self.gains)


@dataclass(frozen=True)
class Crowded:
    """These sites, with q agents or more, share the anchor's cluster, which has at most q."""

    sites: Sites


@dataclass(frozen=True)
class Pigeonhole:
    """The k `separate` sites are pairwise apart, so `site` is with one of them.

    It is apart from all but the `options`.
    """

    site: int
    separate: Sites
    options: Sites


@dataclass(frozen=True)
class FarMate:
    """The site loses `loss` or more, so it is with someone that far away.

    It is apart from all of those but the `options`, and those known to be with an option.
    """

    site: int
    loss: int
    options: Sites


Reason = Blocks | Crowded | Pigeonhole | FarMate


@dataclass(frozen=True)
class Deduction:
    """A fact, or with None a contradiction, that follows from earlier facts for one reason.

    `Blocks` and `Crowded` say what would happen if the fact were false. `Pigeonhole` and `FarMate`
    give the fact directly: it holds for each of their options.
    """

    fact: Fact | None
    reason: Reason
    premises: tuple[Fact, ...]  # assumed or deduced before, in this case or one above it


@dataclass(frozen=True)
class Symmetry:
    """The case is the image of an earlier one beside it, under a relabelling of the sites that
    keeps the distances, the weights and all that is assumed above."""

    case: int  # its position among its siblings
    image: Sites  # of each site


@dataclass(frozen=True)
class Case:
    """It has `cases` that cover it, or is `like` another, or ends in a contradiction."""

    assume: tuple[Fact, ...]
    deductions: tuple[Deduction, ...] = ()
    cases: tuple["Case", ...] = ()
    like: Symmetry | None = None

    def walk(self) -> Iterator["Case"]:
        yield self
        for case in self.cases:
            yield from case.walk()

    @property
    def count(self) -> int:
        """The cases that a reader follows to a contradiction."""
        return sum(not (case.cases or case.like) for case in self.walk())

    @property
    def length(self) -> int:
        """The deductions in all of them."""
        return sum(len(case.deductions) for case in self.walk())
