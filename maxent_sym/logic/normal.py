"""From a term to its normal form."""

from collections.abc import Mapping

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.derivative import differentiate
from maxent_sym.logic.forms import Place, Polynomial, Variable, added, constant, fresh, lowest
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Add,
    Choice,
    Delta,
    Derivative,
    Entry,
    Exp,
    Index,
    Log,
    Member,
    Mul,
    Named,
    Number,
    Point,
    Position,
    Pow,
    Product,
    Size,
    Sum,
    Term,
    points_of,
)

Scope = Mapping[Index, Variable]


def in_order(term: Term) -> list[Index]:
    """The free indices, in an order that is the same in every run."""
    if len(term.free) < 2:
        return list(term.free)
    points = (point for part in subterms(term) for point in points_of(part))
    return list(dict.fromkeys(p for p in points if isinstance(p, Index) and p in term.free))


def rigid(term: Term) -> Scope:
    """The free indices of a claim, held fixed while it is proved."""
    return {index: Variable(index.sort, f"c{k}") for k, index in enumerate(in_order(term))}


def normal_form(term: Term, algebra: Algebra, fixed: Scope) -> Polynomial:
    """Valid under `conditions(term)`. A free index that is not fixed stands for all its values."""
    loose = [index for index in in_order(term) if index not in fixed]
    scope = {index: Variable(index.sort, f"v{k}") for k, index in enumerate(loose)}
    return _Reader(algebra).read(term, {**fixed, **scope})


def _place(point: Point, scope: Scope) -> Place:
    match point:
        case Member(sort, position):
            return Place(sort, position)
        case Choice(template, sort, points):
            return Place(sort, template, tuple(_place(p, scope) for p in points))
    return scope[point]


class _Reader:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.done: dict[tuple[Term, tuple[Variable, ...]], Polynomial] = {}

    def read(self, term: Term, scope: Scope) -> Polynomial:
        if isinstance(term, Number):
            return constant(lowest(term.value))
        key = term, tuple([scope[index] for index in sorted(term.free, key=id)])
        if (form := self.done.get(key)) is None:
            self.algebra.budget.spend()
            form = self.done[key] = self._read(term, scope)
        return form

    def _read(self, term: Term, scope: Scope) -> Polynomial:
        algebra = self.algebra
        match term:
            case Entry(symbol, points):
                return algebra.leaf(symbol, tuple(_place(p, scope) for p in points))
            case Mul(factors):
                return self._product(factors, scope)
            case Add(terms):
                return added(*(self.read(part, scope) for part in terms))
            case Named(_, _, value):
                return self.read(value, scope)
            case Sum(index, body) | Product(index, body):
                variable = fresh(index.sort, [scope[other] for other in term.free])
                close = algebra.sum if isinstance(term, Sum) else algebra.product
                return close([variable], self.read(body, {**scope, index: variable}))
            case Pow(base, exponent):
                return self._power(base, exponent, scope)
            case Exp(argument):
                return algebra.exp(self.read(argument, scope))
            case Log(argument):
                return algebra.log(self.read(argument, scope))
            case Derivative(body, by):
                # Carried out on the term, before any hypothesis can rewrite what it acts on.
                return self.read(differentiate(body, by), scope)
            case Delta(left, right):
                return algebra.leaf("delta", (_place(left, scope), _place(right, scope)))
            case Position(point):
                return algebra.leaf("position", (_place(point, scope),))
            case Size(sort):
                return algebra.leaf(sort)
        raise TypeError(f"no normal form for {type(term).__name__}")

    def _product(self, factors: tuple[Term, ...], scope: Scope) -> Polynomial:
        """0 log 0 = 0: logarithms are read last, and not at all after a zero."""
        forms: list[Polynomial] = []
        for factor in sorted(factors, key=lambda factor: isinstance(factor, Log)):
            if not (form := self.read(factor, scope)):
                return {}
            forms.append(form)
        return self.algebra.times(*forms)

    def _power(self, base: Term, exponent: Term, scope: Scope) -> Polynomial:
        """b > 0  ⊢  b^e = exp(e log b)"""
        algebra, k = self.algebra, exponent.rational
        if k is not None and k.denominator == 1:
            return algebra.power(self.read(base, scope), int(k))
        logarithm = algebra.log(self.read(base, scope))
        return algebra.exp(algebra.times(self.read(exponent, scope), logarithm))
