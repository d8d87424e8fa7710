"""A replay: its steps hold, its cases cover, and its counterexamples refute."""

from checker.verifier.base.claim import Claim
from checker.verifier.replay import formulas
from checker.verifier.replay.steps import check_replay
from tests.verifier.build import GONE, changed, each, rejection, rejects, space_of, verified
from tests.verifier.replays import BEST, FIVE, G1_WITH_W, TOGETHER, example, replayed, step

CERTIFICATE = replayed()
REPLAY = changed(CERTIFICATE["replay"], {"padding": GONE})
FACTS, CROWDED, ROOMY, WITH_G1, APART, REMARK = (f"steps.{place}" for place in range(6))
FALSE = ["or"]
BELOW_3 = ["<", ["alpha"], ["number", "3", "3", "3"]]
CROWDED_G1 = example("G1 G1 w c | G2 a b | G3 G3")


def check(edits, version=2):
    space = space_of(CERTIFICATE["instance"])
    claim = Claim("value", space.field.constant(2), None)
    return check_replay(space, claim, changed(REPLAY, edits), version)[1]


def test_the_verdict_names_the_repaired_steps():
    assert verified(CERTIFICATE).repaired == ["roomy", "together", "apart", "more clusters"]


NOT_REPLAYS = {
    "no steps": ({"steps": []}, "step 'the whole proof': 'cases' fails in 1316 patterns"),
    "a missing case": ({CROWDED: GONE}, "step 'the whole proof': 'cases' fails in 648 patterns"),
    "a missing sub-case": ({APART: GONE}, "step 'roomy': 'cases' fails in 475 patterns"),
    "a remark that covers for a case": ({f"{APART}.blocked_by": GONE}, "'roomy': 'cases' fails"),
    "a case with only remarks under it": (
        {f"{APART}.blocked_by": GONE, f"{WITH_G1}.blocked_by": GONE},
        "'the whole proof': 'cases' fails",
    ),
    "a case blocked by nothing": ({f"{CROWDED}.blocked_by": []}, "'blocked_by' fails in 648"),
    "a case that is not blocked": ({f"{APART}.blocked_by": FIVE[:3]}, "'blocked_by' fails"),
    "a string for the blockers": ({f"{APART}.blocked_by": "S1"}, "must be a list"),
    "a false first statement": ({f"{APART}.show.0": FALSE}, "statement 1 fails in 475"),
    "a false last statement": ({f"{APART}.show.1": FALSE}, "step 'apart': statement 2 fails"),
    "a false last step": ({f"{REMARK}.show": [FALSE]}, "step 'remark': statement 1 fails"),
    "a hypothesis used after its case": ({f"{REMARK}.show": [TOGETHER]}, "statement 1 fails"),
    "a hypothesis used above its case": ({f"{ROOMY}.show": [TOGETHER]}, "statement 1 fails"),
    "a hypothesis of a step that is not above": (
        {f"{REMARK}.under": GONE, f"{REMARK}.show": [["not", ["crowded"]]]},
        "statement 1 fails in 648",
    ),
    "a step with an impossible hypothesis": (
        {f"{REMARK}.assume": FALSE, f"{REMARK}.show": [FALSE], f"{REMARK}.covers": 0},
        "covers must be at least 1",
    ),
    "too many patterns covered": ({f"{REMARK}.covers": 669}, "'covers' is wrong"),
    "too few patterns covered": ({f"{FACTS}.covers": 1315}, "'covers' is wrong"),
    "a repeated name": ({f"{REMARK}.name": "facts"}, "already in use"),
    "the name of the root": ({f"{REMARK}.name": "the whole proof"}, "already in use"),
    "a step under itself": ({f"{REMARK}.under": "remark"}, "no step 'remark' comes before"),
    "a step under a later one": ({f"{FACTS}.under": "roomy"}, "no step 'roomy' comes before"),
    "a misspelt field": ({f"{REMARK}.shows": [FALSE]}, "unknown field 'shows'"),
    "a step with no verdict": ({f"{REMARK}.verdict": GONE}, "lacks 'verdict'"),
    "faulty free text": ({f"{REMARK}.free_text": {"note": ["a\nb"]}}, "printable text"),
    "repaired, with no printed form": ({f"{REMARK}.verdict": "repaired"}, "should be 'holds'"),
    "holds, with a printed form": ({f"{APART}.verdict": "holds"}, "should be 'repaired'"),
    "a printed form with no claim": ({f"{APART}.printed.show": GONE}, "makes one claim"),
    "a printed form with two claims": ({f"{APART}.printed.cases": []}, "makes one claim"),
    "no counterexample": ({f"{APART}.printed.counterexample": GONE}, "lacks 'counterexample'"),
    "a printed statement that is true": ({f"{APART}.printed.show": ["and"]}, "does not refute"),
    "printed blockers that block": ({f"{WITH_G1}.printed.blocked_by": FIVE}, "does not refute"),
    "printed cases that cover": (
        {f"{ROOMY}.printed.cases": ["together", "apart"]},
        "does not refute",
    ),
    "a counterexample that a printed case covers": (
        {f"{ROOMY}.printed.counterexample": example(G1_WITH_W)},
        "does not refute",
    ),
    "a counterexample outside the step's hypothesis": (
        {f"{APART}.printed.assume": GONE},
        "does not refute",
    ),
    "a counterexample outside the printed hypothesis": (
        {f"{APART}.printed.assume": FALSE},
        "does not refute",
    ),
    "a counterexample outside the hypothesis above": (
        {f"{APART}.printed.counterexample": CROWDED_G1},
        "does not refute",
    ),
    "a counterexample to blockers, outside the case": (
        {f"{WITH_G1}.printed.blocked_by": [], f"{WITH_G1}.printed.counterexample": example(BEST)},
        "does not refute",
    ),
    "a counterexample to cases, outside the step": (
        {f"{ROOMY}.printed.counterexample": CROWDED_G1},
        "does not refute",
    ),
    "a printed case of another step": ({f"{ROOMY}.printed.cases.0": "crowded"}, "is not here"),
    "a remark as a printed case": ({f"{ROOMY}.printed.cases": ["together", "remark"]}, "not here"),
    "a list for a printed case": ({f"{ROOMY}.printed.cases.0": []}, "printable text"),
    "α in a hypothesis": ({f"{REMARK}.assume": BELOW_3}, "'alpha' can only stand in a conclusion"),
    "α under not": ({f"{REMARK}.show": [["not", ["not", BELOW_3]]]}, "only stand in a conclusion"),
    "α in a printed hypothesis": ({f"{APART}.printed.assume": BELOW_3}, "only stand in"),
    "α under not, as printed": ({f"{APART}.printed.show": ["not", BELOW_3]}, "only stand in"),
    "full, as printed": ({f"{APART}.printed.show": ["and", ["full"]]}, "cannot refute 'full'"),
    "printed cases with a hypothesis": ({f"{ROOMY}.printed.assume": ["and"]}, "cannot have both"),
    "a repair that claims nothing": (
        {f"{REMARK}.verdict": "repaired", f"{REMARK}.printed": REPLAY["steps"][4]["printed"]},
        "must claim something",
    ),
    "an undersized coalition": ({"coalitions.S1": ["G1"]}, "has 2 agents"),
    "an unknown anchor": ({"anchor": "z"}, "no site 'z'"),
    "no anchor": ({"anchor": GONE}, "names no anchor"),
    "a bound of the replay's own": ({"bound": "3"}, "unknown field 'bound'"),
}


