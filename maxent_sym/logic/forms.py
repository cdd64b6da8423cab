"""Normal forms: sums of products of atoms, with canonical names for bound indices.

A form is a string, its own canonical spelling, with its structure attached. So equal forms are
equal strings, and hashing, comparing and ordering them is fast and the same in every run.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Literal, Self

from maxent_sym.logic.budget import ExhaustedError
from maxent_sym.logic.terms import Sort, Symbol

Rational = int | Fraction
LONGEST_FORM = 50_000
_NONE: frozenset[Variable] = frozenset()


class Form(str):
    parts: tuple[Form, ...]
    free: frozenset[Variable]
    height: int  # how deeply binders nest in it

    @classmethod
    def _spelt(cls, spelling: str, parts: Iterable[Form], bound: tuple[Variable, ...] = ()) -> Self:
        if len(spelling) > LONGEST_FORM:
            raise ExhaustedError
        form = str.__new__(cls, spelling)
        form.parts = tuple(parts)
        free, height = _NONE, 0
        for part in form.parts:
            if not part.free <= free:
                free = free | part.free if free else part.free
            if part.height > height:
                height = part.height
        form.free, form.height = (free.difference(bound), height + 1) if bound else (free, height)
        return form

    @cached_property
    def shape(self) -> str:
        """What is left of the spelling when every point is blanked."""
        return f"{self[0]}({','.join(sorted(part.shape for part in self.parts))})"

    @cached_property
    def inside(self) -> frozenset[Form]:
        """This form and every form in it."""
        return frozenset({self}).union(*(part.inside for part in self.parts))

    @cached_property
    def places(self) -> list[Place]:
        """The points in it that mean something outside it."""
        return sorted(p for p in self.inside if isinstance(p, Place) and p.free <= self.free)

    @cached_property
    def heads(self) -> frozenset[Head]:
        return frozenset(form.head for form in self.inside if isinstance(form, Leaf))


class Place(Form):
    """A point: the member at a position, or a named choice that depends on other points."""

    sort: Sort
    label: int | str
    points: tuple[Place, ...]

    def __new__(cls, sort: Sort, label: int | str, points: tuple[Place, ...] = ()) -> Self:
        place = cls._spelt(f"@{label!r}{sort.name!r}{sort.size or ''}({','.join(points)})", points)
        place.sort, place.label, place.points = sort, label, points
        return place


class Variable(Place):
    """An index. A rigid one is the claim's own; in a hypothesis, others stand for all values."""

    rigid: bool

    def __new__(cls, sort: Sort, label: str) -> Self:
        variable = cls._spelt(f"{label}{sort.name!r}{sort.size or ''}", ())
        variable.sort, variable.label, variable.points = sort, label, ()
        variable.free, variable.rigid = frozenset({variable}), label[0] == "c"
        return variable


@lru_cache(maxsize=1024)
def variable_named(sort: Sort, label: str) -> Variable:
    return Variable(sort, label)


def fresh(sort: Sort, taken: Iterable[Place]) -> Variable:
    labels = {place.label for place in taken}
    return variable_named(sort, next(label for k in count() if (label := f"v{k}") not in labels))


class Atom(Form):
    """A factor that is not taken apart any further."""


# An entry of a symbol, the size of a sort, a prime, a Kronecker delta, or a point as a number.
Head = Symbol | Sort | int | Literal["delta", "position"]


class Leaf(Atom):
    head: Head
    points: tuple[Place, ...]
    shape: str

    def __new__(cls, head: Head, points: tuple[Place, ...] = ()) -> Self:
        if head == "delta":
            points = tuple(sorted(points, key=lambda p: (not isinstance(p.label, int), len(p), p)))
        name = repr(head.template) if isinstance(head, Symbol) else f"#{head}"
        leaf = cls._spelt(f"{name}[{','.join(points)}]", points)
        leaf.head, leaf.points, leaf.shape = head, points, name
        return leaf


