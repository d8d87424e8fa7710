"""The one rule for outputs, on every flag that writes a file."""

import errno
import json
import os
import shlex
import shutil
import stat
from pathlib import Path

import pytest

import checker
from checker.certificate import Certificate
from checker.certificate.layout import Weaker
from checker.files import Output
from tests.support import CERTIFICATES, ROOT

# The file's name, and two commands that write it with different content.
WRITERS = {
    "audit": ("c.json", "audit t.csv --labels l.txt --certificate {}", "-k 3"),
    "value": ("c.json", "value t.csv -k 2 --certificate {}", "-k 3"),
    "claim": ("c.toml", "value t.csv -k 2 --write-claim {}", "-k 3"),
    "repair": ("r.csv", "metric t.csv --repair {}", ""),
    "graph": ("g.csv", "metric t.csv --threshold 1 --graph-out {}", "--threshold 5"),
    "network": ("n.svg", "metric t.csv --plot {}", "--threshold 5"),
    "labels": ("l.csv", "cluster t.csv --method greedy-capture -k 2 --labels-out {}", "-k 3"),
    "table": ("s.csv", "cluster t.csv --method greedy-capture -k 2 --table-out {}", "-k 3"),
    "picture": ("p.png", "cluster t.csv --method cliques --threshold 1 --plot {}", "--threshold 0"),
}
FIVE_CYCLE = ROOT / "instances" / "five-cycle.toml"


@pytest.fixture
def run(corecheck, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(",w,x,y,z\nw,0,1,9,7\nx,1,0,5,5\ny,9,5,0,1\nz,7,5,1,0\n")
    Path("l.txt").write_text("a\nb\na\nb\n")
    return lambda words: corecheck(*shlex.split(words))


@pytest.mark.parametrize("writer", WRITERS)
def test_only_an_unedited_output_is_replaced(writer, run):
    name, command, change = WRITERS[writer]
    path, command = Path(name), command.format(name)

    def is_refused(flags=""):
        before, outcome = path.read_bytes(), run(f"{command} {flags}")
        return (outcome.code, outcome.out, path.read_bytes()) == (2, "", before)

    path.write_text("name,label\nmine,1\n")
    path.chmod(0o600)
    assert is_refused()
    assert run(f"{command} --force").code == 0
    first = path.read_bytes()
    assert run(f"{command} {change}").code == 0
    assert (path.read_bytes() != first, stat.S_IMODE(path.stat().st_mode)) == (bool(change), 0o600)
    path.write_bytes(first + b"\n")
    assert is_refused()
    path.write_bytes(first)
    path.chmod(0o400)
    assert is_refused("--force")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_bad_folder_is_noticed_before_the_data_is_read(writer, run):
    name, command, _ = WRITERS[writer]
    outcome = run(command.format(f"l.txt/new/{name}").replace("t.csv", "absent.csv"))
    assert (outcome.code, f"{name}: cannot write here" in outcome.err) == (2, True)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_disk_loses_neither_the_answer_nor_the_file(writer, run, monkeypatch):
    name, command, _ = WRITERS[writer]
    Path(name).write_text("mine")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    plain = run(command.rpartition(" --")[0])
    outcome = run(f"{command.format(name)} --force")
    assert (outcome.code, outcome.out) == (4, plain.out)
    assert outcome.err == f"corecheck: {name}: No space left on device\n"
    assert (Path(name).read_text(), list(Path().glob(".*.draft"))) == ("mine", [])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("c.toml", "value metric-18 --write-claim"),
        ("c.json", "value metric-18 --notion fjr --certificate"),
        ("s.csv", "cluster social-network --method greedy-capture -k 2..4 --table-out"),
        ("l.csv", "cluster social-network --method fjr -k 3 --labels-out"),
        ("p.svg", "cluster social-network --method cliques --threshold 0.3 --plot"),
    ],
)
def test_a_stopped_run_keeps_a_finished_output(corecheck, tmp_path, name, words):
    command, instance, *flags = words.split()
    words = command, ROOT / "instances" / f"{instance}.toml", *flags, tmp_path / name
    assert corecheck(*words).code == 0
    before = (tmp_path / name).read_bytes()
    outcome = corecheck(*words, "--time-limit", 0)
    assert (outcome.code, "was kept" in outcome.out + outcome.err) == (3, True)
    assert (tmp_path / name).read_bytes() == before
    assert corecheck(*words, "--time-limit", 0, "--force").code == 3
    assert (tmp_path / name).read_bytes() != before


