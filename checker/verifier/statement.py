"""What a certificate proves, and the instance as it was read, in the verifier's own words."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import isqrt

from .base.arithmetic import Number, Polynomial, spell, spell_rational, spell_sum
from .base.claim import Claim, Factor
from .base.space import Space
from .base.statement import quoted as quoted
from .base.statement import spell_clusters as spell_clusters

PLACES = 6
LONGEST_EXACT = 200
LONGEST_POWERED = 20_000  # characters; powers of a longer number could use up the limit on work
HIGHEST_ROOT = 6
LARGEST_LISTED = 16


def radical_terms(coefficients: Polynomial, modulus: Polynomial) -> list[tuple[Fraction, str]]:
    """The terms with t written as c^(1/n), if t is such a root; otherwise no terms."""
    if any(modulus[1:-1]):
        return []
    n, radicand = len(modulus) - 1, -modulus[0] / modulus[-1]

    def power(exponent: Fraction) -> str:
        base = radicand
        for root in (2, 3):
            while base.denominator == 1 and (smaller := _integer_root(base.numerator, root)):
                base, exponent = Fraction(smaller), exponent * root
        written = spell_rational(base)
        if exponent == Fraction(1, 2):
            return f"sqrt({written})"
        return f"{written if base.denominator == 1 else f'({written})'}^({exponent})"

    return [(c, power(Fraction(i, n)) if i else "") for i, c in enumerate(coefficients)]


def _integer_root(value: int, root: int) -> int | None:
    return next((base for base in range(2, 10) if base**root == value), None)


def exact(number: Number, squared: bool = False) -> str:
    """The number or, if it is `squared`, its square root."""
    first, *rest = number.coefficients
    if squared and not any(rest):
        root = Fraction(isqrt(first.numerator), isqrt(first.denominator))
        if root * root == first:
            return spell_rational(root)
    terms = radical_terms(number.coefficients, number.field.modulus)
    written = spell_sum(terms) if terms else str(number)
    return f"sqrt({written})" if squared else written


def decimals(number: Number, squared: bool = False, places: int = PLACES) -> tuple[str, str]:
    """The nearest decimals on each side of a non-negative number, or of its square root."""
    power, constant = 2 if squared else 1, number.field.constant
    scaled = number * constant(10 ** (places * power))
    below, above = 0, 1
    while constant(above**power) <= scaled:
        below, above = above, 2 * above
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (middle, above) if constant(middle**power) <= scaled else (below, middle)
    is_exact = constant(below**power).equals(scaled)
    return _with_point(below, places), _with_point(below if is_exact else above, places)


def brief(bound: Number, squared: bool) -> str:
    """A bound, which is positive, as a root of a rational if a low power of it is rational."""
    written, power = exact(bound, squared), bound
    if any(bound.coefficients[1:]) and len(written) <= LONGEST_POWERED:
        for n in range(2, HIGHEST_ROOT + 1):
            power = power * bound
            if not any(power.coefficients[1:]):
                zeros = (Fraction(0),) * (n * (1 + squared) - 1)
                modulus = (-power.coefficients[0], *zeros, Fraction(1))
                radical = spell_sum(radical_terms((Fraction(0), Fraction(1)), modulus))
                written = radical if squared else min(written, radical, key=len)
                break
    return written if len(written) <= LONGEST_EXACT else "the certificate's number"


def shown(factor: Factor, squared: bool) -> str:
    if factor is None:
        return "infinity"
    written, (low, high) = brief(factor, squared), decimals(factor, squared)
    return written if low == high else f"{written} (in [{low}, {high}])"


def statement(space: Space, claim: Claim) -> str:
    least, most = claim.at_least, claim.at_most
    low, high = shown(least, space.squared), shown(most, space.squared)
    if least is None or (most is not None and least.equals(most)):
        bounds = f"exactly {low}"
    else:
        bounds = f"at least {low}" + ("" if most is None else f" and at most {high}")
    if claim.notion == "value":
        what = "is a pseudometric and has" if claim.pseudometric else "has"
        if dimension := space.geometry.dimension:
            what = f"lies in R^{dimension} and has"
        words = f"the instance {what} core value {bounds}."
        if least is None or space.field.constant(1) < least:
            limit = "" if least is None else f" < {brief(least, space.squared)}"
            words += f" Its α-core is empty for every α with 1 ≤ α{limit}."
    else:
        audit = "core" if claim.notion == "core" else "FJR"
        count = len(claim.clusters)
        into = f"{count} cluster{'s' * (count > 1)}{' (more than k)' * (count > space.k)}"
        words = f"the certificate's clustering into {into} has {audit} audit {bounds}."
    if claim.every_k:
        place = "at the diameter's distance from all other agents"
        place = "at a new point" if space.geometry.dimension else place
        words += f" For k > {space.k}, add k - {space.k} groups of q twins, each {place}."
    return f"For {_sizes(space, claim.every_k)}, {words}{_generator(space)}"


def _sizes(space: Space, every_k: bool) -> str:
    k = f"every k ≥ {space.k}" if every_k else f"k = {space.k}"
    q = f"every q ≥ {space.quota}" if space.family else f"q = {space.quota}"
    n = sum(space.weights)
    if not (every_k or space.family):
        return f"{k} and {q} (n = {n} agents)"
    short = space.k * space.quota - n
    return f"{k} and {q} (n = kq{f' - {short}' if short else ''} agents)"


def _generator(space: Space) -> str:
    field = space.field
    if not any(field.modulus[1:-1]):
        return ""
    equation = spell(field.modulus, "t", descending=True)
    return f" Here t is the one root of {equation} in [{_plain(field.low)}, {_plain(field.high)}]."


def _plain(value: Fraction) -> str:
    """As a decimal, where a short one is exact."""
    scaled = value * 10**PLACES
    return _with_point(int(scaled), PLACES) if scaled.denominator == 1 else spell_rational(value)


def _with_point(scaled: int, places: int) -> str:
    digits = spell_rational(Fraction(scaled)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}"


def weight(space: Space, site: int) -> str:
    slope = space.slopes[site]
    terms = (Fraction(space.weights[site] - slope * space.quota), Fraction(slope))
    return spell(terms, "q", descending=True)


def description(space: Space) -> Iterator[str]:
    """The instance, from what the verifier computed with; only its size if it is large."""
    names, geometry = list(map(quoted, space.names)), space.geometry
    if len(names) > LARGEST_LISTED:
        yield f"{len(names)} sites, too many to list: see {space.kind!r} in the certificate"
        return
    yield from (f"{name} is spelled {name!a}" for name in space.names if not name.isascii())
    yield "agents: " + ", ".join(f"{name}: {weight(space, i)}" for i, name in enumerate(names))
    for i, j in combinations(range(len(names)), 2):
        length = exact(geometry.length(geometry.row(i)[j]), space.squared)
        yield f"d({names[i]}, {names[j]}) = {length}"
