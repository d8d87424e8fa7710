"""Derive a claim's certificate, or say why the claim is false."""

from dataclasses import replace

from checker.certificate import Certificate, Writer
from checker.claims.files import Claim
from checker.claims.replay import replay
from checker.errors import InputError, Refuted, located
from checker.exact import INFINITY, Factor, Real
from checker.instance import Instance
from checker.maxloss.value import CoreValue, solve
from checker.verifier import Rejected
from checker.verifier.base.space import (
    MAX_PSEUDOMETRIC_SITES,
    Space,
    check_pseudometric,
    merge_twins,
    read_space,
)
from checker.verifier.base.statement import spell_clusters
from checker.verifier.maxloss.lower import read_coalition

SIZES_TRIED = 8  # values of q at which to look for a counterexample to a family's claim


def derive(claim: Claim) -> Certificate:
    instance, k, bound = claim.instance, claim.k, claim.value or claim.at_least
    with located(claim.path):
        if 0 in instance.weights:
            empty = instance.names[instance.weights.index(0)]
            reason = f"{empty} has no agents at q = {instance.q_from}; raise q_from"
            raise _counterexample(claim, bound, 1) or InputError(reason)
        result = solve_fully(instance, k)
        if result.status == "bounded" and not instance.slopes and result.solution.at_least < bound:
            raise Refuted("lower bound", f"it is not settled: the core value is {result.alpha}")
        if bound == result.solution.at_least:
            bound = result.solution.at_least  # the same number, in the instance's own field
        writer = Writer(instance, k, [bound, *(claim.proof.numbers if claim.proof else ())])
        space = as_verified(writer)
        if claim.pseudometric:
            require_pseudometric(space, result, writer)
        _require_large(claim, space)

        fault, section = _fault(claim, result, bound), None
        if claim.proof and bound != INFINITY:
            optimum = [list(map(space.index.__getitem__, own)) for own in result.clustering]
            try:
                section = replay(claim.proof, space, bound, optimum, writer)
            except Refuted as error:
                raise _step_failure(error, fault) from None
        if fault:
            raise fault
        return replace(result, solution=replace(result.solution, at_least=bound)).certificate_in(
            writer,
            pseudometric=claim.pseudometric,
            every_k=claim.every_k,
            named=claim.coalitions,
            words=claim.words,
            replay=section,
        )


def solve_fully(instance: Instance, k: int) -> CoreValue:
    """Pass an interrupt on, since the bounds so far would seem to refute a true claim."""
    result = solve(instance, k)
    if result.stopped:
        raise KeyboardInterrupt
    return result


def as_verified(writer: Writer) -> Space:
    try:
        return read_space(writer.written_instance())
    except Rejected as error:
        raise InputError(f"the instance is past the verifier's limits: {error}") from None


def require_pseudometric(space: Space, result: CoreValue, writer: Writer) -> None:
    merged, _ = merge_twins(space, [writer.names(group) for group in result.twins])
    if len(merged.names) > MAX_PSEUDOMETRIC_SITES and not space.kind.endswith("points"):
        raise InputError(
            f"a pseudometric is checked for at most {MAX_PSEUDOMETRIC_SITES} sites; "
            "write pseudometric = false to claim the value alone"
        )
    try:
        check_pseudometric(merged)
    except Rejected as error:
        raise Refuted("pseudometric", f"{error}, so it is not the shortest path") from None


def _require_large(claim: Claim, space: Space) -> None:
    for name, sites in claim.coalitions.items():
        try:
            read_coalition(space, [space.names[i] for i in sites], name)
        except Rejected as error:
            raise Refuted(f"coalition {name}", str(error)) from None


def _fault(claim: Claim, result: CoreValue, bound: Factor) -> Refuted | None:
    """What is wrong with the claimed bounds, if anything."""
    solution, squared = result.solution, claim.instance.distances.squared
    bound = max(bound, claim.at_least)
    if solution.at_least < bound:
        return _counterexample(
            claim, bound, SIZES_TRIED if claim.instance.slopes else 1
        ) or Refuted(
            "lower bound",
            f"coalitions that are large enough for every q prove only {result.alpha.at_least}",
        )
    if claim.value is not None and solution.at_most > claim.value:
        value = Real(claim.value, squared)
        reason = f"no clustering is in the α-core for α = {value}"
        if claim.instance.slopes:
            reason = f"no one clustering is in the α-core for α = {value} at every q"
        return Refuted("upper bound", f"{reason}; the core value is {result.alpha}")
    return None


def _counterexample(claim: Claim, bound: Factor, sizes: int) -> Refuted | None:
    """A clustering with an audit below the bound, at one of the first few values of q."""
    instance: Instance = claim.instance
    for step in range(sizes):
        q = instance.q_from and instance.q_from + step
        result = solve_fully(instance.at(q), claim.k)
        if result.solution.at_most < bound:
            where = f"at q = {q} " if q else ""
            claimed = Real(bound, instance.distances.squared).exact
            reason = (
                f"{where}a clustering has audit {result.alpha.at_most}, which is below {claimed}"
            )
            size = f" (q = {q})" if step else ""
            return Refuted("lower bound", reason, spell_clusters(result.clustering) + size)
    return None


def _step_failure(step: Refuted, fault: Refuted | None) -> Refuted:
    """The failure of a step, with whether the claim itself is true."""
    if fault is None:
        verdict = "the claim itself is true"
    else:
        example = f" ({fault.counterexample})" if fault.counterexample else ""
        verdict = f"the claim fails too: {fault.reason}{example}"
    return Refuted(step.step, f"{step.reason}; {verdict}", step.counterexample)
