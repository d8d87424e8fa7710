"""Time the core value beside the paper's Algorithm 1 and beside general solvers.

python benchmarks/value.py                   bundled and generated data
python benchmarks/value.py pima.csv:1-8      also the first 100 points of a file
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import value_peers as peers
from audit import read
from harness import capped, print_table, speedup, timed
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets
from sklearn.preprocessing import scale

import checker
from checker import reference
from checker.claims.files import PROOFS

PAPER = PROOFS.parent / "instances" / "five-cycle.toml"


def agents(name: str, q: int) -> np.ndarray:
    instance = checker.load(PAPER.with_stem(name), settings={"q": q})
    sites = np.repeat(np.arange(len(instance.names)), instance.weights)
    return instance.distances.estimates(sites, sites)


def jittered(table: np.ndarray) -> np.ndarray:
    """The same instance with no twins to merge."""
    noise = np.random.default_rng(7).uniform(0.01, 0.02, table.shape)
    return table + np.triu(noise, 1) + np.triu(noise, 1).T


def against_algorithm_1(cap: float) -> Iterator[list[object]]:
    for q in (3, 4):
        table = agents("five-cycle", q)
        ours = timed(partial(checker.core_value, table, 3, metric="precomputed"))
        peer = capped(partial(reference.core_value, table.tolist(), 3), cap)
        yield ["single agents", 3 * q, ours, peer, speedup(ours, peer)]
    for q in (4, 1_000_000):
        instance = checker.load(PAPER, settings={"q": q})
        yield ["weights", f"{3 * q:,}", timed(partial(checker.core_value, instance)), "–", "–"]


def against_solvers(samples: list[tuple[str, np.ndarray]], cap: float) -> Iterator[list[object]]:
    gadgets = [("five-cycle", 9), ("metric-18", 6), ("metric-18", 9)]
    cases = [("five-cycle", agents("five-cycle", 9), 3, "precomputed")]
    cases += [(f"{n}, jittered", jittered(agents(n, q)), 3, "precomputed") for n, q in gadgets]
    for name, points in samples:
        cases += [(name, scale(points[:100]), k, "euclidean") for k in (3, 5, 10)]
    for name, data, k, metric in cases:
        ours = timed(partial(checker.core_value, data, k, metric=metric, time_limit=60))
        table = data if metric == "precomputed" else squareform(pdist(data))
        jobs = (partial(peers.core_value, kind, table, k) for kind in (peers.Sat, peers.CpSat))
        others = [capped(job, cap) for job in jobs]
        for peer in others:
            if peer.finished and abs(peer.result - float(ours.result)) > 1e-9:
                raise SystemExit(f"a peer finds {peer.result}, and corecheck {ours.result.alpha}")
        value = f"{float(ours.result):.4f}" if ours.result.status == "exact" else ours.result.alpha
        yield [name, len(data), k, value, ours, *others, speedup(ours, *others)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", metavar="FILE[:COLUMNS]")
    parser.add_argument("--cap", type=float, default=5, help="seconds for each solver (default 5)")
    arguments = parser.parse_args()
    header = ["The paper's instance, as", "n", "corecheck", "Algorithm 1", "Speed-up"]
    print_table(header, against_algorithm_1(4 * arguments.cap))
    samples = [("breast cancer", datasets.load_breast_cancer().data)]
    samples += [("digits", datasets.load_digits().data), *map(read, arguments.files)]
    header = ["Data", "n", "k", "Value", "corecheck", "CaDiCaL", "CP-SAT", "Speed-up"]
    print_table(header, against_solvers(samples, arguments.cap))


if __name__ == "__main__":
    main()
