"""Look for a core clustering by letting the coalition that gains most have its way."""

import random
from collections.abc import Sequence

from checker.auditing import audit_clustering
from checker.budget import Budget, OutOfTime
from checker.instance import Instance
from checker.solve.game import Clusters, Coalition, Solution
from checker.solve.greedy import capture


def try_clustering(
    instance: Instance, k: int, clusters: Clusters, best: Solution, budget: Budget
) -> Coalition:
    """Audit the clustering, and offer it. Gives the coalition that gains most, if any gains."""
    label = {site: c for c, cluster in enumerate(clusters) for site in cluster}
    audit = audit_clustering(instance, [label[i] for i in sorted(label)], k, "core", budget)
    members = set(audit.coalition or ())
    coalition = tuple(i for i, name in enumerate(instance.names) if name in members)
    if audit.status != "exact":
        best.offer(clusters, audit.alpha.at_most.value, ())
        raise OutOfTime
    best.offer(clusters, audit.alpha.at_most.value, coalition)
    return coalition


def deviate(
    instance: Instance, k: int, best: Solution, rounds: int, budget: Budget
) -> list[Coalition]:
    """Start from GreedyCapture, and stop in the core. Gives the coalitions that deviated."""
    quota, chance = instance.quota(k), random.Random(0)
    formed: list[Sequence[int]] = []  # disjoint coalitions, so fewer than k leave anyone over
    deviators: list[Coalition] = []
    for _ in range(rounds):
        taken = {site for cluster in formed for site in cluster}
        rest = [site for site in range(len(instance.names)) if site not in taken]
        clusters = [*map(list, formed), *capture(instance, rest, quota, budget)]
        coalition = try_clustering(instance, k, clusters, best, budget)
        if not coalition:
            break
        formed = [c for c in clusters[:-1] if set(c).isdisjoint(coalition)]
        if coalition in deviators:  # the deviations may be going round in a circle
            formed = [c for c in formed if chance.random() < 0.5]
        formed.insert(0, coalition)
        deviators.append(coalition)
    return deviators
