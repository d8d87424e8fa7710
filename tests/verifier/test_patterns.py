"""Patterns stand for every clustering, at every q."""

from functools import cache

import pytest

from checker.verifier.replay import patterns as module
from checker.verifier.replay.patterns import all_patterns, pattern_of, read_counts
from tests.verifier import agents
from tests.verifier.build import GONE, changed, each, line, rejection, space_of
from tests.verifier.model import Model


def sites(k, weights, q_from=None):
    """The first site is the anchor."""
    family = {} if q_from is None else {"q_from": q_from}
    return line(k, range(len(weights)), weights=weights, **family)


INSTANCES = {
    "single agents": sites(3, [1, 1, 1, 1, 1]),
    "one cluster": sites(1, [1, 2]),
    "one cluster that grows": sites(1, ["1", "q - 1"], 2),
    "fewer agents than clusters": sites(3, [1, 1]),
    "sites too small to meet every cluster": sites(3, [1, 2, 3, 1]),
    "a large site": sites(2, [1, 5, 2]),
    "a family": sites(2, ["1", "q - 1", "q - 1", "1"], 2),
    "a family that starts late": sites(2, ["1", "q", "q - 4", "2"], 5),
    "a family with large fixed sites": sites(2, ["1", "q - 3", "q - 3", "5"], 4),
    "a slope of 2": sites(2, ["1", "2*q - 5", "3"], 3),
    "a slope of 2 and three clusters": sites(3, ["1", "2*q - 3", "q - 1", "1"], 2),
    "a slope of 3": sites(3, ["1", "3*q - 5", "2"], 2),
    "sites that split only at a later q": sites(3, ["1", "q - 1", "q - 1", "q - 1"], 2),
}


@cache
def by_brute_force(name):
    model = Model(INSTANCES[name])
    return {
        (agents.shape(clustering), agents.host_size(clustering, 0) > q)
        for q in range(model.q, model.q + (5 if model.family else 1))
        for clustering in agents.clusterings(model, q)
    }


@pytest.mark.parametrize("name", INSTANCES)
def test_the_patterns_are_those_of_the_clusterings(name):
    space, expected = space_of(INSTANCES[name]), by_brute_force(name)
    assert [(p.clusters, p.crowded) for p in all_patterns(space, 0, False)] == sorted(expected)
    without_anchor = [(p.clusters, p.crowded) for p in all_patterns(space, None, False)]
    assert without_anchor == sorted({(shape, False) for shape, _ in expected})


def test_a_replay_has_at_most_six_clusters():
    assert len(all_patterns(space_of(sites(6, [6])), None, False)) == 1
    with rejection("at most 6 clusters"):
        all_patterns(space_of(sites(7, [7])), None, False)


def test_the_patterns_have_a_limit(monkeypatch):
    space = space_of(sites(2, [2, 2]))  # two shapes, and then three ways to spread a site
    monkeypatch.setattr(module, "MAX_PATTERNS", 6)
    assert len(all_patterns(space, None, False)) == 4
    monkeypatch.setattr(module, "MAX_PATTERNS", 5)
    with rejection("too many patterns"):
        all_patterns(space, None, False)


FAMILY, FIXED = sites(2, ["1", "q", "q - 1"], 2), sites(2, [1, 3, 2])
EXAMPLE = {"q": 3, "clusters": [{"c": 2, "b": 1}, {"b": 2, "a": 1}]}

NOT_CLUSTERINGS = {
    "a q before the family starts": (FAMILY, {"q": 1}, "at least 2"),
    "a q that the instance does not have": (FIXED, {"q": 4}, "q must be 3"),
    "the weights of another q": (FAMILY, {"q": 4}, "b has 4 agents"),
    "no q": (FAMILY, {"q": GONE}, "lacks 'q'"),
    "an agent too many": (FAMILY, {"clusters.0.c": 3}, "c has 2 agents"),
    "an agent too few": (FAMILY, {"clusters.1.a": GONE}, "a has 1 agents"),
    "a count of 0": (FAMILY, {"clusters.0.a": 0}, "at least 1"),
    "a negative count": (FAMILY, {"clusters.0.a": -1, "clusters.1.a": 2}, "at least 1"),
    "an unknown site": (FAMILY, {"clusters.0.z": 1}, "no site 'z'"),
    "too few clusters": (FAMILY, {"clusters": [{"a": 1, "b": 3, "c": 2}]}, "2 entries"),
    "an empty cluster": (FAMILY, {"clusters": [{"a": 1, "b": 3, "c": 2}, {}]}, "is empty"),
    "a list for a cluster": (FAMILY, {"clusters.0": ["c", "c", "b"]}, "must be an object"),
}


@each(("instance", "edits", "reason"), NOT_CLUSTERINGS)
def test_a_counterexample_must_be_a_clustering(instance, edits, reason):
    space = space_of(instance)
    with rejection(reason):
        read_counts(space, changed(EXAMPLE, edits))


@pytest.mark.parametrize("instance", [FAMILY, FIXED])
def test_a_counterexample_is_crowded_with_more_than_q_agents_at_the_anchor(instance):
    def found(edits, anchor):
        pattern = pattern_of(*read_counts(space_of(instance), changed(EXAMPLE, edits)), anchor)
        return pattern.clusters, pattern.crowded

    assert found({}, 0) == (((0, 1), (1, 2)), False)
    four_at_anchor = {"clusters.0.b": GONE, "clusters.1.b": 3}
    assert found(four_at_anchor, 0) == (((0, 1), (2,)), True)
    assert found(four_at_anchor, None) == (((0, 1), (2,)), False)
    assert found({"clusters.0.b": 2, "clusters.1.b": 1}, 0) == (((0, 1), (1, 2)), False)
