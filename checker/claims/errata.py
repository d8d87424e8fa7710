"""Where a replayed proof departs from the printed one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from checker.certificate.clusterings import spell_counts
from checker.verifier import Verdict
from checker.verifier.replay.padding import padded
from checker.verifier.replay.patterns import read_counts
from checker.words import counted

KINDS = ("gap", "slip", "typo")  # the most serious first


@dataclass(frozen=True)
class Erratum:
    kind: str
    step: str
    reading: str  # what the paper says; this and the repair are the claim file's words
    repair: str
    counterexample: str  # as `corecheck explain` reads it


def errata(verdict: Verdict) -> list[Erratum]:
    """The gaps, then the slips, then the typos, each in the order of the proof."""
    replay: Any = verdict.certificate.get("replay", {})
    steps = [*replay.get("steps", []), replay.get("padding", {})]
    found = []
    for step in steps:
        if "printed" in step:
            space = padded(verdict.space) if step is steps[-1] else verdict.space
            example = spell_counts(space, *read_counts(space, step["printed"]["counterexample"]))
        elif step is not steps[-1] or not (example := remark(step, "counterexample")):
            continue
        kind = remark(step, "kind") if remark(step, "kind") in KINDS else "slip"
        reading, repair = remark(step, "reading"), remark(step, "repair")
        found.append(Erratum(kind, step["name"], reading, repair, example))
    return sorted(found, key=lambda erratum: KINDS.index(erratum.kind))


def tally(found: list[Erratum]) -> str:
    """Such as "1 gap, 6 slips and 3 typos"."""
    counts = [counted(n, kind) for kind, n in Counter(each.kind for each in found).items()]
    return " and ".join(filter(None, [", ".join(counts[:-1]), *counts[-1:]]))


def is_ours(step: Mapping[str, Any]) -> bool:
    """Whether a step of the certificate was added to the printed proof."""
    return remark(step, "origin") == "ours"


def remark(holder: Mapping[str, Any], key: str) -> str:
    """One entry of the unchecked words of a certificate or a step, or else ""."""
    return " ".join(holder.get("free_text", {}).get(key, []))
