"""From a verified certificate to a verified short proof of its lower bound."""

from dataclasses import dataclass
from typing import Any

from checker.claims.replay.proof import Draft
from checker.claims.short.argument import Blocks, Case, Sites
from checker.claims.short.problem import Problem
from checker.claims.short.search import find_argument
from checker.claims.short.steps import Names, as_replay
from checker.errors import InputError
from checker.verifier import Rejected, Verdict
from checker.verifier.maxloss.lower import Coalitions
from checker.verifier.replay.formulas import Evaluator
from checker.verifier.replay.steps import Replay, check_replay
from checker.verifier.verdict import VERSION


@dataclass(frozen=True, repr=False)
class ShortProof:
    """Sites are those of the verdict's space, and the first of any twins stands for them all."""

    argument: Case
    anchor: int | None  # a far agent, whose cluster has at most q agents
    twins: list[Sites]  # the groups of twins that have several names
    coalitions: dict[str, Sites]  # those that the argument uses, in its order
    section: Draft  # the proof as the `replay` of a certificate
    replay: Replay  # as the verifier checked it


def short_proof(verdict: Verdict) -> ShortProof:
    """Raises `InputError`, with the reason, if the claim has no such proof or is past a limit."""
    space, claim, bound = verdict.space, verdict.claim, verdict.claim.at_least
    if claim.notion != "value" or bound is None or bound <= space.field.constant(1):
        raise InputError("a short proof needs a core value with a finite lower bound above 1")
    try:
        problem = Problem(space, bound, _named_coalitions(verdict))
        evaluator = Evaluator(space, bound, problem.anchor, {}, twins_together=True)
    except Rejected as error:
        raise InputError(f"the instance is too large for a short proof: {error}") from None

    argument, names = find_argument(problem), Names(problem)
    reasons = [deduction.reason for case in argument.walk() for deduction in case.deductions]
    coalitions = {names[own.members]: own.members for own in reasons if isinstance(own, Blocks)}
    section = as_replay(problem, argument, names, evaluator)
    try:
        replay, _ = check_replay(space, claim, section, VERSION)
    except Rejected as error:
        raise InputError(f"the verifier does not accept the short proof: {error}") from None
    twins = [group for group in problem.twins.values() if len(group) > 1]
    return ShortProof(argument, problem.anchor, twins, coalitions, section, replay)


def _named_coalitions(verdict: Verdict) -> Coalitions:
    lower: Any = verdict.certificate["lower"]
    named = {name: verdict.space.sites(own, name) for name, own in lower["coalitions"].items()}
    return {**named, **(verdict.replay.coalitions if verdict.replay else {})}
