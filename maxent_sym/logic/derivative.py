"""The partial derivative by one entry of one symbol."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from maxent_sym.logic.renaming import freshened
from maxent_sym.logic.terms import (
    Add,
    Apply,
    Delta,
    Derivative,
    Entry,
    Exp,
    Log,
    Mul,
    Named,
    Number,
    Pow,
    Product,
    Sum,
    Term,
)

ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


def plus(terms: Iterable[Term]) -> Term:
    """The sum of the terms, leaving out zeros."""
    kept = tuple(term for term in terms if term != ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


def times(factors: Iterable[Term]) -> Term:
    """The product of the factors, leaving out ones."""
    kept = tuple(factor for factor in factors if factor != ONE)
    if ZERO in kept:
        return ZERO
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


@lru_cache(maxsize=256)
def differentiate(term: Term, by: Entry) -> Term:
    """∂term/∂by, with every other entry held still: ∂a_j/∂a_i is δ_ij."""
    done: dict[Term, Term] = {}

    def slope(term: Term) -> Term:
        if by.symbol not in term.symbols:
            return ZERO
        if term not in done:
            done[term] = _chain_rule(term, by, slope)
        return done[term]

    return slope(term)


def _chain_rule(term: Term, by: Entry, slope: Callable[[Term], Term]) -> Term:
    match term:
        case Entry(_, points):
            return times(Delta(p, q) for p, q in zip(points, by.points, strict=True) if p != q)
        case Add(terms):
            return plus(map(slope, terms))
        case Mul(factors):
            return plus(
                times((*factors[:k], slope(factor), *factors[k + 1 :]))
                for k, factor in enumerate(factors)
            )
        case Pow(base, exponent):
            lower = exponent - 1 if exponent.rational is None else Number(exponent.rational - 1)
            through_base = times((exponent, base**lower, slope(base)))
            return plus((through_base, times((term, Log(base), slope(exponent)))))
        case Exp(argument):
            return times((term, slope(argument)))
        case Log(argument):
            return times((slope(argument), argument**-1))
        case Sum(index) | Product(index) if index in by.free:
            return slope(freshened(term))
        case Sum(index, body):
            return Sum(index, slope(body))
        case Product(index, body):
            return term * Sum(index, slope(body) / body)
        case Derivative(body, inner):
            return slope(differentiate(body, inner))
        case Apply(function, arguments, orders):
            raised = [(*orders[:k], n + 1, *orders[k + 1 :]) for k, n in enumerate(orders)]
            return plus(
                times((Apply(function, arguments, higher), slope(argument)))
                for argument, higher in zip(arguments, raised, strict=True)
            )
        case Named(_, _, value):
            return slope(value)
    raise TypeError(f"no derivative of {type(term).__name__}")
