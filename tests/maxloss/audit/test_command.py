"""`corecheck audit`, as a user runs it."""

import json
from pathlib import Path

import numpy as np
import pytest

from checker.cli.main import main
from checker.verifier import verify_file


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("line.csv").write_text("name,x\nann,0\nbob,1\ncat,10\ndan,12\n")
    Path("near.txt").write_text("a\na\nb\nb\n")
    Path("far.txt").write_text("a\nb\na\nb\n")


def run(capsys, words, code=0):
    assert main(["audit", *words.split()]) == code
    return capsys.readouterr()


def test_the_text_names_the_factor_the_quota_and_each_member(capsys):
    read, answer = run(capsys, "line.csv --labels far.txt").out.split("\n", 1)
    assert read.startswith("Read 4 points")
    assert answer.startswith(
        "Core audit: 10\n"
        "4 agents in 2 clusters; k = 2, so the quota is 2.\n\n"
        "Each member of this coalition of 2 agents gains a factor of at least 10\n"
        "  member  loss before  loss after  gain\n"
        "  ann     10           1           10\n"
        "  bob     11           1           11\n"
        "Note: "
    )


def test_json_and_the_certificate_agree(capsys):
    words = "line.csv --labels far.txt --notion fjr --json --certificate out/audit.json"
    document = json.loads(run(capsys, words).out)
    assert (document["status"], document["alpha"]["exact"]) == ("exact", "10")
    assert document["clustering"] == [["ann", "cat"], ["bob", "dan"]]
    assert document["coalition"] == ["ann", "bob"]
    assert [member["before"]["exact"] for member in document["members"]] == ["10", "11"]
    assert "FJR audit exactly 10" in verify_file(Path("out/audit.json")).statement


def test_a_fair_clustering_has_no_coalition(capsys):
    assert "is in the core" in run(capsys, "line.csv --labels near.txt").out
    assert json.loads(run(capsys, "line.csv --labels near.txt --json").out)["coalition"] is None


def test_k_comes_from_the_flag_then_the_labels_then_the_count(capsys):
    Path("recorded.csv").write_text("# k = 4\nname,label\nann,0\nbob,0\ncat,1\ndan,1\n")
    for words, k, exact in [
        ("near.txt", 2, "1"),
        ("recorded.csv", 4, "inf"),
        ("recorded.csv -k 3", 3, "1"),
    ]:
        document = json.loads(run(capsys, f"line.csv --json --labels {words}").out)
        assert (document["k"], document["alpha"]["exact"]) == (k, exact)


def test_more_clusters_than_k_are_pointed_out(capsys):
    assert "more than k = 1" in run(capsys, "line.csv --labels near.txt -k 1").out


def test_the_time_limit_gives_exit_3_and_a_certificate(capsys):
    words = "line.csv --labels far.txt --time-limit 0 --certificate audit.json"
    assert "stopped early" in run(capsys, words, code=3).out
    assert "at least 1" in verify_file(Path("audit.json")).statement


def test_a_large_coalition_is_shortened_unless_asked_for(capsys):
    np.savetxt("many.csv", np.arange(60) ** 2)
    np.savetxt("odd.txt", np.arange(60) % 2)
    assert "and 18 more" in run(capsys, "many.csv --labels odd.txt").out
    listed = run(capsys, "many.csv --labels odd.txt --all-members").out
    assert sum(line.startswith("  ") for line in listed.splitlines()) == 1 + 30


def test_the_certificate_cannot_overwrite_the_labels(capsys):
    assert "already uses" in run(capsys, "line.csv --labels far.txt --certificate far.txt", 2).err
    assert Path("far.txt").read_text() == "a\nb\na\nb\n"


def test_an_unwritable_certificate_is_refused_before_the_work(capsys):
    error = run(capsys, "line.csv --labels far.txt --certificate .", code=2).err
    assert error == "corecheck: .: cannot write here: it is not a regular file\n"
