"""The tables in which the page's script looks up a typed clustering. It does no arithmetic."""

from collections.abc import Iterator
from itertools import compress, count

from checker.claims import explain
from checker.report.quantities import DIGITS, decimal
from checker.report.subject import Subject
from checker.report.typeset import name
from checker.verifier.base.statement import quoted
from checker.verifier.maxloss.lower import gains_by
from checker.verifier.replay.steps import Replay
from checker.words import listed

MAX_SITES = 200


def finder_data(subject: Subject) -> dict[str, object] | None:
    """A distance is its rank among the distances, and a site its index in the whole instance."""
    verdict, space = subject.verdict, subject.space
    if subject.is_audit or "lower" not in subject.document or len(space.names) > MAX_SITES:
        return None
    whole, replay, leaves = verdict.space, verdict.replay, count(1)
    rows = [space.geometry.row(i) for i in range(len(space.names))]
    rank = {key: place for place, key in enumerate(sorted({key for row in rows for key in row}))}

    def tree(node: explain.Tree) -> object:
        if isinstance(node, explain.Split):
            return {"twins": node.twins, "branches": list(map(tree, node.branches))}
        return {"leaf": next(leaves), "cases": list(map(_case, node))}

    return {
        "k": whole.k,
        "quota": whole.quota,
        "everyK": verdict.claim.every_k,
        "names": list(whole.names),
        "typeset": [name(site).html for site in whole.names],
        "listed": listed(list(map(quoted, whole.names)), 20),
        "weights": whole.weights,
        "slopes": whole.slopes,
        "rowOf": [subject.merged[site] for site in whole.names],
        "rows": [[rank[key] for key in row] for row in rows],
        "lengths": _lengths(subject, list(rank)),
        "tree": tree(explain.machine_cases(verdict)),
        "padding": _case(explain.Case(explain.PADDING, explain.DUMMIES, None)),
        "anchor": replay.anchor if replay else None,
        "written": list(_written(replay)) if replay else [],
    }


def _case(case: explain.Case) -> dict[str, object]:
    return {"name": case.name, "coalition": name(case.coalition).html, "sites": case.sites}


def _written(replay: Replay) -> Iterator[dict[str, object]]:
    """Each case of the written proof, with its patterns spelled as the script spells them."""
    step = {label: number for number, label in enumerate(replay.steps)}
    for case, mask in explain.written_cases(replay):
        patterns = [
            "|".join(sorted(",".join(map(str, sites)) for sites in own.clusters))
            + "+" * own.crowded
            for own in compress(replay.patterns, map(int, f"{mask:b}"[::-1]))
        ]
        place = {"step": step[str(case.name)], "gap": case.gap and step[case.gap]}
        yield _case(case) | place | {"patterns": patterns}


def _lengths(subject: Subject, keys: list[int]) -> list[dict[str, object]]:
    """How each distance is shown. As a new loss, it is a gain on old losses from `needs` up."""
    bound, needs = subject.verdict.claim.at_least, 0
    lengths, digits, found = list(map(subject.length, keys)), [DIGITS] * len(keys), []
    for new, length in zip(keys, lengths, strict=True):
        while needs < len(keys) and not gains_by(subject.space, bound, new, keys[needs]):
            needs += 1
        shown: dict[str, object] = {"needs": needs, "after": length.with_decimal().html}
        if needs < len(keys):
            left, own = subject.left_side(*map(subject.space.geometry.length, (new, keys[needs])))
            digits[needs] = max(digits[needs], own)
            shown |= {"scaled": decimal(left, own), "tight": left == lengths[needs].real}
        found.append(shown)
    for shown, length, own in zip(found, lengths, digits, strict=True):
        shown["before"] = length.with_decimal(own).html
    return found
