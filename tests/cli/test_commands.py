"""`value`, `verify` and the command line as a whole."""

import subprocess
import sys
import tomllib

import pytest

import checker
from tests.support import CERTIFICATES, ROOT

PAPER = ROOT / "instances" / "five-cycle.toml"
ALPHA = {"exact": "2^(1/5)", "lower": "1.148698354997035", "upper": "1.148698354997036"}


def test_value_and_verify_agree(corecheck, tmp_path):
    found = corecheck("value", PAPER, "-k", 3, "--json", "--certificate", tmp_path / "c.json")
    assert (found.code, found.json["status"], found.json["alpha"]) == (0, "exact", ALPHA)
    assert found.json == checker.core_value(PAPER, 3).to_json()
    checked = corecheck("verify", tmp_path / "c.json", "--json")
    assert (checked.code, checked.json["valid"], checked.json["alpha"]) == (0, True, ALPHA)


def test_running_out_of_time_gives_bounds_and_a_certificate(corecheck, tmp_path):
    outcome = corecheck(
        "value", PAPER, "--time-limit", 0, "--json", "--certificate", tmp_path / "c"
    )
    assert (outcome.code, outcome.json["status"], outcome.json["alpha"]["exact"]) == (
        3,
        "bounded",
        None,
    )
    assert checker.verify(tmp_path / "c").alpha.to_json() == outcome.json["alpha"]


@pytest.mark.parametrize(
    ("flags", "sizes", "exact"),
    [
        ([], "every q ≥ 3", "2^(1/5)"),
        (["--set", "q=5", "--set", "M=10", "--alpha", "1.1"], "every q ≥ 5", "2^(1/5)"),
        (["--set", "q=2"], "q = 2", "1"),
        (["-k", "2"], "q = 5", "1"),
        (["--set", "q=1e6"], "every q ≥ 1000000", "2^(1/5)"),
    ],
)
def test_a_written_claim_certifies(flags, sizes, exact, corecheck, tmp_path):
    assert corecheck("value", PAPER, *flags, "--write-claim", tmp_path / "mine.toml").code == 0
    proved = corecheck("certify", tmp_path / "mine.toml", "--out", tmp_path, "--json").json
    assert sizes in proved["statement"]
    assert proved["alpha"]["exact"] == exact


@pytest.mark.parametrize("far", ["sqrt(14 + sqrt(5))", "2 + sqrt(2) + sqrt(3)/2 - sqrt(5)/9"])
def test_a_value_in_a_large_field_is_claimed_as_a_ratio(far, corecheck, tmp_path):
    flags = "--set", f"M={far}", "--write-claim", tmp_path / "mine.toml", "--json"
    found = corecheck("value", PAPER, *flags).json
    proved = corecheck("certify", tmp_path / "mine.toml", "--out", tmp_path, "--json").json
    assert proved["alpha"] == found["alpha"]
    assert float(found["alpha"]["upper"]) < 2**0.2


def test_what_cluster_prints_can_be_explained(corecheck):
    printed = corecheck("cluster", PAPER, "--method", "greedy-capture").out.splitlines()[1]
    assert corecheck("explain", CERTIFICATES / "theorem-1.json", printed, "--json").json[
        "coalition"
    ]


def test_a_claim_about_a_table_that_is_no_metric(corecheck, tmp_path):
    (tmp_path / "t.csv").write_text("0,1,5\n1,0,1\n5,1,0\n")
    claim = tmp_path / "claims" / "mine.toml"
    corecheck("value", tmp_path / "t.csv", "--as", "table", "-k", 2, "--write-claim", claim)
    assert tomllib.loads(claim.read_text())["pseudometric"] is False
    proved = corecheck("certify", claim, "--out", tmp_path, "--json").json
    assert proved["valid"]
    assert "pseudometric" not in proved["statement"]


