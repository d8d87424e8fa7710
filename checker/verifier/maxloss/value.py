"""Bounds on a core value."""

from ..base.claim import Claim
from ..base.document import Record, inside, record, require
from ..base.space import Space, check_pseudometric, merge_twins
from .clauses import AddHints, check_clauses
from .lower import check_cases, read_coalitions
from .upper import check_in_core


def check_value(
    whole: Space, claim: Claim, certificate: Record, add_hints: AddHints | None
) -> None:
    """A claim for every k needs no check, since the padding lemma has no side condition."""
    space, _ = merge_twins(whole, certificate.get("twins", []))
    if claim.pseudometric:
        with inside("pseudometric"):
            check_pseudometric(space)
    if "lower" in certificate:
        with inside("lower bound"):
            lower = record(certificate["lower"], "lower", ("coalitions",), ("cases", "clauses"))
            require(len(lower) == 2, "it needs exactly one of cases, clauses")
            coalitions = read_coalitions(space, lower["coalitions"])
            if "cases" in lower:
                check_cases(space, claim.at_least, coalitions, lower["cases"], [])
            else:
                check_clauses(space, claim.at_least, coalitions, lower["clauses"], add_hints)
    if claim.at_most is not None:
        with inside("upper bound"):
            upper = record(certificate["upper"], "upper", ("clustering", "no_clique"))
            clusters = space.clustering(upper["clustering"])
            require(len(clusters) <= space.k, "the clustering has more than k clusters")
            check_in_core(space, claim.at_most, clusters, upper["no_clique"])
