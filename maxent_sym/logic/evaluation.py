"""The value of a term on one instance. It shares no rule with the prover, and so can check it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from operator import add, itemgetter, mul

from flint import arb, ctx, fmpq

from maxent_sym.logic import arithmetic
from maxent_sym.logic.arithmetic import BITS, NOUGHT, UNITY, Dual, Value, exact, is_zero
from maxent_sym.logic.budget import Budget, UndefinedError
from maxent_sym.logic.terms import (
    ALLOWED,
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
    Relation,
    Size,
    Sort,
    Sum,
    Symbol,
    Term,
)

Positions = tuple[int, ...]
At = Mapping[Index, int]
STEPS = 50_000_000


@dataclass(frozen=True)
class Instance:
    """Sizes, and a table for each symbol and each choice. Positions count from 1."""

    sizes: Mapping[Sort, int]
    values: Mapping[Symbol, Mapping[Positions, Fraction | int | float]]
    choices: Mapping[str, Mapping[Positions, int]] = field(default_factory=dict)


def evaluate(term: Term, instance: Instance, at: At | None = None) -> Fraction | arb:
    """Exact where it can be, else a ball that holds the value. Raises `UndefinedError`."""
    evaluator = Evaluator(
        instance.sizes,
        lambda symbol, positions: exact(Fraction(instance.values[symbol][positions])),
        lambda choice, positions: instance.choices[choice.template][positions],
        Budget(STEPS),
    )
    with ctx.workprec(BITS):
        value = evaluator.value(term, at or {})
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else arb(value)


@dataclass
class Evaluator:
    sizes: Mapping[Sort, int]
    entry: Callable[[Symbol, Positions], Value]
    choice: Callable[[Choice, Positions], int]
    budget: Budget
    level: int = 0
    known: dict[tuple[object, object], Value] = field(default_factory=dict)
    _varied: dict[tuple[Symbol, ...], Evaluator] = field(default_factory=dict)

    def size(self, sort: Sort) -> int:
        return sort.size or self.sizes[sort]

    def assignments(self, indices: Sequence[Index]) -> Iterator[At]:
        self.budget.spend(sum(self.size(index.sort) for index in indices))
        for positions in product(*(range(1, self.size(index.sort) + 1) for index in indices)):
            self.budget.spend()
            yield dict(zip(indices, positions, strict=True))

    def position(self, point: Point, at: At) -> int:
        if isinstance(point, Index):
            return at[point]
        if isinstance(point, Member):
            return point.position
        return self.choice(point, self.positions(point.points, at))

    def positions(self, points: Sequence[Point], at: At) -> Positions:
        return tuple([self.position(point, at) for point in points])

    def value(self, term: Term, at: At) -> Value:
        return _regular(_compiled(term)(self, at))

    def holds(self, relation: Relation, fixed: At | None = None) -> bool:
        """At every value of the indices that are not fixed. A tight ball around 0 counts as 0."""
        term, fixed = relation.difference, fixed or {}
        for at in self.assignments([index for index in term.free if index not in fixed]):
            try:
                gap = self.value(term, {**fixed, **at})
            except UndefinedError:
                return False
            signed = 0 if arithmetic.is_negligible(gap) else arithmetic.sign(gap)
            if signed not in ALLOWED[relation.sign]:
                return False
        return True

    def varying(self, *symbols: Symbol) -> Evaluator:
        """An evaluator whose values carry their gradient in those symbols' entries."""

        def entry(symbol: Symbol, positions: Positions) -> Value:
            value = self.entry(symbol, positions)
            if symbol not in symbols:
                return value
            return Dual(self.level + 1, value, {(symbol, positions): UNITY})

        if symbols not in self._varied:
            inner = Evaluator(self.sizes, entry, self.choice, self.budget, self.level + 1)
            self._varied[symbols] = inner
        self._varied[symbols].budget = self.budget
        return self._varied[symbols]


# The logarithm of zero. It spreads through sums and products, until an exact zero meets it.
_SINGULAR = object()
_Code = Callable[[Evaluator, At], Value]


