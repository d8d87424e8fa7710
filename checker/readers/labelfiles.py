"""Labels as they are written down, before they are matched with agents."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from checker.errors import InputError
from checker.files import write_whole
from checker.readers.arrays import as_cells, frame_sheet, is_frame
from checker.readers.cells import as_text, integers, is_numeral, is_word
from checker.readers.columns import LABELS
from checker.readers.headers import take_header
from checker.readers.sheet import Sheet, name_of
from checker.words import counted

_K = re.compile(r'^"?# *k *= *([^\s",;]*)"?[\s,;]*$', re.MULTILINE)


@dataclass(frozen=True)
class Written:
    labels: Sequence[object]
    names: Sequence[str] | None = None
    lines: Sequence[int] | None = None
    indexed: bool = False  # the names are the index of a series, which may mean nothing
    notes: tuple[str, ...] = ()

    def place(self, i: int) -> str:
        return f"line {self.lines[i]}" if self.lines else f"label {i + 1}"


def write_labels(path: Path, names: Sequence[str], labels: Sequence[int], k: int) -> None:
    """Write `name,label` rows below a record of k."""
    lines = [f"# k = {k}", "name,label"]
    for name, label in zip(names, labels, strict=True):
        # In quotes, a name stays whole whichever delimiter a spreadsheet expects.
        cell = name if name.isalnum() else '"' + escaped(name).replace('"', '""') + '"'
        lines.append(f"{cell},{int(label)}")
    write_whole(path, "\n".join(lines) + "\n")


def escaped(name: str) -> str:
    """In apostrophes, if it would be taken for a formula or a comment, or lose its spaces."""
    return f"'{name}'" if name.startswith(tuple("=+-@#%'")) or name != name.strip() else name


def recorded_k(text: str) -> int | None:
    found = set(_K.findall(text))
    numbers = integers(found)
    if numbers is None or len(numbers) > 1 or numbers == [0]:
        raise InputError("the line '# k = ...' must give one positive whole number")
    return numbers[0] if numbers else None


def names_most(cells: Iterable[str], known: set[str]) -> bool:
    """Whether more than half of the sites are named, in whatever case, or by their agents."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name_of(name.strip("'"))).casefold()

    given = {folded(name) for cell in set(cells) for name in (cell, cell.rpartition(":")[0])}
    return 2 * len(given) > len(known) and 2 * sum(folded(name) in given for name in known) > len(
        known
    )


def counts_rows(names: Sequence[str]) -> bool:
    return integers(names) in (list(range(len(names))), list(range(1, len(names) + 1)))


def from_python(source: Any, known: set[str]) -> Written:
    if isinstance(source, Mapping):
        return Written(list(source.values()), [str(name) for name in source])
    if _is_clustering(source, known):
        members = [
            (name if isinstance(name, str) else as_text(name), label)
            for label, cluster in enumerate(source)
            for name in cluster
        ]
        return Written([label for _, label in members], [name for name, _ in members])
    if is_frame(source):
        sheet = frame_sheet(source)
        if sheet.width == 1:
            return Written(sheet.cells[:, 0].tolist(), sheet.names, indexed=True)
        return _columns(sheet, known)
    cells = as_cells(source.to_numpy(object) if hasattr(source, "iloc") else source)
    if hasattr(source, "iloc"):
        return Written(cells.tolist(), [str(name) for name in source.index], indexed=True)
    if cells.ndim == 2 and cells.shape[1] > 1:
        raise InputError("give one label for each agent, a mapping from names, or lists of names")
    return Written(cells.ravel().tolist())


def _is_clustering(source: object, known: set[str]) -> bool:
    """Lists of names. Lists of one item each are a column of labels, unless they are the names."""
    if not isinstance(source, list | tuple):
        return False
    if not all(isinstance(cluster, list | tuple | set | frozenset) for cluster in source):
        return False
    members = [name for cluster in source for name in cluster]
    if not members or not all(isinstance(name, str | int | np.integer) for name in members):
        return False
    return any(len(cluster) != 1 for cluster in source) or set(map(as_text, members)) == known


