"""Whether what a certificate says is true, whatever its evidence."""

import json
from functools import cache, lru_cache

from flint import arb
from gmpy2 import mpq

from tests.verifier import agents, orders
from tests.verifier.model import Model, polynomial, truth
from tests.verifier.replays import padded_parts
from tests.verifier.wording import statement

WHOLE = "the whole proof"
LATER = (0, 1, 2, 10**6)  # a family is tried at these distances from its first q


def falsehoods(certificate):
    if certificate["version"] > 1 and certificate["statement"] != statement(certificate):
        yield "the statement is not that of the claim"
    yield from (orders.falsehoods if "clusterings" in certificate else of_instance)(certificate)


def of_instance(certificate):
    instance, claim = certificate["instance"], certificate["claim"]
    if (field := instance.get("field")) and roots(field["polynomial"], *field["interval"]) != 1:
        yield "t is not one number"
    model = Model(instance)
    if min(map(min, model.d)) < 0:
        yield "a distance is negative"
    if claim.get("pseudometric") and not model.is_pseudometric():
        yield "it is no pseudometric"
    clusters = claim.get("clustering", [model.names])
    if sorted(name for own in clusters for name in own) != sorted(model.names):
        yield "there is no such clustering"
    for bound in (claim["at_least"], claim["at_most"]):
        exact, low, high = (model.bound([x]) for x in ("000" if bound == "inf" else bound))
        if not (model.at_most(low, exact) and model.at_most(exact, high)):
            yield f"{bound} is no enclosure"
    low, high = model.bound(claim["at_least"]), model.bound(claim["at_most"])
    for q in [model.q + later for later in (LATER if model.family else [0])]:
        if min(model.weights(q)) < 1 or -(-sum(model.weights(q)) // model.k) != q:
            yield f"there is no instance with a quota of {q}"
        alpha = truth(model, claim, q)
        if not (model.at_most(low, alpha) and model.at_most(alpha, high)):
            yield f"the truth at q = {q} is {alpha}"
    if "replay" in certificate:
        yield from Replay(certificate).falsehoods()


@cache
def roots(modulus, low, high):
    low, high = (arb(polynomial(end)[0]) for end in (low, high))
    found = [x.real for x, _ in polynomial(modulus).complex_roots() if x.imag == 0]
    return sum(not (x < low or x > high) for x in found)


@lru_cache(64)
def scenes(setting):
    """A clustering with each pattern, for an instance at one q."""
    instance, vocabulary, bound = json.loads(setting)
    model, found, short = Model(instance), {}, set()
    anchor = model.names.index(vocabulary["anchor"])
    for own in agents.clusterings(model, model.q):
        if vocabulary["twins_together"] and agents.splits_twins(model, own):
            continue
        shape, size = agents.shape(own), agents.host_size(own, anchor)
        found[shape, size > model.q] = own
        short |= {shape} if size < model.q else set()
    return {
        key: agents.Scene(model, vocabulary, mpq(bound), model.q, own, key[0] not in short)
        for key, own in found.items()
    }


@lru_cache(512)
def holding(setting, formula):
    formula = json.loads(formula)
    return frozenset(key for key, scene in scenes(setting).items() if scene.holds(formula))


class Replay:
    def __init__(self, certificate):
        self.replay, self.model = certificate["replay"], Model(certificate["instance"])
        self.bound = self.model.bound(certificate["claim"]["at_least"])
        vocabulary = {key: self.replay[key] for key in ("anchor", "coalitions", "definitions")}
        vocabulary["twins_together"] = self.replay.get("twins_together", False)
        self.setting = json.dumps([certificate["instance"], vocabulary, str(self.bound)])
        self.scopes = {WHOLE: self.where(["and"])}
        for step in self.replay["steps"]:
            self.scopes[step["name"]] = self.scope(step, step)

    def where(self, formula):
        return holding(self.setting, json.dumps(formula))

    def scope(self, step, form):
        assumed = self.where(form.get("assume", step.get("assume", ["and"])))
        return self.scopes[step.get("under", WHOLE)] & assumed

    def blocked(self, coalitions):
        return self.where(["or", *(["blocks", coalition] for coalition in coalitions)])

    def falsehoods(self):
        settled = set()
        for step in self.replay["steps"]:
            scope = self.scopes[step["name"]]
            true = list(map(self.where, step.get("show", [])))
            if "blocked_by" in step:
                true.append(self.blocked(step["blocked_by"]))
                settled |= scope
            if step["covers"] != len(scope) or not all(scope <= where for where in true):
                yield f"the step {step['name']} is false"
            if "printed" in step and not self.refutes(step, step["printed"]):
                yield f"the step {step['name']} is not refuted"
        if settled != self.scopes[WHOLE]:
            yield "the cases leave a clustering out"
        if printed := self.replay.get("padding", {}).get("printed"):
            split, clusters = padded_parts(self.model, printed["counterexample"])
            alone = {"dummy1": self.model.q} in printed["counterexample"]["clusters"]
            audit = truth(split, {"notion": "core", "clustering": clusters}, self.model.q)
            if alone or audit > self.bound:
                yield "the padding step is not refuted"

    def refutes(self, step, printed):
        if "show" in printed:
            true = self.where(printed["show"])
        elif "blocked_by" in printed:
            true = self.blocked(printed["blocked_by"])
        else:
            true = set().union(*(self.scopes[name] for name in printed["cases"]))
        names, anchor = self.model.names, self.model.names.index(self.replay["anchor"])
        own = [
            (names.index(name), c)
            for c, cluster in enumerate(printed["counterexample"]["clusters"])
            for name, count in cluster.items()
            for _ in range(count)
        ]
        pattern = agents.shape(own), agents.host_size(own, anchor) > self.model.q
        return pattern in self.scope(step, printed) - true
