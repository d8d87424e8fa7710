"""Checks a proof that a graph has no heavy clique. docs/clique-proofs.md is the specification.

A goal (candidates, need) says that every clique inside `candidates` weighs less than `need`.
A proof is a flat list of steps. Each acts on the newest open goal, and none may be left open.
Sets of vertices are the bits of an integer.
"""

from .document import integer, items, record, require


def check_no_clique(
    neighbours: list[int], weights: list[int], candidates: int, need: int, proof: object
) -> None:
    """Reject unless `proof` shows that no clique inside `candidates` weighs `need` or more."""
    goals = [(candidates, need)]
    for number, value in enumerate(items(proof, "the clique proof"), 1):
        where = f"step {number} of the clique proof"
        step = record(value, where, required=(), optional=("branch", "colours"))
        require(len(step) == 1, f"{where} must use exactly one rule")
        require(len(goals) > 0, f"{where} comes after the end of the proof")
        candidates, need = goals.pop()
        if "branch" in step:
            vertex = _vertex(step["branch"], candidates, where)
            goals.append((candidates ^ (1 << vertex), need))
            goals.append((candidates & neighbours[vertex], need - weights[vertex]))
        else:
            bound = _colour_bound(neighbours, weights, candidates, step["colours"], where)
            require(bound < need, f"{where}: the bound {bound} is not below {need}")
    require(not goals, "the clique proof ends with a case still open")


def _colour_bound(
    neighbours: list[int], weights: list[int], candidates: int, colours: object, where: str
) -> int:
    """A clique has at most one vertex of each colour; an unlisted vertex has its own colour."""
    bound = 0
    for colour in items(colours, where):
        adjacent = heaviest = 0
        for value in items(colour, where):
            vertex = _vertex(value, candidates, where)
            require(not adjacent >> vertex & 1, f"{where}: {vertex} has a neighbour of its colour")
            candidates ^= 1 << vertex
            adjacent |= neighbours[vertex]
            heaviest = max(heaviest, weights[vertex])
        bound += heaviest
    return bound + sum(weight for v, weight in enumerate(weights) if candidates >> v & 1)


def _vertex(value: object, candidates: int, where: str) -> int:
    vertex = integer(value, where, least=0)
    present = vertex < candidates.bit_length() and candidates >> vertex & 1 == 1
    require(present, f"{where}: {vertex} is not a candidate here")
    return vertex
