"""Typeset an expression with SymPy's printers."""

import re
from typing import cast
from xml.dom.minidom import Element

from sympy import Add, Expr, Integer, Mul, Pow, S, Symbol, latex
from sympy.printing.mathml import MathMLPresentationPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from checker.exact.syntax import Node, parse


def printed(written: str) -> tuple[str, str, str]:
    """The expression on one line with its exponents in braces, in MathML, and in LaTeX."""
    tree = _to_sympy(parse(written))
    times = "·" if re.search(r"\*[0-9(]", written) else "\N{INVISIBLE TIMES}"  # 2·2^(1/5), but 4x
    markup = _MathML({"order": "none", "mul_symbol": times}).doprint(tree)
    return (
        _Line({"order": "none"}).doprint(tree).translate(str.maketrans("*-", "·−", " ")),
        f"<math>{markup.replace('-', '−')}</math>",
        latex(tree, order="none", fold_short_frac=True),
    )


def _to_sympy(node: Node) -> Expr:
    """Our own parser reads the text, so none reaches `sympify`. Terms keep their order."""
    parts = list(map(_to_sympy, node.parts))
    match node.kind, parts:
        case "number", _ if node.word.isdigit():
            return Integer(int(node.word))
        case "number" | "name", _:
            return Symbol(node.word)  # a decimal too, which a Float would round
        case "+", _:
            return Add(*parts, evaluate=False)
        case "*", _:
            return _product(parts)
        case "neg", [operand]:
            return _product([S.NegativeOne, operand])
        case "inverse", [operand]:
            return 1 / operand
        case "^", [base, exponent]:
            # As a symbol, the exponent of 2^(1/5) stays on one line, and makes no radical sign.
            return base ** (exponent if exponent.is_Integer else Symbol(str(exponent)))
        case "call", [operand] if node.word == "sqrt":
            return Pow(operand, S.Half, evaluate=False)
    raise ValueError(f"{node.word or node.kind} cannot be typeset")


def _product(parts: list[Expr]) -> Expr:
    """One rational coefficient, and then the other factors as they are."""
    factors = [factor for part in parts for factor in Mul.make_args(part)]
    coefficient = Mul(*(factor for factor in factors if factor.is_Rational))
    others = [factor for factor in factors if not factor.is_Rational]
    return Mul(*[coefficient] * (coefficient != 1), *others, evaluate=False)


class _MathML(MathMLPresentationPrinter):  # type: ignore[misc]
    def _print_Mul(self, product: Mul) -> Element:
        """With a slash, since a stacked fraction would push the lines of a paragraph apart."""
        coefficient, factors = product.as_coeff_mul()
        if coefficient.q == 1 and coefficient > 0:
            return cast(Element, super()._print_Mul(product))
        # The sign is ours too: SymPy 1.14 prints -(a + b) without its brackets.
        top = _product([Integer(abs(coefficient.p)), *factors])
        row: Element = self.dom.createElement("mrow")
        if coefficient < 0:
            row.appendChild(self._print(Symbol("-")))
        row.appendChild(self.parenthesize(top, PRECEDENCE["Add"]))
        if coefficient.q > 1:
            row.appendChild(self._print(Symbol(f"/{coefficient.q}")))
        return row


class _Line(StrPrinter):  # type: ignore[misc]
    def _print_Pow(self, power: Pow) -> str:
        base = self.parenthesize(power.base, PRECEDENCE["Pow"])
        return f"√{base}" if power.exp == S.Half else f"{base}{{{power.exp}}}"
