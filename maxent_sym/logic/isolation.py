"""Solving an equation for one of its atoms."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.factoring import Factored, factored
from maxent_sym.logic.forms import (
    UNIT,
    Atom,
    Bracket,
    Leaf,
    Logarithm,
    Monomial,
    Polynomial,
    alone,
    atoms_in,
    constant,
    free_in,
    merged,
    minus,
    scaled,
)
from maxent_sym.logic.signs import NONNEGATIVE, NONZERO, Signs

Nonzero = Callable[[Polynomial], bool]


def essence(equation: Polynomial, algebra: Algebra) -> Polynomial:
    """c ≠ 0  ⊢  c a^k = 0 exactly where a = 0"""
    product = factored(equation)
    kept = [a for a, k in product.powers.items() if k > 0]
    kept = [atom for atom in kept if not algebra.signs.of_atom(atom) <= NONZERO]
    return algebra.expanded(Factored(int(bool(product.coefficient)), dict.fromkeys(kept, 1)))


def isolated(
    equation: Polynomial, unknown: Atom, algebra: Algebra, nonzero: Nonzero, depth: int = 2
) -> Polynomial | None:
    """The value that `equation = 0` forces on the unknown, which must carry all of its indices."""
    if any(not v.rigid for v in free_in(equation) - unknown.free) or _recurs(unknown, equation):
        return None
    by_power = _by_power(equation, unknown)
    if set(by_power) - {UNIT} == {Monomial({unknown: 1})}:
        slope, rest = by_power[Monomial({unknown: 1})], by_power.get(UNIT, {})
        return algebra.times(scaled(rest, -1), algebra.power(slope, -1)) if nonzero(slope) else None
    if not depth or not isinstance(unknown, Leaf):
        return None
    unwrapped = _exponentiated(equation, by_power, algebra, nonzero)
    unwrapped = unwrapped or _logarithm_taken(by_power, algebra, nonzero)
    if not unwrapped:
        return None
    return isolated(essence(unwrapped, algebra), unknown, algebra, nonzero, depth - 1)


def bounds_from(
    equation: Polynomial, solved: Atom | None, algebra: Algebra
) -> Iterator[tuple[Polynomial, Signs]]:
    """Signs that solving would lose: u² = b ⊢ b ≥ 0, and u² = u ⊢ 0 ≤ u ≤ 1."""
    if solved is not None:
        holding = {m: c for m, c in equation.items() if solved in m.inside}
        rest = minus(holding, equation)
        yield rest, algebra.signs.of(holding)
        yield holding, algebra.signs.of(rest)
    elif len(atoms := list(atoms_in(equation))) == 1:
        unknown = Monomial({atoms[0]: 1})
        factors = [alone(atom) for atom in factored(equation).powers]
        if all(set(factor) <= {unknown, UNIT} for factor in factors):
            roots = [-Fraction(factor.get(UNIT, 0)) / factor[unknown] for factor in factors]
            yield minus({unknown: 1}, constant(min(roots))), NONNEGATIVE
            yield minus(constant(max(roots)), {unknown: 1}), NONNEGATIVE


def _recurs(unknown: Atom, equation: Polynomial) -> bool:
    """Whether the equation holds another atom that could be the unknown at some index."""
    others = (a for a in atoms_in(equation) if a.shape == unknown.shape and a != unknown)
    return any(not _distinct(unknown, other) for other in others)


def _distinct(one: Atom, other: Atom) -> bool:
    if not isinstance(one, Leaf) or not isinstance(other, Leaf):
        return not one.free and not other.free
    pairs = zip(one.points, other.points, strict=False)
    return any(p != q and not p.free and not q.free for p, q in pairs)


def _by_power(equation: Polynomial, unknown: Atom) -> dict[Monomial, Polynomial]:
    """The equation as Σ (factors that hold the unknown) · (a coefficient that does not)."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in equation.items():
        holding = Monomial({a: k for a, k in monomial.powers.items() if unknown in a.inside})
        rest = Monomial(merged(monomial.powers, holding.powers, -1))
        groups[holding] = {**groups.get(holding, {}), rest: c}
    return groups


def _exponentiated(
    equation: Polynomial, by_power: dict[Monomial, Polynomial], algebra: Algebra, nonzero: Nonzero
) -> Polynomial | None:
    """c ≠ 0, e = 0  ⊢  exp(e / c) = 1, where c is the coefficient of a logarithm"""
    for holding, slope in by_power.items():
        match list(holding.powers.items()):
            case [(Logarithm(argument=Leaf() | Bracket()), 1)] if nonzero(slope):
                quotient = algebra.times(equation, algebra.power(slope, -1))
                return minus(algebra.exp(quotient), constant(1))
    return None


def _logarithm_taken(
    by_power: dict[Monomial, Polynomial], algebra: Algebra, nonzero: Nonzero
) -> Polynomial | None:
    """a + b = 0, a ≠ 0  ⊢  log |a| = log |b|"""
    sides = [algebra.times({holding: 1}, slope) for holding, slope in by_power.items()]
    if len(sides) != 2 or not any(map(nonzero, sides)):
        return None
    return minus(algebra.log(sides[0]), algebra.log(sides[1]))
