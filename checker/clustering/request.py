"""Which methods to run for which k, and whether the options make sense for them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TypeAlias

from checker.clustering.partitions import METHODS
from checker.errors import InputError
from checker.instance import Instance

Sizes: TypeAlias = int | str | Iterable[int]

MAX_SIZES = 1000

# An option that no chosen method uses is a mistake, which silence would hide.
USED_BY: Mapping[str, Sequence[str]] = {
    "epsilon": ["dengraph"],
    "min-points": ["dengraph"],
    "noise": ["dengraph"],
    "affinity": ["spectral"],
    "gamma": ["spectral"],
    "max-cliques": ["cliques"],
    "k": list(METHODS),
    "adjacency-rows": list(METHODS),
    "labels-out": list(METHODS),
    "table-out": list(METHODS),
}


def chosen_methods(method: str | Sequence[str], points: bool) -> list[str]:
    if method == "all":  # but fjr, which solves a clique problem for each cluster
        return [name for name in METHODS if name != "fjr" and (points or name != "k-means")]
    words = method.split(",") if isinstance(method, str) else method
    names = list(dict.fromkeys(word.strip() for word in words))
    if names == ["cliques"]:
        return names
    for name in names or [""]:
        if name not in METHODS:
            raise InputError(
                f"{name!r} cannot be run here; choose among {', '.join(METHODS)}, "
                "or one of all and cliques by itself"
            )
    if "k-means" in names and not points:
        raise InputError("k-means needs points, and this is a table of distances; try k-medoids")
    return names


def require_used(options: Mapping[str, object], methods: Sequence[str]) -> None:
    for name, users in USED_BY.items():
        if options[name] is not None and not set(users) & set(methods):
            flag = "-k" if name == "k" else f"--{name}"
            raise InputError(f"{flag} does not apply to {' or '.join(methods)}")


def chosen_sizes(k: Sizes | None, methods: Sequence[str], instance: Instance) -> list[int | None]:
    """One number, a range such as 5..25, or a list of either; by default the instance's k."""
    k = instance.k if k is None else k
    if k is None:
        if methods == ["dengraph"]:
            return [None]
        raise InputError("give the number of clusters with -k, such as -k 5 or -k 5..25")
    sizes: dict[int, None] = {}
    for size in _parsed(k) if isinstance(k, str) else k if isinstance(k, Iterable) else [k]:
        if not isinstance(size, Integral):
            raise InputError(f"k must be a whole number, not {size!r}")
        instance.quota(int(size))
        sizes[int(size)] = None
        if len(sizes) > MAX_SIZES:
            raise InputError(f"a sweep takes at most {MAX_SIZES:,} values of k")
    if not sizes:
        raise InputError("the range of k is empty")
    return [*sorted(sizes)]


def is_sweep(k: Sizes | None) -> bool:
    return not k.strip().isdigit() if isinstance(k, str) else isinstance(k, Iterable)


def _parsed(text: str) -> Iterable[int]:
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,16})\s*(?:(?:\.\.|-)\s*([0-9]{1,16})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"-k takes a number, a range 5..25 or a list 2,4,8, not {text!r}")
        yield from range(int(found[1]), int(found[2] or found[1]) + 1)
