"""Settle a small instance by trying every partition of its sites, all at once.

A set of partitions is the bits of an integer. Nothing here depends on a solver or on floats,
so the result is the same on every machine.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from math import comb, factorial
from operator import and_

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from checker.bitsets import as_sets, members
from checker.budget import Budget
from checker.exact import Factor
from checker.instance.distances import groups_of
from checker.maxloss.value.ranks import Clusters, Coalition, RankedInstance, Solution, Threshold
from checker.verifier.replay.agent_sets import any_of

# Sites and partitions. Past the quick limits a SAT solver is faster, but it takes no family.
QUICK_LIMITS = 13, 700_000
FAMILY_LIMITS = 16, 8_000_000


def is_enumerable(sites: int, k: int, family: bool = False) -> bool:
    max_sites, max_partitions = FAMILY_LIMITS if family else QUICK_LIMITS
    if sites > max_sites:
        return False
    k = min(k, sites)
    onto = sum((-1) ** j * comb(k, j) * (k - j) ** sites for j in range(k + 1))
    return bool(onto // factorial(k) <= max_partitions)


def _labellings(sites: int, k: int) -> NDArray[np.int8]:
    """The partitions into exactly k clusters, which are numbered in order of their first sites.

    Fewer clusters need no trial, since splitting a cluster raises no loss.
    """
    labels = np.zeros((1, 1), dtype=np.int8)
    for left in range(sites - 1, 0, -1):
        used = labels.max(axis=1, keepdims=True) + 1
        choices = np.arange(k, dtype=np.int8)
        fits = (choices <= used) & (np.maximum(used, choices + 1) + left - 1 >= k)
        rows, label = np.nonzero(fits)
        labels = np.column_stack([labels[rows], choices[label]])
    return labels


class Partitions:
    def __init__(self, ranked: RankedInstance) -> None:
        self.ranked = ranked
        self._labels = _labellings(len(ranked.sites), min(ranked.k, len(ranked.sites)))
        self.everything = (1 << len(self._labels)) - 1
        self._together = cache(self._find_together)
        self._suffers = cache(self._find_suffers)

    def _find_together(self, i: int, j: int) -> int:
        return as_sets(self._labels[None, :, i] == self._labels[None, :, j])[0]

    def _find_suffers(self, i: int, loss: int) -> int:
        far = (j for j, rank in enumerate(self.ranked.ranks[i]) if rank >= loss)
        return any_of(self._together(min(i, j), max(i, j)) for j in far)

    def blocked_by(self, coalition: Coalition, threshold: Threshold) -> int:
        demands = self.ranked.demands(coalition, threshold)
        return reduce(and_, (self._suffers(i, loss) for i, loss in demands))

    def first(self, partitions: int) -> Clusters:
        return self.numbered((partitions & -partitions).bit_length() - 1)

    def numbered(self, number: int) -> Clusters:
        return groups_of(self._labels[number].tolist())

    def unblocked(self, coalitions: Iterable[Coalition], alpha: Factor, among: int) -> int:
        """The partitions against which none of the coalitions gains α or more."""
        threshold = self.ranked.threshold(alpha)
        for coalition in coalitions:
            if not among:
                break
            among &= ~self.blocked_by(coalition, threshold)
        return among

    def descend(self, coalitions: Sequence[Coalition], best: Solution, budget: Budget) -> None:
        """Offer ever better partitions, until none is better."""
        better = self.everything
        while better:
            budget.check()
            clusters = self.first(better)
            audit, coalition = strongest(self.ranked, coalitions, clusters)
            best.offer(clusters, audit, coalition)
            better = self.unblocked(coalitions, audit, better) if audit > 1 else 0


def strongest(
    ranked: RankedInstance, coalitions: Iterable[Coalition], clusters: Clusters
) -> tuple[Factor, Coalition]:
    """The largest gain among these coalitions, at least 1, and the first that attains it."""
    losses = ranked.losses(clusters)
    best: tuple[Factor, Coalition] = mpq(1), ()
    for coalition in coalitions:
        changes = [(losses[i], ranked.loss(i, coalition)) for i in coalition]
        if all(old > new for old, new in changes):
            least = min(ranked.gain(old, new) for old, new in changes)
            if least > best[0]:
                best = least, coalition
    return best


def minimal_coalitions(
    ranked: RankedInstance, is_large: Callable[[Coalition], bool]
) -> list[Coalition]:
    """The large sets that need every member. Dropping a member lowers nobody's gain."""

    def extensions(chosen: Coalition) -> Iterator[Coalition]:
        if not is_large(chosen):
            for site in ranked.sites[chosen[-1] + 1 if chosen else 0 :]:
                yield from extensions((*chosen, site))
        elif not any(is_large(chosen[:p] + chosen[p + 1 :]) for p in range(len(chosen) - 1)):
            yield chosen

    return sorted(extensions(()), key=len)


def settle(ranked: RankedInstance, best: Solution, budget: Budget) -> None:
    """For a family, the upper bound faces every coalition that is large at some q, and the lower
    bound may use only those that are large at every q. The two bounds can differ."""
    partitions = Partitions(ranked)
    ever = minimal_coalitions(ranked, ranked.ever_large)
    partitions.descend(ever, best, budget)
    always, floor = ever, best
    if ranked.instance.slopes:
        always, floor = minimal_coalitions(ranked, ranked.always_large), Solution([])
        partitions.descend(always, floor, budget)
    best.blockers, best.at_least = always, floor.at_most


def in_core(ranked: RankedInstance, alpha: Factor, budget: Budget) -> Iterator[Clusters]:
    """Every partition against which no coalition gains more than α."""
    partitions, threshold = Partitions(ranked), ranked.threshold(alpha, strictly=True)
    coalitions = minimal_coalitions(ranked, ranked.always_large)
    blocked = any_of(partitions.blocked_by(coalition, threshold) for coalition in coalitions)
    for number in members(partitions.everything & ~blocked):
        budget.check()
        yield partitions.numbered(number)


def few_blockers(
    ranked: RankedInstance, solution: Solution, preferred: Sequence[Coalition]
) -> list[Coalition]:
    """A greedy cover of the partitions, in which no coalition but a preferred one is redundant."""
    partitions, threshold = Partitions(ranked), ranked.threshold(solution.at_least)
    blocked = {c: partitions.blocked_by(c, threshold) for c in (*preferred, *solution.blockers)}
    chosen = list(preferred)
    while left := partitions.everything & ~any_of(blocked[c] for c in chosen):
        chosen.append(max(blocked, key=lambda c: (blocked[c] & left).bit_count()))
    for coalition in reversed(chosen[len(preferred) :]):
        if any_of(blocked[c] for c in chosen if c != coalition) == partitions.everything:
            chosen.remove(coalition)
    return chosen
