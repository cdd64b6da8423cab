"""Stand-ins for the inverse of -∇²Ψ, from the exact one to the cheapest, with their prices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.linalg import lapack

from maxent_sym.problem.arrays import Cellwise, Factored, Features, Floats, Mask
from maxent_sym.solving.dual import Dual, Point
from maxent_sym.solving.hessian.covariance import (
    FEW_OUTCOMES,
    Precision,
    covariance,
    grams,
    is_sparse,
    spread,
    stored,
)
from maxent_sym.solving.hessian.diagonal import Diagonal, Inverse
from maxent_sym.solving.hessian.sample import Sampler

MATRIX_LIMIT = 4000  # features; past this no features × features matrix is ever made
_CHEAP = 80e-6  # seconds: a Hessian below this is not worth approximating


@dataclass(frozen=True, eq=False)
class Curvature:
    """Prices are rough seconds on one core. They depend on sizes alone, never on a clock."""

    dual: Dual
    generosity: int = 1  # times the usual size of a sample

    @property
    def features(self) -> Features:
        return self.dual.arrays.features

    @cached_property
    def evaluation_price(self) -> float:
        codes = self.features.coding.shape[1] if isinstance(self.features, Factored) else 1
        cells = self.features.shape[0] * self.features.shape[1]
        entries = int(stored(self.features).size)
        each = 2 + 0.5 * codes if is_sparse(self.features) else 0.35 + 0.05 * codes
        return 70e-6 + 1e-9 * (entries * each + 4 * cells + 20 * self.features.count)

    @cached_property
    def matrix_price(self) -> float:
        count, (outcomes, contexts) = int(self._movable.sum()), self.features.shape
        if count > MATRIX_LIMIT:
            return np.inf
        rows = contexts * (outcomes if isinstance(self.features, Cellwise) else 1)
        share = self._sampler.share(count)
        if is_sparse(self.features):
            pairs = outcomes**2 / 2 if isinstance(self.features, Factored) else 2
            products = pairs * (3e5 + 5 * share * int(stored(self.features).size) ** 2 / rows)
        elif isinstance(self.features, Factored) and outcomes <= FEW_OUTCOMES:
            width = count // self.features.coding.shape[1]
            pairs = outcomes * (outcomes - 1) // 2
            products = share * rows * _grams_price(pairs, width) + 4e3 * min(pairs, width)
        else:
            products = share * rows * count * (2 + count / 200)
        return 1e-9 * (products + count**2 * (5 + count / 200))

    @cached_property
    def blocks_price(self) -> float:
        features = self.features
        if isinstance(features, Cellwise) or features.shape[0] <= 2 or is_sparse(features):
            return np.inf
        (outcomes, contexts), width = features.shape, features.width
        rows = contexts * self._sampler.share(width)
        factors = outcomes * (width**2 * (8 + width / 50) + 4e4)
        price = rows * _grams_price(outcomes, width) + factors
        return 1e-9 * price if outcomes * width**2 < 2 * MATRIX_LIMIT**2 else np.inf

    @cached_property
    def is_cheap(self) -> bool:
        return self.matrix_price < _CHEAP

    def affordable(self, point: Point) -> Inverse:
        """The best of the three that takes no more than about a second."""
        if self.matrix_price < 1:
            return self.matrix(point)
        return self.blocks(point) if self.blocks_price < 1 else self.diagonal(point)

    def matrix(self, point: Point) -> Inverse:
        """The whole Hessian: on a sample if the table is tall, in single precision if that does."""
        movable, floor = self._movable, self._floor(point)
        features, mass = self._sampler.draw(point.mass, int(np.count_nonzero(movable)))
        features = features.only(movable)
        hessians: dict[Precision, Floats] = {}
        factors: dict[bytes, Floats] = {}  # for the last few sets of free multipliers

        def hessian(precision: Precision, free: Mask) -> Floats:
            if precision not in hessians:
                matrix = hessians[precision] = covariance(features, mass, precision)
                matrix.flat[:: len(matrix) + 1] += self.dual.arrays.penalty[movable]
            kept = free[movable]
            return hessians[precision][... if kept.all() else np.ix_(kept, kept)]

        def inverse(gradient: Floats, free: Mask) -> Floats:
            direction, moving = np.zeros(len(gradient)), gradient[free]
            if len(moving):
                if (key := free.tobytes()) not in factors:
                    if len(factors) > 3:
                        factors.clear()
                    factors[key] = self._factor(partial(hessian, free=free), floor[free])
                direction[free] = lapack.dpotrs(factors[key], moving, lower=1)[0]
            return direction

        return inverse

    def blocks(self, point: Point) -> Inverse:
        """One block for each outcome, as if the outcomes did not compete."""
        assert isinstance(self.features, Factored)
        coding, width = self.features.coding, self.features.width
        features, mass = self._sampler.draw(point.mass, width)
        assert isinstance(features, Factored)
        weights = spread(mass) if point.multipliers.any() else spread(mass)[:1]
        penalty, floor = np.diag(self.dual.arrays.penalty[:width]), self._floor(point)[:width]
        hessians = lru_cache(2)(lambda precision: grams(features, weights, precision) + penalty)
        factors = [
            self._factor(lambda p, k=k: hessians(p)[k], floor)  # type: ignore[misc]
            for k in range(len(weights))
        ]
        roots = np.array([lapack.dtrtri(np.tril(factor), lower=1)[0] for factor in factors])

        def inverse(gradient: Floats, free: Mask) -> Floats:
            by_outcome = (coding @ gradient.reshape(-1, width))[:, :, None]
            solved = roots.transpose(0, 2, 1) @ (roots @ by_outcome)
            return np.asarray((coding.T @ solved[:, :, 0]).ravel() * free)

        return inverse

    def diagonal(self, point: Point, precision: Precision = np.float64) -> Inverse:
        return self._diagonal.inverse(point.mass, self._floor(point), precision)

    @cached_property
    def _diagonal(self) -> Diagonal:
        return Diagonal(self.features, self.dual.arrays.penalty, self.dual.arrays.weights)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self.features, self.generosity)

    @cached_property
    def _movable(self) -> Mask:
        """The multipliers that are not fixed; if the features factor, whole columns of them."""
        features, fixed = self.features, self.dual.fixed
        if fixed is None:
            return np.ones(features.count, bool)
        codes = features.coding.shape[1] if isinstance(features, Factored) else 1
        return np.tile(~fixed.reshape(codes, -1).all(axis=0), codes)

    @cached_property
    def suits_single(self) -> bool:
        largest = self.features.largest
        return not self.is_cheap and bool(((largest == 0) | (abs(np.log10(largest)) < 6)).all())

    def _floor(self, point: Point) -> Floats:
        """Curvature that rounding alone could produce."""
        return 1e-15 * point.means**2 + self._least

    @cached_property
    def _least(self) -> Floats:
        largest = self.features.largest
        return np.where(largest > 0, 1e-36 * largest**2, self.dual.arrays.penalty == 0)

    def _factor(self, hessian: Callable[[Precision], Floats], floor: Floats) -> Floats:
        """The Cholesky factor, with as little added to the diagonal as it takes."""
        if self.suits_single:
            matrix = hessian(np.float32)
            factor, failed = _cholesky(matrix, floor)
            if not failed and (factor.diagonal() ** 2 > 1e-5 * matrix.diagonal()).all():
                return factor
        matrix = hessian(np.float64)
        ridge = 1e-14 * np.abs(matrix.diagonal()) + floor
        for _ in range(25):
            factor, failed = _cholesky(matrix, ridge)
            if not failed:
                break
            ridge *= 100
        return factor


def _grams_price(number: int, width: int) -> float:
    """Nanoseconds a row."""
    return width * (1 + number * (0.6 + width / 120))


def _cholesky(matrix: Floats, ridge: Floats) -> tuple[Floats, int]:
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += ridge
    return lapack.dpotrf(shifted.T, lower=1, overwrite_a=1, clean=0)
