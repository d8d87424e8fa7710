"""The time limit also holds for the steps that never look at the clock."""

import random
import threading
import time
import tomllib

import pytest

import checker
from checker import budget
from checker.budget import Budget
from checker.errors import OutOfTime


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(budget, "LEAST_SECONDS", 0.2)


@pytest.fixture
def ring(tmp_path):
    """Its shortest paths, in a field of degree 40, take minutes."""
    rows = (
        f'a{i} = {{ a{(i + 1) % 200} = "2^({i % 4 + 1}/5)", '
        f'a{(i + 7) % 200} = "1 + sqrt({(2, 3, 5)[i % 3]})" }}'
        for i in range(200)
    )
    (tmp_path / "ring.toml").write_text("k = 3\n[distances]\n" + "\n".join(rows))
    (tmp_path / "labels.txt").write_text("0\n1\n" * 100)
    return tmp_path / "ring.toml"


def test_a_step_is_ended_and_leaves_no_thread():
    def endless():
        while True:
            pass

    before = set(threading.enumerate())
    with pytest.raises(OutOfTime, match="while counting"):
        Budget(0).run(endless, "counting")
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_a_step_gives_its_result_or_its_error():
    assert Budget(60).run(lambda: 7) == 7
    with pytest.raises(ZeroDivisionError):
        Budget(60).run(lambda: 1 / 0)


def test_an_import_is_not_cut_in_half(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.5)\nwhole = True")
    monkeypatch.syspath_prepend(tmp_path)
    assert Budget(0).run(lambda: __import__("slow_library").whole)


@pytest.mark.parametrize("command", ["audit", "value", "cluster"])
def test_shortest_paths_stop(command, ring, corecheck):
    labels = ["--labels", ring.with_name("labels.txt")] * (command == "audit")
    start = time.process_time()
    outcome = corecheck(command, ring, *labels, "--time-limit", 0.2, "--json")
    assert time.process_time() - start < 10
    assert outcome.code == 3
    assert outcome.err == "corecheck: the time limit passed while reading the input\n"
    assert outcome.json["status"] == "error"


def test_python_raises_out_of_time(ring):
    with pytest.raises(checker.OutOfTime):
        checker.core_value(ring, time_limit=0.2)


def test_a_claim_for_every_q_stops_and_one_size_is_claimed(corecheck, tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "LEAST_SECONDS", 1)
    chance = random.Random(0)
    weights = {"G1": '"q - 5"', "G2": '"q - 4"', "G3": '"q - 4"'} | {f"s{i}": 1 for i in range(13)}
    lines = ["k = 3", "[sites]", *(f"{name} = {x}" for name, x in weights.items()), "[points]"]
    lines += [f"{name} = {chance.sample(range(100), 4)}" for name in weights]
    source, claim = tmp_path / "family.toml", tmp_path / "claim.toml"
    source.write_text("\n".join(lines))
    outcome = corecheck("value", source, "--time-limit", 1, "--write-claim", claim)
    assert (outcome.code, "before a claim for every q" in outcome.err) == (3, True)
    assert "q_from" not in tomllib.loads(claim.read_text())
    assert corecheck("certify", claim, "--out", tmp_path).code == 0
