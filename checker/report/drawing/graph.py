"""A table of distances as a graph, without the edges that routes through other sites imply."""

from itertools import combinations

from checker.exact import Number, to_float
from checker.report.drawing import picture
from checker.report.drawing.picture import Label, Node, Picture, short_name
from checker.report.subject import Subject
from checker.report.typeset import words
from checker.words import counted

MAX_SITES = 14
MAX_EDGES = 24

Pair = tuple[int, int]


def far_sites(subject: Subject) -> list[int]:
    """The sites that are as far from every other site as the instance is wide."""
    count = len(subject.space.names)
    rows = [subject.space.geometry.row(i) for i in range(count)]
    diameter = max(map(max, rows))
    far = [i for i in range(count) if diameter and rows[i].count(diameter) == count - 1]
    return far if len(far) <= min(picture.MAX_FAR, count - 2) else []


def edges(subject: Subject, sites: list[int]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that are nearer than by any route of two shorter steps, and the pairs that are
    farther apart than by some such route, which break the triangle inequality."""
    row, squared = subject.space.geometry.row, subject.space.squared

    def length(i: int, j: int) -> Number:
        return subject.distance(i, j).value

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
    from checker.report.drawing.layout import lay_out  # SciPy takes 0.3 s to import

    colours = picture.site_colours(subject)

    def node(site: int, x: float = 0, y: float = 0) -> Node:
        title, size = space.names[site], subject.size([site])
        inside = short_name(title), None if size.text == "1" else size
        return Node(x, y, title, colours[site], site in subject.coalition, *inside)

    lengths = [subject.distance(i, j) for i, j in kept]
    longest = max((length.value for length in lengths), default=0) or 1
    shares = {
        (near.index(i), near.index(j)): to_float(own.value / longest) ** (0.5 if own.squared else 1)
        for (i, j), own in zip(kept, lengths, strict=True)
    }
    widths = [node(site).width for site in near] + [picture.text_width(x.brief) for x in lengths]
    height = 130 if len(near) <= 2 else min(640, 160 + 24 * len(kept))
    spots, label_spots = lay_out(widths, shares, (picture.WIDTH, height))
    places = dict(zip(near, spots.tolist(), strict=True)) | picture.in_strip(far, height)
    nodes = {site: node(site, *place) for site, place in places.items()}
    labels = [Label(x, y, own.brief) for (x, y), own in zip(label_spots, lengths, strict=True)]

    legend = picture.legend(subject)
    for site in far:
        distance = subject.length(max(space.geometry.row(site))).brief
        said = words(" is at distance ") + distance + words(" from every other site")
        legend.append(short_name(space.names[site]) + said)
    if undercut:
        pairs = counted(len(undercut), "pair")
        legend.append(words(f"Not a metric: a route of two steps is shorter for {pairs}"))
    else:
        legend.append(words("Any other distance is the length of a shortest path"))
    if subject.is_weighted:
        legend.append(words("Under a name: the number of agents there, if not one"))
    caption = "The instance as a graph, not to scale."
    if undercut:
        caption += " An edge is left out if a route of two steps is no longer."
    lines = [(nodes[i], nodes[j]) for i, j in kept]
    return Picture(height, bool(far), list(nodes.values()), labels, legend, caption, edges=lines)
