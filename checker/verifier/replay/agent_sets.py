"""Sets of agents and their losses, in all patterns at once.

Bit p of a mask stands for pattern p. A part (site, c) is the site's agents in cluster c, and a
set of agents gives, for each part, the mask of the patterns in which the set has that part.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from ..base.space import Space
from .patterns import Pattern

Mask = int
Part = tuple[int, int]
Agents = dict[Part, Mask]


def any_of(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


def mask_of(truths: Iterable[bool]) -> Mask:
    digits = bytes(truths).translate(bytes.maketrans(b"\0\1", b"01"))
    return int(b"0" + digits[::-1], 2)


def joined(sets: Iterable[Agents]) -> Agents:
    union: Agents = defaultdict(int)
    for agents in sets:
        for part, mask in agents.items():
            union[part] |= mask
    return dict(union)


def without(agents: Agents, removed: Agents) -> Agents:
    return {part: mask & ~removed.get(part, 0) for part, mask in agents.items()}


def nonempty(agents: Agents) -> Mask:
    """The patterns in which the set is not empty."""
    return any_of(agents.values())


@dataclass(frozen=True)
class Clusterings:
    """One clustering for each pattern, given by the parts that it has."""

    space: Space
    everyone: Agents

    @staticmethod
    def of(space: Space, patterns: Sequence[Pattern]) -> "Clusterings":
        numbered = [[pattern.clusters[c] for pattern in patterns] for c in range(space.k)]
        parts = [(site, c) for site in range(len(space.names)) for c in range(space.k)]
        return Clusterings(
            space, {(i, c): mask_of([i in own for own in numbered[c]]) for i, c in parts}
        )

    def sites(self, sites: Iterable[int]) -> Agents:
        return {(i, c): self.everyone[i, c] for i in sites for c in range(self.space.k)}

    def clusters_of(self, agents: Agents) -> Agents:
        """Everyone who shares a cluster with a member."""
        met = [any_of(m for (_, c), m in agents.items() if c == own) for own in range(self.space.k)]
        return {(site, c): mask & met[c] for (site, c), mask in self.everyone.items()}

    def loss(self, part: Part, among: Agents | None = None) -> dict[int, Mask]:
        """The part's loss in its cluster, or `among` others: each value, with its patterns."""
        site, own = part
        if among is None:
            among = {(i, c): mask for (i, c), mask in self.everyone.items() if c == own}
        row = self.space.geometry.row(site)
        losses: dict[int, Mask] = defaultdict(int)
        undecided = self.everyone[part]
        for other in sorted(among, key=lambda other: -row[other[0]]):
            losses[row[other[0]]] |= undecided & among[other]
            undecided &= ~among[other]
        losses[0] |= undecided
        return {key: mask for key, mask in losses.items() if mask}

    def after_moving(self, movers: Agents) -> tuple["Clusterings", Mask]:
        """The clusterings once the movers join their twins, and those in which no loss rises.

        No cluster gains a site, so only the movers' own losses can rise.
        """
        after = Clusterings(self.space, without(self.everyone, movers))
        harmless = nonempty(movers)
        for mover, moves in movers.items():
            twins = after.sites([mover[0]])
            harmless &= ~moves | nonempty(twins)
            for twin in twins:
                for new, there in after.loss(twin).items():
                    lower = any_of(mask for old, mask in self.loss(mover).items() if old < new)
                    harmless &= ~(moves & there & lower)
        return after, harmless
