import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from checker import load
from checker.instance import paths
from tests.readers.common import lower, noted, refused


@pytest.mark.parametrize(
    "text",
    [
        "a,b,0.5\nb,c,1\na,c,9",
        "# a comment\na b 1/2\nb c 1\nc b 1\nc c 0",
        "one,other,km\na,b,0.5\nb,c,1",
        "Weight;Source;Target;Type\n0,5;a;b;road\n1;b;c;road",
        "a b {'weight': 0.5}\nb c {'weight': 1}",
    ],
)
def test_distances_are_shortest_paths(saved, text):
    instance = load(saved(text))
    assert (list(instance.names), lower(instance)) == (["a", "b", "c"], [0.5, 1.5, 1])


def test_numbered_nodes_could_be_points(saved):
    text = "10 2\n2 1\n1 2\n"
    with refused("--as graph", "--as points"):
        load(saved(text))
    for instance in (
        load(saved(text), kind="graph"),
        load(saved(text, "data.edgelist")),
        load(saved("from to\n" + text)),
        load(np.array([[10.0, 2], [2, 1], [1, 2]]), kind="graph"),
        load(pd.DataFrame({"source": [10, 2, 1], "target": [2, 1, 2]})),
    ):
        assert (list(instance.names), lower(instance)) == (["1", "2", "10"], [1, 2, 1])
        assert noted(instance, "loops or repeats: 1 edge")


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("a,b\nc,d\nb,e", ["no path joins a and c"]),
        ("a,b,1\nb,c,1\nb,a,2", ["one length in line 1", "another in line 3"]),
        ("a,b,1\nb,c,-1", ["line 2, column 3", "negative"]),
        ("a,b,1\nb,c", ["line 2, column 3", "missing"]),
        ("a,b,1,2\nb,c,1,2", ["4 columns"]),
    ],
)
def test_faults(saved, text, phrases):
    with refused(*phrases):
        load(saved(text), kind="graph")


@pytest.mark.parametrize("least_work", [0, 10**9])
@pytest.mark.parametrize("seed", range(10))
def test_both_ways_to_paths_agree_with_networkx(monkeypatch, seed, least_work):
    monkeypatch.setattr(paths, "LEAST_WORK_IN_FLOATS", least_work)
    rng, graph = random.Random(seed), nx.connected_watts_strogatz_graph(12, 4, 0.5, seed=seed)
    edges = [(i, j, Fraction(rng.randrange(5), rng.choice([1, 3, 10]))) for i, j in graph.edges]
    graph.add_weighted_edges_from(edges)
    expected = dict(nx.all_pairs_dijkstra_path_length(graph))
    instance = load(edges, kind="graph")
    assert lower(instance) == [expected[i][j] for i in range(12) for j in range(i)]
    assert instance.distances.estimates()[11].tolist() == [
        float(expected[11][j]) for j in range(12)
    ]
    with refused("no path joins 0 and 20"):
        load([*edges, (20, 21, 1)], kind="graph")


def test_large_graphs_are_refused_before_any_path_is_found():
    with refused("10,002 nodes", "limit"):
        load([(i, i + 1) for i in range(10_001)], kind="graph")
    with refused("limit", "round them"):
        load([(i, i + 1, 0.1) for i in range(6000)], kind="graph")


def test_irrational_lengths(saved):
    assert lower(load(saved("a,b,sqrt(2)\nb,c,2 - sqrt(2)\na,c,3")))[1] == 2
