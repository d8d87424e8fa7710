"""Write a short proof as the steps of a replay, so that the verifier can check it.

Each deduction becomes one statement: its premises imply its fact, or else all that its reason says,
down to each member's inequalities. The verifier has no rule for symmetry, so a case that is like
another is written out in full.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from checker.claims.replay.proof import Draft
from checker.claims.short.argument import (
    Apart,
    Blocks,
    Case,
    Crowded,
    Deduction,
    Fact,
    Gain,
    LosesAtLeast,
    LosesLess,
    Sites,
    Together,
    negation,
)
from checker.claims.short.problem import Problem

Formula = list[object]

SIZE, MAIN = "The size argument", "No coalition blocks"


class _Names(dict[Sites, str]):
    """A name for each coalition: the certificate's, or else a new one when it is first used."""

    def __init__(self, problem: Problem) -> None:
        sites = problem.space.index
        self._known = {own: name for name, own in problem.named.items() if name not in sites}
        taken = {*problem.named, *sites}
        self._new = (name for n in count(1) if (name := f"S{n}") not in taken)

    def __missing__(self, sites: Sites) -> str:
        return self.setdefault(sites, self._known.get(sites) or next(self._new))


def as_replay(problem: Problem, argument: Case) -> Draft:
    """The replay section of a certificate, less the number of patterns in each step."""
    sites, names = problem.space.names, _Names(problem)
    section: Draft = {"twins_together": True, "definitions": []}
    steps = list(_Writer(problem, names, tuple(range(len(sites)))).steps(argument, MAIN, [], 0))
    if problem.anchor is not None:
        section["anchor"] = sites[problem.anchor]
        steps[0]["assume"] = ["not", ["crowded"]]
        steps.insert(0, {"name": SIZE, "assume": ["crowded"], "blocked_by": [["guests"]]})
    coalitions = {
        name: [sites[twin] for i in own for twin in problem.twins[i]] for own, name in names.items()
    }
    steps = [step | {"covers": 0, "verdict": "holds"} for step in steps]
    return section | {"coalitions": coalitions, "steps": steps}


@dataclass(frozen=True)
class _Writer:
    problem: Problem
    names: _Names
    image: Sites  # the site to write for each site of the argument

    def steps(self, case: Case, name: str, above: list[Deduction], stated: int) -> Iterator[Draft]:
        """`above` are the deductions of the cases above. The first `stated` are written already."""
        deductions = [*above, *case.deductions]
        step: Draft = {"name": name}
        if case.assume:
            step["assume"] = ["and", *map(self._fact, case.assume)]
        step["show"] = list(map(self._statement, deductions[stated:]))
        if not case.cases:
            reasons = [own.reason for own in deductions if isinstance(own.reason, Blocks)]
            step["blocked_by"] = list(dict.fromkeys(map(self._coalition, reasons)))
        yield step
        for number, own in enumerate(case.cases, 1):
            label = f"{name}.{number}" if case.assume else f"Case {number}"
            if own.like:
                mirror = replace(self, image=tuple(self.image[i] for i in own.like.image))
                first, *rest = mirror.steps(case.cases[own.like.case], label, deductions, 0)
            else:
                first, *rest = self.steps(own, label, deductions, len(deductions))
            yield from [first | {"under": name}, *rest]

    def _statement(self, deduction: Deduction) -> Formula:
        premises, reason = list(map(self._fact, deduction.premises)), deduction.reason
        if isinstance(reason, Blocks | Crowded):
            premises += [self._fact(negation(deduction.fact))] if deduction.fact else []
            return ["implies", ["and", *premises], self._consequence(reason)]
        options = [self._fact(Together(reason.site, option)) for option in reason.options]
        facts = [self._fact(deduction.fact)] if deduction.fact else []
        return ["implies", ["and", *premises], ["and", ["or", *options], *facts]]

    def _consequence(self, reason: Blocks | Crowded) -> Formula:
        if isinstance(reason, Crowded):
            return [
                "and",
                ["within", ["union", *map(self._site, reason.sites)], ["host"]],
                ["crowded"],
            ]
        name = self._coalition(reason)
        inequalities = (own for gain in reason.gains for own in self._inequalities(gain, name))
        return ["and", *inequalities, ["blocks", name]]

    def _inequalities(self, gain: Gain, coalition: str) -> Iterator[Formula]:
        new, old = (self._length(gain.member, loss) for loss in (gain.new, gain.old))
        yield ["=", ["loss", self._site(gain.member), coalition], new]
        yield ["<", ["times", ["alpha"], new], old]
        yield self._fact(LosesAtLeast(gain.member, gain.old))

    def _fact(self, fact: Fact) -> Formula:
        match fact:
            case Together(first, second):
                return ["with", self._site(first), self._site(second)]
            case LosesAtLeast(site, loss):
                return [">=", ["loss", self._site(site)], self._length(site, loss)]
            case Apart() | LosesLess():
                return ["not", self._fact(negation(fact))]

    def _length(self, site: int, key: int) -> Formula:
        return ["d", self._site(site), self._site(self.problem.distance[site].index(key))]

    def _coalition(self, reason: Blocks) -> str:
        return self.names[tuple(sorted(self.image[i] for i in reason.members))]

    def _site(self, site: int) -> str:
        return self.problem.space.names[self.image[site]]
