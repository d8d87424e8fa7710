"""A small replay of the five-cycle, with one step of each kind."""

from copy import copy
from functools import cache

from gmpy2 import mpq

from tests.verifier import agents
from tests.verifier.build import CYCLE_COALITIONS, CYCLE_HINTS, changed, cycle, number, value
from tests.verifier.forge import losses, no_clique
from tests.verifier.model import Model, polynomial

FIVE = ["S1", "S2", "S3", "S4", "S5"]
TOGETHER = ["with", "G1", "w"]


def example(text, q=3):
    """Read "G1 G1 a | b" as two agents of G1 with a, and b alone."""
    clusters = [part.split() for part in text.split("|")]
    return {"q": q, "clusters": [{name: own.count(name) for name in own} for own in clusters]}


BEST = "G1 G1 c | G2 a b | G3 G3 w"
G1_WITH_W = "G1 G1 w | G2 a b | G3 G3 c"


@cache
def scenes(together=False):
    """A clustering with each pattern, or with each that keeps twins together."""
    model = Model(cycle())
    found = {
        (agents.shape(own), agents.host_size(own, 0) > 3): own
        for own in agents.clusterings(model, 3)
        if not (together and agents.splits_twins(model, own))
    }
    vocabulary = {"anchor": "w", "coalitions": CYCLE_COALITIONS}
    return [agents.Scene(model, vocabulary, mpq(2), 3, own) for own in found.values()]


def step(name, scope, printed=None, together=False, **fields):
    covers = sum(scene.holds(scope) for scene in scenes(together))
    verdict = {"verdict": "repaired", "printed": printed} if printed else {"verdict": "holds"}
    return {"name": name, "covers": covers, **verdict, **fields}


def padded_parts(whole, written):
    """The instance with dummies and a site for each part of a counterexample, and its clusters."""
    names, far = [*whole.names, "dummy1"], max(map(max, whole.d))
    parts = [
        (names.index(name), c, own[name])
        for c, own in enumerate(written["clusters"])
        for name in sorted(own, key=names.index)
    ]
    split = copy(whole)
    split.k, split.names, split.sites = whole.k + 1, parts, range(len(parts))
    split.affine = [polynomial(str(count)) for *_, count in parts]
    d = [*([*row, far] for row in whole.d), [far] * len(whole.d) + [0]]
    split.d = [[d[i][j] for j, *_ in parts] for i, *_ in parts]
    return split, [[part for part in parts if part[1] == c] for c in range(split.k)]


def padding(text):
    """The step, with this clustering of the instance and its dummies as the counterexample."""
    split, clusters = padded_parts(Model(cycle()), example(text))
    proof = no_clique(split, 2, losses(split, map(split.indices, clusters)))
    printed = {"counterexample": example(text), "no_clique": proof}
    return {"name": "more clusters", "verdict": "repaired", "printed": printed}


def replayed():
    """In version 1, whose padding step may have a printed form."""
    roomy, apart = ["not", ["crowded"]], ["not", TOGETHER]
    steps = [
        step("facts", ["and"], show=[["and"], ["=", ["d", "G1", "a"], ["number", *number(2)]]]),
        step("crowded", ["crowded"], assume=["crowded"], blocked_by=[["guests"]]),
        step(
            "roomy",
            roomy,
            {"cases": ["together"], "counterexample": example(BEST)},
            assume=roomy,
            free_text={"note": ["At most q agents are with w."]},
        ),
        step(
            "together",
            ["and", roomy, TOGETHER],
            {"blocked_by": ["S5"], "counterexample": example(G1_WITH_W)},
            under="roomy",
            assume=TOGETHER,
            blocked_by=FIVE,
        ),
        step(
            "apart",
            ["and", roomy, apart],
            {"assume": ["and"], "show": apart, "counterexample": example(G1_WITH_W)},
            under="roomy",
            assume=apart,
            show=[apart, roomy],
            blocked_by=FIVE,
        ),
        step("remark", roomy, under="roomy"),
    ]
    replay = {
        "anchor": "w",
        "coalitions": {name: CYCLE_COALITIONS[name] for name in FIVE},
        "definitions": [],
        "steps": steps,
        "padding": padding("G1 G1 c | G2 a b | G3 G3 w dummy1 | dummy1 dummy1"),
    }
    first_version = changed(value(cycle(), 2, 2, every_k=True, **CYCLE_HINTS), {"version": 1})
    return first_version | {"replay": replay}


def with_twins_together():
    """Its cases leave out the clusterings that split G1, and its first statement fails there."""
    whole = ["every", "i", "G1", ["within", "G1", ["cluster", "i"]]]
    roomy = ["and", ["not", ["crowded"]], whole]
    printed = {"blocked_by": ["S5"], "counterexample": example(G1_WITH_W)}
    steps = [
        step("facts", ["and"], together=True, show=[whole]),
        step("crowded", ["crowded"], together=True, assume=["crowded"], blocked_by=[["guests"]]),
        step("roomy", roomy, printed, together=True, assume=roomy, blocked_by=FIVE),
    ]
    replay = {
        "twins_together": True,
        "anchor": "w",
        "coalitions": {name: CYCLE_COALITIONS[name] for name in FIVE},
        "definitions": [],
        "steps": steps,
        "padding": {"name": "more clusters", "verdict": "holds"},
    }
    return value(cycle(), 2, 2, every_k=True, **CYCLE_HINTS) | {"replay": replay}
