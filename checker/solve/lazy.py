"""Settle a larger instance with a SAT solver, which learns of each coalition when it blocks."""

from collections.abc import Iterable, Sequence
from typing import Any

from pysat.solvers import Minisat22

from checker.bitsets import as_set
from checker.budget import Budget
from checker.cliques import Clique, find_clique
from checker.exact import Factor
from checker.solve.dynamics import try_clustering
from checker.solve.game import Clusters, Coalition, Game, Solution, Spoils
from checker.verifier.clauses import Clause, Encoding

CONFLICTS_BETWEEN_CHECKS = 2000


def settle_lazily(game: Game, best: Solution, known: Iterable[Coalition], budget: Budget) -> None:
    """Ask for a clustering that no known coalition blocks by the best audit so far.

    Either it has a lower audit, or a new coalition blocks it. When none is left, that is the value.
    """
    encoding = Encoding(game.ranks, game.k)
    coalitions = list(dict.fromkeys(known))
    with Minisat22(bootstrap_with=encoding.clustering_clauses()) as solver:
        while best.at_most > 1:
            spoils = game.spoils(best.at_most)
            solver.append_formula(content_clauses(game, encoding, coalitions, spoils))
            while True:
                if not is_satisfiable(solver, budget):
                    best.blockers, best.at_least = coalitions, best.at_most
                    return
                clusters = _clusters(encoding, solver.get_model())
                found = _blocking(game, clusters, best.at_most, budget)
                if not found:
                    break
                coalitions += found
                solver.append_formula(content_clauses(game, encoding, found, spoils))
            try_clustering(game.instance, game.k, clusters, best, budget)


def content_clauses(
    game: Game, encoding: Encoding, coalitions: Iterable[Coalition], spoils: Spoils
) -> list[Clause]:
    return [
        encoding.content_clause(coalition, lambda new, old: old >= spoils(new))
        for coalition in coalitions
        if can_block(game, coalition, spoils)
    ]


def can_block(game: Game, coalition: Coalition, spoils: Spoils) -> bool:
    return all(loss <= max(game.ranks[i]) for i, loss in game.demands(coalition, spoils))


def is_satisfiable(solver: Any, budget: Budget, assumptions: Sequence[int] = ()) -> bool:
    answer = None
    while answer is None:
        budget.check()
        solver.conf_budget(CONFLICTS_BETWEEN_CHECKS)
        # Expecting an interrupt keeps PySAT from putting its own handler on Ctrl-C.
        answer = solver.solve_limited(assumptions, expect_interrupt=True)
    return bool(answer)


def _clusters(encoding: Encoding, model: list[int]) -> Clusters:
    clusters: Clusters = [[] for _ in range(encoding.k)]
    for i in range(encoding.n):
        first = next(c for c in range(encoding.k) if model[encoding.member(i, c) - 1] > 0)
        clusters[first].append(i)
    return list(filter(None, clusters))


def _blocking(game: Game, clusters: Clusters, alpha: Factor, budget: Budget) -> list[Coalition]:
    """Disjoint coalitions that gain α or more; none only if there is no such coalition."""
    graph, unhappy = game.graph(clusters, alpha, strictly=False)
    weights, found = list(game.instance.weights), []
    while isinstance(answer := find_clique(graph, weights, unhappy, game.quota, budget), Clique):
        found.append(_tightened(game, answer.members))
        unhappy &= ~as_set(found[-1])
    return found


def _tightened(game: Game, clique: Coalition) -> Coalition:
    """Drop the members with the largest losses while the rest are enough, for a stronger clause."""
    members, weights = list(clique), game.instance.weights
    spare = sum(weights[i] for i in members) - game.quota
    while droppable := [i for i in members if weights[i] <= spare]:
        dropped = max(droppable, key=lambda i: sum(game.ranks[i][j] for j in members))
        members.remove(dropped)
        spare -= weights[dropped]
    return tuple(members)
