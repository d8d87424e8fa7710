"""A small replay of the five-cycle, with one step of each kind."""

from functools import cache

from gmpy2 import mpq

from tests.verifier import agents
from tests.verifier.build import CYCLE_COALITIONS, CYCLE_HINTS, cycle, number, value
from tests.verifier.forge import losses, no_clique
from tests.verifier.model import Model

FIVE = ["S1", "S2", "S3", "S4", "S5"]
TOGETHER = ["with", "G1", "w"]


def example(text, q=3):
    """Read "G1 G1 a | b" as two agents of G1 with a, and b alone."""
    clusters = [part.split() for part in text.split("|")]
    return {"q": q, "clusters": [{name: own.count(name) for name in own} for own in clusters]}


BEST = "G1 G1 c | G2 a b | G3 G3 w"
G1_WITH_W = "G1 G1 w | G2 a b | G3 G3 c"


@cache
def scenes():
    """A clustering with each pattern."""
    model = Model(cycle())
    found = {
        (agents.shape(own), agents.host_size(own, 0) > 3): own
        for own in agents.clusterings(model, 3)
    }
    vocabulary = {"anchor": "w", "coalitions": CYCLE_COALITIONS}
    return [agents.Scene(model, vocabulary, mpq(2), 3, own) for own in found.values()]


def step(name, scope, printed=None, **fields):
    covers = sum(scene.holds(scope) for scene in scenes())
    verdict = {"verdict": "repaired", "printed": printed} if printed else {"verdict": "holds"}
    return {"name": name, "covers": covers, **verdict, **fields}


def padding(text):
    """The step, with this clustering of the instance and its dummies as the counterexample."""
    whole, written = Model(cycle()), example(text)
    names = [*whole.names, "dummy1"]
    parts = [
        (names.index(name), c, own[name])
        for c, own in enumerate(written["clusters"])
        for name in sorted(own, key=names.index)
    ]
    rows = [
        [0 if i == j else 128 if 7 in (i, j) else int(whole.d[i][j]) for j, _, _ in parts[:place]]
        for place, (i, _, _) in enumerate(parts)
    ]
    split = Model(
        {"k": 4, "sites": parts, "weights": [n for *_, n in parts], "squared": False}
        | {"integer_table": {"denominator": 1, "rows": rows}}
    )
    old = losses(split, [[p for p in split.sites if parts[p][1] == c] for c in range(4)])
    printed = {"counterexample": written, "no_clique": no_clique(split, 2, old)}
    return {"name": "more clusters", "verdict": "repaired", "printed": printed}


def replayed():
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
    return value(cycle(), 2, 2, every_k=True, **CYCLE_HINTS) | {"replay": replay}
