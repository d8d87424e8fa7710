"""A lower bound by a clause proof, for instances whose case tree would be too large.

A clustering that none of the coalitions blocks would satisfy `clustering_clauses`, and
`not_blocking_clause` for each coalition. The certificate derives the empty clause from these.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from ..base.claim import Factor
from ..base.document import require
from ..base.space import Space
from ..sat.hints import Clause, check_refutation
from .lower import Coalitions, gains_by

MAX_CLAUSES = 300_000

AddHints = Callable[[Sequence[Clause], object], object]  # (given clauses, proof) to a hinted proof


class Encoding:
    """Variables for n sites in k clusters, given each site's row of keys."""

    def __init__(self, rows: Sequence[Sequence[int]], k: int) -> None:
        self.rows, self.n, self.k = rows, len(rows), k
        self.by_distance = [sorted(range(self.n), key=row.__getitem__) for row in rows]

    def member(self, i: int, cluster: int) -> int:
        """Site i is in this cluster. Clusters are numbered in the order of their first sites."""
        return 1 + i * self.k + cluster

    def loses(self, i: int, j: int) -> int:
        """The loss of site i is at least d(i, j)."""
        return 1 + self.n * self.k + i * self.n + j

    def clustering_clauses(self) -> Iterator[Clause]:
        member, loses, clusters = self.member, self.loses, range(self.k)
        for i, order in enumerate(self.by_distance):
            yield [member(i, c) for c in clusters]
            for c in clusters[1:]:
                yield [-member(i, c), *(member(j, c - 1) for j in range(i))]
            for nearer, farther in pairwise(order):
                yield [-loses(i, farther), loses(i, nearer)]
            for j in range(self.n):
                if j != i:
                    yield from ([-member(i, c), -member(j, c), loses(i, j)] for c in clusters)

    def not_blocking_clause(
        self, members: Sequence[int], gains: Callable[[int, int], bool]
    ) -> Clause:
        """Some member's loss is below the least distance from which it would gain."""
        clause = []
        for i in members:
            row = self.rows[i]
            new = max(row[j] for j in members)
            enough = [j for j in self.by_distance[i] if gains(new, row[j])]
            require(len(enough) > 0, "a coalition has a member that can never gain")
            clause.append(-self.loses(i, enough[0]))
        return clause


def is_encodable(sites: int, k: int) -> bool:
    return sites * (sites + 1) * (k + 1) <= MAX_CLAUSES


def check_clauses(
    space: Space, alpha: Factor, coalitions: Coalitions, proof: object, add_hints: AddHints | None
) -> None:
    n = len(space.names)
    require(is_encodable(n, space.k), f"the encoding has more than {MAX_CLAUSES} clauses")
    encoding = Encoding([space.geometry.row(i) for i in range(n)], space.k)
    gains = cache(partial(gains_by, space, alpha))
    unblocked = (encoding.not_blocking_clause(coalitions[x], gains) for x in sorted(coalitions))
    given = tuple(map(tuple, (*encoding.clustering_clauses(), *unblocked)))
    check_refutation(given, add_hints(given, proof) if add_hints else proof)
