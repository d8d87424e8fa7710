"""What a short proof may use of an instance: its coalitions, a far agent, and its symmetries."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, pairwise

from checker.bitsets import as_set, members
from checker.claims.short.argument import Sites
from checker.verifier.base.arithmetic import Number
from checker.verifier.base.space import Space
from checker.verifier.maxloss.lower import Coalitions, gains_by
from checker.verifier.replay.patterns import twin_groups

MAX_SYMMETRIES = 24  # with the identity; each may repeat the whole proof in the replay


class Problem:
    """The first site of each group of twins stands for the group. Sets are held as bits."""

    def __init__(self, space: Space, bound: Number, named: Coalitions) -> None:
        self.space, self.k = space, space.k
        self.twins = {group[0]: group for group in twin_groups(space)}
        self.sites = list(self.twins)
        self.named = {name: self._representatives(sites) for name, sites in named.items()}
        self.distance = [space.geometry.row(i) for i in range(len(space.names))]
        self.size = {
            i: (sum(space.weights[j] for j in group), sum(space.slopes[j] for j in group))
            for i, group in self.twins.items()
        }
        self.is_gain = cache(lambda new, old: gains_by(space, bound, new, old))
        self.listed = cache(lambda sites: tuple(members(sites)))
        self.loss = cache(self._loss)
        self.is_large = cache(self._is_large)
        self.refused_among = cache(self._refused_among)

        # A site's loss is always one of its distances.
        self.losses = {i: sorted(set(self.distance[i])) for i in self.sites}
        self.far = {
            i: {loss: as_set(j for j in self.sites if self.distance[i][j] >= loss) for loss in own}
            for i, own in self.losses.items()
        }
        self.anchor = next(filter(self._is_anchor, self.sites), None)

    @cached_property
    def coalitions(self) -> list[int]:
        """The minimal coalitions that can ever block. The named ones come first."""
        named = set(map(as_set, self.named.values()))
        usable = filter(self._can_block, self._minimal_coalitions(0, 0))
        return sorted(usable, key=lambda own: (own not in named, own.bit_count()))

    @cached_property
    def refused(self) -> dict[int, dict[int, int]]:
        """For each site and loss, the coalitions that it would not join, as bits by position."""
        return {i: {loss: self._refused(i, loss) for loss in own} for i, own in self.losses.items()}

    @cached_property
    def thresholds(self) -> dict[int, list[int]]:
        """For each site, the losses at which it would join one more coalition."""
        return {
            i: [loss for lower, loss in pairwise(own) if own[lower] != own[loss]]
            for i, own in self.refused.items()
        }

    @cached_property
    def symmetries(self) -> list[Sites]:
        return list(islice(self._relabellings({}), 1, MAX_SYMMETRIES))

    def _representatives(self, sites: Sequence[int]) -> Sites:
        """The first site of each group of twins that these meet."""
        return tuple(i for i, group in self.twins.items() if not set(group).isdisjoint(sites))

    def _loss(self, site: int, among: int) -> int:
        return max(self.distance[site][j] for j in self.listed(among))

    def _is_large(self, sites: int) -> bool:
        """Whether they have q agents, at every q."""
        sizes = [self.size[i] for i in members(sites)]
        grows = not self.space.family or any(slope for _, slope in sizes)
        return grows and sum(weight for weight, _ in sizes) >= self.space.quota

    def _is_anchor(self, site: int) -> bool:
        """A single agent so far away that any others who are with it gain by leaving it."""
        others = as_set(self.sites) ^ 1 << site
        return self.size[site] == (1, 0) and all(
            self.is_gain(self.loss(i, others), self.distance[i][site]) for i in members(others)
        )

    def _minimal_coalitions(self, chosen: int, start: int) -> Iterator[int]:
        if not self.is_large(chosen):
            for position, site in enumerate(self.sites[start:], start + 1):
                yield from self._minimal_coalitions(chosen | 1 << site, position)
        elif not any(self.is_large(chosen ^ 1 << i) for i in members(chosen)):
            yield chosen

    def _can_block(self, coalition: int) -> bool:
        sites = self.listed(coalition)
        return all(self.is_gain(self.loss(i, coalition), self.losses[i][-1]) for i in sites)

    def _refused(self, site: int, loss: int) -> int:
        return as_set(
            position
            for position, coalition in enumerate(self.coalitions)
            if coalition >> site & 1 and not self.is_gain(self.loss(site, coalition), loss)
        )

    def _refused_among(self, joined: int) -> list[int]:
        """What each site refuses, if all that is known is that these are together."""
        return [self.refused[i][self.loss(i, joined) if joined >> i & 1 else 0] for i in self.sites]

    def _relabellings(self, image: dict[int, int]) -> Iterator[Sites]:
        """Those that extend `image`, and keep sizes and distances. The identity comes first."""
        if len(image) == len(self.sites):
            yield tuple(image.get(i, i) for i in range(len(self.distance)))
            return
        i = self.sites[len(image)]
        for j in self.sites:
            kept = (self.distance[i][x] == self.distance[j][y] for x, y in image.items())
            if j not in image.values() and self.size[i] == self.size[j] and all(kept):
                yield from self._relabellings(image | {i: j})
