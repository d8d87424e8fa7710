"""A table of distances as a graph, without the edges that routes through other sites imply."""

from itertools import combinations

import numpy as np

from checker.exact import Number, to_float
from checker.report.drawing.layout import lay_out
from checker.report.drawing.picture import (
    ASIDE_WIDTH,
    MAX_ASIDE,
    WIDTH,
    Label,
    Node,
    Picture,
    colours,
    legend,
    set_aside,
    short_name,
    text_width,
)
from checker.report.subject import Subject
from checker.report.typeset import Math, words

MAX_SITES = 14
MAX_EDGES = 24

Pair = tuple[int, int]


def far_sites(subject: Subject) -> list[int]:
    """The sites that are as far from every other site as the instance is wide."""
    count = len(subject.space.names)
    rows = [subject.space.geometry.row(i) for i in range(count)]
    diameter = max(map(max, rows))
    far = [i for i in range(count) if diameter and rows[i].count(diameter) == count - 1]
    return far if len(far) <= min(MAX_ASIDE, count - 2) else []


def edges(subject: Subject, sites: list[int]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that every route of two shorter steps overshoots, and those that one undercuts."""
    row, squared = subject.space.geometry.row, subject.space.squared

    def length(i: int, j: int) -> Number:
        return subject.length(row(i)[j]).value

    kept, undercut = [], []
    for i, j in combinations(sites, 2):
        vias = [via for via in sites if max(row(i)[via], row(j)[via]) < row(i)[j]]
        slack = {_slack(length(i, via), length(via, j), length(i, j), squared) for via in vias}
        if -1 in slack:
            undercut.append((i, j))
        elif 0 not in slack:
            kept.append((i, j))
    return kept, undercut


def _slack(first: Number, second: Number, direct: Number, squared: bool) -> int:
    """The sign of a route's length less the direct distance."""
    slack = first + second - direct
    if squared:  # √a + √b against √c is 2√(ab) against c - a - b
        return 1 if slack > 0 else _sign(4 * first * second - slack * slack)
    return _sign(slack)


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


def draw_graph(subject: Subject) -> Picture | None:
    """None if the graph is too dense to read."""
    space = subject.space
    if len(space.names) > MAX_SITES:
        return None
    far = far_sites(subject)
    near = [site for site in range(len(space.names)) if site not in far]
    kept, undercut = edges(subject, near)
    if len(kept) > MAX_EDGES:
        return None
    colour, weighted = colours(subject), max(space.weights) > 1 or space.family

    def node(site: int, x: float, y: float) -> Node:
        size = subject.size([site])
        return Node(
            x,
            y,
            space.names[site],
            colour[site],
            site in subject.coalition,
            short_name(space.names[site]),
            None if size.text == "1" else size,
        )

    lengths = [subject.length(space.geometry.row(i)[j]) for i, j in kept]
    longest = max((length.value for length in lengths), default=0)
    shares = [to_float(length.value / longest) if longest != 0 else 1 for length in lengths]
    height = 130 if len(near) <= 2 else min(520, 200 + 15 * len(kept))
    spots, label_spots = lay_out(
        np.array([node(site, 0, 0).width for site in near], dtype=float),
        [(near.index(i), near.index(j)) for i, j in kept],
        np.array(shares, dtype=float) ** (0.5 if space.squared else 1),
        np.array([text_width(length.brief) for length in lengths], dtype=float),
        (WIDTH - ASIDE_WIDTH * bool(far), height),
    )
    nodes = {site: node(site, *spot) for site, spot in zip(near, spots.tolist(), strict=True)}
    labels = [Label(x, y, own.brief) for (x, y), own in zip(label_spots, lengths, strict=True)]

    key = legend(subject)
    for site, place in set_aside(far, height).items():
        nodes[site] = node(site, *place)
        distance = subject.length(max(space.geometry.row(site))).brief
        said = words(" is at distance ") + distance + words(" from every other site")
        key.append(("", short_name(space.names[site]) + said))
    key.append(("", _other_distances(len(undercut))))
    if weighted:
        key.append(("", words("Under a name: the number of agents there, if not one")))
    caption = "The instance as a graph, not to scale. An edge is left out if a route of two steps "
    caption += "is no longer." if undercut else "is just as long."
    lines = [(nodes[i], nodes[j]) for i, j in kept]
    return Picture(height, list(nodes.values()), labels, key, caption, bool(far), edges=lines)


def _other_distances(undercut: int) -> Math:
    if undercut:
        pairs = "1 pair is" if undercut == 1 else f"{undercut} pairs are"
        return words(f"Not a metric: {pairs} farther apart than a route of two steps")
    return words("Any other distance is the length of a shortest path")
