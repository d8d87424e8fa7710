"""Matplotlib figures in one style, as SVG or PNG."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from checker.files import Output

# Mostly Okabe and Ito's colours, which stay apart for colour-blind readers. Red marks faults.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#332288", "#999933", "#8c510a")
MARKERS = "osD^vP*<>h"
RED, GREY = "#d7191c", "#8c8c8c"

SETTINGS = {
    "text.parse_math": False,  # a name such as $x$ is a name
    "svg.fonttype": "none",
    "svg.hashsalt": "corecheck",  # the same picture is the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.h_pad": 0.1,
}


def style(cluster: int) -> dict[str, Any]:
    """A cluster's colour and marker. The marker changes when the colours have all been used."""
    turn, colour = divmod(cluster, len(COLOURS))
    return {"color": COLOURS[colour], "marker": MARKERS[turn % len(MARKERS)]}


def cut_short(name: str) -> str:
    return name if len(name) <= 24 else f"{name[:23]}…"


@contextmanager
def panels_of(output: Output, count: int, inches: tuple[float, float]) -> Iterator[list[Axes]]:
    """Panels to draw on, which are then given one legend, and saved."""
    columns = count if count < 4 else 2 if count == 4 else 4 if count in (7, 8) else 3
    rows, form = -(-count // columns), output.path.suffix.lower()[1:]
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        if form == "svg":  # its reader's fonts draw the text
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((inches[0] * columns, inches[1] * rows + 0.4), layout="constrained")
        panels = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
        yield panels
        entries: dict[str, Artist] = {}
        for axes in panels:
            handles, labels = axes.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
        if entries:
            across = min(len(entries), 6 if columns > 1 else 2)
            legend = figure.legend(
                entries.values(), entries, loc="outside lower center", ncols=across, frameon=False
            )
            for line in legend.get_lines():  # however faint the lines are in the picture
                line.set(alpha=0.8, linewidth=max(1, line.get_linewidth()))
        picture = io.BytesIO()
        figure.savefig(
            picture, format=form, dpi=130, metadata={"Date": None} if form == "svg" else {}
        )
    output.write(picture.getvalue())
