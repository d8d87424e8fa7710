"""The instance with more clusters, and a group of dummies for each.

The verifier needs it only for version 1, in which the padding step may have a printed form.
"""

from dataclasses import replace

from ..base.arithmetic import Number
from ..base.document import record, require
from ..base.space import Space
from ..maxloss.upper import check_in_core
from .patterns import Counts, read_counts


def dummy(number: int) -> str:
    return f"dummy{number}"


def padded(space: Space, groups: int = 1) -> Space:
    """Add groups of q twins, each as far from everyone else as the diameter."""
    n, row = len(space.names), space.geometry.row
    far = max(max(row(i)) for i in range(n))
    dummies = [dummy(number) for number in range(1, groups + 1)]
    require(far > 0 and not set(dummies) & set(space.names), "the instance cannot be padded")

    def padded_row(i: int) -> list[int]:
        return [*row(i), *[far] * groups] if i < n else [far * (i != j) for j in range(n + groups)]

    return replace(
        space,
        names=[*space.names, *dummies],
        weights=space.weights + [space.quota] * groups,
        slopes=space.slopes + [int(space.family)] * groups,
        k=space.k + groups,
        geometry=replace(space.geometry, row=padded_row),
    )


def split_sites(space: Space, q: int, counts: Counts) -> tuple[Space, list[list[int]]]:
    """The instance at one q with a site for each part of a clustering, and that clustering."""
    parts = [(site, c) for c, own in enumerate(counts) for site in sorted(own)]
    rows = [[space.geometry.row(i)[j] for j, _ in parts] for i, _ in parts]
    split = replace(
        space,
        names=[space.names[site] for site, _ in parts],
        weights=[counts[c][site] for site, c in parts],
        slopes=[0] * len(parts),
        quota=q,
        geometry=replace(space.geometry, row=rows.__getitem__),
    )
    return split, [[p for p, (_, c) in enumerate(parts) if c == own] for own in range(len(counts))]


def stand_alone(counts: Counts, dummies: int) -> bool:
    return [list(own) for own in counts if dummies in own] == [[dummies]]


def check_printed_padding(space: Space, bound: Number, value: object) -> None:
    """A clustering attains the bound, although the dummies are no cluster of their own in it."""
    printed = record(value, "printed", ("counterexample", "no_clique"))
    larger = padded(space)
    q, counts = read_counts(larger, printed["counterexample"])
    require(not stand_alone(counts, len(space.names)), "the dummies do stand alone")
    split, clusters = split_sites(larger, q, counts)
    check_in_core(split, bound, clusters, printed["no_clique"])
