"""Short proofs, followed as a reader would, over every way to put the sites in k clusters."""

from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pytest

import checker
from checker.certificate import checked
from checker.claims.short import search, short_proof
from checker.claims.short.argument import (
    Apart,
    Blocks,
    Crowded,
    FarMate,
    LosesAtLeast,
    Pigeonhole,
    Together,
    negation,
    relabelled,
)
from checker.errors import InputError
from tests.claims.short.found import shared_short_proof
from tests.support import (
    CERTIFICATES,
    ROOT,
    agent_table,
    bundled,
    instance_of,
    perturbed,
    symmetric,
)


def verdict_of(instance, k):
    return checker.verify(checker.core_value(instance, k).certificate()).verdict


def with_dummies():
    """A fourth cluster and three more agents, who are as far away as w is."""
    cycle = bundled("five-cycle", q="3")
    table = symmetric(
        8, lambda i, j: 9000 if j > 5 else round(1000 * float(cycle.distances.exact(i, j)))
    )
    return instance_of(table, [*cycle.weights, 3])


MADE = {
    "a symmetry": lambda: bundled("metric-9"),
    "no far agent": with_dummies,
    "twins under several names": lambda: instance_of(agent_table(bundled("five-cycle", q="3"))),
    "no metric": lambda: perturbed(bundled("plane-9"), 1),
}


@cache
def proved(name):
    if name not in MADE:
        verdict = checker.verify(CERTIFICATES / f"{name}.json").verdict
        return verdict, shared_short_proof(verdict)
    verdict = verdict_of(MADE[name](), 4 if name == "no far agent" else 3)
    with patch.object(search, "EFFORT", 12):
        return verdict, short_proof(verdict)


class Reader:
    """Each fact is an array of truth values, one for each labelling of the sites."""

    def __init__(self, verdict, proof):
        self.space, self.bound, self.anchor = verdict.space, verdict.claim.at_least, proof.anchor
        count = len(self.space.names)
        self.d = np.array([self.space.geometry.row(i) for i in range(count)])
        self.twins = (self.d[:, None] == self.d[None]).all(axis=2)
        labels = np.array(list(product([0], *[range(self.space.k)] * (count - 1))), np.int8).T
        labels = labels[self.twins.argmax(axis=1)]
        self.together = labels[:, None] == labels[None]
        self.loss = [(self.together[i] * self.d[i, :, None]).max(axis=0) for i in range(count)]

    def where(self, *facts):
        def holds(fact):
            if isinstance(fact, Together):
                return self.together[fact.first, fact.second]
            if isinstance(fact, LosesAtLeast):
                return self.loss[fact.site] >= fact.loss
            return ~holds(negation(fact))

        return reduce(np.logical_and, map(holds, facts), self.together[0, 0])

    def follow(self, case, assumed=(), known=()):
        assumed, known = [*assumed, *case.assume], [*known, *case.assume]
        for deduction in case.deductions:
            assert set(deduction.premises) <= set(known)
            self.check(deduction)
            known.append(deduction.fact)
        assert (known[-1:] == [None]) == (not case.cases)
        if case.cases:
            assert np.any([self.where(*own.assume) for own in case.cases], axis=0).all()
        for own in case.cases:
            if own.like:
                self.check_symmetry(own, case.cases[own.like.case], assumed)
            else:
                self.follow(own, assumed, known)

    def check_symmetry(self, case, original, assumed):
        image = list(case.like.image)
        assert (self.d[image][:, image] == self.d).all()
        for sizes in (self.space.weights, self.space.slopes):
            assert (self.twins[image] @ sizes == self.twins @ sizes).all()
        assert {relabelled(fact, image) for fact in assumed} == set(assumed)
        assert [relabelled(fact, image) for fact in original.assume] == list(case.assume)
        assert not original.like

    def check(self, deduction):
        """From its own premises alone."""
        fact, reason = deduction.fact, deduction.reason
        scope = self.where(*deduction.premises)
        doubtful = scope & self.where(negation(fact)) if fact else scope
        match reason:
            case Blocks(gains):
                self.check_large(reason.members)
                for gain in gains:
                    self.check_gain(gain, reason.members, doubtful)
                return
            case Crowded(sites):
                self.check_large(sites)
                assert self.anchor not in sites
                assert self.together[self.anchor, sites][:, doubtful].all()
                return
            case Pigeonhole(_, separate, _):
                assert len(separate) == self.space.k
                assert self.where(*(Apart(*pair) for pair in combinations(separate, 2)))[
                    scope
                ].all()
            case FarMate(site, loss, _):
                assert LosesAtLeast(site, loss) in deduction.premises
        assert self.together[reason.site, list(reason.options)].any(axis=0)[scope].all()
        assert not doubtful.any()

    def check_large(self, sites):
        members = np.flatnonzero(self.twins[list(sites)].any(axis=0))
        for q in [self.space.quota, 1000] if self.space.family else [self.space.quota]:
            assert sum(self.space.weight(i, q) for i in members) >= q

    def check_gain(self, gain, members, where):
        length = self.space.geometry.length
        assert gain.new == self.d[gain.member, list(members)].max()
        assert gain.old > 0
        assert self.bound * length(gain.new) <= length(gain.old)
        assert (self.loss[gain.member][where] >= gain.old).all()
        if gain.mate is not None:
            assert self.d[gain.member, gain.mate] == gain.old
            assert self.together[gain.member, gain.mate][where].all()


