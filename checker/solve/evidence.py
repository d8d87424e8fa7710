"""The two halves of a core value's certificate."""

from collections.abc import Mapping
from itertools import count

from checker.budget import Budget
from checker.certificate import Writer
from checker.cliques import Clique, find_clique
from checker.errors import Refuted
from checker.instance import Instance
from checker.solve import enumeration
from checker.solve.cases import Leaf, Split, case_tree
from checker.solve.game import Coalition, Game, Solution


def lower_evidence(
    game: Game, solution: Solution, named: Mapping[str, Coalition], writer: Writer
) -> dict[str, object]:
    """Few coalitions, the `named` ones first, and a proof that they block every clustering."""
    sites, spoils = len(game.sites), game.spoils(solution.at_least)
    if enumeration.is_enumerable(sites, game.k, bool(game.instance.slopes)):
        coalitions = enumeration.few_blockers(game, solution, list(named.values()))
    else:
        from checker.solve.refutation import needed_blockers

        coalitions = needed_blockers(game, solution.blockers, spoils)
    name_of = {coalition: name for name, coalition in named.items()}
    unused = (name for n in count(1) if (name := f"S{n}") not in named)
    name_of = {c: name_of.get(c) or next(unused) for c in coalitions}
    names, whole = game.instance.names, {name: i for i, name in enumerate(writer.instance.names)}

    def written(tree: Leaf | Split) -> dict[str, object]:
        if isinstance(tree, Split):
            return {"place": names[tree.site], "branches": list(map(written, tree.branches))}
        losses, ladder = game.losses(tree.clusters), game.ladder
        return {
            "case": [[names[i] for i in cluster] for cluster in tree.clusters],
            "coalition": name_of[tree.coalition],
            "gains": writer.gains(
                (whole[names[i]], ladder[game.loss(i, tree.coalition)], ladder[losses[i]])
                for i in tree.coalition
            ),
        }

    if tree := case_tree(game, coalitions, spoils):
        cover: dict[str, object] = {"cases": written(tree)}
    else:
        from checker.solve.lazy import can_block
        from checker.solve.refutation import refutation

        coalitions = [c for c in coalitions if can_block(game, c, spoils)]
        cover = {"clauses": refutation(game, coalitions, spoils)}
    return {"coalitions": {name_of[c]: [names[i] for i in c] for c in coalitions}, **cover}


def upper_evidence(instance: Instance, k: int, solution: Solution) -> dict[str, object]:
    """The clustering, and the proof that no coalition gains more against it, at any q."""
    clustering = [[instance.names[i] for i in cluster] for cluster in solution.clusters]
    if solution.proof is not None:
        return {"clustering": clustering, "no_clique": {"size": solution.proof}}
    game = Game(instance, k)
    graph, unhappy = game.graph(solution.clusters, solution.at_most, strictly=True)
    goals = {"size": (instance.weights, game.quota), "growth": (instance.slopes, 2)}
    proofs: dict[str, object] = {}
    for goal, (weights, need) in goals.items():
        if weights:
            answer = find_clique(graph, list(weights), unhappy, need, Budget())
            if isinstance(answer, Clique):
                raise Refuted("upper bound", "a coalition gains more than the solver found")
            proofs[goal] = answer.proof
    return {"clustering": clustering, "no_clique": proofs}
