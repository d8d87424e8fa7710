"""Distances by SAT: each is a rung of a geometric ladder, and `steps` rungs make a factor α.

A clustering that the solver's distances leave stable becomes a new constraint. Raising α only
tightens the triangle inequality, so one solver climbs and keeps all that it has learnt.
"""

import math
from collections.abc import Hashable, Iterator
from itertools import combinations, permutations
from random import Random

import numpy as np
from pysat.solvers import Solver

from checker.search.game import TIE, Floats, Game
from checker.search.shapes import members

TRUE = 1


class Ladder:
    def __init__(self, game: Game, steps: int, rungs: int, random: Random) -> None:
        self.game, self.steps, self.rungs, self.random = game, steps, rungs, random
        self._solver = Solver(name="glucose4", bootstrap_with=[[TRUE]])
        self._variables: dict[Hashable, int] = {}
        self._gaps: set[tuple[int, int]] = set()
        self._sites = len(game.shape.weights)
        # _reaches[i, j, r] says that d(i, j) is on rung r or higher.
        self._reaches = np.full((self._sites, self._sites, rungs + 1), -TRUE)
        pairs = list(combinations(range(self._sites), 2))
        for i, j in random.sample(pairs, len(pairs)):
            row = [TRUE, *(self._new((i, j, rung)) for rung in range(1, rungs)), -TRUE]
            self._reaches[i, j] = self._reaches[j, i] = row
            self._add([[row[rung], -row[rung + 1]] for rung in range(1, rungs - 1)])
        cycle = game.shape.cycle
        for before, coalition in zip(cycle[-1:] + cycle[:-1], cycle, strict=True):
            self._add([[self._willing(coalition, before)]])

    def climb(self, alpha: float, conflicts: int) -> Iterator[Floats | None]:
        """None for each failed attempt, then any distances found with a value of at least α."""
        ratio = alpha ** (1 / self.steps)
        self._bound_triangles(ratio)
        while conflicts > 0:
            before = self._solver.accum_stats()["conflicts"]
            self._solver.conf_budget(conflicts)
            if not self._solver.solve_limited():
                break
            conflicts -= self._solver.accum_stats()["conflicts"] - before + 20
            true = np.array([0, *self._solver.get_model()]) > 0
            rung = true[self._reaches[:, :, 1:-1].clip(0)].sum(axis=2)
            rivals = self.game.stable(rung[:, :, None] + self.steps <= rung[:, None, :]).tolist()
            if not rivals:
                yield ratio**rung * (1 - np.eye(self._sites))
                return
            for clustering in self.random.sample(rivals, min(len(rivals), 8)):
                self._block(clustering)
            yield None

    def _bound_triangles(self, ratio: float) -> None:
        """Forbid a side on rung r or higher with others on rungs r − a and r − b or lower."""
        shortest_b = self.rungs
        for a in range(1, self.rungs):
            b = math.floor(math.log(1 - ratio**-a, 1 / ratio) + TIE) + 1
            if b < shortest_b and (a, b) not in self._gaps:
                self._gaps.add((a, b))
                i, j, via = np.array(
                    [
                        triple
                        for triple in permutations(range(self._sites), 3)
                        if triple[0] < triple[1]
                    ]
                ).T
                top = np.arange(max(a, b), self.rungs)
                literals = [
                    -self._reaches[i, j][:, top],
                    self._reaches[i, via][:, top - a + 1],
                    self._reaches[via, j][:, top - b + 1],
                ]
                self._add(np.stack(literals, axis=2).reshape(-1, 3).tolist())
            shortest_b = min(shortest_b, b)

    def _block(self, clustering: list[int]) -> None:
        """Some coalition must block the clustering."""
        ways = []
        for coalition in self.game.coalitions.tolist():
            touched = [cluster for cluster in clustering if cluster & coalition]
            # A member gains only by leaving someone behind.
            if all(cluster & ~coalition for cluster in touched):
                needs = tuple(self._willing(coalition, cluster) for cluster in touched)
                ways.append(self._all(needs))
        self._add([ways])

    def _willing(self, coalition: int, cluster: int) -> int:
        """Implies that every member of both gains in the coalition."""
        behind = cluster & ~coalition
        key = ("willing", coalition, cluster)
        if key not in self._variables:
            needs = tuple(
                self._welcome(i, near, behind)
                for i in members(coalition & cluster)
                for near in members(coalition ^ 1 << i)
            )
            literal = self._new(key)
            self._add([[-literal, need] for need in needs])
        return self._variables[key]

    def _welcome(self, i: int, near: int, behind: int) -> int:
        """Implies that α·d(i, near) ≤ d(i, far) for some site `far` that is left behind."""
        key = ("welcome", i, near, behind)
        if key not in self._variables:
            literal = self._new(key)
            if behind.bit_count() == 1:
                short = self._reaches[i, near].tolist()
                long = self._reaches[i, behind.bit_length() - 1].tolist()
                self._add(
                    [
                        [-literal, -short[rung], long[rung + self.steps]]
                        for rung in range(self.rungs - self.steps + 1)
                    ]
                )
            else:
                ways = [self._welcome(i, near, 1 << far) for far in members(behind)]
                self._add([[-literal, *ways]])
        return self._variables[key]

    def _all(self, needs: tuple[int, ...]) -> int:
        if len(needs) == 1:
            return needs[0]
        key = ("all", needs)
        if key not in self._variables:
            literal = self._new(key)
            self._add([[-literal, need] for need in needs])
        return self._variables[key]

    def _new(self, key: Hashable) -> int:
        self._variables[key] = len(self._variables) + 2
        return self._variables[key]

    def _add(self, clauses: list[list[int]]) -> None:
        self._solver.append_formula(clauses)
