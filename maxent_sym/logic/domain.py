"""Where a term is defined. The conditions are collected before anything can cancel."""

from collections.abc import Iterator
from functools import lru_cache

from maxent_sym.logic.derivative import ZERO, differentiate, times
from maxent_sym.logic.renaming import freshened
from maxent_sym.logic.terms import (
    Add,
    Derivative,
    Index,
    Log,
    Mul,
    Named,
    Pow,
    Product,
    Relation,
    Sum,
    Term,
)

Guards = frozenset[Term]  # the factors that multiply a term: where one is 0, log 0 does no harm


def conditions(term: Term, *, interior: bool = False) -> tuple[Relation, ...]:
    """Inner conditions come first. Each holds for all values of the indices that the term binds.

    The interior leaves out the points that only 0 log 0 = 0 defines.
    """
    return _conditions(term, interior)


@lru_cache(maxsize=512)
def _conditions(term: Term, interior: bool) -> tuple[Relation, ...]:
    return tuple(dict.fromkeys(_Walk(term.free, interior).visit(term)))


class _Walk:
    def __init__(self, free: frozenset[Index], interior: bool) -> None:
        self.free, self.interior = free, interior
        self.seen: set[tuple[Term, Guards]] = set()

    def visit(self, term: Term, guards: Guards = frozenset()) -> Iterator[Relation]:
        if term.is_total or (term, guards) in self.seen:
            return
        self.seen.add((term, guards))
        match term:
            case Add() | Named():
                for part in term.parts:
                    yield from self.visit(part, guards)
            case Mul(factors):
                guards |= {base for base, k in term.powers if k > 0 and not base.rational}
                for factor in factors:
                    yield from self.visit(factor, guards)
            case Sum(index) | Product(index) if index in self.free:
                yield from self.visit(freshened(term), guards)
            case Sum(index, body):
                yield from self.visit(body, frozenset(g for g in guards if index not in g.free))
            case Log(argument) if any(base in guards for base, _ in argument.powers):
                yield from self._guarded_logarithm(argument, guards)
            case Derivative(body, by):
                yield from self.visit(body)
                inside = _Walk(self.free, interior=True).visit(body)  # p log p has no slope at 0
                yield from (c for c in inside if by.symbol in c.left.symbols)
                yield from self.visit(differentiate(body, by))
            case _:
                for part in term.parts:
                    yield from self.visit(part)
                yield from _own_condition(term)

    def _guarded_logarithm(self, argument: Term, guards: Guards) -> Iterator[Relation]:
        """p log(p/q) needs q ≠ 0 and pq ≥ 0, as 0 log 0 = 0."""
        for base, _ in argument.powers:
            yield from self.visit(base)
            if self.interior or base not in guards:
                yield Relation(base, "≠", ZERO)
        yield Relation(times(base for base, k in argument.powers if k % 2), "≥", ZERO)


def _own_condition(term: Term) -> Iterator[Relation]:
    match term:
        case Log(argument):
            yield Relation(argument, ">", ZERO)
        case Pow(base, exponent):
            if exponent.rational is None or exponent.rational.denominator > 1:
                yield Relation(base, ">", ZERO)
            elif exponent.rational < 0 and not base.rational:
                yield Relation(base, "≠", ZERO)
