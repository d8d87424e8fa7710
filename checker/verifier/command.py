"""The verifier's own command line, and its account of a valid certificate."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from .base.document import Rejected, Unreadable
from .base.statement import LARGEST_LISTED, description, quoted, spell_clusters
from .verdict import SizeVerdict, Verdict, verify_file


def account(verdict: Verdict | SizeVerdict) -> Iterator[str]:
    yield verdict.statement
    if isinstance(verdict, SizeVerdict):
        return
    yield "The instance, as it was read:"
    yield from (f"  {line}" for line in description(verdict.space))
    if len(verdict.space.names) <= LARGEST_LISTED and verdict.claim.clusters:
        named = ([verdict.space.names[i] for i in own] for own in verdict.claim.clusters)
        yield f"The clustering: {spell_clusters(named)}"
    if verdict.replay is not None:
        patterns = len(verdict.replay.patterns)
        which = " that keep twins together, which is enough" * verdict.replay.twins_together
        yield f"The replayed steps hold, and their cases cover all {patterns} patterns{which}."
    if verdict.repaired:
        yield "These steps hold as repaired, and what the certificate gives as printed is false:"
        yield from (f"  {quoted(name)}" for name in verdict.repaired)


def main(paths: list[str]) -> int:
    if not paths:
        print("usage: python verifier CERTIFICATE...", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks α or ≥
    worst = 0
    for path in paths:
        try:
            print(f"{path}: valid", *account(verify_file(Path(path))), sep="\n  ")
        except Rejected as error:
            print(f"{path}: REJECTED: {error}", file=sys.stderr)
            worst = max(worst, 2 if isinstance(error, Unreadable) else 1)
    return worst
