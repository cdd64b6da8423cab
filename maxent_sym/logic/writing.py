"""From a normal form back to a term, tidied and in the author's own names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.binding import Powers, opened
from maxent_sym.logic.derivative import plus, times
from maxent_sym.logic.forms import (
    UNIT,
    Atom,
    Binder,
    Bracket,
    Exponential,
    Head,
    Leaf,
    Logarithm,
    Monomial,
    Place,
    Polynomial,
    Rational,
    Total,
    Variable,
    added,
    alone,
    combination,
    constant,
    merged,
    scaled,
)
from maxent_sym.logic.normal import normal_form
from maxent_sym.logic.renaming import reindex
from maxent_sym.logic.signs import NEGATIVE
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.summands import Summand, divisions
from maxent_sym.logic.terms import (
    Choice,
    Delta,
    Entry,
    Exp,
    Index,
    Log,
    Member,
    Named,
    Point,
    Position,
    Product,
    Size,
    Sort,
    Sum,
    Symbol,
    Term,
    as_term,
    points_of,
)

Indices = Mapping[Variable, Index]


@dataclass(frozen=True)
class _Fold:
    """A definition `name = a + b · core`, read as `core = (name - a) / b`."""

    core: Monomial
    value: Polynomial


def _symbol_of(term: Entry | Named) -> Symbol:
    if isinstance(term, Entry):
        return term.symbol
    return Symbol(f"name {term.template}", tuple(point.sort for point in term.points))


class Writer:
    """`like` is a term whose definitions and names of indices are to be used again.

    With `moduli`, log |u| for a u of unknown sign is kept exact, as half of log u².
    """

    def __init__(self, algebra: Algebra, like: Term | None = None, *, moduli: bool = False) -> None:
        self.algebra, self.moduli = algebra, moduli
        parts = list(subterms(like)) if like else []
        points = [point for part in parts for point in points_of(part)]
        self.members = {(p.sort, p.position): p for p in points if isinstance(p, Member)}
        self.letters = [part.index for part in parts if isinstance(part, Sum | Product)]
        self.letters += [point for point in points if isinstance(point, Index)]
        used = [_symbol_of(part) for part in parts if isinstance(part, Entry | Named)]
        self.order: dict[Head, int] = {symbol: k for k, symbol in enumerate(dict.fromkeys(used))}
        self.names: dict[Symbol, Named] = {}
        folds = [self._fold(part) for part in parts if isinstance(part, Named)]
        self.folds = sorted(filter(None, folds), key=lambda fold: -len(fold.core))

    def _fold(self, named: Named) -> _Fold | None:
        indices = [point for point in named.points if isinstance(point, Index)]
        symbol = _symbol_of(named)
        general = len(named.points) == len(set(indices)) == len(named.free)
        if not general or symbol in self.names:
            return None
        scope = {index: Variable(index.sort, f"v{k}") for k, index in enumerate(indices)}
        value = normal_form(named.value, self.algebra, scope)
        cores = [monomial for monomial in value if monomial != UNIT]
        if len(cores) != 1 or cores[0].free != set(scope.values()) or not cores[0].heads:
            return None
        if all(isinstance(atom, Leaf) for atom in cores[0].powers):
            return None
        self.names[symbol] = named
        name = added(alone(Leaf(symbol, tuple(scope.values()))), constant(-value.get(UNIT, 0)))
        return _Fold(cores[0], scaled(name, 1 / Fraction(value[cores[0]])))

    def _folded(self, monomial: Monomial) -> Polynomial:
        algebra = self.algebra
        for fold in self.folds:
            for rest, at in divisions(Summand.of(monomial.powers), fold.core):
                body = algebra.times(algebra.monomial(rest.powers), algebra.at(fold.value, at))
                total = algebra.sum(rest.over, body)
                return combination((self._folded(m), c) for m, c in total.items())
        return {monomial: 1}

    def term(self, polynomial: Polynomial, indices: Indices) -> Term:
        return self._nested(
            combination((self._folded(m), c) for m, c in polynomial.items()), indices
        )

    def _nested(self, polynomial: Polynomial, indices: Indices) -> Term:
        """The factor that most terms share is pulled out of them, and so on."""
        shared = Counter((a, k > 0) for m in sorted(polynomial) for a, k in m.powers.items())
        if not shared or shared.most_common(1)[0][1] < 2:
            ordered = sorted(polynomial.items(), key=lambda t: (t[1] < 0, t[0] == UNIT, len(t[0])))
            return plus(times([as_term(c), *self._factors(m.powers, indices)]) for m, c in ordered)
        atom, above = shared.most_common(1)[0][0]
        holding = [m for m in polynomial if atom in m.powers and (m.powers[atom] > 0) == above]
        common = {
            a: (min if k > 0 else max)(m.powers[a] for m in holding)
            for a, k in holding[0].powers.items()
            if all(m.powers.get(a, 0) * k > 0 for m in holding)
        }
        sign = -1 if all(polynomial[m] < 0 for m in holding) else 1
        inner = {Monomial(merged(m.powers, common, -1)): sign * polynomial[m] for m in holding}
        rest = {m: c for m, c in polynomial.items() if m not in holding}
        group = [as_term(sign), *self._factors(common, indices), self._nested(inner, indices)]
        return plus([times(group), self._nested(rest, indices)])

    def _factors(self, powers: Powers, indices: Indices) -> list[Term]:
        exponent = {a.argument: k for a, k in powers.items() if isinstance(a, Exponential)}
        others = [(a, k) for a, k in powers.items() if not isinstance(a, Exponential)]
        others.sort(key=lambda power: min(map(self._rank, power[0].heads), default=0))
        factors = [self._power(atom, k, indices) for atom, k in others]
        return [*factors, Exp(self.term(exponent, indices))] if exponent else factors

    def _rank(self, head: Head) -> int:
        """Factors come in the order in which the author first used them."""
        return self.order.get(head, len(self.order))

    def _power(self, atom: Atom, k: Rational, indices: Indices) -> Term:
        base = self.term(alone(atom), indices) if k < 0 else self._atom(atom, indices)
        return base if k == 1 else base**k

    def _atom(self, atom: Atom, indices: Indices) -> Term:
        match atom:
            case Leaf():
                return self._leaf(atom, [self.point(place, indices) for place in atom.points])
            case Logarithm() if self.moduli and len(self.algebra.signs.of_atom(atom.argument)) > 1:
                return Log(self.term(alone(atom.argument), indices) ** 2) / 2
            case Logarithm():
                flipped = self.algebra.signs.of_atom(atom.argument) == NEGATIVE
                return Log(self.term(scaled(alone(atom.argument), -1 if flipped else 1), indices))
            case Bracket():
                return self.term(atom.terms, indices)
            case Binder():
                return self._binder(atom, indices)
        raise TypeError(atom)

    def _binder(self, atom: Binder, indices: Indices) -> Term:
        variables, body = opened(atom, indices)
        inner = dict(indices)
        for variable in variables:
            inner[variable] = self._new_index(variable.sort, list(inner.values()))
        term = times(self._factors(body, inner))
        rank = {letter.sort: k for k, letter in reversed(list(enumerate(self.letters)))}
        for variable in sorted(variables, key=lambda v: rank.get(v.sort, 0))[::-1]:
            term = (Sum if isinstance(atom, Total) else Product)(inner[variable], term)
        return term

    def _new_index(self, sort: Sort, taken: Sequence[Index]) -> Index:
        names = [index.name for index in self.letters if index.sort == sort] or ["i"]
        unused = [name for name in names if all(name != index.name for index in taken)]
        return Index((unused or names)[0], sort)

    def _leaf(self, leaf: Leaf, points: list[Point]) -> Term:
        match leaf.head:
            case Symbol() as symbol if symbol in self.names:
                named = self.names[symbol]
                indices = [point for point in named.points if isinstance(point, Index)]
                return reindex(named, dict(zip(indices, points, strict=True)))
            case Symbol() as symbol:
                return symbol(*points)
            case Sort() as sort:
                return Size(sort)
            case int(number):
                return as_term(number)
        return Delta(*points) if leaf.head == "delta" else Position(*points)

    def point(self, place: Place, indices: Indices) -> Point:
        if isinstance(place, Variable):
            return indices[place]
        if isinstance(place.label, int):
            return self.members.get((place.sort, place.label), Member(place.sort, place.label))
        return Choice(place.label, place.sort, tuple(self.point(p, indices) for p in place.points))
