"""The files that a run writes, checked before the work that fills them."""

import os
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from checker.errors import InputError
from checker.files import keep_inputs
from checker.instance import Instance

File: TypeAlias = str | os.PathLike[str]

MAX_DRAWN_SITES = 2000


def output_paths(outputs: list[File | None], inputs: list[object]) -> list[Path | None]:
    """The outputs as paths, none of which is an input or another output."""
    paths = [None if output is None else Path(output) for output in outputs]
    keep_inputs(paths, [Path(x) for x in inputs if isinstance(x, str | os.PathLike)])
    return paths


def require_drawable(path: Path, network: Instance | None) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: a picture is written as .svg or .png")
    if network and (n := len(network.names)) > MAX_DRAWN_SITES:
        raise InputError(f"a network is drawn for at most {MAX_DRAWN_SITES:,} sites, not {n:,}")
    import_module("checker.clustering.plots")  # a missing library is reported now
