"""Bounds on the core audit or the FJR audit of one clustering."""

from .arithmetic import Number
from .document import Record, inside, items, record, require
from .kernel import Claim, read_bounds
from .lower import Factor, check_gains, gains_by, read_coalition
from .space import Space, merge_twins
from .upper import blocking_graph, check_in_core, check_no_coalition


def check_audit(whole: Space, certificate: Record) -> Claim:
    claim = record(certificate["claim"], "claim", ("notion", "clustering", "at_least", "at_most"))
    notion = str(claim["notion"])
    at_least, at_most = read_bounds(whole, certificate, claim)
    clusters = whole.clustering(claim["clustering"])
    if "lower" in certificate:
        with inside("lower bound"):
            _check_coalition(whole, notion, at_least, clusters, certificate["lower"])
    space, merged = _merge_within(whole, clusters, certificate.get("twins", []))
    if at_most is not None:
        with inside("upper bound"):
            if notion == "core":
                upper = record(certificate["upper"], "upper", ("no_clique",))
                check_in_core(space, at_most, merged, upper["no_clique"])
            else:
                upper = record(certificate["upper"], "upper", ("levels",))
                _check_fjr(space, at_most, merged, upper["levels"])
    return Claim(notion, at_least, at_most)


def _merge_within(
    whole: Space, clusters: list[list[int]], twins: object
) -> tuple[Space, list[list[int]]]:
    """Twins in different clusters have different losses, so those must stay apart."""
    space, groups = merge_twins(whole, twins)
    label = {i: c for c, cluster in enumerate(clusters) for i in cluster}
    for group in groups:
        require(len({label[i] for i in group}) == 1, "twins are merged across clusters")
    names = ([whole.names[i] for i in cluster] for cluster in clusters)
    return space, [[space.index[name] for name in own if name in space.index] for own in names]


def _check_coalition(
    space: Space, notion: str, alpha: Factor, clusters: list[list[int]], value: object
) -> None:
    """For FJR, the largest new loss must also be α times below the least old one."""
    lower = record(value, "lower", ("coalition", "gains"))
    members = read_coalition(space, lower["coalition"], "the coalition")
    losses = space.losses(clusters)
    check_gains(space, alpha, members, losses, lower["gains"])
    if notion == "fjr":
        new, old = max(space.loss(i, members) for i in members), min(losses[i] for i in members)
        require(gains_by(space, alpha, new, old), "the coalition's FJR gain is below the bound")


def _check_fjr(space: Space, alpha: Number, clusters: list[list[int]], value: object) -> None:
    """Each range of loss levels (floor, ceiling] has one graph, and together they cover all.

    A coalition whose least old loss is in the range has only members with a loss above the
    floor, and gains more than α only if α·d < ceiling for each pair in it.
    """
    losses = space.losses(clusters)
    floor = 0
    for entry in items(value, "levels"):
        level = record(entry, "a level", ("up_to", "no_clique"))
        ceiling = losses[space.site(level["up_to"])]
        with inside(f"the level of {level['up_to']}"):
            require(floor < ceiling, "it is not above the last")
            graph = blocking_graph(space, [space.geometry.cut(alpha, ceiling)] * len(losses))
            candidates = sum(1 << i for i, loss in losses.items() if loss > floor)
            check_no_coalition(space, graph, candidates, level["no_clique"])
        floor = ceiling
    require(floor == max(losses.values()), "the levels stop short of the largest loss")
