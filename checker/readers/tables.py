"""Check a distance table, and clear it of rounding noise.

The rule: a difference is noise if it is under 2⁻²⁰, about a millionth, of the size that it is
judged against, unless it lies between whole numbers. Two opposite entries are judged against
the smaller, which is kept. A negative entry, or one on the diagonal, is judged against the median
distance, and becomes 0. Since 1 - similarity has the noise of 1, a median under 1 counts as 1,
or as 1024 times itself if that is less. No positive distance ever becomes 0.
"""

import numpy as np
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Number
from checker.exact.numbers import LARGEST_FLOAT
from checker.instance import Instance, Table
from checker.instance.distances import Indices
from checker.readers.layout import Layout
from checker.readers.numbers import SMALLEST_FLOAT, Numbers, read_numbers
from checker.readers.sheet import numbered, shown
from checker.words import counted

NOISE = mpq(1, 2**20)
ZERO = mpq(0)


def table_instance(layout: Layout) -> Instance:
    entries = _Entries(layout)
    n, numbers = entries.n, entries.numbers
    on_diagonal = entries.clear_diagonal()
    negative = entries.clear_negatives()
    opposite = entries.choose_smaller()

    kept, floats = entries.kept, np.zeros((n, n))
    floats[entries.lower] = floats.T[entries.lower] = np.maximum(numbers.floats[kept], 0) + 0.0

    def cell(i: int, j: int) -> Number:
        if i == j:
            return ZERO
        i, j = (int(i), int(j)) if i > j else (int(j), int(i))
        index = kept.item(i * (i - 1) // 2 + j)
        return ZERO if index in negative else numbers.exact(index)

    # The zeros put in place of noise are no entry's value, so they are checked by themselves.
    underflow = bool(on_diagonal) and any(
        numbers.exact(index) > 0 for index in kept[numbers.floats[kept] == 0].tolist()
    )
    table = Table(floats, cell, numbers.squared, numbers.faithful() and not underflow, numbers.form)
    changes = [
        f"{counted(count, noun)} {change}"
        for count, noun, change in [
            (opposite, "pair", "with two different entries got the smaller"),
            (on_diagonal, "value", "on the diagonal became 0"),
            (len(negative), "negative value", "became 0"),
        ]
        if count
    ]
    noise = [f"Rounding noise, under one part in 2^20, was removed: {'; '.join(changes)}."]
    notes = (*layout.notes, *(noise if changes else ()))
    return Instance(layout.names or numbered(n), [1] * n, table, notes=notes)


class _Entries:
    """The diagonal, the lower triangle, and those upper entries that are written differently."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.n = layout, len(layout.square)
        self.lower = np.tri(self.n, k=-1, dtype=bool)
        below, above = layout.square[self.lower], layout.square.T[self.lower]
        self.differing: Indices = np.flatnonzero(below != above)
        self.cells = np.concatenate([layout.square.diagonal(), below, above[self.differing]])
        self.kept: Indices = np.arange(self.n, self.n + len(below))
        self.numbers: Numbers = read_numbers(self.cells, layout.sheet, self.place, squares=True)
        self.power = 2 if self.numbers.squared else 1
        # From here on, a float type holds nothing but whole numbers.
        self.whole_below = 2**23 if self.cells.dtype == np.float32 else 2**52

    def agents(self, index: int) -> tuple[int, int]:
        if index < self.n:
            return index, index
        pair, pairs = index - self.n, self.n * (self.n - 1) // 2
        mirrored = pair >= pairs
        pair = int(self.differing[pair - pairs]) if mirrored else pair
        i = int(np.searchsorted(np.arange(self.n).cumsum(), pair, side="right"))
        j = pair - i * (i - 1) // 2
        return (j, i) if mirrored else (i, j)

    def place(self, index: int) -> str:
        return self.layout.place(*self.agents(index))

    def fact(self, index: int) -> str:
        i, j = (self.layout.names[a] if self.layout.names else a + 1 for a in self.agents(index))
        return f"d({shown(i)[1:-1]}, {shown(j)[1:-1]}) is {shown(self.cells[index])[1:-1]}"

    def clear_diagonal(self) -> int:
        values = {i: x for i in range(self.n) if (x := self.numbers.exact(i)) != 0}
        for index in self._real(values):
            ones = all(abs(x - 1) < 1e-5 for x in self.numbers.floats[: self.n])
            cause = (
                "with ones on its diagonal this is a similarity matrix, and distances are needed"
                if ones
                else "the diagonal of a distance table must be 0"
            )
            raise InputError(f"{self.place(index)}: {self.fact(index)}; {cause}")
        return len(values)

    def clear_negatives(self) -> set[int]:
        signed = np.flatnonzero(np.signbit(self.numbers.floats[self.n :])) + self.n
        # The most negative first, so that a table of real negatives is refused at once.
        signed = signed[np.argsort(self.numbers.floats[signed], kind="stable")]
        found: set[int] = set()
        for part in (signed[:1], signed[1:]):
            values = {i: x for i in part.tolist() if (x := self.numbers.exact(i)) < 0}
            for index in self._real(values):
                raise InputError(
                    f"{self.place(index)}: {self.fact(index)}, and a distance cannot be negative"
                )
            found.update(values)
        return found

    def choose_smaller(self) -> int:
        below = self.kept[self.differing]
        above = np.arange(len(below)) + self.n + len(self.kept)
        a, b = (np.maximum(self.numbers.floats[side], 0) for side in (below, above))
        low, high = np.minimum(a, b), np.maximum(a, b)
        # Floats settle the pairs that are plainly noise, and exact values the others.
        plain = (low > SMALLEST_FLOAT) & (high < LARGEST_FLOAT) & (low % 1 != 0)
        plain &= high - low < low * float(NOISE / 2)
        plain &= high - low > (
            0 if self.numbers.decimals or self.cells.dtype != object else low / 2**45
        )
        self.kept[self.differing[plain & (b < a)]] = above[plain & (b < a)]
        count = int(plain.sum())
        for p in np.flatnonzero(~plain).tolist():
            first, second = int(below[p]), int(above[p])
            x, y = (max(self.numbers.exact(index), ZERO) for index in (first, second))
            if x == y:
                continue
            if max(x, y) >= min(x, y) * (1 + NOISE) ** self.power or self._whole(x, y):
                raise InputError(
                    f"the table is not symmetric: {self.fact(second)} ({self.place(second)}), "
                    f"but {self.fact(first)} ({self.place(first)}){self._empty_half()}"
                )
            self.kept[self.differing[p]] = second if y < x else first
            count += 1
        return count

    def _empty_half(self) -> str:
        floats, n, pairs = self.numbers.floats, self.n, len(self.kept)
        below = floats[n : n + pairs]
        above = below.copy()
        above[self.differing] = floats[n + pairs :]
        if below.any() and above.any():
            return ""
        return (
            f"; every entry {'above' if below.any() else 'below'} the diagonal is 0. "
            "For a triangle, leave that half blank, or pass D + D.T"
        )

    def _real(self, values: dict[int, Number]) -> list[int]:
        """Those of these entries, which should be 0, that are too large to be noise."""
        if not values:
            return []
        floats = self.numbers.floats[self.kept]
        positive = self.kept[floats > 0]
        if not len(positive):
            return list(values)
        middle = (len(positive) - 1) // 2
        median = self.numbers.exact(
            int(positive[np.argpartition(floats[floats > 0], middle)[middle]])
        )
        limit = max(median, min(mpq(1), median * 1024**self.power)) * NOISE**self.power
        return [i for i, x in values.items() if not -limit < x < limit or self._whole(x)]

    def _whole(self, *values: Number) -> bool:
        return all(
            isinstance(x, mpq) and x.denominator == 1 and abs(x) < self.whole_below**self.power
            for x in values
        )
