"""The formulas that the verifier checked in a replay, as a mathematician would write them."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import Math, applied, bracketed, name, symbols, words
from checker.verifier import Rejected

RELATIONS = {"<": " < ", "<=": " ≤ ", "=": " = ", ">=": " ≥ ", ">": " > "}
COMPOUND = ("and", "or", "implies", "every", "some", "moved")


@dataclass(frozen=True)
class Formula:
    math: Math
    constants: list[Quantity]  # those in it that need a decimal enclosure


def formula(subject: Subject, tree: Any) -> Formula:
    reader = _Reader(subject)
    return Formula(reader.formula(tree), reader.constants)


def agents(subject: Subject, tree: Any) -> Math:
    return _Reader(subject).agents(tree)


def _is_comparison(tree: Any) -> bool:
    return isinstance(tree, list) and len(tree) == 3 and str(tree[0]) in RELATIONS


def _is_chain(tree: Any) -> bool:
    """Whether this is a < b and b < c and ..., which reads as a < b < c."""
    operator, *links = tree
    if operator != "and" or not links or not all(map(_is_comparison, links)):
        return False
    return all(first[2] == second[1] for first, second in pairwise(links))


def _unread(tree: Any) -> Math:
    """The verifier does not read the body of a quantifier over nothing, so it may be anything."""
    return words(json.dumps(tree))


@dataclass(frozen=True)
class _Reader:
    subject: Subject
    constants: list[Quantity] = field(default_factory=list)

    @property
    def _anchor(self) -> Math:
        return name(self.subject.document["replay"].get("anchor", "anchor"))

    def formula(self, tree: Any) -> Math:
        host = self.agents(["host"])
        match tree:
            case ["and" | "or" as connective]:
                return words("true" if connective == "and" else "false")
            case ["and", *links] if _is_chain(tree):
                rest = (symbols(RELATIONS[sign]) + self._term(right) for sign, _, right in links)
                return self._term(links[0][1]) + Math().join(rest)
            case ["and" | "or" as connective, *parts]:
                return words(f" {connective} ").join(self._operand(p, connective) for p in parts)
            case ["not", ["with", first, second]]:
                return self.agents(first) + words(" is not with ") + self.agents(second)
            case ["not", ["crowded" | "full" as size]]:
                return host + words(f" is not {size}")
            case ["not", part]:
                inner = self.formula(part)
                return words("not ") + (inner if self._is_call(part) else bracketed(inner))
            case ["implies", premise, conclusion]:
                first, second = self._operand(premise), self._operand(conclusion)
                return words("if ") + first + words(" then ") + second
            case ["every" | "some" as quantifier, str(variable), among, body]:
                bound = name(variable) + symbols(" ∈ ") + self.agents(among)
                return words(f"for {quantifier} ") + bound + words(": ") + self.formula(body)
            case ["with", first, second]:
                return self.agents(first) + words(" is with ") + self.agents(second)
            case ["within", inner, outer]:
                return self.agents(inner) + symbols(" ⊆ ") + self.agents(outer)
            case ["crowded" | "full" as size]:
                return host + words(f" is {size}")
            case ["blocks", coalition]:
                return self.agents(coalition) + words(" blocks")
            case ["moved", movers, body]:
                move = words("after moving ") + self.agents(movers) + words(" out of ") + host
                return move + words(": ") + self.formula(body)
            case [sign, left, right] if _is_comparison(tree):
                return self._term(left) + symbols(RELATIONS[sign]) + self._term(right)
            case [str(defined), *arguments]:
                label = words(defined)
                return applied(label, *map(self.agents, arguments)) if arguments else label
        return _unread(tree)

    def _is_call(self, tree: Any) -> bool:
        definitions = self.subject.document["replay"]["definitions"]
        return isinstance(tree, list) and any(tree[:1] == [own["name"]] for own in definitions)

    def _operand(self, tree: Any, beside: str = "") -> Math:
        match tree:
            case [str(operator), *_] if operator in COMPOUND and operator != beside:
                if not _is_chain(tree):
                    return bracketed(self.formula(tree))
        return self.formula(tree)

    def agents(self, tree: Any) -> Math:
        match tree:
            case str():
                return name(tree)
            case ["agents"]:
                return words("everyone")
            case ["cluster", members]:
                return applied(words("cluster"), self.agents(members))
            case ["host"]:
                return applied(words("cluster"), self._anchor)
            case ["guests"]:
                return self.agents(["host"]) + symbols(" \N{SET MINUS} ") + self._anchor
            case ["union"]:
                return symbols("∅")
            case ["union", *parts]:
                return symbols(" \N{UNION} ").join(self._set(part, "union") for part in parts)
            case ["minus", kept, removed]:
                return self._set(kept) + symbols(" \N{SET MINUS} ") + self._set(removed)
        return _unread(tree)

    def _set(self, tree: Any, beside: str = "") -> Math:
        match tree:
            case ["union" | "minus" | "guests" as operator, *_] if operator != beside:
                return bracketed(self.agents(tree))
        return self.agents(tree)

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
                return applied(words("loss"), *map(self.agents, sets))
            case ["d", *sets]:
                return applied(name("d"), *map(self.agents, sets))
        return _unread(tree)

    def _number(self, enclosed: list[Any], in_product: bool) -> Math:
        number = self.subject.space.field.enclosed(enclosed, "a number")
        if number.sign() < 0:
            raise Rejected("a number in a formula is negative")
        constant = self.subject.quantity(number)
        if not constant.is_decimal and constant.exact and constant not in self.constants:
            self.constants.append(constant)
        return constant.factor if in_product else constant.brief
