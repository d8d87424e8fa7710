"""Certificates of a user's own, one for each way in which a claim or an instance can differ."""

import json
from dataclasses import dataclass

import checker
from checker.certificate import checked
from tests.support import CERTIFICATES

# The paper's gadget in whole numbers. Raising d(b, c) breaks a triangle, and keeps the value.
SITES = ["G1", "G2", "G3", "a", "b", "c", "w"]
TABLE = [
    [0, 215, 284, 115, 215, 132, 500],
    [215, 0, 374, 100, 200, 252, 500],
    [284, 374, 0, 274, 174, 152, 500],
    [115, 100, 274, 0, 100, 247, 500],
    [215, 200, 174, 100, 0, 326, 500],
    [132, 252, 152, 247, 326, 0, 500],
    [500, 500, 500, 500, 500, 500, 0],
]
WEIGHTS = [2, 1, 2, 1, 1, 1, 1]
NEARLY = "1.148698354997035006798626946777927589443850889"  # 2^(1/5), rounded down
ODD_NAMES = ["-/ #exit", "/- a", 'say "x"', "back\\slash", "α → β", "end", "theorem no : False"]


def toml(weights=WEIGHTS, names=SITES, entry=lambda d: d, k=3):
    names = [json.dumps(name) for name in names]
    rows = (json.dumps([entry(d) for d in row]) for row in TABLE)
    return "\n".join(
        [
            f"k = {k}\n[sites]",
            *(f"{name} = {json.dumps(w)}" for name, w in zip(names, weights, strict=True)),
            "[distances]",
            *(f"{name} = {row}" for name, row in zip(names, rows, strict=True)),
        ]
    )


def solved(folder, text, suffix=".toml", **options):
    path = folder / f"instance{suffix}"
    path.write_text(text)
    return json.loads(json.dumps(dict(checker.core_value(path, **options).certificate())))


def bundled(name):
    return without(json.loads((CERTIFICATES / f"{name}.json").read_text()), "replay")


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def claiming(document, **claim):
    bounds = {
        end: [claim[end]] * 3 for end in ("at_least", "at_most") if claim.get(end, "inf") != "inf"
    }
    return document | {"claim": document["claim"] | claim | bounds}


def save(document, path):
    path.write_text(json.dumps(dict(checked(without(document, "statement")))))
    return path


def reducible_field():
    """−(t⁵ − 2)(t − 1)/3 falls through its root, and its wide interval must be narrowed."""
    document = claiming(bundled("theorem-1"), at_least=NEARLY, at_most="6/5")
    polynomial = "-1/3*t^6 + 1/3*t^5 + 2/3*t - 2/3"
    document["instance"]["field"] = {"polynomial": polynomial, "interval": ["1.14", "23/20"]}
    return document


def branching_cliques():
    document = bundled("theorem-2")
    (colours,) = document["upper"]["no_clique"]["size"]
    halved = colours | {"amounts": [2] * len(colours["colours"].split("|")), "scale": 2}
    document["upper"]["no_clique"]["size"] = [{"branch": 6}, {"colours": ""}, halved]
    return document


def uneven_family(folder):
    """n = 3q − 1. The larger q are not needed to find the proof."""
    document = claiming(solved(folder, toml([4, 2, 4, 2, 2, 2, 1])), every_k=True)
    weights = ["q - 2", "q - 4", "q - 2", "2", "2", "2", "1"]
    document["instance"] |= {"q_from": 6, "weights": weights}
    document["upper"]["no_clique"]["growth"] = [{"colours": "0 1 2"}]
    return document


def twins(folder):
    """33 single agents, which the certificate stores as an integer table and merges."""
    sites = [i for i, weight in enumerate([10, 9, 10, 1, 1, 1, 1]) for _ in range(weight)]
    rows = (f"x{agent} = {[TABLE[i][j] for j in sites]}" for agent, i in enumerate(sites))
    document = solved(folder, "\n".join(["k = 3\n[distances]", *rows]))
    assert "integer_table" in document["instance"] and len(document["twins"]) == 3
    return document


