"""What the page's filter needs to answer as `corecheck explain` does, by comparing integers."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import count
from typing import Any

from checker.report.cases import scaled
from checker.report.subject import Subject
from checker.report.typeset import name
from checker.verifier.lower import gains_by
from checker.verifier.steps import WHOLE, Replay, Step

MAX_SITES = 200


def finder_data(subject: Subject) -> dict[str, object] | None:
    """A distance is its rank among the distances, and a site its index in the whole instance."""
    whole, space, lower = subject.verdict.space, subject.space, subject.document.get("lower")
    if subject.is_audit or lower is None or len(space.names) > MAX_SITES:
        return None
    rows = [space.geometry.row(i) for i in range(len(space.names))]
    ladder = sorted({key for row in rows for key in row})
    rank = {key: place for place, key in enumerate(ladder)}
    first = {twin: site for site, group in subject.twins.items() for twin in group}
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

    def rung(new: int) -> dict[str, object]:
        """The least old loss from which this new one is a gain, and how the distance is shown."""
        bound, length = subject.verdict.claim.at_least, subject.length(new)
        needed = bisect_left(ladder, True, key=lambda old: gains_by(space, bound, new, old))
        return {
            "needs": needed,
            "factor": length.factor.html,
            "brief": length.brief.html,
            "ends": length.enclosure,
            "scaled": scaled(subject, new).enclosure,
        }

    replay = subject.verdict.replay
    return {
        "k": whole.k,
        "quota": whole.quota,
        "everyK": subject.verdict.claim.every_k,
        "names": list(whole.names),
        "weights": whole.weights,
        "slopes": whole.slopes,
        "rowOf": [space.index[first.get(site, site)] for site in whole.names],
        "rows": [[rank[key] for key in row] for row in rows],
        "ladder": list(map(rung, ladder)),
        "coalitions": [[label, sites(own)] for label, own in lower["coalitions"].items()],
        "tree": tree(lower["cases"]) if "cases" in lower else None,
        "anchor": replay.logic.anchor if replay else None,
        "steps": list(_outcomes(replay, replay.steps[WHOLE], -1)) if replay else [],
        "typeset": [[text, name(text).html] for text in _labels(subject)],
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
