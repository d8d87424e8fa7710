"""The meaning of a formula: the mask of the patterns in which it holds.

docs/replays.md lists the operators. Comparisons, and `blocks`, must hold for every α with
1 ≤ α < bound.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

from ..base.arithmetic import Number
from ..base.document import Rejected, items, record, require, text
from ..base.space import Space
from ..maxloss.lower import Coalitions, gains_by
from .agent_sets import Agents, Clusterings, Mask, any_of, joined, mask_of, nonempty, without
from .patterns import all_patterns, around, surpluses
from .quantifiers import check_condition, mentions

MAX_WORK = 200_000

SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}}
CONNECTIVES = ("and", "or", "not", "implies", "every", "some")
OPERATORS = (*SIGNS, *CONNECTIVES, "with", "within", "crowded", "full", "blocks", "moved")


@dataclass(frozen=True)
class Value:
    """One value of a term: `factor`, or α times it. The term has it in the patterns of `mask`."""

    factor: Number
    times_alpha: bool
    mask: Mask


@dataclass(frozen=True)
class Context:
    clusterings: Clusterings
    variables: Mapping[str, Agents]
    definitions: tuple[str, ...]  # those that may be used here: a definition sees earlier ones


class Evaluator:
    """Evaluates formulas in all the patterns of one instance at once."""

    def __init__(
        self,
        space: Space,
        bound: Number,
        anchor: int | None,
        named: Coalitions,
        twins_together: bool,
    ) -> None:
        self.space, self.bound, self.anchor, self.coalitions = space, bound, anchor, named
        require(not set(named) & set(space.names), "a coalition has the name of a site")
        if anchor is not None:
            single = (space.weights[anchor], space.slopes[anchor]) == (1, 0)
            require(single, "the anchor must be a single agent")
        self.twins_together = twins_together
        self.patterns = all_patterns(space, anchor, twins_together)
        self.everything = (1 << len(self.patterns)) - 1
        self.clusterings = Clusterings.of(space, self.patterns)
        self.crowded = mask_of(pattern.crowded for pattern in self.patterns)
        self.definitions: dict[str, tuple[list[str], object]] = {}
        self._gains = cache(partial(gains_by, space, bound))
        self._work = 0

    def define(self, value: object) -> None:
        definition = record(value, "a definition", ("name", "of", "means"))
        name = text(definition["name"], "a definition's name")
        require(
            name not in OPERATORS and name not in self.definitions, f"{name} is already defined"
        )
        parameters = [text(word, "a parameter") for word in items(definition["of"], "parameters")]
        check_condition(definition["means"])
        self.definitions[name] = parameters, definition["means"]
        self.holds([name, *[["agents"]] * len(parameters)])  # rejects a faulty one, even if unused

    def holds(self, formula: object) -> Mask:
        return self._formula(formula, Context(self.clusterings, {}, tuple(self.definitions)))

    def _split(self, value: object, what: str) -> tuple[str, list[object]]:
        self.spend(1)
        parts = items(value, what)
        require(len(parts) > 0, f"{what} is empty")
        return text(parts[0], "an operator"), parts[1:]

    def spend(self, work: int) -> None:
        self._work += work
        require(self._work <= MAX_WORK, f"the formulas take more than {MAX_WORK} steps")

    def _formula(self, formula: object, context: Context) -> Mask:
        return self.everything & self._apply(*self._split(formula, "a formula"), context)

    def _apply(self, operator: str, operands: list[object], context: Context) -> Mask:
        """Only the bits of the patterns count: `~` sets all the higher ones too."""
        holds, agents = partial(self._formula, context=context), partial(self._set, context=context)
        match operator, operands:
            case "and", _:
                return ~any_of(~holds(operand) for operand in operands)
            case "or", _:
                return any_of(map(holds, operands))
            case "not", [operand]:
                return ~holds(operand)
            case "implies", [premise, conclusion]:
                return ~holds(premise) | holds(conclusion)
            case "some", [variable, among, body]:
                return self._some(variable, agents(among), body, context)
            case "every", [variable, among, body]:
                return ~self._some(variable, agents(among), ["not", body], context)
            case "with", [first, second]:
                near = context.clusterings.clusters_of(agents(first))
                return any_of(mask & near[part] for part, mask in agents(second).items())
            case "within", [inner, outer]:
                return ~nonempty(without(agents(inner), agents(outer)))
            case "crowded", []:
                self._anchor_with_sizes(context)
                return self.crowded
            case "full", []:
                anchor = self._anchor_with_sizes(context)
                fewest = (
                    surpluses(self.space, *around(p.clusters, anchor))[0] for p in self.patterns
                )
                self.spend(len(self.patterns) // 10)
                return mask_of(surplus.start >= 0 and surplus.rate >= 0 for surplus in fewest)
            case "blocks", [coalition]:
                return self._blocks(coalition, context)
            case "moved", [movers, body]:
                everyone = context.clusterings.everyone
                self.spend(len(everyone) * self.space.k)
                in_host = without(agents(movers), without(everyone, agents(["host"])))
                after, harmless = context.clusterings.after_moving(in_host)
                return harmless & self._formula(body, Context(after, {}, context.definitions))
            case relation, [left, right] if relation in SIGNS:
                return self._compare(
                    relation, self._term(left, context), self._term(right, context)
                )
            case name, _ if name in context.definitions:
                return self._call(name, list(map(agents, operands)), context)
        raise Rejected(f"{operator!r} with {len(operands)} operands is not a formula")

    def _bind(self, context: Context, variable: object, agents: Agents) -> Context:
        name = text(variable, "a variable")
        taken = name in context.variables or name in self.coalitions or name in self.space.index
        require(not taken, f"the name {name!r} is already in use")
        return replace(context, variables={**context.variables, name: agents})

    def _some(self, variable: object, among: Agents, body: object, context: Context) -> Mask:
        return any_of(
            mask & self._formula(body, self._bind(context, variable, {part: mask}))
            for part, mask in among.items()
        )

    def _call(self, name: str, arguments: list[Agents], context: Context) -> Mask:
        parameters, body = self.definitions[name]
        require(len(arguments) == len(parameters), f"{name} takes {len(parameters)} operands")
        inner = Context(
            context.clusterings, {}, context.definitions[: context.definitions.index(name)]
        )
        for parameter, argument in zip(parameters, arguments, strict=True):
            inner = self._bind(inner, parameter, argument)
        return self._formula(body, inner)

    def _anchor_with_sizes(self, context: Context) -> int:
        require(context.clusterings is self.clusterings, "sizes are not known after a move")
        return self._anchor()

    def _anchor(self) -> int:
        if self.anchor is None:
            raise Rejected("the replay names no anchor")
        return self.anchor

    def _set(self, value: object, context: Context) -> Agents:
        clusterings = context.clusterings
        if isinstance(value, str):
            if value in context.variables:
                return context.variables[value]
            return clusterings.sites(self.coalitions.get(value) or [self.space.site(value)])
        match self._split(value, "a set"):
            case "agents", []:
                return clusterings.everyone
            case "cluster", [members]:
                return clusterings.clusters_of(self._set(members, context))
            case "host", []:
                return clusterings.clusters_of(clusterings.sites([self._anchor()]))
            case "guests", []:
                return without(self._set(["host"], context), clusterings.sites([self._anchor()]))
            case "union", operands if operands:
                return joined(self._set(operand, context) for operand in operands)
            case "minus", [kept, removed]:
                return without(self._set(kept, context), self._set(removed, context))
        raise Rejected("a set has an unknown operator, or the wrong number of operands")

    def _blocks(self, coalition: object, context: Context) -> Mask:
        """A coalition blocks if it has q agents or more, and each gains the bound or more."""
        if coalition == ["guests"]:
            large = self._formula(["crowded"], context)
        else:
            require(text(coalition, "a coalition") in self.coalitions, "no such coalition")
            large = self.everything
        members, clusterings = self._set(coalition, context), context.clusterings
        self.spend(len(members))
        return large & ~any_of(
            present & here & there
            for part, present in members.items()
            for new, here in clusterings.loss(part, members).items()
            for old, there in clusterings.loss(part).items()
            if not self._gains(new, old)
        )

    def _term(self, term: object, context: Context) -> list[Value]:
        clusterings, field, keys = context.clusterings, self.space.field, dict[int, Mask]()
        match self._split(term, "a term"):
            case "number", enclosed:
                number = field.enclosed(enclosed, "a number")
                require(number.sign() >= 0, "a number in a formula is negative")
                return [Value(number, False, self.everything)]
            case "alpha", []:
                return [Value(field.constant(1), True, self.everything)]
            case "times", [left, right]:
                require(not (mentions(left, "alpha") and mentions(right, "alpha")), "α is squared")
                return self._product(self._term(left, context), self._term(right, context))
            case "loss", [members, *among] if len(among) <= 1:
                others = self._set(among[0], context) if among else None
                for part, present in self._set(members, context).items():
                    for key, mask in clusterings.loss(part, others).items():
                        keys[key] = keys.get(key, 0) | present & mask
            case "d", [first, second]:
                others = self._set(second, context)
                for (i, _), here in self._set(first, context).items():
                    for (j, _), there in others.items():
                        key = self.space.geometry.row(i)[j]
                        keys[key] = keys.get(key, 0) | here & there
            case _:
                raise Rejected("a term has an unknown operator, or the wrong number of operands")
        return [Value(self.space.geometry.length(key), False, m) for key, m in keys.items() if m]

    def _product(self, left: list[Value], right: list[Value]) -> list[Value]:
        self.spend(len(left) * len(right))
        return [
            Value(a.factor * b.factor, a.times_alpha or b.times_alpha, a.mask & b.mask)
            for a in left
            for b in right
        ]

    def _compare(self, relation: str, left: list[Value], right: list[Value]) -> Mask:
        """Both sides are linear in α: it must hold at 1, and hold or be tied at the bound."""

        def at_bound(value: Value) -> Number:
            return value.factor * self.bound if value.times_alpha else value.factor

        def holds(a: Value, b: Value) -> bool:
            first, last = (a.factor - b.factor).sign(), (at_bound(a) - at_bound(b)).sign()
            return first in SIGNS[relation] and (last in SIGNS[relation] or last == 0)

        self.spend(len(left) * len(right))
        return ~any_of(
            both for a in left for b in right if (both := a.mask & b.mask) and not holds(a, b)
        )
