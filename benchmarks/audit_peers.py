"""The core audit by general solvers, in floats and with no certificate.

`bisect` asks a solver for q agents of which every two are compatible. It starts from the best ball,
and spares the solver the agents with fewer than q compatible ones. `big_m` is the integer program
that existing auditors use.
"""

from collections.abc import Callable

import igraph
import numpy as np
from ortools.sat.python import cp_model
from pysat.solvers import Minicard
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

# From a matrix of compatible pairs and q, the members of a coalition or None.
Solver = Callable[[np.ndarray, int], np.ndarray | None]


def losses_of(points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distances = cdist(points, points)
    return distances, np.where(labels[:, None] == labels, distances, 0).max(axis=1)


def bisect(solver: Solver, points: np.ndarray, labels: np.ndarray, k: int) -> float:
    """The audit, by bisection over the gains of the pairs."""
    distances, losses = losses_of(points, labels)
    quota = -(-len(points) // k)
    gains = np.minimum.outer(losses, losses) / np.maximum(distances, 1e-300)
    balls = np.argpartition(-gains, quota - 1, axis=1)[:, :quota]
    radii = np.take_along_axis(gains, balls, axis=1).min(axis=1)
    best = max(1, *(gains[np.ix_(ball, ball)].min() for ball in balls[np.argsort(-radii)[:10]]))
    values = np.unique(gains[(gains > best) & (gains <= radii.max())])
    while len(values):
        middle = values[len(values) // 2]
        agents, compatible = np.arange(len(points)), gains >= middle
        while not (keep := compatible.sum(axis=1) >= quota).all():
            agents, compatible = agents[keep], compatible[np.ix_(keep, keep)]
        found = solver(compatible, quota) if len(agents) else None
        if found is None:
            values = values[values < middle]
        else:
            best = gains[np.ix_(agents[found], agents[found])].min()
            values = values[values > best]
    return float(best)


def cp_sat(compatible: np.ndarray, quota: int) -> np.ndarray | None:
    model = cp_model.CpModel()
    joins = [model.new_bool_var("") for _ in compatible]
    for i, row in enumerate(np.triu(~compatible)):
        model.add_bool_and([~joins[j] for j in np.flatnonzero(row)]).only_enforce_if(joins[i])
    model.add(sum(joins) >= quota)
    solver = cp_model.CpSolver()
    # The linear relaxation is strong here; this beats the default portfolio.
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return np.flatnonzero([solver.value(x) for x in joins])


def cliquer(compatible: np.ndarray, quota: int) -> np.ndarray | None:
    graph = igraph.Graph(len(compatible), np.argwhere(np.triu(compatible, 1)))
    found = graph.cliques(min=quota, max_results=1)
    return np.array(found[0]) if found else None


def minicard(compatible: np.ndarray, quota: int) -> np.ndarray | None:
    count = len(compatible)
    with Minicard(bootstrap_with=(-1 - np.argwhere(np.triu(~compatible))).tolist()) as solver:
        solver.add_atmost([-1 - i for i in range(count)], count - quota)
        return np.flatnonzero(np.array(solver.get_model()) > 0) if solver.solve() else None


def big_m(points: np.ndarray, labels: np.ndarray, k: int) -> float:
    """The audit to 0.01, if it is below 4, with HiGHS: α·d(i,j)·x_j < loss(i) + M·(1 - x_i)."""
    distances, losses = losses_of(points, labels)
    count = len(points)
    enough = LinearConstraint(np.ones(count), lb=-(-count // k))
    low, high = 1.0, 4.0
    while high - low > 0.01:
        alpha = (low + high) / 2
        i, j = np.nonzero(alpha * distances >= losses[:, None])  # the other rows always hold
        big, rows = alpha * distances.max(), np.arange(len(i))
        entries = np.r_[alpha * distances[i, j], np.full(len(i), big)]
        matrix = csr_array((entries, (np.r_[rows, rows], np.r_[j, i])), shape=(len(i), count))
        gains = LinearConstraint(matrix, ub=losses[i] + big - 1e-6)
        found = milp(
            np.zeros(count), constraints=[gains, enough], integrality=1, bounds=Bounds(0, 1)
        )
        low, high = (alpha, high) if found.success else (low, alpha)
    return low
