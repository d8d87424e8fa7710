"""Run a proof's steps over all patterns, by the verifier's own rules, and explain any failure."""

from typing import Any

from checker.certificate import Writer
from checker.certificate.clusterings import spell_counts
from checker.claims.replay.examples import mingling, simplest, written
from checker.claims.replay.proof import Draft, Proof
from checker.errors import InputError, Refuted
from checker.exact import Number
from checker.verifier import Rejected
from checker.verifier.base.document import inside
from checker.verifier.base.space import Space
from checker.verifier.maxloss.value import Claim
from checker.verifier.replay.padding import padded
from checker.verifier.replay.steps import WHOLE, Replay, Step, read_replay


def replay(
    proof: Proof, space: Space, bound: Number, optimum: list[list[int]], writer: Writer
) -> Draft:
    """The certificate's replay section. `optimum` is a clustering that attains the core value."""
    section: Draft = writer.numbers_in(proof.draft)
    claim = Claim("value", space.field.enclosed(writer.number(bound), "the bound"), None)
    try:
        replayed = read_replay(space, claim, section)
        # A step's own fault says more than the hole that it leaves in the cases above it.
        for step in [*list(replayed.steps.values())[1:], replayed.steps[WHOLE]]:
            with inside(f"step {step.name!r}"):
                _prove(replayed, step)
        for step in replayed.steps.values():
            if "printed" in step.fields:
                with inside(f"step {step.name!r}"):
                    _refute(replayed, step)
        if "printed" in section.get("padding", {}):
            _refute_padding(replayed, section["padding"], optimum)
    except Rejected as error:
        raise InputError(str(error)) from None
    return section


def _prove(replayed: Replay, step: Step) -> None:
    fields: Any = step.fields
    if not step.scope:
        raise Refuted(step.name, "no clustering meets its hypothesis")
    for what, patterns in replayed.failures(step):
        if patterns:
            if isinstance(what, int):
                reason = f"{fields['free_text']['show'][what]} does not hold"
            elif what == "cases":
                reason = "its cases leave a clustering out"
            else:
                names = (c if isinstance(c, str) else "the anchor's cluster" for c in fields[what])
                reason = f"it is not blocked by {' or '.join(names)}, for every α below the bound"
            example = simplest(replayed.logic, patterns)
            raise Refuted(step.name, reason, spell_counts(replayed.logic.space, *example))
    fields["covers"] = step.scope.bit_count()


def _refute(replayed: Replay, step: Step) -> None:
    printed: Any = step.fields["printed"]
    printed["counterexample"] = None
    if not (patterns := replayed.printed_failures(step)):
        raise Refuted(step.name, "its printed form is marked as false, and it is true")
    printed["counterexample"] = written(replayed.logic.space, simplest(replayed.logic, patterns))


def _refute_padding(replayed: Replay, step: Draft, optimum: list[list[int]]) -> None:
    larger = padded(replayed.logic.space)
    if (found := mingling(larger, replayed.logic.bound, optimum)) is None:
        raise Refuted(
            step["name"], "its printed form is marked as false, and no refutation was found"
        )
    step["printed"] = {"counterexample": written(larger, found[0]), "no_clique": found[1]}
