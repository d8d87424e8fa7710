"""Turn a set of patterns into one clustering that a reader can check by hand."""

from itertools import count

from checker.bitsets import members
from checker.budget import Budget
from checker.maxloss.cliques import NoClique, find_clique
from checker.verifier.base.arithmetic import Number
from checker.verifier.base.space import Space
from checker.verifier.maxloss.upper import core_graph
from checker.verifier.replay.agent_sets import Mask
from checker.verifier.replay.padding import split_sites
from checker.verifier.replay.patterns import Counts, Pattern, pattern_of
from checker.verifier.replay.steps import Replay

MAX_COMPARED = 5_000  # patterns, in the search for the least q

Example = tuple[int, Counts]  # q, and the clustering


def simplest(replay: Replay, patterns: Mask) -> Example:
    """A clustering in one of the patterns that split the fewest sites, at its least q."""
    chosen = [replay.patterns[p] for p in members(patterns)]
    fewest = min(sum(map(len, pattern.clusters)) for pattern in chosen)
    plain = [pattern for pattern in chosen if sum(map(len, pattern.clusters)) == fewest]
    examples = [_example_of(replay, pattern) for pattern in plain[:MAX_COMPARED]]
    return min(examples, key=lambda example: example[0])


def _example_of(replay: Replay, pattern: Pattern) -> Example:
    """Each site puts one agent in each of its clusters, and the rest where the pattern needs."""
    space, anchor = replay.space, replay.anchor

    def at(q: int) -> Counts | None:
        counts = [dict.fromkeys(cluster, 1) for cluster in pattern.clusters]
        for site in range(len(space.names)):
            met = [own for own in counts if site in own]
            spare = space.weight(site, q) - len(met)
            if spare < 0:
                return None
            min(met, key=lambda own: (anchor in own) != pattern.crowded)[site] += spare
        return counts if pattern_of(q, counts, anchor) == pattern else None

    # Doubling the step keeps this quick where weights have large offsets.
    sizes = (space.quota + (step if step < 64 else 2 ** (step - 58)) for step in count())
    return next((q, counts) for q in sizes if (counts := at(q)))


def optimum_with_split_dummies(
    padded: Space, bound: Number, optimum: list[list[int]]
) -> Example | None:
    """A clustering that attains the bound, though one dummy has joined a cluster of `optimum`."""
    q, dummies = padded.quota, len(padded.names) - 1
    for host in range(len(optimum) if q > 1 and len(optimum) == padded.k - 1 else 0):
        counts = [{site: padded.weights[site] for site in cluster} for cluster in optimum]
        counts[host][dummies] = 1
        counts.append({dummies: q - 1})
        space, clusters = split_sites(padded, q, counts)
        graph, unhappy = core_graph(space, bound, clusters)
        if isinstance(find_clique(graph, space.weights, unhappy, q, Budget()), NoClique):
            return q, counts
    return None


def as_json(space: Space, example: Example) -> dict[str, object]:
    q, counts = example
    return {"q": q, "clusters": [{space.names[i]: n for i, n in own.items()} for own in counts]}
