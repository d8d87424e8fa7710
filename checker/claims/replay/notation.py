"""Translate the formulas of a proof file into the operators that the verifier knows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from checker.errors import InputError
from checker.exact import Number, Scope
from checker.exact.syntax import COMPARISONS, Node

Tree = list[object]  # an operator and its operands; a number is ["number", its value]

VARYING = ("alpha", "loss", "d")


@dataclass(frozen=True)
class Notation:
    scope: Scope
    squared: bool
    anchor: str | None
    coalitions: Collection[str]
    sets: frozenset[str]  # sites, coalitions and the variables that are bound here
    definitions: Mapping[str, int]  # the number of operands of each
    numbers: list[Number]  # all that were met so far

    def binding(self, *variables: Node) -> "Notation":
        sets = self.sets
        for variable in variables:
            if variable.kind != "name" or variable.word in sets | {"agents"}:
                raise InputError(f"a variable needs a name of its own, not {variable.word!r}")
            sets |= {variable.word}
        return replace(self, sets=sets)

    def formula(self, node: Node) -> Tree:
        match node:
            case Node("and" | "or" | "not" | "implies", parts):
                return [node.kind, *map(self.formula, parts)]
            case Node(relation, parts) if relation in COMPARISONS:
                return [relation, *map(self.term, parts)]
            case Node("call", (Node("in", (variable, among)), body), "every" | "some"):
                inner = self.binding(variable).formula(body)
                return [node.word, variable.word, self.agents(among), inner]
            case Node("call", (first, second), "with" | "within"):
                return [node.word, self.agents(first), self.agents(second)]
            case Node("call", (Node("name", word=site),), "crowded" | "full"):
                if site != self.anchor:
                    raise InputError(f'{node.word}({site}) needs anchor = "{site}"')
                return [node.word]
            case Node("call", (coalition,), "blocks"):
                return ["blocks", self.coalition(coalition)]
            case Node("call", (movers, body), "moved"):
                return ["moved", self.agents(movers), self.formula(body)]
            case Node("call" | "name", parts, name) if self.definitions.get(name) == len(parts):
                return [name, *map(self.agents, parts)]
        raise _unknown(node, "a condition")

    def coalition(self, node: Node) -> object:
        found = self.agents(node)
        if found == ["minus", ["cluster", self.anchor], self.anchor]:
            return ["guests"]
        if not (isinstance(found, str) and found in self.coalitions):
            raise InputError("only a name in [coalitions], or cluster(ANCHOR) - ANCHOR, can block")
        return found

    def agents(self, node: Node) -> object:
        match node:
            case Node("name", word=name) if name in self.sets:
                return name
            case Node("name", word="agents"):
                return ["agents"]
            case Node("call", (members,), "cluster"):
                return ["cluster", self.agents(members)]
            case Node("+", (*kept, Node("neg", (removed,)))):
                rest = Node("+", tuple(kept)) if len(kept) > 1 else kept[0]
                return ["minus", self.agents(rest), self.agents(removed)]
            case Node("+", parts):
                return ["union", *map(self.agents, parts)]
        raise _unknown(node, "a site, a coalition or a set of agents")

    def term(self, node: Node) -> Tree:
        match node:
            case _ if not _varies(node):
                return ["number", self._number(node)]
            case Node("name"):
                return ["alpha"]
            case Node("call", (_,) | (_, _), "loss") | Node("call", (_, _), "d"):
                return [node.word, *map(self.agents, node.parts)]
            case Node("*", parts):
                constant = tuple(part for part in parts if not _varies(part))
                factors = [Node("*", constant)] * bool(constant) + list(filter(_varies, parts))
                product = self.term(factors[0])
                for factor in factors[1:]:
                    product = ["times", product, self.term(factor)]
                return product
        raise InputError("each side of a comparison is a product of alpha, loss, d and numbers")

    def _number(self, node: Node) -> Number:
        number = self.scope.value(node)
        if number < 0:
            raise InputError("a number in a comparison cannot be negative")
        self.numbers.append(number * number if self.squared else number)
        return self.numbers[-1]


def _varies(node: Node) -> bool:
    """Whether the term depends on α or on the clustering."""
    own = node.word == "alpha" if node.kind == "name" else node.word in VARYING
    return own or any(map(_varies, node.parts))


def _unknown(node: Node, wanted: str) -> InputError:
    found = f"{node.word} with {len(node.parts)} operands" if node.kind == "call" else node.word
    return InputError(f"{found or node.kind!r} is not {wanted}")
