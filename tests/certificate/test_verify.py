"""`corecheck verify`: what is the verifier's own, and what is only shown beside it."""

import json

from checker.exact import Real
from tests.support import CERTIFICATES
from tests.verifier.build import audit, table

THEOREM = CERTIFICATES / "theorem-1.json"


def test_the_readable_form_stands_beside_the_literal_statement(corecheck):
    _, statement, readable, *_ = corecheck("verify", THEOREM).out.splitlines()
    assert statement.strip() == json.loads(THEOREM.read_text(encoding="utf-8"))["statement"]
    assert "1.148698... (that is, t), where t is the one root of t^5 - 2 in [" in statement
    assert readable == "  Simplified, outside the verifier: 2^(1/5) = 1.148698..."


def test_a_valid_certificate_does_not_wait_for_a_long_number_to_be_simplified(corecheck, tmp_path):
    field = {"polynomial": f"t^64 - t - 2.{'0' * 5000}1", "interval": ["1.017", "1.018"]}
    instance = table(2, "a b c d", {"a b": 1}, far="1 + t", field=field, squared=True)
    (path := tmp_path / "c.json").write_text(
        json.dumps(audit(instance, "a c | b d", *["1 + t"] * 2))
    )
    outcome = corecheck("verify", path)
    assert (outcome.code, "Simplified" in outcome.out) == (0, False)
    assert "exactly 1.420" in outcome.out


def test_the_decimal_bounds_in_json_rest_on_the_verifier_alone(corecheck, monkeypatch):
    monkeypatch.setattr(Real, "enclosure", lambda *_: ("0", "0"))
    assert corecheck("verify", THEOREM, "--json").json["alpha"] == {
        "exact": "2^(1/5)",
        "lower": "1.148698354997035",
        "upper": "1.148698354997036",
    }
