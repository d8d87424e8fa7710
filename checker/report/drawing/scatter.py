"""Sites as points in the plane, with their clusters and the blocking coalition."""

import math

import numpy as np

from checker.exact import to_float
from checker.report.drawing.picture import (
    ASIDE_WIDTH,
    COLOURS,
    MAX_ASIDE,
    WIDTH,
    Floats,
    Label,
    Node,
    Picture,
    colours,
    legend,
    principal_axes,
    set_aside,
    short_name,
    text_width,
)
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.tables import symbolic_points
from checker.report.typeset import Math, symbols, words
from checker.verifier.base.integer_data import Points

MAX_NAMED = 30
FAR = 4  # a site is set aside if it is this many times farther out than the next
MAX_HEIGHT = 470
MARGIN = 50
LANDMARKS = 60
SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))

Point = tuple[float, float]
Box = tuple[float, float, float]


def draw_points(subject: Subject) -> Picture:
    space, colour, coalition = subject.space, colours(subject), set(subject.coalition)
    positions, count = _positions(subject), len(space.names)
    far = _far_sites(positions)
    near = [site for site in range(count) if site not in far]
    plane, how = _flattened(subject, positions[near], near)
    spots, height = _fitted(plane, WIDTH - ASIDE_WIDTH * bool(far))
    spot: dict[int, Point] = {
        site: (x, y) for site, (x, y) in zip(near, spots.tolist(), strict=True)
    }

    named = count <= MAX_NAMED
    hulls: list[tuple[str | None, Floats]] = []
    outlined = [(COLOURS[c % len(COLOURS)], own) for c, own in enumerate(subject.clusters)]
    for paint, sites in [*outlined, (None, subject.coalition)]:
        if drawn := [spot[site] for site in sites if site in spot]:
            hulls.append((paint, _outline(drawn, (13 if named else 6) + 4 * (paint is None))))

    key = [*legend(subject), ("", words(how))]
    for site, place in set_aside(far, height).items():
        spot[site] = place
        nearest = min(space.geometry.row(site)[other] for other in range(count) if other != site)
        said = short_name(space.names[site]) + words(" is set aside, at distance ")
        key.append(("", said + subject.length(nearest).brief + words(" from its nearest site")))
    # The coalition is drawn last, so that nothing hides it.
    order = sorted(range(count), key=coalition.__contains__)
    nodes = [Node(*spot[i], space.names[i], colour[i], i in coalition) for i in order]
    labels = _labels(subject, list(range(count)) if named else far, spot, [own for _, own in hulls])
    if named and (max(space.weights) > 1 or space.family):
        key.append(("", words("In brackets: the number of agents there, if not one")))
    caption = "Each dot is a site."
    if subject.clusters:
        caption += " A shaded region is the convex hull of a cluster, and may cover other sites."
    if coalition:
        caption += " The members of the coalition are ringed."
    radius = 5.5 if named else max(1.8, min(4.5, 70 / math.sqrt(count)))
    return Picture(height, nodes, labels, key, caption, bool(far), radius, hulls=hulls)


def _positions(subject: Subject) -> Floats:
    """Points whose distances are the instance's, or for a table roughly so, up to one scale."""
    space, geometry = subject.space, subject.verdict.space.geometry
    if isinstance(geometry, Points):
        columns = zip(*(geometry.coordinates[site] for site in space.names), strict=True)
        squares = []
        for factor, column in zip(geometry.factors, columns, strict=True):
            least = min(column)
            squares.append([factor * (x - least) ** 2 for x in column])
        top = max(map(max, squares), default=0) or 1
        rows = [[square / top for square in own] for own in squares] or [[0] * len(space.names)]
        return np.asarray(np.sqrt(rows)).T
    if space.kind == "points":
        points = symbolic_points(subject)
        moved = [
            [Quantity(x - origin, False).value for x, origin in zip(own, points[0], strict=True)]
            for own in points
        ]
        scale = max(max(x, -x) for own in moved for x in own)
        return np.array(
            [[to_float(x / scale) if scale != 0 else 0.0 for x in own] for own in moved]
        )
    return _scaling(subject)


