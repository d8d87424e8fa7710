"""A number that the verifier computed with, in the forms that a report shows."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from checker.certificate.verified import as_real
from checker.exact import Number, Real
from checker.report.typeset import Math, bracketed, expression, symbols
from checker.verifier import statement as wording
from checker.verifier.maxloss.lower import Factor

DIGITS = 6
LONGEST_INLINE = 28  # characters of an exact form that stands in a formula or a cell
LONGEST_SHOWN = 64  # past this, only the certificate has the exact form


@dataclass(frozen=True, eq=False)
class Quantity:
    number: Factor
    squared: bool

    @cached_property
    def real(self) -> Real:
        return as_real(self.number, self.squared)

    @property
    def value(self) -> Number:
        """A finite quantity as the package's own number, which is squared if the space is."""
        return cast(Number, self.real.value)

    @cached_property
    def _written(self) -> str:
        if self.number is None:
            return "∞"
        written = wording.exact(self.number, self.squared)
        # Data that came as decimals reads best as decimals: 0.34, and not 17/50.
        if len(written) < 4 * LONGEST_SHOWN and (
            ratio := re.fullmatch(r"(sqrt\()?(-?)(\d+)/(\d+)(\)?)", written)
        ):
            top, bottom = int(ratio[3]), int(ratio[4])
            if 10 ** (places := bottom.bit_length()) % bottom == 0:
                whole, rest = divmod(top * 10**places // bottom, 10**places)
                digits = f"{whole}.{rest:0{places}}".rstrip("0")
                return f"{ratio[1] or ''}{ratio[2]}{digits}{ratio[5]}"
        return written

    @cached_property
    def exact(self) -> Math | None:
        return expression(self._written) if len(self._written) <= LONGEST_SHOWN else None

    @cached_property
    def short(self) -> Math | None:
        """The exact form, if it says more to a reader than a decimal does."""
        unwieldy = self._written.startswith("sqrt") and re.search(r"[0-9./]{7}", self._written)
        return None if unwieldy or len(self._written) > LONGEST_INLINE else self.exact

    @property
    def factor(self) -> Math:
        """The shortest form, ready to be multiplied."""
        return bracketed(self.brief) if self.short and " " in self._written else self.brief

    @property
    def brief(self) -> Math:
        return self.short or symbols(self.decimal)

    @property
    def is_decimal(self) -> bool:
        """Whether the exact form needs no decimal beside it."""
        return bool(re.fullmatch(r"-?[0-9.]+|∞", self._written)) and self.short is not None

    @cached_property
    def decimal(self) -> str:
        return decimal(self.real)

    @cached_property
    def enclosure(self) -> str:
        return enclosure(self.real)


def decimal(real: Real, digits: int = DIGITS) -> str:
    """Every digit is right, and … marks where more follow."""
    low, high = real.enclosure(digits)
    if low == high:
        return low.rstrip("0").rstrip(".").replace("-", "−").replace("inf", "∞")
    return f"−{high.removeprefix('-')}…" if low.startswith("-") else f"{low}…"


def enclosure(real: Real, digits: int = DIGITS) -> str:
    low, high = real.enclosure(digits)
    return decimal(real, digits) if low == high else f"[{low}, {high}]".replace("-", "−")
