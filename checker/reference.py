"""Algorithm 1 of Bredereck, Deltl, Kellerhals and Peters (arXiv 2511.19107v1), written plainly.

It tries every coalition of single agents, in whatever numbers the table holds. Tests and
benchmarks compare against it, so it shares no code with the rest of the package.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf
from typing import Any

Table = Sequence[Sequence[Any]]
Clustering = Sequence[Sequence[int]]


def loss(d: Table, i: int, members: Sequence[int]) -> Any:
    return max(d[i][j] for j in members)


def ratio(old: Any, new: Any) -> Any:
    """The paper leaves 0/0 open. An agent that loses nothing cannot gain."""
    return 0 if old == 0 else inf if new == 0 else old / new


def core_check(d: Table, clustering: Clustering, k: int | None = None) -> Any:
    """The least α for which the clustering is in the α-core."""
    alpha, n, k = 1, len(d), k or len(clustering)
    old = {i: loss(d, i, cluster) for cluster in clustering for i in cluster}
    for size in range(-(-n // k), n + 1):
        for coalition in combinations(range(n), size):
            alpha = max(alpha, min(ratio(old[i], loss(d, i, coalition)) for i in coalition))
    return alpha


def clusterings(n: int, k: int) -> Iterator[list[list[int]]]:
    """Every partition of n agents into k non-empty clusters."""
    if n == 0 == k:
        yield []
    elif 0 < k <= n:
        for rest in clusterings(n - 1, k - 1):
            yield [*rest, [n - 1]]
        for rest in clusterings(n - 1, k):
            for c in range(k):
                yield [*rest[:c], [*rest[c], n - 1], *rest[c + 1 :]]


def core_value(d: Table, k: int) -> Any:
    return min(core_check(d, clustering) for clustering in clusterings(len(d), k))
