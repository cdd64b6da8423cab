"""Random terms, with a generator aimed at each rewrite rule.

Few indices are in use, so that binders shadow each other and free indices all the time.
"""

from fractions import Fraction

from maxent_sym.logic.renaming import reindex, with_parts
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Choice,
    Delta,
    Entry,
    Member,
    Number,
    Position,
    Product,
    Relation,
    Size,
    Sum,
    Symbol,
    as_term,
    points_of,
)
from tests.logic.notation import D, N, S, d, exp, fact, i, j, k, log, m, scalars, vectors

a, b, p, q = vectors("a b p q")
s, t = scalars("s t")
table, row = Symbol("T_{#1,#2}", (N, N)), Symbol("R_{#1,#2}", (N, D))

HYPOTHESES = (
    (),
    (fact(p(i), ">", 0), fact(q(i), ">", 0), fact(t, "<", 0)),
    (fact(p(i), "≥", 0), fact(S(i, p(i)), "=", 1), fact(q(i), ">", 0), fact(t, ">", 1)),
    (fact(row(i, m), "≥", 0), fact(q(i), "=", S(m, row(i, m))), fact(p(i), ">", 0)),
    (fact(S(j, table(i, j)), "=", 1), fact(p(i) * p(i), "=", p(i)), fact(s, "≤", t)),
    (fact(log(p(i)) + t, "=", a(i)), fact(S(i, p(i)), "=", 1), fact(q(i), "≤", 0)),
)


class Generator:
    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def index(self):
        return self.pick([i, i, j, k])

    def point(self):
        rare = [Member(N, 1), Member(N, 2), Choice("c", N), Choice("c_{#1}", N, (self.index(),))]
        return self.pick(rare) if self.random.random() < 0.15 else self.index()

    def leaf(self):
        return self.pick(
            [
                *[lambda: self.pick([a, b, p, p, q])(self.point())] * 5,
                lambda: table(self.point(), self.point()),
                lambda: row(self.point(), m),
                lambda: self.pick([s, t]),
                lambda: as_term(self.pick([0, 1, -1, 2, 6, Fraction(1, 2), Fraction(-3, 4)])),
                lambda: self.pick([Size(N), Position(self.point()), self.delta()]),
            ]
        )()

    def delta(self):
        return Delta(self.point(), self.point())

    def term(self, depth):
        if depth <= 0:
            return self.leaf()
        u, v = self.term(depth - 1), self.term(self.random.randrange(depth))
        return self.pick([*PLAIN.values(), *PLAIN.values(), *AIMED.values()])(self, u, v)

    def aimed(self, rule):
        u, v = self.term(self.pick([0, 0, 1])), self.term(self.pick([0, 0, 1]))
        return (PLAIN | AIMED)[rule](self, u, v)

    def mutated(self, relation, facts):
        """A slip of the pen, a changed sign, or a hypothesis forgotten."""
        kind = self.random.random()
        if kind < 0.15:
            return Relation(relation.left, self.pick("=≤≥<>≠"), relation.right), facts
        if kind < 0.35 and facts:
            forgotten = self.pick(facts)
            return relation, tuple(fact for fact in facts if fact is not forgotten)
        parts = [*subterms(relation.left), *subterms(relation.right)]
        target = self.pick(parts)
        slip = self._slip(target, parts)
        left, right = (_replaced(side, target, slip) for side in (relation.left, relation.right))
        return Relation(left, relation.sign, right), facts

    def _slip(self, term, parts):
        points = [point for part in parts for point in points_of(part)]
        options = [-term, term + 1, 2 * term, term**2, log(term), self.pick(parts), *term.parts]
        for index in sorted(term.free, key=lambda index: index.name):
            other = self.pick([point for point in points if point.sort == index.sort])
            options += [reindex(term, {index: other}), Sum(index, term)]
        return self.pick(options)


