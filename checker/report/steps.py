"""A replayed proof: each step as it holds, and as it was printed where that is false."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from checker.certificate.clusterings import spell_counts
from checker.report.formulas import Formula, agents, formula
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import (
    Math,
    applied,
    clustering,
    listed,
    name,
    printable,
    symbols,
    words,
)
from checker.verifier.base.space import Space
from checker.verifier.replay import steps as checked
from checker.verifier.replay.padding import padded
from checker.verifier.replay.patterns import read_counts

SOURCES = ("assume", "show")  # free text that only repeats the checked formulas


@dataclass(frozen=True)
class Counterexample:
    q: int
    clusters: Math
    typed: str  # as the filter and `corecheck explain` read it
    losses: list[list[tuple[Math, Quantity]]]  # in each cluster


@dataclass(frozen=True)
class Printed:
    """Exactly one of `show`, `blocked_by` and `cases` is the false claim."""

    counterexample: Counterexample
    assume: Formula | None = None
    show: Formula | None = None
    blocked_by: Math | None = None
    cases: list[str] | None = None


@dataclass(frozen=True)
class Step:
    name: str
    under: str | None
    depth: int
    covers: int
    assume: Formula | None
    show: list[Formula]
    blocked_by: Math | None
    cases: list[str]
    printed: Printed | None
    remarks: dict[str, list[str]]  # unchecked


@dataclass(frozen=True)
class Padding:
    name: str
    counterexample: Counterexample | None
    remarks: dict[str, list[str]]  # unchecked


@dataclass(frozen=True)
class Proof:
    patterns: int
    coalitions: list[tuple[Math, Math]]
    definitions: list[tuple[Math, Formula]]
    cases: list[str]
    steps: list[Step]
    padding: Padding | None

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {step.name: number for number, step in enumerate(self.steps, 1)}

    @property
    def count(self) -> int:
        return len(self.steps) + bool(self.padding)

    def named(self, label: str) -> Step:
        return self.steps[self.numbers[label] - 1]

    def context(self, step: Step) -> list[Formula]:
        """What the steps above this one assume, the outermost first."""
        if step.under is None:
            return []
        above = self.named(step.under)
        return [*self.context(above), *filter(None, [above.assume])]

    def added_cases(self, step: Step) -> Iterator[Step]:
        """The cases that the printed step lacks, each followed by its own."""
        printed = step.printed.cases if step.printed else None
        for label in step.cases:
            if label not in (printed or []):
                yield self.named(label)
                yield from self.added_cases(self.named(label))


def replayed(subject: Subject) -> Proof | None:
    if (replay := subject.verdict.replay) is None:
        return None
    logic, written = replay.logic, subject.document["replay"]
    whole, *steps = replay.steps.values()
    return Proof(
        len(logic.patterns),
        [
            (name(label), listed(name(logic.space.names[i]) for i in sites))
            for label, sites in logic.coalitions.items()
        ],
        [
            (applied(words(label), *map(name, of)) if of else words(label), formula(subject, means))
            for label, (of, means) in logic.definitions.items()
        ],
        [case.name for case in replay.cases(whole)],
        [_step(subject, replay, step) for step in steps],
        _padding(subject, written["padding"]) if "padding" in written else None,
    )


def _step(subject: Subject, replay: checked.Replay, step: checked.Step) -> Step:
    fields: Any = step.fields
    depth, above = 0, step
    while above.under not in (None, checked.WHOLE):
        depth, above = depth + 1, replay.steps[str(above.under)]
    return Step(
        step.name,
        step.under if depth else None,
        depth,
        step.scope.bit_count(),
        formula(subject, fields["assume"]) if "assume" in fields else None,
        [formula(subject, statement) for statement in fields.get("show", [])],
        _blockers(subject, fields),
        [case.name for case in replay.cases(step)],
        _printed(subject, fields["printed"]) if "printed" in fields else None,
        _remarks(fields),
    )


def _remarks(fields: Any) -> dict[str, list[str]]:
    texts = fields.get("free_text", {})
    return {printable(key): lines for key, lines in texts.items() if key not in SOURCES}


def _blockers(subject: Subject, fields: Any) -> Math | None:
    if "blocked_by" not in fields:
        return None
    named = [agents(subject, coalition) for coalition in fields["blocked_by"]]
    return words(" or ").join(named or [words("no coalition")])


def _printed(subject: Subject, printed: Any) -> Printed:
    assume, show = (formula(subject, printed[key]) if key in printed else None for key in SOURCES)
    example = _counterexample(subject, subject.verdict.space, printed["counterexample"])
    return Printed(example, assume, show, _blockers(subject, printed), printed.get("cases"))


def _padding(subject: Subject, fields: Any) -> Padding:
    example = None
    if "printed" in fields:
        larger = padded(subject.verdict.space)
        example = _counterexample(subject, larger, fields["printed"]["counterexample"])
    return Padding(fields["name"], example, _remarks(fields))


def _counterexample(subject: Subject, space: Space, written: object) -> Counterexample:
    q, counts = read_counts(space, written)

    def part(site: int, size: int) -> Math:
        whole = size == space.weight(site, q)
        return (Math() if whole else symbols(str(size)) + words(" of ")) + name(space.names[site])

    return Counterexample(
        q,
        clustering([part(*pair) for pair in own.items()] for own in counts),
        spell_counts(space, q, counts),
        [
            [(name(space.names[i]), subject.length(space.loss(i, own))) for i in own]
            for own in counts
        ],
    )
