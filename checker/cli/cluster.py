"""`corecheck cluster`: run clustering methods, and audit their results."""

import argparse
from pathlib import Path
from typing import get_args

from checker.cli.common import add_force, add_time_limit, answer, answering_anyway, progress
from checker.cli.data import add_data_arguments, read_options
from checker.cli.summaries.cluster import summary
from checker.clustering.api import NoisePolicy, cluster
from checker.clustering.cover import MAX_CLIQUES
from checker.clustering.partitions import METHODS, Affinity, Settings

KEYWORDS = (
    *("seed", "threshold", "adjacency_rows", "epsilon", "min_points", "noise", "affinity"),
    *("gamma", "max_cliques", "labels_out", "table_out", "plot", "force", "time_limit"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument(
        "--method",
        default="all",
        metavar="NAME",
        help=f"{', '.join(METHODS)}; several with commas; all (the default), without fjr; "
        "or cliques, for overlapping clusters",
    )
    parser.add_argument("-k", help="the number of clusters, or a sweep: 5..25 or 2,4,8")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    parser.add_argument(
        "--threshold",
        metavar="DISTANCE",
        help="join pairs at most this far apart, and count the edges that clusters lack",
    )
    add_time_limit(parser)
    for flag, purpose in (
        ("--labels-out", "write labels that `audit` reads, with -1 for noise"),
        ("--table-out", "write one CSV row for each method and k"),
        ("--plot", "draw the networks and the dendrogram, or a sweep's audits (.svg or .png)"),
    ):
        parser.add_argument(flag, type=Path, metavar="FILE", help=purpose)
    add_force(parser)

    add = parser.add_argument_group("settings of the methods").add_argument
    add(
        "--adjacency-rows",
        action="store_true",
        help="cluster the rows of the adjacency matrix, as points; audits still use FILE",
    )
    add(
        "--epsilon",
        metavar="DISTANCE",
        help="dengraph: the radius (default: one that makes 3/4 of the sites core nodes)",
    )
    add(
        "--min-points",
        type=int,
        metavar="N",
        help=f"dengraph: the agents near a core node, itself too (default: {Settings.min_points})",
    )
    add(
        "--noise",
        choices=get_args(NoisePolicy),
        help="dengraph: audit noise each alone (the default), as one cluster, left out, "
        "or with its nearest core node",
    )
    add(
        "--affinity",
        choices=get_args(Affinity),
        help="spectral: Gaussian in the distance (the default), or the adjacency matrix",
    )
    add("--gamma", type=float, help="spectral: exp(-gamma d²); by default the width is local")
    add(
        "--max-cliques",
        type=int,
        metavar="N",
        help=f"cliques: list at most this many (default: {MAX_CLIQUES})",
    )


def run(arguments: argparse.Namespace) -> int:
    keywords = {name: getattr(arguments, name) for name in KEYWORDS}
    with answering_anyway(arguments, summary):
        result = cluster(
            arguments.file,
            arguments.method,
            arguments.k,
            progress=progress,
            **keywords,
            **read_options(arguments),
        )
    answer(arguments, result.to_json(), summary(result))
    return 0 if result.status == "exact" else 3
