"""Written proofs that keep twins together, and the words that steps may carry."""

import json

import pytest

import checker
from checker.claims.certify import derive
from checker.claims.files import read_claim
from checker.errors import InputError, Refuted
from tests.support import ROOT, instance_file

FOR_EVERY_Q = (ROOT / "tests/instances/twelve-proof.toml").read_text()
PROOF = "set = { q = 4 }\n" + FOR_EVERY_Q  # fewer patterns
WHOLE = "not crowded(w) and whole"


@pytest.fixture
def certify(tmp_path):
    def run(source, instance="twelve"):
        path = json.dumps(str(instance_file(instance)))
        (tmp_path / "claim.toml").write_text(source.replace('"twelve.toml"', path))
        return checker.verify(derive(read_claim(tmp_path / "claim.toml"))).verdict

    return run


def test_a_proof_that_lacks_only_split_twins_is_completed_by_the_lemma(certify):
    assert certify(FOR_EVERY_Q).certificate["replay"]["twins_together"] is True


def test_a_proof_can_say_that_twins_stay_together(certify):
    verdict = certify("twins_together = true\n" + PROOF.replace(WHOLE, "not crowded(w)"))
    assert verdict.replay.twins_together


def test_a_proof_can_decline_the_lemma(certify):
    with pytest.raises(Refuted, match="its cases leave a clustering out") as caught:
        certify("twins_together = false\n" + PROOF)
    assert ":" in caught.value.counterexample


def test_the_lemma_does_not_excuse_a_statement_that_split_twins_refute(certify):
    remark = '[[step]]\nname = "remark"\nshow = "whole"\n'
    with pytest.raises(Refuted, match="'remark' fails: whole does not hold"):
        certify(PROOF + remark)
    assert certify("twins_together = true\n" + PROOF + remark)


def test_the_lemma_does_not_excuse_a_missing_case(certify):
    with pytest.raises(Refuted, match="'rest' fails: its cases leave") as caught:
        certify(PROOF[: PROOF.index('[[step]]\nname = "D unhappy"')])
    assert ":" not in caught.value.counterexample


def test_a_case_for_split_twins_is_empty_under_the_lemma(certify):
    with pytest.raises(Refuted, match="no clustering that keeps twins together meets"):
        certify(f'twins_together = true\n{PROOF}[[step]]\nname = "split"\nassume = "not whole"')


EIGHTEEN = """
instance = "twelve.toml"
value = "t"
anchor = "w"
[coalitions]
R1 = ["A", "B", "p"]
R2 = ["B", "C", "r"]
R3 = ["C", "D"]
R4 = ["D", "E"]
R5 = ["A", "E", "s"]
T1 = ["D", "p", "s"]
T2 = ["E", "p", "s"]
T3 = ["A", "p", "r", "s"]
[[step]]
name = "crowded"
assume = "crowded(w)"
blocked_by = "cluster(w) - w"
[[step]]
name = "the rest"
assume = "not crowded(w)"
blocked_by = ["R1", "R2", "R3", "R4", "R5", "T1", "T2", "T3"]
"""


def test_the_lemma_is_used_where_split_twins_make_too_many_patterns(certify):
    assert certify(EIGHTEEN, "eighteen").replay.twins_together
    with pytest.raises(InputError, match="too many patterns"):
        certify("twins_together = false\n" + EIGHTEEN, "eighteen")


def test_a_step_keeps_its_words_for_the_reader(certify):
    words = 'ours = true\ntext = "Suppose {assume}."\n'
    erratum = '[step.printed]\nkind = "misstatement"\nrepair = "Say R1."\nblocked_by = "R2"\n'
    source = PROOF.replace('name = "main"\n', 'name = "main"\n' + words) + erratum
    steps = certify(source).certificate["replay"]["steps"]
    assert steps[1]["free_text"] == {"text": ["Suppose {assume}."], "origin": ["ours"]}
    assert steps[-1]["free_text"].items() >= {"kind": ["slip"], "repair": ["Say R1."]}.items()
    with pytest.raises(InputError, match="not in the paper has no printed form"):
        certify(PROOF + "ours = true\n" + erratum)
