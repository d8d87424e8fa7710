"""A rectangle of cells that knows where each came from, before anything says what it means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from numpy.typing import NDArray

from checker.errors import InputError

Cells: TypeAlias = NDArray[Any]  # numbers of one NumPy type, or objects: str, float and int

MAX_CELLS = 26_000_000


@dataclass(frozen=True)
class Sheet:
    cells: Cells
    header: Sequence[str] | None = None
    names: Sequence[str] | None = None  # of the rows
    lines: Sequence[int] | None = None  # of the rows, in a text file
    titles: tuple[str, ...] = ()  # the lines above the data
    first_column: int = 1
    delimiter: str = ""
    decimal: str | None = None
    comments: Sequence[int] = ()  # the lines skipped as such
    labelled: bool = False  # whether labels are given with this data

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def row(self, i: int) -> str:
        if self.lines is not None:
            return f"line {self.lines[i]}"
        return f"row {i + 1}" + (f" ({shown(self.names[i])})" if self.names else "")

    def column(self, j: int) -> str:
        name = f" ({shown(self.header[j])})" if self.header and self.header[j] else ""
        return f"column {self.first_column + j}{name}"

    def place(self, i: int, j: int) -> str:
        return f"{self.row(i)}, {self.column(j)}"

    def with_header(self, over_names: bool = True) -> "Sheet":
        """The first row becomes the header. R writes no heading above the names of the rows."""
        header = [name_of(cell) for cell in self.cells[0]]
        if self.height == 1:
            raise InputError("there is a header, and no data below it")
        if not over_names:
            header = ["", *header[:-1]]
        lines = self.lines and self.lines[1:]
        return replace(self, cells=self.cells[1:], header=header, lines=lines)

    def with_names(self) -> "Sheet":
        """The first column becomes the names of the rows."""
        return replace(
            self,
            cells=self.cells[:, 1:],
            header=self.header and self.header[1:],
            names=[name_of(cell) for cell in self.cells[:, 0]],
            first_column=self.first_column + 1,
        )


def require_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"{height:,} rows of {width:,} cells are more than the limit of {MAX_CELLS:,} cells"
        )
    if not height * width:
        raise InputError("there is no data")


def name_of(cell: object) -> str:
    """A name is on one line, with single ordinary spaces."""
    return " ".join(str(cell).split())


def numbered(n: int) -> list[str]:
    """The names of agents that have none."""
    return [str(i) for i in range(1, n + 1)]


def shown(cell: object) -> str:
    """A cell as a message quotes it: short, and on one line."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def require_distinct(names: Sequence[str], sheet: Sheet) -> None:
    """One name for each row of the sheet."""
    first: dict[str, int] = {}
    for i, name in enumerate(names):
        if not name:
            raise InputError(f"{sheet.row(i)}: the name is missing")
        if first.setdefault(name, i) != i:
            raise InputError(
                f"the name {shown(name)} is repeated: {sheet.row(first[name])} and {sheet.row(i)}"
            )
