"""Branch and bound with greedy colouring, on sets held as the bits of an integer."""

from checker.budget import Budget
from checker.cliques.answers import Clique, NoClique, Step


def find_clique(
    neighbours: list[int], weights: list[int], candidates: int, need: int, budget: Budget
) -> Clique | NoClique:
    """A clique inside `candidates` that weighs at least `need`, or a proof that none does."""
    proof: list[Step] = []
    goals: list[tuple[int, int, tuple[int, ...]]] = [(candidates, need, ())]
    while goals:
        candidates, need, chosen = goals.pop()
        if need <= 0:
            return Clique(tuple(sorted(chosen)))
        budget.check()
        colours = _colour(neighbours, candidates)
        if sum(max(weights[v] for v in colour) for colour in colours) < need:
            proof.append({"colours": [colour for colour in colours if len(colour) > 1]})
            continue
        vertex = colours[-1][-1]
        proof.append({"branch": vertex})
        goals.append((candidates ^ (1 << vertex), need, chosen))
        goals.append((candidates & neighbours[vertex], need - weights[vertex], (*chosen, vertex)))
    return NoClique(proof)


def _colour(neighbours: list[int], candidates: int) -> list[list[int]]:
    colours = []
    while candidates:
        colour, free = [], candidates
        while free:
            bit = free & -free
            colour.append(bit.bit_length() - 1)
            candidates ^= bit
            free &= ~(neighbours[colour[-1]] | bit)
        colours.append(colour)
    return colours
