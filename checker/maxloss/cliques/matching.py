"""The best bound that pairs of non-neighbours give: the linear relaxation of the clique problem.

The conflicts in a nearly compact set of points join its opposite edges, so they are close to
bipartite, and there this bound is exact. It is a maximum flow from a sending copy of each vertex to
the receiving copies of its conflicts (Nemhauser and Trotter).
"""

from collections import Counter
from dataclasses import dataclass

from checker.bitsets import as_set, members
from checker.budget import Budget
from checker.maxloss.cliques.colouring import Colouring
from checker.maxloss.cliques.graph import Graph


@dataclass(frozen=True)
class Relaxation:
    """Some heaviest clique consists of all of `certain` and part of `undecided`."""

    bound: int
    certain: int
    undecided: int


def relax(graph: Graph, candidates: int, need: int, budget: Budget) -> Colouring | Relaxation:
    """Pairs that bring the bound below `need`, or else the solved relaxation."""
    flow = _Flow(graph, candidates)
    total = graph.weigh(candidates)
    senders = members(candidates)[::-1]
    for sender in senders:
        flow.send_directly(sender)
    for sender in senders:
        while flow.supply[sender] and sender not in flow.stuck:
            budget.check()
            flow.augment(sender)
    bound = (2 * total - flow.value) // 2
    if bound < need:
        pairs = flow.pairs()
        return Colouring(bound, [list(pair) for pair in pairs], list(pairs.values()), scale=2)
    certain = as_set(flow.stuck)
    return Relaxation(bound, certain, flow.reachable & ~certain)


class _Flow:
    def __init__(self, graph: Graph, candidates: int) -> None:
        self.graph = graph
        self.value = 0
        self.supply = graph.weights.copy()
        self.room = graph.weights.copy()
        self.with_room = candidates
        self.received: dict[int, dict[int, int]] = {}
        # A search that fails has met only senders and receivers that no later path can use.
        self.stuck: set[int] = set()
        self.reachable = candidates

    def send_directly(self, sender: int) -> None:
        while self.supply[sender] and (free := self.graph.conflicts[sender] & self.with_room):
            receiver = free.bit_length() - 1
            amount = min(self.supply[sender], self.room[receiver])
            self.received.setdefault(receiver, {})[sender] = amount
            self._account(sender, receiver, amount)

    def augment(self, source: int) -> None:
        """Send more from `source` along a shortest path, if there is one."""
        conflicts, bit = self.graph.conflicts, self.graph.bit
        unseen = self.reachable
        # Each sender that is reached could give up a receiver to the sender before it.
        before = {source: (source, source)}
        queue = [source]
        for sender in queue:
            if free := conflicts[sender] & self.with_room:
                self._reroute(source, sender, free.bit_length() - 1, before)
                return
            fresh = conflicts[sender] & unseen
            unseen ^= fresh
            while fresh:
                receiver = fresh.bit_length() - 1
                fresh ^= bit[receiver]
                for rival in self.received[receiver]:
                    if rival not in before and rival not in self.stuck:
                        before[rival] = (sender, receiver)
                        queue.append(rival)
        self.stuck.update(queue)
        self.reachable = unseen

    def pairs(self) -> Counter[tuple[int, int]]:
        pairs: Counter[tuple[int, int]] = Counter()
        for receiver, senders in self.received.items():
            for sender, amount in senders.items():
                pairs[min(sender, receiver), max(sender, receiver)] += amount
        return pairs

    def _reroute(
        self, source: int, last: int, target: int, before: dict[int, tuple[int, int]]
    ) -> None:
        handovers = []
        rival = last
        while rival != source:
            sender, receiver = before[rival]
            handovers.append((sender, self.received[receiver], rival))
            rival = sender
        limits = (senders[rival] for _, senders, rival in handovers)
        amount = min(self.supply[source], self.room[target], *limits)
        for sender, senders, rival in handovers:
            senders[sender] = senders.get(sender, 0) + amount
            senders[rival] -= amount
            if not senders[rival]:
                del senders[rival]
        senders = self.received.setdefault(target, {})
        senders[last] = senders.get(last, 0) + amount
        self._account(source, target, amount)

    def _account(self, sender: int, receiver: int, amount: int) -> None:
        self.value += amount
        self.supply[sender] -= amount
        self.room[receiver] -= amount
        if not self.room[receiver]:
            self.with_room ^= self.graph.bit[receiver]
