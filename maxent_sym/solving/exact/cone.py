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
    simplex, positive = Simplex(), [False] * len(rows)
    # Some function is positive on part of the rest unless minus their sum lies in their cone.
    while rest := [k for k, row in enumerate(rows) if not positive[k] and any(row)]:
        matrix = fmpz_mat([rows[k] for k in rest])
        found = simplex.witness(matrix, -matrix.transpose() * fmpz_mat([[1]] * len(rest)))
        if found is None:
            break
        for k, value in zip(rest, (matrix * found).entries(), strict=True):
            positive[k] = value > 0
    if not any(positive):
        return [fmpq(0)] * len(units), positive
    # One function for all the rounds: at least t on each of those vectors, for some t > 0.
    margins = fmpz_mat([[*row, -int(flag)] for row, flag in zip(rows, positive, strict=True)])
    found = simplex.witness(margins, fmpz_mat([[0]] * len(units) + [[-1]]))
    assert found is not None
    return [fmpq(found[k, 0] * unit) for k, unit in enumerate(units)], positive


class Simplex:
    """The first phase of the revised simplex method, in integers throughout."""

    def __init__(self) -> None:
        self.work = 0

    def witness(self, vectors: fmpz_mat, goal: fmpz_mat) -> fmpz_mat | None:
        """Farkas's u, with `vectors * u` ≥ 0 and goal·u < 0; None if the goal is in their cone."""
        count, size = vectors.nrows(), vectors.ncols()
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
