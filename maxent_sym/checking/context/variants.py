"""Readings that change a relation after it is read: a case, a fixed size, proportionality."""

from collections.abc import Mapping
from dataclasses import replace

from maxent_sym.logic import terms as t
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.renaming import reindex, with_parts


def proportional(relation: t.Relation, over: t.Index) -> t.Relation:
    """a ∝ b says that a/b is the same at any two values of the index."""
    other = {over: t.Index(over.name + "'", over.sort)}
    left, right = relation.left, relation.right
    return t.Relation(left * reindex(right, other), "=", reindex(left, other) * right)


def within(relation: t.Relation, case: t.Term) -> t.Relation:
    """The relation where an indicator is 1."""
    return t.Relation(case * relation.left, relation.sign, case * relation.right)


def listed_sizes(relations: list[t.Relation]) -> dict[t.Sort, t.Sort]:
    """A text that speaks of p_1, p_2 and p_3 may mean that there are just three."""
    last: dict[t.Sort, int] = {}
    for relation in relations:
        for member in vocabulary(relation.difference).members:
            last[member.sort] = max(last.get(member.sort, 2), member.position)
    return {sort: t.Sort(str(size), size) for sort, size in last.items() if sort.size is None}


class Resizer:
    """Replaces sorts throughout; indices keep their identity across the terms that it is given."""

    def __init__(self, sorts: Mapping[t.Sort, t.Sort]) -> None:
        self.sorts = sorts
        self.indices: dict[t.Index, t.Index] = {}
        self.done: dict[t.Term, t.Term] = {}

    def fact(self, fact: t.Fact) -> t.Fact:
        solves = fact.solves and self.symbol(fact.solves)
        return t.Fact(self.relation(fact.relation), fact.label, solves)

    def relation(self, relation: t.Relation) -> t.Relation:
        return t.Relation(self.term(relation.left), relation.sign, self.term(relation.right))

    def sort(self, sort: t.Sort) -> t.Sort:
        return self.sorts.get(sort, sort)

    def symbol(self, symbol: t.Symbol) -> t.Symbol:
        return t.Symbol(symbol.template, tuple(map(self.sort, symbol.sorts)))

    def index(self, index: t.Index) -> t.Index:
        return self.indices.setdefault(index, t.Index(index.name, self.sort(index.sort)))

    def point(self, point: t.Point) -> t.Point:
        if isinstance(point, t.Index):
            return self.index(point)
        if isinstance(point, t.Member):
            return replace(point, sort=self.sort(point.sort))
        return t.Choice(point.template, self.sort(point.sort), self.points(point.points))

    def points(self, points: tuple[t.Point, ...]) -> tuple[t.Point, ...]:
        return tuple(map(self.point, points))

    def term(self, term: t.Term) -> t.Term:
        if term not in self.done:
            self.done[term] = self.rebuilt(term)
        return self.done[term]

    def rebuilt(self, term: t.Term) -> t.Term:
        match term:
            case t.Entry(symbol, points):
                return t.Entry(self.symbol(symbol), self.points(points))
            case t.Named(template, points, value):
                return t.Named(template, self.points(points), self.term(value))
            case t.Size(sort):
                return t.Size(self.sort(sort))
            case t.Position(point):
                return t.Position(self.point(point))
            case t.Delta(left, right):
                return t.Delta(self.point(left), self.point(right))
            case t.Sum(index, body) | t.Product(index, body):
                return type(term)(self.index(index), self.term(body))
        return with_parts(term, [self.term(part) for part in term.parts])
