"""A clustering is in the α-core when its blocking graph has no large clique."""

import pytest

from tests.verifier.build import (
    GONE,
    audit,
    changed,
    each,
    is_accepted,
    line,
    number,
    rejects,
    sets,
    table,
    value,
)

FOUR = line(2, [0, 1, 10, 13])


def as_value(instance, clustering, at_most):
    return value(instance, at_most=at_most, clustering=sets(clustering))


def as_audit(instance, clustering, at_most):
    return audit(instance, clustering, at_most=at_most)


# A value and an audit reach the same rule by different ways, so each fault is tried on both.
pytestmark = pytest.mark.parametrize("claim", [as_value, as_audit])

# The bound that holds, and one just below it.
TIGHT = {
    "a gain equal to the bound does not block": (FOUR, "a c | b d", 10, "9.999"),
    "the other end of the edge": (FOUR, "a d | b c", 9, "8.999"),
    "the last pair": (line(2, [0, 3, 12, 13]), "a c | b d", 10, "9.999"),
    "weights reach the quota": ({**FOUR, "weights": [1, 2, 1, 2]}, "a c | b d", 10, "9.999"),
}


@each(("instance", "clustering", "holds", "fails"), TIGHT)
def test_an_upper_bound_is_checked_to_the_last_digit(claim, instance, clustering, holds, fails):
    honest = claim(instance, clustering, holds)
    assert is_accepted(honest)
    rejects(changed(honest, {"claim.at_most": number(fails)}), "is not below")
    rejects(claim(instance, clustering, fails), "is not below")


def test_a_site_with_q_agents_blocks_alone_unless_its_loss_is_0(claim):
    heavy = line(2, [0, 1, 2], weights=[2, 1, 1])
    assert is_accepted(claim(heavy, "a | b c", 1))
    forgery = claim(heavy, "a b | c", 1000)
    rejects(forgery, "is not below")
    rejects(changed(forgery, {"upper.no_clique.size": [{"colours": ""}]}), "bound 3 is not below")


def test_a_clique_that_reaches_the_quota_only_for_large_q_blocks(claim):
    weights = ["q - 4", "q - 4", "4", "4"]
    growing = table(2, "a b c d", {"a b": 1}, far=2, q_from=5, weights=weights)
    assert is_accepted(
        claim(table(2, "a b c d", {"a b": 1}, 2, weights=[1, 1, 4, 4]), "a c | b d", 1)
    )
    assert is_accepted(claim(growing, "a c | b d", 2))
    rejects(claim(growing, "a c | b d", 1), "is not below")


def test_a_clique_that_grows_with_the_quota_and_stays_short_does_not_block(claim):
    weights = ["q - 2", "1", "q - 1", "2"]
    short = table(2, "a b c d", {"a b": 1}, far=2, q_from=3, weights=weights)
    honest = claim(short, "a c | b d", 1)
    assert is_accepted(honest)
    rejects(changed(honest, {"upper.no_clique.growth": GONE}), "lacks 'growth'")
    rejects(changed(honest, {"upper.no_clique.growth": []}), "still open")


MISSHAPEN = {
    "no proof": ({"upper.no_clique": GONE}, "lacks 'no_clique'"),
    "no proof of size": ({"upper.no_clique": {}}, "lacks 'size'"),
    "an empty proof": ({"upper.no_clique.size": []}, "upper bound: the clique proof ends"),
    "a truncated proof": ({"upper.no_clique.size.-1": GONE}, "still open"),
    "growth without a family": ({"upper.no_clique.growth": []}, "unknown field 'growth'"),
    "a graph of the prover's own": ({"upper.graph": []}, "unknown field 'graph'"),
}


@each(("edits", "reason"), MISSHAPEN)
def test_an_incomplete_upper_bound_is_rejected(claim, edits, reason):
    rejects(changed(claim(FOUR, "a c | b d", 10), edits), reason)
