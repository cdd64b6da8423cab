"""The Newton step by conjugate gradients, which only ever multiply by the Hessian."""

import numpy as np

from maxent_sym.problem.arrays import Floats, Mask
from maxent_sym.solving.dual import Point
from maxent_sym.solving.hessian.covariance import Precision
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.hessian.diagonal import Inverse

_PRODUCTS_A_STEP = 300
_PRODUCTS_IN_ALL = 6000  # after these the step is 0, which ends the run


class Products:
    """Single precision is enough here, since each gradient is computed afresh in double."""

    def __init__(self, curvature: Curvature) -> None:
        self.curvature, self.count = curvature, 0
        self.settled: Inverse | None = None  # a preconditioner that the last steps will not outdate
        self.precision: Precision = np.float32 if curvature.suits_single else np.float64
        self.features = curvature.features.mapped(lambda matrix: matrix.astype(self.precision))

    def solve(self, point: Point, enough: float, gradient: Floats, free: Mask) -> Floats:
        """Solve -∇²Ψ d = ∇Ψ roughly far from the optimum, and more closely near it."""
        arrays, precision = self.curvature.dual.arrays, self.precision
        precondition = self.settled or self.curvature.diagonal(point, precision)
        weights, penalty = arrays.weights.astype(precision), arrays.penalty.astype(precision)
        probabilities = np.maximum(point.mass.astype(precision) / weights, 1e-18)

        def covary(scores: Floats, run: slice) -> None:
            scores -= np.einsum("yx,yx->x", probabilities[:, run], scores)
            scores *= probabilities[:, run]
            scores *= weights[run]

        unit = float(np.abs(gradient).max()) or 1.0
        rest = (gradient / unit).astype(precision)
        direction, search = np.zeros_like(rest), precondition(rest, free)
        norm = float(rest @ search)
        size = norm * unit**2
        self.settled = precondition if size < 1e-3 else None
        if size < enough:
            return np.asarray(unit * search.astype(float))
        goal = norm * max(min(0.1, size**0.5), min(0.5, 0.3 * enough / size), 0.003)
        for _ in range(min(_PRODUCTS_A_STEP, _PRODUCTS_IN_ALL - self.count)):
            self.count += 1
            bent = self.features.through(search, covary)[1]
            bent += penalty * search
            if not (bend := float(search @ bent)) > 0:
                break
            direction += norm / bend * search
            bent *= norm / bend
            rest -= bent
            smoothed, previous = precondition(rest, free), norm
            if not (norm := float(rest @ smoothed)) > goal:
                break
            search *= norm / previous
            search += smoothed
        return np.asarray(unit * direction.astype(float))