def test_in_json_the_answer_comes_with_the_error(run, monkeypatch):
    def full(self, content):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(Output, "write", full)
    document = run("value t.csv -k 2 --certificate c.json --json").json
    assert (document["status"], document["result"]) == (
        "error",
        run("value t.csv -k 2 --json").json,
    )


def test_an_output_of_another_kind_is_not_replaced(run):
    assert run("metric t.csv --repair out.csv").code == 0
    assert run("metric t.csv --threshold 1 --graph-out out.csv").code == 2


def test_not_even_force_replaces_an_input(run):
    Path("link.csv").symlink_to("t.csv")
    for name in ("t.csv", "link.csv"):
        assert "already uses" in run(f"metric t.csv --repair {name} --force").err


def test_an_empty_file_is_filled_and_a_link_is_followed(run):
    Path("empty.json").touch()
    Path("link.json").symlink_to("empty.json")
    assert run("value t.csv -k 2 --certificate link.json").code == 0
    assert Path("link.json").is_symlink()
    assert checker.verify("empty.json").valid


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    output = Output(tmp_path / "out.csv", "table")
    output.check()
    output.path.write_text("mine")
    with pytest.raises(checker.InputError, match="would be lost"):
        output.write("theirs")


@pytest.mark.parametrize("old", sorted(ROOT.glob("tests/formats/version-1/*.json")))
def test_a_released_certificate_is_known_in_any_folder(old, run):
    shutil.copyfile(old, "c.json")
    assert run("value t.csv -k 2 --certificate c.json").code == 0


@pytest.mark.parametrize("content", ["{}", "[]", "7", '{"instance": 1}', r"\documentclass{book}"])
def test_python_follows_the_rule(content, tmp_path):
    certificate, path = checker.core_value(FIVE_CYCLE).certificate(), tmp_path / "paper"
    path.write_text(content + "\n")
    with pytest.raises(checker.InputError, match="would be lost"):
        certificate.write(path)
    certificate.write(path, force=True)
    assert checker.verify(path).valid


@pytest.mark.parametrize("question", ["audit t.csv --labels l.txt", f"value '{FIVE_CYCLE}'"])
def test_bounds_never_replace_the_exact_answer(question, run):
    command, path = f"{question} --certificate c.json", Path("c.json")
    assert run(f"{command} --time-limit 0").code == 3
    bounded = path.read_text()
    assert run(command).code == 0
    exact = path.read_text()
    stopped = run(f"{command} --time-limit 0")
    assert (stopped.code, path.read_text()) == (3, exact)
    assert ("was kept" in stopped.err, "Wrote" in stopped.out) == (True, False)
    assert run(f"{command} --time-limit 0 --force").code == 3
    assert path.read_text() == bounded != exact


@pytest.mark.parametrize(
    ("change", "weaker"),
    [
        ({"at_least": ["t - 1/1000000000000", "1.148698", "1.148699"]}, True),
        ({"at_most": ["t + 1/1000000000000", "1.148698", "1.148699"]}, True),
        ({"at_most": "inf"}, True),
        ({"every_k": False}, True),
        ({"at_least": ["t + 1/1000000000000", "1.148698", "1.148699"]}, False),
        ({"at_most": "inf", "notion": "core"}, False),
    ],
)
def test_claims_are_compared_exactly(change, weaker, tmp_path):
    path = Path(shutil.copyfile(CERTIFICATES / "theorem-1.json", tmp_path / "c.json"))
    old = json.loads(path.read_text())
    new = Certificate(old | {"claim": old["claim"] | change})
    if weaker:
        with pytest.raises(Weaker):
            new.write(path)
    else:
        new.write(path)
    assert json.loads(path.read_text()) == (old if weaker else new)


@pytest.mark.parametrize("flags", [["--time-limit", 0], [], ["--set", "q=5"]])
def test_a_certificate_for_every_q_is_stronger_than_one_for_some(corecheck, tmp_path, flags):
    path = Path(shutil.copyfile(CERTIFICATES / "theorem-1.json", tmp_path / "c.json"))
    instance = CERTIFICATES.parents[1] / "instances" / "five-cycle.toml"
    assert "was kept" in corecheck("value", instance, "--certificate", path, *flags).err
    assert path.read_bytes() == (CERTIFICATES / "theorem-1.json").read_bytes()
    assert "Wrote" in corecheck("value", instance, "--certificate", path, "--set", "M=9").out
