"""Turn a path, an array or a data frame into an instance."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, Unpack, get_args

from checker.errors import InputError, located
from checker.exact.scope import whole_number
from checker.files import read_text
from checker.instance import Instance, read_instance
from checker.readers.arrays import as_cells, frame_sheet, is_frame, read_npy
from checker.readers.graphs import without_attributes
from checker.readers.kinds import interpret, resembles_table
from checker.readers.options import Kind, ReadOptions
from checker.readers.sheet import Sheet
from checker.readers.text import split_text

Source: TypeAlias = Any  # a path, an Instance, an array, nested lists or a data frame

KIND_OF_METRIC: Mapping[str, Kind] = {"euclidean": "points", "precomputed": "table"}
GRAPH_SUFFIXES = (".edgelist", ".edges")
OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".npz", ".pkl", ".json", ".gz", ".zip")
FOR_POINTS = ("columns", "standardize", "names")


def load(source: Source, **options: Unpack[ReadOptions]) -> Instance:
    """The instance in a file, an array, nested lists or a data frame.

    The keywords mirror the flags. `kind` is "table", "points" or "graph", and is needed only where
    the data could be read in two ways; `metric="precomputed"` or `"euclidean"` says the same.
    `columns` and `names` go by name, or by position counted from 1. Whatever was assumed, left
    out or cleared of rounding noise is in the instance's `notes`.
    """
    return load_source(source, options, labelled=False)


def load_source(source: Source, options: ReadOptions, *, labelled: bool) -> Instance:
    """If the data is `labelled`, no column of labels passes for a coordinate."""
    kind = _kind(options)
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if isinstance(source, Instance):
        _refuse(options, (*FOR_POINTS, "header", "decimal"), "an instance that is already read")
        return _at(source, options.get("settings") or {})
    if path and path.suffix.lower() == ".toml":
        _refuse(options, (*FOR_POINTS, "header", "decimal"), "an instance file")
        return read_instance(path, options.get("settings"))
    if options.get("settings"):
        raise InputError("--set is for an instance file (.toml); other data has no constants")
    if path is None:
        sheet = frame_sheet(source) if is_frame(source) else Sheet(as_cells(source))
        return _read(replace(sheet, labelled=labelled), kind, options)
    return _read_file(path, kind, options, labelled)


def _read_file(path: Path, kind: Kind | None, options: ReadOptions, labelled: bool) -> Instance:
    suffix = path.suffix.lower()
    if suffix in OTHER_FORMATS:
        raise InputError(f"{path}: a {suffix} file cannot be read; save the data as CSV or .npy")
    if suffix == ".npy":
        with located(path):
            return _read(Sheet(as_cells(read_npy(path))), kind, options)
    text = read_text(path)
    with located(path):
        edges = without_attributes(text) if kind != "points" else None
        if edges or suffix in GRAPH_SUFFIXES:
            kind = kind or "graph"
        sheet = split_text(edges or text, options.get("decimal"), options.get("header"))
        del text  # a large table's takes as much memory as its floats
        return _read(replace(sheet, labelled=labelled), kind, options)


def _read(sheet: Sheet, kind: Kind | None, options: ReadOptions) -> Instance:
    if kind is None and any(_is_given(options, name) for name in FOR_POINTS):
        if resembles_table(sheet):
            raise InputError(
                "this looks like a table of distances, which has no columns to choose or "
                "standardize; if it is none, say --as points"
            )
        kind = "points"
    if kind == "table":
        _refuse(options, FOR_POINTS, "a table of distances")
    if kind == "graph":
        _refuse(options, ("standardize", "names"), "a graph")
    return interpret(replace(sheet, decimal=options.get("decimal")), kind, options)


def _kind(options: ReadOptions) -> Kind | None:
    for name in options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    kind, metric = options.get("kind"), options.get("metric")
    choices = {"kind": get_args(Kind), "metric": tuple(KIND_OF_METRIC), "decimal": (".", ",")}
    for name, allowed in choices.items():
        if options.get(name) not in (None, *allowed):
            hint = "; for another, pass its table of distances" if name == "metric" else ""
            raise InputError(
                f"{name} is {' or '.join(map(repr, allowed))}, not {options.get(name)!r}{hint}"
            )
    if metric and kind and KIND_OF_METRIC[metric] != kind:
        raise InputError(f"metric={metric!r} contradicts kind={kind!r}")
    return KIND_OF_METRIC[metric] if metric else kind


def _is_given(options: Mapping[str, object], name: str) -> bool:
    return bool(options.get(name)) if name == "standardize" else options.get(name) is not None


def _refuse(options: ReadOptions, names: tuple[str, ...], what: str) -> None:
    for name in names:
        if _is_given(options, name):
            raise InputError(f"--{name} does not apply to {what}")


def _at(instance: Instance, settings: Mapping[str, object]) -> Instance:
    for name in settings.keys() - {"q"}:
        raise InputError(f"{name} can be set only as the instance file is read; pass its path")
    return instance.at(whole_number(str(settings["q"]))) if settings else instance
