"""A short way to write terms and claims in tests."""

from dataclasses import dataclass
from fractions import Fraction

from maxent_sym.logic.substitution import Rule, reindex, substitute
from maxent_sym.logic.terms import (
    Derivative,
    Exp,
    Fact,
    Index,
    Log,
    Named,
    Relation,
    Sort,
    Sum,
    Symbol,
    as_term,
)

X, Y, N, D = Sort("|X|"), Sort("|Y|"), Sort("n"), Sort("d")
x, y, y2 = Index("x", X), Index("y", Y), Index("y'", Y)
i, j, k = (Index(name, N) for name in "ijk")
m, m2 = Index("m", D), Index("m'", D)
half = Fraction(1, 2)


def scalars(names):
    return [Symbol(name)() for name in names.split()]


def vectors(names, sort=N):
    return [Symbol(name + "_{#1}", (sort,)) for name in names.split()]


def S(*parts):
    *indices, body = parts
    body = as_term(body)
    for index in reversed(indices):
        body = Sum(index, body)
    return body


def d(body, *entries):
    for entry in entries:
        body = Derivative(body, entry)
    return body


def log(argument):
    return Log(as_term(argument))


def exp(argument):
    return Exp(as_term(argument))


def defined(template, indices, value):
    named = Named(template, tuple(indices), value)
    return lambda *points: reindex(named, dict(zip(indices, points, strict=True)))


def put(term, entry, value):
    return substitute(term, {entry.symbol: Rule(entry.points, value)})


def rel(left, sign, right):
    return Relation(as_term(left), sign, as_term(right))


def fact(left, sign, right, **options):
    return Fact(rel(left, sign, right), **options)


@dataclass(frozen=True)
class Claim:
    name: str
    relation: Relation
    facts: tuple[Fact, ...]


class Corpus:
    def __init__(self):
        self.true, self.false = [], []

    def holds(self, name, left, sign, right, facts=(), *, but_not=None):
        """`but_not` is a wrong right side, or the wrong sign, for the same left side."""
        self.true.append(Claim(name, rel(left, sign, right), tuple(facts)))
        if isinstance(but_not, str):
            self.fails(f"{name}, with {but_not}", left, but_not, right, facts)
        elif but_not is not None:
            self.fails(f"{name}, miswritten", left, sign, but_not, facts)

    def fails(self, name, left, sign, right, facts=()):
        self.false.append(Claim(name, rel(left, sign, right), tuple(facts)))