def squares_in_a_field():
    document = bundled("theorem-1")
    return document | {"instance": document["instance"] | {"squared": True}}


POINTS = "x,y\n0,0.5\n0,0.5\n1.25,-3\n7,2\n8,2.5\n"


@dataclass(frozen=True)
class Example:
    make: object  # from a scratch folder to a certificate
    shows: list[str]  # pieces of its theorems' statements


EXAMPLES = {
    "not a metric": Example(
        lambda folder: solved(folder, toml(entry=lambda d: 400 if d == 326 else d)),
        ["IsDistance d ∧ ∀ α ≥ 1, CoreIsEmpty d 3 α ↔ α < 87/76", "CoreIsEmpty d 3 1.144736 ∧"],
    ),
    "odd names -/ \n#exit": Example(
        lambda folder: solved(folder, toml(names=ODD_NAMES)), ["CoreIsEmpty (distances F) 3 α"]
    ),
    "3000000 agents": Example(
        lambda folder: solved(folder, toml([999_999, 999_998, 999_999, 1, 1, 1, 1])),
        ["∃ d : Fin 3000000 → Fin 3000000 → F"],
    ),
    "uneven family": Example(uneven_family, ["∀ k ≥ 3, ∀ q ≥ 6, ∃ d : Fin (k * q - 1) →"]),
    "square roots": Example(
        lambda folder: claiming(
            solved(folder, toml(entry=lambda d: f"sqrt({d})")), pseudometric=True
        ),
        ["∃ y, 0 ≤ y ∧ y ^ 2 = x", "IsPseudometric d ∧ ∀ α ≥ 1, CoreIsEmpty d 3 α ↔ α ^ 2 < 87/76"],
    ),
    "squares in a field": Example(
        lambda _: squares_in_a_field(), ["↔ α ^ 2 < t", "CoreIsEmpty d k 1.071773 ∧"]
    ),
    "twins": Example(twins, ["CoreIsEmpty (distances F) 3 α ↔ α < 87/76"]),
    "decimal points": Example(
        lambda folder: claiming(solved(folder, POINTS, ".csv", k=2), every_k=True),
        ["∀ k ≥ 2, ∃ x : Fin (k * 3 - 1) → Fin 2 → F, ∀ α ≥ 1, ¬EuclideanCoreIsEmpty x k α"],
    ),
    "standardised points": Example(
        lambda folder: solved(folder, POINTS, ".csv", k=2, standardize=True),
        ["IsPseudometric d ∧ ∀ α ≥ 1, ¬CoreIsEmpty d 2 α", "¬CoreIsEmpty d 2 1.000001"],
    ),
    "one site": Example(
        lambda folder: claiming(
            solved(folder, "k = 1\n[sites]\na = 2\n[points]\na = [1]"), every_k=True
        ),
        ["∀ k ≥ 1, ∃ x : Fin (k * 2) → Fin 1 → F"],
    ),
    "lower bound": Example(
        lambda _: without(claiming(bundled("theorem-2"), at_least="1.21", at_most="inf"), "upper"),
        ["(α ^ 2 < 121/100 → EuclideanCoreIsEmpty x 3 α)", "EuclideanCoreIsEmpty x 3 1.099999"],
    ),
    "upper bound": Example(
        lambda _: without(claiming(bundled("theorem-1"), at_least="1", every_k=False), "lower"),
        ["∀ q ≥ 3, ∃ d : Fin (3 * q) →", "∀ α ≥ 1, (t ≤ α → ¬CoreIsEmpty d 3 α)"],
    ),
    "reducible field": Example(
        lambda _: reducible_field(),
        [
            "CoreIsEmpty d k 1.148698 ∧",
            "→ CoreIsEmpty d k α) ∧ (6/5 ≤ α → ¬CoreIsEmpty d k α)",
            "t ≤ 23/20",
        ],
    ),
    "branching cliques": Example(
        lambda _: branching_cliques(), ["¬EuclideanCoreIsEmpty x 3 1.138570"]
    ),
}


def save_examples(folder):
    return [
        save(example.make(folder), folder / f"{name.replace('/', '')}.json")
        for name, example in EXAMPLES.items()
    ]
