"""`checker.cluster`: run clustering methods on data as people have it, and audit the results."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias, Unpack, get_args

from gmpy2 import mpq

from checker.budget import Budget
from checker.clustering.compare import Sweep
from checker.clustering.cover import MAX_CLIQUES, Cover, find_cover
from checker.clustering.data import Data
from checker.clustering.partitions import Affinity, Settings
from checker.clustering.request import (
    Sizes,
    chosen_methods,
    chosen_sizes,
    is_sweep,
    require_used,
)
from checker.clustering.results import Clustering, Comparison
from checker.errors import InputError, keeping, require_whole
from checker.files import File, check_outputs, output_at
from checker.instance import Instance, Points
from checker.readers import ReadOptions, Source, labels_text, load
from checker.triangles.count import is_euclidean
from checker.triangles.threshold import Graph, Length, threshold_graph
from checker.triangles.writing import require_drawable

NoisePolicy: TypeAlias = Literal["singletons", "cluster", "drop", "nearest"]

MAX_ROW_SITES = 2000


def cluster(
    data: Source,
    method: str | Sequence[str] = "all",
    k: Sizes | None = None,
    *,
    seed: int = 0,
    threshold: Length | None = None,
    adjacency_rows: bool = False,
    epsilon: Length | None = None,
    min_points: int | None = None,
    noise: NoisePolicy | None = None,
    affinity: Affinity | None = None,
    gamma: float | None = None,
    max_cliques: int | None = None,
    labels_out: File | None = None,
    table_out: File | None = None,
    plot: File | None = None,
    force: bool = False,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[ReadOptions],
) -> Clustering | Comparison | Cover:
    """Cluster `data`, which is read as `checker.load` reads it with `options`.

    One method at one k gives a `Clustering`. A list of methods, "all", or a range of k gives a
    `Comparison`. The method "cliques" gives a `Cover` by overlapping clusters. The keywords are
    the flags of `corecheck cluster`. After `time_limit` seconds, audits hold proved bounds;
    if the data is not read by then, this raises `OutOfTime`.
    """
    budget = Budget(time_limit, progress)
    labels_file = output_at(labels_out, "labels file", force)
    table = output_at(table_out, "table of clusterings", force)
    picture = output_at(plot, "picture", force)
    check_outputs([labels_file, table, picture], [data])
    settings = _settings(seed, epsilon, min_points, noise, affinity, gamma)
    require_whole("--max-cliques", max_cliques, 1, 100_000)
    instance = budget.run(lambda: load(data, **options).at())
    methods = chosen_methods(method, adjacency_rows or is_euclidean(instance))
    given = {"k": k, "epsilon": epsilon, "min-points": min_points, "noise": noise, "gamma": gamma}
    given |= {"affinity": affinity, "adjacency-rows": adjacency_rows or None}
    files = {"labels-out": labels_out, "table-out": table_out}
    require_used({**given, **files, "max-cliques": max_cliques}, methods)
    if threshold is None and (methods == ["cliques"] or adjacency_rows or affinity == "graph"):
        raise InputError("cliques, --adjacency-rows and --affinity graph need --threshold")
    sizes = [None] if methods == ["cliques"] else chosen_sizes(k, methods, instance)
    if labels_out and len(methods) * len(sizes) > 1:
        raise InputError("--labels-out takes one method and one k; --json lists every clustering")
    if picture:
        require_drawable(picture.path, instance if len(sizes) == 1 else None)

    graph = None
    if threshold is not None:
        graph = budget.run(lambda: threshold_graph(instance, threshold), "building the graph")
    if graph and methods == ["cliques"]:
        cover = find_cover(instance, graph, max_cliques or MAX_CLIQUES, budget)
        if picture and (reason := picture.reason_to_keep(cover.status != "exact")):
            return replace(cover, instance=replace(instance, notes=(*instance.notes, reason)))
        if picture:
            from checker.clustering.plots import plot_cover

            with keeping(cover):
                plot_cover(cover, picture)
        return cover

    actual = Data(instance)
    view = Data(rows_as_points(instance, graph)) if graph and adjacency_rows else actual
    policy = "singletons" if noise is None or noise == "nearest" else noise
    sweep = Sweep(actual, view, replace(settings, graph=graph), policy, budget, progress)
    comparison = sweep.run([(name, size) for size in sizes for name in methods])
    outputs, stopped = [labels_file, table, picture], comparison.status != "exact"
    kept = {output: why for output in outputs if output and (why := output.reason_to_keep(stopped))}
    labels_file, table, picture = (None if output in kept else output for output in outputs)
    first = replace(comparison.rows[0], notes=(*comparison.rows[0].notes, *kept.values()))
    comparison = replace(comparison, rows=[first, *comparison.rows[1:]])
    several = method == "all" or not isinstance(method, str) or "," in method
    result = comparison if several or is_sweep(k) else first
    with keeping(result):
        if labels_file:
            labels_file.write(labels_text(instance.names, first.labels.tolist(), first.k))
        if table:
            table.write(comparison.to_csv())
        if picture:
            from checker.clustering.plots import plot_clusterings, plot_sweep

            if len(sizes) > 1:
                plot_sweep(comparison, picture)
            else:
                plot_clusterings(comparison.rows, instance, view, graph, picture)
    return result


def _settings(
    seed: int,
    epsilon: Length | None,
    min_points: int | None,
    noise: NoisePolicy | None,
    affinity: Affinity | None,
    gamma: float | None,
) -> Settings:
    require_whole("--seed", seed, 0, 2**32 - 1)
    require_whole("--min-points", min_points, 1, 10**15)
    for flag, value, kind in (("--noise", noise, NoisePolicy), ("--affinity", affinity, Affinity)):
        if value not in (None, *get_args(kind)):
            raise InputError(f"{flag} is {' or '.join(get_args(kind))}, not {value!r}")
    if gamma is not None and not (0 < gamma < math.inf and affinity != "graph"):
        raise InputError("--gamma is a positive number, and is for the gaussian affinity")
    return Settings(
        seed=seed,
        epsilon=epsilon,
        min_points=min_points or Settings.min_points,
        attach_noise=noise == "nearest",
        affinity=affinity or Settings.affinity,
        gamma=gamma,
    )


def rows_as_points(instance: Instance, graph: Graph) -> Instance:
    """Each site at the point whose coordinates are its row of the adjacency matrix."""
    if (n := len(instance.names)) > MAX_ROW_SITES:
        raise InputError(f"--adjacency-rows takes at most {MAX_ROW_SITES:,} sites, not {n:,}")
    rows = list(map(tuple, graph.adjacency.astype(int).tolist()))
    return Instance(instance.names, instance.weights, Points(rows, [mpq(1)] * n))