def from_sheet(sheet: Sheet, known: set[str], counts: set[int]) -> Written:
    """`known` are the sites' names, and `counts` the numbers of labels that would fit."""
    if sheet.height == 1 and sheet.width in counts:
        return Written(sheet.cells[0].tolist())
    if sheet.delimiter == " " and sheet.height > 1 and _spaces_are_text(sheet, known):
        lines = [[" ".join(row).strip()] for row in sheet.cells]
        sheet = replace(sheet, cells=np.array(lines, dtype=object))
    if sheet.height > 1 and _has_header(sheet, known, counts):
        sheet = take_header(sheet)
    if sheet.width == 1:
        return Written(sheet.cells[:, 0].tolist(), lines=sheet.lines)
    return _columns(sheet, known)


def _spaces_are_text(sheet: Sheet, known: set[str]) -> bool:
    """As in a heading above one column, or in labels such as `group A`."""
    below = sheet.cells[1:]
    names = any(cell in known or ":" in cell or is_numeral(cell) for cell in below[:, 0])
    names = names or any(names_most(column, known) for column in sheet.cells.T)
    return not names or not any(below[:, 1:].flat)


def _has_header(sheet: Sheet, known: set[str], counts: set[int]) -> bool:
    """A header names no agent, and has a word that is used nowhere below it."""
    top, below = sheet.cells[0], sheet.cells[1:]
    if sheet.width > 1:
        if list(top) == ["name", "label"] or top[0] == "":
            return True
        if {top[0], top[0].rpartition(":")[0]} & {*known, *map(escaped, known)} or set(
            sheet.cells[:, 1]
        ) == known:
            return False
    words = [j for j, cell in enumerate(top) if is_word(cell) and cell not in below[:, j]]
    above_numbers = any(all(map(is_numeral, set(below[:, j]))) for j in words)
    headed = any(top[j].lower() in ("label", "labels", "cluster") for j in words)
    return bool(words) and (len(below) in counts or above_numbers or headed)


def _columns(sheet: Sheet, known: set[str]) -> Written:
    """Names and labels, in either order; among more columns, the labels need a heading."""
    columns = [[str(cell) for cell in column] for column in sheet.cells.T]
    headed = [j for j, name in enumerate(sheet.header or ()) if LABELS.fullmatch(name)]
    naming = next(
        (j for j, cells in enumerate(columns) if j not in headed and set(cells) == known), None
    )
    if sheet.width == 2:
        labels = 1 - naming if naming is not None else headed[0] if len(headed) == 1 else 1
        return Written(sheet.cells[:, labels].tolist(), columns[1 - labels], sheet.lines)
    if len(headed) != 1:
        raise InputError(
            f"there are {counted(sheet.width, 'column')}; give one label a line, "
            "or name,label rows, or one column the heading 'label'"
        )
    labelled, note = (
        sheet.cells[:, headed[0]].tolist(),
        f"The labels are from {sheet.column(headed[0])}",
    )
    if (
        naming is None
        and sheet.names
        and not counts_rows(sheet.names)
        and names_most(sheet.names, known)
    ):
        return Written(labelled, sheet.names, indexed=True, notes=(f"{note}.",))
    if naming is None:  # a slip in a name must not hand the labels out by position
        near = [
            j for j, cells in enumerate(columns) if j not in headed and names_most(cells, known)
        ]
        naming = min(near, key=lambda j: counts_rows(columns[j]), default=None)
    if naming is None:
        return Written(labelled, None, sheet.lines, notes=(f"{note}, in the agents' order.",))
    note += f", by the names in {sheet.column(naming)}."
    return Written(labelled, columns[naming], sheet.lines, notes=(note,))
