"""A small problem as a table of rational numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any, Self

import numpy as np
from flint import fmpq, fmpq_mat

from maxent_sym.problem.arrays import Arrays, Cellwise, Floats, Mask
from maxent_sym.problem.exact import ExactView
from maxent_sym.problem.numbers import is_sympy
from maxent_sym.solving.rounding import DIGITS

Cell = tuple[int, int]  # (context, outcome)


@dataclass(frozen=True, eq=False)
class Rational:
    """Only the cells that may have a positive probability are listed, context by context."""

    cells: tuple[Cell, ...]
    values: tuple[tuple[fmpq, ...], ...]  # the features on each cell
    prior: tuple[fmpq, ...]
    weights: tuple[fmpq, ...]
    lower: tuple[fmpq | None, ...]
    upper: tuple[fmpq | None, ...]
    penalty: fmpq
    shape: tuple[int, int]  # (outcomes, contexts)

    @classmethod
    def of(cls, view: ExactView, digits: int = DIGITS) -> Self:
        """Irrational numbers are replaced by fractions that agree with them to `digits`."""

        @cache
        def number(value: Any) -> fmpq:
            if is_sympy(value):
                return _approximate(value.expand(log=True, factor=True), digits)
            return fmpq(value.numerator, value.denominator)

        cells = tuple((x, y) for x, row in enumerate(view.prior) for y, q in enumerate(row) if q)
        lower, upper = (
            tuple(None if bound is None else number(bound) for bound in bounds)
            for bounds in (view.lower, view.upper)
        )
        values = tuple(tuple(number(f.get(cell, 0)) for f in view.features) for cell in cells)
        prior = tuple(number(view.prior[x][y]) for x, y in cells)
        weights, shape = tuple(map(number, view.weights)), (len(view.prior[0]), len(view.prior))
        return cls(cells, values, prior, weights, lower, upper, number(view.penalty), shape)

    @property
    def count(self) -> int:
        return len(self.lower)

    @property
    def equalities(self) -> list[int]:
        return [i for i in range(self.count) if self.lower[i] == self.upper[i]]

    @property
    def support(self) -> Mask:
        support = np.zeros(self.shape, bool)
        support[self._places] = True
        return support

    @property
    def _places(self) -> tuple[list[int], list[int]]:
        return [y for _, y in self.cells], [x for x, _ in self.cells]

    def table(self, entries: Sequence[Any]) -> Any:
        """One float, or row of floats, for each cell, spread over (outcomes, contexts)."""
        listed = np.array(entries, dtype=object).astype(float)
        table = np.zeros(self.shape + listed.shape[1:])
        table[self._places] = listed
        return table

    def on(self, kept: Sequence[bool]) -> Self:
        def keep(entries: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(entry for entry, stays in zip(entries, kept, strict=True) if stays)

        return replace(
            self, cells=keep(self.cells), values=keep(self.values), prior=keep(self.prior)
        )

    def only(self, features: Sequence[int]) -> Self:
        def keep(entries: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(entries[i] for i in features)

        values = tuple(map(keep, self.values))
        return replace(self, values=values, lower=keep(self.lower), upper=keep(self.upper))

    def loosened(self, slack: Floats) -> Self:
        """With each constraint's bounds moved apart by its slack."""
        rooms = [fmpq(*room.as_integer_ratio()) for room in slack.tolist()]
        return replace(
            self, lower=_moved(self.lower, rooms, -1), upper=_moved(self.upper, rooms, 1)
        )

    def by_context(self) -> list[list[int]]:
        groups: list[list[int]] = [[] for _ in self.weights]
        for c, (x, _) in enumerate(self.cells):
            groups[x].append(c)
        return groups

    def from_zero(self) -> Self:
        """Each feature moved, in each context, until its range reaches 0. Ψ stays as it is."""
        values = np.array(self.values, dtype=object).reshape(len(self.cells), self.count)
        moved = np.full(self.count, fmpq(0))
        for weight, group in zip(self.weights, self.by_context(), strict=True):
            shift = np.minimum(np.maximum(values[group].min(axis=0), 0), values[group].max(axis=0))
            values[group] -= shift
            moved += shift * weight
        lower, upper = _moved(self.lower, moved, -1), _moved(self.upper, moved, -1)
        return replace(self, values=tuple(map(tuple, values)), lower=lower, upper=upper)

    def rounded(self, like: Arrays) -> Arrays:
        """Floats again, but rounded only after the offsets that would swamp them are gone."""
        table = self.from_zero()
        matrix = table.table(table.values).reshape(like.allowed.size, self.count)
        lower = np.array([-np.inf if bound is None else float(bound) for bound in table.lower])
        upper = np.array([np.inf if bound is None else float(bound) for bound in table.upper])
        return replace(like, features=Cellwise(matrix, self.shape[0]), lower=lower, upper=upper)

    def flat(self, among: Sequence[int]) -> list[list[fmpq]]:
        """A basis of the combinations of these features that are constant in every context."""
        differences = [
            self.values[c][i] - self.values[group[0]][i]
            for group in self.by_context()
            for c in group
            for i in among
        ]
        basis = kernel(fmpq_mat(len(self.cells), len(among), differences))
        rows = [dict(zip(among, row, strict=True)) for row in basis]
        return [[row.get(i, fmpq(0)) for i in range(self.count)] for row in rows]

    def shortest(self, direction: list[fmpq]) -> list[fmpq]:
        """Without its part along the flat directions."""
        if not (flat := self.flat(self.equalities)):
            return direction
        basis, column = fmpq_mat(flat), fmpq_mat(self.count, 1, direction)
        along = (basis * basis.transpose()).solve(basis * column)
        return (column - basis.transpose() * along).entries()


def kernel(matrix: fmpq_mat) -> list[list[fmpq]]:
    """One vector for each column that depends on those before it, with a 1 at that column."""
    reduced, rank = matrix.rref()
    width = matrix.ncols()
    pivots = [next(j for j in range(width) if reduced[k, j]) for k in range(rank)]
    basis = []
    for free in sorted(set(range(width)) - set(pivots)):
        vector = [fmpq(int(j == free)) for j in range(width)]
        for k, pivot in enumerate(pivots):
            vector[pivot] = -reduced[k, free]
        basis.append(vector)
    return basis


def in_floats(directions: Sequence[Sequence[fmpq]]) -> Floats:
    """Each direction scaled so that its largest entry is ±1."""
    return np.array([[float(entry / max(map(abs, row))) for entry in row] for row in directions])


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _moved(bounds: Sequence[fmpq | None], amounts: Any, sign: int) -> tuple[fmpq | None, ...]:
    pairs = zip(bounds, amounts, strict=True)
    return tuple(None if bound is None else bound + sign * amount for bound, amount in pairs)


def _approximate(value: Any, digits: int) -> fmpq:
    """Part by part, so that log 6 is still exactly log 2 + log 3."""
    if value.is_Add:
        return sum((_approximate(term, digits) for term in value.args), fmpq(0))
    if value.is_Mul:
        first, rest = value.as_two_terms()
        return _approximate(first, digits) * _approximate(rest, digits)
    if value.is_Rational:
        return fmpq(value.p, value.q)
    near = Fraction(str(value.evalf(digits)))
    return fmpq(near.numerator, near.denominator)
