"""Change valid certificates. Whatever the verifier still accepts must be true.

CORECHECK_FUZZ sets the number of certificates. With `pytest -rP`, each batch prints its tally.
"""

import json
import os
import random
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product
from math import inf
from pathlib import Path

import numpy as np
import pytest

import checker
from checker import reference
from checker.verifier import Rejected, verify_text
from tests.verifier import build, changes, orders
from tests.verifier.build import CYCLE_DISTANCES, CYCLE_FAMILY, CYCLE_HINTS, ROOT_TWO, cycle, value
from tests.verifier.judge import falsehoods
from tests.verifier.model import Model, core_value, truth
from tests.verifier.replays import replayed, with_twins_together
from tests.verifier.wording import restated

COUNT = int(os.environ.get("CORECHECK_FUZZ", "1500"))
BATCHES = 4
BUNDLED = Path(__file__).parents[2] / "proofs" / "certificates"
DEEP = ("lower bound: ", "upper bound: ", "pseudometric: ", "replay: ", "step ")


def random_table(rng, n):
    """Seldom a metric, and with ties and zeros."""
    lower = np.tril([rng.choices([0, 1, 2, 3, 4, 6, 9, 12], k=n) for _ in range(n)], -1)
    return lower + lower.T


def random_points(rng, n):
    """With twins, or else with distances that differ only in their last digits."""
    scale = rng.choice([1, 1, 10**12])
    rows = [[rng.randint(0, 3), rng.randint(0, 1)] for _ in range(n)]
    return np.array([[x * scale + rng.randint(0, 2) * (scale > 1) for x in row] for row in rows])


def produced(rng):
    """What corecheck itself writes."""
    seeds = {"core": [], "fjr": [], "value": []}
    kinds = [(random_table, "precomputed"), (random_points, "euclidean")]
    for (make, metric), n, k in product(kinds, (4, 5, 6, 7), (2, 3, 3)):
        data, labels = make(rng, n), rng.sample([i % k for i in range(n)], n)
        for notion in ("core", "fjr"):
            seeds[notion].append(checker.audit(data, labels, notion=notion, metric=metric))
        seeds["value"].append(checker.core_value(data, k, metric=metric))
    model, agents = Model(cycle()), [0, 1, 2, 2, 3, 3, 4, 5, 6]
    single_agents = np.array([[int(model.d[i][j]) for j in agents] for i in agents])
    seeds["empty core"] = [checker.core_value(single_agents, 3, metric="precomputed")]
    return {kind: [result.certificate() for result in own] for kind, own in seeds.items()}


def exact_audit(instance, clustering, notion="core"):
    """With the ratio of two distances that is the audit as both bounds."""
    model = Model(instance)
    alpha = truth(model, {"notion": notion, "clustering": build.sets(clustering)}, model.q)
    exact = "inf" if alpha == inf else model.exactly(alpha)[0]
    return build.audit(instance, clustering, exact, exact, notion)


def forged(rng):
    """Weights, families, number fields and flat triangles, on few sites."""
    seeds = {"family": [], "field": [], "metric": []}
    for _ in range(8):
        flat = build.line(2, rng.choices(range(9), k=4))
        seeds["metric"].append(value(flat, pseudometric=True))
    for _ in range(40):
        weights = rng.sample(["q - 2", "q - 1", "1", "1", rng.choice("01") + "*q + 1"], 5)
        slopes = 2 + ("1*q + 1" in weights)
        instance = build.line(slopes, rng.choices(range(9), k=5), q_from=3, weights=weights)
        if build.is_accepted(seed := exact_audit(instance, "a b | c d e")):
            seeds["family"].append(seed)
    for notion in ("core", "fjr") * 4:
        rows = [rng.choices(["0", "1", "t", "2 - t", "-t"], k=2) for _ in range(4)]
        pairs = {
            pair: rng.choice(["1", "t", "2", "1 + t"]) for pair in ("a b", "a d", "b c", "c d")
        }
        for instance in (build.points(2, rows), build.table(2, "a b c d", pairs, far="2*t")):
            instance |= {"field": ROOT_TWO, "weights": rng.choices([1, 2], k=4)}
            seeds["field"].append(exact_audit(instance, "a c | b d", notion))
    return seeds


def bundled(name):
    certificate = json.loads((BUNDLED / f"{name}.json").read_text(encoding="utf-8"))
    return {key: part for key, part in certificate.items() if key != "replay"}


# How often each kind of seed is drawn. The large ones take longest.
SHARES = {"core": 20, "fjr": 20, "value": 12, "family": 14, "field": 12, "empty core": 5}
SHARES |= {"metric": 4, "cases": 7, "clauses": 7, "bundled": 1, "replay": 3, "every instance": 5}


