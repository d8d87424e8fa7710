"""Certificates about every instance, from docs/certificates.md with none of the verifier's code."""

import json
import random
from functools import cache
from itertools import combinations

from checker import reference
from checker.maxloss.exhaustion.api import exhaust


@cache
def _produced(agents, k):
    return exhaust(agents=agents, k=k).certificate().text()


def produced(agents, k):
    return json.loads(_produced(agents, k))


def labels_of(clustering):
    return [label for _, label in sorted((i, c) for c, own in enumerate(clustering) for i in own)]


def is_blocked(d, k, labels):
    clustering = [[i for i, own in enumerate(labels) if own == label] for label in set(labels)]
    return reference.core_check(d, clustering, k) > 1


def tied_table(rng, n):
    """With twins, ties, and zeros between agents that are no twins."""
    most, places = rng.choice([1, 3, 30]), [rng.randrange(2 * n) for _ in range(n)]
    lengths = {pair: rng.randint(0, most) for pair in combinations(range(2 * n), 2)}
    return [[lengths.get((min(x, y), max(x, y)), 0) for y in places] for x in places]


def renumbered(d, rng):
    """The table in its new numbering, and its pairs from the shortest, with ties in any order."""
    order = list(combinations(range(len(d)), 2))
    rng.shuffle(order)
    order.sort(key=lambda pair: d[pair[0]][pair[1]])
    agents = []
    for pair in order:
        agents += pair if set(pair).isdisjoint(agents) else ()
    agents += set(range(len(d))) - set(agents)
    for i in range(0, len(d) - 2, 2):
        agents[i : i + 2] = sorted(
            agents[i : i + 2], key=lambda x: order.index(tuple(sorted((x, agents[-1]))))
        )
    table = [[d[x][y] for y in agents] for x in agents]
    return table, [tuple(sorted(map(agents.index, pair))) for pair in order]


def literals_of(order):
    """The true literals among the variables that compare two distances."""
    place = {pair: at for at, pair in enumerate(order)}
    compared = enumerate(combinations(sorted(order), 2), 1)
    return [number if place[a] < place[b] else -number for number, (a, b) in compared]


def given_clauses(n, k, clusterings):
    pairs = list(combinations(range(n), 2))
    numbers = {both: number for number, both in enumerate(combinations(pairs, 2), 1)}

    def less(a, b):
        a, b = tuple(sorted(a)), tuple(sorted(b))
        return numbers[a, b] if a < b else -numbers[b, a]

    clauses, last = [], len(numbers)
    for a, b, c in combinations(pairs, 3):
        clauses += [{less(a, b), less(b, c), less(c, a)}, {less(b, a), less(c, b), less(a, c)}]
    for i in range(0, n - 2, 2):
        clauses += [{less((i, i + 1), pair)} for pair in pairs if pair > (i, i + 1)]
        clauses.append({less((i, n - 1), (i + 1, n - 1))})
    for labels in clusterings:
        first, cluster = last + 1, [{h for h in range(n) if labels[h] == own} for own in labels]
        for members in combinations(range(n), -(-n // k)):
            if not any(cluster[i] <= set(members) for i in members):
                last += 1
                clauses += [
                    {-last} | {less((i, j), (i, h)) for h in cluster[i] - set(members)}
                    for i in members
                    for j in members
                    if j != i
                ]
        clauses.append(set(range(first, last + 1)))
    return clauses


def falsehoods(certificate):
    """Any size that is small enough to fuzz has a core. So this tries what the proof says, that one
    of the listed clusterings is in it."""
    n, k, rng = certificate["claim"]["agents"], certificate["claim"]["k"], random.Random(0)
    if any(len(own) != n or len(set(own)) > k for own in certificate["clusterings"]):
        yield "there is no such clustering"
    for _ in range(20):
        d, _ = renumbered(tied_table(rng, n), rng)
        if all(is_blocked(d, k, labels) for labels in certificate["clusterings"]):
            yield f"no listed clustering is in the core of {d}"
