"""`corecheck metric`: violations of the triangle inequality."""

import argparse
from pathlib import Path

from checker.cli.common import add_force, answer, answering_anyway, progress
from checker.cli.data import add_data_arguments, add_label_arguments, labelled_options
from checker.cli.summaries.metric import summary
from checker.triangles.api import check_metric


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add_label_arguments(parser, required=False)
    parser.add_argument(
        "--threshold",
        metavar="DISTANCE",
        help="join pairs at most this far apart, and list each cluster's pairs without an edge",
    )
    parser.add_argument(
        "--top",
        type=int,
        default=1,
        metavar="N",
        help="name the N worst pairs, by excess and by ratio (default: 1)",
    )
    for flag, purpose in (
        ("--repair", "write the shortest-path metric (.csv, .tsv or .toml)"),
        ("--graph-out", "write the adjacency matrix at the threshold (.csv or .tsv)"),
        ("--plot", "draw the network (.svg or .png)"),
    ):
        parser.add_argument(flag, type=Path, metavar="FILE", help=purpose)
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    with answering_anyway(arguments, summary):
        report = check_metric(
            arguments.file,
            arguments.labels,
            threshold=arguments.threshold,
            top=arguments.top,
            noise=arguments.noise,
            repair=arguments.repair,
            graph_out=arguments.graph_out,
            plot=arguments.plot,
            force=arguments.force,
            progress=progress,
            **labelled_options(arguments),
        )
    answer(arguments, report.to_json(), summary(report))
    return 0
