"""A small problem in exact numbers, for deriving it and for deciding what rounding cannot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from maxent_sym.problem.features import Bounds, Cells
from maxent_sym.problem.numbers import Exact, exact, is_sympy, plain, simplest

Matrix = tuple[tuple[Exact, ...], ...]  # by context, then by outcome


@dataclass(frozen=True, eq=False)
class ExactView:
    features: tuple[Cells, ...]
    lower: tuple["Exact | None", ...]  # None is no bound; equal to `upper` for an equality
    upper: tuple["Exact | None", ...]
    prior: Matrix  # q; 0 forbids the cell
    weights: tuple[Exact, ...]  # P̃(x)
    joint: Matrix | None  # P̃(x, y)
    counts: Matrix | None
    total: Exact  # N, which is 1 with no data
    penalty: Exact  # 1 / (N σ²), or 0

    @classmethod
    def of(
        cls,
        features: tuple[Cells, ...],
        *,
        bounds: Mapping[int, Bounds],
        prior: Matrix,
        counts: Matrix | None,
        sigma: "Exact | None",
    ) -> Self:
        table = counts or ((1,),)
        total = sum(map(sum, table))
        weights = tuple(_ratio(sum(row), total) for row in table)
        joint = counts and tuple(tuple(_ratio(n, total) for n in row) for row in counts)

        def mean(cells: Cells) -> Exact:
            return _ratio(sum(table[x][y] * value for (x, y), value in cells.items()), total)

        pairs = [bounds.get(i) or (mean(cells),) * 2 for i, cells in enumerate(features)]
        lower, upper = (tuple(exact(pair[side]) for pair in pairs) for side in (0, 1))
        penalty = 0 if sigma is None else _ratio(1, total * sigma**2)
        return cls(features, lower, upper, prior, weights, joint, counts, total, penalty)

    @cached_property
    def is_rational(self) -> bool:
        return not any(map(is_sympy, self._numbers()))

    def _numbers(self) -> Iterator[object]:
        yield from (*self.lower, *self.upper, self.penalty)
        for row in (*self.prior, *(self.counts or ()), *(f.values() for f in self.features)):
            yield from row


def _ratio(a: Exact, b: Exact) -> Exact:
    return plain(a / b) if is_sympy(a) or is_sympy(b) else simplest(Fraction(a, b))
