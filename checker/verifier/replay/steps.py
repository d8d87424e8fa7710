"""Check a written case analysis: each step holds, the cases leave no clustering out, and each
form that is marked as printed in error has a counterexample."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..base.arithmetic import Number
from ..base.claim import Claim
from ..base.document import (
    Record,
    Rejected,
    boolean,
    free_text,
    inside,
    integer,
    items,
    mapping,
    record,
    require,
    text,
)
from ..base.space import Space
from ..maxloss.lower import read_coalitions
from .agent_sets import Mask, any_of
from .formulas import Evaluator
from .padding import check_printed_padding
from .patterns import Counts, pattern_of, read_counts
from .quantifiers import check_conclusion, check_condition, mentions

WHOLE = "the whole proof"
STEP_FIELDS = ("under", "assume", "show", "blocked_by", "printed", "free_text")
PRINTED_CLAIMS = ("show", "blocked_by", "cases")


@dataclass(frozen=True)
class Step:
    name: str
    under: str | None
    scope: Mask  # the patterns that meet its hypothesis, and those of the steps above it
    fields: Record


class Replay(Evaluator):
    @cached_property
    def steps(self) -> dict[str, Step]:
        """Each after the step that it is under. `read_replay` adds them."""
        return {WHOLE: Step(WHOLE, None, self.everything, {})}

    def position(self, q: int, counts: Counts) -> int | None:
        """The bit of a clustering's pattern, unless the steps do not range over it."""
        pattern = pattern_of(q, counts, self.anchor)
        return self.patterns.index(pattern) if pattern in self.patterns else None

    def cases(self, step: Step) -> list[Step]:
        """The steps under this one that show their clusterings to be blocked."""
        below = [other for other in self.steps.values() if other.under == step.name]
        return [other for other in below if "blocked_by" in other.fields or self.cases(other)]

    def blocked(self, coalitions: object) -> Mask:
        return self.holds(["or", *(["blocks", c] for c in items(coalitions, "blocked_by"))])

    def failures(self, step: Step) -> Iterator[tuple[int | str, Mask]]:
        """For each claim of the step, the patterns in which it is false.

        The claims are the statements of `show`, by index; `blocked_by`; and that the cases cover.
        """
        for index, formula in enumerate(items(step.fields.get("show", []), "show")):
            check_conclusion(formula)
            yield index, step.scope & ~self.holds(formula)
        if "blocked_by" in step.fields:
            yield "blocked_by", step.scope & ~self.blocked(step.fields["blocked_by"])
        if (cases := self.cases(step)) or step.name == WHOLE:
            yield "cases", step.scope & ~any_of(case.scope for case in cases)

    def printed_failures(self, step: Step) -> Mask:
        """Where the step is false as it was printed."""
        optional = ("assume", *PRINTED_CLAIMS)
        printed = record(step.fields["printed"], "printed", ("counterexample",), optional)
        require(sum(key in printed for key in PRINTED_CLAIMS) == 1, "'printed' makes one claim")
        scope = step.scope
        if "assume" in printed:
            require("cases" not in printed, "'printed' cannot have both 'assume' and 'cases'")
            check_condition(printed["assume"])
            scope = self.steps[step.under or WHOLE].scope & self.holds(printed["assume"])
        if "show" in printed:
            check_conclusion(printed["show"])
            require(not mentions(printed["show"], "full"), "a counterexample cannot refute 'full'")
            return scope & ~self.holds(printed["show"])
        if "blocked_by" in printed:
            return scope & ~self.blocked(printed["blocked_by"])
        cases = {case.name: case.scope for case in self.cases(step)}
        names = [text(name, "a case") for name in items(printed["cases"], "cases")]
        require(all(name in cases for name in names), "'printed' lists a case that is not here")
        return scope & ~any_of(cases[name] for name in names)


def read_replay(space: Space, claim: Claim, value: object, version: int) -> Replay:
    """With `twins_together` the steps range only over clusterings that split no twins.

    By the lemma on twins, if all of those are blocked then every clustering is.
    """
    optional = ["anchor", "padding"] + ["twins_together"] * (version > 1)
    fields = record(value, "replay", ("coalitions", "definitions", "steps"), optional)
    bound = claim.at_least
    if claim.notion != "value" or bound is None or bound <= space.field.constant(1):
        raise Rejected("a replay needs a core value with a finite lower bound above 1")
    anchor = space.site(fields["anchor"]) if "anchor" in fields else None
    coalitions = read_coalitions(space, fields["coalitions"])
    together = boolean(fields.get("twins_together", False), "twins_together")
    replay = Replay(space, bound, anchor, coalitions, together)
    require(bool(replay.patterns), "there are too few sites to fill k clusters")
    for entry in items(fields["definitions"], "definitions"):
        replay.define(entry)
    steps = replay.steps
    for entry in items(fields["steps"], "steps"):
        step = record(entry, "a step", ("name", "covers", "verdict"), STEP_FIELDS)
        name, under = text(step["name"], "a step's name"), text(step.get("under", WHOLE), "under")
        with inside(f"step {name!r}"):
            require(name not in steps, "its name is already in use")
            require(under in steps, f"no step {under!r} comes before it")
            replay.spend(len(steps))
            check_condition(step.get("assume"))
            scope = steps[under].scope & replay.holds(step.get("assume", ["and"]))
        steps[name] = Step(name, under, scope, step)
    return replay


def check_replay(
    space: Space, claim: Claim, value: object, version: int
) -> tuple[Replay, list[str]]:
    """The replay, and the names of the steps that are false as printed."""
    replay = read_replay(space, claim, value, version)
    for step in replay.steps.values():
        with inside(f"step {step.name!r}"):
            for what, patterns in replay.failures(step):
                label = f"statement {what + 1}" if isinstance(what, int) else repr(what)
                require(patterns == 0, f"{label} fails in {patterns.bit_count()} patterns")
            if step.name != WHOLE:
                _check_record(replay, step)
    repaired = [step.name for step in replay.steps.values() if "printed" in step.fields]
    if "padding" in (fields := mapping(value, "replay")):
        with inside("padding"):
            require(claim.every_k, "the claim is not for every k")
            repaired += check_padding(space, replay.bound, fields["padding"], version)
            name = mapping(fields["padding"], "padding")["name"]
            require(name not in replay.steps, "its name is already in use")
    return replay, repaired


def check_padding(space: Space, bound: Number, value: object, version: int) -> list[str]:
    """The padding lemma proves the step. Gives its name if it is false as printed."""
    optional = ["free_text"] + ["printed"] * (version == 1)
    step = record(value, "the step", ("name", "verdict"), optional)
    name = text(step["name"], "its name")
    _check_words(step)
    if "printed" not in step:
        return []
    check_printed_padding(space, bound, step["printed"])
    return [name]


def _check_words(fields: Record) -> None:
    free_text(fields.get("free_text", {}))
    verdict = "repaired" if "printed" in fields else "holds"
    require(fields["verdict"] == verdict, f"its verdict should be {verdict!r}")


def _check_record(replay: Replay, step: Step) -> None:
    """What the step says of itself: its size, its verdict, and its counterexample."""
    fields = step.fields
    require(integer(fields["covers"], "covers", 1) == step.scope.bit_count(), "'covers' is wrong")
    _check_words(fields)
    if "printed" in fields:
        require(any(replay.failures(step)), "a repaired step must claim something")
        failures = replay.printed_failures(step)
        example = mapping(fields["printed"], "printed")["counterexample"]
        position = replay.position(*read_counts(replay.space, example))
        refutes = position is not None and failures >> position & 1 == 1
        require(refutes, "the counterexample does not refute the printed form")
