"""What the verifier's own command prints, and its exit codes."""

import io
import json
import re
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from checker.verifier.command import account, main
from tests.verifier.build import audit, changed, line, number, value, verified
from tests.verifier.replays import replayed

VALID = audit(line(2, [0, 1, 5]), "a c | b", 1, 1)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("valid").write_text(json.dumps(VALID))
    Path("false").write_text(json.dumps(changed(VALID, {"claim.at_least": number(2)})))
    Path("truncated").write_text(json.dumps(VALID)[:-1])


EXIT_CODES = {
    "valid": 0,
    "valid valid": 0,
    "false": 1,
    "false valid": 1,
    "valid false": 1,
    "truncated": 2,
    "missing": 2,
    "missing false valid": 2,
    "": 2,
}


@pytest.mark.parametrize(("paths", "code"), EXIT_CODES.items())
def test_the_exit_code_is_that_of_the_worst_file(paths, code, capsys):
    assert main(paths.split()) == code
    out, err = capsys.readouterr()
    assert out.count(": valid\n") == paths.count("valid")
    assert bool(err) == (code > 0)


def test_a_valid_certificate_is_shown_with_its_instance(capsys):
    main(["valid"])
    assert capsys.readouterr().out.splitlines() == [
        "valid: valid",
        "  Under max loss, for k = 2 and q = 2 (n = 3 agents), the certificate's clustering into"
        " 2 clusters has core audit exactly 1.",
        "  The instance, as it was read:",
        "    agents: a: 1, b: 1, c: 1",
        "    d(a, b) = 1",
        "    d(a, c) = 5",
        "    d(b, c) = 4",
        "  The clustering: a,c | b",
    ]


def test_a_rejection_goes_to_standard_error_with_its_reason(capsys):
    main(["false"])
    assert capsys.readouterr() == ("", "false: REJECTED: 'lower' goes with a lower bound above 1\n")


def test_no_arguments_give_the_usage(capsys):
    main([])
    assert capsys.readouterr() == ("", "usage: python verifier CERTIFICATE...\n")


def test_the_account_of_a_replay_lists_what_was_repaired():
    assert list(account(verified(replayed())))[-7:] == [
        "  d(G2, a) = 1",
        "The replayed steps hold, and their cases cover all 1316 patterns.",
        "These steps hold as repaired, and what the certificate gives as printed is false:",
        "  roomy",
        "  together",
        "  apart",
        '  "more clusters"',
    ]


def test_the_account_says_when_a_replay_keeps_twins_together():
    path = Path(__file__).parents[1] / "formats" / "version-2" / "twins-together.json"
    *_, last = account(verified(json.loads(path.read_text(encoding="utf-8"))))
    assert last.endswith(" patterns that keep twins together, which is enough.")


def test_a_clustering_is_shown_only_with_an_instance_that_is():
    def last_line(count):
        instance = line(1, range(count))
        return list(account(verified(audit(instance, " ".join(instance["sites"])))))[-1]

    assert last_line(16) == "The clustering: a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p"
    assert "too many to list" in last_line(17)


@pytest.mark.parametrize("stream", [io.StringIO, lambda: io.TextIOWrapper(io.BytesIO(), "ascii")])
def test_any_terminal_can_show_the_statement(stream):
    Path("every k").write_text(json.dumps(value(line(1, [0]), every_k=True)))
    with redirect_stdout(stream()) as out:
        assert main(["every k"]) == 0
    out.seek(0)
    assert re.search(r"for every k (≥|\\u2265) 1", out.read())
