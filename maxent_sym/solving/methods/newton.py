"""Newton's method: λ ← λ + (-∇²Ψ)⁻¹ ∇Ψ.

That is all it does on a small problem. On a large one the Hessian costs many evaluations of Ψ,
so an old one is reused (dense features) or it is only ever multiplied by (sparse ones).
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from maxent_sym.problem.arrays import Features, Floats, Mask
from maxent_sym.solving.covariance import is_sparse
from maxent_sym.solving.curvature import Curvature, Inverse
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.methods.lbfgs import Secants
from maxent_sym.solving.methods.steps import climb, direction_at


def newton(dual: Dual, point: Point) -> Iterator[Point]:
    """Ends by itself once the gain that a step promises is lost in rounding."""
    curvature = Curvature(dual)
    inverses = Inverses(curvature)
    enough = 1e-30 if curvature.is_cheap else 1e-15 * max(0.01, min(1, abs(point.value)))
    least, stalls = np.inf, 0
    while stalls < 3:
        direction = direction_at(dual, point, inverses.at(point, enough))
        promise = float(point.gradient @ direction) / 2
        if promise <= enough or not (higher := climb(dual, point, direction)):
            return
        stalled = higher.value - point.value <= point.rounding and promise > 0.7 * least
        least, stalls = min(least, promise), stalls + 1 if stalled else 0
        inverses.learn(point, higher, promise)
        point = higher
        yield point


class Inverses:
    """Buys a better Hessian once the steps taken without it have cost as much as it does."""

    def __init__(self, curvature: Curvature) -> None:
        self.curvature = curvature
        self.secants: Secants | None = None
        self.spent = self.spent_since = 0.0  # in all, and since the last purchase
        self.promises = [np.inf, np.inf]
        self.single: Features | None = None

    def at(self, point: Point, enough: float) -> Inverse:
        curvature = self.curvature
        if curvature.is_cheap:
            return curvature.matrix(point)
        budget = 2 * self.spent + 3 * curvature.evaluation_price
        if is_sparse(curvature.features) and budget < curvature.matrix_price:
            return partial(self._conjugate_gradients, point, enough)
        offers = [
            (curvature.matrix_price, curvature.matrix),
            (curvature.blocks_price, curvature.blocks),
            (curvature.evaluation_price, curvature.diagonal),
        ]
        price, make = next(offer for offer in offers if offer[0] <= budget)
        slow = self.promises[-1] > 0.02 * self.promises[-2] or self.promises[-1] > 1e-3
        if self.secants is None or (slow and 2 * self.spent_since >= price):
            self.secants, self.spent_since = Secants(make(point)), 0.0
            self.promises = [np.inf, np.inf]
        return self.secants

    def learn(self, before: Point, after: Point, promise: float) -> None:
        self.promises.append(promise)
        self._pay(1)
        if self.secants is not None:
            self.secants.learn(self.curvature.dual, before, after)

    def _pay(self, evaluations: float) -> None:
        self.spent += evaluations * self.curvature.evaluation_price
        self.spent_since += evaluations * self.curvature.evaluation_price

    def _conjugate_gradients(
        self, point: Point, enough: float, gradient: Floats, free: Mask
    ) -> Floats:
        """Solve -∇²Ψ d = ∇Ψ roughly far from the optimum, and ever more closely near it."""
        arrays = self.curvature.dual.arrays
        precision = np.float32 if self.curvature.suits_single else np.float64
        self.single = self.single or arrays.features.mapped(lambda m: m.astype(precision))
        features, precondition = self.single, self.curvature.diagonal(point, precision)
        probabilities = np.maximum(point.mass / arrays.weights, 1e-18).astype(precision)
        weights, penalty = arrays.weights.astype(precision), arrays.penalty.astype(precision)
        unit = float(np.abs(gradient).max()) or 1.0
        rest = (gradient / unit).astype(precision)
        direction, search = np.zeros_like(rest), precondition(rest, free)
        norm = float(rest @ search)
        size = norm * unit**2
        goal = norm * min(0.1, max(size**0.5, 0.1 * enough / (size or 1), 1e-6))
        for _ in range(500):
            if not norm > goal:
                break
            self._pay(0.5)
            scores = features.scores(search)
            scores -= np.einsum("yx,yx->x", probabilities, scores)
            scores *= probabilities
            scores *= weights
            bent = features.totals(scores)
            bent += penalty * search
            if not (bend := float(search @ bent)) > 0:
                break
            direction += norm / bend * search
            rest -= norm / bend * bent
            smoothed, previous = precondition(rest, free), norm
            norm = float(rest @ smoothed)
            search *= norm / previous
            search += smoothed
        return unit * direction.astype(float)
