"""Run a proof's steps over all patterns, by the verifier's own rules, and explain any failure."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from checker.certificate import Writer
from checker.certificate.clusterings import spell_counts
from checker.claims.replay.examples import as_json, optimum_with_split_dummies, simplest
from checker.claims.replay.proof import Draft, Proof
from checker.errors import InputError, Refuted
from checker.exact import Number
from checker.verifier import Rejected
from checker.verifier.base.claim import Claim
from checker.verifier.base.document import inside
from checker.verifier.base.space import Space
from checker.verifier.replay.agent_sets import Mask, any_of
from checker.verifier.replay.padding import padded
from checker.verifier.replay.patterns import TooManyPatterns
from checker.verifier.replay.steps import Replay, Step, read_replay
from checker.verifier.verdict import VERSION


@dataclass(frozen=True)
class Fault:
    step: Step
    claim: int | str  # as in `Replay.failures`, or "assume" for a hypothesis that nothing meets
    patterns: Mask


def replay(
    proof: Proof, space: Space, bound: Number, optimum: list[list[int]], writer: Writer
) -> Draft:
    """The certificate's replay section. `optimum` is a clustering that attains the core value."""
    section: Draft = writer.numbers_in(proof.draft)
    claim = Claim("value", space.field.enclosed(writer.number(bound), "the bound"), None)
    try:
        replayed, found = _read(space, claim, section)
        if found:
            raise _explained(replayed, found[0])
        count_patterns(replayed)
        for step in replayed.steps.values():
            if "printed" in step.fields:
                with inside(f"step {step.name!r}"):
                    _refute(replayed, step)
        if "padding" in section and "kind" in section["padding"]["free_text"]:
            _refute_padding(replayed, section["padding"], optimum)
    except Rejected as error:
        raise InputError(str(error)) from None
    return section


def _read(space: Space, claim: Claim, section: Draft) -> tuple[Replay, list[Fault]]:
    """A proof that is silent about twins uses their lemma only if it needs to: if there are too
    many patterns without it, or if all that the proof lacks is cases that split twins."""
    if "twins_together" not in section:
        with suppress(TooManyPatterns):
            replayed = read_replay(space, claim, section, VERSION)
            found, split = list(faults(replayed)), _twins_split(replayed)
            serious = [f for f in found if f.claim != "cases" or f.patterns & ~split]
            if serious or not found:
                return replayed, serious
        section["twins_together"] = True
    replayed = read_replay(space, claim, section, VERSION)
    return replayed, list(faults(replayed))


def count_patterns(replayed: Replay) -> None:
    """Write into each step the number of patterns that it covers."""
    for step in replayed.steps.values():
        step.fields["covers"] = step.scope.bit_count()


def faults(replayed: Replay) -> Iterator[Fault]:
    """By the verifier's rules. The whole proof is last, since a step's own fault says more."""
    whole, *steps = replayed.steps.values()
    for step in [*steps, whole]:
        if not step.scope:
            yield Fault(step, "assume", 0)
        with inside(f"step {step.name!r}"):
            yield from (Fault(step, *failure) for failure in replayed.failures(step) if failure[1])


def _twins_split(replayed: Replay) -> Mask:
    row, parts = replayed.space.geometry.row, replayed.clusterings.everyone.items()
    return any_of(
        here & there
        for (i, own), here in parts
        for (j, other), there in parts
        if own < other and row(i) == row(j)
    )


def _explained(replayed: Replay, fault: Fault) -> Refuted:
    fields: Any = fault.step.fields
    match fault.claim:
        case "assume":
            which = " that keeps twins together" if replayed.twins_together else ""
            return Refuted(fault.step.name, f"no clustering{which} meets its hypothesis")
        case "cases":
            reason = "its cases leave a clustering out"
        case "blocked_by":
            blockers = fields["blocked_by"]
            names = (c if isinstance(c, str) else "the anchor's cluster" for c in blockers)
            reason = f"it is not blocked by {' or '.join(names)}, for every α below the bound"
        case index:
            reason = f"{fields['free_text']['show'][index]} does not hold"
    example = simplest(replayed, fault.patterns)
    return Refuted(fault.step.name, reason, spell_counts(replayed.space, *example))


def _refute(replayed: Replay, step: Step) -> None:
    printed: Any = step.fields["printed"]
    printed["counterexample"] = None
    if not (patterns := replayed.printed_failures(step)):
        raise Refuted(step.name, "its printed form is marked as false, and it is true")
    printed["counterexample"] = as_json(replayed.space, simplest(replayed, patterns))


def _refute_padding(replayed: Replay, step: Draft, optimum: list[list[int]]) -> None:
    """As printed, the dummies stand alone in every optimum. The verifier has no rule for that."""
    larger = padded(replayed.space)
    if (example := optimum_with_split_dummies(larger, replayed.bound, optimum)) is None:
        raise Refuted(
            step["name"], "its printed form is marked as false, and no refutation was found"
        )
    step["free_text"]["counterexample"] = [spell_counts(larger, *example)]
