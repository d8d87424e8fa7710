"""Exact points in the plane, by ruler and compass, where some distances are prescribed."""

import cmath
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from checker.search.stability import Floats

Lengths = Mapping[tuple[int, int], str]


def construct(
    names: Sequence[str], points: Floats, lengths: Lengths, denominator: int
) -> dict[str, str]:
    """Constants, among them each site's `x_` and `y_`, for points close to the given ones.

    `lengths` prescribes exact distances, in both directions. A site with two of them to placed
    sites is put where their circles meet; with one, in a rational direction; with none, at a
    rational point. The caller must check whether its other distances then fit.
    """

    def rational(x: float) -> Fraction:
        return Fraction(x).limit_denominator(denominator)

    def ends(site: int, among: Sequence[int]) -> list[int]:
        return [other for other in among if (site, other) in lengths]

    sites, order = range(len(names)), list[int]()
    for _ in sites:
        waiting = [site for site in sites if site not in order]
        order.append(max(waiting, key=lambda i: (len(ends(i, order)), len(ends(i, sites)))))
    z = [complex(*(point - points[order[0]])) for point in points]
    z = [point * abs(z[order[1]]) / z[order[1]] for point in z]

    constants: dict[str, str] = {}
    for place, site in enumerate(order):
        p = names[site]
        match ends(site, order[:place]):
            case []:
                x, y = str(rational(z[site].real)), str(rational(z[site].imag))
            case [first]:
                u, length = names[first], lengths[site, first]
                t = rational(math.tan(cmath.phase(z[site] - z[first]) / 2))
                x = f"x_{u} + ({length}) * ({(1 - t * t) / (1 + t * t)})"
                y = f"y_{u} + ({length}) * ({2 * t / (1 + t * t)})"
            case [first, second, *_]:
                u, v, r, s = (
                    names[first],
                    names[second],
                    lengths[site, first],
                    lengths[site, second],
                )
                dx, dy = f"(x_{v} - x_{u})", f"(y_{v} - y_{u})"
                side = "" if ((z[site] - z[first]) / (z[second] - z[first])).imag > 0 else "-"
                constants[f"base_{p}"] = f"{dx}^2 + {dy}^2"
                constants[f"along_{p}"] = f"(1 + (({r})^2 - ({s})^2) / base_{p}) / 2"
                constants[f"across_{p}"] = f"{side}sqrt((({r})^2) / base_{p} - along_{p}^2)"
                x = f"x_{u} + along_{p} * {dx} - across_{p} * {dy}"
                y = f"y_{u} + along_{p} * {dy} + across_{p} * {dx}"
        constants[f"x_{p}"], constants[f"y_{p}"] = x, y
    return constants
