"""The core value as one would find it with a general solver, in floats and with no certificate.

Each peer proposes a clustering that no known coalition blocks by the best audit so far. igraph
then finds a new coalition, or the clustering is better. The first coalitions are the balls.
"""

import igraph
import numpy as np
from ortools.sat.python import cp_model
from pysat.solvers import Cadical195


class Sat:
    def __init__(self):
        self.solver, self.count = Cadical195(), 0

    def variable(self):
        self.count += 1
        return self.count

    def add(self, positive, negative=()):
        self.solver.add_clause([*positive, *(-x for x in negative)])

    def solve(self):
        return set(self.solver.get_model()).__contains__ if self.solver.solve() else None


class CpSat:
    def __init__(self):
        self.model = cp_model.CpModel()

    def variable(self):
        return self.model.new_bool_var("")

    def add(self, positive, negative=()):
        self.model.add_bool_or([*positive, *(~x for x in negative)])

    def solve(self):
        solver = cp_model.CpSolver()
        return solver.value if solver.solve(self.model) == cp_model.OPTIMAL else None


def blocking(table, losses, quota, alpha):
    """A coalition that gains more than alpha, if there is one."""
    edges = alpha * table < np.minimum.outer(losses, losses)
    graph = igraph.Graph(len(table), np.argwhere(np.triu(edges, 1)))
    return next(iter(graph.cliques(quota, quota, max_results=1)), None)


def core_value(kind, table, k):
    solver, n = kind(), len(table)
    quota, order = -(-n // k), np.argsort(table, axis=1)
    member = [[solver.variable() for _ in range(k)] for _ in range(n)]
    suffers = [[solver.variable() for _ in range(n)] for _ in range(n)]  # by place in `order`
    for i in range(n):
        solver.add(member[i][: i + 1])
        for place, j in enumerate(order[i]):
            if place:
                solver.add([suffers[i][place - 1]], [suffers[i][place]])
            for c in range(k * (i != j)):
                solver.add([suffers[i][place]], [member[i][c], member[j][c]])

    def forbid(coalition, alpha):
        needs = alpha * table[np.ix_(coalition, coalition)].max(axis=1)
        places = [
            np.searchsorted(table[i, order[i]], need, side="right")
            for i, need in zip(coalition, needs, strict=True)
        ]
        if max(places) < n:
            solver.add([], [suffers[i][p] for i, p in zip(coalition, places, strict=True)])

    best, known = 1e9, [list(row[:quota]) for row in order]
    while best > 1 and (holds := solver.solve()):
        labels = np.array([next(c for c in range(k) if holds(own[c])) for own in member])
        losses, audit, found = (table * (labels[:, None] == labels)).max(axis=1), 1.0, None
        while audit < best and (clique := blocking(table, losses, quota, audit * (1 + 1e-12))):
            found = list(clique)
            audit = (losses[found] / np.maximum(table[np.ix_(found, found)].max(1), 1e-9)).min()
        fresh = [found] * (found is not None)
        known += fresh
        if audit < best:
            best, fresh = audit, known
        for coalition in fresh:
            forbid(coalition, best * (1 - 1e-12))
    return best
