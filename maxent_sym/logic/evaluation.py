"""The value of a term on one instance. It shares no rule with the prover, and so can check it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any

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

# The logarithm of zero. It makes a sum undefined, but a product with an exact zero is zero.
_SINGULAR = object()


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
    _done: dict[tuple[object, ...], Value] = field(default_factory=dict)
    _varied: dict[tuple[Symbol, ...], "Evaluator"] = field(default_factory=dict)

    def size(self, sort: Sort) -> int:
        return sort.size or self.sizes[sort]

    def assignments(self, indices: Sequence[Index]) -> Iterator[At]:
        for positions in product(*(range(1, self.size(index.sort) + 1) for index in indices)):
            self.budget.spend()
            yield dict(zip(indices, positions, strict=True))

    def position(self, point: Point, at: At) -> int:
        if isinstance(point, Index):
            return at[point]
        if isinstance(point, Member):
            return point.position
        return self.choice(point, tuple([self.position(p, at) for p in point.points]))

    def value(self, term: Term, at: At) -> Value:
        value = self._value(term, at)
        if value is _SINGULAR:
            raise UndefinedError
        return value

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

    def varying(self, *symbols: Symbol) -> "Evaluator":
        """An evaluator whose values carry their gradient in those symbols' entries."""

        def entry(symbol: Symbol, positions: Positions) -> Value:
            value = self.entry(symbol, positions)
            if symbol not in symbols:
                return value
            return Dual(self.level + 1, value, {(symbol, positions): UNITY})

        if symbols not in self._varied:
            inner = Evaluator(self.sizes, entry, self.choice, self.budget, self.level + 1)
            self._varied[symbols] = inner
        return self._varied[symbols]

    def _value(self, term: Term, at: At) -> Value:
        kind = type(term)
        if kind not in _COSTLY:
            return _RULES[kind](self, term, at)
        key = (id(term), *[at[index] for index in term.free])
        if key not in self._done:
            # The term is kept beside its value so that its id cannot be reused.
            self._done[key] = term, _RULES[kind](self, term, at)
        return self._done[key][1]

    def _total(self, values: list[Value]) -> Value:
        self.budget.spend(len(values))
        total = NOUGHT
        for value in values:
            if value is _SINGULAR:
                return value
            total = total + value
        return total

    def _product(self, values: list[Value]) -> Value:
        self.budget.spend(len(values))
        if any(map(is_zero, values)):
            return NOUGHT
        result = UNITY
        for value in values:
            if value is _SINGULAR:
                return value
            result = result * value
        return result

    def _range(self, term: Sum | Product, at: At) -> list[Value]:
        self.budget.spend(size := self.size(term.index.sort))
        return [self._value(term.body, {**at, term.index: k}) for k in range(1, size + 1)]

    def _entry(self, term: Entry, at: At) -> Value:
        return self.entry(term.symbol, tuple([self.position(p, at) for p in term.points]))

    def _log(self, term: Log, at: At) -> Value:
        factors = [(self.value(base, at), k) for base, k in term.argument.powers]
        if any(is_zero(value) for value, _ in factors):
            return _SINGULAR
        return arithmetic.log(self._product([arithmetic.power(*factor) for factor in factors]))

    def _power(self, term: Pow, at: At) -> Value:
        base, k = self.value(term.base, at), term.exponent.rational
        if k is not None and k.denominator == 1:
            return arithmetic.power(base, int(k))
        return arithmetic.real_power(base, self.value(term.exponent, at))

    def _derivative(self, term: Derivative, at: At) -> Value:
        value = self.varying(term.by.symbol).value(term.body, at)
        if not isinstance(value, Dual) or value.level <= self.level:
            return NOUGHT
        positions = tuple([self.position(point, at) for point in term.by.points])
        return value.slopes.get((term.by.symbol, positions), NOUGHT)


_COSTLY = {Sum, Product, Named, Add, Exp, Log}
_RULES: dict[type[Term], Callable[[Evaluator, Any, At], Value]] = {
    Number: lambda _, term, at: exact(term.value),
    Entry: Evaluator._entry,
    Size: lambda self, term, at: fmpq(self.size(term.sort)),
    Position: lambda self, term, at: fmpq(self.position(term.point, at)),
    Delta: lambda self, term, at: (
        UNITY if self.position(term.left, at) == self.position(term.right, at) else NOUGHT
    ),
    Add: lambda self, term, at: self._total([self._value(t, at) for t in term.terms]),
    Mul: lambda self, term, at: self._product([self._value(f, at) for f in term.factors]),
    Sum: lambda self, term, at: self._total(self._range(term, at)),
    Product: lambda self, term, at: self._product(self._range(term, at)),
    Pow: Evaluator._power,
    Exp: lambda self, term, at: arithmetic.exp(self.value(term.argument, at)),
    Log: Evaluator._log,
    Derivative: Evaluator._derivative,
    Named: lambda self, term, at: self._value(term.value, at),
}
