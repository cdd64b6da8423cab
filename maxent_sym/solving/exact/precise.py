"""Newton's method in as many digits as it takes, on a problem known to have an optimum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from maxent_sym.solving.exact.rational import Rational
from maxent_sym.solving.names import TooHard

Numbers = Any  # a NumPy array of `arb`; only the balls' midpoints are used

_BUDGET = 3e9  # multiplications of 64-bit words, roughly: a few seconds


@dataclass(frozen=True, eq=False)
class Precise:
    multipliers: Numbers
    probabilities: Numbers  # of the table's cells
    value: arb
    gradient: Numbers


def polish(table: Rational, start: Sequence[Any], bits: int) -> Precise:
    """The optimum of least norm, with log P right to about that many bits."""
    table = table.from_zero()
    precision = 2 * (bits + 2 * _height(table) + 32)
    with ctx.workprec(precision):
        dual = PreciseDual(table, precision)
        point = max(map(dual.at, (_numbers(start), 0 * dual.sizes)), key=lambda p: p.value)
        price = table.count * (table.count + 30) * len(table.cells) * (precision / 64) ** 1.5 / 4
        for _ in range(min(500, int(_BUDGET / (1 + price)))):
            step = dual.step(point)
            if max(abs(step * dual.sizes), default=arb(0)).mid() < arb(2) ** -bits:
                return dual.at(_shortest(table, point.multipliers))
            point = dual.climb(point, step)
    raise TooHard


class PreciseDual:
    def __init__(self, table: Rational, precision: int) -> None:
        self.table, self.groups = table, table.by_context()
        self.values = _numbers(table.values).reshape(len(table.cells), table.count)
        self.matrix = _matrix(self.values)
        self.log_prior = _numbers([arb(q).log() for q in table.prior])
        self.weights = _numbers([table.weights[x] for x, _ in table.cells])
        self.penalty = arb(table.penalty)
        self.sizes = _numbers([max(map(abs, f)) or 1 for f in zip(*table.values, strict=True)])
        self.ridge = self.sizes**2 * arb(2) ** -(precision // 2)
        self.rounding = arb(2) ** (40 - precision)
        self.bounded = ~np.isin(np.arange(table.count), table.equalities)

    def at(self, multipliers: Numbers) -> Precise:
        multipliers = _numbers(multipliers)
        scores = _numbers(self._scores(multipliers) + self.log_prior)
        probabilities, value = scores.copy(), arb(0)
        for weight, group in zip(self.table.weights, self.groups, strict=True):
            top = max(scores[group])
            terms = np.exp(scores[group] - top)
            probabilities[group] = terms / terms.sum()
            value -= weight * (top + terms.sum().log())
        mass = _matrix((self.weights * probabilities)[None])
        means = _numbers((mass * self.matrix).entries())
        targets = _numbers(
            list(map(_target, multipliers, means, self.table.lower, self.table.upper))
        )
        value += (multipliers * (targets - self.penalty * multipliers / 2)).sum()
        gradient = _numbers(targets - means - self.penalty * multipliers)
        return Precise(multipliers, _numbers(probabilities), value.mid(), gradient)

    def step(self, point: Precise) -> Numbers:
        rows = self.values.copy()
        for group in self.groups:
            rows[group] -= point.probabilities[group] @ rows[group]
        roots = _matrix(rows * np.sqrt(self.weights * point.probabilities)[:, None])
        hessian = _numbers((roots.transpose() * roots).entries()).reshape(2 * self.sizes.shape)
        hessian += np.diag(self.ridge + self.penalty)
        resting = self.bounded & (point.multipliers == 0)
        free = ~(resting & (point.gradient == 0))
        while True:
            step = 0 * self.sizes
            if not free.any():
                return step
            right = _matrix(point.gradient[free, None])
            step[free] = (
                _matrix(hessian[np.ix_(free, free)]).solve(right, algorithm="approx").entries()
            )
            blocked = resting & (_numbers(step * point.gradient) < 0)
            if not blocked.any():
                return _numbers(step)
            free &= ~blocked

    def climb(self, point: Precise, step: Numbers) -> Precise:
        """Halve the step until Ψ rises, or double it while Ψ does, stopping where a λ reaches 0."""
        returning = self.bounded & (_numbers(point.multipliers * step) < 0)
        kinks = {i: (-point.multipliers[i] / step[i]).mid() for i in np.flatnonzero(returning)}

        def along(length: arb) -> Precise:
            length = min([length.mid(), *kinks.values()])
            multipliers = point.multipliers + length * step
            multipliers[[i for i, kink in kinks.items() if kink == length]] = arb(0)
            return self.at(multipliers)

        reach = max(_numbers(abs(self._scores(step))))
        length = min([arb(1), *kinks.values(), *([(16 / reach).mid()] if reach > 16 else [])])
        slack = self.rounding * (1 + abs(point.multipliers * self.sizes).sum())
        while (best := along(length)).value < (point.value - slack).mid():
            length /= 2
        while reach * length > 0.25 and (further := along(length := 2 * length)).value > best.value:
            best = further
        return best

    def _scores(self, multipliers: Numbers) -> Numbers:
        return np.array((self.matrix * _matrix(multipliers[:, None])).entries(), dtype=object)


def _target(multiplier: arb, mean: arb, lower: Any, upper: Any) -> Any:
    if lower is not None and (multiplier > 0 or (multiplier == 0 and mean <= arb(lower).mid())):
        return lower
    if upper is not None and (multiplier < 0 or mean >= arb(upper).mid()):
        return upper
    return mean


def _shortest(table: Rational, multipliers: Numbers) -> Numbers:
    if table.penalty or not (flat := table.flat(table.equalities)):
        return multipliers
    basis = arb_mat(flat)
    along = (basis * basis.transpose()).solve(
        basis * _matrix(multipliers[:, None]), algorithm="approx"
    )
    return multipliers - _numbers((basis.transpose() * along).entries())


def _height(table: Rational) -> int:
    """The most bits in any of the problem's numbers, which bounds how delicate it can be."""
    rows = (*table.values, table.prior, table.weights, table.lower, table.upper, [table.penalty])
    return max(int(number.height_bits()) for row in rows for number in row if number is not None)


def _numbers(entries: Any) -> Numbers:
    listed = np.array(entries, dtype=object)
    return np.array([arb(x).mid() for x in listed.flat], dtype=object).reshape(listed.shape)


def _matrix(entries: Numbers) -> arb_mat:
    return arb_mat(len(entries), int(entries.shape[1]), list(entries.flat))
