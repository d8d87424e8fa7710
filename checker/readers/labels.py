"""Read a clustering that is given as labels."""

import os
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from checker.errors import InputError, located
from checker.files import read_text
from checker.instance import Instance, Table
from checker.readers.arrays import read_npy
from checker.readers.cells import as_text, is_decimal, is_missing
from checker.readers.labelfiles import Written, from_python, from_sheet, recorded_k
from checker.readers.members import Run, match, part_name
from checker.readers.sheet import require_size, shown
from checker.readers.text import split_text
from checker.verifier.base.space import MAX_SITES
from checker.words import counted

LabelSource: TypeAlias = Any  # a path, a sequence, a series, a mapping, or lists of names
Noise: TypeAlias = Literal["singletons", "cluster", "drop"]

NOISE = "-1"

_WHOLE = re.compile(r"[-+]?[0-9]{1,30}(?:\.0*|\.[0-9]{1,30}[eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Labelling:
    """Site i of `instance` is in cluster labels[i]. Clusters are numbered 0, 1, ... as they occur.

    A site that the labels split has become several sites, at distance 0.
    """

    instance: Instance
    labels: Sequence[int]
    k: int | None = None  # as recorded with the labels
    notes: tuple[str, ...] = ()

    @property
    def clusters(self) -> int:
        return max(self.labels) + 1


def read_labels(
    source: LabelSource, instance: Instance, *, noise: Noise | None = None
) -> Labelling:
    """One label for each agent or site, in order or by name. `noise` says what -1 means."""
    if noise not in (None, *get_args(Noise)):
        raise InputError(f"noise is {' or '.join(map(repr, get_args(Noise)))}, not {noise!r}")
    instance, k = instance.at(), None
    known = set(instance.names)
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    text = read_text(path) if path and path.suffix.lower() != ".npy" else None
    with located(path) if path else nullcontext():
        if text is not None:
            k = recorded_k(text)
            written = from_sheet(split_text(text, "."), known, {len(known), instance.agents})
        else:
            written = from_python(read_npy(path) if path else source, known)
        try:
            runs, notes = match(written, _spelled(written, known), instance)
        except InputError as error:  # the notes say which columns were read
            raise InputError(". ".join([str(error), *written.notes]).removesuffix(".")) from None
        notes += _noise_notes(runs, noise)
        divided, labels = _divide(instance, runs, noise)
    return Labelling(divided, labels, k, (*written.notes, *notes))


def _spelled(written: Written, names: set[str]) -> list[str]:
    """The labels as text, in which 1, 1.0 and 1.0e+00 are one label."""
    texts, spelling = list(map(as_text, written.labels)), {}
    for text in dict.fromkeys(texts):
        if is_missing(text):
            raise InputError(
                f"{written.place(texts.index(text))}: the label is missing ({shown(text)}); "
                "an agent that is in no cluster has the label -1"
            )
        number = text.replace("−", "-")
        whole = _WHOLE.fullmatch(number) and Decimal(number) == int(Decimal(number))
        spelling[text] = str(int(Decimal(number))) if whole else text
    labels = [spelling[text] for text in texts]
    # Among numbers, a word is a slip or a spreadsheet's error, unless it is an agent's name.
    words = {label for label in spelling.values() if not is_decimal(label)}
    odd = [i for i, label in enumerate(labels) if label in words]
    if 0 < 2 * len(odd) < len(labels) and not words <= names:
        raise InputError(
            f"{written.place(odd[0])}: the label {shown(labels[odd[0]])} is not a number, "
            "though most labels are"
        )
    return labels


def _noise_notes(sites: list[list[Run]], noise: Noise | None) -> list[str]:
    count = sum(run.size for runs in sites for run in runs if run.label == NOISE)
    if not count:
        return []
    who = f"{counted(count, 'agent')} {'has' if count == 1 else 'have'} the label -1"
    if noise is None:
        raise InputError(
            f"{who}, which DBSCAN gives to noise. Say what that means here: --noise singletons "
            "(each is a cluster), --noise cluster (together they are one) or --noise drop "
            "(they are left out)"
        )
    if noise == "singletons" and count > MAX_SITES:
        raise InputError(f"{who}: more singletons than the limit of {MAX_SITES:,}")
    outcome = {
        "singletons": "each such agent is a cluster",
        "cluster": "it is taken as one cluster",
        "drop": "such agents are left out",
    }
    return [f"{who}; {outcome[noise]}."]


def _divide(
    instance: Instance, sites: list[list[Run]], noise: Noise | None
) -> tuple[Instance, list[int]]:
    """One site for the agents of each site that share a cluster."""
    numbers: dict[object, int] = {}
    origins, names, weights, labels = [], [], [], []
    for site, (name, runs) in enumerate(zip(instance.names, sites, strict=True)):
        parts: dict[object, list[Run]] = {}
        for run in runs:
            if run.label != NOISE or noise == "cluster":
                parts.setdefault(run.label, []).append(run)
            elif noise == "singletons":
                parts |= {(site, a): [Run(a, a, NOISE)] for a in range(run.first, run.last + 1)}
        for label, part in parts.items():
            origins.append(site)
            weights.append(sum(run.size for run in part))
            names.append(name if weights[-1] == instance.weights[site] else part_name(name, part))
            labels.append(numbers.setdefault(label, len(numbers)))
    if not origins:
        raise InputError("every agent has the label -1, so none is left")
    if names == list(instance.names):
        return instance, labels
    if isinstance(instance.distances, Table) and len(origins) > len(sites):
        require_size(len(origins), len(origins))
    coordinates = instance.coordinates and [instance.coordinates[i] for i in origins]
    distances = instance.distances.subset(origins)
    return replace(
        instance, names=names, weights=weights, distances=distances, coordinates=coordinates
    ), labels
