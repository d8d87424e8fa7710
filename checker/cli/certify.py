"""corecheck certify [CLAIM...] [--out DIR] [--verbose]"""

import argparse
from pathlib import Path

from checker.certificate.layout import CertificateFile
from checker.claims.certify import derive
from checker.claims.files import bundled, locate, read_claim
from checker.claims.verification import Verification, proved
from checker.cli.certificates import write_certificate
from checker.cli.common import add_force, answer, complain
from checker.cli.summaries.certify import Outcome, summary
from checker.errors import InputError, Refuted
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

    outcomes: list[Outcome] = []
    results: list[dict[str, object]] = []
    try:
        for claim, file in zip(claims, files, strict=True):
            name = claim.path.stem
            try:
                certificate = derive(claim)
                verdict = proved(certificate)
            except Refuted as error:
                complain(f"{name}: NOT PROVED: {error}")
                outcomes.append(Outcome(claim, None))
                results.append({"claim": name, "valid": False, **error.to_json()})
                continue
            outcomes.append(Outcome(claim, verdict))
            about = {"claim": name, "certificate": str(file.path)}
            results.append(about | Verification(verdict).to_json())
            write_certificate(file, certificate)
    except (InputError, OSError):
        if outcomes and not arguments.json:  # what was proved stands, though a write failed
            print(summary(outcomes, None, arguments.verbose))
        raise

    valid = all(outcome.verdict for outcome in outcomes)
    document = (results[0] if len(results) == 1 else {}) | {"valid": valid, "claims": results}
    answer(arguments, document, summary(outcomes, arguments.out, arguments.verbose))
    return 0 if valid else 1
