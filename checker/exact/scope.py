"""Evaluate expressions exactly, in a field that grows as they need it."""

from collections.abc import Mapping

import gmpy2
from flint import arb, fmpq_poly
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact.fields import X, join, require_degree
from checker.exact.numbers import (
    Algebraic,
    Number,
    common_field,
    element,
    from_root,
    in_field,
    to_fmpq,
)
from checker.exact.roots import Root, identify, real_roots
from checker.exact.syntax import Node, parse

MAX_DECIMAL_EXPONENT = 1000
MAX_DIGITS = 1000
MAX_BITS = 20_000
MAX_ROOT_BITS = 4000  # of the polynomial that defines a root, over all its coefficients
MAX_ROOT_DEGREE = 256  # before the polynomial is factored


def decimal(written: str) -> mpq:
    """A decimal such as `-2.5e-3` means exactly what is written."""
    mantissa, _, exponent = written.lower().partition("e")
    if len(written) > MAX_DIGITS:
        raise InputError(f"a number is longer than the limit of {MAX_DIGITS} digits")
    if abs(int(exponent or 0)) > MAX_DECIMAL_EXPONENT:
        raise InputError(f"{written[:30]} has an exponent past the limit of {MAX_DECIMAL_EXPONENT}")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction) * mpq(10) ** (int(exponent or 0) - len(fraction))


def whole_number(written: str) -> int:
    number = Scope().evaluate(written)
    if isinstance(number, Algebraic) or number.denominator != 1 or not 1 <= number < 10**16:
        raise InputError(f"{written[:30]!r} is not a positive integer of at most 16 digits")
    return int(number)


