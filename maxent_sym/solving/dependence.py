"""Combinations of features that are constant in every context, found in floating point."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from maxent_sym.problem.arrays import Factored, Features, Floats, Mask
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.covariance import covariance
from maxent_sym.solving.dual import centred

_SUSPECT = 1e-11  # a variance this small, beside the feature's square, calls for a closer look


@dataclass(frozen=True, eq=False)
class Dependence:
    """Each row of `flat` has a 1 at one dependent feature, and 0 at the other dependent ones."""

    dependent: Mask
    flat: Floats  # directions in which no probability changes


def dependence(coordinates: Coordinates, among: Mask) -> Dependence:
    arrays = coordinates.arrays
    features, count = arrays.features, arrays.features.count
    if isinstance(features, Factored) and arrays.log_prior is None and among.all():
        # The outcomes are all alike, so the columns are dependent for each code or for none.
        pair = features.recoded(np.array([[0.0], [1.0]]))
        single = replace(arrays, features=pair)
        blur, codes = coordinates.blur[: features.width], features.coding.shape[1]
        found = _among(replace(coordinates, arrays=single, blur=blur), among[: features.width])
        return Dependence(np.tile(found.dependent, codes), np.kron(np.eye(codes), found.flat))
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
            if np.abs(spread).max() <= coordinates.noise(direction):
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
    return np.where(terms > 1e-14 * terms.max(), direction, 0)


def _spread(features: Features, direction: Floats, mass: Floats) -> Floats:
    return np.where(mass > 0, centred(features.scores(direction), mass), 0)
