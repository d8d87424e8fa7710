"""Draw sites as a network, in a Fruchterman–Reingold layout."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.sparse.csgraph import minimum_spanning_tree

from checker.exact import Real
from checker.files import Output
from checker.instance import Instance
from checker.instance.distances import Floats, Indices
from checker.instance.scaling import classical_scaling, landmarks
from checker.triangles.figures import GREY, RED, cut_short, panels_of, style
from checker.triangles.report import MetricReport
from checker.triangles.threshold import Adjacency, Graph

MOST_NAMES = 60
MAX_LINES = 1500
MARGIN = 0.1
SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


@dataclass(frozen=True, eq=False)
class Network:
    names: Sequence[str]
    graph: Graph | None
    edges: Indices
    places: Floats

    @staticmethod
    def of(instance: Instance, graph: Graph | None) -> "Network":
        """Without a threshold graph, lines join the nearest sites."""
        table = instance.distances.estimates() ** (0.5 if instance.distances.squared else 1)
        table = np.minimum(table, table.T) / (table.max() or 1)
        near = _neighbour_graph(table, 4)
        lines = graph.adjacency if graph else near
        # In a large network, all of the edges would pull the sites into one blot.
        springs = lines if len(table) <= MOST_NAMES else near
        network = networkx.empty_graph(len(table))
        network.add_edges_from(np.argwhere(np.triu(springs, 1)).tolist())
        start = dict(enumerate(_initial_layout(table)))
        layout = networkx.spring_layout(network, pos=start, seed=0, method="energy", iterations=200)
        edges = np.argwhere(np.triu(lines, 1))
        return Network(instance.names, graph, edges, np.array(list(layout.values())))

    def draw(self, axes: Axes, clusters: Sequence[Sequence[int]], rest: str | None) -> None:
        """`rest` is what the legend calls the sites that are in no cluster."""
        n = len(self.names)
        size = float(np.clip(4000 / n, 9, 130))
        edge = f"edge: distance ≤ {Real(self.graph.threshold).brief}" if self.graph else "near pair"
        self.lines(axes, self.edges, edge, GREY, "solid", 0.7, 0.5)
        if self.graph:
            missing = [np.array(c)[np.argwhere(self.graph.missing(c))] for c in clusters]
            pairs = np.concatenate([np.zeros((0, 2), np.intp), *missing])
            self.lines(axes, pairs, "missing edge inside a cluster", RED, "dashed", 1.6, 1)
        for number, cluster in enumerate(clusters):
            x, y = self.places[list(cluster)].T
            axes.scatter(x, y, size, edgecolors="white", linewidths=0.4, zorder=3, **style(number))
        if others := sorted(set(range(n)).difference(*clusters)):
            x, y = self.places[others].T
            axes.scatter(x, y, size * 0.8, "white", edgecolors="#555", zorder=3, label=rest)
        if n <= MOST_NAMES:
            self._write_names(axes, size)
        axes.margins(MARGIN)
        axes.set_axis_off()

    def lines(
        self,
        axes: Axes,
        pairs: Indices,
        label: str,
        colour: str,
        dash: str,
        width: float,
        opacity: float,
    ) -> None:
        """Many lines are drawn fainter, and very many are sampled."""
        if len(pairs) > MAX_LINES:
            label += f" (at most {MAX_LINES:,} drawn)"
            pairs = np.random.default_rng(0).choice(pairs, MAX_LINES, replace=False)
        if len(pairs):
            fading = min(1, (40 / len(pairs)) ** 0.3)
            lines = LineCollection(list(self.places[pairs]), linestyles=dash, label=label)
            lines.set(color=colour, linewidth=width * fading, alpha=max(0.1, opacity * fading**1.7))
            axes.add_collection(lines)

    def _write_names(self, axes: Axes, size: float) -> None:
        """Put each name on the side of its site where it covers least. Sizes are in points."""
        font, radius = 9 if len(self.names) <= 25 else 7.5, size**0.5 / 2 + 1
        spans = np.ptp(self.places, axis=0) + 1e-9
        centres = self.places / spans * axes.bbox.size / axes.figure.dpi * 72 / (1 + 2 * MARGIN)
        halves = np.full_like(centres, 2 * radius)  # a name beside another site would mislead
        for site, name in enumerate(map(cut_short, self.names)):
            half = np.array([0.3 * len(name) + 0.1, 0.6]) * font
            offsets = SIDES * half + SIDES / np.hypot(*SIDES.T)[:, None] * radius
            overlaps = half + halves - np.abs((centres[site] + offsets)[:, None] - centres)
            hidden = overlaps.clip(0).prod(axis=2)
            hidden[:, site] = 0
            outward = SIDES @ (self.places[site] - self.places.mean(axis=0)) / np.abs(SIDES).sum(1)
            offset = offsets[(hidden.sum(axis=1) - outward).argmin()]
            centres = np.vstack([centres, centres[site] + offset])
            halves = np.vstack([halves, half])
            text = axes.annotate(
                name, tuple(self.places[site]), tuple(offset), textcoords="offset points"
            )
            text.set(ha="center", va="center", fontsize=font, zorder=2.5)
            text.set_bbox({"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.6})


def _neighbour_graph(table: Floats, count: int) -> Adjacency:
    """A minimum spanning tree, and edges to each site's nearest, if no longer than the tree's."""
    tree = minimum_spanning_tree(table + 1).toarray() > 0  # SciPy takes 0 for no edge
    reach = np.sort(table, axis=1)[:, min(count, len(table) - 1)]
    near = tree | (table <= np.minimum(reach, table[tree].max(initial=0)))
    joined: Adjacency = near | near.T
    return joined


def _initial_layout(table: Floats) -> Floats:
    """Classical scaling into the unit square: from there, the layout does not tangle."""
    marks = landmarks(len(table))
    places = classical_scaling(np.square(table[marks]), marks)[:, :2]
    noise = np.random.default_rng(0).normal(0, 0.02, places.shape)  # so that no two sites coincide
    scaled: Floats = places / np.abs(places).max(axis=0).clip(1e-9) + noise
    return scaled / 2 + 0.5


def plot_report(report: MetricReport, output: Output) -> None:
    """The network, with its clusters, their missing edges, and the worst violation."""
    network = Network.of(report.instance, report.graph)
    site = {name: i for i, name in enumerate(network.names)}
    clusters = [[site[name] for name in cluster.members] for cluster in report.clusters]
    with panels_of(output, 1, (7.5, 6.5)) as (axes,):
        network.draw(axes, clusters, "noise" if clusters else None)
        title = f"{report.violating_triples:,} of {report.triples:,} triples violate"
        axes.set_title(f"{title} the triangle inequality")
        for worst in report.worst_by_excess[:1]:
            i, j, k = (site[name] for name in (*worst.ends, worst.via))
            pair = " – ".join(map(cut_short, worst.ends))
            sides = np.array([[i, j], [i, k], [k, j]])
            label = f"worst excess: {pair} via {cut_short(worst.via)}"
            network.lines(axes, sides, label, "#f0c808", "solid", 6, 0.45)
