"""The formulas that the verifier checked in a replay, as a mathematician would write them.

A definition with one operand and a one-word name is read as an adjective: `mixed(X)` is "X is
mixed". Any other definition is replaced by what it means, so that no identifier is printed.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from checker.report.prose import UNION, Piece, Prose, joined, none_of, prose, say, series
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, applied, bracketed, distance, listed, name, symbols, words
from checker.verifier import Rejected

RELATIONS = {"<": " < ", "<=": " ≤ ", "=": " = ", ">=": " ≥ ", ">": " > "}


@dataclass(frozen=True)
class Formula:
    prose: Prose
    constants: list[Quantity]  # those in it that need a decimal enclosure


def formula(subject: Subject, tree: Any) -> Formula:
    reader = _Reader(subject)
    return Formula(reader.clause(tree).words, reader.constants)


def blocked(claim: Mapping[str, Any]) -> list[object]:
    """The formula that a `blocked_by` stands for."""
    return ["or", *(["blocks", coalition] for coalition in claim["blocked_by"])]


def adjectives(subject: Subject) -> list[dict[str, Any]]:
    definitions = subject.document["replay"]["definitions"]
    return [own for own in definitions if len(own["of"]) == 1 and own["name"].isalpha()]


def leaves(tree: Any) -> Iterator[object]:
    """Every operator, name and number in a formula."""
    if isinstance(tree, list):
        for part in tree:
            yield from leaves(part)
    else:
        yield tree


def _substituted(tree: Any, values: Mapping[str, Any]) -> Any:
    """A bound variable is renamed if one of the values uses its name."""
    match tree:
        case str():
            return values.get(tree, tree)
        case ["every" | "some" as quantifier, str(variable), among, body]:
            fresh, taken = variable, list(leaves(list(values.values())))
            while fresh in taken:
                fresh += "'"
            inner = _substituted(body, {**values, variable: fresh})
            return [quantifier, fresh, _substituted(among, values), inner]
        case [operator, *operands] if operator != "number":
            return [operator, *(_substituted(operand, values) for operand in operands)]
    return tree


def _is_comparison(tree: Any) -> bool:
    return isinstance(tree, list) and len(tree) == 3 and str(tree[0]) in RELATIONS


def _is_chain(links: list[Any]) -> bool:
    """Whether these are a < b, b < c and so on, which read as a < b < c."""
    joins = (first[2] == second[1] for first, second in pairwise(links))
    return all(map(_is_comparison, links)) and all(joins)


def _unread(tree: Any) -> Math:
    """The verifier does not read the body of a quantifier over nothing, so it may be anything."""
    return words(json.dumps(tree))


@dataclass(frozen=True)
class _Clause:
    words: Prose
    connective: str = ""  # its outermost one, which decides whether it needs brackets

    def beside(self, *allowed: str) -> Prose:
        return self.words if self.connective in ("", *allowed) else prose("(", self.words, ")")


@dataclass(frozen=True)
class _Reader:
    subject: Subject
    constants: list[Quantity] = field(default_factory=list)

    @property
    def _anchor(self) -> str:
        return str(self.subject.document["replay"].get("anchor", "anchor"))

    @cached_property
    def _definitions(self) -> dict[str, Any]:
        return {own["name"]: own for own in self.subject.document["replay"]["definitions"]}

    def _is_adjective(self, word: object) -> bool:
        return any(own["name"] == word for own in adjectives(self.subject))

    def _expanded(self, tree: Any) -> Any:
        match tree:
            case [str(word), *operands] if word in self._definitions:
                if not self._is_adjective(word):
                    definition = self._definitions[word]
                    values = dict(zip(definition["of"], operands, strict=False))
                    return self._expanded(_substituted(definition["means"], values))
        return tree

    def clause(self, tree: Any) -> _Clause:
        tree = self._expanded(tree)
        if plain := self._plain(tree, True):
            return _Clause(plain)
        match tree:
            case ["not", part]:
                denied = self._plain(self._expanded(part), False)
                return _Clause(denied or say("it is false that ({})", self.clause(part).words))
            case ["and" | "or" as connective, *parts]:
                return self._connected(connective, list(map(self._expanded, parts)))
            case ["implies", premise, conclusion]:
                first, second = self.clause(premise).beside("and", "or"), self.clause(conclusion)
                return _Clause(say("if {}, then {}", first, second.words), "implies")
            case ["every" | "some" as quantifier, str(variable), among, body]:
                variables = [variable]
                while isinstance(body, list) and body[:3:2] == [quantifier, among] and body[3:]:
                    variables, body = [*variables, str(body[1])], body[3]
                bound: Piece = listed(map(name, variables))
                if among == ["agents"]:
                    bound = say("agent {}", bound)
                else:
                    bound = prose(bound, symbols(" ∈ "), self._agents(among))
                said = say("for {} {}, {}", quantifier, bound, self.clause(body).words)
                return _Clause(said, quantifier)
            case ["moved", movers, body]:
                move = "once the agents of {} in {} rejoin their sites, which raises no loss"
                where = say(move, self._agents(movers), self._noun(["host"]))
                return _Clause(say("{}, {}", where, self.clause(body).words), "moved")
        return _Clause(prose(_unread(tree)))

    def _connected(self, connective: str, parts: list[Any]) -> _Clause:
        if not parts:
            return _Clause(prose("true" if connective == "and" else "false"))
        if connective == "and" and _is_chain(parts):
            rest = (symbols(RELATIONS[sign]) + self._term(right) for sign, _, right in parts)
            return _Clause(prose(self._term(parts[0][1]), *rest))
        if shared := self._shared_predicate(connective, parts):
            return _Clause(shared)
        clauses = list(map(self.clause, parts))
        if connective == "or" and any(clause.connective == "and" for clause in clauses):
            return _Clause(joined((clause.beside("and") for clause in clauses), ", or "), "or")
        return _Clause(series((own.beside(connective) for own in clauses), connective), connective)

    def _shared_predicate(self, connective: str, parts: list[Any]) -> Prose | None:
        """Clauses that differ only in their subject, such as "A and B are with C"."""
        if len(parts) < 2 or not all(isinstance(part, list) and part[1:] for part in parts):
            return None
        word, _, *objects = parts[0]
        if any(part[0] != word or part[2:] != objects for part in parts):
            return None
        is_, s = ("are", "") if connective == "and" else ("is", "s")
        match word, objects:
            case "blocks", []:
                predicate = prose(f"block{s}")
            case "with", [other]:
                predicate = say("{} with {}", is_, series(self._members(other), "or"))
            case "within", [outer]:
                predicate = say("lie{} within {}", s, self._noun(outer))
            case _, [] if self._is_adjective(word):
                predicate = prose(f"{is_} {word}")
            case _:
                return None
        return joined([series((self._noun(part[1]) for part in parts), connective), predicate])

    def _plain(self, tree: Any, holds: bool) -> Prose | None:
        """A clause with no connective, or its denial. None for any other formula."""
        is_ = "is" if holds else "is not"
        match tree:
            case ["with", who, ["minus", ["agents"], other]] if who == other == self._anchor:
                return say("{} {} alone", name(who), "is not" if holds else "is")
            case ["with", first, second]:
                return self._with(self._members(first), self._members(second), holds)
            case ["within", inner, outer]:
                verb = "lies" if holds else "does not lie"
                return say("{} {} within {}", self._noun(inner), verb, self._noun(outer))
            case ["crowded"]:
                size = "more than" if holds else "at most"
                return say("{} has {} $q$ agents", self._noun(["host"]), size)
            case ["full"] if holds:
                return say("{} has at least $q$ agents", self._noun(["host"]))
            case ["blocks", coalition]:
                return prose(self._noun(coalition), " blocks" if holds else " does not block")
            case [word, operand] if self._is_adjective(word):
                return say("{} {} {}", self._noun(operand), is_, word)
            case ["some", i, among, [word, ["cluster", j]]] if i == j and self._is_adjective(word):
                which = "some" if holds else "no"
                if among == ["agents"]:
                    return say("{} cluster is {}", which, word)
                match among:
                    case ["minus", ["agents"], ["cluster", other]]:
                        return say("{} cluster without {} is {}", which, self._agents(other), word)
            case [sign, left, right] if holds and _is_comparison(tree):
                return prose(self._term(left), symbols(RELATIONS[sign]), self._term(right))
            case [">=", ["loss", members], ["number", *_] as number]:
                who = self._agents(members)
                return say("some member of {} loses less than {}", who, self._term(number))
        return None

    def _with(self, first: list[Prose], second: list[Prose], holds: bool) -> Prose:
        if holds:
            return say("{} is with {}", series(first, "or"), series(second, "or"))
        if len(first) > 1:
            return say("{} is with {}", none_of(first), series(second, "or"))
        if len(second) > 1:
            return say("{} is with {}", first[0], none_of(second))
        return say("{} is not with {}", first[0], second[0])

    def _members(self, tree: Any) -> list[Prose]:
        match tree:
            case ["union", *parts] if parts:
                return [noun for part in parts for noun in self._members(part)]
        return [self._noun(tree)]

    def _noun(self, tree: Any) -> Prose:
        match tree:
            case ["host"]:
                return self._noun(["cluster", self._anchor])
            case ["cluster", str(site)]:
                return say("the cluster of {}", name(site))
            case ["guests"]:
                return say("the rest of {}", self._noun(["host"]))
        return prose(self._agents(tree))

    def _agents(self, tree: Any) -> Math:
        match tree:
            case str():
                return name(tree)
            case ["agents"]:
                return words("everyone")
            case ["cluster", members]:
                return applied(words("cluster"), self._agents(members))
            case ["host"]:
                return applied(words("cluster"), name(self._anchor))
            case ["guests"]:
                return self._agents(["host"]) + symbols(" \N{SET MINUS} ") + name(self._anchor)
            case ["union"]:
                return symbols("∅")
            case ["union", *parts]:
                return UNION.join(self._set(part, "union") for part in parts)
            case ["minus", kept, removed]:
                return self._set(kept) + symbols(" \N{SET MINUS} ") + self._set(removed)
        return _unread(tree)

    def _set(self, tree: Any, beside: str = "") -> Math:
        match tree:
            case ["union" | "minus" | "guests" as operator, *_] if operator != beside:
                return bracketed(self._agents(tree))
        return self._agents(tree)

    def _term(self, tree: Any, in_product: bool = False) -> Math:
        match tree:
            case ["number", *enclosed]:
                with suppress(Rejected):
                    return self._number(enclosed, in_product)
            case ["alpha"]:
                return symbols("α")
            case ["times", left, right]:
                factors = (right, left) if right == ["alpha"] else (left, right)
                return symbols("·").join(self._term(factor, True) for factor in factors)
            case ["loss", *sets]:
                return applied(words("loss"), *map(self._agents, sets))
            case ["d", *sets]:
                return distance(*map(self._agents, sets))
        return _unread(tree)

    def _number(self, enclosed: list[Any], in_product: bool) -> Math:
        number = self.subject.space.field.enclosed(enclosed, "a number")
        if number.sign() < 0:
            raise Rejected("a number in a formula is negative")
        constant = self.subject.quantity(number)
        if not constant.is_decimal and constant.exact and constant not in self.constants:
            self.constants.append(constant)
        return constant.factor if in_product else constant.brief
