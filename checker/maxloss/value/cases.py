"""A short case tree: place one site at a time, until a coalition blocks what is placed."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.maxloss.value.ranks import Clusters, Coalition, RankedInstance, Threshold
from checker.verifier.maxloss.lower import placements

MAX_LEAVES = 3000
EFFORT = 30_000  # placements looked at, after which the tree so far will do


@dataclass(frozen=True)
class Leaf:
    clusters: Clusters
    coalition: Coalition
    leaves: int = 1


@dataclass(frozen=True)
class Split:
    site: int
    branches: list["Leaf | Split"]
    leaves: int


def case_tree(
    ranked: RankedInstance, coalitions: Sequence[Coalition], threshold: Threshold
) -> Leaf | Split | None:
    """The coalitions must block every clustering. None if the tree would be too large."""
    search = _TreeSearch(ranked, coalitions, threshold)
    best = search.grow([], 0, MAX_LEAVES, width=1)
    for width in range(2, len(ranked.sites)):
        if best is not None:
            best = search.grow([], 0, best.leaves - 1, width) or best
    return best


class _TreeSearch:
    """A fact is "site i loses at least x". A coalition blocks once one fact holds for each member.

    A set of facts is the bits of an integer.
    """

    def __init__(
        self, ranked: RankedInstance, coalitions: Sequence[Coalition], threshold: Threshold
    ) -> None:
        demands = {coalition: ranked.demands(coalition, threshold) for coalition in coalitions}
        facts = {fact: None for own in demands.values() for fact in own}
        bit = {fact: 1 << place for place, fact in enumerate(facts)}
        self.ranked = ranked
        self.needs = {
            coalition: sum(map(bit.__getitem__, own)) for coalition, own in demands.items()
        }
        self.together = [[0] * len(ranked.sites) for _ in ranked.sites]
        for (i, loss), fact in bit.items():
            for j in ranked.sites:
                if ranked.ranks[i][j] >= loss:
                    self.together[i][j] |= fact
                    self.together[j][i] |= fact
        self.work = 0

    def grow(self, clusters: Clusters, facts: int, limit: int, width: int) -> Leaf | Split | None:
        """The tree with fewest leaves, `limit` at most, that tries `width` sites at each split."""
        for coalition, need in self.needs.items():
            if need & facts == need:
                return Leaf(clusters, coalition)
        if self.work > EFFORT and (width > 1 or self.work > 20 * EFFORT):
            return None
        placed = {site for cluster in clusters for site in cluster}
        outcomes = {
            i: self._outcomes(clusters, facts, i) for i in self.ranked.sites if i not in placed
        }
        best = None
        for site in sorted(outcomes, key=lambda i: sum(map(self._work_left, outcomes[i])))[:width]:
            branches: list[Leaf | Split] = []
            options, spare = placements(clusters, site, self.ranked.k), limit - len(outcomes[site])
            for option, known in zip(options, outcomes[site], strict=True):
                if spare < 0 or (branch := self.grow(option, known, spare + 1, width)) is None:
                    break
                branches.append(branch)
                spare -= branch.leaves - 1
            else:
                best = Split(site, branches, limit - spare)
                limit = best.leaves - 1
        return best

    def _outcomes(self, clusters: Clusters, facts: int, site: int) -> list[int]:
        """The facts after each placement of the site."""
        self.work += 1
        outcomes = []
        for cluster in clusters:
            known = facts
            for other in cluster:
                known |= self.together[site][other]
            outcomes.append(known)
        return [*outcomes, facts] if len(clusters) < self.ranked.k else outcomes

    def _work_left(self, facts: int) -> int:
        """A guess at the work left: less for each coalition that is close to blocking."""
        missing = [(need & ~facts).bit_count() for need in self.needs.values()]
        return 0 if 0 in missing else (1 << 80) // (1 + sum((1 << 40) >> n for n in missing))
