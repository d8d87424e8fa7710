"""What a replay means, worked out on one clustering of single agents at a time.

It follows docs/replays.md, and shares no code with the verifier's patterns and masks.
"""

import operator
from dataclasses import dataclass, field, replace
from itertools import product

from gmpy2 import mpq

from checker.reference import ratio
from tests.verifier.model import Model

RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}
RELATIONS |= {">=": operator.ge, ">": operator.gt}


def shares(total, k):
    if k == 1:
        return [(total,)]
    return [(first, *rest) for first in range(total + 1) for rest in shares(total - first, k - 1)]


def clusterings(model, q):
    """Every clustering into k clusters, up to swaps of twins, as (site, cluster) for each agent."""
    for counts in product(*(shares(weight, model.k) for weight in model.weights(q))):
        clusters = list(zip(*counts, strict=True))
        if all(map(any, clusters)) and clusters == sorted(clusters):
            yield [(i, c) for i in model.sites for c in range(model.k) for _ in range(counts[i][c])]


def shape(agents):
    clusters = {c for _, c in agents}
    return tuple(sorted(tuple(sorted({i for i, c in agents if c == own})) for own in clusters))


def splits_twins(model, agents):
    return any(model.d[i] == model.d[j] and c != e for (i, c), (j, e) in product(agents, agents))


def host_size(agents, anchor):
    return sum((anchor, c) in agents for _, c in agents)


@dataclass(frozen=True)
class Scene:
    model: Model
    replay: dict
    bound: mpq
    q: int
    agents: list
    full: bool = False  # this speaks of other clusterings too, so the caller works it out
    variables: dict = field(default_factory=dict)

    def where(self, test):
        return {a for a, (site, cluster) in enumerate(self.agents) if test(site, cluster)}

    def d(self, a, b):
        return self.model.d[self.agents[a][0]][self.agents[b][0]]

    def mates(self, members):
        met = {self.agents[a][1] for a in members}
        return self.where(lambda _, cluster: cluster in met)

    def loss(self, a, among=None):
        return max((self.d(a, b) for b in (self.mates({a}) if among is None else among)), default=0)

    def set(self, written):
        match written:
            case str() if written in self.variables:
                return self.variables[written]
            case str():
                sites = self.model.indices(self.replay["coalitions"].get(written, [written]))
                return self.where(lambda site, _: site in sites)
            case ["agents"]:
                return set(range(len(self.agents)))
            case ["cluster", members]:
                return self.mates(self.set(members))
            case ["host"]:
                return self.mates(self.set(self.replay["anchor"]))
            case ["guests"]:
                return self.set(["host"]) - self.set(self.replay["anchor"])
            case ["union", *operands]:
                return set().union(*map(self.set, operands))
            case ["minus", kept, removed]:
                return self.set(kept) - self.set(removed)
        raise ValueError(written)

    def values(self, term, alpha):
        match term:
            case ["number", *number]:
                return {self.model.bound(number)}
            case ["alpha"]:
                return {alpha}
            case ["loss", members, *among]:
                return {self.loss(a, *map(self.set, among)) for a in self.set(members)}
            case ["d", first, second]:
                return {self.d(a, b) for a, b in product(self.set(first), self.set(second))}
            case ["times", s, t]:
                return {x * y for x, y in product(self.values(s, alpha), self.values(t, alpha))}
        raise ValueError(term)

    def holds(self, formula):
        match formula:
            case ["and", *operands]:
                return all(map(self.holds, operands))
            case ["or", *operands]:
                return any(map(self.holds, operands))
            case ["not", operand]:
                return not self.holds(operand)
            case ["implies", premise, conclusion]:
                return not self.holds(premise) or self.holds(conclusion)
            case ["every" | "some" as quantifier, name, among, body]:
                parts = {self.agents[a] for a in self.set(among)}
                bound = ({name: self.where(lambda *own, p=part: own == p)} for part in parts)
                truths = (replace(self, variables=self.variables | b).holds(body) for b in bound)
                return all(truths) if quantifier == "every" else any(truths)
            case [relation, s, t] if relation in RELATIONS:
                alphas = (1, (1 + self.bound) / 2, self.bound - mpq(1, 2**64))
                pairs = (p for x in alphas for p in product(self.values(s, x), self.values(t, x)))
                return all(RELATIONS[relation](*pair) for pair in pairs)
            case ["with", first, second]:
                return bool(self.mates(self.set(first)) & self.set(second))
            case ["within", inner, outer]:
                return self.set(inner) <= self.set(outer)
            case ["crowded"]:
                return len(self.set(["host"])) > self.q
            case ["full"]:
                return self.full
            case ["blocks", coalition]:
                members = self.set(coalition)
                gains = (ratio(self.loss(a), self.loss(a, members)) for a in members)
                return len(members) >= self.q and min(gains) >= self.bound
            case ["moved", among, body]:
                ends = list(self.moves(self.set(among) & self.set(["host"])))
                everyone = self.set(["agents"])
                return bool(ends) and all(
                    all(end.loss(a) <= self.loss(a) for a in everyone) and end.holds(body)
                    for end in ends
                )
        name, *arguments = formula
        (definition,) = (d for d in self.replay["definitions"] if d["name"] == name)
        variables = dict(zip(definition["of"], map(self.set, arguments), strict=True))
        return replace(self, variables=variables).holds(definition["means"])

    def moves(self, movers):
        """Each way for the movers to join twins in other clusters."""
        parts = sorted({self.agents[a] for a in movers})
        homes = [{own for own in self.agents if own[0] == p[0] and own != p} for p in parts]
        for chosen in product(*homes) if parts else []:
            new = dict(zip(parts, chosen, strict=True))
            yield replace(self, agents=[new.get(own, own) for own in self.agents], variables={})
