import json
from xml.etree import ElementTree

import numpy as np
import pytest

import checker
from checker.triangles.figures import RED

NETWORK = "instances/social-network.toml"
SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def test_names_stay_text(tmp_path):
    names = ["$x^$", r"$\frac$", "<script>&", "_under", "東京"]
    rows = (f"{json.dumps(x)} = {[(i - j) ** 2 for j in range(5)]}" for i, x in enumerate(names))
    source, picture = tmp_path / "t.toml", tmp_path / "t.svg"
    source.write_text("[distances]\n" + "\n".join(rows))
    checker.cluster(source, "single-linkage", 2, plot=picture)
    assert [texts(picture).count(name) for name in names] == [2] * 5  # network and dendrogram
    checker.check_metric(source, plot=picture)
    assert "worst excess: $x^$ – 東京 via <script>&" in texts(picture)


def test_missing_edges_and_noise_are_marked_the_same_each_time(tmp_path):
    first, second = tmp_path / "first.svg", tmp_path / "second.svg"
    for path in (first, second):
        result = checker.cluster(NETWORK, "dengraph", epsilon=0.2, threshold=0.7, plot=path)
    red = [x for x in ElementTree.parse(first).iter(f"{SVG}path") if RED in x.get("style", "")]
    assert len(red) == result.missing_edges + 1 == 3  # one is in the legend
    assert "noise" in texts(first)
    assert first.read_bytes() == second.read_bytes()


def test_a_sweep_shows_infinity_and_bounds_as_such(tmp_path):
    points, picture = [[0], [0], [0], [1], [2], [2]], tmp_path / "t.svg"
    checker.cluster(points, "k-means,spectral", [1, 2, 6], kind="points", plot=picture)
    assert {"Core", "FJR", "k-means", "spectral"} <= set(texts(picture))
    checker.cluster(points, "dengraph", [1, 2], kind="points", epsilon=5, plot=picture)
    assert "infinite" in texts(picture)
    checker.cluster(NETWORK, k=[2, 3], time_limit=0, plot=tmp_path / "stopped.svg")
    assert "proved bounds" in texts(tmp_path / "stopped.svg")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "points", [[[0]], [[0], [0]], [[0], [1], [3]], np.arange(70)[:, None] ** 2]
)
def test_odd_shapes_are_drawn(points, tmp_path):
    for method, k in (("single-linkage", 1), ("cliques", None)):
        picture = tmp_path / f"{method}.png"
        checker.cluster(points, method, k, kind="points", threshold=0.5, plot=picture)
        assert picture.read_bytes().startswith(b"\x89PNG")
