"""corecheck verify CERT..."""

import argparse
import json
from contextlib import suppress

from checker.claims.verification import Verification, verify
from checker.cli.common import complain
from checker.errors import InputError
from checker.verifier import SizeVerdict, Verdict
from checker.verifier.command import account

LONGEST_SIMPLIFIED = 1000  # characters of a bound and its field; more can take minutes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificates", nargs="+", metavar="CERT", help="a certificate (.json)")


def run(arguments: argparse.Namespace) -> int:
    results, worst = [], 0
    for path in arguments.certificates:
        try:
            result = verify(path)
        except InputError as error:
            result, worst = Verification(None, str(error)), 2
            complain(str(error))
        else:
            if result.verdict is None:
                worst = max(worst, 1)
                complain(f"{path}: REJECTED: {result.reason}")
            elif not arguments.json:
                statement, *details = account(result.verdict)
                print(
                    f"{path}: valid",
                    statement,
                    *_simplified(result, result.verdict),
                    *details,
                    sep="\n  ",
                )
        if arguments.json:
            results.append({"certificate": path, **result.to_json()})
    if arguments.json:
        several = {"valid": worst == 0, "certificates": results}
        print(json.dumps(results[0] if len(results) == 1 else several))
    return worst


def _simplified(result: Verification, verdict: Verdict | SizeVerdict) -> list[str]:
    """The bounds in a readable form, if one is quickly found. The verdict stands without it."""
    if isinstance(verdict, SizeVerdict):
        return []
    if len(f"{verdict.space.field.definition}{verdict.claim.at_least}") <= LONGEST_SIMPLIFIED:
        with suppress(InputError):
            return [f"Simplified, outside the verifier: {result.alpha}"]
    return []
