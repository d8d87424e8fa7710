"""Parse an expression such as `1 + 2^(4/5)`, or a formula built from them, into a tree."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from checker.errors import InputError

MAX_CHARACTERS = 10_000
MAX_NESTING = 30

DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAME = r"[^\W\d]\w*"
COMPARISONS = ("<", "<=", "=", ">=", ">")
KEYWORDS = ("implies", "or", "and", "not", "in")

_TOKEN = re.compile(rf"{DECIMAL}|\\?{NAME}|\*\*|<=|>=|\S")
_SPELLINGS = {
    "**": "^",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "≤": "<=",
    "≥": ">=",
    "√": r"\sqrt",
    r"\cdot": "*",
    r"\times": "*",
}
_CLOSERS = {"(": ")", "{": "}"}


@dataclass(frozen=True)
class Node:
    """`kind` is "number", "name", "call" (with `word`) or an operator.

    Sums and products are flat: a - b is +(a, neg(b)), and a / b is *(a, inverse(b)).
    """

    kind: str
    parts: tuple["Node", ...] = ()
    word: str = ""


def parse(source: str) -> Node:
    if len(source) > MAX_CHARACTERS:
        raise InputError(f"an expression is longer than the limit of {MAX_CHARACTERS} characters")
    parser = _Parser(source)
    tree = parser.formula()
    if parser.next:
        raise parser.unexpected()
    return tree


class _Parser:
    """Recursive descent; each method binds more tightly than the one before."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(source)][::-1]
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.next in wanted else ""

    def error(self, cause: str) -> InputError:
        shown = self.source if len(self.source) <= 70 else self.source[:67] + "..."
        return InputError(f"cannot read {shown!r}: {cause}")

    def unexpected(self) -> InputError:
        if not self.next:
            return self.error("it ends too early")
        hint = "; write * for a product" if self.next[0].isalnum() or self.next == "(" else ""
        return self.error(f"{self.next[:20]!r} is not expected there{hint}")

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"it is nested deeper than the limit of {MAX_NESTING}")
        tree = rule()
        self.depth -= 1
        return tree

    def series(self, kind: str, rule: Callable[[], Node], *inverse: str) -> Node:
        """Operands joined by `kind`, or by `inverse` = (its symbol, the node that it makes)."""
        parts = [rule()]
        while symbol := self.take(kind, *inverse[:1]):
            parts.append(rule() if symbol == kind else Node(inverse[1], (rule(),)))
        return Node(kind, tuple(parts)) if len(parts) > 1 else parts[0]

    def formula(self) -> Node:
        premise = self.series("or", lambda: self.series("and", self.negation))
        if self.take("implies"):
            return Node("implies", (premise, self.nested(self.formula)))
        return premise

    def negation(self) -> Node:
        return Node("not", (self.nested(self.negation),)) if self.take("not") else self.chain()

    def chain(self) -> Node:
        """a < b <= c means a < b and b <= c."""
        left, links = self.sum(), []
        while relation := self.take(*COMPARISONS, "in"):
            right = self.sum()
            links.append(Node(relation, (left, right)))
            left = right
        return Node("and", tuple(links)) if len(links) > 1 else links[0] if links else left

    def sum(self) -> Node:
        return self.series("+", lambda: self.series("*", self.signed, "/", "inverse"), "-", "neg")

    def signed(self) -> Node:
        if sign := self.take("-", "+"):
            operand = self.nested(self.signed)
            return Node("neg", (operand,)) if sign == "-" else operand
        base = self.atom()
        if not self.take("^"):
            return base
        bracketed = self.next in _CLOSERS
        exponent = self.nested(self.signed)
        if self.next == "/" and not bracketed:
            raise self.error("a^b/c can be read in two ways; add brackets: a^(b/c) or (a^b)/c")
        return Node("^", (base, exponent))

    def atom(self) -> Node:
        if opener := self.take(*_CLOSERS):
            return self.closed(self.nested(self.formula), _CLOSERS[opener])
        if self.take(r"\sqrt"):
            return Node("call", (self.nested(self.atom),), "sqrt")
        if self.take(r"\frac"):
            return Node("*", (self.nested(self.atom), Node("inverse", (self.nested(self.atom),))))
        if re.fullmatch(DECIMAL, self.next):
            return Node("number", word=self.tokens.pop())
        if not re.fullmatch(NAME, self.next) or self.next in KEYWORDS:
            raise self.unexpected()
        name = self.tokens.pop()
        if not self.take("("):
            return Node("name", word=name)
        arguments = [self.nested(self.formula)]
        while self.take(","):
            arguments.append(self.nested(self.formula))
        return self.closed(Node("call", tuple(arguments), name), ")")

    def closed(self, tree: Node, closer: str) -> Node:
        if not self.take(closer):
            raise self.unexpected() if self.next else self.error(f"{closer!r} is missing")
        return tree
