"""The lower bound on a core value: its coalitions, and its case tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from checker.claims.explain import farthest
from checker.exact import Real
from checker.report.quantities import DIGITS, Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, applied, clustering, name, symbols
from checker.verifier.maxloss.lower import placements

MAX_DIGITS = 15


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
    def right(self) -> Real:
        return self.before.real

    @property
    def is_tight(self) -> bool:
        return self.left == self.right

    @property
    def digits(self) -> int:
        return digits_apart(self.left, self.right)

    @property
    def formula(self) -> Math:
        new, old = (applied(name("d"), self.member, other) for other in (self.partner, self.mate))
        left = symbols("α·") + new + symbols(" = α·") + self.after.factor
        return left + symbols(" < ") + self.before.brief + symbols(" = ") + old


def digits_apart(left: Real, right: Real, least: int = DIGITS) -> int:
    """Enough digits for decimals to tell unequal numbers apart, unless they are extremely close."""
    for digits in range(least, MAX_DIGITS, 3):
        if left == right or left.cut(digits) != right.cut(digits):
            return digits
    return MAX_DIGITS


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


@dataclass(frozen=True)
class Coalition:
    name: Math
    members: Math
    size: Math
    cases: int


def scaled(subject: Subject, key: int) -> Quantity:
    """The bound times a new loss. Where the bound is infinite, every new loss is 0."""
    bound, length = subject.verdict.claim.at_least, subject.space.geometry.length(key)
    return subject.quantity(length if bound is None else bound * length)


def inequalities(
    subject: Subject, coalition: list[int], clusters: list[list[int]]
) -> Iterator[Inequality]:
    names = subject.space.names
    cluster_of = {site: cluster for cluster in clusters for site in cluster}
    for site in coalition:
        old, mate = farthest(subject.space, site, cluster_of[site])
        new, partner = farthest(subject.space, site, coalition)
        yield Inequality(
            name(names[site]),
            name(names[mate]),
            name(names[partner]),
            subject.length(old),
            subject.length(new),
            scaled(subject, new).real,
        )


def case_tree(subject: Subject) -> Case | None:
    lower, space, numbers = subject.document.get("lower", {}), subject.space, count(1)

    def case(node: Any, clusters: list[list[int]]) -> Case:
        shown = clustering([name(space.names[i]) for i in cluster] for cluster in clusters)
        if "place" in node:
            options = placements(clusters, space.site(node["place"]), space.k)
            below = tuple(map(case, node["branches"], options))
            return Case(shown, below[0].first, below[-1].last, name(node["place"]), below)
        members = space.sites(lower["coalitions"][node["coalition"]], "a coalition")
        number, lines = next(numbers), tuple(inequalities(subject, members, clusters))
        return Case(shown, number, number, coalition=node["coalition"], inequalities=lines)

    return case(lower["cases"], []) if "cases" in lower else None


def coalitions(subject: Subject, tree: Case | None) -> list[Coalition]:
    uses = Counter(leaf.coalition for leaf in tree.leaves()) if tree else Counter[str]()
    found = []
    for label, names in subject.document["lower"]["coalitions"].items():
        sites = subject.space.sites(names, label)
        found.append(
            Coalition(name(label), subject.members(sites), subject.size(sites), uses[label])
        )
    return found
