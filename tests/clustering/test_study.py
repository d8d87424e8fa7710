from pathlib import Path

import pytest

from scripts import study


@pytest.fixture(scope="module")
def paper():
    return study.Study.read(study.PRINTED)


def column(rows, place):
    return [row[place] for row in list(rows)[1:]]


def test_the_table(paper):
    whole, example, ties, excess, ratio = column(study.the_table(paper), 2)
    assert whole.startswith("74 of 120 triples violate")
    assert "25 of 45 pairs" in whole
    assert (example, ties) == ("0.96 > 0.49", "ayuba–deba via siam")
    assert (excess, ratio) == ("0.94, ayon–joe via kayle", "56/11, joe–deba via diana")


def test_the_graph(paper):
    assert column(study.the_graph(paper), 2) == [
        "100 of 100 entries agree",
        "7 are missing; present: joe–deba",
        "9 of the 52 obey the inequality, and 24 violations have all three edges",
    ]


def test_violations_inside_the_printed_clusters(paper):
    found = {row[0]: row[2] for row in list(study.the_clusterings(paper))[1:]}
    assert found == {"k-medoids": "5", "single-linkage": "43", "dengraph": "12", "spectral": "8"}


def test_one_setting_of_each_method_reproduces_it(paper):
    rows = study.the_methods(paper)
    settings = [row[0].partition(" --seed")[0].strip("`") for row in rows if row[1] == "Yes"]
    assert all(f"`{setting}`" in Path("docs/study.md").read_text() for setting in settings)
    assert settings == [
        "--method k-medoids --adjacency-rows",
        "--method single-linkage",
        "--method dengraph --epsilon 0.2 --min-points 4 --noise nearest",
        "--method spectral --adjacency-rows --gamma 1",
    ]


def test_the_printed_medoids_are_optimal_only_for_adjacency_rows(paper):
    _, table, rows = study.the_medoids(paper)
    assert (*table[1:3], len(table[3].split(";"))) == ("2.69", "0.83", 1)
    assert (rows[1], len(rows[3].split(";")), rows[3].count("printed")) == (rows[2], 2, 1)


def test_dengraph_has_noise_and_a_shared_border_node(paper):
    rows = list(study.the_density(paper))
    assert [row[0] for row in rows if row[1] == "noise"] == ["eliza", "ayuba"]
    assert [row[0] for row in rows if row[3] == "2"] == ["joe"]
