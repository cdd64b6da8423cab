"""Newton's method: λ ← λ + (-∇²Ψ)⁻¹ ∇Ψ.

That is all it does on a small problem. On a large one the Hessian costs many evaluations of Ψ,
so an old one is reused (dense features) or it is only ever multiplied by (sparse ones).
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from maxent_sym.solving.curvature import Curvature, Inverse
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.methods.conjugate import Products
from maxent_sym.solving.methods.lbfgs import Secants
from maxent_sym.solving.methods.steps import STEEP, TAIL, climb, direction_at


def newton(dual: Dual, point: Point, *, tolerance: float = 0.0) -> Iterator[Point]:
    """Ends once the gain that a step promises is within the tolerance, or lost in rounding."""
    curvature = Curvature(dual)
    inverses = Inverses(curvature)
    finest = 1e-33 if curvature.is_cheap else 1e-22 if curvature.evaluation_price < 3e-4 else 1e-15
    if ahead := _head_start(curvature, point):
        yield (point := ahead)
    least, stalls = np.inf, 0
    while stalls < 3:
        enough = max(tolerance, finest) * max(0.01, min(1, abs(point.value)))
        direction = direction_at(dual, point, inverses.at(point, enough))
        promise = float(point.gradient @ direction) / 2
        steep = STEEP if inverses.secants else TAIL
        if promise <= enough or not (higher := climb(dual, point, direction, steep=steep)):
            return
        stalled = higher.value - point.value <= point.rounding and promise > 0.7 * least
        least, stalls = min(least, promise), stalls + 1 if stalled else 0
        inverses.learn(point, higher, promise)
        point = higher
        yield point
        if promise <= 1e-20 and curvature.is_cheap:  # a true Newton step has squared that
            return


def _head_start(curvature: Curvature, point: Point) -> Point | None:
    """On a tall table, the first few steps can be taken on a small part of it."""
    dual, arrays = curvature.dual, curvature.dual.arrays
    stride = len(arrays.weights) // max(2000, 50 * arrays.features.count)
    if stride < 4 or not arrays.from_data or dual.objective or point.multipliers.any():
        return None
    part = Dual(arrays.at(np.arange(0, len(arrays.weights), stride)).retargeted(), fixed=dual.fixed)
    last = deque(islice(newton(part, part.start(), tolerance=1e-3), 10), maxlen=1)
    if last and (trial := dual.at(last[0].multipliers)).value > point.value:
        return trial
    return None


class Inverses:
    """Buys a better Hessian when the steps that it should save are worth more than it costs."""

    def __init__(self, curvature: Curvature) -> None:
        self.curvature = curvature
        self.secants: Secants | None = None
        self.products = None if curvature.is_cheap or self._has_start() else Products(curvature)
        self.promises: list[float] = []  # since the last purchase
        self.matrices = 0

    def at(self, point: Point, enough: float) -> Inverse:
        curvature, step = self.curvature, self.curvature.evaluation_price
        if curvature.is_cheap:
            return curvature.matrix(point)
        if self.secants is None:
            if self.products and (self.products.count / 2 + 3) * step < curvature.matrix_price:
                return partial(self.products.solve, point, enough)
            self.secants = Secants(self._first(point))
        elif self.promises:
            # No more than a few times what was spent since the last one, in case it helps little.
            budget = step * min(2.5 * len(self.promises), self._to_go(enough) / 2 - 1)
            if curvature.matrix_price <= budget:
                self.secants, self.promises = Secants(curvature.matrix(point)), []
                self.matrices += 1
                if self.matrices >= 4:  # the samples seem to miss rows that matter
                    self.curvature = replace(curvature, generosity=4 * curvature.generosity)
            elif curvature.blocks_price <= budget and not self.matrices:
                self.secants, self.promises = Secants(curvature.blocks(point)), []
        return self.secants

    def learn(self, before: Point, after: Point, promise: float) -> None:
        if self.secants is not None:
            self.promises.append(promise)
            self.secants.learn(self.curvature.dual, before, after)

    def _has_start(self) -> bool:
        """Whether some Hessian costs no more than a few steps."""
        curvature = self.curvature
        price = min(curvature.matrix_price, curvature.blocks_price / curvature.features.shape[0])
        return price <= 4 * curvature.evaluation_price

    def _first(self, point: Point) -> Inverse:
        curvature = self.curvature
        # At the uniform distribution all blocks are equal, and together they are the Hessian.
        uniform = not point.multipliers.any() and curvature.dual.arrays.log_prior is None
        dear = curvature.matrix_price > 4 * curvature.evaluation_price
        if self.products is None and curvature.blocks_price < np.inf and (uniform or dear):
            return curvature.blocks(point)
        self.matrices += 1
        return curvature.matrix(point)

    def _to_go(self, enough: float) -> float:
        """The steps that are left at the recent rate."""
        recent = self.promises[-4:]
        if len(recent) == 1:  # too early to tell, but a large step leaves any Hessian stale
            return np.inf if recent[0] > 0.03 else 0
        rate = np.log(recent[0] / recent[-1]) / (len(recent) - 1)
        return float(np.log(recent[-1] / enough) / max(rate, 0.05))
