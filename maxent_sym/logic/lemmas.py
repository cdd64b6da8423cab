"""The inequalities that a proof may use. Each checks its own side conditions.

A lemma is a sum over some variables of a weight times something that is never negative.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.binding import Renaming, opened, renamed_powers
from maxent_sym.logic.factoring import Factored
from maxent_sym.logic.forms import (
    Leaf,
    Polynomial,
    Rational,
    Total,
    Variable,
    alone,
    combination,
    constant,
    fresh,
    minus,
)
from maxent_sym.logic.signs import (
    NONNEGATIVE,
    NONZERO,
    ZERO,
    Signs,
    SignTable,
    of_number,
    of_product,
    of_sum,
)
from maxent_sym.logic.terms import Sort
from maxent_sym.logic.theory import Premise

Bound = tuple[Polynomial, Signs]  # a value, and the signs that it can have


@dataclass(frozen=True)
class Tangent:
    """w ≥ 0, t > 0  ⊢  w (t - 1 - log t) ≥ 0, which gives Gibbs' and Jensen's inequalities.

    A factor of t may be zero if it is a factor of w as well: what is left there is w t ≥ 0.
    """

    over: Sequence[Variable]
    weight: Factored
    ratio: Factored

    def bound(self, algebra: Algebra) -> Bound | None:
        signs, w, t = algebra.signs, self.weight, self.ratio
        loose = [a for a in t.powers if w.powers.get(a, 0) <= 0]
        if not t.coefficient or not all(signs.of_atom(atom) <= NONZERO for atom in loose):
            return None
        if not (_is_weight(w, signs) and _is_weight(w * t, signs)):
            return None
        weight = algebra.expanded(w)
        logarithm = algebra.times(weight, algebra.log_of_factors(t))
        body = combination([(algebra.expanded(w * t), 1), (weight, -1), (logarithm, -1)])
        return algebra.sum(self.over, body), NONNEGATIVE


@dataclass(frozen=True)
class Square:
    """w ≥ 0  ⊢  w u² ≥ 0"""

    over: Sequence[Variable]
    weight: Factored
    base: Polynomial

    def bound(self, algebra: Algebra) -> Bound | None:
        if not _is_weight(self.weight, algebra.signs):
            return None
        if not all(algebra.signs.is_defined(monomial.powers) for monomial in self.base):
            return None
        body = algebra.times(algebra.expanded(self.weight), self.base, self.base)
        return algebra.sum(self.over, body), NONNEGATIVE


@dataclass(frozen=True)
class Multiple:
    """w ≥ 0, g ≥ 0  ⊢  w g ≥ 0, and g = 0  ⊢  w g = 0, for a premise g at any points"""

    over: Sequence[Variable]
    weight: Factored
    premise: Premise
    at: Renaming

    def bound(self, algebra: Algebra) -> Bound | None:
        if any(not isinstance(v, Variable) or v.rigid for v in self.at):
            return None
        if not algebra.signs.is_defined(self.weight.powers):
            return None
        signs = self.premise.signs
        if signs != ZERO:
            signs = of_product(signs, algebra.signs.of_factored(self.weight))
        algebra.signs.used |= self.premise.sources
        instance = algebra.at(self.premise.value, self.at)
        body = algebra.times(algebra.expanded(self.weight), instance)
        return algebra.sum(self.over, body), signs | of_sum(signs, signs)


Lemma = Tangent | Square | Multiple
Certificate = Sequence[tuple[Rational, Lemma]]


def _is_weight(weight: Factored, signs: SignTable) -> bool:
    return signs.of_factored(weight) <= NONNEGATIVE and signs.is_defined(weight.powers)


def certified_signs(goal: Polynomial, certificate: Certificate, algebra: Algebra) -> Signs | None:
    """The signs of the goal, as a combination of lemmas plus a remainder of evident sign."""
    signs = ZERO
    for scale, lemma in certificate:
        if any(variable.rigid for variable in lemma.over) or not (bound := lemma.bound(algebra)):
            return None
        goal = combination([(goal, 1), (bound[0], -scale)])
        signs = of_sum(signs, of_product(of_number(scale), bound[1]))
    return of_sum(signs, algebra.signs.of(goal))


def exceeds_its_terms(total: Total, algebra: Algebra) -> Premise | None:
    """a ≥ 0  ⊢  Σ_i a_i ≥ a_j"""
    general: Renaming = {}
    for variable in sorted(v for v in total.free if not v.rigid):
        general = {**general, variable: fresh(variable.sort, general.values())}
    aside = algebra.fork()
    [whole] = renamed_powers({total: 1}, general)
    if not isinstance(whole, Total) or not _is_weight(Factored(1, opened(whole)[1]), aside.signs):
        return None
    gap = minus(aside.at(alone(whole), {}), aside.monomial(opened(whole)[1]))
    return Premise(gap, NONNEGATIVE, frozenset(aside.signs.used))


def at_least_one(sort: Sort) -> Premise:
    """No sort is empty."""
    return Premise(minus(alone(Leaf(sort)), constant(1)), NONNEGATIVE, frozenset())