def _scaling(subject: Subject) -> Floats:
    """Classical scaling from a few rows of the table (de Silva and Tenenbaum's landmarks)."""
    space, count = subject.space, len(subject.space.names)
    marks = list(range(0, count, -(-count // LANDMARKS)))
    rows = [space.geometry.row(site) for site in marks]
    if (top := max(map(max, rows))) == 0:
        return np.zeros((count, 2))
    if space.kind == "integer_table":
        shares = np.array([[key / top for key in row] for row in rows])
    else:
        unit = subject.length(top).value
        shares = np.array([[to_float(subject.length(x).value / unit) for x in row] for row in rows])
    squares = shares if space.squared else shares**2
    squares -= squares[:, marks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-squares[:, marks] / 2)
    kept = values > 1e-12 * values[-1]
    return np.asarray(-squares.T @ vectors[:, kept] / np.sqrt(values[kept]) / 2)


def _far_sites(positions: Floats) -> list[int]:
    radii = np.linalg.norm(positions - np.median(positions, axis=0), axis=1)
    order = np.argsort(-radii, kind="stable").tolist()
    for count in range(min(MAX_ASIDE, (len(order) - 3) // 2), 0, -1):
        if radii[order[count - 1]] > FAR * radii[order[count]] > 0:
            return sorted(order[:count])
    return []


def _flattened(subject: Subject, positions: Floats, sites: list[int]) -> tuple[Floats, str]:
    """The positions in two dimensions, and what the reader must know about that."""
    dimension = positions.shape[1]
    if not subject.space.kind.endswith("points"):
        return principal_axes(positions), "A table, placed by classical scaling: not to scale"
    if dimension > 2:
        how = f"{dimension:,} dimensions, projected on two principal axes: not to scale"
        return principal_axes(positions), how
    if dimension == 2:
        return positions, "Points in the plane, to scale"
    lane = {site: c for c, cluster in enumerate(subject.clusters) for site in cluster}
    step = np.ptp(positions) / max(8, len(subject.clusters))
    plane = np.column_stack([positions, [-step * lane.get(site, 0) for site in sites]])
    return plane, "Points on a line, with a row for each cluster: only left and right count"


def _fitted(plane: Floats, width: float) -> tuple[Floats, float]:
    """The points in the picture, where y grows downward, and the picture's height."""
    extent = np.ptp(plane, axis=0)
    crowding = (extent / (np.array([width, MAX_HEIGHT]) - 2 * MARGIN)).max() or 1
    height = round(extent[1] / crowding) + 2 * MARGIN
    centred = (plane - plane.min(axis=0) - extent / 2) / crowding
    return centred * (1, -1) + (width / 2, height / 2), height


def _outline(points: list[Point], padding: float) -> Floats:
    """The convex hull, grown by `padding`: for each direction, the point farthest that way."""
    turns = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    directions, spots = np.column_stack([np.cos(turns), np.sin(turns)]), np.array(points)
    return np.asarray(spots[(spots @ directions.T).argmax(axis=0)] + padding * directions)


def _labels(
    subject: Subject, sites: list[int], spot: dict[int, Point], outlines: list[Floats]
) -> list[Label]:
    """Each name near its dot, where it covers least of the dots, the outlines and other names."""
    boxes = [(*spot[site], 20.0) for site in sites]  # the centre and the width; all are as high
    traced = [np.linspace(own, np.roll(own, 1, axis=0), 30).reshape(-1, 2) for own in outlines]
    trace = np.concatenate([np.empty((0, 2)), *traced])

    def cost(option: tuple[Box, int]) -> float:
        (x, y, width), gap = option
        outside = max(0, width / 2 - x, x + width / 2 - WIDTH)
        crossed = (abs(trace - (x, y)) < (width / 2, 9)).all(axis=1).any()
        covered = sum(
            max(0, (width + w) / 2 - abs(x - u)) * max(0, 20 - abs(y - v)) for u, v, w in boxes
        )
        return float(100 * outside + 30 * crossed + covered + gap)

    labels = []
    for site in sites:
        size, (x, y) = subject.size([site]), spot[site]
        text = short_name(subject.space.names[site])
        text += Math() if size.text == "1" else symbols(" (") + size + symbols(")")
        width = text_width(text)
        options = [
            ((x + dx * (width / 2 + gap), y + dy * (10 + gap), width), gap + 3 * abs(dx * dy))
            for gap in (10, 15, 20)
            for dx, dy in SIDES
        ]
        boxes.append(min(options, key=cost)[0])
        labels.append(Label(*boxes[-1][:2], text))
    return labels
