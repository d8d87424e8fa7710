"""The lower bound on a core value: its coalitions, and its case tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from checker.exact import Real
from checker.report.quantities import DIGITS, Quantity, decimal
from checker.report.subject import Subject
from checker.report.typeset import Math, applied, clustering, name, symbols
from checker.verifier.maxloss.lower import placements

MAX_DIGITS = 15


@dataclass(frozen=True)
class Inequality:
    """α · new < old for every α below the bound, which is where `left` is taken."""

    member: Math
    formula: Math
    left: Real
    right: Real

    @property
    def is_tight(self) -> bool:
        return self.left == self.right

    @cached_property
    def digits(self) -> int:
        """Enough for the decimals to tell unequal sides apart, unless they are extremely close."""
        for digits in range(DIGITS, MAX_DIGITS, 3):
            if self.is_tight or decimal(self.left, digits) != decimal(self.right, digits):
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


def inequality(subject: Subject, site: int, coalition: list[int], cluster: list[int]) -> Inequality:
    names, row = subject.space.names, subject.space.geometry.row(site)
    partner, farthest = (max(among, key=row.__getitem__) for among in (coalition, cluster))
    new, old, member = subject.length(row[partner]), subject.length(row[farthest]), names[site]
    formula = symbols("α·") + applied(name("d"), name(member), name(names[partner]))
    if new.short:
        formula += symbols(" = α·") + new.factor
    formula += symbols(" < ")
    if old.short:
        formula += old.short + symbols(" = ")
    formula += applied(name("d"), name(member), name(names[farthest]))
    return Inequality(name(member), formula, scaled(subject, row[partner]).real, old.real)


def inequalities(
    subject: Subject, coalition: list[int], clusters: list[list[int]]
) -> tuple[Inequality, ...]:
    cluster_of = {site: cluster for cluster in clusters for site in cluster}
    return tuple(inequality(subject, site, coalition, cluster_of[site]) for site in coalition)


def case_tree(subject: Subject) -> Case | None:
    lower, space, numbers = subject.document.get("lower", {}), subject.space, count(1)

    def case(node: Any, clusters: list[list[int]]) -> Case:
        shown = clustering([name(space.names[i]) for i in cluster] for cluster in clusters)
        if "place" in node:
            options = placements(clusters, space.site(node["place"]), space.k)
            below = tuple(map(case, node["branches"], options))
            return Case(shown, below[0].first, below[-1].last, name(node["place"]), below)
        members = space.sites(lower["coalitions"][node["coalition"]], "a coalition")
        number, lines = next(numbers), inequalities(subject, members, clusters)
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
