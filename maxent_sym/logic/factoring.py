"""A polynomial over one denominator, split into irreducible factors by FLINT."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from maxent_sym.logic.budget import ExhaustedError
from maxent_sym.logic.forms import Atom, Bracket, Monomial, Polynomial, Rational, collected, merged

HIGHEST_DEGREE = 200
MOST_TERMS = 2000


@dataclass(frozen=True)
class Factored:
    """A number times powers of atoms, with its brackets not multiplied out."""

    coefficient: Rational = 1
    powers: Mapping[Atom, Rational] = field(default_factory=dict)

    def __mul__(self, other: Factored) -> Factored:
        return Factored(self.coefficient * other.coefficient, merged(self.powers, other.powers))

    def __truediv__(self, other: Factored) -> Factored:
        ratio = Fraction(self.coefficient) / other.coefficient
        return Factored(ratio, merged(self.powers, other.powers, -1))


def factored(polynomial: Polynomial) -> Factored:
    """An identity of rational functions in the atoms, so true wherever both are defined."""
    if len(polynomial) > 1:
        return _factored(tuple(sorted(polynomial.items())))
    return next((Factored(c, m.powers) for m, c in polynomial.items()), Factored(0))


@lru_cache(maxsize=1024)
def _factored(terms: tuple[tuple[Monomial, Rational], ...]) -> Factored:
    atoms = sorted({atom for monomial, _ in terms for atom in monomial.powers})
    lowest = {atom: min(m.powers.get(atom, 0) for m, _ in terms) for atom in atoms}
    cleared = [(merged(m.powers, lowest, -1), c) for m, c in terms]
    ring = _Ring([powers for powers, _ in cleared])
    content, factors = ring.polynomial(cleared).factor()
    result = Factored(_rational(content), merged({}, {a: k for a, k in lowest.items() if k}))
    for factor, multiplicity in factors:
        for _ in range(multiplicity):
            result *= _as_factor(ring.read(factor))
    return result if result.coefficient else Factored(0)


def _rational(number: fmpq) -> Rational:
    return int(number.p) if number.q == 1 else Fraction(int(number.p), int(number.q))


def _as_factor(polynomial: Polynomial) -> Factored:
    """Its sign is chosen without looking at the names of indices, so that renaming keeps it."""
    if len(polynomial) == 1:
        return factored(polynomial)
    by_shape: dict[str, Rational] = {}
    for monomial, c in polynomial.items():
        by_shape[monomial.shape] = by_shape.get(monomial.shape, 0) + c
    leading = next((c for _, c in sorted(by_shape.items()) if c), polynomial[min(polynomial)])
    sign = 1 if leading > 0 else -1
    return Factored(sign, {Bracket({m: sign * c for m, c in polynomial.items()}): 1})


class _Ring:
    """FLINT's polynomials, with a generator for each atom, or for the root of it that is needed."""

    def __init__(self, products: list[dict[Atom, Rational]]) -> None:
        brackets = {atom for powers in products for atom in powers if isinstance(atom, Bracket)}
        self.roots: dict[Atom, int] = {}
        for powers in (*products, *(m.powers for b in sorted(brackets) for m in b.terms)):
            for atom, k in powers.items():
                if atom not in brackets:
                    self.roots[atom] = lcm(self.roots.get(atom, 1), k.denominator)
        if sum(map(_terms_when_expanded, products)) > MOST_TERMS:
            raise ExhaustedError
        self.context = fmpq_mpoly_ctx.get(("x", max(len(self.roots), 1)), "lex")
        self.generators = dict(zip(self.roots, self.context.gens(), strict=False))

    def polynomial(self, terms: list[tuple[dict[Atom, Rational], Rational]]) -> fmpq_mpoly:
        total = self.context.constant(0)
        for powers, c in terms:
            term = self.context.constant(fmpq(c.numerator, c.denominator))
            for atom, k in powers.items():
                term *= self._power(atom, k)
            total += term
        return total

    def _power(self, atom: Atom, k: Rational) -> fmpq_mpoly:
        degree = int(k * self.roots.get(atom, 1))
        if degree > HIGHEST_DEGREE:
            raise ExhaustedError
        if isinstance(atom, Bracket):
            return self.polynomial([(dict(m.powers), c) for m, c in atom.terms.items()]) ** degree
        return self.generators[atom] ** degree

    def read(self, polynomial: fmpq_mpoly) -> Polynomial:
        def monomial(degrees: tuple[int, ...]) -> Monomial:
            pairs = zip(self.roots.items(), map(int, degrees), strict=False)
            return Monomial({a: k if root == 1 else Fraction(k, root) for (a, root), k in pairs})

        return collected((monomial(degrees), _rational(c)) for degrees, c in polynomial.terms())


def _terms_when_expanded(powers: Mapping[Atom, Rational]) -> int:
    sizes = ((len(a.terms), int(k)) for a, k in powers.items() if isinstance(a, Bracket))
    return prod(comb(n + k - 1, k) for n, k in sizes)