@pytest.mark.parametrize("name", ["theorem-1", "metric-12", "metric-18", *MADE])
def test_each_deduction_follows_from_its_premises_and_the_cases_are_few(name):
    verdict, proof = proved(name)
    reader = Reader(verdict, proof)
    reader.follow(proof.argument)
    deductions = [own for case in proof.argument.walk() for own in case.deductions]
    assert proof.argument.count <= 12
    assert max(len(own.premises) for own in deductions) <= 8
    blockers = {own.reason.members for own in deductions if isinstance(own.reason, Blocks)}
    written = {frozenset(sites) for sites in proof.section["coalitions"].values()}
    with_twins = (np.flatnonzero(reader.twins[list(own)].any(axis=0)) for own in blockers)
    used = {frozenset(verdict.space.names[i] for i in sites) for sites in with_twins}
    has_images = any(case.like for case in proof.argument.walk())
    assert used <= written if has_images else used == written


@pytest.mark.parametrize("name", ["metric-18", "a symmetry", "twins under several names"])
def test_it_is_a_replay_that_a_certificate_can_carry(name):
    verdict, proof = proved(name)
    carried = checker.verify(checked(verdict.certificate | {"replay": proof.section})).verdict
    assert list(carried.replay.steps)[1:] == [step["name"] for step in proof.section["steps"]]
    statements = sum(len(step.get("show", [])) for step in proof.section["steps"])
    assert statements >= proof.argument.length


@pytest.mark.parametrize("name", ["theorem-1", "metric-12", "metric-18"])
def test_the_docs_give_its_size(name):
    argument = proved(name)[1].argument
    page = (ROOT / "docs" / "replays.md").read_text(encoding="utf-8")
    assert f"| `{name}` | {argument.count} | {argument.length} |" in page


def test_what_it_finds_in_an_instance():
    verdict, proof = proved("theorem-1")
    assert verdict.space.names[proof.anchor] == "w"
    assert proof.section["coalitions"]["S2"] == ["G1", "c"]
    assert proved("no far agent")[1].anchor is None
    twins = proved("twins under several names")[1]
    reasons = [own.reason for case in twins.argument.walk() for own in case.deductions]
    assert min(len(own.members) for own in reasons if isinstance(own, Blocks)) == 2
    assert set(map(len, twins.section["coalitions"].values())) == {3}
    assert sum(bool(case.like) for case in proved("a symmetry")[1].argument.walk()) == 3


def test_it_finds_the_same_proof_again():
    verdict, proof = proved("theorem-1")
    assert short_proof(verdict).section == proof.section


def test_a_false_argument_is_refused(monkeypatch):
    verdict, proof = proved("theorem-1")
    incomplete = replace(proof.argument, cases=proof.argument.cases[:1])
    monkeypatch.setattr("checker.claims.short.api.find_argument", lambda _: incomplete)
    with pytest.raises(InputError, match=r"the verifier does not accept .* does not hold"):
        short_proof(verdict)


def test_a_claim_with_no_lower_bound_is_refused():
    line = instance_of(symmetric(4, lambda i, j: j - i))
    audit = checker.audit(line, [0, 1, 0, 1]).certificate()
    for verdict in (verdict_of(line, 2), checker.verify(audit).verdict):
        with pytest.raises(InputError, match="needs a core value with a finite lower bound above"):
            short_proof(verdict)


def test_an_instance_past_a_limit_is_refused(monkeypatch):
    verdict, _ = proved("theorem-1")
    monkeypatch.setattr(search, "MAX_CASES", 2)
    with pytest.raises(InputError, match="no proof with at most 2 cases"):
        short_proof(verdict)
    monkeypatch.setattr("checker.verifier.replay.patterns.MAX_PATTERNS", 100)
    with pytest.raises(InputError, match="too large for a short proof: there are too many"):
        short_proof(verdict)