@cache
def seeds():
    rng = random.Random(0)
    in_a_field = {pair: f"{d}*t" for pair, d in CYCLE_DISTANCES.items()}
    cycles = [
        cycle(),
        cycle(**CYCLE_FAMILY),
        build.table(3, build.CYCLE_SITES, in_a_field, "64*t", field=ROOT_TWO, **CYCLE_FAMILY),
    ]
    found = produced(rng) | forged(rng)
    for by in ("cases", "clauses"):
        found[by] = [value(instance, 2, 2, by=by, **CYCLE_HINTS) for instance in cycles]
    found |= {"bundled": [bundled("theorem-1"), bundled("plane-9")], "replay": [replayed()]}
    found["replay"].append(with_twins_together())
    sizes = [(3, 3), (4, 1), (4, 2), (5, 2), (5, 3), (6, 2), (7, 3)]
    found["every instance"] = [orders.produced(*size) for size in sizes]
    return {kind: list(map(json.dumps, found[kind])) for kind in SHARES}


def apply_one(options, certificate, rng):
    for change in rng.sample(options, len(options)):
        with suppress(LookupError):  # this certificate has no such part
            change(certificate, rng)
            return


def fuzzed(seed, rng):
    certificate = json.loads(seed)
    of_meaning, of_form = rng.choice(
        [(1, 0), (1, 0), (2, 0), (3, 0), (1, 1), (1, 1), (0, 1), (0, 2)]
    )
    # A change can leave too little sense for the next one, or for a repair. The result is still
    # a certificate to try, and the tally shows that most are not of that kind.
    with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        for _ in range(of_meaning):
            apply_one(changes.OF_MEANING, certificate, rng)
        if of_meaning and "instance" in certificate:
            rng.choice(changes.REPAIRS)(certificate)
        if rng.random() < 0.9:
            certificate = restated(certificate)
        for _ in range(of_form):
            apply_one(changes.OF_FORM, certificate, rng)
    return json.dumps(certificate)


def trial(number):
    """The kind of seed, and the changed certificate. Each number gives the same one every time."""
    rng = random.Random(number)
    (kind,) = rng.choices(list(SHARES), list(SHARES.values()))
    seed = rng.choice(seeds()[kind])
    return kind, next(source for _ in range(100) if (source := fuzzed(seed, rng)) != seed)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_whatever_is_accepted_is_true(batch):
    tally, kinds = Counter(), Counter()
    for number in range(batch, COUNT, BATCHES):
        kind, source = trial(number)
        try:
            verify_text(source)
        except Rejected as error:
            tally[
                "rejected for its evidence" if str(error).startswith(DEEP) else "rejected early"
            ] += 1
        except Exception as error:
            raise AssertionError(f"trial({number}) is neither accepted nor rejected") from error
        else:
            assert next(falsehoods(json.loads(source)), None) is None, f"trial({number})"
            tally["accepted"] += 1
            kinds[kind] += 1
    print(dict(tally), "accepted:", dict(kinds))
    assert min(tally["accepted"], tally["rejected for its evidence"]) > tally.total() / 8


@pytest.mark.parametrize("kind", SHARES)
def test_the_seeds_are_valid_and_true(kind):
    assert seeds()[kind]
    for source in seeds()[kind]:
        assert list(falsehoods(verify_text(source).certificate)) == []


def test_the_judge_finds_a_false_claim():
    for edits, reason in [
        ({"claim.at_least": build.number("2.001")}, "the truth at q = 3 is 2"),
        ({"claim.at_most": build.number("1.999")}, "the truth at q = 3 is 2"),
        ({"claim.pseudometric": True}, "it is no pseudometric"),
        ({"replay.steps.1": build.GONE}, "the cases leave a clustering out"),
        ({"replay.steps.0.show": [["crowded"]]}, "the step facts is false"),
    ]:
        assert next(falsehoods(build.changed(replayed(), edits))) == reason
    too_few = build.changed(orders.produced(6, 2), {"clusterings": [[0, 0, 0, 1, 1, 1]]})
    assert next(falsehoods(too_few)).startswith("no listed clustering is in the core")
    misstated = build.changed(value(cycle()), {"statement": "The core is empty."})
    assert list(falsehoods(misstated)) == ["the statement is not that of the claim"]


def test_the_quick_brute_force_agrees_with_algorithm_1():
    rng, model = random.Random(0), Model(cycle())
    for n, k in product((4, 5, 6), (2, 3)):
        d = tuple(map(tuple, random_table(rng, n).tolist()))
        assert core_value(d, (1,) * n, k) == reference.core_value(d, k)
    # Those values are all 1. With the quota of nine agents, the five-cycle's is not.
    d = tuple(
        tuple(model.d[i][j] for j in (0, 1, 2, 2, 3, 3, 4, 5, 6))
        for i in (0, 1, 2, 2, 3, 3, 4, 5, 6)
    )
    audits = [
        reference.core_check(d, own) for own in rng.sample(list(reference.clusterings(9, 3)), 20)
    ]
    best = reference.core_check(d, [[1, 2, 3], [6, 7, 8], [0, 4, 5]])
    assert core_value(d, (1,) * 9, 3) == best == 2 <= min(audits)
