"""Real number fields, and the field that holds two of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from math import lcm

from flint import fmpq, fmpq_mat, fmpq_poly

from checker.errors import InputError
from checker.exact.roots import Root, identify
from checker.verifier.base.arithmetic import MAX_DEGREE

# Joining fields of degrees m and n solves a system of m·n equations.
MAX_JOINT_DEGREE = 256
MAX_JOINT_BITS = 200_000  # roughly, of the polynomial that comes out

X = fmpq_poly([0, 1])


@dataclass(frozen=True, eq=False)
class Field:
    """Q(θ) for a positive root θ. `images` writes θ, and each root it was built from, in θ."""

    generator: Root
    images: dict[Root, fmpq_poly]

    @staticmethod
    def of(generator: Root) -> "Field":
        require_degree(generator.degree)
        return Field(generator, {generator: X})

    @cached_property
    def modulus(self) -> fmpq_poly:
        return self.generator.polynomial

    def substitute(self, polynomial: fmpq_poly, element: fmpq_poly) -> fmpq_poly:
        total = fmpq_poly()
        for coefficient in reversed(polynomial.coeffs()):
            total = (total * element + coefficient) % self.modulus
        return total

    def power_matrix(self, first: fmpq_poly, ratio: fmpq_poly) -> fmpq_mat:
        """The matrix whose column i is first · ratio^i."""
        degree, columns = self.generator.degree, []
        for _ in range(degree):
            columns.append(_vector([first], degree))
            first = first * ratio % self.modulus
        return fmpq_mat(columns).transpose()


def require_degree(degree: int) -> None:
    if degree > MAX_DEGREE:
        raise InputError(f"the numbers need a field of degree over the limit of {MAX_DEGREE}")


@lru_cache(256)
def join(first: Field, second: Field) -> Field:
    """A field that holds both, keeping the generator of either where that is enough."""
    if second.generator in first.images:
        return first
    if first.generator in second.images:
        return second
    field, in_field = _primitive_element(first.generator, second.generator)
    for old in (first, second):
        if old.generator.degree == field.generator.degree:
            basis = field.power_matrix(fmpq_poly([1]), in_field[old.generator])
            (gamma,) = _solve(basis, [_vector([X], old.generator.degree)])
            in_field = {root: old.substitute(image, gamma) for root, image in in_field.items()}
            field = Field.of(old.generator)
            break
    for old in (first, second):
        for root, image in old.images.items():
            field.images[root] = field.substitute(image, in_field[old.generator])
    return field


def _primitive_element(a: Root, b: Root) -> tuple[Field, dict[Root, fmpq_poly]]:
    """Q(a, b) as Q(a + s·b), with a and b written in it.

    In the algebra Q[x, y]/(f(x), g(y)), the powers of x + s·y are a basis for all but a few s.
    """
    m, n = a.degree, b.degree
    require_degree(lcm(m, n))
    if m * n > MAX_JOINT_DEGREE:
        raise InputError(
            f"the numbers mix fields of degrees {m} and {n}, whose product is over the limit of "
            f"{MAX_JOINT_DEGREE}; write them as powers of one constant"
        )
    bits = [root.polynomial.numer().height_bits() for root in (a, b)]
    if m * n * (bits[0] * n + bits[1] * m) > MAX_JOINT_BITS:
        raise InputError("the numbers mix roots whose polynomials are past the limit on size")
    f, g = a.polynomial, b.polynomial / b.coefficients[-1]
    zero, one = fmpq_poly(), fmpq_poly([1])
    x, y = [X] + [zero] * (n - 1), [zero, one] + [zero] * (n - 2)
    for s in count(1):
        power, columns = [one] + [zero] * (n - 1), []  # the coefficients of 1, y, y², ...
        for _ in range(m * n):
            columns.append(_vector(power, m))
            times_y = [below - power[-1] * g[j] for j, below in enumerate([zero, *power[:-1]])]
            power = [(p * X + s * q) % f for p, q in zip(power, times_y, strict=True)]
        basis = fmpq_mat(columns).transpose()
        if basis.rank() == m * n:
            break
    top, in_x, in_y = _solve(basis, [_vector(element, m) for element in (power, x, y)])
    field = Field.of(identify(X ** (m * n) - top, lambda bits: a.ball(bits) + s * b.ball(bits)))
    return field, {a: in_x % field.modulus, b: in_y % field.modulus}


def _vector(polynomials: list[fmpq_poly], length: int) -> list[fmpq]:
    return [polynomial[i] for polynomial in polynomials for i in range(length)]


def _solve(basis: fmpq_mat, vectors: list[list[fmpq]]) -> list[fmpq_poly]:
    solutions = basis.solve(fmpq_mat(vectors).transpose()).transpose()
    return [fmpq_poly(row) for row in solutions.tolist()]
