"""The terms that claims are made of: immutable, with sorted indices and binders by identity.

Building a term never simplifies it, so `u / u` still needs `u ≠ 0` when it reaches the prover.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import ClassVar, Literal


@dataclass(frozen=True)
class Sort:
    """A non-empty finite index set, of any size unless `size` fixes it."""

    name: str  # the LaTeX of its size: "n", "|X|"
    size: int | None = None

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True, eq=False)
class Index:
    """A variable over a sort. Two indices are the same only if they are one object."""

    name: str
    sort: Sort


@dataclass(frozen=True)
class Member:
    """The element of a sort at a position counted from 1; the sort has at least that many."""

    sort: Sort
    position: int
    name: str = ""


@dataclass(frozen=True)
class Choice:
    """An unknown but fixed element: the true class `c`, or the label `y_n` of sample `n`."""

    template: str  # LaTeX with #1, #2, … for the points
    sort: Sort
    points: tuple[Point, ...] = ()


Point = Index | Member | Choice


def indices_of(*points: Point) -> frozenset[Index]:
    """The indices that the points depend on."""
    return frozenset(point for point in _unfolded(points) if isinstance(point, Index))


class Term:
    """A real-valued expression. Terms share their parts, so each remembers what is asked of it."""

    __match_args__: ClassVar[tuple[str, ...]]

    @cached_property
    def _fields(self) -> tuple[object, ...]:
        return tuple([getattr(self, name) for name in self.__match_args__])

    @cached_property
    def _hash(self) -> int:
        return hash((type(self), self._fields))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term) or type(other) is not type(self):
            return False
        return self is other or (self._hash == other._hash and self._fields == other._fields)

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        return type(self), self._fields

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """The terms directly below this one."""
        if isinstance(self, Add):
            return self.terms
        if isinstance(self, Mul):
            return self.factors
        if isinstance(self, Apply):
            return (self.function, *self.arguments)
        return tuple(field for field in self._fields if isinstance(field, Term))

    @cached_property
    def free(self) -> frozenset[Index]:
        """The indices that no sum or product in this term binds."""
        if isinstance(self, Sum | Product):
            return self.body.free - {self.index}
        own = frozenset([point for point in points_of(self) if isinstance(point, Index)])
        return own.union(*[part.free for part in self.parts])

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        if isinstance(self, Entry):
            return frozenset({self.symbol})
        return _NO_SYMBOLS.union(*[part.symbols for part in self.parts])

    @cached_property
    def is_total(self) -> bool:
        """Whether it has no logarithm or power, and so a value everywhere."""
        partial = isinstance(self, Log | Pow | Derivative)
        return not partial and all(part.is_total for part in self.parts)

    @cached_property
    def rational(self) -> Fraction | None:
        """The value of plain arithmetic on numbers, such as an exponent written `-1/2`."""
        if isinstance(self, Number):
            return self.value
        values = [part.rational for part in self.parts if part.rational is not None]
        match self, values:
            case Add(terms), _ if len(values) == len(terms):
                return sum(values, Fraction(0))
            case Mul(factors), _ if len(values) == len(factors):
                return prod(values, start=Fraction(1))
            case Pow(), [base, -1] if base:
                return 1 / base
            case Named(), [value]:
                return value
        return None

    @cached_property
    def powers(self) -> tuple[tuple[Term, int], ...]:
        """This term as a product of whole powers, seen through names."""
        match self:
            case Mul() | Named():
                return tuple(power for part in self.parts for power in part.powers)
            case Pow(base, exponent) if (k := exponent.rational) and k.denominator == 1:
                return tuple((factor, n * int(k)) for factor, n in base.powers)
        return ((self, 1),)

    def __add__(self, other: Operand) -> Term:
        return Add((self, as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        return Mul((as_term(-1), self))

    def __sub__(self, other: Operand) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Mul((self, as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return self * as_term(other) ** -1

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Pow(self, as_term(other))


_NO_SYMBOLS: frozenset[Symbol] = frozenset()
Operand = Term | int | Fraction


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else Number(Fraction(value))


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Fraction


@dataclass(frozen=True)
class Symbol:
    """An unknown real array; a scalar has no sorts. What is known of it is stated as facts."""

    template: str  # LaTeX with #1, #2, … for the points: "P(#2|#1)"
    sorts: tuple[Sort, ...] = ()

    def __eq__(self, other: object) -> bool:
        """What a subclass adds is only a remark on the array, and does not make it another."""
        if not isinstance(other, Symbol):
            return NotImplemented
        return self.template == other.template and self.sorts == other.sorts

    def __hash__(self) -> int:
        return hash(self.template)

    def __call__(self, *points: Point) -> Entry:
        return Entry(self, points)


@dataclass(frozen=True, eq=False)
class Entry(Term):
    symbol: Symbol
    points: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        if tuple(point.sort for point in self.points) != self.symbol.sorts:
            raise TypeError(f"{self.symbol} cannot be taken at {self.points}")


@dataclass(frozen=True, eq=False)
class Size(Term):
    sort: Sort


@dataclass(frozen=True, eq=False)
class Position(Term):
    """A point used as a number: its position in its sort, counted from 1."""

    point: Point


@dataclass(frozen=True, eq=False)
class Delta(Term):
    """1 where two points of one sort are equal, else 0."""

    left: Point
    right: Point


@dataclass(frozen=True, eq=False)
class Add(Term):
    terms: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Mul(Term):
    factors: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Pow(Term):
    base: Term
    exponent: Term


@dataclass(frozen=True, eq=False)
class Exp(Term):
    argument: Term


@dataclass(frozen=True, eq=False)
class Log(Term):
    """The natural logarithm."""

    argument: Term


@dataclass(frozen=True, eq=False)
class Sum(Term):
    index: Index
    body: Term


@dataclass(frozen=True, eq=False)
class Product(Term):
    index: Index
    body: Term


@dataclass(frozen=True, eq=False)
class Derivative(Term):
    """The partial derivative by one entry, with every other entry of every symbol held still."""

    body: Term
    by: Entry


@dataclass(frozen=True, eq=False)
class Apply(Term):
    """An unknown smooth function at some arguments, or one of its partial derivatives there.

    The function is named by an entry, so that it may be one of a family, as `f_i` is.
    """

    function: Entry
    arguments: tuple[Term, ...]
    orders: tuple[int, ...]  # how often it is differentiated in each argument


@dataclass(frozen=True, eq=False)
class Named(Term):
    """A use of a definition: it means `value`, and is printed by its name."""

    template: str  # LaTeX with #1, #2, … for the points: "Z_{w+\delta}(#1)"
    points: tuple[Point, ...]
    value: Term


Sign = Literal["=", "≠", "<", "≤", ">", "≥"]

# The signs that `left - right` may have.
ALLOWED: dict[Sign, frozenset[int]] = {
    "=": frozenset({0}),
    "≠": frozenset({-1, 1}),
    "<": frozenset({-1}),
    "≤": frozenset({-1, 0}),
    ">": frozenset({1}),
    "≥": frozenset({0, 1}),
}


@dataclass(frozen=True)
class Relation:
    """A claim or a hypothesis, for every value of its free indices."""

    left: Term
    sign: Sign
    right: Term

    @cached_property
    def difference(self) -> Term:
        return self.left - self.right


@dataclass(frozen=True)
class Fact:
    """A hypothesis, with how to cite it and, if it is known, the symbol that it is solved for."""

    relation: Relation
    label: str = ""  # empty: cite it by its LaTeX
    solves: Symbol | None = None


def points_of(term: Term) -> list[Point]:
    """The points at the top of a term, each followed by those that it depends on."""
    if isinstance(term, Entry | Named):
        return _unfolded(term.points)
    if isinstance(term, Delta):
        return _unfolded((term.left, term.right))
    return _unfolded((term.point,)) if isinstance(term, Position) else []


def _unfolded(points: tuple[Point, ...]) -> list[Point]:
    return [
        point
        for top in points
        for point in ([top, *_unfolded(top.points)] if isinstance(top, Choice) else [top])
    ]
