"""A replay may range over only the clusterings that keep twins together."""

from itertools import product

import pytest
from gmpy2 import mpq

from checker.reference import ratio
from checker.verifier import Rejected
from checker.verifier.base.claim import Claim
from checker.verifier.command import account
from checker.verifier.replay import patterns as module
from checker.verifier.replay.patterns import all_patterns
from checker.verifier.replay.steps import check_replay
from tests.verifier import agents
from tests.verifier.build import (
    GONE,
    changed,
    each,
    line,
    rejection,
    rejects,
    space_of,
    table,
    verified,
)
from tests.verifier.model import Model
from tests.verifier.replays import example, padding, with_twins_together

CERTIFICATE = with_twins_together()
SPLIT = example("G1 w | G1 G2 a b | G3 G3 c")
PRINTED_PADDING = padding("G1 G1 c | G2 a b | G3 G3 w dummy1 | dummy1 dummy1")


def test_the_account_says_which_patterns_the_steps_range_over():
    verdict = verified(CERTIFICATE)
    assert verdict.repaired == ["roomy"]
    assert "all 301 patterns that keep twins together, which is enough." in "".join(
        account(verdict)
    )


FAULTS = {
    "the rule left out": ({"replay.twins_together": GONE}, "'cases' fails"),
    "the rule declined": ({"replay.twins_together": False}, "'cases' fails"),
    "a number for a truth value": ({"replay.twins_together": 1}, "must be true or false"),
    "version 1": ({"version": 1}, "unknown field 'twins_together'"),
    "a missing case": ({"replay.steps.1": GONE}, "'cases' fails"),
    "a missing coalition": ({"replay.steps.2.blocked_by.0": GONE}, "'blocked_by' fails"),
    "a counterexample that splits twins": (
        {"replay.steps.2.printed.counterexample": SPLIT},
        "does not refute",
    ),
    "a move, which needs a split site": (
        {"replay.steps.0.show": [["moved", "G1", ["and"]]]},
        "statement 1 fails in 301 patterns",
    ),
    "a printed padding step": ({"replay.padding": PRINTED_PADDING}, "unknown field 'printed'"),
}


@each(("edits", "reason"), FAULTS)
def test_a_faulty_use_is_rejected(edits, reason):
    rejects(changed(CERTIFICATE, edits), reason)


INSTANCES = {
    "heavy sites": line(3, [0, 1, 2, 3, 4], weights=[1, 3, 2, 2, 1]),
    "twins under several names": line(3, [0, 1, 2, 1, 3, 2], weights=[1, 2, 1, 1, 1, 2]),
    "a twin of the anchor": line(2, [0, 1, 2, 0], weights=[1, 2, 1, 2]),
    "a family": line(2, [0, 1, 2, 3], q_from=2, weights=["1", "q - 1", "q - 1", "1"]),
    "large fixed sites": line(2, [0, 1, 2, 3], q_from=4, weights=["1", "q - 3", "q - 3", "5"]),
    "a distance of 0 between others": table(2, "a b c", {"a b": 0, "a c": 1, "b c": 2}),
}


@pytest.mark.parametrize("name", INSTANCES)
def test_the_patterns_are_those_of_the_clusterings_that_split_no_twins(name):
    model = Model(INSTANCES[name])
    expected = {
        (agents.shape(own), agents.host_size(own, 0) > q)
        for q in range(model.q, model.q + (5 if model.family else 1))
        for own in agents.clusterings(model, q)
        if not agents.splits_twins(model, own)
    }
    found = all_patterns(space_of(INSTANCES[name]), 0, True)
    assert [(pattern.clusters, pattern.crowded) for pattern in found] == sorted(expected)


def one_step(instance, coalitions, covers):
    space = space_of(instance)
    step = {"name": "all", "blocked_by": list(coalitions), "covers": covers, "verdict": "holds"}
    replay = {"twins_together": True, "coalitions": coalitions, "definitions": [], "steps": [step]}
    return check_replay(space, Claim("value", space.field.constant(2), None), replay, 2)


def blocks_every_clustering(model, coalitions):
    """Of single agents, into at most k clusters."""
    sites = [i for i in model.sites for _ in range(model.weights(model.q)[i])]
    new = [
        {i: max(model.d[i][j] for j in own) for i in own} for own in map(model.indices, coalitions)
    ]
    for labels in product([0], *[range(model.k)] * (len(sites) - 1)):
        placed = list(zip(sites, labels, strict=True))
        old = [(i, max(model.d[i][j] for j, other in placed if other == c)) for i, c in placed]
        gains = (min(ratio(loss, own[i]) for i, loss in old if i in own) for own in new)
        if not any(gain >= mpq(2) for gain in gains):
            return False
    return True


@pytest.mark.parametrize("dropped", [None, *CERTIFICATE["lower"]["coalitions"]])
def test_the_rule_agrees_with_brute_force_over_single_agents(dropped):
    instance, named = CERTIFICATE["instance"], CERTIFICATE["lower"]["coalitions"]
    coalitions = {name: own for name, own in named.items() if name != dropped}
    try:
        accepted = bool(one_step(instance, coalitions, 301))
    except Rejected as error:
        assert "'blocked_by' fails" in str(error)
        accepted = False
    assert accepted == blocks_every_clustering(Model(instance), coalitions.values())
    if dropped in (None, "S1"):
        assert accepted == (dropped is None)


def test_no_patterns_at_all_prove_nothing():
    """Two sites cannot fill three clusters unless one is split, and then everyone loses 0."""
    space = space_of(line(3, [0, 1], weights=[3, 3]))
    replay = {"twins_together": True, "coalitions": {}, "definitions": [], "steps": []}
    with rejection("too few sites"):
        check_replay(space, Claim("value", space.field.constant(2), None), replay, 2)


def test_the_sites_have_a_limit(monkeypatch):
    space = space_of(line(2, [0, 1, 1]))
    monkeypatch.setattr(module, "MAX_SITES", 3)
    assert len(all_patterns(space, None, True)) == 1
    monkeypatch.setattr(module, "MAX_SITES", 2)
    with rejection("at most 2 sites"):
        all_patterns(space, None, True)
