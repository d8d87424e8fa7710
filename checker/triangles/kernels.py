"""Counting and Floyd–Warshall, compiled. Only large tables import this module, and so Numba.

Each does what its NumPy version in routes.py or repair.py does. No inner loop branches on the data,
so that it is vectorised, and a tie costs what any other triple costs.
"""

import numpy as np

from checker.compiled import compiled
from checker.triangles.integers import LIMB_BITS, MASK, Integers


@compiled
def count_one_limb(
    table: Integers, tolerance: int, start: int, stop: int, counts: Integers, shortest: Integers
) -> None:
    n, narrow = len(table), table.dtype.type  # Numba would widen each sum to 64 bits
    for j in range(start + 1, n):
        right = table[j]
        for i in range(start, min(stop, j)):
            left, least, direct = table[i], table[i, j], narrow(table[i, j] - tolerance)
            count = narrow(0)
            for k in range(n):
                route = narrow(left[k] + right[k])
                count = narrow(count + narrow(route < direct))
                least = min(least, route)
            counts[i, j], shortest[i, j] = count, least


@compiled
def count_many_limbs(
    limbs: Integers, tolerance: int, start: int, stop: int, counts: Integers, shortest: Integers
) -> None:
    width, n, _ = limbs.shape
    carry = np.zeros(n, np.int64)
    for j in range(start + 1, n):
        for i in range(start, min(stop, j)):
            if width > 2:
                carry[:] = tolerance
                for place in range(width - 1, 1, -1):
                    left, right, direct = limbs[place, i], limbs[place, j], limbs[place, i, j]
                    for k in range(n):
                        carry[k] = (left[k] + right[k] - direct + carry[k]) >> LIMB_BITS
            left, right, direct = limbs[0, i], limbs[0, j], limbs[0, i, j]
            left_low, right_low, direct_low = limbs[1, i], limbs[1, j], limbs[1, i, j]
            count, least = 0, direct
            for k in range(n):
                low = (
                    left_low[k] + right_low[k] - direct_low + (carry[k] if width > 2 else tolerance)
                )
                route = left[k] + right[k] + (low >> LIMB_BITS)
                count += route < direct
                least = min(least, route)
            counts[i, j], shortest[i, j] = count, least


@compiled
def relax_one_limb(table: Integers, k: int) -> None:
    narrow, right = table.dtype.type, table[k].copy()
    for i in range(len(table)):
        row, left = table[i], right[i]
        for j in range(len(table)):
            row[j] = min(row[j], narrow(left + right[j]))


@compiled
def relax_many_limbs(limbs: Integers, k: int) -> None:
    width, n, _ = limbs.shape
    via, carry = limbs[:, k].copy(), np.zeros(n, np.int64)
    for i in range(n):
        carry[:] = 0
        for place in range(width - 1, -1, -1):
            row, left, right = limbs[place, i], via[place, i], via[place]
            for j in range(n):
                carry[j] = (left + right[j] - row[j] + carry[j]) >> LIMB_BITS
        if carry.min() >= 0:  # the last carry is negative where the route is shorter
            continue
        for j in range(n):
            if carry[j] < 0:
                total = 0
                for place in range(width - 1, -1, -1):
                    total = via[place, i] + via[place, j] + (total >> LIMB_BITS)
                    limbs[place, i, j] = total & MASK
