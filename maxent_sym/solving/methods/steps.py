"""What the methods share: a direction that respects the bounds, and how far to follow it."""

import numpy as np

from maxent_sym.problem.arrays import Floats
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.hessian.diagonal import Inverse

STEEP = 0.8
TAIL = 0.36  # on an exponential tail, a Newton step leaves 1/e of the slope and is far too short


def direction_at(dual: Dual, point: Point, inverse: Inverse) -> Floats:
    """inverse(∇Ψ), among the multipliers that it does not push through 0 the wrong way."""
    free = dual.free(point)
    direction = inverse(point.gradient, free)
    while dual.has_bounds:
        blocked = dual.bounded & (point.multipliers == 0) & (direction * point.gradient < 0)
        if not blocked.any():
            break
        free = free & ~blocked
        direction = inverse(point.gradient * free, free)
    return direction


def climb(
    dual: Dual, point: Point, direction: Floats, length: float = 1.0, *, steep: float = STEEP
) -> Point | None:
    """A higher point along the direction, or None if there is none."""
    slope = float(point.gradient @ direction)
    if not 0 < slope < np.inf:
        return None
    kink, first = _first_kink(dual, point, direction), length
    for _ in range(150):
        trial = dual.at(dual.moved(point, length * direction))
        gain = trial.value - point.value
        expected = point.gradient @ (trial.multipliers - point.multipliers)
        if expected > 0 and gain >= 1e-4 * expected - point.rounding:
            return (
                _further(dual, point, trial, direction, length, steep) if length == first else trial
            )
        peak = slope * length / (2 * (slope * length - gain))  # of the parabola that fits
        shorter = length * (min(0.5, peak) if peak > 0.1 else 0.1)
        length = kink if shorter < kink < length else shorter
        if length * slope < 1e-20 * point.rounding:
            break
    return None


def _further(
    dual: Dual, point: Point, best: Point, direction: Floats, length: float, steep: float
) -> Point:
    """Double the step while Ψ keeps that share of its slope."""
    slope = point.gradient @ direction
    for _ in range(3):
        if best.gradient @ direction < steep * slope or slope * length < point.rounding:
            break
        length *= 2
        trial = dual.at(dual.moved(point, length * direction))
        if not trial.value > best.value:
            break
        best = trial
    return best


def _first_kink(dual: Dual, point: Point, direction: Floats) -> float:
    """The length at which the multiplier of some bound first returns to 0."""
    if not dual.has_bounds:
        return np.inf
    returning = dual.bounded & (point.multipliers * direction < 0)
    return float(np.min(-point.multipliers[returning] / direction[returning], initial=np.inf))
