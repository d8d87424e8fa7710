"""Time `corecheck search`, from nothing, until it has saved an instance of each target value.

    python benchmarks/search.py            one seed, and at most a minute for each target
    python benchmarks/search.py --full     five seeds, and each target's whole allowance

The times are those of the command, with its start-up, on every core. There is no other program
for this job to stand beside it.
"""

import argparse
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Timing, duration, print_table

import checker

# Agents, dimension, the value to reach, and the seconds allowed. All have k = 3.
TARGETS = [
    (9, None, 1.148698, 10),
    (9, None, 1.272019, 30),
    (12, None, 1.3195, 30),
    (18, None, 1.464, 300),
    (12, 2, 1.26, 60),
    (21, 2, 1.31, 300),
]


def race(agents: int, dimension: int | None, target: float, cap: float, seed: int) -> Timing:
    """Its result is the value that the saved certificate proves."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "found.toml")
        words = f"search -k 3 --agents {agents} --seed {seed} --time-limit {cap}".split()
        words += ["-o", str(output), *(["--dimension", str(dimension)] if dimension else [])]
        start, seconds = time.perf_counter(), None
        with subprocess.Popen(
            [sys.executable, "-m", "checker", *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            for line in process.stderr:
                shown = re.search(r"gives .*?(\d\.\d+)\.\.\.", line)
                if seconds is None and shown and float(shown[1]) >= target:
                    seconds = time.perf_counter() - start
                    os.kill(process.pid, signal.SIGINT)
        certificate = output.with_suffix(".json")
        value = float(checker.verify(certificate).alpha) if certificate.exists() else 1
    return Timing(seconds or cap, value, finished=seconds is not None and value >= target)


def row(agents: int, dimension: int | None, target: float, allowed: int, full: bool) -> list[str]:
    cap = allowed if full else min(allowed, 60)
    runs = [race(agents, dimension, target, cap, seed) for seed in range(5 if full else 1)]
    return [
        f"{agents} agents" + (" in the plane" if dimension else ""),
        f"{target} in {duration(allowed)}",
        f"{sum(run.finished for run in runs)} of {len(runs)}",
        *([duration(statistics.median(run.seconds for run in runs))] if full else []),
        str(max(runs, key=lambda run: run.seconds)),
        f"{max(run.result for run in runs):.6f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    full = parser.parse_args().full
    times = ["Median", "Slowest"] if full else ["Time"]
    header = ["k = 3", "Target", "Seeds that reach it", *times, "Best value"]
    print_table(header, (row(*target, full) for target in TARGETS))
