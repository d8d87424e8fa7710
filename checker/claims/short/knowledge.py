"""What is known of a clustering that no coalition blocks, and all that follows in single steps.

This is the search's inner loop, so it finds facts without their reasons.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_

from checker.claims.short.argument import Apart, Fact, LosesAtLeast, LosesLess, Sites
from checker.claims.short.problem import Problem


@dataclass(frozen=True)
class Knowledge:
    """For each site: the sites known to be with it, those known not to be, and its least loss."""

    problem: Problem = field(compare=False)
    mates: tuple[int, ...]
    apart: tuple[int, ...]
    least: tuple[int, ...]

    @staticmethod
    def nothing(problem: Problem) -> "Knowledge":
        count = len(problem.distance)
        return Knowledge(problem, tuple(1 << i for i in range(count)), (0,) * count, (0,) * count)

    def given(self, facts: Iterable[Fact]) -> "Knowledge":
        problem, listed = self.problem, self.problem.listed
        mates, apart, least = list(self.mates), list(self.apart), list(self.least)

        def separate(site: int, others: int) -> None:
            for other in listed(others & ~apart[site]):
                for i in listed(mates[site]):
                    apart[i] |= mates[other]
                for j in listed(mates[other]):
                    apart[j] |= mates[site]

        for fact in facts:
            if isinstance(fact, Apart):
                separate(fact.first, 1 << fact.second)
            elif isinstance(fact, LosesLess):
                separate(fact.site, problem.far[fact.site][fact.loss])
            elif isinstance(fact, LosesAtLeast):
                least[fact.site] = max(least[fact.site], fact.loss)
            else:
                separate(fact.first, apart[fact.second])
                separate(fact.second, apart[fact.first])
                joined = mates[fact.first] | mates[fact.second]
                for i in listed(joined):
                    mates[i], least[i] = joined, max(least[i], problem.loss(i, joined))
        return Knowledge(problem, tuple(mates), tuple(apart), tuple(least))

    def is_consistent(self) -> bool:
        return not any(map(and_, self.mates, self.apart))

    def representatives(self) -> int:
        """The first site of each group that is known to be together."""
        return sum({self.mates[i] & -self.mates[i] for i in self.problem.sites})

    def open_pairs(self) -> Iterator[tuple[int, int]]:
        listed, representatives = self.problem.listed, self.representatives()
        for i in listed(representatives):
            for j in listed(representatives & ~self.apart[i] & -(2 << i)):
                yield i, j

    @cached_property
    def refused(self) -> list[int]:
        """For each of the problem's sites, the coalitions that it is not known to gain by."""
        return [self.problem.refused[i][self.least[i]] for i in self.problem.sites]

    def blocking(self, joined: int = 0) -> int:
        """The coalitions that block, if the sites `joined` are together as well."""
        refused: int = reduce(or_, map(and_, self.refused, self.problem.refused_among(joined)))
        return ~refused & (1 << len(self.problem.coalitions)) - 1

    def separate_sites(self, among: int, count: int) -> Iterator[Sites]:
        """Each way to choose `count` sites that are pairwise apart."""
        for i in self.problem.listed(among):
            if count == 1:
                yield (i,)
            elif (later := among & self.apart[i] & -(2 << i)).bit_count() >= count - 1:
                yield from ((i, *rest) for rest in self.separate_sites(later, count - 1))
