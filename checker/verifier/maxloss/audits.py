"""Bounds on the core audit or the FJR audit of one clustering."""

from collections import deque

from ..base.arithmetic import Number
from ..base.document import Record, inside, items, record, require
from ..base.space import Space, merge_twins
from ..cliques import open_goals
from .lower import Factor, check_gains, gains_by, read_coalition
from .rounded_points import Sketched, sketched
from .upper import check_no_coalition
from .value import Claim, read_bounds

MAX_GRAPH_BITS = 2**35


def check_audit(whole: Space, certificate: Record) -> Claim:
    claim = record(certificate["claim"], "claim", ("notion", "clustering", "at_least", "at_most"))
    notion = str(claim["notion"])
    at_least, at_most = read_bounds(whole, certificate, claim)
    clusters = whole.clustering(claim["clustering"])
    if "lower" in certificate:
        with inside("lower bound"):
            _check_coalition(sketched(whole), notion, at_least, clusters, certificate["lower"])
    space, merged = _merge_within(whole, clusters, certificate.get("twins", []))
    if at_most is not None:
        with inside("upper bound"):
            check = _check_core if notion == "core" else _check_fjr
            check(sketched(space), at_most, merged, certificate["upper"])
    return Claim(notion, at_least, at_most, clusters=clusters)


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
    inner = set(members)
    losses = {i: space.loss(i, cluster) for cluster in clusters for i in cluster if i in inner}
    check_gains(space, alpha, members, losses, lower["gains"])
    if notion == "fjr":
        new, old = max(space.loss(i, members) for i in members), min(losses[i] for i in members)
        require(gains_by(space, alpha, new, old), "the coalition's FJR gain is below the bound")


def _check_core(space: Sketched, alpha: Number, clusters: list[list[int]], value: object) -> None:
    losses = space.losses(clusters)
    proof = record(value, "upper", ("no_clique",))["no_clique"]
    graph, _ = _graphs(space, alpha, losses, [])
    check_no_coalition(space, graph, _above(losses, 0), proof)


def _check_fjr(space: Sketched, alpha: Number, clusters: list[list[int]], value: object) -> None:
    """A goal (candidates, cap) says that no coalition of the candidates whose least old loss is
    at most the cap gains more than α. Such a coalition would be a clique of the blocking graph
    in which α·d < cap for each pair.

    Each entry takes the oldest goal, and closes it, or else narrows its candidates and splits it
    at a site's loss: the coalition's least old loss is at most that level, or all are above it.
    """
    require(not space.family, "an FJR audit needs weights that do not depend on q")
    losses = space.losses(clusters)
    listed = items(record(value, "upper", ("levels",))["levels"], "levels")
    entries = [record(entry, "a level", ("steps",), ("split",)) for entry in listed]
    splits = {losses[space.site(entry["split"])] for entry in entries if "split" in entry}
    top = max(losses.values())
    blocking, within = _graphs(space, alpha, losses, sorted({*splits, top}))
    goals = deque([(_above(losses, 0), top)])
    for number, entry in enumerate(entries, 1):
        with inside(f"entry {number} of the levels"):
            require(len(goals) > 0, "it comes after the end of the proof")
            candidates, cap = goals.popleft()
            graph = [near & ball for near, ball in zip(blocking, within[cap], strict=True)]
            left = open_goals(graph, space.weights, candidates, space.quota, entry["steps"])
            needs = [space.quota] if "split" in entry else []
            require([need for _, need in left] == needs, "it leaves the wrong cases open")
            for candidates, _ in left:
                level = losses[space.site(entry["split"])]
                goals += [(candidates, level), (candidates & _above(losses, level), cap)]
    require(not goals, "the levels end with a case still open")


def _above(losses: dict[int, int], level: int) -> int:
    return sum(1 << site for site, loss in losses.items() if loss > level)


def _graphs(
    space: Sketched, alpha: Number, losses: dict[int, int], caps: list[int]
) -> tuple[list[int], dict[int, list[int]]]:
    """The blocking graph, where α·d is below both losses, and the pairs with α·d below each cap."""
    count = len(space.names)
    require(len(caps) * count**2 <= MAX_GRAPH_BITS, "there are too many levels")
    cuts = {loss: space.geometry.cut(alpha, loss) for loss in losses.values()}
    wanted: list[int] = []
    within: dict[int, list[int]] = {cap: [] for cap in caps}
    for site in range(count):
        levels = sorted({*caps, losses[site]})
        balls = dict(zip(levels, space.balls(site, [cuts[x] for x in levels]), strict=True))
        wanted.append(balls[losses[site]] & ~(1 << site))
        for cap in caps:
            within[cap].append(balls[cap])
    # Row i of this text holds the sites that i would join, and column i those that would join i.
    table = "".join(f"{ball:0{count}b}" for ball in reversed(wanted))
    columns = (int(table[count - 1 - site :: count], 2) for site in range(count))
    return [row & column for row, column in zip(wanted, columns, strict=True)], within