@each(("edits", "reason"), NOT_REPLAYS)
def test_a_faulty_replay_is_rejected(edits, reason):
    with rejection(reason):
        check(edits)


def test_a_step_may_cover_a_single_pattern():
    holds = [["with", "w", "G3"], ["with", "G1", "c"], ["with", "G2", "a"], ["with", "a", "b"]]
    splits = [["with", "G1", ["union", "w", "a"]], ["with", "G3", ["union", "c", "a"]]]
    scope = ["and", *holds, ["not", ["or", *splits]]]
    single = step("one", scope, assume=scope)
    assert single["covers"] == 1
    assert check({REMARK: single}) == ["roomy", "together", "apart"]


def test_a_printed_hypothesis_at_the_top_ranges_over_every_pattern():
    printed = {"assume": TOGETHER, "show": ["crowded"], "counterexample": example(G1_WITH_W)}
    assert check({f"{CROWDED}.printed": printed, f"{CROWDED}.verdict": "repaired"})[0] == "crowded"


def test_a_counterexample_may_be_crowded():
    printed = {"show": ["not", ["crowded"]], "counterexample": CROWDED_G1}
    assert check({f"{CROWDED}.printed": printed, f"{CROWDED}.verdict": "repaired"})[0] == "crowded"


def test_a_step_may_use_each_definition():
    first = {"name": "near", "of": ["x"], "means": ["with", "x", "w"]}
    second = {"name": "G1_near", "of": [], "means": ["near", "G1"]}
    assert check({"definitions": [first, second], f"{WITH_G1}.assume": ["G1_near"]})


def test_the_work_grows_with_each_pair_of_steps(monkeypatch):
    monkeypatch.setattr(formulas, "MAX_WORK", 1000)
    remarks = [{"name": str(n), "covers": 1316, "verdict": "holds"} for n in range(45)]
    assert check({"steps": REPLAY["steps"] + remarks[:5]})
    with rejection("more than 1000 steps"):
        check({"steps": REPLAY["steps"] + remarks})


def test_a_replay_is_no_proof_of_the_claim():
    rejects(changed(CERTIFICATE, {"lower": GONE}), "'lower' goes with")


UNFIT_CLAIMS = {"an audit": ("core", 2), "a bound of 1": ("value", 1), "infinity": ("value", None)}


@each(("notion", "bound"), UNFIT_CLAIMS)
def test_a_replay_needs_a_finite_value_above_1(notion, bound):
    space = space_of(CERTIFICATE["instance"])
    with rejection("a replay needs a core value"):
        check_replay(space, Claim(notion, bound and space.field.constant(bound), None), REPLAY, 2)
