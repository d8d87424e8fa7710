import csv
import json
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import checker
from checker.cli.main import main

NETWORK = "instances/social-network.toml"


def run(capsys, *words):
    code = main(["metric", *map(str, words), "--json"])
    return code, json.loads(capsys.readouterr().out)


def test_a_table_that_is_no_metric_is_an_answer(capsys):
    code, found = run(capsys, NETWORK)
    assert (code, found["is_metric"], found["kind"]) == (0, False, "neither")
    assert (found["violating_triples"], found["violating_pairs"]) == (74, 25)
    assert found["worst_by_excess"][0]["excess"]["exact"] == "47/50"
    assert found == checker.check_metric(NETWORK).to_json()


def test_missing_edges_are_apart_from_violations(capsys, tmp_path):
    # a, b and c lack an edge and obey the inequality; d, e and f have every edge and break it.
    (tmp_path / "t.toml").write_text(
        "[distances]\na = { b = 4, c = 6, d = 50 }\nb = { c = 4 }\nd = { e = 1, f = 5 }\ne.f = 1\n"
    )
    (tmp_path / "labels.csv").write_text("f,y\na,x\nb,x\nc,x\nd,y\ne,y\n")
    _, found = run(
        capsys, tmp_path / "t.toml", "--labels", tmp_path / "labels.csv", "--threshold", 5
    )
    keys = "members", "violating_triples", "missing_edges", "missing"
    assert [[cluster[key] for key in keys] for cluster in found["clusters"]] == [
        [["a", "b", "c"], 0, 1, [["a", "c"]]],
        [["d", "e", "f"], 1, 0, []],
    ]
    assert found["graph"]["edges"] == 5


def test_a_site_that_labels_divide_is_in_both_clusters():
    labels = ["x", "y", "x", "y", "y", "x", "x", "y", "y"]
    report = checker.check_metric("instances/five-cycle.toml", labels)
    assert [c.members for c in report.clusters] == [["G1", "G2", "a", "b"], ["G1", "G3", "c", "w"]]


@pytest.mark.parametrize("threshold", [0.1, "0.1", "1/10", Fraction(1, 10), np.float64(0.1)])
def test_the_threshold_is_inclusive_and_exact(threshold):
    def edges(near, far, kind="table"):
        data = [[0, near, far], [near, 0, 9], [far, 9, 0]]
        data = data if kind == "table" else [[0], [near], [far]]
        return checker.check_metric(data, kind=kind, threshold=threshold).graph.edges

    assert edges("0.1", "0.10000000000000000000001") == 1
    assert edges(0.1, float(np.nextafter(0.1, 1))) == 1
    assert edges("0.1", "-0.10000000000000000000001", "points") == 1


def test_names_stay_text_in_the_files(tmp_path):
    names = ["=1+1", 'say "x", y', "@home", "plain"]
    source = tmp_path / "t.toml"
    rows = (
        f"{json.dumps(name)} = {[int(i != j) for j in range(4)]}" for i, name in enumerate(names)
    )
    source.write_text("[distances]\n" + "\n".join(rows))
    files = {"repair": tmp_path / "r.csv", "graph_out": tmp_path / "g.csv"}
    checker.check_metric(source, threshold=0, **files)
    for path, diagonal in zip(files.values(), "01", strict=True):
        header, *rows = csv.reader(path.read_text().splitlines())
        assert header[1:] == [row[0] for row in rows] == ["'=1+1'", names[1], "'@home'", "plain"]
        assert rows[0][1] == diagonal
    assert checker.check_metric(files["repair"]).is_metric


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--repair", "in.toml"], "already uses that file"),
        (["--threshold", "1", "--graph-out", "out.csv", "--repair", "out.csv"], "already uses"),
        (["--repair", "out.npy"], "written as .csv"),
        (["--plot", "out.pdf"], ".svg or .png"),
        (["--graph-out", "out.csv"], "needs --threshold"),
        (["--threshold", "-1"], "cannot be negative"),
        (["--threshold", "near"], "the threshold: 'near' is not a number"),
        (["--top", "-1"], "from 0 to"),
        (["--noise", "drop"], "needs --labels"),
    ],
)
def test_bad_requests_change_nothing(words, cause, capsys, tmp_path, monkeypatch):
    original = Path(NETWORK).read_text()
    shutil.copy(NETWORK, tmp_path / "in.toml")
    monkeypatch.chdir(tmp_path)
    code, found = run(capsys, "in.toml", *words)
    assert code == 2
    assert cause in found["error"]
    assert [path.read_text() for path in tmp_path.iterdir()] == [original]


def test_the_output_is_a_summary(capsys, tmp_path):
    upper = np.triu(np.random.default_rng(0).random((150, 150)), 1)
    np.save(tmp_path / "t.npy", upper + upper.T)
    np.savetxt(tmp_path / "labels.txt", np.arange(150) % 25, "%d")
    words = [tmp_path / "t.npy", "--labels", tmp_path / "labels.txt", "--threshold", "0.1"]
    assert main(["metric", *map(str, words), "--as", "table"]) == 0
    text = capsys.readouterr().out
    assert len(text.splitlines()) < 125
    assert "and 5 more" in text