def test_nothing_of_the_users_is_written_over(corecheck, tmp_path):
    mine = tmp_path / "mine.toml"
    for content in (PAPER.read_text(), (ROOT / "proofs" / "theorem-1.toml").read_text()):
        mine.write_text(content)
        assert corecheck("value", PAPER, "--write-claim", mine).code == 2
        assert corecheck("value", mine, "--certificate", mine).code == 2
        assert mine.read_text() == content


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-k", "0"], "k must be from 1"),
        (["-k", "10"], "k must be from 1"),
        (["--alpha", "0.9"], "at least 1"),
        (["-k", "2.0"], "see `corecheck value --help`"),
        (["--set", "M"], "NAME=VALUE"),
        (["--time-limit", "nan"], "time limit"),
    ],
)
def test_bad_flags(flags, message, corecheck):
    outcome = corecheck("value", PAPER, *flags, "--json")
    assert (outcome.code, outcome.json["status"]) == (2, "error")
    assert message in outcome.err


def test_verify_gives_the_worst_code_of_several(corecheck, tmp_path):
    good = CERTIFICATES / "plane-9.json"
    (tmp_path / "false.json").write_text(good.read_text().replace('"k": 3', '"k": 4'))
    (tmp_path / "cut.json").write_text(good.read_text()[:500])
    assert corecheck("verify", good, good).code == 0
    assert corecheck("verify", tmp_path / "false.json", good).code == 1
    assert corecheck("verify", tmp_path / "cut.json", good).code == 2
    assert corecheck("verify", tmp_path / "absent.json", "--json").json["valid"] is False
    rejected = checker.verify(tmp_path / "false.json")
    assert not rejected
    with pytest.raises(ValueError, match="rejected"):
        float(rejected)


def loaded_by(*words):
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    code += "from checker.cli.main import main; main(sys.argv[1:])"
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
    assert done.returncode == 0
    return set(done.stderr.split())


def test_quick_commands_load_no_heavy_library(tmp_path):
    assert not {"numpy", "flint"} & loaded_by("--help")
    assert not {"numba", "sympy"} & loaded_by("verify", CERTIFICATES / "theorem-2.json")
    heavy = {"numba", "scipy", "pysat"}
    assert not {"sympy", *heavy} & loaded_by("value", ROOT / "instances" / "social-network.toml")
    assert not heavy & loaded_by("certify", "theorem-1", "--out", tmp_path)


def test_a_missing_extra_says_what_to_install(corecheck, tmp_path, monkeypatch):
    for module in [name for name in sys.modules if name.startswith("checker") and "report" in name]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "jinja2", None)
    outcome = corecheck("report", CERTIFICATES / "plane-9.json", "-o", tmp_path / "page.html")
    assert (outcome.code, "corecheck[report]" in outcome.err) == (2, True)


def test_the_value_of_a_table_that_is_no_metric_says_so(corecheck, tmp_path):
    (tmp_path / "t.toml").write_text("k = 2\n[distances]\na = { b = 1, c = 9 }\nb = { c = 2 }")
    text = corecheck("value", tmp_path / "t.toml").out
    assert "not a metric. A violating triangle: a – c via b: 9 > 1 + 2" in text
    violation = corecheck("value", tmp_path / "t.toml", "--json").json["violation"]
    assert (violation["ends"], violation["via"]) == (["a", "c"], "b")
    assert corecheck("value", PAPER, "--json").json["violation"] is None


@pytest.mark.parametrize(
    "words",
    [
        "value -k 2",
        "audit --labels l.txt",
        "metric",
        "cluster --method greedy-capture -k 2",
        "cluster --method greedy-capture -k 1..2",
        "cluster --method cliques --threshold 1",
    ],
)
def test_what_was_read_comes_first(words, corecheck, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("0,1,2\n1,0,1\n2,1,0\n")
    (tmp_path / "l.txt").write_text("a\na\nb\n")
    read = corecheck(*words.split(), "t.csv", "--json").json["read"]
    assert read == "the distances among 3 agents, from a square in t.csv"
    assert corecheck(*words.split(), "t.csv").out.startswith(f"Read {read}.\n")
