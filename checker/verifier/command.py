"""The verifier's own command line, and its account of a valid certificate."""

import sys
from collections.abc import Iterator
from pathlib import Path

from .document import Rejected, Unreadable
from .verdict import Verdict, verify_file
from .wording import description, quoted


def account(verdict: Verdict) -> Iterator[str]:
    yield verdict.statement
    yield "The instance, as it was read:"
    yield from (f"  {line}" for line in description(verdict.space))
    if verdict.replay is not None:
        patterns = len(verdict.replay.logic.patterns)
        yield f"The replayed steps hold, and their cases cover all {patterns} patterns."
    if verdict.repaired:
        yield f"{len(verdict.repaired)} steps are false as printed, and hold as repaired:"
        yield from (f"  {quoted(name)}" for name in verdict.repaired)


def exit_code(error: Rejected) -> int:
    return 2 if isinstance(error, Unreadable) else 1


def main(paths: list[str]) -> int:
    if not paths:
        print("usage: python verifier CERTIFICATE...", file=sys.stderr)
        return 2
    worst = 0
    for path in paths:
        try:
            print(f"{path}: valid", *account(verify_file(Path(path))), sep="\n  ")
        except Rejected as error:
            print(f"{path}: REJECTED: {error}", file=sys.stderr)
            worst = max(worst, exit_code(error))
    return worst
