"""Bound indices in normal forms: naming them canonically, opening them, and matching patterns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, permutations, product
from math import factorial, prod
from typing import TypeVar

from maxent_sym.logic.budget import ExhaustedError
from maxent_sym.logic.forms import (
    Atom,
    Binder,
    Bracket,
    Exponential,
    Leaf,
    Logarithm,
    Monomial,
    Place,
    Rational,
    Total,
    Variable,
    collected,
    free_in,
    fresh,
    merged,
    variable_named,
)

Renaming = Mapping[Place, Place]
Powers = Mapping[Atom, Rational]
AnyBinder = TypeVar("AnyBinder", bound=Binder)
MOST_NAMINGS = 256
MOST_INDICES = 12


def moved(place: Place, to: Renaming) -> Place:
    if place in to or not place.points:
        return to.get(place, place)
    return Place(place.sort, place.label, tuple(moved(p, to) for p in place.points))


def renamed(atom: Atom, to: Renaming) -> Atom:
    """The atom with its free variables replaced, and nothing simplified."""
    moves = [(v, to[v]) for v in atom.free if v in to and to[v] != v]
    return _renamed(atom, frozenset(moves)) if moves else atom


def renamed_powers(powers: Powers, to: Renaming) -> dict[Atom, Rational]:
    result: dict[Atom, Rational] = {}
    for atom, k in powers.items():
        image = renamed(atom, to)
        result[image] = result.get(image, 0) + k
    return result


@lru_cache(maxsize=4096)
def _renamed(atom: Atom, moves: frozenset[tuple[Place, Place]]) -> Atom:
    to = dict(moves)
    match atom:
        case Leaf():
            return Leaf(atom.head, tuple(moved(p, to) for p in atom.points))
        case Exponential():
            return Exponential(Monomial(renamed_powers(atom.argument.powers, to)))
        case Logarithm():
            return Logarithm(renamed(atom.argument, to))
        case Bracket():
            terms = ((Monomial(renamed_powers(m.powers, to)), c) for m, c in atom.terms.items())
            return Bracket(collected(terms))
        case Binder():
            return bound(type(atom), atom.variables, atom.body.powers, to)
    raise TypeError(atom)


def bound(
    kind: type[AnyBinder], variables: Sequence[Variable], body: Powers, to: Renaming | None = None
) -> AnyBinder:
    """The binder, under the naming of its variables that is spelt first.

    Names carry the height of their binder, so none can capture a name from further in or out.
    Only variables that play the same part are permuted.
    """

    def part(variable: Variable) -> tuple[str, int, list[tuple[str, Rational]]]:
        uses = sorted([(atom.shape, k) for atom, k in body.items() if variable in atom.free])
        return variable.sort.name, variable.sort.size or 0, uses

    parts = {variable: part(variable) for variable in variables}.__getitem__
    alike = [list(group) for _, group in groupby(sorted(variables, key=parts), key=parts)]
    if prod(factorial(len(group)) for group in alike) > MOST_NAMINGS:
        raise ExhaustedError
    height = max((atom.height for atom in body), default=0)
    names = tuple(variable_named(v.sort, f"b{height}.{k}") for k, v in enumerate(chain(*alike)))
    orders = (chain(*order) for order in product(*map(permutations, alike)))
    namings = ({**(to or {}), **dict(zip(order, names, strict=True))} for order in orders)
    return kind(names, min(Monomial(renamed_powers(body, naming)) for naming in namings))


def opened(binder: Binder, taken: Iterable[Place] = ()) -> tuple[list[Variable], Powers]:
    """The body over new variables."""
    avoid = [*taken, *binder.free]
    variables: list[Variable] = []
    for variable in binder.variables:
        variables.append(fresh(variable.sort, avoid + variables))
    to: Renaming = dict(zip(binder.variables, variables, strict=True))
    return variables, renamed_powers(binder.body.powers, to)


def flattened(
    variables: Sequence[Variable], powers: Powers, sums: Iterable[Atom], taken: Iterable[Place] = ()
) -> tuple[list[Variable], Powers]:
    """Σ_i a_i (Σ_j b_ij) = Σ_ij a_i b_ij, for each of those factors that is a sum."""
    variables, avoid = list(variables), [*taken, *free_in(powers)]
    for atom in [atom for atom in sums if isinstance(atom, Total)]:
        for _ in range(int(powers.get(atom, 0))):
            inner, body = opened(atom, avoid + variables)
            variables += inner
            if len(variables) > MOST_INDICES:
                raise ExhaustedError
            powers = merged(merged(powers, {atom: -1}), body)
    return variables, powers


def split(powers: Powers, variables: Iterable[Variable]) -> tuple[Powers, Powers]:
    """The factors that depend on any of the variables, and the others."""
    among = set(variables)
    inner = {atom: k for atom, k in powers.items() if not among.isdisjoint(atom.free)}
    return inner, {atom: k for atom, k in powers.items() if atom not in inner}


def components(variables: Sequence[Variable], powers: Powers) -> list[list[Variable]]:
    """The variables in groups that no factor joins."""
    groups = [[variable] for variable in variables]
    for atom in powers:
        joined = [v for group in groups if not atom.free.isdisjoint(group) for v in group]
        if joined:
            groups = [group for group in groups if atom.free.isdisjoint(group)] + [joined]
    return groups


def matches(pattern: Atom, atom: Atom, known: Renaming | None = None) -> Iterator[Renaming]:
    """The ways to extend `known` over the pattern's variables so that it becomes the atom."""
    if pattern.shape != atom.shape:
        return
    known = known or {}
    unknown = sorted(v for v in pattern.free if not v.rigid and v not in known)
    options = [[p for p in atom.places if p.sort == v.sort] for v in unknown]
    if prod(map(len, options)) > MOST_NAMINGS:
        raise ExhaustedError
    for images in product(*options):
        to = dict(known)
        to.update(zip(unknown, images, strict=True))
        if renamed(pattern, to) == atom:
            yield to
