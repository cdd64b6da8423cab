"""Which of some vectors a linear function can make positive while it keeps all non-negative."""

from collections.abc import Sequence
from math import lcm

from flint import fmpq, fmpz, fmpz_mat

from maxent_sym.solving.names import TooHard

_BUDGET = 150_000_000  # pivots × tableau entries × machine words: a few seconds
_STALLED = 20


def separate(vectors: Sequence[Sequence[fmpq]]) -> tuple[list[fmpq], list[bool]]:
    """A u with u·a ≥ 0 for every vector a, positive on as many as can be; and on which."""
    units = [lcm(*(int(a[k].q) for a in vectors)) for k in range(len(vectors[0]))]
    rows = [[(entry * unit).p for entry, unit in zip(a, units, strict=True)] for a in vectors]
    everything, simplex = fmpz_mat(rows), Simplex()
    total, values = fmpz_mat(len(units), 1), [fmpz(0)] * len(rows)
    while rest := [row for row, value in zip(rows, values, strict=True) if not value and any(row)]:
        if (found := simplex.witness(fmpz_mat(rest))) is None:
            break
        # Enough of the old function is added for the new one to undo none of its gains.
        fresh = (everything * found).entries()
        weight = max(
            (-new // old + 1 for new, old in zip(fresh, values, strict=True) if old), default=0
        )
        total = total * max(weight, 0) + found
        values = (everything * total).entries()
    function = [fmpq(entry * unit) for entry, unit in zip(total.entries(), units, strict=True)]
    return function, [value > 0 for value in values]


class Simplex:
    """The first phase of the revised simplex method, in integers throughout."""

    def __init__(self) -> None:
        self.work = 0

    def witness(self, vectors: fmpz_mat) -> fmpz_mat | None:
        """A column u with `vectors * u` ≥ 0 and not all 0, or None if there is none.

        By Farkas's lemma, there is none just if minus the rows' sum lies in their cone.
        """
        count, size = vectors.nrows(), vectors.ncols()
        goal = -(fmpz_mat([[1] * count]) * vectors).transpose()
        inverse, scale = fmpz_mat(size, size), fmpz(1)  # the basis's inverse is inverse / scale
        for k in range(size):
            inverse[k, k] = -1 if goal[k, 0] < 0 else 1
        basis, stalled = list(range(-size, 0)), 0  # artificial variables are negative
        rows = vectors.tolist()
        lengths = [max(map(abs, row)) for row in rows]
        while True:
            levels = (inverse * goal).entries()
            if not any(level for level, j in zip(levels, basis, strict=True) if j < 0):
                return None
            prices = (fmpz_mat([[int(j < 0) for j in basis]]) * inverse).transpose()
            gains = {j: gain for j, gain in enumerate((vectors * prices).entries()) if gain > 0}
            if not gains:
                return -prices
            # Bland's rule is slow, but it cannot cycle.
            best = (
                min(gains)
                if stalled > _STALLED
                else max(gains, key=lambda j: gains[j] * 64 // lengths[j])
            )
            column = inverse * fmpz_mat(size, 1, rows[best])
            _, _, leaving = min(
                (fmpq(levels[k], column[k, 0]), basis[k], k)
                for k in range(size)
                if column[k, 0] > 0
            )
            stalled = 0 if levels[leaving] else stalled + 1
            pivot = column[leaving, 0]
            column[leaving, 0] -= scale
            row = fmpz_mat(1, size, [inverse[leaving, k] for k in range(size)])
            inverse, scale, basis[leaving] = (inverse * pivot - column * row) / scale, pivot, best
            self.work += (size * (count + 4 * size) + 20 * count) * (1 + scale.bit_length() // 128)
            if self.work > _BUDGET:
                raise TooHard
