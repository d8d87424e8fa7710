"""Choose the facts to split on, so that the proof is short.

Splits are ranked by the facts they leave open. The first few are each followed greedily to a
whole proof, the one with the shortest is kept, and the same is done inside each of its cases.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from gmpy2 import mpq

from checker.bitsets import members
from checker.claims.short.argument import (
    Case,
    Fact,
    LosesAtLeast,
    Sites,
    Symmetry,
    Together,
    negation,
    relabelled,
)
from checker.claims.short.knowledge import Knowledge
from checker.claims.short.problem import Problem
from checker.claims.short.reasons import Derivation
from checker.claims.short.rules import next_facts
from checker.errors import InputError

MAX_CASES = 60
EFFORT = 60  # the splits tried at each place, times the cases of the greedy proof
MAX_WIDTH = 15  # the most splits that are tried at one place
CASE_COST = 2  # a case is as much to read as this many deductions
GROWTH = mpq(15, 14)  # of a proof, with each fact that is still open

Path = tuple[tuple[Fact, ...], ...]  # what each case assumes, from the whole proof down
WHOLE_PROOF: Path = ((),)


@dataclass(frozen=True)
class Split:
    """A fact holds, or one of its mirror images does, or none of them."""

    fact: Fact
    images: tuple[tuple[Fact, Sites], ...]  # each with the relabelling that gives it

    @property
    def otherwise(self) -> tuple[Fact, ...]:
        return negation(self.fact), *(negation(image) for image, _ in self.images)


@dataclass(frozen=True)
class Proved:
    case: Case
    needs: int  # the deductions of the cases above it that it uses

    @property
    def cost(self) -> int:
        return self.case.length + self.needs.bit_count() + CASE_COST * self.case.count


def find_argument(problem: Problem) -> Case:
    search = _Search(problem)
    greedy = search.prove(WHOLE_PROOF, 1).case
    search.is_improving = True
    return search.prove(WHOLE_PROOF, min(MAX_WIDTH, max(1, EFFORT // greedy.count))).case


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.is_improving = problem, False
        self.prove, self.derive = cache(self._prove), cache(self._derive)
        self.splits, self.size_guess = cache(self._splits), cache(self._size_guess)

    def _derive(self, path: Path) -> Derivation:
        if not path:
            return Derivation(Knowledge.nothing(self.problem), (), {})
        return self.derive(path[:-1]).assuming(path[-1]).completed()

    def _prove(self, path: Path, width: int) -> Proved:
        """The shortest proof of a case that is found by trying `width` splits at each place."""
        derived = self.derive(path)
        if None in derived.needs:
            return self._proved(path, derived.needs[None], ())
        tried = self.splits(path)[:width]
        best = min(tried, key=lambda split: self._by_cases(path, split, 1).cost)
        proved = min((self._by_cases(path, best, own) for own in (width, 1)), key=lambda p: p.cost)
        if not self.is_improving and proved.case.count > MAX_CASES:
            raise InputError(f"no proof with at most {MAX_CASES} cases was found")
        return proved

    def _by_cases(self, path: Path, split: Split, width: int) -> Proved:
        holds, fails = (self.prove((*path, own), width) for own in ((split.fact,), split.otherwise))
        mirrored = [Case((fact,), like=Symmetry(0, image)) for fact, image in split.images]
        cases = [holds.case, *mirrored, fails.case]
        if not mirrored:
            cases.sort(key=lambda case: case.length)
        return self._proved(path, holds.needs | fails.needs, tuple(cases))

    def _proved(self, path: Path, needs: int, cases: tuple[Case, ...]) -> Proved:
        """The case keeps only those of its deductions that are needed."""
        deductions, above = self.derive(path).deductions, len(self.derive(path[:-1]).deductions)
        own = tuple(deductions[position] for position in members(needs) if position >= above)
        return Proved(Case(path[-1], own, cases), needs & (1 << above) - 1)

    def _splits(self, path: Path) -> list[Split]:
        known, assumed = self.derive(path).known, {fact for own in path for fact in own}
        symmetries = [
            image
            for image in self.problem.symmetries
            if {relabelled(fact, image) for fact in assumed} == assumed
        ]
        splits = []
        for fact in _open_facts(known):
            splits.append(Split(fact, ()))
            for own in fact, negation(fact):
                images = {relabelled(own, image): image for image in reversed(symmetries)}
                images.pop(own, None)
                split = Split(own, tuple(reversed(images.items())))
                if images and known.given(split.otherwise).is_consistent():
                    splits.append(split)

        def guessed_size(split: Split) -> int:
            return sum(self.size_guess(known.given(own)) for own in ([split.fact], split.otherwise))

        return sorted(splits, key=guessed_size)

    def _size_guess(self, known: Knowledge) -> int:
        """For a proof from here: 0 if the rules reach a contradiction."""
        facts = next_facts(known)
        if not facts:
            return int(100 * GROWTH ** len(list(_open_facts(known))))
        more = known.given(filter(None, facts))
        return self.size_guess(more) if all(facts) and more.is_consistent() else 0


def _open_facts(known: Knowledge) -> Iterator[Fact]:
    """Whether two sites are together, and whether a site loses enough for one more coalition."""
    problem = known.problem
    yield from (Together(i, j) for i, j in known.open_pairs())
    for i in problem.sites:
        for loss in problem.thresholds[i]:
            if loss > known.least[i] and problem.far[i][loss] & ~known.apart[i]:
                yield LosesAtLeast(i, loss)
