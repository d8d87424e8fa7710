"""Files of each released format version must go on opening. The samples are never edited."""

import json
from pathlib import Path

import jsonschema
import pytest

import checker
from tests.support import ROOT

FIRST = Path(__file__).parent / "version-1"
PLANE = "sqrt(28240786783412125/21785001682424129)"


@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("theorem-1", "2^(1/5)"),
        ("theorem-2", PLANE),
        ("clauses", "381/338"),
        ("core-audit", "sqrt(23825/16312)"),
        ("fjr-audit", "5/4"),
    ],
)
def test_certificates(name, exact):
    path = FIRST / f"{name}.json"
    assert checker.verify(path).alpha.exact == exact
    schema = json.loads((ROOT / "docs" / "certificate.schema.json").read_text())
    jsonschema.validate(json.loads(path.read_text()), schema)


def test_instances_and_claims(corecheck, tmp_path):
    assert checker.core_value(FIRST / "five-cycle-plane.toml").alpha.exact == PLANE
    proved = corecheck("certify", FIRST / "theorem-1.toml", "--out", tmp_path, "--json").json
    assert (proved["alpha"]["exact"], len(proved["repaired"])) == ("2^(1/5)", 16)  # and padding
