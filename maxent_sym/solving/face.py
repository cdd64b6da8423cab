"""Cells that the constraints force to 0: guessed from a diverging fit, then verified.

A direction d proves it. If the targets give d·f the largest mean that it can have, every
feasible distribution lives on the cells where d·f is largest; if they ask for more, there is none.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from maxent_sym.problem.arrays import Arrays, Floats, Mask, Matrix
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dependence import dependence, tidied
from maxent_sym.solving.dual import Dual, Point, centred
from maxent_sym.solving.interior import tight

_PEELINGS = 6
_PROGRAMME_ENTRIES = 5_000_000
_PROGRAMME_ITERATIONS = 50_000


@dataclass(frozen=True, eq=False)
class Face:
    support: Mask
    direction: Floats


def is_infeasible(coordinates: Coordinates, direction: Floats) -> bool:
    """Whether the targets ask more of d·f than any distribution gives."""
    if coordinates.arrays.from_data or coordinates.arrays.penalty[direction != 0].any():
        return False
    return _excess(coordinates, direction, _gaps(coordinates, direction)[1]) > 1


def never_seen(arrays: Arrays, coordinates: Coordinates) -> Face | None:
    """The face that needs no fit: a feature that is never negative, and 0 throughout the data.

    Contexts left with one outcome then stop counting, which may leave more such features.
    """
    if not arrays.from_data or arrays.observed is None:
        return None
    face, support, magnitudes = None, arrays.allowed, arrays.features.mapped(abs)
    for _ in range(_PEELINGS):
        open_cells = np.where(support.sum(axis=0) > 1, support, 0.0)
        present = magnitudes.totals(open_cells)
        unseen = (magnitudes.totals(arrays.observed * open_cells) == 0) & (arrays.penalty == 0)
        unseen &= (present > 0) & (arrays.features.totals(open_cells) == present)
        direction = coordinates.theta(np.where(unseen, -1 / arrays.features.largest, 0))
        if (inner := _verified(coordinates.on(support), direction)) is None:
            break
        face = inner if face is None else combined(coordinates, face, inner)
        support = face.support
    return face


def find_face(coordinates: Coordinates, point: Point) -> Face | None:
    arrays = coordinates.arrays
    hard = tight(Dual(arrays), point) & (arrays.penalty == 0)
    # A fit that separates every row is its own proof.
    if face := _verified(coordinates, tidied(coordinates, point.multipliers * hard)):
        return face
    for threshold in (1e-8, 1e-12, 1e-4):
        support = point.mass > threshold * arrays.weights
        if arrays.from_data and arrays.observed is not None:
            support |= arrays.observed > 0
        if (support == arrays.allowed).all():
            continue
        found = dependence(coordinates.on(support), hard)
        if found is None or not found.dependent.any():
            continue
        # The part of λ that the support does not feel is usually the way it is escaping.
        size = coordinates.units
        flat = found.flat / np.abs(found.flat * size).max(axis=1, keepdims=True)
        used = flat.any(axis=0)
        along = np.linalg.lstsq((flat * size)[:, used].T, (point.multipliers * size)[used])[0]
        direction = along @ flat + (0 if found.idle is None else point.multipliers * found.idle)
        face = _verified(coordinates, tidied(coordinates, direction))
        if face is None and len(flat):
            face = _by_programme(coordinates, point, support, flat)
        if face is not None:
            return face
    return None


def combined(coordinates: Coordinates, outer: Face, inner: Face) -> Face:
    """One direction for a face of a face: the outer one, made to outweigh the inner."""
    lead, _ = _gaps(coordinates, outer.direction)
    scores = coordinates.arrays.features.scores(inner.direction)
    lost = coordinates.arrays.allowed & ~outer.support
    weight = 2 * np.ptp(scores, axis=0).max() / lead[lost].min()
    return Face(inner.support, weight * outer.direction + inner.direction)


def _verified(coordinates: Coordinates, direction: Floats) -> Face | None:
    arrays, noise = coordinates.arrays, coordinates.noise(direction)
    gaps, most = _gaps(coordinates, direction)
    if arrays.from_data and arrays.observed is not None:
        attained = gaps[arrays.observed > 0].max() <= noise
    else:
        attained = abs(_excess(coordinates, direction, most)) <= 1
    forced = arrays.allowed & (gaps > 1e4 * noise)
    return Face(arrays.allowed & ~forced, direction) if attained and forced.any() else None


def _gaps(coordinates: Coordinates, direction: Floats) -> tuple[Floats, float]:
    """How far each cell's d·f is below its context's largest, and the largest mean of d·f."""
    arrays = coordinates.arrays
    scores = np.where(arrays.allowed, arrays.features.scores(direction), -np.inf)
    top = scores.max(axis=0)
    return top - scores, float(arrays.weights @ top)


def _excess(coordinates: Coordinates, direction: Floats, most: float) -> float:
    """What the targets ask of d·f beyond its most, in units of rounding."""
    arrays, used = coordinates.arrays, direction != 0
    targets = np.where(direction > 0, arrays.lower, arrays.upper)[used]
    return float((direction[used] @ targets - most) / np.float64(coordinates.noise(direction)))


def _by_programme(
    coordinates: Coordinates, point: Point, support: Mask, flat: Floats
) -> Face | None:
    """Of the directions that are flat on the support, one that lowers most of the other cells."""
    arrays = coordinates.arrays
    outside = arrays.allowed & ~support
    if outside.sum() * len(flat) > _PROGRAMME_ENTRIES:
        return None
    rises = np.array(
        [centred(arrays.features.scores(d), support.astype(float))[outside] for d in flat]
    ).T
    rises[np.abs(rises) < 1e-11] = 0
    sides = np.sign(point.multipliers) * (arrays.lower != arrays.upper)
    limits = -(flat * coordinates.units * sides).T[sides != 0]
    along = _lowering(rises, limits)
    return None if along is None else _verified(coordinates, tidied(coordinates, along @ flat))


def _lowering(rises: Floats, limits: Floats) -> Floats | None:
    """A z with `rises @ z` and `limits @ z` ≤ 0 that makes most of the former negative."""
    from scipy.optimize import linprog

    rows, width = rises.shape
    blocks: Matrix = [
        [sparse.csr_array(rises), sparse.eye_array(rows)],
        [sparse.csr_array(limits), None],
    ]
    ranges: Matrix = [(None, None)] * width + [(0, 1)] * rows
    result = linprog(
        np.append(np.zeros(width), -np.ones(rows)),
        A_ub=sparse.block_array(blocks),
        b_ub=np.zeros(rows + len(limits)),
        bounds=ranges,
        options={"maxiter": _PROGRAMME_ITERATIONS},
    )
    return result.x[:width] if result.status == 0 and result.x is not None else None