def _replaced(term, target, slip):
    if term is target:
        return slip
    if isinstance(term, Entry | Number):
        return term
    parts = [_replaced(part, target, slip) for part in term.parts]
    if type(term).__name__ == "Derivative":
        parts[1] = term.by
    return with_parts(term, parts)


PLAIN = {
    "sum": lambda g, u, v: u + v,
    "difference": lambda g, u, v: u - v,
    "product": lambda g, u, v: u * v,
    "quotient": lambda g, u, v: u / v,
    "whole power": lambda g, u, v: u ** g.pick([0, 2, 2, 3, -1, -2]),
    "exp": lambda g, u, v: exp(u),
    "log": lambda g, u, v: log(u),
    "big sum": lambda g, u, v: Sum(g.pick([i, i, j, k, m]), u * v),
}
AIMED = {
    "real power": lambda g, u, v: u ** g.pick([v, Fraction(1, 2), Fraction(-3, 2)]),
    "log of a product": lambda g, u, v: log(u * v ** g.pick([1, 2, -1]) * g.pick([1, 12])),
    "exp of a log": lambda g, u, v: exp(g.pick([1, -1, Fraction(1, 2), 3]) * log(u * v) + v),
    "modulus": lambda g, u, v: (u**2) ** g.pick([Fraction(1, 2), Fraction(3, 2)]) * exp(log(v**2)),
    "0 log 0": lambda g, u, v: u * log(u * v) + v * exp(log(u**2 + v**2)),
    "0 log 0 beside a modulus": lambda g, u, v: u * log(u / v) + v * log(v**2) * u,
    "0 log 0 beside a delta": lambda g, u, v: (w := 1 + Delta(i, j) * (1 - 2 * p(j))) * log(w) * u,
    "partial fractions": lambda g, u, v: u ** g.pick([1, 2, -1]) / (g.pick([1, 2, v]) + 3 * u),
    "sigmoid": lambda g, u, v: Sum(i, v / (1 + exp(-u)) + log(2 - exp(u / 2))),
    "delta under a sum": lambda g, u, v: Sum(g.index(), g.delta() * u * v),
    "delta of a choice": lambda g, u, v: Sum(i, Delta(i, Choice("c_{#1}", N, (i,))) * u),
    "free deltas": lambda g, u, v: g.delta() * u * g.delta() ** 2 * v,
    "delta over a sum": lambda g, u, v: g.delta() * Sum(g.index(), u * table(i, j)),
    "nested sums": lambda g, u, v: Sum(g.index(), u * Sum(g.index(), v * table(i, j)) ** 2),
    "sums in a log": lambda g, u, v: Sum(i, u * log(Sum(j, exp(v) * Sum(k, table(j, k) ** 2)))),
    "symmetric sums": lambda g, u, v: S(i, j, table(i, j) * u) - S(j, i, table(j, i) * v),
    "cancelled denominator": lambda g, u, v: S(i, j, v * u / Sum(g.pick([i, j]), u)),
    "sum in a bracket": lambda g, u, v: S(i, j, v * exp(u) / (1 + Sum(i, exp(u)))),
    "normalisation": lambda g, u, v: S(i, j, u * g.pick([p(i), table(i, j), table(j, j)])),
    "marginal": lambda g, u, v: S(m, i, u * row(i, m) / q(g.index())),
    "big product": lambda g, u, v: Product(g.index(), u * g.pick([v, -2, exp(v)])),
    "log of a big product": lambda g, u, v: log(Product(i, u * v)),
    "derivative": lambda g, u, v: d(u * v, g.pick([a(g.point()), p(g.point()), t])),
    "derivative of a sum": lambda g, u, v: d(log(Sum(i, u * exp(p(i)))) * v, p(g.index())),
    "derivative of a power": lambda g, u, v: d(Product(i, p(i) + u) + (t * t) ** (v * t), p(i), t),
    "second derivative": lambda g, u, v: d(Sum(j, table(i, j) ** 3 * u), table(j, k), table(i, i)),
}
