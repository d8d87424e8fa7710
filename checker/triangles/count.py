"""Count the violations of the triangle inequality among an instance's sites."""

from dataclasses import dataclass
from math import comb

import numpy as np

from checker.budget import Budget
from checker.errors import InputError
from checker.instance import Instance, Points
from checker.triangles.routes import find_routes
from checker.triangles.worst import Ranking, worst_violations

MAX_SITES = 10_000


@dataclass(frozen=True)
class Count:
    """A triple violates if one side exceeds the other two; that side is a violating pair."""

    sites: int
    violating_triples: int = 0
    violating_pairs: int = 0
    worst_by_excess: Ranking = ()
    worst_by_ratio: Ranking = ()

    @property
    def triples(self) -> int:
        return comb(self.sites, 3)

    @property
    def pairs(self) -> int:
        return comb(self.sites, 2)

    def to_json(self) -> dict[str, object]:
        return {
            "sites": self.sites,
            "triples": self.triples,
            "pairs": self.pairs,
            "violating_triples": self.violating_triples,
            "violating_pairs": self.violating_pairs,
            "worst_by_excess": [violation.to_json() for violation in self.worst_by_excess],
            "worst_by_ratio": [violation.to_json() for violation in self.worst_by_ratio],
        }


def is_euclidean(instance: Instance) -> bool:
    return isinstance(instance.distances, Points) or instance.coordinates is not None


def count_violations(instance: Instance, top: int, budget: Budget) -> Count:
    """The counts, and the `top` worst pairs by excess and by ratio."""
    n = len(instance.names)
    if n < 3 or is_euclidean(instance):
        return Count(n)
    if n > MAX_SITES:
        raise InputError(f"triples are counted for at most {MAX_SITES:,} sites, not {n:,}")
    routes = find_routes(instance.distances, budget)
    triples, pairs = int(routes.counts.sum()), int(np.count_nonzero(routes.counts))
    worst = worst_violations(instance, routes, top, budget) if top and pairs else ((), ())
    return Count(n, triples, pairs, *worst)
