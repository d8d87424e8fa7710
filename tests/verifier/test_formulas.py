"""The meaning of formulas, against brute force on single agents; and what is not a formula."""

import json
import random
from collections import defaultdict
from functools import cache

import pytest
from gmpy2 import mpq

from checker.verifier.maxloss.lower import read_coalitions
from checker.verifier.replay import formulas as module
from checker.verifier.replay.formulas import Evaluator
from tests.verifier import agents
from tests.verifier.build import each, number, rejection, space_of, table
from tests.verifier.model import Model

DISTANCES = {"G a": 1, "H a": 2, "G H": 3, "G w": 4, "H w": 6, "a w": 2}
INSTANCES = {
    "two clusters": table(2, "G H a w", DISTANCES, q_from=2, weights=["q - 1", "q - 1", "1", "1"]),
    "three clusters": table(
        3, "w G H a", DISTANCES | {"G a": 0}, q_from=2, weights=["1", "2*q - 3", "q - 1", "1"]
    ),
    "a late start": table(2, "G w H a", DISTANCES, q_from=4, weights=["q - 1", "1", "q - 3", "3"]),
    "one q": table(2, "G H a w", DISTANCES, weights=[3, 2, 1, 1]),
    "a near anchor": table(
        3, "a G w H", DISTANCES | {"G w": 1, "H w": 1, "a w": 1}, weights=[1, 4, 1, 3]
    ),
}
REPLAY = {
    "anchor": "w",
    "coalitions": {"S": ["G", "a"], "T": ["G", "H"]},
    "definitions": [
        {"name": "apart", "of": ["x", "y"], "means": ["not", ["with", "x", "y"]]},
        {"name": "alone", "of": ["y"], "means": ["apart", "y", ["minus", ["agents"], "y"]]},
    ],
}


def evaluator(instance=INSTANCES["two clusters"], **changes):
    space, replay = space_of(instance), REPLAY | changes
    anchor = replay["anchor"] and space.site(replay["anchor"])
    named = read_coalitions(space, replay["coalitions"])
    own = Evaluator(space, space.field.constant(2), anchor, named, twins_together=False)
    for definition in replay["definitions"]:
        own.define(definition)
    return own


@cache
def scenes(name):
    """For each pattern, the first and the last clustering that has it."""
    model, found, short = Model(INSTANCES[name]), defaultdict(list), set()
    anchor = model.names.index("w")
    for q in range(model.q, model.q + (6 if model.family else 1)):
        for clustering in agents.clusterings(model, q):
            shape, size = agents.shape(clustering), agents.host_size(clustering, anchor)
            found[shape, size > q].append((q, clustering))
            short |= {shape} if size < q else set()
    return {
        key: [agents.Scene(model, REPLAY, mpq(2), *one, key[0] not in short) for one in (a, z)]
        for key, same in found.items()
        for a, z in [(same[0], same[-1])]
    }


@cache
def truths(name, formula):
    formula = json.loads(formula)
    return {key: {scene.holds(formula) for scene in own} for key, own in scenes(name).items()}


def check_against_agents(name, formulas):
    own = evaluator(INSTANCES[name])
    for formula in formulas:
        mask = own.holds(formula)
        assert 0 <= mask < 1 << len(own.patterns)
        found = {(p.clusters, p.crowded): {mask >> i & 1 == 1} for i, p in enumerate(own.patterns)}
        assert found == truths(name, json.dumps(formula)), formula


def constant(value):
    return ["number", *number(value)]


def alpha_times(term):
    return ["times", ["alpha"], term]


NOBODY = ["minus", "a", "a"]
CHOSEN = {
    "crowded": ["crowded"],
    "full": ["full"],
    "a coalition blocks": ["blocks", "S"],
    "a coalition of split sites blocks": ["blocks", "T"],
    "the guests block": ["blocks", ["guests"]],
    "a move": ["moved", ["union", "G", "H"], ["and"]],
    "a move of one site": ["moved", "H", ["blocks", "S"]],
    "what holds after a move": ["moved", "G", ["within", ["guests"], "a"]],
    "two moves": ["moved", "G", ["moved", "H", ["and"]]],
    "the anchor cannot move": ["moved", "w", ["and"]],
    "a definition after a move": ["moved", "G", ["alone", "w"]],
    "a variable as the movers": ["some", "i", "T", ["moved", "i", ["some", "i", "a", ["and"]]]],
    "the loss among nobody": ["=", ["loss", "G", NOBODY], constant(0)],
    "the loss of nobody": ["<", ["loss", NOBODY], constant(0)],
    "a loss in a set that varies": ["<=", ["loss", ["guests"], ["cluster", "a"]], constant(2)],
    "distances between sets that vary": [">", ["d", ["guests"], ["cluster", "a"]], constant(1)],
    "a product of losses": ["<", ["times", ["loss", "G"], ["loss", "H"]], constant(12)],
    "a product with α last": ["<", ["times", ["loss", "G"], ["alpha"]], ["loss", "H"]],
    "two variables": ["every", "i", "G", ["some", "j", "H", ["apart", "i", "j"]]],
}


