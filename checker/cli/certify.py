"""corecheck certify [CLAIM...] [--out DIR] [--verbose]"""

import argparse
from functools import partial
from pathlib import Path

from checker.certificate.layout import CertificateFile
from checker.claims.certify import derive
from checker.claims.files import Claim, bundled, locate, read_claim
from checker.claims.verification import proved
from checker.cli.certificates import write_certificate
from checker.cli.common import add_force, answer, answering_anyway, complain
from checker.cli.summaries.certify import Outcome, Results, summary
from checker.errors import InputError, Refuted, keeping
from checker.files import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "claims",
        nargs="*",
        metavar="CLAIM",
        help=f"a claim file, or a bundled claim (all by default): {', '.join(bundled())}",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("certificates"),
        metavar="DIR",
        help="where to write CLAIM.json (default: %(default)s)",
    )
    parser.add_argument(
        "--verbose", action="store_true", help="add each claim's statement, and its errata"
    )
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    paths = dict.fromkeys(map(locate, arguments.claims or bundled()))
    if not paths:
        raise InputError("no bundled claim was found; name a claim file, or install corecheck anew")
    claims = [read_claim(path) for path in paths]
    files = [
        CertificateFile(arguments.out / f"{path.stem}.json", force=arguments.force)
        for path in paths
    ]
    check_outputs(files, [*paths, *(claim.instance_path for claim in claims)])

    results = Results(claims, [])
    so_far = partial(summary, folder=None, verbose=arguments.verbose)
    with answering_anyway(arguments, so_far), keeping(results):
        for claim, file in zip(claims, files, strict=True):
            _certify(claim, file, results.outcomes)
    answer(arguments, results.to_json(), summary(results, arguments.out, arguments.verbose))
    return 0 if results.valid else 1


def _certify(claim: Claim, file: CertificateFile, outcomes: list[Outcome]) -> None:
    try:
        certificate = derive(claim)
        verdict = proved(certificate)
    except Refuted as error:
        complain(f"{claim.path.stem}: NOT PROVED: {error}")
        outcomes.append(Outcome(claim, None, error))
        return
    outcomes.append(Outcome(claim, verdict))  # what is proved stands, even if the write fails
    write_certificate(file, certificate)
    outcomes[-1] = Outcome(claim, verdict, certificate=file.path)
