"""Running any method under the one stopping rule: Ψ is within the tolerance of its maximum.

The maximum is known, because Newton's method has already had to settle whether there is one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dual import EPSILON, Dual, Objective, Point
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.interior import CLOSE
from maxent_sym.solving.methods.gradient import gradient_ascent
from maxent_sym.solving.methods.lbfgs import lbfgs
from maxent_sym.solving.methods.newton import newton
from maxent_sym.solving.methods.scaling import gis, iis
from maxent_sym.solving.methods.sgd import sgd
from maxent_sym.solving.names import Method
from maxent_sym.solving.optimum import Fit, Optimum, shortest, unique_dual
from maxent_sym.solving.trace import Progress, Recorder

Steps = Callable[[Dual, Point], Iterator[Point]]

TOLERANCES = dict.fromkeys(Method, 1e-8) | {Method.NEWTON: 0.0, Method.SGD: 1e-4}
_PATIENCE = 3000  # iterations before the features are decorrelated


@dataclass(frozen=True)
class Run:
    method: Method
    tolerance: float
    max_iterations: int | None = None
    seed: int = 0
    progress: Progress | None = None
    objective: Objective | None = None
    through_scipy: bool = False  # SciPy's L-BFGS-B goes first

    def toward(self, arrays: Arrays, optimum: Optimum) -> tuple[Fit, bool]:
        """The last iterate, and whether it met the tolerance."""
        best = optimum.fit.value
        allowed = self.tolerance * min(1, max(0.01, abs(best))) / 2
        # Newton's method goes on improving λ after Ψ has stopped changing, and ends by itself.
        endless = self.method is Method.NEWTON and not self.tolerance
        goal = np.inf if endless else best - max(allowed, 16 * EPSILON * (1 + abs(best)))
        fit, cut_short = self.until(arrays, goal)
        multipliers = shortest(fit.multipliers, optimum.flat, arrays.features.largest)
        reached = fit.value >= goal or (not cut_short and fit.value >= best - CLOSE / 10)
        return Fit(multipliers, fit.mass, fit.value, fit.trace), reached

    def until(self, arrays: Arrays, goal: float) -> tuple[Fit, bool]:
        """The last iterate, and whether the limit on iterations is what ended the run."""
        scaling = self.method in (Method.GIS, Method.IIS)
        coordinates: Coordinates | None = Coordinates.of(arrays, contrasts=not scaling)
        assert coordinates is not None
        recorder, dual = Recorder(self.progress), self._dual(coordinates, hold=not scaling)
        point, limit = dual.start(), self.max_iterations
        if limit is None:
            limit = int(np.clip(20 / Curvature(dual).evaluation_price, 1000, 100_000))
        recorder.add(coordinates, point)
        steps = self._steps(dual, point)
        while point.value < goal and len(recorder.iterates) <= limit:
            higher = next(steps, None)
            if higher is not None:
                point = higher
                recorder.add(coordinates, point)
            if higher is None or len(recorder.iterates) % _PATIENCE == 0:
                better = coordinates.whitened(point.mass) if goal < np.inf else None
                if better is not None:
                    theta = better.theta(coordinates.multipliers(point.multipliers))
                    coordinates, dual = better, self._dual(better, hold=not scaling)
                    steps = self._steps(dual, point := dual.at(theta))
                elif higher is None:
                    break
        multipliers = coordinates.multipliers(point.multipliers)
        fit = Fit(multipliers, point.mass, point.value, tuple(recorder.iterates))
        return fit, len(recorder.iterates) > limit

    def _dual(self, coordinates: Coordinates, *, hold: bool) -> Dual:
        fixed = unique_dual(coordinates).fixed if hold else None
        objective = self.objective and Pulled(self.objective, coordinates)
        return Dual(coordinates.arrays, objective, fixed)

    def _steps(self, dual: Dual, point: Point) -> Iterator[Point]:
        if self.through_scipy:
            start = point
            for point in _by_scipy(dual, start):
                yield point
        methods: dict[Method, Steps] = {
            Method.NEWTON: lambda dual, point: islice(newton(dual, point), 500),
            Method.LBFGS: lbfgs,
            Method.GRADIENT: gradient_ascent,
            Method.SGD: partial(sgd, seed=self.seed),
            Method.GIS: gis,
            Method.IIS: iis,
        }
        yield from methods[self.method](dual, point)


@dataclass(frozen=True)
class Pulled:
    """An objective in λ as one in θ."""

    objective: Objective
    coordinates: Coordinates

    def value(self, theta: Floats, /) -> float:
        return self.objective.value(self.coordinates.multipliers(theta))

    def gradient(self, theta: Floats, /) -> Floats:
        gradient = self.objective.gradient(self.coordinates.multipliers(theta))
        return self.coordinates.pulled(np.asarray(gradient, dtype=float))


def _by_scipy(dual: Dual, start: Point) -> Iterator[Point]:
    from scipy.optimize import Bounds, minimize

    arrays = dual.arrays
    if not arrays.features.count:
        return
    units = np.where(arrays.features.largest > 0, arrays.features.largest, 1)

    def negated(scaled: Floats) -> tuple[float, Floats]:
        point = dual.at(scaled / units)
        return -point.value, -point.gradient / units

    signs = Bounds(
        np.where(arrays.upper < np.inf, -np.inf, 0), np.where(arrays.lower > -np.inf, np.inf, 0)
    )
    path: list[Floats] = []
    minimize(
        negated,
        start.multipliers * units,
        jac=True,
        method="L-BFGS-B",
        bounds=signs,
        callback=lambda scaled: path.append(scaled / units),
        options={"maxiter": 200},
    )
    yield from map(dual.at, path)
