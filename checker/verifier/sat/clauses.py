"""A lower bound by unit propagation, for instances whose case tree would be too large.

A clustering that none of the coalitions blocks would satisfy `clustering_clauses` and
`not_blocking_clause` for each. The certificate derives the empty clause from these.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from ..base.document import integer, items, require
from ..base.space import Space
from ..maxloss.lower import Coalitions, Factor, gains_by

MAX_CLAUSES = 300_000

Clause = list[int]


class Encoding:
    """Variables for n sites in k clusters, given each site's row of keys."""

    def __init__(self, rows: Sequence[Sequence[int]], k: int) -> None:
        self.rows, self.n, self.k = rows, len(rows), k
        self.variables = self.n * (k + self.n)
        self.by_distance = [sorted(range(self.n), key=row.__getitem__) for row in rows]

    def member(self, i: int, cluster: int) -> int:
        """Site i is in this cluster. Clusters are numbered in the order of their first sites."""
        return 1 + i * self.k + cluster

    def suffers(self, i: int, j: int) -> int:
        """The loss of site i is at least d(i, j)."""
        return 1 + self.n * self.k + i * self.n + j

    def clustering_clauses(self) -> Iterator[Clause]:
        member, suffers, clusters = self.member, self.suffers, range(self.k)
        for i, order in enumerate(self.by_distance):
            yield [member(i, c) for c in clusters]
            for c in clusters[1:]:
                yield [-member(i, c), *(member(j, c - 1) for j in range(i))]
            for nearer, farther in pairwise(order):
                yield [-suffers(i, farther), suffers(i, nearer)]
            for j in range(self.n):
                if j != i:
                    yield from ([-member(i, c), -member(j, c), suffers(i, j)] for c in clusters)

    def not_blocking_clause(
        self, members: Sequence[int], gains: Callable[[int, int], bool]
    ) -> Clause:
        """Some member's loss is below the least distance from which it would gain."""
        clause = []
        for i in members:
            row = self.rows[i]
            new = max(row[j] for j in members)
            spoilers = [j for j in self.by_distance[i] if gains(new, row[j])]
            require(len(spoilers) > 0, "a coalition has a member that can never gain")
            clause.append(-self.suffers(i, spoilers[0]))
        return clause


def is_encodable(sites: int, k: int) -> bool:
    return sites * (sites + 1) * (k + 1) <= MAX_CLAUSES


def check_clauses(space: Space, alpha: Factor, coalitions: Coalitions, value: object) -> None:
    """Each listed clause follows from those before by unit propagation; the last is empty."""
    n = len(space.names)
    require(is_encodable(n, space.k), f"the encoding has more than {MAX_CLAUSES} clauses")
    encoding = Encoding([space.geometry.row(i) for i in range(n)], space.k)
    known = _Clauses()
    for clause in encoding.clustering_clauses():
        known.add(clause)
    gains = cache(partial(gains_by, space, alpha))
    for members in coalitions.values():
        known.add(encoding.not_blocking_clause(members, gains))
    derived = items(value, "clauses")
    require(derived[-1:] == [[]], "the last clause must be empty")
    for number, entry in enumerate(derived, 1):
        clause = [integer(literal, "a literal", None) for literal in items(entry, "a clause")]
        require(all(1 <= abs(x) <= encoding.variables for x in clause), "no such variable")
        require(len(set(map(abs, clause))) == len(clause), "a clause repeats a variable")
        require(known.refute([-x for x in clause]), f"clause {number} does not follow")
        known.add(clause)


class _Clauses:
    """Clauses that watch their first two literals, and so wake only when one turns false."""

    def __init__(self) -> None:
        self.units: list[int] = []
        self.watching: defaultdict[int, list[Clause]] = defaultdict(list)

    def add(self, clause: Clause) -> None:
        if len(clause) == 1:
            self.units += clause
        else:
            for literal in clause[:2]:
                self.watching[literal].append(clause)

    def refute(self, assumed: list[int]) -> bool:
        """Whether unit propagation from these literals reaches a contradiction."""
        forced = assumed + self.units
        true: set[int] = set()
        for literal in forced:
            if -literal in true:
                return True
            if literal not in true:
                true.add(literal)
                forced += self._wake(-literal, true)
        return False

    def _wake(self, false: int, true: set[int]) -> list[int]:
        """Move each watch off a false literal; where it cannot move, the other one is forced."""
        forced = []
        woken, self.watching[false] = self.watching[false], []
        for clause in woken:
            if clause[0] == false:
                clause[0], clause[1] = clause[1], false
            if clause[0] not in true:
                for place in range(2, len(clause)):
                    if -clause[place] not in true:
                        clause[1], clause[place] = clause[place], false
                        break
                else:
                    forced.append(clause[0])
            self.watching[clause[1]].append(clause)
        return forced
