"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def members(numbers: int) -> list[int]:
    """In ascending order."""
    if numbers.bit_length() <= 32:
        return [v for v in range(numbers.bit_length()) if numbers >> v & 1]
    found: list[int] = as_matrix([numbers], numbers.bit_length())[0].nonzero()[0].tolist()
    return found


def as_set(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


def as_sets(matrix: NDArray[np.bool_]) -> list[int]:
    """The true columns of each row."""
    packed = np.packbits(matrix, axis=1, bitorder="little")
    data, width = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[i * width : (i + 1) * width], "little") for i in range(len(packed))]


def as_matrix(sets: Sequence[int], count: int) -> NDArray[np.bool_]:
    width = (count + 7) // 8
    data = np.frombuffer(b"".join([row.to_bytes(width, "little") for row in sets]), np.uint8)
    rows = data.reshape(len(sets), width)
    return np.unpackbits(rows, axis=1, count=count, bitorder="little").view(np.bool_)
