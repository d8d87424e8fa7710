"""Bounds on a core value. With the modules that it imports, this is all a theorem rests on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ..base.document import Record, boolean, inside, record, require
from ..base.space import Space, check_pseudometric, merge_twins
from .lower import Coalitions, Factor, check_cases, read_coalitions
from .upper import check_in_core

# A rule that checks that some coalition gains α or more against every clustering.
Cover = Callable[[Space, Factor, Coalitions, object], None]

CASE_TREE: dict[str, Cover] = {"cases": partial(check_cases, clusters=[])}


@dataclass(frozen=True)
class Claim:
    """The value or audit lies in [at_least, at_most]; their squares, if the space is squared."""

    notion: str
    at_least: Factor
    at_most: Factor
    pseudometric: bool = False
    every_k: bool = False
    clusters: Sequence[Sequence[int]] = ()  # of an audit


def read_bounds(space: Space, certificate: Record, claim: Record) -> tuple[Factor, Factor]:
    """Bounds of 1 and infinity need no evidence, and carry none that would go unchecked."""
    at_least, at_most = (
        None if claim[end] == "inf" else space.field.enclosed(claim[end], end)
        for end in ("at_least", "at_most")
    )
    one = space.field.constant(1)
    for bound in (at_least, at_most):
        require(bound is None or one <= bound, "a bound is below 1")
    above_one, finite = at_least is None or one < at_least, at_most is not None
    require(("lower" in certificate) == above_one, "'lower' goes with a lower bound above 1")
    require(("upper" in certificate) == finite, "'upper' goes with a finite upper bound")
    return at_least, at_most


def check_value(whole: Space, certificate: Record, covers: Mapping[str, Cover]) -> Claim:
    fields = ("notion", "at_least", "at_most", "pseudometric", "every_k")
    claim = record(certificate["claim"], "claim", fields)
    at_least, at_most = read_bounds(whole, certificate, claim)
    pseudometric = boolean(claim["pseudometric"], "pseudometric")
    every_k = boolean(claim["every_k"], "every_k")  # the padding lemma has no side condition
    space, _ = merge_twins(whole, certificate.get("twins", []))
    if pseudometric:
        with inside("pseudometric"):
            check_pseudometric(space)

    if "lower" in certificate:
        with inside("lower bound"):
            lower = record(certificate["lower"], "lower", ("coalitions",), covers)
            kinds = [kind for kind in covers if kind in lower]
            require(len(kinds) == 1, f"it needs exactly one of {', '.join(covers)}")
            coalitions = read_coalitions(space, lower["coalitions"])
            covers[kinds[0]](space, at_least, coalitions, lower[kinds[0]])
    if at_most is not None:
        with inside("upper bound"):
            upper = record(certificate["upper"], "upper", ("clustering", "no_clique"))
            clusters = space.clustering(upper["clustering"])
            require(len(clusters) <= space.k, "the clustering has more than k clusters")
            check_in_core(space, at_most, clusters, upper["no_clique"])
    return Claim("value", at_least, at_most, pseudometric, every_k)
