"""Upper bounds: a clustering is in the α-core when its blocking graph has no large clique."""

from collections.abc import Sequence

from ..base.arithmetic import Number
from ..base.document import record
from ..base.space import Space
from ..cliques import check_no_clique


def blocking_graph(space: Space, cuts: Sequence[int]) -> list[int]:
    """Bitsets of neighbours: ij is an edge when its key is below the cuts of both ends."""
    graph = []
    for i, own in enumerate(cuts):
        pairs = zip(space.geometry.row(i), cuts, strict=True)
        bits = ["1" if key < own and key < other else "0" for key, other in pairs]
        bits[i] = "0"
        graph.append(int("".join(reversed(bits)), 2))
    return graph


def check_no_coalition(space: Space, graph: list[int], candidates: int, value: object) -> None:
    """No clique of candidates has q agents, for any q.

    A clique whose slopes sum to 0 or 1 gains nothing on the quota as q grows, so the least q
    settles it. One whose slopes sum to 2 or more reaches the quota in the end.
    """
    proofs = record(value, "no_clique", ("size", "growth") if space.family else ("size",))
    check_no_clique(graph, space.weights, candidates, space.quota, proofs["size"])
    if space.family:
        check_no_clique(graph, space.slopes, candidates, 2, proofs["growth"])


def core_graph(space: Space, alpha: Number, clusters: list[list[int]]) -> tuple[list[int], int]:
    """The graph whose cliques gain more than α, and its vertices: a loss of 0 gains nothing."""
    losses = space.losses(clusters)
    cuts = [space.geometry.cut(alpha, losses[i]) for i in range(len(space.names))]
    unhappy = sum(1 << i for i, loss in losses.items() if loss > 0)
    return blocking_graph(space, cuts), unhappy


def check_in_core(space: Space, alpha: Number, clusters: list[list[int]], value: object) -> None:
    check_no_coalition(space, *core_graph(space, alpha, clusters), value)
