"""Small certificates, and ways to spoil them."""

import json
import re
from itertools import combinations

import pytest

from checker.verifier import Rejected, verify_text
from checker.verifier.base.space import read_space
from tests.verifier.forge import forged
from tests.verifier.wording import restated

GONE = object()

ROOT_TWO = {"polynomial": "t^2 - 2", "interval": ["1.4", "1.5"]}


def number(exact):
    if exact == "inf":
        return exact
    return [exact, "-1000", "1000"] if "t" in str(exact) else [str(exact)] * 3


def sets(text):
    """Read "a b | c" as [["a", "b"], ["c"]]."""
    return [part.split() for part in text.split("|")]


def table(k, sites, distances, far=None, **fields):
    """`distances` has keys such as "a b". Pairs that it does not list are `far` apart."""
    given = {frozenset(pair.split()): distance for pair, distance in distances.items()}
    names = sites.split()
    entries = [[a, b, number(given.get(frozenset((a, b)), far))] for a, b in combinations(names, 2)]
    return {"k": k, "sites": names, "squared": False, "distances": entries, **fields}


def line(k, places, **fields):
    """Sites a, b, c, ... at these places on a line."""
    at = dict(zip("abcdefghijklmnopqrstuvwxyz", places, strict=False))
    distances = {f"{a} {b}": abs(at[a] - at[b]) for a, b in combinations(at, 2)}
    return table(k, " ".join(at), distances, **fields)


def points(k, rows, **fields):
    names = list("abcdefghijklmnopqrstuvwxyz"[: len(rows)])
    entries = [[name, *map(number, row)] for name, row in zip(names, rows, strict=True)]
    return {"k": k, "sites": names, "squared": True, "points": entries, **fields}


def integer_points(k, rows, factors=None, **fields):
    data = {"column_weights": factors or ["1"] * len(rows[0]), "rows": rows}
    names = list("abcdefghijklmnopqrstuvwxyz"[: len(rows)])
    return {"k": k, "sites": names, "squared": True, "integer_points": data, **fields}


def integer_table(k, rows, denominator=1, **fields):
    data = {"denominator": denominator, "rows": rows}
    names = list("abcdefghijklmnopqrstuvwxyz"[: len(rows)])
    return {"k": k, "sites": names, "squared": False, "integer_table": data, **fields}


def audit(instance, clustering, at_least=1, at_most="inf", notion="core", twins=()):
    bounds = {"at_least": number(at_least), "at_most": number(at_most)}
    return forged(instance, {"notion": notion, "clustering": sets(clustering), **bounds}, twins)


def value(instance, at_least=1, at_most="inf", pseudometric=False, every_k=False, **hints):
    bounds = {"at_least": number(at_least), "at_most": number(at_most)}
    claim = {"notion": "value", **bounds, "pseudometric": pseudometric, "every_k": every_k}
    return forged(instance, claim, **hints)


# The five-cycle of Bredereck, Deltl, Kellerhals and Peters with a ratio of 2 in place of 2^(1/5),
# so that it is no metric and its core value is 2.
CYCLE_SITES = "w c G1 G3 b G2 a"
CYCLE_DISTANCES = {"G2 a": 1, "a b": 1, "G1 a": 2, "G1 c": 4, "G3 c": 8, "G3 b": 16, "G2 b": 32}
CYCLE_DISTANCES |= {f"w {site}": 128 for site in CYCLE_SITES.split()[1:]}
CYCLE_FAMILY = {"q_from": 3, "weights": ["1", "1", "q - 1", "q - 1", "1", "q - 2", "1"]}
CYCLE_COALITIONS = {
    "S1": ["G1", "a"],
    "S2": ["G1", "c"],
    "S3": ["G2", "a", "b"],
    "S4": ["G3", "b"],
    "S5": ["G3", "c"],
    "T1": ["G2", "G3"],
    "T2": ["G1", "G3"],
    "T3": ["G1", "G2"],
    "T4": ["G1", "b"],
    "T5": ["G2", "b", "c"],
}
CYCLE_CLUSTERING = sets("G1 c | G2 a b | G3 w")
CYCLE_HINTS = {"coalitions": CYCLE_COALITIONS, "clustering": CYCLE_CLUSTERING}


def cycle(distances=(), **fields):
    fields = {"weights": [1, 1, 2, 2, 1, 1, 1], **fields}
    return table(3, CYCLE_SITES, {**CYCLE_DISTANCES, **dict(distances)}, far=64, **fields)


def changed(document, edits):
    """A copy with each path, such as "lower.coalition.0", set to its value or else `GONE`.

    A certificate's statement follows the changes, unless it is changed itself.
    """
    document = json.loads(json.dumps(document))
    for path, new in edits.items():
        node = document
        *above, last = (int(key) if re.fullmatch(r"-?\d+", key) else key for key in path.split("."))
        for key in above:
            node = node[key]
        if new is GONE:
            del node[last]
        else:
            node[last] = new
    return restated(document) if "statement" in document and "statement" not in edits else document


def verified(certificate):
    return verify_text(json.dumps(certificate))


def space_of(instance):
    return read_space(instance)


def rejection(reason):
    return pytest.raises(Rejected, match=re.escape(reason))


def rejects(certificate, reason):
    with rejection(reason):
        verified(certificate)


def is_accepted(certificate):
    try:
        verified(certificate)
    except Rejected:
        return False
    return True


def each(names, cases):
    """One named test for each entry of a dictionary."""
    return pytest.mark.parametrize(names, cases.values(), ids=cases)
