"""Exit code 1 is for claims alone. A failure of the machine gets one line, and code 4."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from checker.cli import value
from checker.maxloss.value import enumeration
from tests.support import CERTIFICATES, ROOT

FIVE_CYCLE = ROOT / "instances" / "five-cycle.toml"
VERIFY = [sys.executable, "-m", "checker", "verify", CERTIFICATES / "theorem-2.json"]


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("how", ["closed pipe", "closed descriptor", "full device"])
def test_standard_output_fails(how, flags):
    if how == "full device":
        if not os.access("/dev/full", os.W_OK):
            pytest.skip("there is no /dev/full")
        stdout = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, stdout = os.pipe()
        os.close(reader)
    close = (lambda: os.close(1)) if how == "closed descriptor" else None
    done = subprocess.run(
        [*VERIFY, *flags], stdout=stdout, stderr=subprocess.PIPE, preexec_fn=close
    )
    os.close(stdout)
    assert (done.returncode, done.stderr.count(b"\n")) == (4, 1), done.stderr


def test_a_closed_standard_error_does_not_change_the_code():
    reader, stderr = os.pipe()
    os.close(reader)
    assert subprocess.run([*VERIFY, "absent.json"], stderr=stderr).returncode == 2
    os.close(stderr)


def test_running_out_of_memory(corecheck, monkeypatch):
    monkeypatch.setattr(enumeration, "settle", lambda *_: bytes(2**60))
    outcome = corecheck("value", FIVE_CYCLE, "--json")
    assert (outcome.code, outcome.err) == (4, "corecheck: out of memory\n")
    assert outcome.json == {"status": "error", "error": "out of memory"}


def test_a_bug_is_not_a_false_claim(corecheck, monkeypatch):
    monkeypatch.setattr(value, "core_value", lambda *_, **__: 1 / 0)
    outcome = corecheck("value", FIVE_CYCLE)
    assert (outcome.code, "ZeroDivisionError" in outcome.err) == (5, True)


def test_sigterm_gives_proved_bounds(corecheck, monkeypatch):
    def unhandled(*_):
        pytest.fail("the command set no handler")

    monkeypatch.setattr(enumeration, "settle", lambda *_: signal.raise_signal(signal.SIGTERM))
    previous = signal.signal(signal.SIGTERM, unhandled)
    outcome = corecheck("value", FIVE_CYCLE, "--json")
    assert signal.signal(signal.SIGTERM, previous) is unhandled
    assert (outcome.code, outcome.json["status"]) == (3, "bounded")


def test_compiled_code_needs_no_writable_folder(tmp_path):
    """Root can write anywhere, but not make a folder where there is a file."""
    package = tmp_path / "checker"
    shutil.copytree(ROOT / "checker", package, ignore=shutil.ignore_patterns("__pycache__"))
    for blocked in (
        tmp_path / "home",
        *(package / x / "__pycache__" for x in ("triangles", "search")),
    ):
        blocked.touch()
    code = """
import numpy, checker.triangles.kernels, checker.search.stability as s
print(s.loss(numpy.array([[0, 2.5], [2.5, 0]]), 0, 3), s.loss.stats.cache_path)"""
    environment = {"HOME": str(tmp_path / "home")}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout == "2.5 None\n", done.stderr


@pytest.mark.skipif(os.name != "posix", reason="it needs the C library")
def test_a_library_that_ends_the_process_does_not_say_that_a_claim_is_false():
    script = "import ctypes, checker.__main__ as m; m.main = lambda: {}; m.run()"
    for body, code in (("ctypes.CDLL(None).exit(1)", 4), ("1", 1), ("0", 0)):
        assert subprocess.run([sys.executable, "-c", script.format(body)]).returncode == code
