"""The keywords that say how to read data. Each mirrors a flag."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

Kind: TypeAlias = Literal["table", "points", "graph"]
Columns: TypeAlias = str | int | Sequence[str | int]


class ReadOptions(TypedDict, total=False):
    kind: Kind | None  # --as
    metric: Literal["euclidean", "precomputed"] | None  # scikit-learn's words for two kinds
    columns: Columns | None
    standardize: bool
    names: str | int | None
    header: bool | None
    decimal: Literal[".", ","] | None
    settings: Mapping[str, object] | None  # --set
