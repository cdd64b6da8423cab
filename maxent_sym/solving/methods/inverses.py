"""Which stand-in for the inverse Hessian each Newton step uses."""

from dataclasses import replace
from functools import partial

import numpy as np

from maxent_sym.solving.dual import Point
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.hessian.diagonal import Inverse
from maxent_sym.solving.methods.conjugate import Products
from maxent_sym.solving.methods.lbfgs import Secants


class Inverses:
    """Buys a better Hessian when the steps that it should save are worth more than it costs."""

    def __init__(self, curvature: Curvature) -> None:
        self.curvature = curvature
        self.secants: Secants | None = None
        self.products = None if curvature.is_cheap or self._has_start() else Products(curvature)
        self.promises: list[float] = []  # since the last purchase
        self.steps = 0  # since the last whole matrix
        self.matrices = 0

    def at(self, point: Point, enough: float) -> Inverse:
        curvature, step = self.curvature, self.curvature.evaluation_price
        if curvature.is_cheap:
            return curvature.matrix(point)
        if self.secants is None:
            if self.products and (self.products.count + 2) / 2 * step < curvature.matrix_price:
                return partial(self.products.solve, point, enough)
            self.secants = Secants(self._first(point))
        elif self.promises:
            self._consider_buying(point, enough)
        return self.secants

    def learn(self, before: Point, after: Point, promise: float) -> None:
        if self.secants is not None:
            self.promises.append(promise)
            self.steps += 1
            self.secants.learn(self.curvature.dual, before, after)

    def _consider_buying(self, point: Point, enough: float) -> None:
        curvature = self.curvature
        # No more than a few times what was spent since the last one, in case it helps little.
        step, saving = curvature.evaluation_price, self._to_go(enough) / 2 - 1
        budget = min(2.5 * len(self.promises), saving) * step
        # Blocks that are bought again and again must not put the whole matrix off for ever.
        price = curvature.matrix_price
        is_overdue = price <= min(self.steps, saving) * step
        if price <= budget or is_overdue:
            self.secants, self.promises, self.steps = Secants(curvature.matrix(point)), [], 0
            self.matrices += 1
            if self.matrices >= 4:  # the samples seem to miss rows that matter
                self.curvature = replace(curvature, generosity=4 * curvature.generosity)
        elif not self.matrices and curvature.blocks_price <= min(budget, price) / 2:
            self.secants, self.promises = Secants(curvature.blocks(point)), []

    def _has_start(self) -> bool:
        """Whether some Hessian costs no more than a few steps."""
        curvature = self.curvature
        one_block = curvature.blocks_price / curvature.features.shape[0]
        price = min(curvature.matrix_price, one_block / 2)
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
