"""The proof of a certificate's claim, as paragraphs for a paper."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import networkx as nx

from checker.bitsets import members
from checker.claims.short import short_proof
from checker.errors import InputError
from checker.instance.distances import groups_of
from checker.report.found import FoundProof
from checker.report.gains import Gains
from checker.report.prose import Paragraph, Prose, joined, say, series
from checker.report.quantities import decimal
from checker.report.steps import Step
from checker.report.subject import Subject
from checker.report.tables import MAX_SITES
from checker.report.typeset import bracketed, clustering, symbols
from checker.report.written import WrittenProof
from checker.verifier.maxloss.losses import losses
from checker.verifier.maxloss.upper import core_graph

BOUND_DIGITS = 12  # enough to compare the bound with gains that are nearly tight
MAX_CLIQUES = 30  # a reader who would have to check more is better served by the verifier


@dataclass(frozen=True)
class Paper:
    subject: Subject

    @cached_property
    def argument(self) -> WrittenProof | FoundProof | None:
        """The case analysis: the written one, or else a short one, if that can be found."""
        if replay := self.subject.verdict.replay:
            return WrittenProof(self.subject, replay)
        with suppress(InputError):
            return FoundProof(self.subject, short_proof(self.subject.verdict))
        return None

    @property
    def proof(self) -> list[Paragraph]:
        """Both bounds, and the step to more clusters, as far as a reader can check them."""
        return [*self.lower_bound(), *self.upper_bound(), *self.padding()]

    @property
    def steps(self) -> dict[str, Step]:
        return self.argument.steps if isinstance(self.argument, WrittenProof) else {}

    @property
    def corrections(self) -> list[Paragraph]:
        return self.argument.corrections if isinstance(self.argument, WrittenProof) else []

    @cached_property
    def _gains(self) -> Gains:
        return Gains(self.subject, self.subject.space)

    def lower_bound(self) -> Iterator[Paragraph]:
        if self.argument is None:
            return
        subject, space, replay = self.subject, self.subject.space, self.subject.verdict.replay
        digits = symbols(decimal(subject.at_least.real, BOUND_DIGITS))
        sentences = [
            say("Let $k = ${}.", symbols(str(space.k))) if subject.verdict.claim.every_k else "",
            "" if subject.at_least.short else say("Write $t = ${} for the bound.", digits),
            say("Fix $1 ≤ α < ${}.", self._gains.bound),
            self.argument.aim,
        ]
        if subject.is_weighted and (replay is None or replay.twins_together):
            sentences.append(
                "We may assume that no site is split, since moving the agents of each site to the "
                "one of them who loses least raises no loss."
            )
        yield Paragraph(joined([*sentences, self.argument.opening]), "Lower bound.")
        yield from self.argument.paragraphs

    def upper_bound(self) -> Iterator[Paragraph]:
        """Nothing if the argument would be too long to check by hand."""
        subject, space, gains = self.subject, self.subject.space, self._gains
        alpha = subject.verdict.claim.at_most
        if subject.is_audit or alpha is None or len(space.names) > MAX_SITES:
            return
        neighbours, losing = core_graph(space, alpha, subject.clusters)
        graph = nx.Graph({i: members(neighbours[i] & losing) for i in members(losing)})
        cliques = sorted(map(sorted, islice(nx.find_cliques(graph), MAX_CLIQUES + 1)))
        if len(cliques) > MAX_CLIQUES:
            return

        old = losses(space, subject.clusters)
        lost = (
            say("{} for {}", gains.length(sites[0], old[sites[0]]), series(map(gains.site, sites)))
            for sites in groups_of(old[site] for site in sorted(old))
        )
        named = clustering(map(gains.site, cluster) for cluster in subject.clusters)
        start = say(
            "Let $α = ${}. In the clustering {}, the losses are {}.",
            gains.bound
            if subject.verdict.claim.is_exact and self.argument
            else subject.at_most.brief,
            bracketed(named, "{}"),
            joined(lost, "; "),
        )
        yield Paragraph(joined([start, self._too_small(cliques)]), "Upper bound.")

    def _too_small(self, cliques: list[list[int]]) -> Prose:
        if not cliques:
            return say("So no one can gain.")
        sizes, named = list(map(self.subject.size, cliques)), list(map(self._gains.set_of, cliques))
        sets = (
            say("{}, of size {}", series(named[i] for i in alike), sizes[alike[0]])
            for alike in groups_of(sizes)
        )
        return say(
            "In a blocking coalition every loss is positive, and $α$ times the distance of two "
            "members is below the loss of each. The maximal sets of sites with these properties "
            "are {}. None has $q$ agents, so no coalition blocks.",
            joined(sets, "; "),
        )

    def padding(self) -> Iterator[Paragraph]:
        space = self.subject.space
        if not self.subject.verdict.claim.every_k:
            return
        k, row = symbols(str(space.k)), space.geometry.row
        if space.geometry.dimension:
            where = say("at new points")
        else:
            diameter = self.subject.length(max(max(row(i)) for i in range(len(space.names))))
            where = say("at distance {} from all others", diameter.brief)
        body = say(
            "For $k > ${}, add $k − ${} sites of $q$ agents each, {}. A new site blocks unless "
            "some cluster holds only its agents. So the old agents lie in at most {} clusters, and "
            "the lower bound applies, since neither removing agents nor splitting a cluster raises "
            "a loss. For the upper bound, make each new site a cluster.",
            *(k, k, where, k),
        )
        yield Paragraph(body, "More clusters.")
