"""Exact numbers: rationals, real number fields, and the expressions that name them."""

from checker.exact.alpha import INFINITY, Alpha, Factor, Real, gain
from checker.exact.numbers import Algebraic, Number, to_float
from checker.exact.scope import Scope

__all__ = [
    "INFINITY",
    "Algebraic",
    "Alpha",
    "Factor",
    "Number",
    "Real",
    "Scope",
    "gain",
    "to_float",
]
