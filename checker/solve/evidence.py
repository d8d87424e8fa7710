"""The two halves of a core value's certificate."""

from collections.abc import Mapping
from itertools import count

from checker.budget import Budget
from checker.certificate import Writer
from checker.cliques import Clique, find_clique
from checker.errors import Refuted
from checker.exact import Number
from checker.instance import Instance
from checker.solve import enumeration
from checker.solve.cases import Leaf, Split, case_tree
from checker.solve.game import Clusters, Coalition, Game, Solution


def lower_evidence(
    game: Game, solution: Solution, named: Mapping[str, Coalition], writer: Writer, budget: Budget
) -> dict[str, object]:
    """Few coalitions, the `named` ones first, and a proof that they block every clustering."""
    sites, spoils = len(game.sites), game.spoils(solution.at_least)
    if enumeration.is_enumerable(sites, game.k, bool(game.instance.slopes)):
        coalitions = enumeration.few_blockers(game, solution, list(named.values()))
    else:
        from checker.solve.lazy import needed_blockers

        coalitions = needed_blockers(game, solution, budget)
    name_of = {coalition: name for name, coalition in named.items()}
    unused = (name for n in count(1) if (name := f"S{n}") not in named)
    name_of = {c: name_of.get(c) or next(unused) for c in coalitions}
    names = game.instance.names

    def written(tree: Leaf | Split) -> dict[str, object]:
        if isinstance(tree, Split):
            return {"place": names[tree.site], "branches": list(map(written, tree.branches))}
        losses, ladder = game.losses(tree.clusters), game.ladder
        return {
            "case": [[names[i] for i in cluster] for cluster in tree.clusters],
            "coalition": name_of[tree.coalition],
            "gains": {
                names[i]: {
                    "new": writer.number(ladder[game.loss(i, tree.coalition)]),
                    "old": writer.number(ladder[losses[i]]),
                }
                for i in tree.coalition
            },
        }

    if tree := case_tree(game, coalitions, spoils):
        cover: dict[str, object] = {"cases": written(tree)}
    else:
        from checker.solve.lazy import can_block, refutation

        coalitions = [c for c in coalitions if can_block(game, c, spoils)]
        cover = {"clauses": refutation(game, coalitions, spoils, budget)}
    return {"coalitions": {name_of[c]: [names[i] for i in c] for c in coalitions}, **cover}


def no_clique(
    instance: Instance, k: int, clusters: Clusters, alpha: Number, budget: Budget
) -> dict[str, object]:
    """The proof that no coalition gains more than α against the clustering, at any q."""
    losses: dict[int, Number] = {}
    for cluster in clusters:
        losses.update(zip(cluster, instance.distances.losses(cluster), strict=True))
    graph = instance.distances.closer([losses[i] / alpha for i in range(len(losses))])
    unhappy = sum(1 << i for i, loss in losses.items() if loss > 0)
    goals = {"size": (instance.weights, instance.quota(k)), "growth": (instance.slopes, 2)}
    proofs: dict[str, object] = {}
    for goal, (weights, need) in goals.items():
        if weights:
            answer = find_clique(graph, list(weights), unhappy, need, budget)
            if isinstance(answer, Clique):
                members = ",".join(instance.names[i] for i in answer.members)
                raise Refuted("upper bound", f"the coalition {members} gains more")
            proofs[goal] = answer.proof
    return proofs
