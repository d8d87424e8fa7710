"""`corecheck audit`: how unfair a clustering is, and to whom."""

import argparse
from pathlib import Path
from typing import get_args

from checker.certificate.layout import require_certificate_path
from checker.cli.common import add_time_limit, answer, progress
from checker.cli.data import add_data_arguments, add_label_arguments, read_options
from checker.cli.summaries.audit import summary
from checker.errors import InputError
from checker.files import keep_inputs
from checker.maxloss.audit import Notion
from checker.maxloss.audit.api import audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add_label_arguments(parser, required=True)
    parser.add_argument(
        "-k",
        type=int,
        metavar="K",
        help="sets the quota, ceil(n/K) (default: as recorded with the labels, or else the "
        "number of clusters)",
    )
    parser.add_argument(
        "--notion", choices=get_args(Notion), default="core", help="what to audit (default: core)"
    )
    parser.add_argument(
        "--all-members", action="store_true", help="list the whole coalition, however large"
    )
    parser.add_argument("--certificate", type=Path, metavar="PATH", help="write the certificate")
    add_time_limit(parser)


def run(arguments: argparse.Namespace) -> int:
    keep_inputs([arguments.certificate], [arguments.file, arguments.labels])
    require_certificate_path(arguments.certificate)
    result = audit(
        arguments.file,
        arguments.labels,
        arguments.k,
        notion=arguments.notion,
        noise=arguments.noise,
        time_limit=arguments.time_limit,
        progress=progress,
        **read_options(arguments),
    )
    text = summary(result, arguments.all_members)
    if arguments.certificate:
        try:
            result.certificate().write(arguments.certificate)
        except InputError:
            progress(text)  # the answer may have taken long, and still stands
            raise
        text += f"\nWrote {arguments.certificate}."
    answer(arguments, result.to_json() if arguments.json else {}, text)
    return 0 if result.status == "exact" else 3
