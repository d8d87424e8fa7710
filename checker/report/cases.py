"""The lower bound on a core value: its case tree, with the inequalities at each leaf."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from checker.claims import explain
from checker.report.prose import Prose, say
from checker.report.subject import Subject
from checker.report.typeset import Math, clustering, distance, name
from checker.verifier.maxloss.lower import placements


@dataclass(frozen=True)
class Case:
    """The clusterings that extend a partial one: split further, or blocked by one coalition."""

    clusters: Math
    first: int  # the leaves are numbered from 1
    last: int
    place: Math | None = None
    branches: tuple["Case", ...] = ()
    coalition: str = ""
    inequalities: Sequence[explain.Inequality] = ()

    def leaves(self) -> Iterator["Case"]:
        if not self.branches:
            yield self
        for branch in self.branches:
            yield from branch.leaves()


def inequalities(
    subject: Subject, coalition: list[int], clusters: list[list[int]]
) -> list[explain.Inequality]:
    members = explain.parts_of(clusters, coalition)
    return explain.inequalities(subject.space, subject.verdict.claim.at_least, clusters, members)


def formula(subject: Subject, line: explain.Inequality) -> Prose:
    new, old = (distance(name(line.member), name(far)) for far in (line.partner, line.farthest))
    after, before = subject.quantity(line.new).factor, subject.quantity(line.old).brief
    return say("$α·${}$ = α·${}$ < ${}$ = ${}", new, after, before, old)


def case_tree(subject: Subject) -> Case | None:
    lower, space, numbers = subject.document.get("lower", {}), subject.space, count(1)

    def case(node: Any, clusters: list[list[int]]) -> Case:
        shown = clustering(map(subject.site, cluster) for cluster in clusters)
        if "place" in node:
            options = placements(clusters, space.site(node["place"]), space.k)
            below = tuple(map(case, node["branches"], options))
            return Case(shown, below[0].first, below[-1].last, name(node["place"]), below)
        members = space.sites(lower["coalitions"][node["coalition"]], "a coalition")
        number, lines = next(numbers), inequalities(subject, members, clusters)
        return Case(shown, number, number, coalition=node["coalition"], inequalities=lines)

    return case(lower["cases"], []) if "cases" in lower else None


def uses(tree: Case) -> Counter[str]:
    """For each coalition, the number of leaves that it blocks."""
    return Counter(leaf.coalition for leaf in tree.leaves())
