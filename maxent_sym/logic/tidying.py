"""Tidy terms and solved equations, to show as repairs. Prove one before showing it."""

from collections.abc import Sequence
from contextlib import suppress

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.forms import Leaf, atoms_in
from maxent_sym.logic.isolation import essence, isolated
from maxent_sym.logic.normal import Scope, normal_form, rigid
from maxent_sym.logic.relevance import connected, is_plain
from maxent_sym.logic.terms import ALLOWED, Fact, Relation, Symbol, Term
from maxent_sym.logic.theory import STEPS, Solving, theory_of
from maxent_sym.logic.writing import Writer


def simplified(term: Term, facts: Sequence[Fact] = ()) -> Term:
    """The normal form, with common factors pulled out and the term's definitions folded back."""
    with suppress(ExhaustedError, UndefinedError, RecursionError):
        fixed = rigid(term)
        algebra = _algebra(term, facts, fixed)
        value = normal_form(term, algebra, fixed)
        return Writer(algebra, term).term(value, {v: index for index, v in fixed.items()})
    return term


def solved(relation: Relation, symbol: Symbol, facts: Sequence[Fact] = ()) -> Relation | None:
    """The equation solved for the symbol's entry, dividing by whatever that takes."""
    term = relation.difference
    with suppress(ExhaustedError, UndefinedError, RecursionError):
        fixed = rigid(term)
        algebra = _algebra(term, facts, fixed)
        equation = essence(normal_form(term, algebra, fixed), algebra)
        indices = {variable: index for index, variable in fixed.items()}
        for atom in atoms_in(equation) if relation.sign == "=" else ():
            if not isinstance(atom, Leaf) or atom.head != symbol:
                continue
            if atom.free != {v for monomial in equation for v in monomial.free}:
                continue
            if (value := isolated(equation, atom, algebra, bool)) is not None:
                writer = Writer(algebra, term)
                entry = symbol(*(writer.point(place, indices) for place in atom.points))
                return Relation(entry, "=", writer.term(value, indices))
    return None


def _algebra(term: Term, facts: Sequence[Fact], fixed: Scope) -> Algebra:
    """It knows signs, normalisations and marginals, but would not trade one sum for another."""
    plain = tuple(filter(is_plain, connected(term, facts)))
    algebra = theory_of(plain, Solving.SUMS_ONLY).algebra(Budget(STEPS))
    for condition in conditions(term):
        value = normal_form(condition.difference, algebra, fixed)
        algebra.signs.learn(value, ALLOWED[condition.sign], frozenset())
    return algebra
