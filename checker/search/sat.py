"""Distances by SAT: each is a power rᵉ of one ratio, with 0 ≤ e < `powers` and α = r^`steps`.

Each clustering that a solution leaves unblocked becomes a new clause. Raising α only tightens the
triangle inequality, so one solver serves for rising values of α and keeps what it has learnt.
"""

import math
from collections.abc import Hashable, Iterator
from itertools import combinations
from random import Random

import numpy as np
from pysat.solvers import Solver

from checker.bitsets import members
from checker.search.optimise import triples
from checker.search.stability import TIE, Floats, Stability

TRUE = 1


class PowerEncoding:
    def __init__(self, stability: Stability, steps: int, powers: int, random: Random) -> None:
        self.stability, self.steps, self.powers, self.random = stability, steps, powers, random
        self._solver = Solver(name="glucose4", bootstrap_with=[[TRUE]])
        self._variables: dict[Hashable, int] = {}
        self._gaps: set[tuple[int, int]] = set()
        self._sites = len(stability.shape.weights)
        # _at_least[i, j, e] says that the exponent of d(i, j) is e or more.
        self._at_least = np.full((self._sites, self._sites, powers + 1), -TRUE)
        pairs = list(combinations(range(self._sites), 2))
        for i, j in random.sample(pairs, len(pairs)):
            row = [TRUE, *(self._new((i, j, exponent)) for exponent in range(1, powers)), -TRUE]
            self._at_least[i, j] = self._at_least[j, i] = row
            self._add([[row[exponent], -row[exponent + 1]] for exponent in range(1, powers - 1)])
        cycle = stability.shape.cycle
        for before, coalition in zip(cycle[-1:] + cycle[:-1], cycle, strict=True):
            self._add([[self._all_gain(coalition, before)]])

    def solve(self, alpha: float, conflicts: int) -> Iterator[Floats | None]:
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
            exponent = true[self._at_least[:, :, 1:-1].clip(0)].sum(axis=2)
            unblocked = self.stability.unblocked(
                exponent[:, :, None] + self.steps <= exponent[:, None, :]
            ).tolist()
            if not unblocked:
                yield ratio**exponent * (1 - np.eye(self._sites))
                return
            for clustering in self.random.sample(unblocked, min(len(unblocked), 8)):
                self._block(clustering)
            yield None

    def _bound_triangles(self, ratio: float) -> None:
        """Forbid a side with exponent e or more, if the others have at most e − a and e − b."""
        shortest_b = self.powers
        for a in range(1, self.powers):
            b = math.floor(math.log(1 - ratio**-a, 1 / ratio) + TIE) + 1
            if b < shortest_b and (a, b) not in self._gaps:
                self._gaps.add((a, b))
                i, j, via = triples(self._sites)
                top = np.arange(max(a, b), self.powers)
                literals = [
                    -self._at_least[i, j][:, top],
                    self._at_least[i, via][:, top - a + 1],
                    self._at_least[via, j][:, top - b + 1],
                ]
                self._add(np.stack(literals, axis=2).reshape(-1, 3).tolist())
            shortest_b = min(shortest_b, b)

    def _block(self, clustering: list[int]) -> None:
        """Some coalition must block the clustering."""
        options = []
        for coalition in self.stability.coalitions.tolist():
            touched = [cluster for cluster in clustering if cluster & coalition]
            # A member gains only by leaving someone behind.
            if all(cluster & ~coalition for cluster in touched):
                conditions = tuple(self._all_gain(coalition, cluster) for cluster in touched)
                options.append(self._conjunction(conditions))
        self._add([options])

    def _all_gain(self, coalition: int, cluster: int) -> int:
        """A literal that implies that everyone who leaves the cluster for the coalition gains."""
        behind = cluster & ~coalition
        key = ("gains", coalition, cluster)
        if key not in self._variables:
            conditions = tuple(
                self._is_closer(i, near, behind)
                for i in members(coalition & cluster)
                for near in members(coalition ^ 1 << i)
            )
            literal = self._new(key)
            self._add([[-literal, condition] for condition in conditions])
        return self._variables[key]

    def _is_closer(self, i: int, near: int, behind: int) -> int:
        """A literal that implies α·d(i, near) ≤ d(i, far) for some `far` in `behind`."""
        key = ("closer", i, near, behind)
        if key not in self._variables:
            literal = self._new(key)
            if behind.bit_count() == 1:
                short = self._at_least[i, near].tolist()
                long = self._at_least[i, behind.bit_length() - 1].tolist()
                self._add(
                    [
                        [-literal, -short[exponent], long[exponent + self.steps]]
                        for exponent in range(self.powers - self.steps + 1)
                    ]
                )
            else:
                options = [self._is_closer(i, near, 1 << far) for far in members(behind)]
                self._add([[-literal, *options]])
        return self._variables[key]

    def _conjunction(self, conditions: tuple[int, ...]) -> int:
        if len(conditions) == 1:
            return conditions[0]
        key = ("all", conditions)
        if key not in self._variables:
            literal = self._new(key)
            self._add([[-literal, condition] for condition in conditions])
        return self._variables[key]

    def _new(self, key: Hashable) -> int:
        self._variables[key] = len(self._variables) + 2
        return self._variables[key]

    def _add(self, clauses: list[list[int]]) -> None:
        self._solver.append_formula(clauses)
