"""A metric report as a summary for people."""

from collections.abc import Sequence

from checker.cli.summaries.origin import what_was_read
from checker.cli.summaries.table import aligned
from checker.exact import Real
from checker.triangles.count import Count
from checker.triangles.repair import Repair
from checker.triangles.report import ClusterCount, MetricReport
from checker.triangles.threshold import Graph
from checker.words import counted, listed

LARGEST_MATRIX = 25
MOST_CLUSTERS = 20


def summary(report: MetricReport) -> str:
    parts = [[*what_was_read(report.instance), _verdict(report)]]
    rankings = {"excess": report.worst_by_excess, "ratio": report.worst_by_ratio}
    if report.worst_by_excess == report.worst_by_ratio:
        rankings = {"excess and by ratio": report.worst_by_excess}
    for title, worst in rankings.items():
        if worst:
            parts.append([f"Worst by {title}", *(f"  {v}" for v in worst)])
    if report.graph:
        parts.append(_graph(report.graph, report))
    if report.clusters:
        parts.append(_clusters(report.clusters))
    if report.repair:
        parts.append(_repair(report.repair))
    if report.notes:
        parts.append([f"Note: {note}" for note in report.notes])
    return "\n\n".join("\n".join(lines) for lines in parts)


def _verdict(report: MetricReport) -> str:
    if not report.is_pseudometric:
        return f"Neither a metric nor a pseudometric: {_counts(report)}."
    reason = f"none of the {report.triples:,} triples of {counted(report.sites, 'site')} violates"
    if report.euclidean:
        reason = f"the distances among {counted(report.sites, 'point')} obey"
    if report.is_metric:
        return f"A metric: {reason} the triangle inequality."
    zeros = counted(report.zero_pairs or 0, "pair")
    return (
        f"A pseudometric: {reason} the triangle inequality.\n"
        f"It is not a metric, since the distance is 0 for {zeros}."
    )


def _counts(count: Count) -> str:
    return (
        f"the triangle inequality fails in {count.violating_triples:,} of "
        f"{counted(count.triples, 'triple')},\nand there is a shorter two-step route for "
        f"{count.violating_pairs:,} of {counted(count.pairs, 'pair')}"
    )


def _graph(graph: Graph, report: MetricReport) -> list[str]:
    threshold = Real(graph.threshold).brief
    lines = [f"Edges at threshold {threshold}: {graph.edges:,} of {counted(report.pairs, 'pair')}"]
    if report.sites <= LARGEST_MATRIX:
        rows = (" ".join(map(str, row)) for row in graph.adjacency.astype(int))
        lines += [f"  {x}" for x in aligned([*zip(report.instance.names, rows, strict=True)])]
    return lines


def _clusters(clusters: Sequence[ClusterCount]) -> list[str]:
    totals = [counted(sum(c.violating_triples for c in clusters), "violating triple")]
    if clusters[0].missing_edges is not None:
        totals.append(counted(sum(c.missing_edges or 0 for c in clusters), "missing edge"))
    lines = [f"Inside {counted(len(clusters), 'cluster')}: {' and '.join(totals)}"]
    if hidden := max(0, len(clusters) - MOST_CLUSTERS):
        clusters = sorted(clusters, key=lambda c: (-c.violating_triples, -(c.missing_edges or 0)))
    for cluster in clusters[:MOST_CLUSTERS]:
        worst = dict.fromkeys(cluster.worst_by_excess[:1] + cluster.worst_by_ratio[:1])
        lines += [
            f"  {{{listed(cluster.members)}}}",
            f"    violating: {cluster.violating_triples:,} of {counted(cluster.triples, 'triple')}"
            f", {cluster.violating_pairs:,} of {counted(cluster.pairs, 'pair')}",
            *(f"      {v}" for v in worst),
        ]
        if cluster.missing_edges:
            pairs = [" – ".join(pair) for pair in cluster.missing[:8]]
            more = cluster.missing_edges - len(pairs)
            lines.append(f"    no edge: {', '.join(pairs)}{f' and {more:,} more' if more else ''}")
    return [*lines, f"  and {hidden:,} more, which --json lists"] if hidden else lines


def _repair(repair: Repair) -> list[str]:
    kind = "metric" if repair.is_metric else "pseudometric"
    if (change := repair.largest_change) is None:
        return [f"The table is its own shortest-path {kind}, and was written unchanged."]
    return [
        f"The shortest-path {kind} was written. It shortens "
        f"{counted(repair.changed_pairs, 'pair')}, by {repair.total_change.with_decimal} in all.",
        f"  Most: {' – '.join(change.ends)}, from {change.before.brief} to {change.after.brief}"
        f", by {change.amount.with_decimal}",
    ]
