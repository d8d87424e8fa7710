"""A second reading of a certificate, and brute force over single agents to say if it is true.

It shares no code with the verifier. An irrational t is replaced by a rational within 2^-256 of it,
so in a number field two ratios count as equal when they agree to 2^-128. All else is exact.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from math import inf

import numpy as np
from flint import fmpq, fmpq_poly
from gmpy2 import mpq

from checker import reference


@cache
def polynomial(text):
    total = fmpq_poly(0)
    for term in text.replace(" - ", " + -").split(" + "):
        sign, factor, variable, power = re.fullmatch(
            r"(-?)([\d./]*)\*?([tq]?)\^?(\d*)", term
        ).groups()
        coefficient = fmpq(*Fraction(sign + (factor or "1")).as_integer_ratio())
        total += coefficient * fmpq_poly([0, 1]) ** (int(power or 1) if variable else 0)
    return total


@cache
def root(modulus, low, high):
    f, low, high = polynomial(modulus), polynomial(low)[0], polynomial(high)[0]
    while high - low > fmpq(1, 2**256):
        middle = (low + high) / 2
        low, high = (middle, high) if f(middle) * f(low) > 0 else (low, middle)
    return high


class Model:
    """The instance of a certificate. `exact` holds polynomials in t, and `d` their values."""

    def __init__(self, instance):
        field = instance.get("field", {"polynomial": "t - 1", "interval": ["1", "1"]})
        self.modulus = polynomial(field["polynomial"])
        self.t = root(field["polynomial"], *field["interval"])
        self.slack = mpq(1, 2**128) if self.modulus.degree() > 1 else 0
        self.names, self.k = instance["sites"], instance["k"]
        self.squared, self.family = instance["squared"], "q_from" in instance
        self.sites = range(len(self.names))
        self.affine = [polynomial(str(w)) for w in instance.get("weights", [1] * len(self.names))]
        self.q = instance.get("q_from") or -(-sum(self.weights(0)) // self.k)
        self.exact = [[fmpq_poly(0)] * len(self.names) for _ in self.names]
        for place, (i, j) in enumerate(combinations(self.sites, 2)):
            self.exact[i][j] = self.exact[j][i] = self._distance(instance, place, i, j)
        self.d = [[self.value(x) for x in row] for row in self.exact]

    def _distance(self, instance, place, i, j):
        if "distances" in instance:
            return polynomial(instance["distances"][place][2][0])
        if "points" in instance:
            pairs = zip(instance["points"][i][1:], instance["points"][j][1:], strict=True)
            return sum((polynomial(x[0]) - polynomial(y[0])) ** 2 for x, y in pairs) % self.modulus
        if table := instance.get("integer_table"):
            return fmpq_poly([table["rows"][j][i]], table["denominator"])
        factors, rows = (instance["integer_points"][key] for key in ("column_weights", "rows"))
        columns = zip(factors, rows[i], rows[j], strict=True)
        return sum((polynomial(w) * (x - y) ** 2 for w, x, y in columns), fmpq_poly(0))

    def weights(self, q):
        return [int(weight(q)) for weight in self.affine]

    def value(self, exact):
        x = exact(self.t)
        return mpq(int(x.p), int(x.q))

    def bound(self, written):
        return inf if written == "inf" else self.value(polynomial(written[0]))

    def number(self, exact):
        """As a certificate writes it, with a true enclosure."""
        terms = [f"{c}*t^{n}" if n else str(c) for n, c in enumerate(exact.coeffs()) if c]
        below = (exact(self.t) * 1000).floor()
        return [" + ".join(terms) or "0", f"{below - 1}/1000", f"{below + 2}/1000"]

    def indices(self, names):
        return [self.names.index(name) for name in names]

    def farthest(self, i, among):
        return max(among, key=self.d[i].__getitem__)

    def at_most(self, x, y):
        return x <= y + self.slack if y != inf else True

    def agents(self, q):
        """The site of each agent."""
        return [site for site, weight in enumerate(self.weights(q)) for _ in range(weight)]

    def table(self, agents):
        return tuple(tuple(self.d[i][j] for j in agents) for i in agents)

    def is_pseudometric(self):
        for i, j, h in permutations(self.sites, 3):
            a, b, c = self.d[i][h], self.d[h][j], self.d[i][j]
            excess = c - a - b
            if excess > self.slack and not (self.squared and self.at_most(excess**2, 4 * a * b)):
                return False
        return True


def fjr_check(d, clustering, k):
    old = {i: reference.loss(d, i, cluster) for cluster in clustering for i in cluster}
    sizes = range(-(-len(d) // k), len(d) + 1)
    return max(
        1,
        *(
            reference.ratio(min(old[i] for i in s), max(d[i][j] for i in s for j in s))
            for size in sizes
            for s in combinations(range(len(d)), size)
        ),
    )


@dataclass(frozen=True)
class Subsets:
    """Sets of agents, as the bits of an integer."""

    own: np.ndarray  # for each clustering and agent, the agent's cluster
    coalitions: np.ndarray  # for each set of exactly q agents, its members


@cache
def subsets(n, k):
    own = [
        [next(sum(1 << j for j in c) for c in clustering if i in c) for i in range(n)]
        for clustering in reference.clusterings(n, min(n, k))
    ]
    return Subsets(np.array(own), np.array(list(combinations(range(n), -(-n // k)))))


@cache
def core_value(d, k):
    """`reference.core_value` on arrays of ranks, which makes nine agents affordable."""
    n, sets = len(d), subsets(len(d), k)
    lengths = sorted({x for row in d for x in row})
    gains = [[max(1, reference.ratio(old, new)) for new in lengths] for old in lengths]
    ladder = sorted({gain for row in gains for gain in row})
    rank = {gain: place for place, gain in enumerate(ladder)}
    ranks = np.array([[rank[gain] for gain in row] for row in gains], np.int16)
    keys = np.array([[lengths.index(x) for x in row] for row in d])
    loss = np.zeros((1, n), int)  # of each agent, in each set
    for j in range(n):
        loss = np.concatenate([loss, np.maximum(loss, keys[j])])
    old, masks = loss[sets.own, range(n)].T, (1 << sets.coalitions).sum(1)
    audits = np.zeros(len(sets.own), np.int16)
    for members, mask in zip(sets.coalitions, masks, strict=True):
        least = np.minimum.reduce([ranks[:, loss[mask, i]][old[i]] for i in members])
        np.maximum(audits, least, out=audits)
    return ladder[audits.min()]


def truth(model, claim, q):
    """The core value or the audit that the claim is about, with this quota."""
    agents = model.agents(q)
    if claim["notion"] == "value":
        return core_value(model.table(agents), model.k)
    clusters = [model.indices(cluster) for cluster in claim["clustering"]]
    clustering = [[a for a, site in enumerate(agents) if site in own] for own in clusters]
    check = reference.core_check if claim["notion"] == "core" else fjr_check
    return check(model.table(agents), clustering, model.k)


def is_true(model, claim, q):
    if min(model.weights(q)) < 1 or -(-sum(model.weights(q)) // model.k) != q:
        return False
    if min(map(min, model.d)) < 0 or (claim.get("pseudometric") and not model.is_pseudometric()):
        return False
    low, alpha, high = (
        model.bound(claim["at_least"]),
        truth(model, claim, q),
        model.bound(claim["at_most"]),
    )
    return model.at_most(low, alpha) and model.at_most(alpha, high)
