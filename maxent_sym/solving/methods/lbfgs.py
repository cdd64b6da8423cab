"""L-BFGS: a first guess at the inverse Hessian, corrected by the last few steps."""

from collections import deque
from collections.abc import Iterator

from maxent_sym.problem.arrays import Floats, Mask
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.hessian.diagonal import Inverse
from maxent_sym.solving.methods.steps import climb, direction_at


class Secants:
    """An `Inverse` that learns from each step how the gradient changed along it."""

    def __init__(self, first: Inverse, memory: int = 12) -> None:
        self.first, self.scale = first, 1.0
        self.pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=memory)

    def learn(self, dual: Dual, before: Point, after: Point) -> None:
        free = dual.free(after)
        if dual.has_bounds and (free != dual.free(before)).any():
            self.pairs.clear()
            return
        step, change = after.multipliers - before.multipliers, before.gradient - after.gradient
        bend, norm = step @ change, change @ self.first(change, free)
        if bend > 0 and norm > 0:
            self.pairs.append((step, change, float(bend)))
            self.scale = float(bend / norm)

    def __call__(self, gradient: Floats, free: Mask) -> Floats:
        """Nocedal's two-loop recursion."""
        rest, shares = gradient.copy(), []
        for step, change, bend in reversed(self.pairs):
            shares.append(step @ rest / bend)
            rest -= shares[-1] * change
        direction = self.scale * self.first(rest * free, free)
        for (step, change, bend), share in zip(self.pairs, reversed(shares), strict=True):
            direction += (share - change @ direction / bend) * step
        return direction * free


def lbfgs(dual: Dual, point: Point) -> Iterator[Point]:
    inverse = Secants(Curvature(dual).affordable(point))
    while higher := climb(dual, point, direction_at(dual, point, inverse)):
        inverse.learn(dual, point, higher)
        point = higher
        yield point
