"""Combinations of features that are constant in every context, found in floating point."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from maxent_sym.problem.arrays import Factored, Features, Floats, Mask
from maxent_sym.solving.coordinates import ROUNDING, Coordinates
from maxent_sym.solving.dual import centred
from maxent_sym.solving.hessian.covariance import covariance
from maxent_sym.solving.hessian.curvature import MATRIX_LIMIT

_SUSPECT = 1e-11  # a variance this small, beside the feature's square, calls for a closer look


@dataclass(frozen=True, eq=False)
class Dependence:
    """Each row of `flat` has a 1 at one dependent feature, and 0 at the other dependent ones."""

    dependent: Mask
    flat: Floats  # directions in which no probability changes
    idle: Mask | None = None  # more dependent features, each flat by itself, too many for rows


def dependence(coordinates: Coordinates, among: Mask) -> Dependence | None:
    """None if too many of the features are found in contexts with a choice of outcome."""
    allowed, features = coordinates.arrays.allowed, coordinates.arrays.features
    is_open = allowed.sum(axis=0) > 1
    idle = np.zeros(len(among), bool)
    if not is_open.all():
        idle = among & (features.mapped(abs).totals(np.ones(allowed.shape) * is_open) == 0)
    rest = among & ~idle
    if rest.sum() > MATRIX_LIMIT or rest.sum() * len(rest) > 4 * MATRIX_LIMIT**2:
        return None
    found = _among_few(coordinates, rest)
    if len(among) > MATRIX_LIMIT:
        return Dependence(found.dependent | idle, found.flat, idle)
    alone = np.equal.outer(np.flatnonzero(idle), np.arange(len(among)))
    return Dependence(found.dependent | idle, np.vstack([found.flat, alone]))


def _among_few(coordinates: Coordinates, among: Mask) -> Dependence:
    arrays = coordinates.arrays
    features, count = arrays.features, arrays.features.count
    if isinstance(features, Factored) and arrays.log_prior is None and among.all():
        # The outcomes are all alike, so the columns are dependent for each code or for none.
        found, codes = (
            _among(coordinates.of_columns(), among[: features.width]),
            features.coding.shape[1],
        )
        return Dependence(
            np.tile(found.dependent, codes), np.kron(np.eye(codes), found.flat).astype(float)
        )
    if not among.any():
        return Dependence(np.zeros(count, bool), np.zeros((0, count)))
    return _among(coordinates, among)


def _among(coordinates: Coordinates, among: Mask) -> Dependence:
    """A pivoted Cholesky factor names the suspects; each is then checked on every cell."""
    features, allowed = coordinates.arrays.features, coordinates.arrays.allowed
    mass, chosen = allowed / allowed.sum(), np.flatnonzero(among)
    scale = 1 / coordinates.units[chosen]
    matrix = covariance(features.only(among), mass) * np.outer(scale, scale)
    factor, order, rank, _ = lapack.dpstrf(matrix, tol=_SUSPECT, lower=1)
    rank *= bool(matrix.diagonal().max() > _SUSPECT)  # LAPACK always keeps the first pivot
    basis, scale = chosen[order[:rank] - 1], scale[order[:rank] - 1]
    factor = np.asfortranarray(factor[:rank, :rank])
    dependent, flat = np.zeros(features.count, bool), []
    for suspect in np.sort(chosen[order[rank:] - 1]):
        direction = np.zeros(features.count)
        direction[suspect] = 1
        for _ in range(4):
            spread = _spread(features, direction, mass)
            if np.abs(spread).max() <= coordinates.noise(direction, ROUNDING):
                dependent[suspect] = True
                flat.append(tidied(coordinates, direction))
                break
            if rank:
                pull = features.totals(mass * spread)[basis]
                direction[basis] -= scale * lapack.dpotrs(factor, scale * pull, lower=1)[0]
    return Dependence(dependent, np.reshape(flat, (len(flat), features.count)))


def tidied(coordinates: Coordinates, direction: Floats) -> Floats:
    """Without the entries that are only rounding."""
    terms = np.abs(direction) * coordinates.units
    return np.where(terms > 1e-14 * terms.max(initial=0), direction, 0)


def _spread(features: Features, direction: Floats, mass: Floats) -> Floats:
    return np.where(mass > 0, centred(features.scores(direction), mass), 0)
