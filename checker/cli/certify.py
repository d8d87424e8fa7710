"""corecheck certify [CLAIM...] [--out DIR]"""

import argparse
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checker.certificate.clusterings import spell_counts
from checker.certificate.layout import require_certificate_path
from checker.claims.certify import derive
from checker.claims.files import bundled, locate, read_claim
from checker.claims.verification import Verification, proved
from checker.cli.common import answer, complain
from checker.errors import Refuted
from checker.files import keep_inputs
from checker.verifier import Verdict
from checker.verifier.replay.padding import padded
from checker.verifier.replay.patterns import read_counts
from checker.words import counted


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


def run(arguments: argparse.Namespace) -> int:
    paths = dict.fromkeys(map(locate, arguments.claims or bundled()))
    claims = {path: read_claim(path) for path in paths}
    targets = {path: arguments.out / f"{path.stem}.json" for path in paths}
    keep_inputs(list(targets.values()), [*paths, *(c.instance_path for c in claims.values())])
    for target in targets.values():
        require_certificate_path(target)
    results, lines = [], []
    for path, claim in claims.items():
        try:
            certificate = derive(claim)
            verdict = proved(certificate)
        except Refuted as error:
            complain(f"{path.stem}: NOT PROVED: {error}")
            results.append({"claim": path.stem, "valid": False, **error.to_json()})
            continue
        certificate.write(targets[path])
        about = {"claim": path.stem, "certificate": str(targets[path])}
        results.append(about | Verification(verdict).to_json())
        lines += [f"{path.stem}: the claim holds. Verified, and written to {targets[path]}"]
        lines += [*_summary(verdict), ""]
    count = sum(bool(result["valid"]) for result in results)
    lines.append(f"{count} of {len(results)} claims proved.")
    whole = {"valid": count == len(results), "claims": results}
    answer(arguments, (results[0] if len(results) == 1 else {}) | whole, "\n".join(lines))
    return 0 if count == len(results) else 1


def _summary(verdict: Verdict) -> Iterator[str]:
    certificate: Any = verdict.certificate
    words = certificate.get("free_text", {})
    labelled = [
        *(("Claim", line) for line in words.get("title", ())),
        ("Proved", verdict.statement),
        *(("Printed", line) for line in words.get("wording", ())),
        *(("Note", line) for line in words.get("notes", ())),
    ]
    for label, line in labelled:
        yield textwrap.fill(
            line, 100, initial_indent=f"  {label + ':':9}", subsequent_indent=" " * 11
        )
    if verdict.replay is None:
        return
    section = certificate["replay"]
    steps = [*section["steps"], *filter(None, [section.get("padding")])]
    patterns = len(verdict.replay.logic.patterns)
    yield f"  Replay:  {len(steps)} steps hold, over all {patterns:,} patterns of clusterings."
    repaired = [step for step in steps if "printed" in step]
    if repaired:
        kinds = Counter(step["free_text"]["kind"][0] for step in repaired)
        tally = ", ".join(counted(n, kind) for kind, n in sorted(kinds.items()))
        yield f"  Repairs: {len(repaired)} steps needed repair ({tally})."
        yield "           Each fails as printed, on the clustering shown, and holds as repaired:"
    for step in repaired:
        space = padded(verdict.space) if step is section.get("padding") else verdict.space
        example = spell_counts(space, *read_counts(space, step["printed"]["counterexample"]))
        yield f"    {step['free_text']['kind'][0]:13}{step['name']:52} {example}"
