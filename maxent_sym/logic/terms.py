"""The terms that claims are made of: immutable, with sorted indices and binders by identity.

Building a term never simplifies it, so `u / u` still needs `u ≠ 0` when it reaches the prover.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Sort:
    """A non-empty finite index set, of any size unless `size` fixes it."""

    name: str  # the LaTeX of its size: "n", "|X|"
    size: int | None = None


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


class Term:
    """A real-valued expression."""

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


Operand = Term | int | Fraction


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else Number(Fraction(value))


@dataclass(frozen=True)
class Number(Term):
    value: Fraction


@dataclass(frozen=True)
class Symbol:
    """An unknown real array; a scalar has no sorts. What is known of it is stated as facts."""

    template: str  # LaTeX with #1, #2, … for the points: "P(#2|#1)"
    sorts: tuple[Sort, ...] = ()

    def __call__(self, *points: Point) -> Entry:
        return Entry(self, points)


@dataclass(frozen=True)
class Entry(Term):
    symbol: Symbol
    points: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        if tuple(point.sort for point in self.points) != self.symbol.sorts:
            raise TypeError(f"{self.symbol} cannot be taken at {self.points}")


@dataclass(frozen=True)
class Size(Term):
    sort: Sort


@dataclass(frozen=True)
class Position(Term):
    """A point used as a number: its position in its sort, counted from 1."""

    point: Point


@dataclass(frozen=True)
class Delta(Term):
    """1 where two points of one sort are equal, else 0."""

    left: Point
    right: Point


@dataclass(frozen=True)
class Add(Term):
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Mul(Term):
    factors: tuple[Term, ...]


@dataclass(frozen=True)
class Pow(Term):
    base: Term
    exponent: Term


@dataclass(frozen=True)
class Exp(Term):
    argument: Term


@dataclass(frozen=True)
class Log(Term):
    """The natural logarithm."""

    argument: Term


@dataclass(frozen=True)
class Sum(Term):
    index: Index
    body: Term


@dataclass(frozen=True)
class Product(Term):
    index: Index
    body: Term


@dataclass(frozen=True)
class Derivative(Term):
    """The partial derivative by one entry, with every other entry of every symbol held still."""

    body: Term
    by: Entry


@dataclass(frozen=True)
class Named(Term):
    """A use of a definition: it means `value`, and is printed by its name."""

    template: str  # LaTeX with #1, #2, … for the points: "Z_{w+\delta}(#1)"
    points: tuple[Point, ...]
    value: Term


Sign = Literal["=", "≠", "<", "≤", ">", "≥"]


@dataclass(frozen=True)
class Relation:
    """A claim or a hypothesis, for every value of its free indices."""

    left: Term
    sign: Sign
    right: Term


@dataclass(frozen=True)
class Fact:
    """A hypothesis, with how to cite it and, if it is known, the symbol that it is solved for."""

    relation: Relation
    label: str = ""  # empty: cite it by its LaTeX
    solves: Symbol | None = None
