"""Sites as points in the plane, with their clusters and the blocking coalition."""

import math

import numpy as np

from checker.exact import to_float
from checker.report.drawing.picture import (
    COLOURS,
    WIDTH,
    Floats,
    Label,
    Node,
    Picture,
    colours,
    legend,
    principal_axes,
    short_name,
    text_width,
)
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.tables import symbolic_points
from checker.report.typeset import Math, symbols, words
from checker.verifier.bulk import Points

MAX_NAMED = 30
MAX_ASIDE = 3
FAR = 4  # a site is set aside if it is this many times farther out than the next
MAX_HEIGHT = 430
MARGIN = 50
ASIDE_WIDTH = 100
LANDMARKS = 60

Point = tuple[float, float]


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
    hulls: list[tuple[str | None, str]] = []
    outlined = [(COLOURS[c % len(COLOURS)], own) for c, own in enumerate(subject.clusters)]
    for paint, sites in [*outlined, (None, subject.coalition)]:
        if drawn := [spot[site] for site in sites if site in spot]:
            hulls.append((paint, _outline(drawn, (16 if named else 6) + 5 * (paint is None))))

    key = [*legend(subject), ("", words(how))]
    for place, site in enumerate(far, 1):
        spot[site] = WIDTH - ASIDE_WIDTH / 2 - 10, height * place / (len(far) + 1)
        nearest = min(space.geometry.row(site)[other] for other in near)
        said = (
            words(" is set aside: it is ") + subject.length(nearest).brief + words(" or more away")
        )
        key.append(("", short_name(space.names[site]) + said))
    # The coalition is drawn last, so that nothing hides it.
    order = sorted(range(count), key=coalition.__contains__)
    nodes = [Node(*spot[i], space.names[i], colour[i], i in coalition) for i in order]
    labels = _labels(subject, list(range(count)) if named else far, spot)
    if named and (max(space.weights) > 1 or space.family):
        key.append(("", words("In brackets: the number of agents there, if not one")))
    caption = "Each dot is a site."
    if subject.clusters:
        caption += " A shaded region is the convex hull of a cluster, and may cover other sites."
    if coalition:
        caption += " The members of the coalition are ringed."
    radius = 5.5 if named else max(1.8, min(4.5, 70 / math.sqrt(count)))
    return Picture(height, nodes, labels, key, caption, radius, hulls=hulls)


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
        return np.array(rows, dtype=float).T ** 0.5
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


def _outline(points: list[Point], padding: float) -> str:
    """The convex hull, grown by `padding`: for each direction, the point farthest that way."""
    turns = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    directions, spots = np.column_stack([np.cos(turns), np.sin(turns)]), np.array(points)
    corners = spots[(spots @ directions.T).argmax(axis=0)] + padding * directions
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


def _labels(subject: Subject, sites: list[int], spot: dict[int, Point]) -> list[Label]:
    """Each name on the side of its dot where it covers least."""
    boxes = [(*spot[site], 20.0) for site in sites]  # the centre and the width; all are as high
    labels = []
    for site in sites:
        size, (x, y) = subject.size([site]), spot[site]
        text = short_name(subject.space.names[site])
        text += Math() if size.text == "1" else symbols(" (") + size + symbols(")")
        width = text_width(text)
        sides = [
            (1, 0),
            (-1, 0),
            (0, -1),
            (0, 1),
            (1, -1),
            (-1, -1),
            (1, 1),
            (-1, 1),
            (0, -2),
            (0, 2),
        ]
        options = [(x + dx * (width / 2 + 11), y + dy * 21, width) for dx, dy in sides]
        boxes.append(min(options, key=lambda box: _covered(box, boxes)))
        labels.append(Label(*boxes[-1][:2], text))
    return labels


def _covered(box: tuple[float, float, float], others: list[tuple[float, float, float]]) -> float:
    x, y, width = box
    outside = max(0, width / 2 - x, x + width / 2 - WIDTH)
    return 100 * outside + sum(
        max(0, (width + w) / 2 - abs(x - u)) * max(0, 20 - abs(y - v)) for u, v, w in others
    )
