"""What the page's filter needs to answer as `corecheck explain` does, by comparing integers."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from checker.report.cases import scaled
from checker.report.subject import Subject
from checker.report.typeset import name
from checker.verifier.maxloss.lower import gains_by
from checker.verifier.replay.steps import WHOLE, Replay, Step

MAX_SITES = 200


def finder_data(subject: Subject) -> dict[str, object] | None:
    """A distance is its rank among the distances, and a site its index in the whole instance."""
    whole, space, lower = subject.verdict.space, subject.space, subject.document.get("lower")
    if subject.is_audit or lower is None or len(space.names) > MAX_SITES:
        return None
    rows = [space.geometry.row(i) for i in range(len(space.names))]
    ladder = sorted({key for row in rows for key in row})
    rank = {key: place for place, key in enumerate(ladder)}
    numbers = count(1)

    def sites(merged: list[str]) -> list[int]:
        return [whole.index[twin] for site in merged for twin in subject.twins.get(site, [site])]

    def tree(node: Any) -> dict[str, object]:
        if "place" in node:
            return {"place": sites([node["place"]]), "branches": list(map(tree, node["branches"]))}
        return {
            "number": next(numbers),
            "coalition": list(lower["coalitions"]).index(node["coalition"]),
        }

    replay = subject.verdict.replay
    return {
        "k": whole.k,
        "quota": whole.quota,
        "everyK": subject.verdict.claim.every_k,
        "names": list(whole.names),
        "weights": whole.weights,
        "slopes": whole.slopes,
        "rowOf": [subject.merged[site] for site in whole.names],
        "rows": [[rank[key] for key in row] for row in rows],
        "ladder": list(_rungs(subject, ladder)),
        "coalitions": [[label, sites(own)] for label, own in lower["coalitions"].items()],
        "tree": tree(lower["cases"]) if "cases" in lower else None,
        "anchor": replay.logic.anchor if replay else None,
        "steps": list(_outcomes(replay, replay.steps[WHOLE], -1)) if replay else [],
        "typeset": [[text, name(text).html] for text in _labels(subject)],
    }


def _rungs(subject: Subject, ladder: list[int]) -> Iterator[dict[str, object]]:
    """How each distance is shown, and the least old loss from which a fall to it is a gain."""
    bound, needed = subject.verdict.claim.at_least, 0
    for new in ladder:
        while needed < len(ladder) and not gains_by(subject.space, bound, new, ladder[needed]):
            needed += 1
        length = subject.length(new)
        yield {
            "needs": needed,
            "factor": length.factor.html,
            "brief": length.brief.html,
            "ends": length.enclosure,
            "scaled": scaled(subject, new).enclosure,
        }


def _labels(subject: Subject) -> list[str]:
    replayed = subject.document.get("replay", {}).get("coalitions", [])
    return [*subject.verdict.space.names, *subject.document["lower"]["coalitions"], *replayed]


def _outcomes(replay: Replay, step: Step, patterns: int) -> Iterator[dict[str, object]]:
    """Deal each pattern to the first case that covers it, and the first coalition that blocks."""
    logic, cases = replay.logic, replay.cases(step)
    for case in cases:
        yield from _outcomes(replay, case, patterns & case.scope)
        patterns &= ~case.scope
    fields: Any = step.fields
    for coalition in [] if cases else fields["blocked_by"]:
        blocked = replay.blocked([coalition])
        bits = f"{patterns & blocked:b}"[::-1]
        own = [pattern for pattern, bit in zip(logic.patterns, bits, strict=False) if bit == "1"]
        patterns &= ~blocked
        named = isinstance(coalition, str)
        yield {
            "name": step.name,
            "number": list(replay.steps).index(step.name),
            "coalition": [coalition, logic.coalitions[coalition]] if named else None,
            "patterns": [
                "|".join(sorted(",".join(map(str, sites)) for sites in p.clusters))
                + "+" * p.crowded
                for p in own
            ],
        }
