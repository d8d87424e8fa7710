"""Decide whether a sheet is a table, points or a graph, and ask where it could be two."""

from dataclasses import replace

import numpy as np

from checker.errors import InputError
from checker.instance import Instance
from checker.readers.cells import is_radical, is_word
from checker.readers.columns import holds_numbers
from checker.readers.graphs import graph_instance, has_edge_headings, is_graph, listed_table
from checker.readers.layout import (
    Layout,
    NotATable,
    agents_of_pairs,
    condensed,
    lay_out,
    rough_size,
)
from checker.readers.options import Kind, ReadOptions
from checker.readers.points import points_instance
from checker.readers.sheet import Sheet, shown
from checker.readers.tables import table_instance
from checker.words import listed


def interpret(sheet: Sheet, kind: Kind | None, options: ReadOptions) -> Instance:
    if sheet.cells.ndim == 1:
        return _vector(sheet, kind, options)
    if kind == "table":
        return _declared_table(sheet, options)
    if kind is None:
        graph = is_graph(sheet)
        otherwise = _flag("points", sheet) + (
            f" or {_flag('graph', sheet)}" if graph is None else ""
        )
        if not graph and (table := _if_table(sheet, options, otherwise)):
            return table
        if graph is None:
            pairs = f", or {_flag('table', sheet)} if they list every distance"
            error = _ask("the rows could be edges or points", "graph", sheet)
            raise InputError(f"{error}{pairs if sheet.width > 2 else ''}")
        kind = "graph" if graph else "points"
    read = graph_instance if kind == "graph" else points_instance
    return _titled(read(sheet, options), sheet)


def _vector(sheet: Sheet, kind: Kind | None, options: ReadOptions) -> Instance:
    if kind == "table":
        return table_instance(condensed(sheet.cells, sheet))
    if kind is None and (n := agents_of_pairs(len(sheet.cells))):
        doubt = f"the vector could be the distances among {n} agents, or points on a line"
        raise _ask(doubt, "table", sheet)
    return interpret(replace(sheet, cells=sheet.cells[:, None]), kind or "points", options)


def _declared_table(sheet: Sheet, options: ReadOptions) -> Instance:
    """A square or a triangle, or else a condensed vector or a list of all pairs."""
    try:
        return _table(lay_out(sheet, options.get("header")))
    except InputError as error:
        shapeless = isinstance(error, NotATable)
        if is_graph(sheet) or has_edge_headings(sheet):
            return _titled(listed_table(sheet, options), sheet)
        if shapeless and 1 in sheet.cells.shape:
            return _table(condensed(sheet.cells.ravel(), sheet))
        # Three pairs are a square too, but one that ends in 0 is a table with a fault.
        if (
            sheet.width != 3
            or sheet.height < 3
            or not (shapeless or rough_size(sheet.cells[-1, -1]))
        ):
            raise
        try:
            return _titled(listed_table(sheet, options), sheet)
        except InputError as other:
            if shapeless:
                raise InputError(f"{error}. As a list of pairs, {other}") from None
            raise error from None


def _if_table(sheet: Sheet, options: ReadOptions, otherwise: str) -> Instance | None:
    """The table, if the sheet can be nothing else; None if it is no table."""
    if sheet.height > 2 * sheet.width + 2:
        return None
    if sheet.width > 2 * sheet.height + 2 and not _starts_as_table(sheet):
        return None
    try:
        layout = lay_out(sheet, options.get("header"))
    except NotATable as error:
        if resembles_table(sheet):
            raise InputError(
                f"this looks like a table of distances, but {error}. If it is none, say {otherwise}"
            ) from None
        return None
    if layout.certain or any(is_radical(str(cell)) for cell in layout.square[:3].flat):
        return _table(layout)
    try:
        table_instance(layout)
    except InputError as error:
        ragged = sheet.lines is not None and "" in layout.square[:, -1]
        if (ragged or _has_numeric_margin(layout, sheet)) and not resembles_table(sheet):
            return None
        raise InputError(f"{error}. If this is no table of distances, say {otherwise}") from None
    raise InputError(
        "this square could be a table of distances, or points; "
        f"say {_flag('table', sheet)} or {otherwise}"
    )


def resembles_table(sheet: Sheet) -> bool:
    """A table with a row or a column too few or too many must not pass for points."""
    if sheet.cells.ndim == 1 or min(sheet.cells.shape) < 3:
        return False
    headings = {name for name in sheet.header or map(str, sheet.cells[0]) if is_word(name)}
    sides = [sheet.names or ()]
    if sheet.cells.dtype == object:
        sides += [column for column in sheet.cells[1:].T if is_word(column[0])]
    if any(len(headings.intersection(map(str, side))) > max(1, len(side) / 2) for side in sides):
        return True
    return _starts_as_table(sheet)


def _starts_as_table(sheet: Sheet) -> bool:
    """Whether the top left corner, with or without margins, is symmetric around zeros."""
    sizes = np.array([list(map(rough_size, row)) for row in sheet.cells[:10, :10]])
    for rest in (sizes, sizes[1:], sizes[:, 1:], sizes[1:, 1:]):
        n = min(9, *rest.shape)
        corner = rest[:n, :n]
        if n < 3 or not np.isfinite(corner).all():
            continue
        zeros = corner <= corner.max() / 2**20
        hollow = zeros.diagonal().all() and 2 * zeros.sum(axis=1).max() < n
        if hollow and np.allclose(corner, corner.T, atol=0):
            return True
    return False


def _has_numeric_margin(layout: Layout, sheet: Sheet) -> bool:
    """Whether the cells are square only because numbers were taken for names."""
    if layout.sheet.header and layout.sheet.header is not sheet.header:
        if sheet.cells[0, 0] == "":
            return False
        if sheet.header is None and not any(map(is_word, layout.sheet.header)):
            return True
    return layout.sheet.width < sheet.width and holds_numbers(sheet.cells[:, 0])


def _table(layout: Layout) -> Instance:
    return _titled(table_instance(layout), layout.sheet)


def _titled(instance: Instance, sheet: Sheet) -> Instance:
    notes = []
    if sheet.titles:
        notes.append(f"Left out, as a title: {'; '.join(map(shown, sheet.titles))}.")
    if sheet.comments:
        lines = listed([f"line {number}" for number in sheet.comments], 5)
        notes.append(f"Left out, as a comment: {lines}.")
    return replace(instance, notes=(*instance.notes, *notes)) if notes else instance


def _ask(doubt: str, kind: Kind, sheet: Sheet) -> InputError:
    return InputError(f"{doubt}; say {_flag(kind, sheet)} or {_flag('points', sheet)}")


def _flag(kind: Kind, sheet: Sheet) -> str:
    metric = {"table": 'metric="precomputed"', "points": 'metric="euclidean"'}
    keyword = metric.get(kind, f'kind="{kind}"')
    return f"--as {kind}" if sheet.lines else f"--as {kind} (in Python, {keyword})"
