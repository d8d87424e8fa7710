"""`checker.check_metric`: the triangle inequality on data as people have it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from checker.budget import Budget
from checker.clustering.outputs import File, output_paths, require_drawable
from checker.errors import InputError
from checker.readers import LabelSource, Noise, ReadOptions, Source, load_source, read_labels
from checker.triangles.repair import repair_table
from checker.triangles.report import MetricReport, metric_report
from checker.triangles.threshold import Length, threshold_graph
from checker.triangles.writing import require_repairable, write_graph, write_repair


def check_metric(
    data: Source,
    labels: LabelSource | None = None,
    *,
    threshold: Length | None = None,
    top: int = 1,
    noise: Noise | None = None,
    repair: File | None = None,
    graph_out: File | None = None,
    plot: File | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[ReadOptions],
) -> MetricReport:
    """Count the violations of the triangle inequality, and name the `top` worst pairs.

    `data` is read as `checker.load` reads it with `options`. With `labels`, each cluster is counted
    too. With `threshold`, pairs at most that far apart are edges, and each cluster's pairs without
    one are listed. `repair`, `graph_out` and `plot` name files for the shortest-path metric, the
    adjacency matrix and a picture.
    """
    repair, graph_out, plot = output_paths([repair, graph_out, plot], [data, labels])
    if graph_out and threshold is None:
        raise InputError("--graph-out needs --threshold")
    if noise and labels is None:
        raise InputError("--noise needs --labels")
    budget = Budget(progress=progress)
    instance = load_source(data, options, labelled=labels is not None)
    labelling = None if labels is None else read_labels(labels, instance, noise=noise)
    if repair:
        require_repairable(instance, repair)
    if plot:
        require_drawable(plot, instance)

    graph = None if threshold is None else threshold_graph(instance, threshold)
    report = metric_report(instance, labelling, graph, top, budget)
    if repair:
        repaired = repair_table(instance, not report.is_pseudometric, budget)
        write_repair(repair, repaired)
        report = replace(report, repair=repaired)
    if graph_out and graph:
        write_graph(graph_out, instance.names, graph)
    if plot:
        from checker.clustering.plots import plot_report

        plot_report(report, plot)
    return report
