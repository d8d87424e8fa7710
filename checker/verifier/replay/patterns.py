"""Every clustering into exactly k clusters, for every q, as finitely many patterns.

Losses depend only on which clusters each site meets. One size is tracked as well: whether the
cluster of the anchor, a single agent, is crowded, with more than q agents.
"""

from dataclasses import dataclass
from itertools import combinations

from ..base.document import integer, items, mapping, record, require
from ..base.space import Space

MAX_CLUSTERS = 6
MAX_PATTERNS = 200_000

Clusters = tuple[tuple[int, ...], ...]  # sorted; a split site is in several of them
Counts = list[dict[int, int]]  # for each cluster, the number of agents from each site in it


@dataclass(frozen=True)
class Pattern:
    clusters: Clusters
    crowded: bool


def all_patterns(space: Space, anchor: int | None) -> list[Pattern]:
    k = space.k
    require(k <= MAX_CLUSTERS, f"a replay has at most {MAX_CLUSTERS} clusters")
    shapes: set[Clusters] = {((),) * k}
    for site, weight in enumerate(space.weights):
        most = k if space.slopes[site] else min(k, weight)
        spreads = [met for n in range(1, most + 1) for met in combinations(range(k), n)]
        require(len(shapes) * len(spreads) <= MAX_PATTERNS, "there are too many patterns")
        shapes = {
            tuple(sorted((*own, site) if c in met else own for c, own in enumerate(shape)))
            for shape in shapes
            for met in spreads
        }
    return [
        Pattern(shape, crowded)
        for shape in sorted(filter(all, shapes))
        for crowded in ([False] if anchor is None else _crowdings(space, shape, anchor))
    ]


@dataclass(frozen=True)
class Room:
    """A number of agents less q: `start` at the least q that fits, then `rate` more each q."""

    start: int
    rate: int


def room(space: Space, shape: Clusters, anchor: int) -> tuple[Room, Room]:
    """The fewest and the most agents that the anchor's cluster can have, less q."""
    parts = [sum(site in own for own in shape) for site in range(len(space.names))]
    sizes = zip(parts, space.weights, space.slopes, strict=True)
    steps = max([0, *(-((weight - n) // slope) for n, weight, slope in sizes if slope)])
    (cluster,) = (own for own in shape if anchor in own)
    q, rate = space.quota + steps, int(space.family)
    weight = {i: space.weight(i, q) for i in cluster}
    fewest = sum(weight[i] if parts[i] == 1 else 1 for i in cluster)
    most = sum(weight[i] - (parts[i] - 1) for i in cluster)
    return (
        Room(fewest - q, sum(space.slopes[i] for i in cluster if parts[i] == 1) - rate),
        Room(most - q, sum(space.slopes[i] for i in cluster) - rate),
    )


def _crowdings(space: Space, shape: Clusters, anchor: int) -> list[bool]:
    fewest, most = room(space, shape, anchor)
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
