"""Upper bounds on the weight of a clique, from sets of vertices that have no edge."""

from dataclasses import dataclass

from checker.maxloss.cliques.answers import Step
from checker.maxloss.cliques.graph import Graph


@dataclass(frozen=True)
class Colouring:
    """Each colour pays amount/scale towards its members' weights. No clique outweighs `bound`."""

    bound: int
    colours: list[list[int]]
    amounts: list[int]
    scale: int = 1

    def step(self, graph: Graph) -> Step:
        step: Step = {"colours": "|".join(map(graph.spell, self.colours))}
        if max(self.amounts, default=1) > 1:
            step["amounts"] = self.amounts
        if self.scale > 1:
            step["scale"] = self.scale
        return step


def colour_greedily(graph: Graph, candidates: int, need: int) -> Colouring:
    """Fill one colour after another, from the last vertex down, until the bound is below `need`.

    This works best when the last vertices have the most neighbours: they are the hardest to fit.
    """
    conflicts, bit = graph.conflicts, graph.bit
    unpaid = graph.weights.copy()
    bound = graph.weigh(candidates)
    colours, amounts = [], []
    while candidates and bound >= need:
        first = candidates.bit_length() - 1
        free = candidates & conflicts[first]
        if not free:
            candidates ^= bit[first]
            continue
        colour, amount = [first], unpaid[first]
        while free:
            vertex = free.bit_length() - 1
            colour.append(vertex)
            free &= conflicts[vertex]
            if unpaid[vertex] < amount:
                amount = unpaid[vertex]
        for vertex in colour:
            unpaid[vertex] -= amount
            if not unpaid[vertex]:
                candidates ^= bit[vertex]
        bound -= amount * (len(colour) - 1)
        colours.append(colour)
        amounts.append(amount)
    return Colouring(bound, colours, amounts)
