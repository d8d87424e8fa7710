"""Lower bounds: coalitions that block, and a case tree that leaves no clustering out."""

from collections.abc import Mapping

from ..base.claim import Factor
from ..base.document import Rejected, inside, items, mapping, record, require, text
from ..base.space import Space
from .losses import losses

Coalitions = Mapping[str, list[int]]


def read_coalition(space: Space, value: object, where: str) -> list[int]:
    """A coalition has at least q agents, for every q."""
    members = space.sites(value, where)
    size = sum(space.weights[i] for i in members)
    grows = not space.family or any(space.slopes[i] for i in members)
    require(size >= space.quota, f"{where} has {size} agents, and the quota is {space.quota}")
    require(grows, f"{where} is too small for large q")
    return members


def read_coalitions(space: Space, value: object) -> Coalitions:
    return {
        text(name, "a coalition's name"): read_coalition(space, members, f"coalition {name}")
        for name, members in mapping(value, "coalitions").items()
    }


def gains_by(space: Space, alpha: Factor, new: int, old: int) -> bool:
    """The rule: old > 0 and α·new ≤ old. Without old > 0, twins would prove any α."""
    length = space.geometry.length
    return old > 0 and (new == 0 if alpha is None else alpha * length(new) <= length(old))


def check_gains(
    space: Space, alpha: Factor, new: Mapping[int, int], old: Mapping[int, int], value: object
) -> None:
    """Each member's loss in the coalition and in its cluster are as stated, and it gains α."""
    gains = record(value, "gains", {space.names[i] for i in new})
    length = space.geometry.length
    for i in new:
        with inside(f"member {space.names[i]}"):
            require(i in old, "it is in no cluster yet")
            stated = record(gains[space.names[i]], "its gain", ("new", "old"))
            for word, key in (("new", new[i]), ("old", old[i])):
                if not space.field.enclosed(stated[word], "a loss").equals(length(key)):
                    raise Rejected(f"its {word} loss is {length(key)}, not as stated")
            if not gains_by(space, alpha, new[i], old[i]):
                change = f"from {length(old[i])} to {length(new[i])}"
                raise Rejected(f"{change} is no gain of {alpha or 'inf'}")


def check_cases(
    space: Space, alpha: Factor, coalitions: Coalitions, node: object, clusters: list[list[int]]
) -> None:
    """Every clustering that extends `clusters` is blocked.

    A branch places one more site: in each cluster so far, and in a new one while there are
    fewer than k. A leaf blocks the sites placed so far, and placing more lowers no loss.
    """
    if "place" in mapping(node, "a case"):
        split = record(node, "a split", ("place", "branches"))
        site = space.site(split["place"])
        require(all(site not in c for c in clusters), f"{space.names[site]} is placed twice")
        options = placements(clusters, site, space.k)
        branches = items(split["branches"], f"the branches on {space.names[site]}", len(options))
        for branch, option in zip(branches, options, strict=True):
            check_cases(space, alpha, coalitions, branch, option)
        return
    named = [[space.names[i] for i in cluster] for cluster in clusters]
    with inside("case " + " | ".join(map(",".join, named))):
        leaf = record(node, "a leaf", ("case", "coalition", "gains"))
        require(leaf["case"] == named, "the leaf states another case")
        name = text(leaf["coalition"], "the coalition")
        require(name in coalitions, f"there is no coalition {name!r}")
        new = losses(space, [coalitions[name]])
        check_gains(space, alpha, new, losses(space, clusters), leaf["gains"])


def placements(clusters: list[list[int]], site: int, k: int) -> list[list[list[int]]]:
    joins = [[*clusters[:c], [*own, site], *clusters[c + 1 :]] for c, own in enumerate(clusters)]
    return [*joins, [*clusters, [site]]] if len(clusters) < k else joins
