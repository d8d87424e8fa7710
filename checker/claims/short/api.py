"""From a verified certificate to a verified short proof of its lower bound."""

from dataclasses import dataclass
from math import factorial
from typing import Any

from checker.claims.replay.engine import count_patterns, faults
from checker.claims.replay.proof import Draft
from checker.claims.short.argument import Case
from checker.claims.short.problem import Problem
from checker.claims.short.search import find_argument
from checker.claims.short.steps import as_replay
from checker.errors import InputError
from checker.verifier import Rejected, Verdict
from checker.verifier.base.document import require
from checker.verifier.base.space import Space
from checker.verifier.maxloss.lower import Coalitions
from checker.verifier.replay import patterns
from checker.verifier.replay.steps import read_replay
from checker.verifier.verdict import VERSION


@dataclass(frozen=True, repr=False)
class ShortProof:
    """Sites are those of the verdict's space, and the first of any twins stands for them all."""

    argument: Case
    anchor: int | None  # a far agent, whose cluster has at most q agents
    section: Draft  # the proof as the `replay` of a certificate


def short_proof(verdict: Verdict) -> ShortProof:
    """Raises `InputError`, with the reason, if the claim has no such proof or is past a limit."""
    space, claim, bound = verdict.space, verdict.claim, verdict.claim.at_least
    if claim.notion != "value" or bound is None or bound <= space.field.constant(1):
        raise InputError("a short proof needs a core value with a finite lower bound above 1")
    try:
        _require_few_patterns(space)
    except Rejected as error:
        raise InputError(f"the instance is too large for a short proof: {error}") from None

    problem = Problem(space, bound, _named_coalitions(verdict))
    argument = find_argument(problem)
    section = as_replay(problem, argument)
    try:
        replay = read_replay(space, claim, section, VERSION)
        count_patterns(replay)
        # A replay has no step that no clustering meets, though a reader may need to see why.
        for step in section["steps"]:
            if not step["covers"]:
                del replay.steps[step["name"]]
        section["steps"] = [step for step in section["steps"] if step["covers"]]
        for fault in faults(replay):
            raise Rejected(f"step {fault.step.name!r} does not hold")
    except Rejected as error:
        raise InputError(f"the verifier does not accept the short proof: {error}") from None
    return ShortProof(argument, problem.anchor, section)


def _require_few_patterns(space: Space) -> None:
    """Refuse before the search what the verifier would refuse after it."""
    k, sites = space.k, len(patterns.twin_groups(space))
    require(k <= patterns.MAX_CLUSTERS, f"a replay has at most {patterns.MAX_CLUSTERS} clusters")
    # All but the last site fall into at least k^(sites - 1) / k! partitions; it has k places.
    least, limit = k ** (sites - 1) // factorial(k - 1), patterns.MAX_PATTERNS
    require(least <= limit, f"there are too many patterns: the limit is {limit:,}")


def _named_coalitions(verdict: Verdict) -> Coalitions:
    lower: Any = verdict.certificate["lower"]
    named = {name: verdict.space.sites(own, name) for name, own in lower["coalitions"].items()}
    return {**named, **(verdict.replay.coalitions if verdict.replay else {})}
