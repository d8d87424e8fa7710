"""A verified certificate, and what every part of its report needs to know about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from checker.claims.explain import Explanation, explain
from checker.report.quantities import Quantity
from checker.report.typeset import NO_BREAK, Math, expression, listed, name, printable
from checker.verifier import Verdict
from checker.verifier import statement as wording
from checker.verifier.base.arithmetic import spell
from checker.verifier.base.space import Space, merge_twins
from checker.verifier.maxloss.lower import Factor
from checker.verifier.statement import spell_clusters

NOTIONS = {"value": "core value", "core": "core audit", "fjr": "FJR audit"}


@dataclass(frozen=True, eq=False)
class Subject:
    verdict: Verdict
    file: str
    digest: str | None  # the file's SHA-256
    _quantities: dict[object, Quantity] = field(default_factory=dict)

    @property
    def document(self) -> dict[str, Any]:
        """The certificate. The verifier has checked all of it but its `free_text` entries."""
        return self.verdict.certificate

    @property
    def remarks(self) -> dict[str, list[str]]:
        """The author's words, the title first. Nothing in them is checked."""
        texts = self.document.get("free_text", {})
        return {printable(key): texts[key] for key in ["title", *texts] if texts.get(key)}

    @property
    def is_audit(self) -> bool:
        return self.verdict.claim.notion != "value"

    @property
    def notion(self) -> str:
        return NOTIONS[self.verdict.claim.notion]

    @cached_property
    def twins(self) -> dict[str, list[str]]:
        """The sites that each merged site stands for. An audit shows every site by itself."""
        groups = [] if self.is_audit else self.document.get("twins", [])
        return {group[0]: group for group in groups}

    @cached_property
    def space(self) -> Space:
        """The instance that the proof speaks of."""
        return merge_twins(self.verdict.space, list(self.twins.values()))[0]

    @cached_property
    def merged(self) -> dict[str, int]:
        """For each name in the certificate, its site in `space`."""
        index = self.space.index
        return index | {twin: index[site] for site, own in self.twins.items() for twin in own}

    def quantity(self, number: Factor) -> Quantity:
        key = number and number.coefficients
        return self._quantities.setdefault(key, Quantity(number, self.space.squared))

    def length(self, key: int) -> Quantity:
        return self.quantity(self.space.geometry.length(key))

    @property
    def at_least(self) -> Quantity:
        return self.quantity(self.verdict.claim.at_least)

    @property
    def at_most(self) -> Quantity:
        return self.quantity(self.verdict.claim.at_most)

    @property
    def is_exact(self) -> bool:
        return self.at_least.real == self.at_most.real

    @property
    def quota(self) -> Math:
        return expression("q" if self.space.family else str(self.space.quota))

    def members(self, sites: Iterable[int]) -> Math:
        return listed(name(self.space.names[site]) for site in sites)

    def size(self, sites: Iterable[int]) -> Math:
        """The number of agents at these sites, which may depend on q."""
        space, sites = self.space, list(sites)
        slope = sum(space.slopes[i] for i in sites)
        offset = sum(space.weights[i] for i in sites) - slope * space.quota
        return expression(spell((Fraction(offset), Fraction(slope)), "q", descending=True))

    @cached_property
    def clusters(self) -> list[list[int]]:
        """The audited clustering, or the one that gives the upper bound, if there is one."""
        holder = self.document.get("claim" if self.is_audit else "upper")
        return self.space.clustering(holder["clustering"]) if holder else []

    @property
    def typed_clusters(self) -> str:
        """`clusters`, or else one cluster of everyone, as `corecheck explain` reads it."""
        names = self.space.names
        named = [[names[i] for i in cluster] for cluster in self.clusters] or [list(names)]
        return spell_clusters(
            [twin for site in own for twin in self.twins.get(site, [site])] for own in named
        )

    @cached_property
    def blocker(self) -> Explanation | None:
        """The coalition that the proof of a core value sets against `clusters`."""
        if self.is_audit or not self.clusters or "lower" not in self.document:
            return None
        return explain(self.verdict, self.typed_clusters)

    @cached_property
    def coalition(self) -> list[int]:
        """The sites that block `clusters` for every α below the lower bound."""
        names = self.blocker.coalition if self.blocker else None
        if self.is_audit and "lower" in self.document:
            names = self.document["lower"]["coalition"]
        return list(dict.fromkeys(self.merged[site] for site in names or []))

    @property
    def statement(self) -> list[Math | str]:
        """The verifier's statement with its numbers typeset, the unwieldy ones as decimals."""
        polynomial = spell(self.space.field.modulus, "t", descending=True)
        numbers = {polynomial: expression(polynomial)}
        for bound in (self.at_least, self.at_most):
            if bound.number is not None:
                numbers[wording.exact(bound.number, bound.squared)] = bound.exact or bound.brief
        known = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
        after = "(?<=exactly )|(?<=least )|(?<=most )|(?<=α < )|(?<=of )"
        pieces = re.split(rf"((?:{after})(?:{known})(?=[ .])|\b[knqt]+\b)", self.verdict.statement)
        return [
            numbers.get(piece) or Math().join(map(name, piece)) if i % 2 else _tied(piece)
            for i, piece in enumerate(pieces)
        ]


def _tied(prose: str) -> str:
    """Keep a short formula, such as k - 3, on one line."""
    return re.sub(" ([−=<>≤≥]) ", rf"{NO_BREAK}\1{NO_BREAK}", prose.replace(" - ", " − "))
