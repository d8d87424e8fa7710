"""Maximise α over the inequalities of a proof, in a metric or among points."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.csgraph import floyd_warshall

from checker.search.game import Floats, Inequalities, Integers

# No distance strays further from 1 than this factor, as a logarithm.
SPREAD = 7.0


def pair_numbers(sites: int) -> Integers:
    """The place of each pair in the upper triangle, as a symmetric table."""
    numbers = np.zeros((sites, sites), np.int64)
    numbers[np.triu_indices(sites, 1)] = np.arange(sites * (sites - 1) // 2)
    return numbers + numbers.T


def triangles(sites: int) -> Integers:
    """Three rows of pair numbers: a side, and the two that must add up to it."""
    number = pair_numbers(sites)
    i, j, via = np.array([t for t in permutations(range(sites), 3) if t[0] < t[1]]).T
    return np.stack([number[i, j], number[i, via], number[via, j]])


def point_distances(points: Floats) -> Floats:
    distances: Floats = np.linalg.norm(points[:, None] - points, axis=2)
    return distances


def best_metric(proof: Inequalities, start: Floats) -> Floats:
    """The unknowns are the logarithms of the distances, then that of α."""
    sites = len(start)
    number, upper = pair_numbers(sites), np.triu_indices(sites, 1)
    i, near, far = np.nonzero(proof)
    unit = np.eye(len(upper[0]) + 1)
    ratios = unit[number[i, far]] - unit[number[i, near]] - unit[-1]
    side, left, right = triangles(sites)

    def slack(x: Floats) -> Floats:
        return np.concatenate([ratios @ x, np.logaddexp(x[left], x[right]) - x[side]])

    def slopes(x: Floats) -> Floats:
        share = np.exp(x[left] - np.logaddexp(x[left], x[right]))[:, None]
        return np.vstack([ratios, share * unit[left] + (1 - share) * unit[right] - unit[side]])

    logs = np.log(start[upper])
    logs = _maximise_last(np.append(logs - logs.mean(), 0), slack, slopes, SPREAD)
    lengths = np.exp(logs[number]) * (1 - np.eye(sites))
    distances: Floats = floyd_warshall(lengths)
    return distances


def best_points(
    proof: Inequalities, start: Floats, held: tuple[Inequalities, float] | None = None
) -> Floats:
    """A local optimum. The unknowns are the coordinates, then log α.

    `held` names some of the inequalities, and a factor that is enough for them.
    """
    sites, dimension = start.shape
    i, near, far = np.nonzero(proof)
    unit = np.eye(sites)
    long, short = unit[far] - unit[i], unit[near] - unit[i]
    fixed = held[0][proof] if held else np.zeros(len(i), np.bool_)
    enough = np.log(held[1]) if held else 0

    def arms(x: Floats, ends: Floats) -> tuple[Floats, Floats]:
        vectors = ends @ x[:-1].reshape(sites, dimension)
        return vectors, (vectors * vectors).sum(axis=1) + 1e-30

    def slack(x: Floats) -> Floats:
        factors = np.log(arms(x, long)[1] / arms(x, short)[1]) / 2
        slacks: Floats = factors - np.where(fixed, enough, x[-1])
        return slacks

    def slope_of_log(x: Floats, ends: Floats) -> Floats:
        vectors, squares = arms(x, ends)
        return (ends[:, :, None] * (vectors / squares[:, None])[:, None]).reshape(len(ends), -1)

    def slopes(x: Floats) -> Floats:
        return np.column_stack([slope_of_log(x, long) - slope_of_log(x, short), fixed - 1.0])

    x = np.append(_centred(start), 0)
    x[-1] = slack(x).min()
    x = _maximise_last(x, slack, slopes, None)
    return _centred(x[:-1].reshape(sites, dimension))


def _centred(points: Floats) -> Floats:
    centred: Floats = (points - points.mean(axis=0)) / np.median(point_distances(points))
    return centred


def _maximise_last(
    start: Floats,
    slack: Callable[[Floats], Floats],
    slopes: Callable[[Floats], Floats],
    bound: float | None,
) -> Floats:
    downhill = -np.eye(len(start))[-1]
    result = minimize(  # type: ignore[call-overload]
        lambda x: -x[-1],
        start,
        jac=lambda _: downhill,
        method="SLSQP",
        bounds=[(-bound, bound)] * len(start) if bound else None,
        constraints={"type": "ineq", "fun": slack, "jac": slopes},
        options={"maxiter": 60, "ftol": 1e-12},
    )
    found: Floats = result.x
    return found if np.isfinite(found).all() else start
