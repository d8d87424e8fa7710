"""Edge lists, read as their shortest-path metrics."""

import re

from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number
from checker.instance import Instance
from checker.instance.paths import path_table
from checker.readers.cells import as_text, integers, is_word
from checker.readers.columns import holds_numbers, select
from checker.readers.numbers import read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, counted, shown

MAX_NODES = 10_000

_ENDS = re.compile(
    r"(?:source|src|from|tail|start|origin)\w*,(?:target|dst|dest|to|head|end)\w*"
    r"|(node|vertex|id|name)_?[1a],\1_?[2b]",
    re.IGNORECASE,
)
_NETWORKX = re.compile(r" \{(?:'weight': ([^,{}\n]+))?\}$", re.MULTILINE)


def without_attributes(text: str) -> str | None:
    """An edge list as NetworkX writes it by default, `a b {'weight': 4}`, in three columns."""
    if "}" not in text:
        return None
    plain, edges = _NETWORKX.subn(r" \1", text)
    return plain if edges else None


def graph_instance(sheet: Sheet, options: ReadOptions) -> Instance:
    header, notes = options.get("header"), []
    if sheet.header is None and (_has_header(sheet) if header is None else header):
        notes.append(f"{sheet.row(0).capitalize()} is the header.")
        sheet = sheet.with_header()
    given = options.get("columns")
    columns = list(range(sheet.width)) if given is None else select(sheet, given)
    if len(columns) not in (2, 3):
        raise InputError(
            "an edge is two nodes and perhaps a length, "
            f"but there are {counted(len(columns), 'column')}; choose them with --columns"
        )
    tails, heads = (_nodes(sheet, j) for j in columns[:2])
    names = list(dict.fromkeys(node for edge in zip(tails, heads, strict=True) for node in edge))
    if len(names) > MAX_NODES:
        raise InputError(f"{len(names):,} nodes are more than the limit of {MAX_NODES:,}")
    in_order = integers(names) is not None
    if in_order:
        names.sort(key=int)

    position = {name: i for i, name in enumerate(names)}
    lengths = _lengths(sheet, columns[2]) if columns[2:] else [mpq(1)] * sheet.height
    first: dict[tuple[int, int], int] = {}
    for row, (tail, head) in enumerate(zip(tails, heads, strict=True)):
        i, j = sorted((position[tail], position[head]))
        if i != j and lengths[earlier := first.setdefault((i, j), row)] != lengths[row]:
            raise InputError(
                f"the edge between {shown(tail)} and {shown(head)} has one length in "
                f"{sheet.row(earlier)}, and another in {sheet.row(row)}"
            )
    table = path_table(names, {edge: lengths[row] for edge, row in first.items()})

    notes.append(
        f"Distances are shortest paths among {counted(len(names), 'node')}, in "
        f"{'numerical order' if in_order else 'order of first mention'}, "
        f"along {counted(len(first), 'undirected edge')}."
    )
    if spare := sheet.height - len(first):
        notes.append(f"Left out, as loops or repeats: {counted(spare, 'edge')}.")
    return Instance(names, [1] * len(names), table, notes=tuple(notes))


def is_graph(sheet: Sheet) -> bool | None:
    """True if the rows can only be edges, and None if they could be edges or points."""
    if sheet.width not in (2, 3) or (sheet.lines is None and sheet.header is None):
        return False
    heading = sheet.header or [as_text(cell) for cell in sheet.cells[0]]
    if _ENDS.fullmatch(",".join(heading[:2])):
        return True
    if not any(holds_numbers(sheet.cells[:, j]) for j in (0, 1)):
        left, right = (set(map(str, sheet.cells[:, j])) for j in (0, 1))
        return True if sheet.width == 2 or left & right else None
    tails, heads = integers(sheet.cells[:, 0]), integers(sheet.cells[:, 1])
    if sheet.header is not None or tails is None or heads is None:
        return False
    nodes = {*tails, *heads}
    return None if max(nodes) <= len(nodes) or _connected(tails, heads) else False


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
    if any(name in below[:, :2] for name in top[:2]):
        return False
    named = _ENDS.fullmatch(",".join(top[:2])) or list(top[:2]) == ["u", "v"]
    return bool(named) or any(
        is_word(top[j]) and holds_numbers(below[:, j]) for j in range(sheet.width)
    )


def _nodes(sheet: Sheet, j: int) -> list[str]:
    """In an array of floats, the node 1.0 is named 1."""
    names = [as_text(cell) for cell in sheet.cells[:, j]]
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
