"""A core value or an FJR value in words."""

from collections.abc import Iterator

from checker.cli.summaries.origin import what_was_read
from checker.instance import Instance
from checker.maxloss.value import CoreValue
from checker.maxloss.value.fjr import FjrValue
from checker.verifier.base.statement import spell_clusters
from checker.words import counted


def core_lines(result: CoreValue, asked: str | None) -> Iterator[str]:
    yield from _opening(result.instance, result.k, "Core value", result)
    if asked and result.empty is not None:
        yield f"For α = {asked}, the α-core is {'' if result.empty else 'not '}empty."
    elif result.empty:
        yield f"The α-core is empty for 1 ≤ α < {result.alpha.at_least.exact}."
    elif result.empty is not None:
        yield "The core is not empty."
    yield f"Best clustering: {spell_clusters(result.clustering)}"
    if result.coalition:
        yield f"Its strongest coalition: {spell_clusters([result.coalition])}"
    if result.clusterings:
        yield f"{counted(len(result.clusterings), 'best clustering')} in all, with each site whole:"
        yield from (f"  {spell_clusters(clustering)}" for clustering in result.clusterings)
    yield from (f"Note: {note}" for note in result.instance.notes)


def fjr_lines(result: FjrValue) -> Iterator[str]:
    yield from _opening(result.audit.instance, result.audit.k, "Best FJR factor", result)
    yield f"Best clustering: {spell_clusters(result.clustering)}"
    yield from (f"Note: {note}" for note in result.audit.notes)


def _opening(instance: Instance, k: int, title: str, result: CoreValue | FjrValue) -> Iterator[str]:
    yield from what_was_read(instance)
    yield f"{counted(instance.agents, 'agent')}, k = {k}, quota {instance.quota(k):,}"
    stopped = " (stopped early; both bounds are proved)" if result.status == "bounded" else ""
    yield f"{title}: {result.alpha}{stopped}"