class Monomial(Form):
    """A product of powers. Only an exponential may have a fractional one."""

    powers: Mapping[Atom, Rational]

    def __new__(cls, powers: Mapping[Atom, Rational]) -> Self:
        kept = {atom: powers[atom] for atom in sorted(powers) if powers[atom]}
        monomial = cls._spelt("*".join([f"{atom}^{k}" for atom, k in kept.items()]), kept)
        monomial.powers = kept
        return monomial

    @cached_property
    def shape(self) -> str:
        return "*".join(sorted(f"{atom.shape}^{k}" for atom, k in self.powers.items()))


Polynomial = Mapping[Monomial, Rational]
UNIT = Monomial({})


class Exponential(Atom):
    argument: Monomial

    def __new__(cls, argument: Monomial) -> Self:
        atom = cls._spelt(f"E({argument})", (argument,))
        atom.argument = argument
        return atom


class Logarithm(Atom):
    """log |u|, so that a product splits whatever the signs of its factors; 0 where u is 0."""

    argument: Atom

    def __new__(cls, argument: Atom) -> Self:
        atom = cls._spelt(f"L({argument})", (argument,))
        atom.argument = argument
        return atom


class Bracket(Atom):
    """An irreducible polynomial, as a denominator or under a logarithm."""

    terms: Polynomial

    def __new__(cls, terms: Polynomial) -> Self:
        ordered = {monomial: terms[monomial] for monomial in sorted(terms)}
        atom = cls._spelt(f"B({'+'.join(f'{c}:{m}' for m, c in ordered.items())})", ordered)
        atom.terms = ordered
        return atom


class Binder(Atom):
    variables: tuple[Variable, ...]
    body: Monomial

    def __new__(cls, variables: tuple[Variable, ...], body: Monomial) -> Self:
        atom = cls._spelt(f"{cls.__name__[0]}{{{','.join(variables)}}}({body})", (body,), variables)
        atom.variables, atom.body = variables, body
        return atom


class Total(Binder):
    """The sum of the body over the variables."""


class Repeated(Binder):
    """The product of the body over the variables."""


def lowest(number: Rational) -> Rational:
    """A whole number as an `int`, which is far quicker to work with."""
    return number.numerator if number.denominator == 1 else number


def constant(value: Rational) -> Polynomial:
    return {UNIT: value} if value else {}


def alone(atom: Atom) -> Polynomial:
    return atom.terms if isinstance(atom, Bracket) else {Monomial({atom: 1}): 1}


def collected(terms: Iterable[tuple[Monomial, Rational]]) -> Polynomial:
    total: dict[Monomial, Rational] = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: c for monomial, c in total.items() if c}


def combination(parts: Iterable[tuple[Polynomial, Rational]]) -> Polynomial:
    return collected([(m, c * scale) for part, scale in parts for m, c in part.items()])


def added(*parts: Polynomial) -> Polynomial:
    return collected([term for part in parts for term in part.items()])


def scaled(polynomial: Polynomial, scale: Rational) -> Polynomial:
    if scale == 1:
        return polynomial
    return {monomial: c * scale for monomial, c in polynomial.items()} if scale else {}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return combination([(left, 1), (right, -1)])


def merged(
    left: Mapping[Atom, Rational], right: Mapping[Atom, Rational], power: Rational = 1
) -> dict[Atom, Rational]:
    """The powers of left · right^power."""
    powers = dict(left)
    for atom, k in right.items():
        powers[atom] = powers.get(atom, 0) + k * power
        if not powers[atom]:
            del powers[atom]
    return powers


def free_in(forms: Iterable[Form]) -> frozenset[Variable]:
    return _NONE.union(*[form.free for form in forms])


def atoms_in(forms: Iterable[Form]) -> Iterator[Atom]:
    """Every atom at any depth, once, in a fixed order."""
    found = frozenset[Form]().union(*(form.inside for form in forms))
    return (form for form in sorted(found) if isinstance(form, Atom))
