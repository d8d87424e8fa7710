"""Which case of a verified certificate a clustering falls under, and who blocks it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from checker.certificate.clusterings import count_agents, split_words
from checker.errors import InputError
from checker.verifier import Verdict
from checker.verifier.base.arithmetic import Number
from checker.verifier.base.space import Space
from checker.verifier.maxloss.lower import gains_by
from checker.verifier.replay.padding import padded
from checker.verifier.replay.patterns import Counts, pattern_of
from checker.verifier.replay.steps import WHOLE, Replay
from checker.verifier.statement import spell_clusters

Part = tuple[int, int]  # a site's agents in one cluster
Blocker = tuple[str | None, str, list[Part]]  # the case, the coalition's name, and its members


@dataclass(frozen=True)
class Inequality:
    """α · new < old for every α below the bound, where old is the distance to `farthest`."""

    member: str
    new: Number
    old: Number
    farthest: str


@dataclass(frozen=True)
class Explanation:
    case: str | None
    name: str | None  # of the coalition
    inequalities: list[Inequality]

    @property
    def coalition(self) -> list[str] | None:
        return list(dict.fromkeys(line.member for line in self.inequalities)) or None


def explain(verdict: Verdict, clustering: str, q: int | None = None) -> Explanation:
    space, claim = verdict.space, verdict.claim
    words, stated = split_words(clustering)
    if q and stated and q != stated:
        raise InputError(f"the clustering is for q = {stated}, and q is set to {q}")
    q = q or stated or space.quota
    if q < space.quota or (q > space.quota and not space.family):
        raise InputError(f"the certificate is for q {'≥' if space.family else '='} {space.quota}")
    unknown = {name for cluster in words for name, _ in cluster} - set(space.index)
    dummies = {found[1] for name in unknown if (found := re.fullmatch(r"dummy(\d+)(:\d+)?", name))}
    whole = padded(space, len(dummies)) if dummies and claim.every_k else space
    counts = count_agents(whole, q, words)
    if claim.notion == "value" and len(counts) > whole.k:
        raise InputError(f"there are {len(counts)} clusters, and k is {whole.k}")
    if claim.notion != "value":
        _require_audited(verdict, counts)
    if "lower" not in verdict.certificate:
        return Explanation(None, None, [])

    for case, name, members in _candidates(verdict, q, counts, len(whole.names)):
        if lines := _inequalities(verdict, whole, counts, members):
            return Explanation(case, name, lines)
    raise RuntimeError("a verified certificate blocks every clustering")


def _require_audited(verdict: Verdict, counts: Counts) -> None:
    claim: Any = verdict.certificate["claim"]
    audited = {frozenset(cluster) for cluster in verdict.space.clustering(claim["clustering"])}
    if set(map(frozenset, counts)) != audited or len(counts) != len(audited):
        raise InputError("this certificate is the audit of one clustering, and it is another")


def _inequalities(
    verdict: Verdict, space: Space, counts: Counts, members: list[Part]
) -> list[Inequality]:
    """One for each member, or none if some member does not gain enough."""
    lines, sites, length = [], [site for site, _ in members], space.geometry.length
    for site, c in members:
        row = space.geometry.row(site)
        new, farthest = space.loss(site, sites), max(counts[c], key=row.__getitem__)
        if not gains_by(space, verdict.claim.at_least, new, row[farthest]):
            return []
        names = space.names[site], space.names[farthest]
        lines.append(Inequality(names[0], length(new), length(row[farthest]), names[1]))
    return lines


def _candidates(verdict: Verdict, q: int, counts: Counts, sites: int) -> Iterator[Blocker]:
    """The coalitions to which the certificate's proof sends this clustering, its best first."""
    space, certificate = verdict.space, dict[str, Any](verdict.certificate)
    lower = certificate["lower"]
    if verdict.claim.notion != "value":
        yield None, "the coalition", _parts(counts, space.sites(lower["coalition"], "it"))
    for group in range(len(space.names), sites):
        yield "the padding lemma", "the dummies", _parts(counts, [group])

    # Each group of dummies now has a cluster to itself, which leaves at most k for the others.
    own = [{i: n for i, n in cluster.items() if i < len(space.names)} for cluster in counts]
    if verdict.replay and sum(map(bool, own)) == space.k:
        yield from _replayed(verdict.replay, q, own)
    twins = {group[0]: group for group in certificate.get("twins", [])}
    if "cases" in lower:
        leaf = _leaf(space, own, lower["cases"], twins)
        blockers = {leaf["coalition"]: spell_clusters(leaf["case"])}
    else:
        blockers = dict.fromkeys(lower["coalitions"], "the clause proof")
    for name, case in blockers.items():
        members = [
            twin for first in lower["coalitions"][name] for twin in twins.get(first, [first])
        ]
        yield case, name, _parts(own, space.sites(members, name))


def _parts(counts: Counts, sites: list[int]) -> list[Part]:
    return [(site, c) for site in sites for c, cluster in enumerate(counts) if site in cluster]


def _replayed(replay: Replay, q: int, counts: Counts) -> Iterator[Blocker]:
    logic, step = replay.logic, replay.steps[WHOLE]
    place = logic.patterns.index(pattern_of(q, list(filter(None, counts)), logic.anchor))
    while cases := replay.cases(step):
        step = next(case for case in cases if case.scope >> place & 1)
    for coalition in dict[str, Any](step.fields)["blocked_by"]:
        if not replay.blocked([coalition]) >> place & 1:
            continue
        if isinstance(coalition, str):
            yield step.name, coalition, _parts(counts, logic.coalitions[coalition])
        else:
            (c,) = (c for c, cluster in enumerate(counts) if logic.anchor in cluster)
            guests = [(site, c) for site in counts[c] if site != logic.anchor]
            yield step.name, "the rest of that cluster", guests


def _leaf(space: Space, counts: Counts, node: Any, twins: dict[str, list[str]]) -> Any:
    """Follow the tree, with all twins moved to the cluster in which they lose least."""
    placed: list[int] = []
    while "place" in node:
        group = space.sites(twins.get(node["place"], [node["place"]]), "twins")
        _, c = min(_parts(counts, group), key=lambda part: space.loss(part[0], counts[part[1]]))
        if c not in placed:
            placed.append(c)
        node = node["branches"][placed.index(c)]
    return node
