"""Whether there is an optimum and where, settled by Newton's method in floating point."""

from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats, Mask
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dependence import Dependence, dependence
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.face import Face, combined, find_face, is_infeasible, never_seen
from maxent_sym.solving.interior import CLOSE, Evidence, examine, tight
from maxent_sym.solving.methods.newton import newton
from maxent_sym.solving.names import Status
from maxent_sym.solving.trace import Iterate, Progress, Recorder

NEWTON_STEPS = 300
LOOSENESS = 1e5  # of a cheaply proved shortfall, beside the one that Newton's method expects


@dataclass(frozen=True, eq=False)
class Fit:
    """A model of the exponential family."""

    multipliers: Floats
    mass: Floats  # P̃(x) P(y|x)
    value: float
    trace: tuple[Iterate, ...] = ()


@dataclass(frozen=True, eq=False)
class Optimum:
    status: Status
    fit: Fit  # on the boundary, the limit and the finite part of λ
    evidence: Evidence = field(default_factory=Evidence)
    support: Mask | None = None  # on the boundary, the cells that stay positive
    direction: Floats | None = None  # in which Ψ rises for ever, if there is one
    flat: Floats | None = None  # rows span the changes of λ that leave the fit as it is
    borderline: bool = False  # the status rests on something being zero to within rounding
    is_exact: bool = False


def settle(
    arrays: Arrays,
    progress: Progress | None = None,
    *,
    persist: bool = True,
    tolerance: float = 0.0,
    proved: float = 0.0,
) -> Optimum:
    """Newton's method stops at `tolerance`, and the shortfall must be shown to be within `proved`.

    With `persist`, a failure is followed by a search for a face, and by better coordinates.
    """
    coordinates = Coordinates.of(arrays)
    search = Search(progress, persist, tolerance, max(CLOSE, proved))
    # With this many free weights, a diverging fit is too slow a way to find the first face.
    many = np.count_nonzero(coordinates.arrays.penalty == 0) > 500
    optimum = search.within(coordinates, never_seen(arrays, coordinates) if many else None)
    if optimum.status is Status.NOT_CONVERGED and tolerance:
        return settle(arrays, progress, persist=persist)
    if optimum.status is Status.NOT_CONVERGED and persist:
        uniform = arrays.allowed * (arrays.weights / arrays.allowed.sum(axis=0))
        for whitened in filter(None, map(coordinates.whitened, (uniform, optimum.fit.mass))):
            if (retried := search.within(whitened, None)).status is not Status.NOT_CONVERGED:
                return retried
    return optimum


def unique_dual(coordinates: Coordinates) -> Dual:
    """The dual with the multipliers of dependent features held at 0."""
    arrays = coordinates.arrays
    plain = (arrays.lower == arrays.upper) & (arrays.penalty == 0)
    found = dependence(coordinates, plain)
    return Dual(arrays, fixed=found.dependent if found else None)


def shortest(multipliers: Floats, flat: Floats | None, sizes: Floats) -> Floats:
    """The multipliers of least norm that give the same model."""
    if flat is None or not len(flat) or not multipliers.any():
        return multipliers
    used = flat.any(axis=0)
    flat = flat / np.abs(flat).max(axis=1, keepdims=True)
    along = np.linalg.lstsq(flat[:, used].T, multipliers[used])[0]
    # Between features of wildly different sizes, rounding in the sum would change the model.
    terms = (np.abs(along) @ np.abs(flat)) @ sizes
    return (
        multipliers - along @ flat if terms <= 1e4 * (1 + abs(multipliers) @ sizes) else multipliers
    )


