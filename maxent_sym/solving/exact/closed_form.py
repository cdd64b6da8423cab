"""The optimum as algebraic numbers, verified by substitution; else as many digits as are asked.

With rational features, log(P/q) lies in the span of the features just when certain products of
powers of P/q equal 1. Those, and the constraints, are polynomial equations. They are checked in a
number field, and a positive solution of them is the optimum, as that is unique.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm, log2, prod
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz_poly

from maxent_sym.problem.exact import ExactView
from maxent_sym.solving.exact.existence import decide
from maxent_sym.solving.exact.field import Field, identify
from maxent_sym.solving.exact.precise import Precise, polish
from maxent_sym.solving.exact.rational import Cell, Rational, kernel
from maxent_sym.solving.names import TooHard
from maxent_sym.solving.optimum import Optimum

_SEARCHES = ((400, 4, 2000), (1500, 10, 400), (5000, 20, 40))  # bits, degree, most cells
_LARGEST_POWER = 3000
_LONGEST_FORMULA = 400
_RADICALS_TRIED = 40
_ZERO = fmpq_poly(0)

Word = list[int]  # the exponents of a product of powers of P/q


@dataclass(frozen=True)
class Number:
    decimal: str
    formula: sympy.Expr | None = None
    polynomial: sympy.Poly | None = None  # minimal, in t: of a probability, or of exp(λ)


@dataclass(frozen=True)
class ExactAnswer:
    probabilities: dict[Cell, Number]  # by (context, outcome); the cells left out are 0
    multipliers: tuple[Number, ...]


def exact_answer(view: ExactView, optimum: Optimum, digits: int) -> ExactAnswer:
    table = Rational.of(view, digits + 40)
    if optimum.support is not None:
        table = table.on([optimum.support[y, x] for x, y in table.cells])
    if optimum.borderline:  # it rests on a dependence that may hold only to within rounding
        decision = decide(table)
        if not (decision.feasible and all(decision.kept)):
            raise TooHard
    point = polish(table, optimum.fit.multipliers.tolist(), int(digits * log2(10)) + 40)
    probabilities = [Number(_decimal(p, digits)) for p in point.probabilities]
    # A multiplier that is 0 comes out as rounding error, far below the digits asked for.
    sizes = [max(map(abs, column)) for column in zip(*table.values, strict=True)]
    multipliers = [
        Number(_decimal(value if abs(value * size) > arb(10) ** (-digits - 8) else arb(0), digits))
        for value, size in zip(point.multipliers, sizes, strict=True)
    ]
    if view.is_rational and not table.penalty and (found := _search(table, point)):
        field, elements, powers = found
        writer = Writer(field)
        probabilities = list(map(writer.probability, probabilities, elements))
        for i, (element, root) in powers.items():
            multipliers[i] = writer.multiplier(multipliers[i], element, root)
    return ExactAnswer(dict(zip(table.cells, probabilities, strict=True)), tuple(multipliers))


def is_optimum(
    table: Rational, field: Field, elements: Sequence[fmpq_poly], signs: Sequence[int]
) -> bool:
    """The conditions of Karush, Kuhn and Tucker, with these signs for the multipliers."""
    if not all(field.value(p) > 0 for p in elements):
        return False
    if not all(sum((elements[c] for c in group), _ZERO).is_one() for group in table.by_context()):
        return False
    masses = [p * table.weights[x] for p, (x, _) in zip(elements, table.cells, strict=True)]
    for i, sign in enumerate(signs):
        mean = sum((mass * row[i] for mass, row in zip(masses, table.values, strict=True)), _ZERO)
        for side, bound in ((1, table.lower[i]), (-1, table.upper[i])):
            if bound is None or mean == bound:
                continue
            if sign == side or not field.value(side * (mean - bound)) > 0:
                return False
    ratios = [p / q for p, q in zip(elements, table.prior, strict=True)]
    return all(
        sum(map(abs, word)) <= _LARGEST_POWER
        and field.product(list(zip(ratios, word, strict=True))).is_one()
        for word in _words(table, signs)[0]
    )


def _search(
    table: Rational, point: Precise
) -> tuple[Field, list[fmpq_poly], dict[int, tuple[fmpq_poly, int]]] | None:
    """The field, the probabilities, and for each determined λ an element exp(k λ) with its k."""
    signs = [int(value > 0) - int(value < 0) for value in point.multipliers]
    for bits, degree, most in _SEARCHES:
        if len(table.cells) > most:
            break
        try:
            point = polish(table, point.multipliers, bits + 64)
        except TooHard:
            break
        words = {i: w for i, w in _words(table, signs)[1].items() if sum(map(abs, w[0])) < 200}
        with ctx.workprec(bits + 128):
            # exp(k λ) goes first, as it is usually the simplest generator of the field.
            numbers = [p / q for p, q in zip(point.probabilities, table.prior, strict=True)]
            powers = [prod(map(pow, numbers, word), start=arb(1)) for word, _ in words.values()]
            if (found := identify([*powers, *point.probabilities], bits, degree)) is None:
                continue
            field, elements = found[0], found[1][len(powers) :]
            if is_optimum(table, field, elements, signs):
                ratios = [p / q for p, q in zip(elements, table.prior, strict=True)]
                return (
                    field,
                    elements,
                    {
                        i: (field.product(list(zip(ratios, word, strict=True))), root)
                        for i, (word, root) in words.items()
                    },
                )
    return None


def _words(table: Rational, signs: Sequence[int]) -> tuple[list[Word], dict[int, tuple[Word, int]]]:
    """The products that equal 1 on the whole family, and those that equal some exp(k λ_i)."""
    active = [i for i in range(table.count) if signs[i] or table.lower[i] == table.upper[i]]
    size = len(table.cells)
    rows: list[Any] = [
        [int(x == k) for x, _ in table.cells] + [0] * len(active) for k in range(table.shape[1])
    ]
    rows += [
        [values[i] for values in table.values] + [-int(i == j) for j in active] for i in active
    ]
    ones, powers = [], {}
    for vector in kernel(fmpq_mat(rows)):
        unit = lcm(*(int(entry.q) for entry in vector))
        word = [int((entry * unit).p) for entry in vector[:size]]
        match [i for i, entry in zip(active, vector[size:], strict=True) if entry]:
            case []:
                ones.append(word)
            case [i]:
                powers[i] = word, unit
    return ones, powers


class Writer:
    """Elements of a field in real radicals where those are short, and always their polynomials."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.formulas: dict[str, sympy.Expr | None] = {}

    def probability(self, number: Number, element: fmpq_poly) -> Number:
        polynomial = _in_sympy(self.field.minimal_polynomial(element))
        return Number(number.decimal, self._formula(element), polynomial)

    def multiplier(self, number: Number, element: fmpq_poly, root: int) -> Number:
        power = self._formula(element)
        formula = None if power is None else sympy.log(power, evaluate=power == 1) / root
        polynomial = _in_sympy(self.field.minimal_polynomial(element)) if root == 1 else None
        return Number(number.decimal, formula, polynomial)

    def _formula(self, element: fmpq_poly) -> sympy.Expr | None:
        if (key := str(element)) not in self.formulas:
            polynomial = self.field.minimal_polynomial(element)
            if polynomial.degree() > 2 and len(self.formulas) > _RADICALS_TRIED:
                return None
            formula = self._root(polynomial, element)
            theta = fmpq_poly([0, 1])
            if formula is None and element != theta and (base := self._formula(theta)) is not None:
                terms = (_rational(c) * base**k for k, c in enumerate(element.coeffs()))
                formula = sympy.Add(*terms)
            short = polynomial.degree() <= 2 or len(str(formula)) <= _LONGEST_FORMULA
            self.formulas[key] = formula if short else None
        return self.formulas[key]

    def _root(self, polynomial: fmpz_poly, element: fmpq_poly) -> sympy.Expr | None:
        if polynomial.degree() > 2 and polynomial.height_bits() > 48:
            return None
        with ctx.workprec(2 * _SEARCHES[-1][0]):
            value = sympy.Float(self.field.value(element).str(60, radius=False), 60)
        for root in sympy.roots(_in_sympy(polynomial), multiple=True, quintics=False):
            real = not root.has(sympy.I) and all(
                p.base.n(30).is_positive for p in root.atoms(sympy.Pow)
            )
            if real and abs(root.n(60, maxn=5000) / value - 1) < 1e-50:
                return sympy.together(root) if polynomial.degree() <= 2 else root
        return None


def _in_sympy(polynomial: fmpz_poly) -> sympy.Poly:
    return sympy.Poly([int(c) for c in reversed(polynomial.coeffs())], sympy.Symbol("t"))


def _rational(number: fmpq) -> sympy.Rational:
    return sympy.Rational(int(number.p), int(number.q))


def _decimal(number: arb, digits: int) -> str:
    return str(number.str(digits, radius=False))
