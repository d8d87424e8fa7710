"""Time `checker.load` beside the usual ways to read the same data, into floats and into fractions.

The float readers check nothing and keep no exact value, so they are a floor, not a rival.
Files given as arguments are timed too.
"""

import argparse
import csv
import tempfile
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from harness import capped, print_table, speedup, timed
from sklearn.metrics import pairwise_distances

import checker

CAP = 20


def fractions(rows):
    return [list(map(Fraction, row)) for row in rows]


def text_jobs(path, kind):
    def exact():
        with path.open() as file:
            return len(fractions(csv.reader(file)))

    return (
        lambda: checker.load(path, kind=kind).agents,
        lambda: len(pd.read_csv(path, header=None)),
        exact,
    )


def array_jobs(array, **options):
    return (
        lambda: checker.load(array, **options).agents,
        None,
        lambda: len(fractions(array.tolist())),
    )


def graph_jobs(path):
    def graph(number):
        return nx.read_edgelist(path, data=[("weight", number)])

    return (
        lambda: checker.load(path).agents,
        lambda: len(dict(nx.all_pairs_dijkstra_path_length(graph(float)))),
        lambda: len(dict(nx.all_pairs_dijkstra_path_length(graph(Fraction)))),
    )


def cases(folder):
    rng = np.random.default_rng(0)

    def saved(array, form, name="data.csv", delimiter=","):
        np.savetxt(folder / name, array, form, delimiter)
        return folder / name

    for n in (400, 20_000):
        points = rng.normal(size=(n, 10))
        yield f"Array of {n:,} × 10, standardised", array_jobs(points, standardize=True)
        yield f"CSV of {n:,} × 10, 4 decimals", text_jobs(saved(points, "%.4f"), "points")
        yield f"CSV of {n:,} × 10, 17 digits", text_jobs(saved(points, "%.17g"), "points")
    for n in (400, 2000):
        table = pairwise_distances(rng.normal(size=(n, 10)))
        size = f"{n:,} × {n:,}"
        yield f"Array table of {size}", array_jobs(table, kind="table")
        rounded = np.minimum(table, table.T)
        yield f"CSV table of {size}, 4 decimals", text_jobs(saved(rounded, "%.4f"), "table")
        yield f"CSV table of {size}, 17 digits", text_jobs(saved(table, "%.17g"), "table")
    for n, form in ((1000, "%.2f"), (500, "%.17g")):
        edges = np.array(nx.connected_watts_strogatz_graph(n, 10, 0.2, seed=0).edges)
        rows = np.column_stack([edges, rng.uniform(1, 2, len(edges))])
        path = saved(rows, ["%d", "%d", form], "data.edgelist", " ")
        yield f"Graph of {n:,} nodes, {len(edges):,} lengths as {form}", graph_jobs(path)


def rows(folder, files):
    for name, (ours, floats, exact) in cases(folder):
        ours, exact = timed(ours), capped(exact, CAP)
        yield name, ours, timed(floats) if floats else "–", exact, speedup(ours, exact)
    for path in files:
        yield path.name, timed(lambda path=path: checker.load(path)), "–", "–", "–"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    files = parser.parse_args().files
    header = ["Input", "corecheck", "Floats (pandas, NetworkX)", "Fractions", "Against fractions"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(Path(folder), files))


if __name__ == "__main__":
    main()