def _regular(value: Value) -> Value:
    if value is _SINGULAR:
        raise UndefinedError
    return value


def _total(values: list[Value]) -> Value:
    for value in values:
        if value is _SINGULAR:
            return value
    return reduce(add, values) if values else NOUGHT


def _product(values: list[Value]) -> Value:
    singular = False
    for value in values:
        if type(value) is fmpq and not value:
            return NOUGHT
        singular |= value is _SINGULAR
    return _SINGULAR if singular else reduce(mul, values) if values else UNITY


@lru_cache(maxsize=2048)
def _compiled(term: Term) -> _Code:
    """A term is evaluated on many instances, so it is turned into a function once."""
    match term:
        case Number(value):
            number = exact(value)
            return lambda evaluator, at: number
        case Size(sort):
            return lambda evaluator, at: fmpq(evaluator.size(sort))
        case Position(point):
            return lambda evaluator, at: fmpq(evaluator.position(point, at))
        case Delta(p, q):
            return lambda evaluator, at: fmpq(
                evaluator.position(p, at) == evaluator.position(q, at)
            )
        case Named(_, _, body):
            return _compiled(body)
    return _remembered(term, _operation(term))


def _remembered(term: Term, code: _Code) -> _Code:
    where = itemgetter(*term.free) if term.free else lambda at: None
    steps = len(term.parts)

    def remembered(evaluator: Evaluator, at: At) -> Value:
        key = code, where(at)
        if (value := evaluator.known.get(key)) is None:
            evaluator.budget.spend(steps)
            value = evaluator.known[key] = code(evaluator, at)
        return value

    return remembered


def _operation(term: Term) -> _Code:
    parts = [_compiled(part) for part in term.parts]
    match term:
        case Entry(symbol, points):
            return lambda evaluator, at: evaluator.entry(symbol, evaluator.positions(points, at))
        case Add() | Mul():
            combine = _total if isinstance(term, Add) else _product
            return lambda evaluator, at: combine([part(evaluator, at) for part in parts])
        case Sum(index) | Product(index):
            return _over(index, parts[0], _total if isinstance(term, Sum) else _product)
        case Pow(_, exponent):
            return _power(parts[0], parts[1], exponent.rational)
        case Exp():
            return lambda evaluator, at: arithmetic.exp(_regular(parts[0](evaluator, at)))
        case Log(argument):
            return _logarithm([(_compiled(base), k) for base, k in argument.powers])
        case Derivative(_, by):
            return _slope(parts[0], by)
    raise TypeError(f"no value for {type(term).__name__}")


def _over(index: Index, body: _Code, combine: Callable[[list[Value]], Value]) -> _Code:
    def over(evaluator: Evaluator, at: At) -> Value:
        evaluator.budget.spend(size := evaluator.size(index.sort))
        inner, values = dict(at), []
        for position in range(1, size + 1):
            inner[index] = position
            values.append(body(evaluator, inner))
        return combine(values)

    return over


def _power(base: _Code, exponent: _Code, k: Fraction | None) -> _Code:
    if k is not None and k.denominator == 1:
        return lambda evaluator, at: arithmetic.power(_regular(base(evaluator, at)), k.numerator)
    return lambda evaluator, at: arithmetic.real_power(
        _regular(base(evaluator, at)), _regular(exponent(evaluator, at))
    )


def _logarithm(factors: list[tuple[_Code, int]]) -> _Code:
    def logarithm(evaluator: Evaluator, at: At) -> Value:
        powers = [(_regular(base(evaluator, at)), k) for base, k in factors]
        if any(is_zero(value) for value, _ in powers):
            return _SINGULAR
        return arithmetic.log(_product([arithmetic.power(*power) for power in powers]))

    return logarithm


def _slope(body: _Code, by: Entry) -> _Code:
    def slope(evaluator: Evaluator, at: At) -> Value:
        value = _regular(body(evaluator.varying(by.symbol), at))
        if not isinstance(value, Dual) or value.level <= evaluator.level:
            return NOUGHT
        return value.slopes.get((by.symbol, evaluator.positions(by.points, at)), NOUGHT)

    return slope
