"""A written proof: each step as it holds, and as it was printed where that is false."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from checker.certificate.clusterings import spell_counts
from checker.claims.errata import is_ours
from checker.report.formulas import Formula, agents, formula, is_adjective
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, clustering, name, printable, symbols, words
from checker.verifier.maxloss.losses import loss
from checker.verifier.replay.patterns import read_counts

# Free text that repeats the checked formulas, or that the page shows in another way.
NOT_REMARKS = ("assume", "show", "text", "origin", "kind", "counterexample")


@dataclass(frozen=True)
class Counterexample:
    q: int
    clusters: Math
    typed: str  # as `corecheck explain` reads it
    losses: list[tuple[Math, Quantity]]


@dataclass(frozen=True)
class Claim:
    """What a step says: under `assume`, these hold, one of these blocks, and these cases cover."""

    assume: Formula | None
    show: list[Formula]
    blocked_by: Math | None
    cases: list[str] | None


@dataclass(frozen=True)
class Step:
    name: str
    position: int
    label: str  # such as "step 12" or "added step 2"; the two kinds are counted apart
    remarks: dict[str, list[str]]
    above: list["Step"]  # the outermost first
    covers: int = 0
    claim: Claim | None = None  # None for the step that appeals to the padding lemma
    printed: Claim | None = None
    counterexample: Counterexample | None = None


def written_steps(subject: Subject) -> dict[str, Step]:
    if (replay := subject.verdict.replay) is None:
        return {}
    written, steps, counts = subject.document["replay"], dict[str, Step](), Counter[str]()
    for position, fields in enumerate(filter(None, [*written["steps"], written.get("padding")]), 1):
        title, kind = fields["name"], "added step" if is_ours(fields) else "step"
        counts[kind] += 1
        texts = fields.get("free_text", {})
        remarks = {printable(key): texts[key] for key in texts if key not in NOT_REMARKS}
        parent = steps.get(fields.get("under"))
        above = [*parent.above, parent] if parent else []
        step = Step(title, position, f"{kind} {counts[kind]}", remarks, above)
        if title in replay.steps:
            cases = [case.name for case in replay.cases(replay.steps[title])] or None
            claim = _claim(subject, fields, fields.get("show", []), cases)
            step = replace(step, covers=fields["covers"], claim=claim)
        if title in replay.steps and (printed := fields.get("printed")):
            show = [printed["show"]] if "show" in printed else []
            false = _claim(subject, printed, show, printed.get("cases"))
            example = _counterexample(subject, printed["counterexample"])
            step = replace(step, printed=false, counterexample=example)
        steps[title] = step
    return steps


def adjectives(subject: Subject) -> list[tuple[Math, Formula]]:
    """Each definition that the steps use by name, as "X is mixed", with what it means."""
    return [
        (name(own["of"][0]) + words(f" is {own['name']}"), formula(subject, own["means"]))
        for own in filter(is_adjective, subject.document["replay"]["definitions"])
    ]


def _claim(subject: Subject, fields: Any, show: list[Any], cases: list[str] | None) -> Claim:
    blockers = [agents(subject, coalition) for coalition in fields.get("blocked_by", [])]
    return Claim(
        formula(subject, fields["assume"]) if "assume" in fields else None,
        [formula(subject, statement) for statement in show],
        words(" or ").join(blockers or [words("no coalition")]) if "blocked_by" in fields else None,
        cases,
    )


def _counterexample(subject: Subject, written: object) -> Counterexample:
    space = subject.verdict.space
    q, counts = read_counts(space, written)

    def part(site: int, size: int) -> Math:
        whole = size == space.weight(site, q)
        return (Math() if whole else symbols(str(size)) + words(" of ")) + name(space.names[site])

    return Counterexample(
        q,
        clustering([part(*pair) for pair in own.items()] for own in counts),
        spell_counts(space, q, counts),
        [
            (name(space.names[i]), subject.length(loss(space, i, own)))
            for own in counts
            for i in own
        ],
    )
