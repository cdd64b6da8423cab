"""Gradient ascent: λ ← λ + η ∇Ψ, in coordinates where the features start out uncorrelated."""

from collections.abc import Iterator

from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.methods.steps import climb, direction_at


def gradient_ascent(dual: Dual, point: Point) -> Iterator[Point]:
    metric, rate = Curvature(dual).affordable(point), 1.0
    while higher := climb(dual, point, direction_at(dual, point, metric), rate):
        # Barzilai and Borwein's rate: the inverse of the curvature that the last step met.
        step, change = higher.multipliers - point.multipliers, point.gradient - higher.gradient
        free = dual.free(higher)
        bend, norm = step @ change, change @ metric(change * free, free)
        rate = float(bend / norm) if bend > 0 and norm > 0 else 1.0
        point = higher
        yield point