class Scope:
    """Named constants, and the one field in which everything evaluated so far lies."""

    def __init__(self, constants: Mapping[str, Number] | None = None) -> None:
        self.constants = dict(constants or {})
        self._field = common_field(self.constants.values())
        self._roots: dict[tuple[Number, int], Number] = {}

    def evaluate(self, source: str) -> Number:
        return self.value(parse(source))

    def value(self, node: Node) -> Number:
        match node:
            case Node("number"):
                return decimal(node.word)
            case Node("name") if node.word in self.constants:
                return self.constants[node.word]
            case Node("name"):
                raise InputError(f"{node.word!r} is not a number or a known constant")
            case Node("+" | "*", (first, *rest)):
                total = self.value(first)
                for term in map(self.value, rest):
                    total = total + term if node.kind == "+" else total * term
                    _require_bits(_bits(total))
                return total
            case Node("neg", (operand,)):
                return -self.value(operand)
            case Node("inverse", (operand,)):
                return self._power(self.value(operand), mpq(-1))
            case Node("^", (base, exponent)):
                return self._power(self.value(base), self._rational(exponent, "an exponent"))
            case Node("call", (operand,), "sqrt"):
                return self._power(self.value(operand), mpq(1, 2))
            case Node("call", (polynomial, *ends), "root") if len(ends) in (0, 2):
                interval = [self._rational(end, "an end of the interval") for end in ends]
                return self._adjoin(_only_root(self.polynomial(polynomial, "x"), interval))
        raise InputError(
            f"{node.word or node.kind!r} cannot stand there; a number is made with "
            "+ - * / ^, sqrt(a) and root(polynomial in x, low, high)"
        )

    def polynomial(self, node: Node, variable: str) -> fmpq_poly:
        """The expression as a polynomial in `variable`, with rational coefficients."""
        if not _mentions(node, variable):
            return fmpq_poly([to_fmpq(self._rational(node, "a coefficient"))])
        match node:
            case Node("name"):
                return X
            case Node("neg", (operand,)):
                return -self.polynomial(operand, variable)
            case Node("+" | "*", (first, *rest)):
                total = self.polynomial(first, variable)
                for term in (self.polynomial(part, variable) for part in rest):
                    total = total + term if node.kind == "+" else total * term
                    require_degree(total.degree())
                    _require_bits(_height(total))
                return total
            case Node("^", (base, exponent)) if not _mentions(exponent, variable):
                power = self._rational(exponent, "an exponent")
                if power.denominator == 1 and power >= 0:
                    inner = self.polynomial(base, variable)
                    require_degree(int(power) * max(inner.degree(), 1))
                    _require_bits(int(power) * _height(inner))
                    return inner ** int(power)
        raise InputError(f"this must be a polynomial in {variable}")

    def _rational(self, node: Node, what: str) -> mpq:
        value = self.value(node)
        if isinstance(value, Algebraic):
            raise InputError(f"{what} must be rational")
        return value

    def _power(self, base: Number, exponent: mpq) -> Number:
        if base == 0 and exponent < 0:
            raise InputError("division by zero")
        n, power = int(exponent.denominator), int(exponent.numerator)
        if n > 1 and base < 0:
            raise InputError("a negative number has no fractional power")
        if n > 1 and base != 0:
            require_degree(n)
            if (base, n) not in self._roots:
                self._roots[base, n] = self._radical(base, n)
            base = self._roots[base, n]
        _require_bits(abs(power) * _bits(base))
        result = base**power
        _require_bits(_bits(result))
        return result

    def _radical(self, base: Number, n: int) -> Number:
        if isinstance(base, Algebraic):
            if base.minimal_polynomial.degree() * n > MAX_ROOT_DEGREE:
                require_degree(MAX_ROOT_DEGREE)
            _require_small(base.minimal_polynomial)
            return self._adjoin(base.root(n))
        _require_small(X - to_fmpq(base))
        # Reading 4^(1/5) as 2^(2/5) keeps the plainest generator.
        for power in (2, 3, 5, 7):
            top, bottom = gmpy2.iroot(base.numerator, power), gmpy2.iroot(base.denominator, power)
            if top[1] and bottom[1] and base != 1:
                return self._power(mpq(top[0], bottom[0]), mpq(power, n))
        radicand = to_fmpq(base)
        return self._adjoin(identify(X**n - radicand, lambda _: arb(radicand).root(n)))

    def _adjoin(self, root: Root) -> Number:
        """The root as an element of the scope's field, which is extended to hold it."""
        number = from_root(root)
        if not isinstance(number, Algebraic):
            return number
        self._field = join(self._field, number.field) if self._field else number.field
        return element(self._field, in_field(number, self._field))


def _only_root(polynomial: fmpq_poly, interval: list[mpq]) -> Root:
    """The one real root in the interval or, without an interval, the one positive root."""
    if polynomial.degree() < 1:
        raise InputError("root() needs a polynomial in x")
    _require_small(polynomial)
    values = {root: from_root(root) for root in real_roots(polynomial)}
    found = [
        r for r, x in values.items() if (interval[0] <= x <= interval[1] if interval else x > 0)
    ]
    if len(found) != 1:
        where = f"real roots in [{interval[0]}, {interval[1]}]" if interval else "positive roots"
        raise InputError(f"the polynomial has {len(found)} {where}, and root() needs exactly one")
    return found[0]


def _mentions(node: Node, name: str) -> bool:
    return (node.kind, node.word) == ("name", name) or any(_mentions(p, name) for p in node.parts)


def _height(polynomial: fmpq_poly) -> int:
    return int(max(polynomial.numer().height_bits(), polynomial.denom().bit_length()))


def _bits(number: Number) -> int:
    if isinstance(number, Algebraic):
        return _height(number.polynomial) + _height(number.field.modulus)
    return int(max(number.numerator.bit_length(), number.denominator.bit_length()))


def _require_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise InputError(f"a number is larger than the limit of {MAX_BITS} bits")


def _require_small(polynomial: fmpq_poly) -> None:
    if sum(c.bit_length() for c in polynomial.numer().coeffs()) > MAX_ROOT_BITS:
        raise InputError(f"a root is defined by more than the limit of {MAX_ROOT_BITS} bits")
