"""Edge lists, read as their shortest-path metrics, or as tables if they list every pair."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number
from checker.instance import Instance
from checker.instance.paths import path_table
from checker.readers.cells import as_text, integers, is_word
from checker.readers.columns import described, holds_numbers, select
from checker.readers.layout import Layout
from checker.readers.numbers import read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, name_of, require_size, shown
from checker.readers.tables import table_instance
from checker.words import counted

MAX_NODES = 10_000

_TAIL = re.compile(r"(?:source|src|from)(?:[ _]?(?:id|node))?|(?:node|vertex)[ _]?[1a]", re.I)
_HEAD = re.compile(r"(?:target|dst|dest|to)(?:[ _]?(?:id|node))?|(?:node|vertex)[ _]?[2b]", re.I)
_LENGTH = re.compile(r"weight|length|dist(?:ance)?|cost", re.I)
_INDICES = re.compile("[iu]"), re.compile("[jv]")
_NETWORKX = re.compile(r"^(?![#%] )([^{\n]*)(?: \{\}|(?<=[ \t,;|])\{('.*)\})[ \t]*$", re.MULTILINE)
_WEIGHT = re.compile(r"(?:^|, )'weight': (?:np\.\w+\()?([^,()\s]+)\)?(?=, '|$)")


@dataclass(frozen=True)
class _Rows:
    """Row r of the sheet joins the nodes ends[r]."""

    sheet: Sheet
    names: list[str]
    ends: list[tuple[int, int]]
    length_column: int | None
    notes: list[str]


def without_attributes(text: str) -> str | None:
    """An edge list as NetworkX writes it by default, `a b {'weight': 4}`, in three columns."""
    if "}" not in text:
        return None

    def plain(edge: re.Match[str]) -> str:
        nodes, attributes = edge.groups("")
        weights: list[str] = _WEIGHT.findall(attributes)
        if attributes and (len(weights) != 1 or "{" in attributes):
            line = text.count("\n", 0, edge.start()) + 1
            raise InputError(
                f"line {line}: {shown('{' + attributes + '}')} has no plain 'weight'; "
                "write the edges with data=['name of the length'], or with data=False"
            )
        return nodes + "".join(weights)

    edges, count = _NETWORKX.subn(plain, text)
    return edges if count else None


def graph_instance(sheet: Sheet, options: ReadOptions) -> Instance:
    rows = _rows(sheet, options)
    sheet, names, column = rows.sheet, rows.names, rows.length_column
    lengths = [mpq(1)] * sheet.height if column is None else _lengths(sheet, column)
    first: dict[tuple[int, int], int] = {}
    for row, (i, j) in enumerate(rows.ends):
        edge = (i, j) if i < j else (j, i)
        if i != j and lengths[earlier := first.setdefault(edge, row)] != lengths[row]:
            raise InputError(
                f"the edge between {shown(names[i])} and {shown(names[j])} has one length in "
                f"{sheet.row(earlier)}, and another in {sheet.row(row)}"
            )
    top = set(rows.ends[0])
    if (
        sheet.lines
        and not sheet.header
        and rows.ends[1:]
        and all(map(top.isdisjoint, rows.ends[1:]))
    ):
        raise InputError(
            f"no path joins the nodes of {sheet.row(0)} to the others; "
            "if it names the columns, say --header"
        )
    table = path_table(names, {edge: lengths[row] for edge, row in first.items()})

    notes = [
        f"Distances are shortest paths among {counted(len(names), 'node')}, "
        f"along {counted(len(first), 'undirected edge')}.",
        *rows.notes,
    ]
    weighted = first.items() if column is not None else ()
    if beaten := [row for edge, row in weighted if table.exact(*edge) != lengths[row]]:
        if 2 * len(first) == len(names) * (len(names) - 1) and options.get("kind") is None:
            raise InputError(
                f"every pair is listed, and a path is shorter than the length in "
                f"{sheet.row(beaten[0])}; say --as table for the distances as listed, "
                "or --as graph for shortest paths"
            )
        notes.append(
            f"A shorter path replaces the listed length of {counted(len(beaten), 'edge')}, "
            f"first in {sheet.row(beaten[0])}."
        )
    if spare := sheet.height - len(first):
        notes.append(f"Left out, as loops or repeats: {counted(spare, 'edge')}.")
    return Instance(names, [1] * len(names), table, notes=tuple(notes))


def listed_table(sheet: Sheet, options: ReadOptions) -> Instance:
    """Every pair with its distance, in one direction or both, under the rules for a table."""
    rows = _rows(sheet, options)
    sheet, names, column = rows.sheet, rows.names, rows.length_column
    if column is None:
        raise InputError("the pairs have no distances; for edges of length 1, say --as graph")
    require_size(len(names), len(names))
    cells, row_of = sheet.cells[:, column], np.full((len(names), len(names)), -1)
    for row, pair in enumerate(rows.ends):
        if (earlier := int(row_of[pair])) >= 0 and cells[earlier] != cells[row]:
            raise InputError(
                f"{sheet.row(earlier)} and {sheet.row(row)} give one pair two distances"
            )
        row_of[pair] = row
    row_of = np.where(row_of < 0, row_of.T, row_of)
    for i, j in np.argwhere(np.triu(row_of < 0, 1))[:1]:
        raise InputError(
            f"{shown(names[i])} and {shown(names[j])} have no distance; "
            "list every pair, or say --as graph for shortest paths"
        )
    square = cells[row_of]
    square[row_of < 0] = "0" if isinstance(cells[0], str) else 0

    def place(i: int, j: int) -> str:
        return sheet.place(int(row_of[i, j]), column)

    notes = (
        f"Distances are as listed, for all pairs of {counted(len(names), 'agent')}.",
        *rows.notes,
    )
    return table_instance(Layout(sheet, square, place, names, True, notes))


def _rows(sheet: Sheet, options: ReadOptions) -> _Rows:
    header, notes = options.get("header"), []
    if sheet.header is None and (_has_header(sheet) if header is None else header):
        notes.append(f"{sheet.row(0).capitalize()} is the header.")
        sheet = sheet.with_header()
    given = options.get("columns")
    columns = _default_columns(sheet) if given is None else select(sheet, given)
    if len(columns) not in (2, 3):
        raise InputError(
            f"an edge is two nodes and perhaps a length, not {counted(len(columns), 'column')}; "
            "choose them with --as graph --columns"
        )
    tails, heads = (_nodes(sheet, j) for j in columns[:2])
    names = list(dict.fromkeys(node for edge in zip(tails, heads, strict=True) for node in edge))
    if len(names) > MAX_NODES:
        raise InputError(f"{len(names):,} nodes are more than the limit of {MAX_NODES:,}")
    in_order = integers(names) is not None
    if in_order:
        names.sort(key=int)
    notes.append(f"The nodes are in {'numerical order' if in_order else 'order of first mention'}.")
    if unused := [j for j in range(sheet.width) if j not in columns]:
        notes.append(f"Left out: {described(sheet, unused)}.")
    position = {name: i for i, name in enumerate(names)}
    ends = [(position[tail], position[head]) for tail, head in zip(tails, heads, strict=True)]
    return _Rows(sheet, names, ends, columns[2] if columns[2:] else None, notes)


def is_graph(sheet: Sheet) -> bool | None:
    """True if the rows can only be edges, and None if they could be edges or points."""
    if sheet.lines is None and sheet.header is None:
        return False
    top = sheet.header or sheet.cells[0]
    if _headed(top, _TAIL, _HEAD):
        return True
    if sheet.width in (2, 3) and not any(holds_numbers(sheet.cells[:, j]) for j in (0, 1)):
        left, right = (set(map(str, sheet.cells[:, j])) for j in (0, 1))
        return True if sheet.width == 2 or left & right else None
    if has_edge_headings(sheet):
        ends = sheet.cells[0 if sheet.header else 1 :, _ends(top) or [0, 1]]
    elif sheet.width in (2, 3) and sheet.header is None:
        ends = sheet.cells
    else:
        return False
    tails, heads = integers(ends[:, 0]), integers(ends[:, 1])
    if not tails or not heads:
        return False
    nodes = {*tails, *heads}
    return None if max(nodes) <= len(nodes) or _connected(tails, heads) else False


def has_edge_headings(sheet: Sheet) -> bool:
    """Such as from and to, i and j, or distance above the last of three columns."""
    if sheet.lines is None and sheet.header is None:
        return False
    top = sheet.header or sheet.cells[0]
    return bool(_ends(top) or (sheet.width == 3 and _LENGTH.fullmatch(top[2])))


def _ends(header: Iterable[str]) -> list[int] | None:
    return _headed(header, _TAIL, _HEAD) or _headed(header, *_INDICES)


def _headed(header: Iterable[str], *patterns: re.Pattern[str]) -> list[int] | None:
    """The one column that each pattern heads."""
    found = [[j for j, name in enumerate(header) if p.fullmatch(name)] for p in patterns]
    return [js[0] for js in found] if all(len(js) == 1 for js in found) else None


def _default_columns(sheet: Sheet) -> list[int]:
    header = sheet.header or ()
    ends = _ends(header) or []
    others = [j for j in range(sheet.width) if j not in ends]
    return ends + ((ends and _headed(header, _LENGTH)) or others)


def _connected(tails: list[int], heads: list[int]) -> bool:
    neighbours: dict[int, list[int]] = {}
    for tail, head in zip(tails, heads, strict=True):
        neighbours.setdefault(tail, []).append(head)
        neighbours.setdefault(head, []).append(tail)
    frontier = [tails[0]]
    while frontier:
        frontier += neighbours.pop(frontier.pop(), ())
    return not neighbours


def _has_header(sheet: Sheet) -> bool:
    """Words such as source and target, or any word above a column of numbers."""
    if sheet.lines is None or sheet.height == 1:
        return False
    top, below = sheet.cells[0], sheet.cells[1:]
    if ends := _ends(top):
        return not any(name in below[:, ends] for name in top[ends])
    above_numbers = [
        j for j in range(sheet.width) if is_word(top[j]) and holds_numbers(below[:, j])
    ]
    return any(top[j] not in below for j in above_numbers) and all(map(is_word, top[:2]))


def _nodes(sheet: Sheet, j: int) -> list[str]:
    """In an array of floats, the node 1.0 is named 1."""
    names = [name_of(as_text(cell)) for cell in sheet.cells[:, j]]
    for i, name in enumerate(names):
        if name in ("", "NaN", "None", "<NA>"):
            raise InputError(f"{sheet.place(i, j)}: the node is missing")
    return names


def _lengths(sheet: Sheet, j: int) -> list[Number]:
    numbers = read_numbers(sheet.cells[:, j], sheet, lambda i: sheet.place(i, j))
    lengths = [numbers.exact(i) for i in range(sheet.height)]
    for i, length in enumerate(lengths):
        if length < 0:
            raise InputError(f"{sheet.place(i, j)}: the length of an edge cannot be negative")
    return lengths
