"""`corecheck exhaust`: whether any instance of one size has an empty core."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from checker.cli.certificates import add_certificate, certificate_file, write_certificate
from checker.cli.common import answer, answering_anyway, progress
from checker.errors import InputError, keeping
from checker.files import check_outputs, output_at
from checker.maxloss.exhaustion.api import Exhaustion, exhaust
from checker.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-k", type=int, required=True, help="the number of clusters")
    parser.add_argument("--agents", type=int, required=True, metavar="N", help="how many agents")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.toml",
        help="write an instance with an empty core, if there is one",
    )
    add_certificate(parser)
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="give up then")


def run(arguments: argparse.Namespace) -> int:
    certificate = certificate_file(arguments)
    instance = output_at(arguments.output, "instance file", arguments.force)
    if instance and instance.path.suffix != ".toml":
        raise InputError(f"{instance.path}: the name of an instance file ends in .toml")
    check_outputs([certificate, instance])
    result = exhaust(
        agents=arguments.agents, k=arguments.k, time_limit=arguments.time_limit, progress=progress
    )
    lines, text = list(_lines(result)), result.instance_file()
    with answering_anyway(arguments, lambda _: "\n".join(lines)), keeping(result):
        if certificate:
            lines += write_certificate(certificate, result.certificate())
        if instance and text:
            instance.write(text)
            lines.append(f"Wrote {instance.path}.")
        elif instance:
            lines.append(f"There is no instance to write to {instance.path}.")
        elif text:
            lines += ["", text.rstrip()]
    answer(arguments, result.to_json(), "\n".join(lines))
    return 0


def _lines(result: Exhaustion) -> Iterator[str]:
    size = result.size
    yield f"{counted(size.agents, 'agent')}, k = {size.k}, quota {size.quota}"
    if result.core_can_be_empty:
        yield f"The core can be empty: a metric has core value {result.alpha}"
        return
    certificate = result.certificate()
    listed = counted(len(certificate["clusterings"]), "clustering")
    yield "The core is never empty, whatever the distances."
    yield f"The verified proof has {listed} and {counted(len(certificate['clauses']), 'step')}."