@dataclass(frozen=True)
class Search:
    progress: Progress | None
    persist: bool
    tolerance: float
    proved: float

    def within(self, whole: Coordinates, face: Face | None) -> Optimum:
        """Fit and test; where the test fails, move to a smaller face and try again."""
        unsettled = None
        while True:
            coordinates = whole if face is None else whole.on(face.support)
            point, fit = self._fit(coordinates, on_face=face is not None)
            if optimum := self._judged(coordinates, point, fit):
                return optimum if face is None else _on_face(optimum, whole, face)
            unsettled = unsettled or Optimum(Status.NOT_CONVERGED, fit)
            if not self.persist or (inner := find_face(coordinates, point)) is None:
                return unsettled
            face = inner if face is None else combined(whole, face, inner)

    def _fit(self, coordinates: Coordinates, *, on_face: bool) -> tuple[Point, Fit]:
        arrays, recorder = coordinates.arrays, Recorder(self.progress)
        dual = unique_dual(coordinates) if on_face else Dual(arrays)
        recorder.add(coordinates, point := dual.start())
        most = np.inf  # that Ψ can be, unless the problem is infeasible
        if not arrays.from_data and not arrays.penalty.any():
            most = 1 - (0 if arrays.log_prior is None else arrays.log_prior[arrays.allowed].min())
        steps = islice(newton(dual, point, tolerance=self.tolerance), NEWTON_STEPS)
        for point in steps:
            recorder.add(coordinates, point)
            if point.value > most:
                break
        if on_face:  # the gradient of the fixed multipliers is wanted too
            point = Dual(arrays).at(point.multipliers)
        multipliers = coordinates.multipliers(point.multipliers)
        return point, Fit(multipliers, point.mass, point.value, tuple(recorder.iterates))

    def _judged(self, coordinates: Coordinates, point: Point, fit: Fit) -> Optimum | None:
        within, arrays = self.proved, coordinates.arrays
        if (evidence := examine(coordinates, point, within)).holds(within):
            return Optimum(Status.OPTIMAL, fit, evidence, flat=np.zeros((0, len(fit.multipliers))))
        found = dependence(coordinates, tight(Dual(arrays), point) & (arrays.penalty == 0))
        if not arrays.from_data:
            rays = [point.multipliers, *([] if found is None else [*found.flat, *-found.flat])]
            if (ray := next((d for d in rays if is_infeasible(coordinates, d)), None)) is not None:
                return Optimum(Status.INFEASIBLE, fit, direction=coordinates.multipliers(ray))
        if found is None or not found.dependent.any() or not _agree(coordinates, point, found):
            return None
        if not (evidence := examine(coordinates, point, within, found.dependent)).holds(within):
            return None
        flat = _in_multipliers(coordinates, found)
        fit = replace(fit, multipliers=shortest(fit.multipliers, flat, coordinates.sizes))
        return Optimum(Status.OPTIMAL, fit, evidence, flat=flat, borderline=True)


def _agree(coordinates: Coordinates, point: Point, found: Dependence) -> bool:
    """Whether the targets obey the same relations as the features."""
    if coordinates.arrays.from_data:
        return True
    if found.idle is not None and point.gradient[found.idle].any():
        return False
    return all(abs(d @ point.gradient) <= coordinates.noise(d) for d in found.flat)


def _on_face(optimum: Optimum, whole: Coordinates, face: Face) -> Optimum:
    """What was found on a face, as a statement about the whole problem."""
    if optimum.direction is not None:
        ray = combined(whole, face, Face(face.support, whole.theta(optimum.direction)))
        return replace(optimum, direction=whole.multipliers(ray.direction))
    direction = whole.multipliers(face.direction)
    direction /= np.abs(direction).max()
    return replace(
        optimum, status=Status.BOUNDARY, support=face.support, direction=direction, borderline=True
    )


def _in_multipliers(coordinates: Coordinates, found: Dependence) -> Floats | None:
    """The flat directions that move no bound's multiplier, if they were all listed."""
    if found.idle is not None and found.idle.any():
        return None
    bounded = coordinates.arrays.lower != coordinates.arrays.upper
    rows = [coordinates.multipliers(row) for row in found.flat if not row[bounded].any()]
    return np.reshape(rows, (len(rows), len(coordinates.sizes)))
