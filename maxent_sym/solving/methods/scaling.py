"""Iterative scaling: GIS (Darroch and Ratcliff) and IIS (Della Pietra, Della Pietra and Lafferty).

Both maximise a lower bound on Ψ(λ + δ) - Ψ(λ) that has one term for each δ_i, by solving

    Σ_{x,y} P̃(x) P(y|x) f_i exp(δ_i sign(f_i) f#(x, y)) = target_i - penalty_i (λ_i + δ_i)

where f# is at least Σ_i |f_i|, with each feature in units of its largest value. IIS takes f#
cell by cell. GIS takes its maximum C everywhere, which for f ≥ 0 gives δ = log(target / E f) / C.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from maxent_sym.problem.arrays import Floats
from maxent_sym.solving.dual import Dual, Point

PLAIN_STEPS = 1000  # after these the steps gain momentum, or some problems would need 10⁸
_LEVELS = 8  # distinct values of f#; more are rounded up, which keeps the bound


def gis(dual: Dual, point: Point) -> Iterator[Point]:
    return _iterate(Bound(dual, levels=1), point)


def iis(dual: Dual, point: Point) -> Iterator[Point]:
    return _iterate(Bound(dual, levels=_LEVELS), point)


def _iterate(bound: "Bound", point: Point) -> Iterator[Point]:
    dual = bound.dual
    for _ in range(PLAIN_STEPS):
        point = dual.at(bound.maximiser(point))
        yield point
    while True:  # Nesterov's extrapolation, begun afresh whenever it overshoots
        ahead = point
        for k in count(1):
            previous, point = point, dual.at(bound.maximiser(ahead))
            yield point
            if point.value < previous.value - point.rounding:
                break
            step = k / (k + 3) * (point.multipliers - previous.multipliers)
            ahead = dual.at(dual.moved(replace(point, gradient=0 * step), step))


class Bound:
    def __init__(self, dual: Dual, levels: int) -> None:
        features = dual.arrays.features
        self.dual, self.magnitudes = dual, features.mapped(abs)
        self.units = np.where(features.largest > 0, features.largest, 1.0)
        sums = self.magnitudes.scores(1 / self.units)
        values = np.unique(sums[sums > 0])
        if len(values) > levels:
            values = values[np.linspace(len(values) - 1, 0, levels, endpoint=False, dtype=int)][
                ::-1
            ]
        level = np.searchsorted(values, sums)
        self.cells = [level == k for k in range(len(values))]
        self.rates = np.concatenate([values, -values])[:, None]

    def maximiser(self, point: Point) -> Floats:
        arrays, parts = self.dual.arrays, self._parts(point)
        lower = self._root(point, parts, arrays.lower)
        if self.dual.has_bounds:
            both = np.maximum(lower, 0) + np.minimum(self._root(point, parts, arrays.upper), 0)
            return np.where(self.dual.bounded, both, lower)
        return lower

    def _parts(self, point: Point) -> Floats:
        """E f split by the sign of f and the level of f#: one row for each of the `rates`."""
        masses = [point.mass * cells for cells in self.cells]
        shape = len(masses), len(self.units)
        signed = np.reshape([self.dual.arrays.features.totals(mass) for mass in masses], shape)
        absolute = np.reshape([self.magnitudes.totals(mass) for mass in masses], shape)
        return np.asarray(np.concatenate([signed + absolute, signed - absolute]) / 2)

    def _root(self, point: Point, parts: Floats, targets: Floats) -> Floats:
        """λ + δ, by Newton's method on every δ_i at once."""
        penalty, finite = self.dual.arrays.penalty, np.isfinite(targets)
        wanted = np.where(finite, targets - point.means - penalty * point.multipliers, 0)
        delta, reach = np.zeros(len(targets)), 1 / self.rates.max(initial=1)
        for _ in range(30):
            growth = np.expm1(self.rates * delta)
            miss = wanted - (parts * growth).sum(axis=0) - penalty * delta / self.units
            slope = (parts * self.rates * (1 + growth)).sum(axis=0) + penalty / self.units
            step = np.clip(np.where(slope > 0, miss / slope, 0), -reach, reach)
            delta += step
            if not np.abs(step).max(initial=0) > 1e-6 * reach:
                break
        return np.where(finite, point.multipliers + delta / self.units, targets)
