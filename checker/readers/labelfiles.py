"""Labels as they are written down, in a file or in Python, before they are matched with agents."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checker.errors import InputError
from checker.readers.arrays import as_sheet
from checker.readers.cells import as_text, counts_rows, integers, is_numeral, name_of
from checker.readers.columns import LABELS
from checker.readers.sheet import Sheet, is_header
from checker.readers.text import split_text
from checker.words import counted

_K = re.compile(r'^"?# *k *= *([^\s",;]*)"?[\s,;]*$', re.MULTILINE)


@dataclass(frozen=True)
class Written:
    labels: Sequence[object]
    names: Sequence[str] | None = None
    lines: Sequence[int] | None = None
    indexed: bool = False  # the names are an index, as of a series, which may mean nothing
    k: int | None = None
    beside: Sheet | None = None  # the columns that stand beside labels without names

    def place(self, i: int) -> str:
        return f"line {self.lines[i]}" if self.lines else f"label {i + 1}"


def labels_text(names: Sequence[str], labels: Sequence[int], k: int) -> str:
    """`name,label` rows below a record of k."""
    lines = [f"# k = {k}", "name,label"]
    for name, label in zip(names, labels, strict=True):
        # In quotes, a name stays whole whichever delimiter a spreadsheet expects.
        cell = name if name.isalnum() else '"' + escaped(name).replace('"', '""') + '"'
        lines.append(f"{cell},{int(label)}")
    return "\n".join(lines) + "\n"


def escaped(name: str) -> str:
    """In apostrophes, if it would be taken for a formula or a comment, or lose its spaces."""
    return f"'{name}'" if name.startswith(tuple("=+-@#%'")) or name != name.strip() else name


def from_python(source: Any, sites: set[str]) -> Written:
    if isinstance(source, Mapping):
        return Written(list(source.values()), list(map(str, source)))
    if _is_clustering(source, sites):
        members = [(str(name), label) for label, own in enumerate(source) for name in own]
        return Written([label for _, label in members], [name for name, _ in members])
    sheet = as_sheet(source)
    if sheet.header:
        return _columns(sheet, sites)
    if sheet.cells.size > sheet.height:
        raise InputError("give one label for each agent, a mapping from names, or lists of names")
    index = list(map(name_of, source.index)) if hasattr(source, "iloc") else None
    return Written(sheet.cells.ravel().tolist(), index, indexed=True)


def _is_clustering(source: object, sites: set[str]) -> bool:
    """Lists of names. Lists of one item each are a column of labels, unless they are the names."""
    if not isinstance(source, list | tuple):
        return False
    if not all(isinstance(cluster, list | tuple | set | frozenset) for cluster in source):
        return False
    members = [name for cluster in source for name in cluster]
    if not members or not all(isinstance(name, str | int | np.integer) for name in members):
        return False
    return any(len(cluster) != 1 for cluster in source) or set(map(as_text, members)) == sites


def from_text(text: str, sites: set[str], counts: set[int]) -> Written:
    """`counts` are the numbers of labels that would fit."""
    k = integers(set(_K.findall(text)))
    if k is None or len(k) > 1 or k == [0]:
        raise InputError("the line '# k = ...' must give one positive whole number")
    sheet = split_text(text, ".")
    if sheet.height == 1 and sheet.width in counts:
        return Written(sheet.cells[0].tolist(), k=next(iter(k), None))
    if sheet.delimiter == " " and not _has_names_and_labels(sheet, sites):
        lines = [[" ".join(row).strip()] for row in sheet.cells]  # labels such as `group A`
        sheet = replace(sheet, cells=np.array(lines, dtype=object))
    top, below = sheet.cells[0], sheet.cells[1:]
    # Above labels that are words, a header shows by being one row too many, or by its wording.
    is_extra = len(below) in counts or any(map(LABELS.fullmatch, top))
    is_new = not any(is_numeral(x) or x in below[:, j] for j, x in enumerate(top))
    has_header = top[0] == "" or is_header(top, below) or (is_extra and is_new) if len(below) else 0
    if has_header and (list(top) == ["name", "label"] or sheet.width == 1 or top[0] not in sites):
        sheet = sheet.with_header()
    return replace(_columns(sheet, sites), k=next(iter(k), None))


def _has_names_and_labels(sheet: Sheet, sites: set[str]) -> bool:
    below = sheet.cells[1:]
    return any(below[:, 1:].flat) and (
        any(is_numeral(cell) or ":" in cell for cell in below[:, 0])
        or any(2 * _named(column, sites) > len(sites) for column in sheet.cells.T)
    )


def _columns(sheet: Sheet, sites: set[str]) -> Written:
    """Names and labels, in either order; among more columns, the labels need a heading."""
    columns = [list(map(str, column)) for column in sheet.cells.T]
    headed = [j for j, name in enumerate(sheet.header or ()) if LABELS.fullmatch(name)]
    if sheet.width > 2 and len(headed) != 1:
        raise InputError(
            f"there are {counted(sheet.width, 'column')}; give one label a line, "
            "or name,label rows, or one column the heading 'label'"
        )
    if len(headed) != 1:
        names_last = sheet.width == 2 and set(columns[1]) == sites != set(columns[0])
        headed = [0 if names_last else sheet.width - 1]
    labels = sheet.cells[:, headed[0]].tolist()
    others = [j for j in range(sheet.width) if j not in headed]
    # A column that names most agents is meant as their names, whatever slips it has.
    named = {j: _named(columns[j], sites) for j in others}
    naming = [j for j in others if 2 * named[j] > len(sites)]
    naming.sort(key=lambda j: (counts_rows(columns[j]), -named[j]))
    unheaded = [j for j in others[:1] if sheet.header and not sheet.heading(j)]
    for j in naming or unheaded or (others if sheet.width == 2 else ()):
        return Written(
            labels,
            columns[j],
            sheet.lines,
            indexed=j in unheaded or bool(sheet.titles and counts_rows(columns[j])),
        )
    return Written(labels, sheet.names, sheet.lines, indexed=True, beside=sheet)


def _named(cells: Any, sites: set[str]) -> int:
    """How many sites the cells name, in whatever case, or by one of their agents."""
    given = {loosely(x).casefold() for cell in set(cells) for x in (cell, cell.rpartition(":")[0])}
    return sum(loosely(name).casefold() in given for name in sites)


def loosely(name: str) -> str:
    """The same text, however its accents are encoded, and without the apostrophes of `escaped`."""
    return unicodedata.normalize("NFC", name_of(name.strip("'")))
