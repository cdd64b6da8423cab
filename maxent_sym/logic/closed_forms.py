"""Exact values on an instance. No ball can show the tie that refutes H < log n."""

from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import UndefinedError
from maxent_sym.logic.derivative import differentiate
from maxent_sym.logic.evaluation import At, Evaluator
from maxent_sym.logic.forms import Polynomial
from maxent_sym.logic.normal import normal_form
from maxent_sym.logic.renaming import with_parts
from maxent_sym.logic.terms import Add, Derivative, Mul, Named, Number, Product, Sum, Term


def exact_form(term: Term, evaluator: Evaluator, at: At) -> Polynomial | None:
    """The normal form of the term written out on the instance, if that is made of fractions."""
    with suppress(UndefinedError):
        return normal_form(_written_out(term, evaluator, at), Algebra(evaluator.budget), {})
    return None


def _written_out(term: Term, evaluator: Evaluator, at: At) -> Term:
    evaluator.budget.spend(10)
    if isinstance(term, Derivative):
        return _written_out(differentiate(term.body, term.by), evaluator, at)
    if isinstance(term, Sum | Product):
        places = evaluator.assignments([term.index])
        parts = tuple(_written_out(term.body, evaluator, {**at, **place}) for place in places)
        return Add(parts) if isinstance(term, Sum) else Mul(parts)
    if isinstance(term, Named):
        return _written_out(term.value, evaluator, at)
    if term.parts:
        return with_parts(term, [_written_out(part, evaluator, at) for part in term.parts])
    if not isinstance(value := evaluator.value(term, at), fmpq):
        raise UndefinedError
    return Number(Fraction(int(value.p), int(value.q)))
