"""Upper bounds: a clustering is in the α-core when its blocking graph has no large clique.

A set of sites is the bits of an integer, and a graph lists the neighbours of each site.
"""

from collections.abc import Iterable, Mapping, Sequence

from ..base.arithmetic import Number
from ..base.document import record
from ..base.space import Space
from ..cliques import check_no_clique
from .losses import losses

Graph = list[int]


def blocking_graph(
    space: Space, alpha: Number, old: Mapping[int, int], caps: Iterable[int]
) -> tuple[Graph, dict[int, Graph]]:
    """The pairs ij with α·d(i,j) below both old losses; and the pairs with it below each cap."""
    count = len(space.names)
    cuts = {loss: space.geometry.cut(alpha, loss) for loss in set(old.values())}
    wanted: Graph = []
    within: dict[int, Graph] = {cap: [] for cap in caps}
    for site in range(count):
        balls = space.geometry.balls(site, [cuts[loss] for loss in (old[site], *within)])
        wanted.append(balls[cuts[old[site]]] & ~(1 << site))
        for cap, graph in within.items():
            graph.append(balls[cuts[cap]])
    # Row i of this text holds the sites that i would join, and column i those that would join i.
    table = "".join(f"{ball:0{count}b}" for ball in reversed(wanted))
    columns = (int(table[count - 1 - site :: count], 2) for site in range(count))
    return [row & column for row, column in zip(wanted, columns, strict=True)], within


def losing_more(old: Mapping[int, int], level: int) -> int:
    return sum(1 << site for site, loss in old.items() if loss > level)


def core_graph(space: Space, alpha: Number, clusters: Iterable[Sequence[int]]) -> tuple[Graph, int]:
    """The graph whose cliques gain more than α, and its vertices: a loss of 0 gains nothing."""
    old = losses(space, clusters)
    return blocking_graph(space, alpha, old, caps=())[0], losing_more(old, 0)


def check_in_core(
    space: Space, alpha: Number, clusters: Iterable[Sequence[int]], value: object
) -> None:
    """No clique of the blocking graph has q agents, for any q.

    A clique whose slopes sum to 0 or 1 gains nothing on the quota as q grows, so the least q
    settles it. One whose slopes sum to 2 or more reaches the quota in the end.
    """
    proofs = record(value, "no_clique", ("size", "growth") if space.family else ("size",))
    graph, candidates = core_graph(space, alpha, clusters)
    check_no_clique(graph, space.weights, candidates, space.quota, proofs["size"])
    if space.family:
        check_no_clique(graph, space.slopes, candidates, 2, proofs["growth"])
