"""Deduce with reasons: find for each fact the earlier facts that give it in the fewest steps."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product

from checker.bitsets import members
from checker.claims.short.argument import (
    Apart,
    Blocks,
    Crowded,
    Deduction,
    Fact,
    FarMate,
    Gain,
    LosesAtLeast,
    LosesLess,
    Pigeonhole,
    Sites,
    Together,
    negation,
)
from checker.claims.short.knowledge import Knowledge
from checker.claims.short.rules import RULES, Finding

Premises = tuple[Fact, ...]


class Derivation:
    """Hypotheses, and deductions from them. A set of deductions is held as bits, by position."""

    def __init__(
        self, known: Knowledge, deductions: tuple[Deduction, ...], needs: dict[Fact | None, int]
    ) -> None:
        self.known, self.deductions = known, deductions
        self.needs = needs  # for each fact, the deductions that lead to it
        self._why_together, self._why_apart = cache(self._links), cache(self._separation)

    def assuming(self, facts: Sequence[Fact]) -> "Derivation":
        needs = self.needs | dict[Fact | None, int].fromkeys(facts, 0)
        return Derivation(self.known.given(facts), self.deductions, needs)

    def completed(self) -> "Derivation":
        """With all that follows, up to a contradiction. Facts with short derivations come first."""
        own, explained = self, dict[Finding, Deduction]()
        while None not in own.needs:
            findings = [finding for rule in RULES for finding in rule(own.known)]
            if not findings:
                break
            for finding in findings:
                if finding not in explained:
                    explained[finding] = min(own._justifications(finding), key=own._cost)
            ranked = sorted(map(explained.__getitem__, findings), key=own._cost)
            least = own._cost(ranked[0])
            for deduction in ranked:
                if own._cost(deduction)[0] > least[0] or None in own.needs:
                    break
                own = own._with(deduction)
        return own

    def _with(self, deduction: Deduction) -> "Derivation":
        fact, known = deduction.fact, self.known
        if fact is not None:
            known = known.given([fact])
            # Of two facts that contradict each other, the rules find the second as a contradiction.
            if known == self.known or not known.is_consistent():
                return self
        needed = self._needed(deduction.premises) | 1 << len(self.deductions)
        return Derivation(known, (*self.deductions, deduction), {**self.needs, fact: needed})

    def _needed(self, premises: Premises) -> int:
        needed = 0
        for premise in premises:
            needed |= self.needs[premise]
        return needed

    def _cost(self, deduction: Deduction) -> tuple[int, bool, int, bool]:
        """First the deductions that it rests on; a contradiction and the size rule win ties."""
        steps = self._needed(deduction.premises).bit_count()
        return (
            steps,
            deduction.fact is not None,
            len(deduction.premises),
            not isinstance(deduction.reason, Crowded),
        )

    def _length(self, premises: Premises) -> tuple[int, int]:
        return self._needed(premises).bit_count(), len(premises)

    def _justifications(self, finding: Finding) -> Iterator[Deduction]:
        """Each way to justify what a rule found."""
        for fact, reason in self._equivalents(finding):
            if reason:
                yield Deduction(fact, reason, _distinct(self._why_options(fact, reason)))
                continue
            denial = [negation(fact)] if fact else []
            for clash in self.assuming(denial)._blockers():
                premises = tuple(own for own in clash.premises if own not in denial)
                yield Deduction(fact, clash.reason, premises)

    def _equivalents(self, finding: Finding) -> Iterator[Finding]:
        """What holds of a site holds of those that are with it, and some need fewer premises."""

        def choices(*sites: int) -> Iterator[Sites]:
            return product(*(self.known.problem.listed(self.known.mates[i]) for i in sites))

        match finding:
            case Apart(first, second), _:
                yield from ((Apart(*sorted(pair)), None) for pair in choices(first, second))
            case fact, Pigeonhole() as reason:
                for site, *separate in choices(reason.site, *reason.separate):
                    options = tuple(i for i in separate if not self.known.apart[site] >> i & 1)
                    own = Together(site, *options) if isinstance(fact, Together) else fact
                    yield own, Pigeonhole(site, tuple(separate), options)
            case _:
                yield finding

    def _blockers(self) -> Iterator[Deduction]:
        """The contradictions that come from a coalition that is known to block."""
        problem, anchor = self.known.problem, self.known.problem.anchor
        for position in members(self.known.blocking()):
            coalition = problem.coalitions[position]
            sites = problem.listed(coalition)
            if anchor is not None and not coalition & ~self.known.mates[anchor]:
                links = [self._why_together(i, anchor) for i in sites]
                yield Deduction(None, Crowded(sites), _distinct(links))
            gains = [
                min(self._gains(i, problem.loss(i, coalition)), key=lambda x: self._length(x[1]))
                for i in sites
            ]
            reason = Blocks(tuple(gain for gain, _ in gains))
            yield Deduction(None, reason, _distinct(premises for _, premises in gains))

    def _gains(self, site: int, new: int) -> Iterator[tuple[Gain, Premises]]:
        for old, mate, premises in self._losses(site):
            if self.known.problem.is_gain(new, old):
                yield Gain(site, new, old, mate), premises

    def _losses(self, site: int) -> Iterator[tuple[int, int | None, Premises]]:
        """Each lower bound on the site's loss, the mate that causes it if any, and its premises."""
        problem = self.known.problem
        for mate in problem.listed(self.known.mates[site]):
            yield problem.distance[site][mate], mate, self._why_together(site, mate)
        for fact in self.needs:
            if isinstance(fact, LosesAtLeast) and fact.site == site:
                yield fact.loss, None, (fact,)

    def _why_options(self, fact: Fact | None, reason: Pigeonhole | FarMate) -> Iterator[Premises]:
        """Why the site is with one of the options, and why the fact holds for each of them."""
        problem, mates, site = self.known.problem, self.known.mates, reason.site
        if isinstance(reason, Pigeonhole):
            yield from (self._why_apart(*pair) for pair in combinations(reason.separate, 2))
            candidates = reason.separate
        else:
            yield (LosesAtLeast(site, reason.loss),)
            candidates = problem.listed(problem.far[site][reason.loss])
        for i in candidates:
            option = next((j for j in reason.options if mates[j] == mates[i]), None)
            yield self._why_apart(site, i) if option is None else self._why_together(i, option)
        if isinstance(fact, LosesAtLeast):
            yield self._why_together(site, fact.site)
            for option in reason.options:
                far = problem.listed(mates[option] & problem.far[fact.site][fact.loss])
                yield min((self._why_together(option, i) for i in far), key=self._length)

    def _links(self, first: int, second: int) -> Premises:
        """A chain of facts that puts the two sites together."""
        paths: dict[int, Premises] = {first: ()}
        while second not in paths:
            for fact in self.needs:
                if isinstance(fact, Together):
                    for i, j in (fact.first, fact.second), (fact.second, fact.first):
                        if i in paths and j not in paths:
                            paths[j] = (*paths[i], fact)
        return paths[second]

    def _separation(self, first: int, second: int) -> Premises:
        """A fact that keeps a mate of one from a mate of the other, and the links to those."""
        problem, mates = self.known.problem, self.known.mates
        ways = []
        for fact in self.needs:
            if isinstance(fact, Apart):
                site, others = fact.first, 1 << fact.second
            elif isinstance(fact, LosesLess):
                site, others = fact.site, problem.far[fact.site][fact.loss]
            else:
                continue
            for i, j in (first, second), (second, first):
                if mates[i] >> site & 1:
                    for other in problem.listed(others & mates[j]):
                        links = self._why_together(i, site) + self._why_together(j, other)
                        ways.append((fact, *links))
        return min(ways, key=self._length)


def _distinct(parts: Iterable[Premises]) -> Premises:
    return tuple(dict.fromkeys(premise for part in parts for premise in part))
