"""Which columns are coordinates, and which one names the points.

What a column holds decides. Its heading can raise a question, and only `id` can settle one.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from checker.errors import InputError
from checker.readers.cells import (
    TRUTH,
    as_text,
    could_identify,
    counts_rows,
    holds_numbers,
    integers,
    is_consecutive,
)
from checker.readers.options import NO_NAMES, LabelledOptions, Question, ReadOptions
from checker.readers.sheet import Sheet
from checker.words import listed

LABELS = re.compile(
    r"(?i)(?:.*[ _.])?(?:labels?|clusters?|class|group|assignment|membership)(?:[ _.].*)?"
)
_ID = re.compile(r"(?i:(?:.*[ _.-])?id|unnamed: 0)|.*[a-z]I[dD]")
_PERHAPS_ID = re.compile(r"(?i)#|idx|index|no\.|nr\.?|row|rownames?|names?|agent|.*id")


def choose(sheet: Sheet, options: ReadOptions) -> tuple[list[int], int | None]:
    """Without `columns`, every column of numbers is a coordinate, or else it is asked about."""
    columns, names = options.get("columns"), options.get("names")
    chosen = [] if columns is None else sheet.select(columns)
    others = [j for j in range(sheet.width) if j not in chosen]
    text = [j for j in others if not holds_numbers(sheet.cells[:, j])]
    if names is None:
        naming = _naming_column(sheet, others, text, strict=not chosen)
    else:
        naming, *more = [None] if names == NO_NAMES else sheet.select([names])
        if more:
            raise InputError("--names takes one column")
    if not chosen:
        chosen = [j for j in others if j != naming and j not in text]
        if not chosen:
            raise InputError("no column holds coordinates")
        if not sheet.is_array:
            _require_coordinates(sheet, chosen, named=naming is not None)
    return chosen, naming


def _naming_column(sheet: Sheet, others: list[int], text: list[int], strict: bool) -> int | None:
    """The first column of identifiers, or else of text, without repeats. A data frame's own index
    comes before any. If the first column is meant as names, its repeats are a fault."""
    if sheet.names and not counts_rows(sheet.names):
        return None
    headed = [j for j in others if _is_headed_id(sheet, j) and integers(sheet.cells[:, j])]
    for j in [*headed, *text]:
        cells = list(map(str, sheet.cells[:, j]))
        distinct = len(set(cells))
        if distinct == len(cells) and all(cells):
            return j
        if strict and j == 0 and j in text and any(cells) and 2 * distinct > len(cells):
            return j
    return None


def _is_headed_id(sheet: Sheet, j: int) -> bool:
    """So is a first column without a heading, where R and pandas write the names of the rows."""
    return bool(
        _ID.fullmatch(sheet.heading(j)) or (sheet.header and j == 0 == len(sheet.header[0]))
    )


def _require_coordinates(sheet: Sheet, chosen: list[int], named: bool) -> None:
    """Ask about the columns that could be identifiers, and those that hold True and False."""
    cells = sheet.cells
    by_heading = [
        j
        for j in chosen
        if (_is_headed_id(sheet, j) or _PERHAPS_ID.fullmatch(sheet.heading(j)))
        and (integers(cells[:, j]) or not sheet.heading(j))
    ]
    by_contents = [
        j
        for j in chosen
        if could_identify(
            cells[:, j], (cells[:, i] for i in chosen if i != j), j == 0 and not named
        )
    ]
    truths = [j for j in chosen if as_text(cells[0, j]).lower() in TRUTH]
    doubtful = sorted({*by_heading, *by_contents, *truths})
    if doubtful and len(chosen) > 1:
        could = "could be text, or 1 and 0" if doubtful == truths else "could identify the rows"
        question = _leave_out(sheet, chosen, doubtful, could)
        if len(doubtful) == 1 and doubtful != truths and not named:
            naming: LabelledOptions = {"names": sheet.first_column + doubtful[0]}
            question = Question(question.doubt, {"for names": naming, **question.answers})
        # Version 1 went by the heading alone, of which `userid` was not one.
        dropped = [
            j for j in by_heading if _is_headed_id(sheet, j) or sheet.heading(j)[-2:] != "id"
        ]
        kept = [j for j in chosen if j not in (*dropped, *truths)]
        question.version_1 = {"columns": _spelled(sheet, kept)}
        raise question


def require_no_labels(sheet: Sheet, chosen: list[int], labels: Sequence[str]) -> None:
    """Labels among the coordinates would push their own clusters apart."""

    def holds_labels(j: int) -> bool:
        codes = list(map(as_text, sheet.cells[:, j]))
        same_groups = len({*zip(codes, labels, strict=False)}) == len({*codes}) == len({*labels})
        coded = is_consecutive({*codes}) or list(map(_number, codes)) == list(map(_number, labels))
        return bool(LABELS.fullmatch(sheet.heading(j))) or (
            same_groups and coded and len({*codes}) > 1
        )

    if len(chosen) > 1 and (doubtful := list(filter(holds_labels, chosen))):
        raise _leave_out(sheet, chosen, doubtful, "could hold the labels")


def _number(text: str) -> str:
    return text.removesuffix(".0")


def _leave_out(sheet: Sheet, chosen: list[int], doubtful: list[int], doubt: str) -> Question:
    answers: dict[str, LabelledOptions] = {}
    for out in [doubtful, *([j] for j in doubtful[:3])]:
        if rest := [j for j in chosen if j not in out]:
            answers[f"to leave out {sheet.columns(out)}"] = {"columns": _spelled(sheet, rest)}
    answers["to keep all"] = {"columns": _spelled(sheet, chosen)}
    return Question(f"{listed(list(map(sheet.column, doubtful)))} {doubt}", answers)


def _spelled(sheet: Sheet, columns: list[int]) -> str:
    """As `--columns` reads them: 1,3-5."""
    numbers = [sheet.first_column + j for j in columns]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    return ",".join(
        f"{run[0]}-{run[-1]}" if run[1:] or str(run[0]) in (sheet.header or ()) else str(run[0])
        for run in runs
    )
