"""Newton's method: λ ← λ + (-∇²Ψ)⁻¹ ∇Ψ.

That is all it does on a small problem. On a large one the Hessian costs many evaluations of Ψ,
so an old one is reused, or it is only ever multiplied by: see `inverses`.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.methods.inverses import Inverses
from maxent_sym.solving.methods.steps import STEEP, TAIL, climb, direction_at


def newton(dual: Dual, point: Point, *, tolerance: float = 0.0) -> Iterator[Point]:
    """Ends once the gain that a step promises is within the tolerance, or lost in rounding."""
    curvature = Curvature(dual)
    inverses = Inverses(curvature)
    finest = 1e-33 if curvature.is_cheap else 1e-21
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
