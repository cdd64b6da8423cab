"""Whether there is an optimum and where, settled by Newton's method in floating point."""

from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats, Mask
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.curvature import MATRIX_LIMIT
from maxent_sym.solving.dependence import Dependence, dependence
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.face import Face, combined, find_face, is_infeasible
from maxent_sym.solving.interior import CLOSE, Evidence, examine, tight
from maxent_sym.solving.methods.newton import newton
from maxent_sym.solving.names import Status
from maxent_sym.solving.trace import Iterate, Progress, Recorder

NEWTON_STEPS = 300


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
) -> Optimum:
    """With `persist`, a failure is followed by a search for a face, and by better coordinates."""
    coordinates = Coordinates.of(arrays)
    optimum = _settle(coordinates, Recorder(progress), persist, tolerance)
    if optimum.status is Status.NOT_CONVERGED and tolerance:
        return settle(arrays, progress, persist=persist)
    if optimum.status is Status.NOT_CONVERGED and persist:
        uniform = arrays.allowed * (arrays.weights / arrays.allowed.sum(axis=0))
        for mass in (uniform, optimum.fit.mass):
            if (whitened := coordinates.whitened(mass)) is not None:
                retried = _settle(whitened, Recorder(progress), persist, tolerance)
                if retried.status is not Status.NOT_CONVERGED:
                    return retried
    return optimum


def provable(tolerance: float) -> float:
    """What can be proved cheaply of a shortfall that Newton's method puts at `tolerance`."""
    return max(CLOSE, 1e5 * tolerance)


def unique_dual(coordinates: Coordinates) -> Dual:
    """The dual with the multipliers of dependent features held at 0."""
    arrays = coordinates.arrays
    plain = (arrays.lower == arrays.upper) & (arrays.penalty == 0)
    if plain.sum() > MATRIX_LIMIT:
        return Dual(arrays)
    return Dual(arrays, fixed=dependence(coordinates, plain).dependent)


def shortest(multipliers: Floats, flat: Floats | None, sizes: Floats) -> Floats:
    """The multipliers of least norm that give the same model."""
    if flat is None or not len(flat):
        return multipliers
    used = flat.any(axis=0)
    basis = np.linalg.qr(flat[:, used].T)[0]
    result = multipliers.copy()
    result[used] -= basis @ (basis.T @ multipliers[used])
    # Between features of wildly different sizes, rounding in that sum would change the model.
    return result if abs(result) @ sizes <= 1e4 * (1 + abs(multipliers) @ sizes) else multipliers


def _settle(whole: Coordinates, recorder: Recorder, persist: bool, tolerance: float) -> Optimum:
    coordinates, face = whole, None
    point, within = _climb(whole, Dual(whole.arrays), recorder, tolerance), provable(tolerance)
    unsettled = Optimum(Status.NOT_CONVERGED, _fit(whole, point, recorder))
    while True:
        evidence, found = examine(coordinates, point, within), None
        if not evidence.holds(within):
            found = _dependence(coordinates, point)
            rays = [point.multipliers, *([] if found is None else [*found.flat, *-found.flat])]
            if (ray := _ray(coordinates, rays)) is not None:
                if face is not None:
                    ray = combined(whole, face, Face(face.support, ray)).direction
                direction = whole.multipliers(ray)
                return Optimum(Status.INFEASIBLE, unsettled.fit, direction=direction)
            if found is not None and found.dependent.any() and _agree(coordinates, point, found):
                evidence = examine(coordinates, point, within, found.dependent)
        if evidence.holds(within):
            return _found(coordinates, _fit(whole, point, recorder), evidence, face, found)
        if not persist or (inner := find_face(coordinates, point)) is None:
            return unsettled
        face = inner if face is None else combined(whole, face, inner)
        coordinates, recorder = whole.on(face.support), Recorder(recorder.progress)
        if face.support.sum(axis=0).max() == 1 and not whole.arrays.penalty.any():
            return _certain(coordinates, face, recorder)
        point = _climb(coordinates, unique_dual(coordinates), recorder, tolerance)


