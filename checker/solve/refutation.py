"""The evidence in a SAT solver's "no": the coalitions that it used, and what it learnt."""

from collections.abc import Sequence

from pysat.solvers import Glucose4, Minisat22

from checker.budget import Budget
from checker.solve.game import Coalition, Game, Spoils
from checker.solve.lazy import can_block, content_clauses, is_satisfiable
from checker.verifier.clauses import Clause, Encoding


def needed_blockers(game: Game, blockers: Sequence[Coalition], spoils: Spoils) -> list[Coalition]:
    """Each coalition's clause gets a switch, and the solver says which switches it needs."""
    encoding = Encoding(game.ranks, game.k)
    usable = [coalition for coalition in blockers if can_block(game, coalition, spoils)]
    first = encoding.variables + 1
    with Minisat22(bootstrap_with=encoding.clustering_clauses()) as solver:
        for switch, clause in enumerate(content_clauses(game, encoding, usable, spoils), first):
            solver.add_clause([-switch, *clause])
        needed = list(range(first, first + len(usable)))
        while not is_satisfiable(solver, Budget(), needed):
            if (core := sorted(solver.get_core())) == needed:
                break
            needed = core
    return [usable[switch - first] for switch in needed]


def refutation(game: Game, coalitions: list[Coalition], spoils: Spoils) -> list[Clause]:
    """From Glucose. MiniSat is the quicker on these clauses, but writes no proof."""
    encoding = Encoding(game.ranks, game.k)
    clauses = [*encoding.clustering_clauses(), *content_clauses(game, encoding, coalitions, spoils)]
    with Glucose4(bootstrap_with=clauses, with_proof=True) as solver:
        is_satisfiable(solver, Budget())
        lines = [line.split()[:-1] for line in solver.get_proof() if not line.startswith("d")]
    return [*(list(map(int, line)) for line in lines if line), []]
