"""Read and write a clustering as one label for each agent."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from checker.errors import InputError
from checker.files import read_text, write_whole
from checker.instance import Instance

LabelSource: TypeAlias = Any
Noise: TypeAlias = Literal["singletons", "cluster", "drop"]


@dataclass(frozen=True)
class Labelling:
    """Site i of `instance` is in cluster labels[i]; clusters are numbered 0, 1, ... as they occur."""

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
    k = None
    if isinstance(source, str | os.PathLike):
        source = read_text(Path(source)).splitlines()
        if source[0].startswith("# k = "):
            k, source = int(source[0][6:]), [line.rpartition(",")[2] for line in source[2:]]
    if len(source) != len(instance.names):
        raise InputError(f"there are {len(source)} labels for {len(instance.names)} agents")
    numbers: dict[object, int] = {}
    return Labelling(instance, [numbers.setdefault(x, len(numbers)) for x in source], k)


def write_labels(path: Path, names: Sequence[str], labels: Sequence[int], k: int) -> None:
    rows = "".join(f"{name},{label}\n" for name, label in zip(names, labels, strict=True))
    write_whole(path, f"# k = {k}\nname,label\n{rows}")