@pytest.mark.parametrize("name", INSTANCES)
@each("formula", CHOSEN)
def test_a_chosen_formula_means_what_it_says_of_single_agents(name, formula):
    check_against_agents(name, [formula])


def random_set(rng, variables, depth=2):
    def inner():
        return random_set(rng, variables, depth - 1)

    if depth and rng.random() < 0.5:
        options = [["cluster", inner()], ["union", inner(), inner()], ["minus", inner(), inner()]]
        return rng.choice(options)
    return rng.choice([*"GHawST", *variables * 4, ["agents"], ["host"], ["guests"]])


def random_term(rng, variables):
    a, b = random_set(rng, variables, 1), random_set(rng, variables, 1)
    term = rng.choice([["loss", a], ["loss", a, b], ["d", a, b], constant(rng.randint(0, 6))])
    return rng.choice([term, term, alpha_times(term), ["times", term, ["loss", b]]])


def random_formula(rng, variables=(), depth=2, moved=False):
    def inner(variables=variables, moved=moved):
        return random_formula(rng, variables, depth - 1, moved)

    a, b, fresh = random_set(rng, variables), random_set(rng, variables), f"i{depth}"
    if depth and rng.random() < 0.7:
        return rng.choice(
            [
                [rng.choice(["and", "or", "implies"]), inner(), inner()],
                ["not", inner()],
                [rng.choice(["every", "some"]), fresh, a, inner((*variables, fresh))],
                ["moved", a, inner((), moved=True)],
            ]
        )
    compared = [rng.choice(list(agents.RELATIONS)), *(random_term(rng, variables) for _ in "st")]
    sizes = [] if moved else [rng.choice([["crowded"], ["full"], ["blocks", ["guests"]]])]
    about_sets = [rng.choice(["with", "within", "apart"]), a, b]
    return rng.choice([compared, compared, about_sets, ["blocks", rng.choice("ST")], *sizes])


@pytest.mark.parametrize("name", INSTANCES)
@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_mean_what_they_say_of_single_agents(name, seed):
    rng = random.Random(f"{name} {seed}")
    check_against_agents(name, [random_formula(rng) for _ in range(8)])


# The relations that hold between α and each number, throughout 1 ≤ α < 2.
FOR_EVERY_ALPHA = {"1/2": "> >=", "1": ">=", "3/2": "", "1.999": "", "2": "< <=", "3": "< <="}


@pytest.mark.parametrize(("value", "relations"), FOR_EVERY_ALPHA.items())
def test_a_comparison_holds_for_every_alpha_from_1_up_to_the_bound(value, relations):
    own, term = evaluator(), constant(value)
    mirror = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
    for relation, mirrored in mirror.items():
        expected = own.everything * (relation in relations.split())
        assert own.holds([relation, ["alpha"], term]) == expected
        assert own.holds([mirrored, term, ["alpha"]]) == expected


TRUE = ["and"]
ZERO = constant(0)

NOT_FORMULAS = {
    "an empty list": ([], "a formula is empty"),
    "true": (True, "must be a list"),
    "a list for an operator": ([TRUE], "printable text"),
    "an unknown operator": (["xor", TRUE, TRUE], "'xor' with 2 operands is not a formula"),
    "a term for a formula": (["alpha"], "is not a formula"),
    "an operand too many": (["not", TRUE, TRUE], "is not a formula"),
    "a chain of comparisons": (["<=", ZERO, ZERO, ZERO], "is not a formula"),
    "a fault after a true disjunct": (["or", TRUE, ["xor"]], "is not a formula"),
    "a fault after a false premise": (["implies", ["or"], ["xor"]], "is not a formula"),
    "an unknown site": (["with", "G", "z"], "no site 'z'"),
    "an unknown set": (["with", "G", ["everyone"]], "a set has an unknown operator"),
    "an empty union": (["with", "G", ["union"]], "a set has an unknown operator"),
    "an empty list for a set": (["with", "G", []], "a set is empty"),
    "an unknown term": (["<", ZERO, ["gain", "G"]], "a term has an unknown operator"),
    "a loss among two sets": (["<", ZERO, ["loss", "G", "a", "a"]], "a term has an unknown"),
    "a negative number": (["<", constant("-1/9"), ZERO], "is negative"),
    "a falsely enclosed number": (["<", ["number", "1", "2", "3"], ZERO], "is not in"),
    "α squared": (["<", ZERO, alpha_times(alpha_times(["loss", "G"]))], "α is squared"),
    "α squared, for nobody": (
        ["<", ZERO, ["times", alpha_times(["loss", NOBODY]), ["alpha"]]],
        "α is squared",
    ),
    "a fault under a quantifier over nobody": (["every", "i", NOBODY, ["xor"]], "not a formula"),
    "a variable named as a site": (["some", "a", "G", TRUE], "'a' is already in use"),
    "a variable named as a coalition": (["some", "S", "G", TRUE], "'S' is already in use"),
    "a variable bound twice": (["some", "i", "G", ["every", "i", "H", TRUE]], "already in use"),
    "a list for a variable": (["some", ["i"], "G", TRUE], "printable text"),
    "a variable outside its scope": (
        ["and", ["some", "i", "G", TRUE], ["with", "i", "w"]],
        "no site 'i'",
    ),
    "a variable after a move": (["some", "i", "G", ["moved", "G", ["alone", "i"]]], "no site 'i'"),
    "crowded after a move": (["moved", "G", ["crowded"]], "sizes are not known after a move"),
    "full after a move": (["moved", "G", ["full"]], "sizes are not known"),
    "the guests block after a move": (["moved", "G", ["blocks", ["guests"]]], "sizes are not"),
    "a site as a coalition": (["blocks", "G"], "no such coalition"),
    "a variable as a coalition": (["some", "i", "G", ["blocks", "i"]], "no such coalition"),
    "any set as a coalition": (["blocks", NOBODY], "printable text"),
    "too few operands for a definition": (["apart", "G"], "apart takes 2 operands"),
    "too many operands for a definition": (["alone", "G", "H"], "alone takes 1 operands"),
}


