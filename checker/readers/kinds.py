"""Decide whether a sheet is a table, points or a graph, and ask where it could be two."""

from dataclasses import replace

from checker.errors import InputError
from checker.instance import Instance
from checker.readers.cells import is_radical, is_word
from checker.readers.columns import holds_numbers
from checker.readers.graphs import graph_instance, is_graph
from checker.readers.layout import Layout, NotATable, agents_of_pairs, condensed, lay_out
from checker.readers.options import Kind, ReadOptions
from checker.readers.points import points_instance
from checker.readers.sheet import Sheet, shown
from checker.readers.tables import table_instance


def interpret(sheet: Sheet, kind: Kind | None, options: ReadOptions) -> Instance:
    if sheet.cells.ndim == 1:
        return _vector(sheet, kind, options)
    if kind == "table":
        return _table(_layout(sheet, options))
    if kind is None:
        graph = is_graph(sheet)
        table = None if graph else _if_table(sheet, options)
        if table is not None:
            return table
        if graph is None:
            raise _ask("the rows could be edges or points", "graph", sheet)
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


def _layout(sheet: Sheet, options: ReadOptions) -> Layout:
    try:
        return lay_out(sheet, options.get("header"))
    except NotATable:
        if 1 not in sheet.cells.shape:
            raise
        return condensed(sheet.cells.ravel(), sheet)


def _if_table(sheet: Sheet, options: ReadOptions) -> Instance | None:
    """The table, if the sheet can be nothing else; None if it is no table."""
    if abs(sheet.height - sheet.width) > 2:
        return None
    try:
        layout = lay_out(sheet, options.get("header"))
    except NotATable:
        return None
    if layout.certain or any(is_radical(str(cell)) for cell in layout.square[:50].flat[:5000]):
        return _table(layout)
    try:
        table_instance(layout)
    except InputError as error:
        if _has_numeric_margin(layout, sheet):
            return None
        raise InputError(f"{error}. If the rows are points, say {_flag('points', sheet)}") from None
    raise _ask("this square could be a table of distances, or points", "table", sheet)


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
    if not sheet.titles:
        return instance
    note = f"Left out, as a title: {'; '.join(map(shown, sheet.titles))}."
    return replace(instance, notes=(*instance.notes, note))


def _ask(doubt: str, kind: Kind, sheet: Sheet) -> InputError:
    return InputError(f"{doubt}; say {_flag(kind, sheet)} or {_flag('points', sheet)}")


def _flag(kind: Kind, sheet: Sheet) -> str:
    metric = {"table": 'metric="precomputed"', "points": 'metric="euclidean"'}
    keyword = metric.get(kind, f'kind="{kind}"')
    return f"--as {kind}" if sheet.lines else f"--as {kind} (in Python, {keyword})"
