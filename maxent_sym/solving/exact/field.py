"""Guess the number field that some numbers lie in, by lattice reduction. No guess is trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_poly, fmpz_mat, fmpz_poly

_EXTENSIONS = 4


@dataclass(frozen=True, eq=False)
class Field:
    """Q(θ). An element is a polynomial in θ."""

    modulus: fmpq_poly  # irreducible
    root: arb  # a ball around θ that holds no other root

    def value(self, element: fmpq_poly) -> arb:
        return arb_poly(element.coeffs())(self.root)

    def product(self, factors: Sequence[tuple[fmpq_poly, int]]) -> fmpq_poly:
        powers = (self.power(element, exponent) for element, exponent in factors if exponent)
        return reduce(lambda a, b: a * b % self.modulus, powers, fmpq_poly([1]))

    def power(self, element: fmpq_poly, exponent: int) -> fmpq_poly:
        if exponent < 0:
            return self.power(element.xgcd(self.modulus)[1], -exponent)
        if exponent <= 1:
            return element**exponent
        half = self.power(element, exponent // 2)
        return half * half * element ** (exponent % 2) % self.modulus

    def minimal_polynomial(self, element: fmpq_poly) -> fmpz_poly:
        degree = self.modulus.degree()
        images = [element.left_shift(k) % self.modulus for k in range(degree)]
        return fmpq_mat([[image[k] for k in range(degree)] for image in images]).minpoly().numer()


def identify(values: Sequence[arb], bits: int, degree: int) -> tuple[Field, list[fmpq_poly]] | None:
    """A field of at most that degree, and the values as its elements."""
    field, theta = Field(fmpq_poly([0, 1]), arb(0)), arb(0)
    for attempt in range(1, _EXTENSIONS + 2):
        known: dict[str, fmpq_poly | None] = {}
        for value in values:
            if (key := value.str(40, radius=False)) not in known:
                known[key] = _element(field, value, bits)
            if known[key] is None:
                break
        else:
            elements = (known[value.str(40, radius=False)] for value in values)
            return field, [element for element in elements if element is not None]
        theta += attempt * value
        if (wider := _generated(theta, bits, degree)) is None:
            return None
        field = wider
    return None


def _generated(theta: arb, bits: int, most: int) -> Field | None:
    for degree in sorted({2, min(5, most), most}):
        if (found := _relation([theta**k for k in range(degree + 1)], bits)) is not None:
            factors = (factor for factor, _ in fmpz_poly(found).factor()[1])
            modulus = min(factors, key=lambda factor: abs(factor(theta)).mid())
            every: Any = modulus.complex_roots()  # with their multiplicities
            roots = [root.real for root, _ in every if root.imag.is_zero()]
            if roots:
                return Field(fmpq_poly(modulus), min(roots, key=lambda r: abs(r - theta).mid()))
    return None


def _element(field: Field, value: arb, bits: int) -> fmpq_poly | None:
    """Times the derivative of θ's polynomial, an element has much smaller coefficients."""
    slope = field.modulus.derivative()
    powers = [field.root**k for k in range(field.modulus.degree())]
    found = _relation([value * field.value(slope), *powers], bits)
    if found is None or not found[0]:
        return None
    return field.product([(fmpq_poly(found[1:]) * fmpq(-1, found[0]), 1), (slope, -1)])


def _relation(numbers: Sequence[arb], bits: int) -> list[int] | None:
    """Integers c with Σ c x ≈ 0, if they are much smaller than chance would make them."""
    size, scale = len(numbers), arb(2) ** bits / max(abs(x).mid() for x in numbers)
    rows: list[list[Any]] = [
        [int(j == k) for j in range(size)] + [(x * scale).mid().floor().unique_fmpz()]
        for k, x in enumerate(numbers)
    ]
    if not all(abs(row[-1]) > 2 ** (bits // 4) for row in rows):
        return None
    best = [int(entry) for entry in fmpz_mat(rows).lll().tolist()[0]]
    return best[:-1] if size * max(map(abs, best)).bit_length() < 0.85 * bits else None
