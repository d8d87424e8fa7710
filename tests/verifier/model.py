"""A second reading of a certificate, and brute force to find the true value or audit.

It shares no code with the verifier. An irrational t is replaced by a rational within 2^-256 of it,
so in a number field two ratios count as equal when they agree to 2^-128. All else is exact.
"""

import re
from functools import cache
from itertools import combinations, permutations, product
from math import inf

import numpy as np
from flint import fmpq, fmpq_poly
from gmpy2 import mpq

from checker import reference

MOST_AGENTS = 9


@cache
def polynomial(text):
    total = fmpq_poly(0)
    for term in text.replace(" - ", " + -").split(" + "):
        sign, factor, variable, power = re.fullmatch(
            r"(-?)([\d./]*)\*?([tq]?)\^?(\d*)", term
        ).groups()
        coefficient = fmpq(*map(int, mpq(sign + (factor or "1")).as_integer_ratio()))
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

    def ratio(self, old, new):
        """Of two exact distances, as a certificate writes it."""
        return self.number(old * new.xgcd(self.modulus)[1] % self.modulus) if new else "inf"

    def exactly(self, alpha):
        """The ratio of two distances that has this value, or else 1."""
        pairs = product(self.sites, repeat=2)
        lengths = {self.d[i][j]: self.exact[i][j] for i, j in pairs}
        for old, new in product(lengths, repeat=2):
            if alpha > 1 and reference.ratio(old, new) == alpha:
                return self.ratio(lengths[old], lengths[new])
        return ["1", "1", "1"]

    def indices(self, names):
        return [self.names.index(name) for name in names]

    def farthest(self, i, among):
        return max(among, key=self.d[i].__getitem__)

    def at_most(self, x, y):
        return x <= y + self.slack if y != inf else True

    def is_pseudometric(self):
        for i, j, h in permutations(self.sites, 3):
            a, b, c = self.d[i][h], self.d[h][j], self.d[i][j]
            excess = c - a - b
            if excess > self.slack and not (self.squared and self.at_most(excess**2, 4 * a * b)):
                return False
        return True


def coalitions(weights, k):
    quota, sites = -(-sum(weights) // k), range(len(weights))
    sets = (s for size in sites for s in combinations(sites, size + 1))
    return [s for s in sets if sum(weights[i] for i in s) >= quota]


@cache
def audit(d, weights, k, clustering, notion):
    if notion == "core" and set(weights) == {1}:
        return reference.core_check(d, clustering, k)
    old = {i: reference.loss(d, i, cluster) for cluster in clustering for i in cluster}

    def gain(members):
        olds, news = [old[i] for i in members], [reference.loss(d, i, members) for i in members]
        if notion == "core":
            return min(map(reference.ratio, olds, news))
        return reference.ratio(min(olds), max(news))

    return max(1, *map(gain, coalitions(weights, k)))


@cache
def own_clusters(n, k):
    """For each clustering and agent, the agent's cluster as the bits of an integer."""
    return np.array(
        [
            [next(sum(1 << j for j in c) for c in clustering if i in c) for i in range(n)]
            for clustering in reference.clusterings(n, min(n, k))
        ]
    )


@cache
def minimal_coalitions(weights, k):
    large = set(coalitions(weights, k))
    return [s for s in large if large.isdisjoint(combinations(s, len(s) - 1))]


@cache
def core_value(d, weights, k):
    """`reference.core_value` on arrays of ranks, which makes nine agents affordable."""
    n, lengths = len(d), sorted({x for row in d for x in row})
    gains = [[max(1, reference.ratio(old, new)) for new in lengths] for old in lengths]
    ladder = sorted({gain for row in gains for gain in row})
    rank = {gain: place for place, gain in enumerate(ladder)}
    ranks = np.array([[rank[gain] for gain in row] for row in gains], np.int16)
    keys = np.array([[lengths.index(x) for x in row] for row in d])
    loss = np.zeros((1, n), int)  # of each agent, in each set
    for j in range(n):
        loss = np.concatenate([loss, np.maximum(loss, keys[j])])
    old, audits = loss[own_clusters(n, k), range(n)].T.copy(), 0
    for members in minimal_coalitions(weights, k):
        new = loss[sum(1 << i for i in members)]
        audits = np.maximum(audits, np.minimum.reduce([ranks[:, new[i]][old[i]] for i in members]))
    return ladder[audits.min()]


def truth(model, claim, q):
    """The value or the audit at this q: over single agents if they are few, else whole sites."""
    units, weights = list(model.sites), tuple(model.weights(q))
    if sum(weights) <= MOST_AGENTS:
        units, weights = [i for i in units for _ in range(weights[i])], (1,) * sum(weights)
    d = tuple(tuple(model.d[i][j] for j in units) for i in units)
    if claim["notion"] == "value":
        return core_value(d, weights, model.k)
    clusters = map(model.indices, claim["clustering"])
    clustering = tuple(tuple(u for u, i in enumerate(units) if i in own) for own in clusters)
    return audit(d, weights, model.k, clustering, claim["notion"])
