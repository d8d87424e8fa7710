"""Edge lists, read as their shortest-path metrics."""

import re
from collections.abc import Iterable

from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number
from checker.instance import Instance
from checker.instance.paths import path_table
from checker.readers.cells import as_text, integers, is_word
from checker.readers.columns import described, holds_numbers, select
from checker.readers.numbers import read_numbers
from checker.readers.options import ReadOptions
from checker.readers.sheet import Sheet, counted, name_of, shown

MAX_NODES = 10_000

_TAIL = re.compile(r"(?:source|src|from)(?:[ _]?(?:id|node))?|(?:node|vertex)[ _]?[1a]", re.I)
_HEAD = re.compile(r"(?:target|dst|dest|to)(?:[ _]?(?:id|node))?|(?:node|vertex)[ _]?[2b]", re.I)
_LENGTH = re.compile(r"weight|length|dist(?:ance)?|cost", re.I)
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
    if unused := [j for j in range(sheet.width) if j not in columns]:
        notes.append(f"Left out: {described(sheet, unused)}.")
    if spare := sheet.height - len(first):
        notes.append(f"Left out, as loops or repeats: {counted(spare, 'edge')}.")
    return Instance(names, [1] * len(names), table, notes=tuple(notes))


def is_graph(sheet: Sheet) -> bool | None:
    """True if the rows can only be edges, and None if they could be edges or points."""
    if sheet.lines is None and sheet.header is None:
        return False
    if _headed(sheet.header or sheet.cells[0], _TAIL, _HEAD):
        return True
    if sheet.width not in (2, 3):
        return False
    if not any(holds_numbers(sheet.cells[:, j]) for j in (0, 1)):
        left, right = (set(map(str, sheet.cells[:, j])) for j in (0, 1))
        return True if sheet.width == 2 or left & right else None
    tails, heads = integers(sheet.cells[:, 0]), integers(sheet.cells[:, 1])
    if sheet.header is not None or tails is None or heads is None:
        return False
    nodes = {*tails, *heads}
    return None if max(nodes) <= len(nodes) or _connected(tails, heads) else False


def _headed(header: Iterable[str], *patterns: re.Pattern[str]) -> list[int] | None:
    """The one column that each pattern heads."""
    found = [[j for j, name in enumerate(header) if p.fullmatch(name)] for p in patterns]
    return [js[0] for js in found] if all(len(js) == 1 for js in found) else None


def _default_columns(sheet: Sheet) -> list[int]:
    header = sheet.header or ()
    ends = _headed(header, _TAIL, _HEAD) or []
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
    if _headed(top, _TAIL, _HEAD) or list(top[:2]) == ["u", "v"]:
        return not any(name in below[:, :2] for name in top[:2])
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