def _climb(coordinates: Coordinates, dual: Dual, recorder: Recorder, tolerance: float) -> Point:
    arrays, point = dual.arrays, dual.start()
    recorder.add(coordinates, point)
    most = np.inf  # that Ψ can be, unless the problem is infeasible
    if not arrays.from_data and not arrays.penalty.any():
        most = 1 - (0 if arrays.log_prior is None else arrays.log_prior[arrays.allowed].min())
    steps = islice(newton(dual, point, tolerance=tolerance), NEWTON_STEPS)
    for point in steps:
        recorder.add(coordinates, point)
        if point.value > most:
            break
    return point if dual.fixed is None else Dual(arrays).at(point.multipliers)


def _fit(coordinates: Coordinates, point: Point, recorder: Recorder) -> Fit:
    multipliers = coordinates.multipliers(point.multipliers)
    return Fit(multipliers, point.mass, point.value, tuple(recorder.iterates))


def _dependence(coordinates: Coordinates, point: Point) -> Dependence | None:
    hard = tight(Dual(coordinates.arrays), point) & (coordinates.arrays.penalty == 0)
    return dependence(coordinates, hard) if hard.sum() <= MATRIX_LIMIT else None


def _ray(coordinates: Coordinates, directions: list[Floats]) -> Floats | None:
    return next((d for d in directions if is_infeasible(coordinates, d)), None)


def _agree(coordinates: Coordinates, point: Point, found: Dependence) -> bool:
    """Whether the targets obey the same relations as the features."""
    return coordinates.arrays.from_data or all(
        abs(direction @ point.gradient) <= coordinates.noise(direction) for direction in found.flat
    )


def _found(
    coordinates: Coordinates,
    fit: Fit,
    evidence: Evidence,
    face: Face | None,
    found: Dependence | None,
) -> Optimum:
    flat = np.zeros((0, len(fit.multipliers)))
    if found is not None:
        bounded = coordinates.arrays.lower != coordinates.arrays.upper
        flat = _in_multipliers(coordinates, found.flat, bounded)
    fit = replace(fit, multipliers=shortest(fit.multipliers, flat, coordinates.sizes))
    optimum = Optimum(Status.OPTIMAL, fit, evidence, flat=flat, borderline=found is not None)
    return optimum if face is None else _on_face(optimum, coordinates, face)


def _certain(coordinates: Coordinates, face: Face, recorder: Recorder) -> Optimum:
    """Each context is left with one outcome, so there is nothing to fit."""
    point = Dual(coordinates.arrays).start()
    recorder.add(coordinates, point)
    fit = _fit(coordinates, point, recorder)
    count = len(point.multipliers)
    everything = np.eye(count) if count <= MATRIX_LIMIT else None
    if everything is not None:
        residuals = Dependence(np.ones(count, bool), everything)
        if not _agree(coordinates, point, residuals):
            worst = max([*everything, *-everything], key=lambda d: d @ point.gradient)
            return Optimum(Status.INFEASIBLE, fit, direction=coordinates.multipliers(worst))
        everything = _in_multipliers(coordinates, everything, np.zeros(count, bool))
    optimum = Optimum(Status.OPTIMAL, fit, Evidence(0, 0, whole=True), flat=everything)
    return _on_face(optimum, coordinates, face)


def _on_face(optimum: Optimum, coordinates: Coordinates, face: Face) -> Optimum:
    direction = coordinates.multipliers(face.direction)
    direction /= np.abs(direction).max()
    return replace(
        optimum, status=Status.BOUNDARY, support=face.support, direction=direction, borderline=True
    )


def _in_multipliers(coordinates: Coordinates, flat: Floats, bounded: Mask) -> Floats:
    """The flat directions that move no bound's multiplier."""
    rows = [coordinates.multipliers(row) for row in flat if not row[bounded].any()]
    return np.reshape(rows, (len(rows), len(coordinates.across) * len(coordinates.within)))
