"""A claim about a core value, and the evidence that goes with it."""

from tests.verifier.build import (
    CYCLE_DISTANCES,
    CYCLE_HINTS,
    CYCLE_SITES,
    GONE,
    changed,
    cycle,
    each,
    is_accepted,
    line,
    number,
    rejects,
    sets,
    table,
    value,
    verified,
)

EXACT = value(cycle(), 2, 2, **CYCLE_HINTS)
STABLE = value(line(2, [0, 1, 10, 13]), 1, 1, clustering=sets("a b | c d"))

NOT_PROOFS = {
    "a lower bound with no evidence": (EXACT, {"lower": GONE}, "'lower' goes with"),
    "infinity with no evidence": (STABLE, {"claim.at_least": "inf"}, "'lower' goes with"),
    "an upper bound with no evidence": (EXACT, {"upper": GONE}, "'upper' goes with"),
    "lower evidence that would go unchecked": (STABLE, {"lower": {}}, "'lower' goes with"),
    "upper evidence that would go unchecked": (STABLE, {"claim.at_most": "inf"}, "'upper' goes"),
    "null for the lower evidence": (EXACT, {"lower": None}, "must be an object"),
    "null for the upper evidence": (STABLE, {"upper": None}, "must be an object"),
    "coalitions and no cases": (EXACT, {"lower.cases": GONE}, "exactly one of cases, clauses"),
    "cases and clauses": (EXACT, {"lower.clauses": [[]]}, "exactly one of cases, clauses"),
    "cases and no coalitions": (EXACT, {"lower.coalitions": GONE}, "lacks 'coalitions'"),
    "an unknown kind of cover": (EXACT, {"lower.trusted": True}, "unknown field"),
    "a lower bound below 1": (STABLE, {"claim.at_least": number("0.999")}, "a bound is below 1"),
    "an upper bound below 1": (STABLE, {"claim.at_most": number("0.999")}, "a bound is below 1"),
    "a falsely enclosed bound": (STABLE, {"claim.at_most.2": "0.9"}, "is not in"),
    "another word for infinity": (STABLE, {"claim.at_most": "Infinity"}, "must be a list"),
    "null for infinity": (STABLE, {"claim.at_most": None}, "must be a list"),
    "an upper bound below the value": (EXACT, {"claim.at_most": number("1.999")}, "upper bound"),
    "no upper bound": (STABLE, {"claim.at_most": GONE}, "lacks 'at_most'"),
    "an unknown claim": (STABLE, {"claim.euclidean": True}, "unknown field"),
    "the clustering of an audit": (STABLE, {"claim.clustering": []}, "unknown field"),
    "1 for pseudometric": (STABLE, {"claim.pseudometric": 1}, "true or false"),
    "a string for every_k": (STABLE, {"claim.every_k": "no"}, "true or false"),
    "a non-metric claimed as a metric": (EXACT, {"claim.pseudometric": True}, "pseudometric: d("),
    "false twins": (STABLE, {"twins": sets("a b")}, "not twins"),
    "null for no twins": (STABLE, {"twins": None}, "must be a list"),
    "a cluster too many": (STABLE, {"upper.clustering": sets("a | b | c d")}, "more than k"),
    "a site in no cluster": (STABLE, {"upper.clustering": sets("a b | c")}, "each site once"),
    "no clustering": (STABLE, {"upper.clustering": GONE}, "lacks 'clustering'"),
}


@each(("certificate", "edits", "reason"), NOT_PROOFS)
def test_a_claim_without_its_proof_is_rejected(certificate, edits, reason):
    rejects(changed(certificate, edits), reason)


def test_the_verdict_holds_the_claim_that_was_checked():
    claim = verified(value(cycle(), "3/2", 3, every_k=True, **CYCLE_HINTS)).claim
    assert (claim.notion, str(claim.at_least), str(claim.at_most)) == ("value", "3/2", "3")
    assert (claim.pseudometric, claim.every_k) == (False, True)
    claim = verified(changed(STABLE, {"claim.pseudometric": True})).claim
    assert (claim.pseudometric, claim.every_k) == (True, False)


def test_fewer_than_k_clusters_may_attain_the_value():
    assert is_accepted(value(line(2, [0, 1, 2]), at_most=2, clustering=sets("a b c")))


def test_the_evidence_speaks_of_the_merged_instance():
    distances = {"G1 H1": 0, "G3 H3": 0, "H1 G3": 64}
    for pair, distance in CYCLE_DISTANCES.items():
        distances |= {pair: distance, pair.replace("G1", "H1").replace("G3", "H3"): distance}
    single_agents = table(3, f"{CYCLE_SITES} H1 H3", distances, far=64)
    certificate = value(single_agents, 2, 2, twins=sets("G1 H1 | G3 H3"), **CYCLE_HINTS)
    assert len(verified(certificate).space.names) == 9
    rejects(changed(certificate, {"twins": GONE}), "has 2 agents, and the quota is 3")