@each(("formula", "reason"), NOT_FORMULAS)
def test_what_is_not_a_formula_is_rejected(formula, reason):
    own = evaluator()
    with rejection(reason):
        own.holds(formula)


@pytest.mark.parametrize(
    "formula", [["crowded"], ["full"], ["with", "G", ["host"]], ["moved", "G", TRUE]]
)
def test_sizes_and_moves_need_an_anchor(formula):
    own = evaluator(anchor=None)
    with rejection("names no anchor"):
        own.holds(formula)


def defined(*definitions):
    return {"definitions": [{"name": n, "of": of, "means": means} for n, of, means in definitions]}


NOT_LOGICS = {
    "a coalition named as a site": ({"coalitions": {"a": ["G", "H"]}}, "the name of a site"),
    "an anchor that grows": ({"anchor": "G"}, "a single agent"),
    "an anchor of two agents": ({"instance": INSTANCES["one q"], "anchor": "H"}, "a single agent"),
    "a name defined twice": (defined(("p", [], TRUE), ("p", [], ["or"])), "already defined"),
    "a definition in terms of itself": (defined(("p", [], ["not", ["p"]])), "is not a formula"),
    "a definition in terms of a later one": (
        defined(("p", [], ["r"]), ("r", [], TRUE)),
        "'r' with 0 operands is not a formula",
    ),
    "a repeated parameter": (defined(("p", ["x", "x"], TRUE)), "already in use"),
    "a parameter named as a site": (defined(("p", ["a"], TRUE)), "already in use"),
    "a number for a parameter": (defined(("p", [1], TRUE)), "printable text"),
    "a free variable in an unused definition": (defined(("p", [], ["with", "i", "w"])), "no site"),
    "α in a definition": (defined(("p", [], ["<", ZERO, ["alpha"]])), "only stand in a conclusion"),
    "full in a definition": (defined(("p", [], ["full"])), "only stand in a conclusion"),
    "a definition with no meaning": ({"definitions": [{"name": "p", "of": []}]}, "lacks 'means'"),
}


@each(("changes", "reason"), NOT_LOGICS)
def test_a_faulty_vocabulary_is_rejected(changes, reason):
    with rejection(reason):
        evaluator(**changes)


OPERATORS = "and or not implies every some < <= = >= > with within crowded full blocks moved"


@pytest.mark.parametrize("name", OPERATORS.split())
def test_no_operator_can_be_redefined(name):
    with rejection(f"{name} is already defined"):
        evaluator(**defined((name, [], TRUE)))


# One step for each operator, and more where the work grows with the operands.
WORK = {
    "connectives": (["and", TRUE, TRUE], 3),
    "a comparison": (["<", ["d", "G", "S"], ["d", "a", ["agents"]]], 4 + 2 * 3),
    "a product": (["<", ["times", ["d", "G", "S"], ["d", "a", "T"]], ["loss", NOBODY]], 6 + 2 * 2),
    "blocks": (["blocks", "S"], 1 + 2 * 2),
    "a move": (["moved", "G", TRUE], 3 + 4 * 2 * 2),
}


@each(("formula", "work"), WORK)
def test_formulas_have_a_limit_on_their_work(formula, work, monkeypatch):
    monkeypatch.setattr(module, "MAX_WORK", work)
    evaluator(definitions=[]).holds(formula)
    monkeypatch.setattr(module, "MAX_WORK", work - 1)
    with rejection(f"more than {work - 1} steps"):
        evaluator(definitions=[]).holds(formula)


def test_full_takes_a_step_for_each_ten_patterns(monkeypatch):
    own = evaluator(INSTANCES["three clusters"], definitions=[])
    monkeypatch.setattr(module, "MAX_WORK", 1 + len(own.patterns) // 10)
    own.holds(["full"])
    with rejection("steps"):
        own.holds(TRUE)
