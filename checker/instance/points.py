"""Points with rational coordinates, held as integers, and their squared distances."""

import math
from collections.abc import Iterable, Sequence

import gmpy2
import numpy as np
from gmpy2 import mpq, mpz

from checker.instance.distances import Distances, Floats, Indices


class Points(Distances):
    """The squared distance is the sum, over the columns, of weight · difference²."""

    squared = True

    def __init__(self, rows: Sequence[tuple[int, ...]], column_weights: Sequence[mpq]) -> None:
        self.rows, self.column_weights = rows, column_weights
        self._denominator = gmpy2.lcm(1, *(weight.denominator for weight in column_weights))
        self._factors = [mpz(weight * self._denominator) for weight in column_weights]

        # Centred and scaled in exact arithmetic, so that neither 1e200 nor a large offset matters.
        columns = list(zip(*rows, strict=True))
        spans = [max(column) - min(column) for column in columns]
        shares = [w * span**2 for w, span in zip(column_weights, spans, strict=True)]
        self.unit = sum(shares, mpq(0)) or mpq(1)
        self.positions: Floats = np.zeros((len(rows), len(columns)))
        for c, (column, span, share) in enumerate(zip(columns, spans, shares, strict=True)):
            if span:
                middle = min(column) + span // 2
                self.positions[:, c] = [(x - middle) / span for x in column]
                self.positions[:, c] *= math.sqrt(float(share / self.unit))
        self._norms = np.square(self.positions).sum(axis=1)
        # Every norm is at most 1, each position is right to 4 roundings, and a sum of d
        # products adds d more, so |x|² + |y|² - 2x·y is off by less than 4(d + 11) · 2⁻⁵³.
        self.absolute_error = (len(columns) + 11) * 2.0**-50

    @staticmethod
    def of(columns: Iterable[Sequence[mpq]], standardize: bool = False) -> "Points":
        """Standardising divides a column by its population deviation, as scikit-learn does."""
        scaled, weights = [], []
        for column in columns:
            denominator = gmpy2.lcm(1, *{x.denominator for x in column})
            integers = [int(x * denominator) for x in column]
            n = len(integers)
            variance = mpq(n * sum(x * x for x in integers) - sum(integers) ** 2, n * n)
            scaled.append(integers)
            weights.append(1 / variance if standardize and variance else mpq(1, denominator**2))
        return Points(list(zip(*scaled, strict=True)), weights)

    def __len__(self) -> int:
        return len(self.rows)

    def exact(self, i: int, j: int) -> mpq:
        terms = zip(self._factors, self.rows[i], self.rows[j], strict=True)
        return mpq(sum(factor * (x - y) ** 2 for factor, x, y in terms), self._denominator)

    def estimates(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        r, c = (slice(None) if chosen is None else chosen for chosen in (rows, columns))
        block: Floats = (-2 * self.positions[r]) @ self.positions[c].T
        block += self._norms[r, None]
        block += self._norms[c]
        return np.maximum(block, 0, out=block)

    def subset(self, sites: Sequence[int]) -> "Points":
        return Points([self.rows[i] for i in sites], self.column_weights)

    def twins(self) -> list[list[int]]:
        classes: dict[tuple[int, ...], list[int]] = {}
        for i, row in enumerate(self.rows):
            classes.setdefault(row, []).append(i)
        return list(classes.values())
