"""`corecheck value`: the core value of an instance."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from checker.budget import Budget
from checker.cli.certificates import add_certificate, certificate_file, write_certificate
from checker.cli.common import add_time_limit, answer, answering_anyway, complain, progress
from checker.cli.data import add_data_arguments, read_options
from checker.cli.summaries.origin import what_was_read
from checker.errors import keeping
from checker.files import check_outputs, output_at
from checker.maxloss.value import CoreValue
from checker.maxloss.value.api import core_value
from checker.verifier.base.statement import spell_clusters
from checker.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("-k", type=int, help="the number of clusters (default: the instance's)")
    parser.add_argument("--alpha", metavar="NUMBER", help="ask only whether this α-core is empty")
    add_certificate(parser)
    parser.add_argument(
        "--write-claim",
        type=Path,
        metavar="FILE",
        help="write a claim for `certify`, for every q where the weights depend on q",
    )
    add_time_limit(parser)


def run(arguments: argparse.Namespace) -> int:
    budget = Budget(arguments.time_limit)
    certificate = certificate_file(arguments)
    claim = output_at(arguments.write_claim, "claim file", arguments.force)
    check_outputs([certificate, claim], [arguments.file])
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
    stopped = result.status == "bounded"
    with answering_anyway(arguments, lambda _: "\n".join(lines)), keeping(result):
        if certificate:
            lines += write_certificate(certificate, result.certificate())
        if claim:
            from checker.claims.drafts import draft_claim

            draft = draft_claim(claim.path, arguments.file, options, result, budget)
            claim.write(draft.text)
            lines.append(f"Wrote {claim.path}, which claims {draft.summary}")
            if draft.stopped:
                stopped = True
                complain("stopped before a claim for every q was settled")
    answer(arguments, result.to_json(), "\n".join(lines))
    return 3 if stopped else 0


def _lines(result: CoreValue, asked: str | None) -> Iterator[str]:
    yield from what_was_read(result.instance)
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
