"""Moving a term to other points. A binder that would capture one of them is renamed."""

from collections.abc import Mapping, Sequence

from maxent_sym.logic.terms import (
    Add,
    Apply,
    Choice,
    Delta,
    Derivative,
    Entry,
    Exp,
    Index,
    Log,
    Mul,
    Named,
    Point,
    Position,
    Pow,
    Product,
    Sum,
    Term,
    indices_of,
)


def moved(point: Point, to: Mapping[Index, Point]) -> Point:
    if isinstance(point, Index):
        return to.get(point, point)
    if isinstance(point, Choice) and point.points:
        return Choice(point.template, point.sort, tuple(moved(p, to) for p in point.points))
    return point


def reindex(term: Term, to: Mapping[Index, Point]) -> Term:
    """The term with those free indices replaced, all at once."""
    to = {index: point for index, point in to.items() if index in term.free and point is not index}
    if any(index.sort != point.sort for index, point in to.items()):
        raise TypeError(f"an index can only move within its sort: {to}")
    return _reindexed(term, to, {})


def _reindexed(term: Term, to: Mapping[Index, Point], done: dict[int, Term]) -> Term:
    if term.free.isdisjoint(to):
        return term
    if id(term) in done:
        return done[id(term)]
    result: Term
    match term:
        case Entry(symbol, points):
            result = Entry(symbol, tuple(moved(p, to) for p in points))
        case Delta(left, right):
            result = Delta(moved(left, to), moved(right, to))
        case Position(point):
            result = Position(moved(point, to))
        case Named(template, points, value):
            places = tuple(moved(p, to) for p in points)
            result = Named(template, places, _reindexed(value, to, done))
        case Sum(index, body) | Product(index, body) if index in to or index in indices_of(
            *to.values()
        ):
            fresh = Index(index.name, index.sort)
            result = type(term)(fresh, _reindexed(body, {**to, index: fresh}, {}))
        case _:
            result = with_parts(term, [_reindexed(part, to, done) for part in term.parts])
    done[id(term)] = result
    return result


def freshened(term: Sum | Product) -> Sum | Product:
    """The same sum or product over an index that occurs nowhere else."""
    fresh = Index(term.index.name, term.index.sort)
    return type(term)(fresh, reindex(term.body, {term.index: fresh}))


def with_parts(term: Term, parts: Sequence[Term]) -> Term:
    """The same kind of term over other parts, given in the order of `term.parts`."""
    match term, parts:
        case ((Add() | Mul()), _):
            return type(term)(tuple(parts))
        case ((Exp() | Log()), [argument]):
            return type(term)(argument)
        case Pow(), [base, exponent]:
            return Pow(base, exponent)
        case ((Sum(index) | Product(index)), [body]):
            return type(term)(index, body)
        case Derivative(), [body, Entry() as by]:
            return Derivative(body, by)
        case Apply(_, _, orders), [Entry() as function, *arguments]:
            return Apply(function, tuple(arguments), orders)
        case Named(template, points), [value]:
            return Named(template, points, value)
        case _, []:
            return term
    raise TypeError(f"{type(term).__name__} cannot be made of {parts}")
