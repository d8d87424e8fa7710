"""Short expressions in radicals. SymPy proposes them, and exact arithmetic checks each one."""

from collections.abc import Iterator

from flint import fmpq, fmpq_poly
from sympy import Add, Expr, Poly, Pow, Rational, Symbol, sqrt, sqrtdenest, sstr, together

from checker.errors import InputError
from checker.exact.fields import X
from checker.exact.numbers import Algebraic
from checker.exact.roots import Root
from checker.exact.scope import Scope

HIGHEST_NESTED = 6  # a higher root of a square root takes seconds to check


def simplified(number: Algebraic, squared: bool, root: Root) -> Iterator[str]:
    """Expressions that read back as `root`, which is the number or else its square root."""
    forms = list(_from_minimal_polynomial(root))
    constant, *middle, leading = number.field.modulus.coeffs()
    if not any(middle):
        generator = _rational(-constant / leading) ** Rational(1, len(middle) + 1)
        terms = [_rational(c) * generator**i for i, c in enumerate(number.polynomial.coeffs()) if c]
        total = Add(*terms, evaluate=False)  # which keeps the terms in order of their powers
        forms.insert(0, sqrt(total, evaluate=False) if squared else total)
    written = dict.fromkeys(sstr(form, order="none").replace("**", "^") for form in forms)
    return (text for text in written if _reads_as(text, root))


def _from_minimal_polynomial(root: Root) -> Iterator[Expr]:
    """The candidates c ± y^(1/m), where y is rational or quadratic.

    A number has this form when its polynomial, moved to centre on the mean c of its roots, is
    linear or quadratic in x^m. Cardano's formulas would give more, but nothing short.
    """
    *_, second, leading = root.coefficients
    centre = fmpq(-second, leading * root.degree)
    inner, m = fmpq_poly(root.polynomial(X + centre)).numer().deflation()
    if inner.degree() > 2 or (inner.degree() == 2 and m > HIGHEST_NESTED):
        return
    for y in Poly(list(map(int, inner.coeffs()))[::-1], Symbol("y")).real_roots():
        radicals = [sqrtdenest(abs(y) ** Rational(1, m))]
        if not y.is_Rational and m > 1:  # sqrt((1 + sqrt(5))/2), which SymPy would pull apart
            radicals.append(Pow(together(abs(y)), Rational(1, m), evaluate=False))
        for radical in radicals:
            for form in (_rational(centre) + radical, _rational(centre) - radical):
                yield from (form, together(form))


def _reads_as(written: str, root: Root) -> bool:
    try:
        value = Scope().evaluate(written)
        return isinstance(value, Algebraic) and value.root(1) == root
    except InputError:
        return False


def _rational(value: fmpq) -> Rational:
    return Rational(int(value.p), int(value.q))
