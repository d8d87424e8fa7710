"""Raise α to the gain of each coalition that beats it, until it is proved that none does.

A clique proof still holds when edges are removed, so what is ruled out at one α stays ruled out.

An FJR coalition whose least old loss is at most a cap is a clique of the blocking graph in which
α·d is also below the cap. Where such a clique does not really gain, the range of losses is split.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from checker.bitsets import as_set, members
from checker.budget import Budget, OutOfTime
from checker.exact import INFINITY, Number, to_float
from checker.instance.distances import Indices
from checker.maxloss.audit.local_search import improvements
from checker.maxloss.audit.problem import Deviation, Problem
from checker.maxloss.cliques import Clique, NoClique, Search
from checker.maxloss.cliques.answers import Step
from checker.maxloss.losses import balls

# With its layout, a longer proof would be past the verifier's limit; it also bounds the memory.
MAX_PROOF_CHARACTERS = 300_000_000
LARGE_COALITION = 1000  # members; improving on a larger one takes seconds


@dataclass
class Level:
    """Steps for one range of losses. They close it, or else it is split at this site's loss."""

    steps: list[Step] = field(default_factory=list)
    split: int | None = None


@dataclass(frozen=True)
class UpperBound:
    """No coalition gains more than α. A proof for the core has a single level."""

    alpha: Number
    levels: list[Level]


class Unbounded(Exception):
    """A coalition gains an infinite factor, so there is nothing to prove."""


class ProofTooLong(OutOfTime):
    """No certificate could hold the proof."""


class Prover:
    def __init__(
        self, problem: Problem, alpha: Number, budget: Budget, found: Callable[[Deviation], None]
    ) -> None:
        self._problem, self._alpha, self._budget, self._found = problem, alpha, budget, found
        self._blocking: list[int] | None = None
        self._written = 0

    def start_from(self, sites: Indices) -> None:
        """Raise α to the gain of these sites, and then as far as a local search can."""
        self._try_coalition(sites.tolist())
        best = None
        for best in improvements(self._problem, sites, to_float(self._alpha), self._budget):
            if len(best) > LARGE_COALITION:  # so that stopping loses nothing
                self._found(self._problem.deviation(best.tolist()))
        if best is not None:
            self._try_coalition(best.tolist())

    def prepare(self) -> list[int]:
        """The blocking graph, which is built once for each α."""
        if self._blocking is None:
            self._blocking = self._problem.blocking_graph(self._alpha, self._budget)
        return self._blocking

    def prove(self) -> UpperBound:
        losses = self._problem.losses
        levels: list[Level] = []
        # Wide ranges come first: they sample all the losses, which raises α early.
        goals: deque[tuple[int, Number | None]] = deque([(self._problem.with_loss, None)])
        while goals:
            candidates, cap = goals.popleft()
            levels.append(level := Level())
            if rest := self._narrow(candidates, cap, level.steps):
                level.split = self._middle(rest, cap)
                middle = losses[level.split]
                above = as_set(site for site in members(rest) if losses[site] > middle)
                goals += [(rest, middle), (above, cap)]
        return UpperBound(self._alpha, levels)

    def _narrow(self, candidates: int, cap: Number | None, steps: list[Step]) -> int:
        """Rule candidates out until none is left, or a clique is met that gains no more than α."""
        problem = self._problem
        while True:
            graph = self._graph(candidates, cap)
            search = Search(graph, problem.weights, candidates, problem.quota, self._budget)
            if isinstance(answer := self._finish(search), NoClique):
                steps += answer.proof
                return 0
            settled, candidates = search.settled()
            steps += settled
            alpha = self._alpha
            self.start_from(np.array(answer.members))
            if self._alpha == alpha:
                return candidates

    def _finish(self, search: Search) -> Clique | NoClique:
        while (answer := search.advance()) is None:
            if self._written + search.written > MAX_PROOF_CHARACTERS:
                raise ProofTooLong
        self._written += search.written
        return answer

    def _try_coalition(self, sites: list[int]) -> None:
        coalition = self._problem.deviation(sites)
        if coalition.gain > self._alpha:
            self._found(coalition)
            if coalition.gain == INFINITY:
                raise Unbounded
            self._alpha, self._blocking = coalition.gain, None

    def _graph(self, candidates: int, cap: Number | None) -> list[int]:
        blocking = self.prepare()
        if cap is None:
            return blocking
        sites = members(candidates)
        rows = np.array(sites, np.intp)
        near = balls(self._problem.distances, cap / self._alpha, rows, self._budget)
        graph = [0] * len(blocking)
        for site, ball in zip(sites, near, strict=True):
            graph[site] = blocking[site] & ball
        return graph

    def _middle(self, candidates: int, cap: Number | None) -> int:
        """A candidate whose loss is the median of those in the range, and not its highest."""
        losses = self._problem.losses
        sites = [site for site in self._problem.by_loss if candidates >> site & 1]
        top = losses[sites[-1]] if cap is None else cap
        lower = [site for site in sites if losses[site] < top]
        return lower[len(lower) // 2]
