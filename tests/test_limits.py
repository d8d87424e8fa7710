"""Input past a limit is refused in a process that has little memory and little processor time."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import CERTIFICATES

resource = pytest.importorskip("resource")


def capped(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [sys.executable, "-m", "checker", *map(str, words)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=environment)


def distance(expression):
    return f'k = 1\n[distances]\na.b = "{expression}"'


INSTANCES = {
    "a tower": distance("2^(10^10)"),
    "an exponent": distance("1e999999999"),
    "nesting": distance("(" * 4000 + "1" + ")" * 4000),
    "a degree": distance("2^(1/7) + 3^(1/11)"),
    "a chain of squares": "[constants]\nc0 = 3\n"
    + "".join(f'c{i + 1} = "c{i} * c{i}"\n' for i in range(99))
    + "[distances]\na.b = 1",
    "agents": f"[sites]\na = {10**18}\nb = 1\n[distances]\na.b = 1",
    "bytes": "#" * 11_000_000,
}


@pytest.mark.parametrize("what", INSTANCES)
def test_instances(what, tmp_path):
    (tmp_path / "big.toml").write_text(INSTANCES[what])
    done = capped("value", tmp_path / "big.toml", "-k", 1)
    assert (done.returncode, "limit" in done.stderr, done.stderr.count("\n")) == (2, True, 1)


def certificate(**changes):
    document = json.loads((CERTIFICATES / "metric-12.json").read_text())
    return json.dumps(document | {"instance": document["instance"] | changes})


DOCUMENTS = {
    "nested too deeply": "[" * 1_000_000,
    "too many digits": "9" * 1_000_000,
    "over 40 digits": certificate(k=10**4000),
    "degree must be": certificate(field={"polynomial": "t^99 - 2", "interval": ["1", "2"]}),
    "must be a rational": certificate(field={"polynomial": "t", "interval": ["1", "1e999999999"]}),
    "1 to 50000 sites": certificate(sites=list(map(str, range(200_000)))),
}


@pytest.mark.parametrize("cause", DOCUMENTS)
def test_certificates(cause, tmp_path):
    (tmp_path / "big.json").write_text(DOCUMENTS[cause])
    done = capped("verify", tmp_path / "big.json")
    assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (1, True, 1)
