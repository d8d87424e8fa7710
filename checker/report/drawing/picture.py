"""The shapes that drawing.svg knows, and what the two kinds of drawing share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checker.report.subject import Subject
from checker.report.typeset import Math, name, symbols, words

Floats = NDArray[np.float64]

WIDTH = 600
ASIDE_WIDTH = 104
MAX_ASIDE = 3
LONGEST_NAME = 14
# Okabe and Ito's colours, which colour-blind readers can tell apart, and then a few more.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b5ea7", "#8c6d31")
NO_CLUSTER = "#8a8f98"


@dataclass(frozen=True)
class Label:
    x: float  # of its centre
    y: float
    math: Math

    @property
    def width(self) -> float:
        return text_width(self.math)


@dataclass(frozen=True)
class Node:
    x: float
    y: float
    title: str
    colour: str
    in_coalition: bool
    name: Math | None = None  # written inside, where the node is more than a dot
    size: Math | None = None

    @property
    def width(self) -> float:
        return max(44, *(text_width(own) + 6 for own in (self.name, self.size) if own))


@dataclass(frozen=True)
class Picture:
    height: float  # without the legend
    nodes: list[Node]
    labels: list[Label]
    legend: list[tuple[str, Math]]  # the kind of its key, and its words
    caption: str
    has_aside: bool  # whether far sites stand in a margin of their own
    radius: float = 0  # of a dot
    edges: Sequence[tuple[Node, Node]] = ()
    hulls: Sequence[tuple[str | None, Floats]] = ()  # the coalition has no colour
    width: int = WIDTH


def text_width(math: Math) -> float:
    """An estimate, at the drawing's font size."""
    narrow = sum(sign.isspace() or sign in "./()·,^" for sign in math.text)
    return 9.0 * len(math.text) - 4.5 * narrow - 8 * math.text.count("^") + 4


def short_name(text: str) -> Math:
    return name(text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…")


def set_aside(far: list[int], height: float) -> dict[int, tuple[float, float]]:
    """A place in the right margin for each far site."""
    step = height / (len(far) + 1)
    return {site: (WIDTH - ASIDE_WIDTH / 2, step * place) for place, site in enumerate(far, 1)}


def colours(subject: Subject) -> list[str]:
    """Each site's colour, which is its cluster's."""
    found = [NO_CLUSTER] * len(subject.space.names)
    for c, cluster in enumerate(subject.clusters):
        for site in cluster:
            found[site] = COLOURS[c % len(COLOURS)]
    return found


def legend(subject: Subject) -> list[tuple[str, Math]]:
    lines = []
    if subject.is_audit:
        lines.append(("clusters", words("Colours: the audited clustering")))
    elif subject.clusters:
        core = words("Colours: a clustering in the α-core for α = ") + subject.at_most.brief
        lines.append(("clusters", core))
    if subject.coalition:
        limit = symbols(" < ") + subject.at_least.brief if subject.at_least.number else Math()
        verb = "violates α-FJR" if subject.verdict.claim.notion == "fjr" else "blocks it"
        lines.append(("coalition", words(f"Dashed: a coalition that {verb} for every α") + limit))
    if subject.t is not None:
        lines.append(("", words("Here ") + subject.at_least.defined))
    return lines


def principal_axes(points: Floats) -> Floats:
    """The points in the plane of their two principal axes, the same way round on any machine."""
    centred = points - points.mean(axis=0)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    plane = np.zeros((len(points), 2))
    plane[:, : min(2, len(spread))] = (left * spread)[:, :2]
    for axis in plane.T:
        axis *= -math.copysign(1, axis[np.argmax(np.abs(axis) >= np.abs(axis).max() / 4)])
    return plane
