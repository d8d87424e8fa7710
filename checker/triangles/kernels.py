"""The two cubic loops, compiled. Importing this module imports Numba, so only large tables do.

Each does what its NumPy version in routes.py or repair.py does. No inner loop branches on the data,
so that it is vectorised, and a tie costs what any other triple costs.
"""

import numpy as np

from checker.compiled import compiled
from checker.triangles.grid import DIGIT, MASK, Integers


@compiled
def scan_narrow(
    table: Integers, slack: int, start: int, stop: int, counts: Integers, shortest: Integers
) -> None:
    n, narrow = len(table), table.dtype.type  # Numba would widen each sum to 64 bits
    for j in range(start + 1, n):
        right = table[j]
        for i in range(start, min(stop, j)):
            left, least, direct = table[i], table[i, j], narrow(table[i, j] - slack)
            count = narrow(0)
            for k in range(n):
                route = narrow(left[k] + right[k])
                count = narrow(count + narrow(route < direct))
                least = min(least, route)
            counts[i, j], shortest[i, j] = count, least


@compiled
def scan_wide(
    digits: Integers, slack: int, start: int, stop: int, counts: Integers, shortest: Integers
) -> None:
    width, n, _ = digits.shape
    carry = np.zeros(n, np.int64)
    for j in range(start + 1, n):
        for i in range(start, min(stop, j)):
            if width > 2:
                carry[:] = slack
                for place in range(width - 1, 1, -1):
                    left, right, direct = digits[place, i], digits[place, j], digits[place, i, j]
                    for k in range(n):
                        carry[k] = (left[k] + right[k] - direct + carry[k]) >> DIGIT
            left, right, direct = digits[0, i], digits[0, j], digits[0, i, j]
            left_low, right_low, direct_low = digits[1, i], digits[1, j], digits[1, i, j]
            count, least = 0, direct
            for k in range(n):
                low = left_low[k] + right_low[k] - direct_low + (carry[k] if width > 2 else slack)
                route = left[k] + right[k] + (low >> DIGIT)
                count += route < direct
                least = min(least, route)
            counts[i, j], shortest[i, j] = count, least


@compiled
def relax_narrow(table: Integers, k: int) -> None:
    narrow, right = table.dtype.type, table[k].copy()
    for i in range(len(table)):
        row, left = table[i], right[i]
        for j in range(len(table)):
            row[j] = min(row[j], narrow(left + right[j]))


@compiled
def relax_wide(digits: Integers, k: int) -> None:
    width, n, _ = digits.shape
    via, carry = digits[:, k].copy(), np.zeros(n, np.int64)
    for i in range(n):
        carry[:] = 0
        for place in range(width - 1, -1, -1):
            row, left, right = digits[place, i], via[place, i], via[place]
            for j in range(n):
                carry[j] = (left + right[j] - row[j] + carry[j]) >> DIGIT
        if carry.min() >= 0:  # the last carry is negative where the route is shorter
            continue
        for j in range(n):
            if carry[j] < 0:
                total = 0
                for place in range(width - 1, -1, -1):
                    total = via[place, i] + via[place, j] + (total >> DIGIT)
                    digits[place, i, j] = total & MASK
