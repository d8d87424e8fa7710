"""Hold a table of square roots as squares, since ten such roots can need a field of degree 1024."""

from collections.abc import Iterable, Mapping

from checker.errors import InputError
from checker.exact import Algebraic, Number, Scope


def rational_squares(
    cells: Iterable[str], constants: Mapping[str, Number] | None = None
) -> dict[str, Number] | None:
    """Each cell's square, with its sign, if all are rational and some cell itself is not."""
    squares: dict[str, Number] = {}
    any_irrational = False
    for cell in cells:
        try:
            value = Scope(constants).evaluate(cell)
        except InputError:
            return None  # the caller meets the error again, and knows where the cell is
        squares[cell] = value * (value if value > 0 else -value)
        if isinstance(squares[cell], Algebraic):
            return None
        any_irrational |= isinstance(value, Algebraic)
    return squares if any_irrational else None
