"""Every clustering into exactly k clusters, for every q, as finitely many patterns.

Losses depend only on which clusters each site meets. One size is tracked as well: whether the
cluster of the anchor, a single agent, is crowded, with more than q agents.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

from ..base.document import Rejected, integer, items, mapping, record, require
from ..base.space import Space

MAX_CLUSTERS = 6
MAX_PATTERNS = 200_000
MAX_SITES = 64  # where twins stay together; otherwise MAX_PATTERNS is the tighter limit

Sites = tuple[int, ...]  # sorted
Clusters = tuple[Sites, ...]  # sorted; a split site is in several of them
Counts = list[dict[int, int]]  # for each cluster, the number of agents from each site in it


class TooManyPatterns(Rejected):
    pass


@dataclass(frozen=True, slots=True)
class Pattern:
    clusters: Clusters
    crowded: bool


def twin_groups(space: Space) -> list[Sites]:
    """The sites, grouped by their rows of distances."""
    require(len(space.names) <= MAX_SITES, f"a replay has at most {MAX_SITES} sites")
    groups: dict[Sites, Sites] = defaultdict(tuple)
    for site in range(len(space.names)):
        groups[tuple(space.geometry.row(site))] += (site,)
    return list(groups.values())


def all_patterns(space: Space, anchor: int | None, twins_together: bool) -> list[Pattern]:
    """With `twins_together`, only those in which each group of twins meets one cluster."""
    k = space.k
    require(k <= MAX_CLUSTERS, f"a replay has at most {MAX_CLUSTERS} clusters")
    if twins_together:
        most_clusters = dict.fromkeys(twin_groups(space), 1)
    else:
        most_clusters = {(i,): k if space.slopes[i] else n for i, n in enumerate(space.weights)}
    shapes: set[Clusters] = {((),) * k}
    for sites, most in most_clusters.items():
        spreads = [met for n in range(min(k, most)) for met in combinations(range(k), n + 1)]
        if len(shapes) * len(spreads) > MAX_PATTERNS:
            raise TooManyPatterns(f"there are too many patterns: the limit is {MAX_PATTERNS:,}")
        shapes = {_placed(shape, sites, met) for shape in shapes for met in spreads}
    in_order = sorted(filter(all, shapes))
    if anchor is None:
        return [Pattern(shape, False) for shape in in_order]
    possible = cache(partial(_values_of_crowded, space))
    return [
        Pattern(shape, crowded)
        for shape in in_order
        for crowded in possible(*around(shape, anchor))
    ]


def _placed(shape: Clusters, sites: Sites, met: Iterable[int]) -> Clusters:
    clusters = list(shape)
    for c in met:
        clusters[c] = tuple(sorted(clusters[c] + sites))
    return tuple(sorted(clusters))


def around(shape: Clusters, anchor: int) -> tuple[Sites, Sites]:
    """The anchor's cluster; and each site, listed once for each cluster that it meets."""
    (cluster,) = [own for own in shape if anchor in own]
    return cluster, tuple(sorted(sum(shape, ())))


@dataclass(frozen=True)
class Surplus:
    """A number of agents minus q. It is `start` at the least q with an agent for each part, and
    grows by `rate` with each further q."""

    start: int
    rate: int


def surpluses(space: Space, cluster: Sites, listed: Sites) -> tuple[Surplus, Surplus]:
    """The cluster's surplus when it takes as few agents from split sites as it can, and as many."""
    parts = [listed.count(site) for site in range(len(space.names))]
    sizes = zip(parts, space.weights, space.slopes, strict=True)
    steps = max([0, *(-((weight - n) // slope) for n, weight, slope in sizes if slope)])
    q, rate = space.quota + steps, int(space.family)
    weight = {i: space.weight(i, q) for i in cluster}
    fewest = sum(weight[i] if parts[i] == 1 else 1 for i in cluster)
    most = sum(weight[i] - (parts[i] - 1) for i in cluster)
    return (
        Surplus(fewest - q, sum(space.slopes[i] for i in cluster if parts[i] == 1) - rate),
        Surplus(most - q, sum(space.slopes[i] for i in cluster) - rate),
    )


def _values_of_crowded(space: Space, cluster: Sites, listed: Sites) -> list[bool]:
    """False if the cluster can have at most q agents, at some q; True if it can have more."""
    fewest, most = surpluses(space, cluster, listed)
    can_fit, can_overflow = fewest.start <= 0 or fewest.rate < 0, most.start > 0 or most.rate > 0
    return [False] * can_fit + [True] * can_overflow


def read_counts(space: Space, value: object) -> tuple[int, Counts]:
    """One clustering into exactly k clusters, at one q."""
    example = record(value, "the counterexample", ("q", "clusters"))
    q = integer(example["q"], "q", space.quota)
    require(space.family or q == space.quota, f"q must be {space.quota}")
    counts = [
        {
            space.site(name): integer(n, "a count", 1)
            for name, n in mapping(own, "a cluster").items()
        }
        for own in items(example["clusters"], "the clusters", space.k)
    ]
    require(all(counts), "a cluster is empty")
    for site, name in enumerate(space.names):
        weight = space.weight(site, q)
        require(sum(own.get(site, 0) for own in counts) == weight, f"{name} has {weight} agents")
    return q, counts


def pattern_of(q: int, counts: Counts, anchor: int | None) -> Pattern:
    crowded = any(anchor in own and sum(own.values()) > q for own in counts)
    return Pattern(tuple(sorted(tuple(sorted(own)) for own in counts)), crowded)
