"""Turn a path, an array or a data frame into an instance."""

import os
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.instance import Instance, Points, Table, read_instance
from checker.readers.options import ReadOptions

Source: TypeAlias = Any


def load(source: Source, **options: Unpack[ReadOptions]) -> Instance:
    """The instance in a file, an array or a data frame."""
    if isinstance(source, Instance):
        return source
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if path.suffix == ".toml":
            return read_instance(path, options.get("settings"))
        source = np.load(path) if path.suffix == ".npy" else np.loadtxt(path, delimiter=",")
    array = np.asarray(source, dtype=float)
    names = [str(i + 1) for i in range(len(array))]
    if options.get("kind") == "table" or options.get("metric") == "precomputed":
        if (array != array.T).any():
            raise InputError("the table is not symmetric")
        table = Table(array, lambda i, j: mpq(array[i, j]), faithful=True)
        return Instance(names, [1] * len(names), table)
    columns = [list(map(mpq, column)) for column in array.T.tolist()]
    return Instance(names, [1] * len(names), Points.of(columns, options.get("standardize", False)))
