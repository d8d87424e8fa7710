"""Time each command as a user runs it, start-up included, at a usual size and at ten times that."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import print_table, timed

# In a process of its own, since a child's peak memory starts at its parent's.
MAKE_DATA = """
import checker
import numpy as np
from checker.claims.files import PROOFS
from sklearn.cluster import KMeans
for n in (200, 2000):
    rng = np.random.default_rng(n)
    points = rng.gamma(2, size=(n, 6)).round(4)
    np.savetxt(f"points-{n}.csv", points, "%g", ",", header="a,b,c,d,e,f", comments="")
    np.savetxt(f"labels-{n}.txt", KMeans(6, random_state=0).fit(points).labels_, fmt="%d")
    table = np.triu(rng.integers(100, 300, (n, n)), 1) / 100
    np.savetxt(f"table-{n}.csv", table + table.T, fmt="%g", delimiter=",")

# The paper's instance as 60 single agents, moved apart so that the proof needs clauses.
cycle = checker.load(PROOFS.parent / "instances/five-cycle.toml", settings={"q": 20})
sites = np.repeat(np.arange(len(cycle.names)), cycle.weights)
noise = np.triu(rng.integers(1, 10, (60, 60)), 1)
table = np.rint(1000 * cycle.distances.estimates(sites, sites)) + noise + noise.T
np.savetxt("sixty.csv", table, fmt="%d", delimiter=",")
"""

THEOREMS = [
    "--help",
    "certify theorem-1 theorem-2",
    "certify",
    "verify certificates/theorem-1.json",
    "explain certificates/theorem-1.json G1,a|G2,b,w|G3,c",
    "report certificates/theorem-1.json -o page.html",
    "report certificates/metric-32.json -o proof.tex",
    "exhaust -k 3 --agents 8 --certificate eight.json",
    "verify eight.json",
    "value sixty.csv -k 3 --certificate sixty.json",
    "verify sixty.json",
]
ON_DATA = [
    "audit points-N.csv --labels labels-N.txt",
    "audit points-N.csv --labels labels-N.txt --certificate audit-N.json",
    "verify audit-N.json",
    "report audit-N.json -o page.html",
    "value points-N.csv -k 4",
    "metric table-N.csv",
    "cluster points-N.csv --method k-means -k 6",
]


def run(words: str) -> str:
    """The peak memory of the command."""
    command = [Path(sys.executable).with_name("corecheck"), *words.split()]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"corecheck {words} failed")
    return f"{usage.ru_maxrss / 1000:.0f} MB"


def rows(commands: list[str], sizes: tuple[str, ...]) -> Iterator[list[object]]:
    for words in commands:
        row: list[object] = ["`" + words.replace("|", r"\|") + "`"]
        for size in sizes:
            timing = timed(partial(run, words.replace("-N", size)), repeats=3, patience=10)
            row += [timing, timing.result]
        yield row


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run([sys.executable, "-c", MAKE_DATA], check=True)
        print_table(["corecheck", "Time", "Memory"], rows(THEOREMS, ("",)))
        header = ["corecheck", "N = 200", "Memory", "N = 2,000", "Memory"]
        print_table(header, rows(ON_DATA, ("-200", "-2000")))


if __name__ == "__main__":
    main()
