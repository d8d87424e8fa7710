"""corecheck value FILE -k K"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from checker.certificate.layout import require_certificate_path
from checker.cli.common import add_time_limit, answer, progress
from checker.cli.data import add_data_arguments, read_options
from checker.errors import InputError
from checker.files import keep_inputs
from checker.maxloss.value import CoreValue
from checker.maxloss.value.api import core_value
from checker.verifier.statement import spell_clusters
from checker.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("-k", type=int, help="the number of clusters (default: the instance's)")
    parser.add_argument("--alpha", metavar="NUMBER", help="ask only whether this α-core is empty")
    parser.add_argument("--certificate", type=Path, metavar="PATH", help="write the certificate")
    parser.add_argument(
        "--write-claim",
        type=Path,
        metavar="FILE",
        help="write a claim for `certify`, for every q where the weights depend on q",
    )
    add_time_limit(parser)


def run(arguments: argparse.Namespace) -> int:
    keep_inputs([arguments.certificate, arguments.write_claim], [arguments.file])
    require_certificate_path(arguments.certificate)
    if arguments.write_claim:
        from checker.claims.drafts import require_replaceable, write_claim

        require_replaceable(arguments.write_claim)
    options = read_options(arguments)
    result = core_value(
        arguments.file,
        arguments.k,
        alpha=arguments.alpha,
        time_limit=arguments.time_limit,
        progress=progress,
        **options,
    )
    lines = list(_lines(result, arguments.alpha))
    try:
        if arguments.certificate:
            result.certificate().write(arguments.certificate)
            lines.append(f"Wrote {arguments.certificate}.")
        if arguments.write_claim:
            claimed = write_claim(arguments.write_claim, arguments.file, options, result)
            lines.append(f"Wrote {arguments.write_claim}, which claims {claimed}")
    except (InputError, KeyboardInterrupt):
        progress("\n".join(lines))  # the answer may have taken long, and still stands
        raise
    answer(arguments, result.to_json(), "\n".join(lines))
    return 3 if result.status == "bounded" else 0


def _lines(result: CoreValue, asked: str | None) -> Iterator[str]:
    yield f"{counted(result.instance.agents, 'agent')}, k = {result.k}, quota {result.quota:,}"
    stopped = " (stopped early; both bounds are proved)" if result.status == "bounded" else ""
    yield f"Core value: {result.alpha}{stopped}"
    if asked and result.empty is not None:
        yield f"For α = {asked}, the α-core is {'' if result.empty else 'not '}empty."
    elif result.empty:
        yield f"The α-core is empty for 1 ≤ α < {result.alpha.at_least.exact}."
    elif result.empty is not None:
        yield "The core is not empty."
    yield f"Best clustering: {spell_clusters(result.clustering)}"
    if result.coalition:
        yield f"Its strongest coalition: {spell_clusters([result.coalition])}"
    yield from (f"Note: {note}" for note in result.instance.notes)
