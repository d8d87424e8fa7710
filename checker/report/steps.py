"""The outline of a written proof: its steps as a tree, with one numbering of its cases."""

from dataclasses import dataclass, field
from typing import Any

from checker.certificate.clusterings import spell_counts
from checker.claims.errata import is_ours
from checker.report.prose import case_label
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, clustering, name, printable, symbols, words
from checker.verifier.maxloss.losses import loss
from checker.verifier.replay.patterns import read_counts
from checker.verifier.replay.steps import Replay

OURS = "†"
# Free text that repeats the checked formulas, or that the page shows in another way.
NOT_REMARKS = ("assume", "show", "text", "origin", "kind", "counterexample")


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    fields: Any  # as in the certificate
    position: int
    place: str  # the innermost numbered case that holds it, such as "Case 2.1"
    number: tuple[int, ...] = ()  # of that case
    above: tuple["Step", ...] = ()  # the whole proof first
    cases: tuple[str, ...] = ()  # the steps under it that cover it
    children: list["Step"] = field(default_factory=list)

    @property
    def is_numbered(self) -> bool:
        return bool(self.above) and self.number != self.above[-1].number

    @property
    def mark(self) -> str:
        return OURS if is_ours(self.fields) else ""

    @property
    def hypotheses(self) -> list[object]:
        """Its own, after those of the steps above it."""
        return [step.fields["assume"] for step in (*self.above, self) if "assume" in step.fields]

    @property
    def remarks(self) -> dict[str, list[str]]:
        texts = self.fields.get("free_text", {})
        return {printable(key): texts[key] for key in texts if key not in NOT_REMARKS}


def outline(subject: Subject, replay: Replay) -> dict[str, Step]:
    """Each step by its name: the whole proof first, and any appeal to the padding lemma last."""
    steps: dict[str, Step] = {}
    for position, step in enumerate(replay.steps.values()):
        parent = steps[step.under] if step.under else None
        number, above = (parent.number, (*parent.above, parent)) if parent else ((), ())
        if parent and step.name in (numbered := _numbered_cases(replay, parent)):
            number = (*number, numbered.index(step.name) + 1)
        place = case_label(number) if number else "the setup"
        cases = tuple(case.name for case in replay.cases(step))
        steps[step.name] = Step(step.name, step.fields, position, place, number, above, cases)
        if parent:
            parent.children.append(steps[step.name])
    if padding := subject.document["replay"].get("padding"):
        steps[padding["name"]] = Step(padding["name"], padding, len(steps), "the padding")
    return steps


def _numbered_cases(replay: Replay, step: Step) -> list[str]:
    """The size argument has no number, nor has a case that stands alone."""
    parents = {own.under for own in replay.steps.values()}
    cases = [
        case
        for case in step.cases
        if replay.steps[case].fields.get("assume") != ["crowded"] or case in parents
    ]
    return cases if len(cases) > 1 else []


@dataclass(frozen=True)
class Counterexample:
    q: int
    clusters: Math
    typed: str  # as `corecheck explain` reads it
    losses: list[tuple[Math, Quantity]]


def counterexample(subject: Subject, step: Step) -> Counterexample:
    """The clustering for which the step is false as it was printed."""
    space = subject.verdict.space
    q, counts = read_counts(space, step.fields["printed"]["counterexample"])

    def part(site: int, size: int) -> Math:
        whole = size == space.weight(site, q)
        return (Math() if whole else symbols(str(size)) + words(" of ")) + name(space.names[site])

    clusters = clustering([part(*pair) for pair in own.items()] for own in counts)
    losses = [
        (name(space.names[i]), subject.length(loss(space, i, own))) for own in counts for i in own
    ]
    return Counterexample(q, clusters, spell_counts(space, q, counts), losses)
