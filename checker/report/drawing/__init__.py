"""The drawing of an instance. Floats only place things; every label is exact or marked as cut."""

from checker.report.drawing.graph import draw_graph
from checker.report.drawing.picture import Picture, palette
from checker.report.drawing.scatter import draw_points
from checker.report.subject import Subject

__all__ = ["draw", "palette"]


def draw(subject: Subject) -> Picture:
    is_table = not subject.space.kind.endswith("points")
    return (draw_graph(subject) if is_table else None) or draw_points(subject)
