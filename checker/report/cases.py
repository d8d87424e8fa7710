"""The lower bound on a core value: its coalitions, and its case tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from checker.claims.explain import farthest
from checker.exact import Real
from checker.report.quantities import Quantity, digits_apart
from checker.report.subject import Subject
from checker.report.typeset import Math, clustering, distance, name, symbols
from checker.verifier.maxloss.lower import placements


@dataclass(frozen=True)
class Inequality:
    """α · after < before, for every α below the bound. `left` is the left side at the bound."""

    member: Math
    mate: Math  # the farthest in its cluster
    partner: Math  # the farthest in the coalition
    before: Quantity
    after: Quantity
    left: Real

    @property
    def is_tight(self) -> bool:
        return self.left == self.before.real

    @property
    def digits(self) -> int:
        return digits_apart(self.left, self.before.real)

    @property
    def formula(self) -> Math:
        new, old = (distance(self.member, other) for other in (self.partner, self.mate))
        left = symbols("α·") + new + symbols(" = α·") + self.after.factor
        return left + symbols(" < ") + self.before.brief + symbols(" = ") + old


@dataclass(frozen=True)
class Case:
    """The clusterings that extend a partial one: split further, or blocked by one coalition."""

    clusters: Math
    first: int  # the leaves are numbered from 1
    last: int
    place: Math | None = None
    branches: tuple["Case", ...] = ()
    coalition: str = ""
    inequalities: tuple[Inequality, ...] = ()

    def leaves(self) -> Iterator["Case"]:
        if not self.branches:
            yield self
        for branch in self.branches:
            yield from branch.leaves()


def inequalities(
    subject: Subject, coalition: list[int], clusters: list[list[int]]
) -> Iterator[Inequality]:
    cluster_of = {site: cluster for cluster in clusters for site in cluster}
    for site in coalition:
        old, in_cluster = farthest(subject.space, site, cluster_of[site])
        new, in_coalition = farthest(subject.space, site, coalition)
        member, mate, partner = map(subject.site, (site, in_cluster, in_coalition))
        before, after = subject.length(old), subject.length(new)
        yield Inequality(member, mate, partner, before, after, subject.times_bound(new))


def case_tree(subject: Subject) -> Case | None:
    lower, space, numbers = subject.document.get("lower", {}), subject.space, count(1)

    def case(node: Any, clusters: list[list[int]]) -> Case:
        shown = clustering(map(subject.site, cluster) for cluster in clusters)
        if "place" in node:
            options = placements(clusters, space.site(node["place"]), space.k)
            below = tuple(map(case, node["branches"], options))
            return Case(shown, below[0].first, below[-1].last, name(node["place"]), below)
        members = space.sites(lower["coalitions"][node["coalition"]], "a coalition")
        number, lines = next(numbers), tuple(inequalities(subject, members, clusters))
        return Case(shown, number, number, coalition=node["coalition"], inequalities=lines)

    return case(lower["cases"], []) if "cases" in lower else None


def uses(tree: Case) -> Counter[str]:
    """For each coalition, the number of leaves that it blocks."""
    return Counter(leaf.coalition for leaf in tree.leaves())
