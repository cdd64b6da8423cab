"""Tidy terms and solved equations, to show as repairs. Prove one before showing it."""

from collections.abc import Sequence
from contextlib import suppress

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.normal import Scope, normal_form, rigid
from maxent_sym.logic.relevance import connected, is_plain
from maxent_sym.logic.terms import ALLOWED, Fact, Term
from maxent_sym.logic.theory import STEPS, Solving, theory_of
from maxent_sym.logic.writing import Writer


def simplified(term: Term, facts: Sequence[Fact] = (), *, solving: bool = False) -> Term:
    """The normal form, with common factors pulled out and the term's definitions folded back.

    `solving` also puts in the values that the facts give to unknowns.
    """
    with suppress(ExhaustedError, UndefinedError, RecursionError):
        fixed = rigid(term)
        algebra = _algebra(term, facts, fixed, solving=solving)
        value = normal_form(term, algebra, fixed)
        return Writer(algebra, term).term(value, {v: index for index, v in fixed.items()})
    return term


def _algebra(term: Term, facts: Sequence[Fact], fixed: Scope, *, solving: bool = False) -> Algebra:
    """It knows signs, normalisations and marginals, but would not trade one sum for another."""
    chosen = tuple(fact for fact in connected(term, facts) if solving or is_plain(fact))
    theory = theory_of(chosen, Solving.SOUNDLY if solving else Solving.SUMS_ONLY)
    algebra = theory.algebra(Budget(STEPS))
    for condition in conditions(term):
        value = normal_form(condition.difference, algebra, fixed)
        algebra.signs.learn(value, ALLOWED[condition.sign], frozenset())
    return algebra
