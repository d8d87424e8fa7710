"""Overlapping clusters in which every pair has an edge: the threshold graph's maximal cliques."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from checker.bitsets import as_matrix, as_sets
from checker.budget import STOPPED, Budget
from checker.exact import Real
from checker.instance import Instance
from checker.triangles.threshold import Graph

MAX_CLIQUES = 1000  # by default; n sites can have 3^(n/3)


@dataclass(frozen=True, eq=False, repr=False)
class Cover:
    """The maximal cliques, the largest first. They are all there are only if it is `complete`."""

    instance: Instance
    graph: Graph
    cliques: Sequence[Sequence[int]]
    cap: int
    complete: bool
    status: str  # "bounded" if time ran out

    @property
    def clustering(self) -> list[list[str]]:
        return [[self.instance.names[site] for site in clique] for clique in self.cliques]

    @property
    def uncovered(self) -> list[str]:
        covered = {site for clique in self.cliques for site in clique}
        return [name for site, name in enumerate(self.instance.names) if site not in covered]

    def to_json(self) -> dict[str, object]:
        return {
            "status": self.status,
            "method": "cliques",
            "threshold": Real(self.graph.threshold).to_json(),
            "clustering": self.clustering,
            "complete": self.complete,
            "max_cliques": self.cap,
            "uncovered": self.uncovered,
            "read": self.instance.origin,
            "notes": list(self.instance.notes),
        }

    def __repr__(self) -> str:
        return f"<Cover by {'all' if self.complete else 'only'} {len(self.cliques)} cliques>"


def find_cover(instance: Instance, graph: Graph, cap: int, budget: Budget) -> Cover:
    neighbours = [row & ~(1 << site) for site, row in enumerate(as_sets(graph.adjacency))]
    found: list[int] = []
    status = "exact"
    try:
        found.extend(islice(_maximal_cliques(neighbours, budget), cap + 1))
    except STOPPED:
        status = "bounded"
    sites = iter(as_matrix(found[:cap], len(neighbours)).nonzero()[1].tolist())
    cliques = [list(islice(sites, clique.bit_count())) for clique in found[:cap]]
    cliques.sort(key=lambda clique: (-len(clique), clique))
    return Cover(instance, graph, cliques, cap, status == "exact" and len(found) <= cap, status)


def _maximal_cliques(neighbours: list[int], budget: Budget) -> Iterator[int]:
    """Bron and Kerbosch's search, with Tomita's pivot, on bitsets.

    igraph's cannot be stopped at a time limit, and takes n³ steps on a nearly complete graph.
    """
    stack = [(0, (1 << len(neighbours)) - 1, 0)]
    while stack:
        budget.check()
        clique, candidates, excluded = stack.pop()
        # The pivot leaves the fewest branches. One that leaves at most one is good enough.
        branches, fewest, pivots = candidates, len(neighbours), candidates | excluded
        while pivots and fewest > 1:
            pivot = pivots.bit_length() - 1
            pivots ^= 1 << pivot
            non_neighbours = candidates & ~neighbours[pivot]
            if (count := non_neighbours.bit_count()) < fewest:
                branches, fewest = non_neighbours, count
        while branches:
            site = branches.bit_length() - 1
            bit, near = 1 << site, neighbours[site]
            if remaining := candidates & near:
                stack.append((clique | bit, remaining, excluded & near))
            elif not excluded & near:
                yield clique | bit
            branches, candidates, excluded = branches ^ bit, candidates ^ bit, excluded | bit
