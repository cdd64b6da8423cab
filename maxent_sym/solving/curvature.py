"""Stand-ins for the inverse of -∇²Ψ, from the exact one to the cheapest, with their prices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from maxent_sym.problem.arrays import Cellwise, Factored, Features, Floats, Indices, Mask, pieces
from maxent_sym.solving.covariance import Precision, covariance, grams, is_sparse
from maxent_sym.solving.dual import Dual, Point

Inverse = Callable[[Floats, Mask], Floats]  # (gradient, free multipliers) -> direction

MATRIX_LIMIT = 4000  # features; past this no features × features matrix is ever made
_CHEAP = 400e-6  # seconds: a Hessian below this is not worth approximating
_ROWS_PER_FEATURE = 30


@dataclass(frozen=True, eq=False)
class Curvature:
    """Prices are rough seconds on one core. They depend on sizes alone, never on a clock."""

    dual: Dual

    @property
    def features(self) -> Features:
        return self.dual.arrays.features

    @cached_property
    def evaluation_price(self) -> float:
        codes = self.features.coding.shape[1] if isinstance(self.features, Factored) else 1
        cells = self.features.shape[0] * self.features.shape[1]
        entries = _stored(self.features)
        return 50e-6 + 1e-9 * (entries * (0.8 + 0.15 * codes) + 8 * cells + 4 * self.features.count)

    @cached_property
    def matrix_price(self) -> float:
        count, (outcomes, contexts) = self.features.count, self.features.shape
        if count > MATRIX_LIMIT:
            return np.inf
        rows = contexts * (outcomes if isinstance(self.features, Cellwise) else 1)
        share = min(1, self._sample_size(count) / contexts)
        if is_sparse(self.features):
            pairs = outcomes**2 / 2 if isinstance(self.features, Factored) else 2
            products = pairs * (3e5 + 5 * share * _stored(self.features) ** 2 / rows)
        else:
            products = share * rows * count * (1.5 + count / 100)
        return 1e-9 * (products + count**2 * (8 + count / 150))

    @cached_property
    def blocks_price(self) -> float:
        features = self.features
        if isinstance(features, Cellwise) or features.shape[0] <= 2 or is_sparse(features):
            return np.inf
        (outcomes, contexts), width = features.shape, features.width
        rows = min(contexts, self._sample_size(width))
        price = rows * width * (1 + width / 100) + width**2 * (8 + width / 50) + 4e4
        return 1e-9 * outcomes * price if outcomes * width**2 < 2 * MATRIX_LIMIT**2 else np.inf

    @property
    def is_cheap(self) -> bool:
        return self.matrix_price < _CHEAP

    def affordable(self, point: Point) -> Inverse:
        """The best of the three that takes no more than about a second."""
        if self.matrix_price < 1:
            return self.matrix(point)
        return self.blocks(point) if self.blocks_price < 1 else self.diagonal(point)

    def matrix(self, point: Point) -> Inverse:
        """The whole Hessian: on a sample if the table is tall, in single precision if that does."""
        features, mass = self._sampled(point, self.features.count)

        @lru_cache(2)
        def hessian(precision: Precision) -> Floats:
            matrix = covariance(features, mass, precision)
            matrix.flat[:: len(matrix) + 1] += self.dual.arrays.penalty
            return matrix

        @lru_cache(4)
        def factor(chosen: bytes) -> Floats:
            free = np.frombuffer(chosen, bool)
            block = np.ix_(free, free) if not free.all() else ...
            return self._factor(lambda p: hessian(p)[block], self._floor(point)[free])

        def inverse(gradient: Floats, free: Mask) -> Floats:
            direction = np.zeros(len(gradient))
            if free.any():
                direction[free] = _solved(factor(free.tobytes()), gradient[free])
            return direction

        return inverse

    def blocks(self, point: Point) -> Inverse:
        """One block for each outcome, as if the outcomes did not compete."""
        assert isinstance(self.features, Factored)
        coding, width = self.features.coding, self.features.width
        features, mass = self._sampled(point, width)
        assert isinstance(features, Factored)
        spread = _spread(mass) if point.multipliers.any() else _spread(mass)[:1]
        penalty, floor = np.diag(self.dual.arrays.penalty[:width]), self._floor(point)[:width]
        hessians = lru_cache(2)(lambda precision: grams(features, spread, precision) + penalty)
        factors = [
            self._factor(lambda p, k=k: hessians(p)[k], floor)  # type: ignore[misc]
            for k in range(len(spread))
        ]
        roots = np.array([lapack.dtrtri(np.tril(factor), lower=1)[0] for factor in factors])

        def inverse(gradient: Floats, free: Mask) -> Floats:
            by_outcome = (coding @ gradient.reshape(-1, width))[:, :, None]
            solved = roots.transpose(0, 2, 1) @ (roots @ by_outcome)
            return np.asarray((coding.T @ solved[:, :, 0]).ravel() * free)

        return inverse

    def diagonal(self, point: Point, precision: Precision = np.float64) -> Inverse:
        """The diagonal alone, taken outcome by outcome when the features factor."""
        features, penalty = self.features, self.dual.arrays.penalty
        coding = features.coding if isinstance(features, Factored) else np.ones((1, 1))
        width = features.count // coding.shape[1]
        diagonal = self._squares.totals(_spread(point.mass)).reshape(-1, width)
        diagonal += penalty[:width] + self._floor(point)[:width]
        scale, coding = (1 / diagonal).astype(precision), coding.astype(precision)

        def inverse(gradient: Floats, free: Mask) -> Floats:
            by_outcome = np.dot(coding, gradient.reshape(-1, width))
            by_outcome *= scale
            direction = np.dot(coding.T, by_outcome).ravel()
            return np.asarray(direction if free.all() else direction * free)

        return inverse

    def sample(self, point: Point, unknowns: int) -> tuple[Indices, Floats] | None:
        """Enough contexts to estimate that many weights, and the chance that each was drawn.

        A context is the likelier the more it bends Ψ, so rare columns and doubtful rows stay.
        """
        size, weights = self._sample_size(unknowns), self.dual.arrays.weights
        if 2 * size > len(weights):
            return None
        doubt = weights - np.einsum("yx,yx->x", point.mass, point.mass) / weights
        share = np.maximum(doubt, 1e-4 * weights) * self._leverage
        chance = np.minimum(1, share * (size / share.sum()))
        drawn = np.flatnonzero(np.diff(np.floor(np.cumsum(chance)), prepend=0))
        return drawn, chance[drawn]

    def _sampled(self, point: Point, unknowns: int) -> tuple[Features, Floats]:
        if (sample := self.sample(point, unknowns)) is None:
            return self.features, point.mass
        return self.features.at(sample[0]), point.mass[:, sample[0]] / sample[1]

    def _sample_size(self, unknowns: int) -> int:
        if isinstance(self.features, Cellwise) or sparse.issparse(self.features.columns):
            return self.features.shape[1]
        return max(4000, _ROWS_PER_FEATURE * unknowns)

    @cached_property
    def _leverage(self) -> Floats:
        """Each context's squared length, with the columns scaled to equal mean square."""
        assert isinstance(self.features, Factored)
        columns = self.features.columns
        squares = np.einsum("xj,xj->j", columns, columns) / len(columns)
        scale = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
        lengths = [np.square(columns[run]) @ scale for run in pieces(*columns.shape)]
        return 1 + np.nan_to_num(np.concatenate(lengths))

    @cached_property
    def _squares(self) -> Features:
        squares = self.features.mapped(lambda matrix: matrix**2)
        return (
            squares.recoded(np.eye(squares.shape[0])) if isinstance(squares, Factored) else squares
        )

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


def _cholesky(matrix: Floats, ridge: Floats) -> tuple[Floats, int]:
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += ridge
    return lapack.dpotrf(shifted.T, lower=1, overwrite_a=1, clean=0)


def _solved(factor: Floats, gradient: Floats) -> Floats:
    return lapack.dpotrs(factor, gradient, lower=1)[0]


def _spread(mass: Floats) -> Floats:
    """P̃ P (1 - P), scaled so that it is the exact curvature at the uniform distribution."""
    return np.asarray(mass * (1 - mass / mass.sum(axis=0)) * (len(mass) / max(1, len(mass) - 1)))


def _stored(features: Features) -> int:
    return int((features.matrix if isinstance(features, Cellwise) else features.columns).size)
