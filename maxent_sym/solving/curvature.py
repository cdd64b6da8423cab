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
_CHEAP = 50e-6  # seconds: a Hessian below this is not worth approximating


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
        entries = _stored(self.features)
        each = 2 + 0.5 * codes if is_sparse(self.features) else 0.35 + 0.05 * codes
        return 70e-6 + 1e-9 * (entries * each + 4 * cells + 20 * self.features.count)

    @cached_property
    def matrix_price(self) -> float:
        count, (outcomes, contexts) = int(self._movable.sum()), self.features.shape
        if count > MATRIX_LIMIT:
            return np.inf
        rows = contexts * (outcomes if isinstance(self.features, Cellwise) else 1)
        share = min(1, self._sample_size(count) / self._rows)
        if is_sparse(self.features):
            pairs = outcomes**2 / 2 if isinstance(self.features, Factored) else 2
            products = pairs * (3e5 + 5 * share * _stored(self.features) ** 2 / rows)
        else:
            products = share * rows * count * (3 + count / 200)
        return 1e-9 * (products + count**2 * (5 + count / 200))

    @cached_property
    def blocks_price(self) -> float:
        features = self.features
        if isinstance(features, Cellwise) or features.shape[0] <= 2 or is_sparse(features):
            return np.inf
        (outcomes, contexts), width = features.shape, features.width
        rows = min(contexts, self._sample_size(width))
        price = rows * width * (1.5 + width / 200) + width**2 * (8 + width / 50) + 4e4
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
        movable = self._movable
        features, mass = self._sampled(point, int(movable.sum()))
        features = features.only(movable)
        floor = self._floor(point)

        @lru_cache(2)
        def hessian(precision: Precision) -> Floats:
            matrix = covariance(features, mass, precision)
            matrix.flat[:: len(matrix) + 1] += self.dual.arrays.penalty[movable]
            return matrix

        @lru_cache(4)
        def factor(chosen: bytes) -> Floats:
            free = np.frombuffer(chosen, bool)
            block = ... if free[movable].all() else np.ix_(free[movable], free[movable])
            return self._factor(lambda p: hessian(p)[block], floor[free])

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
        """The diagonal alone: outcome by outcome, and about the columns' means, if they factor."""
        features, penalty = self.features, self.dual.arrays.penalty
        spread = _spread(point.mass)
        if isinstance(features, Cellwise):
            scale = 1 / (self._moments(spread)[1] + penalty + self._floor(point))
            return lambda gradient, free: (gradient * scale * free).astype(precision)
        width, coding = features.width, features.coding.astype(precision)
        coding = coding if len(coding) > 2 or coding.shape[1] > 1 else np.ones((1, 1), precision)
        sums, squares = (moment.reshape(-1, width) for moment in self._moments(spread))
        centres = sums / np.maximum(sums[:, :1] + penalty[0], 1e-30) * features.constant
        centres[:, 0] = 0
        variances = np.maximum(squares - centres * sums, 1e-6 * squares)
        if width > features.shape[1] and penalty[-1] and not is_sparse(features):
            # Equal scales keep every step in the span of the rows, where the optimum lies.
            variances[:, int(features.constant) :] = variances[:, int(features.constant) :].mean()
        scale = (1 / (variances + penalty[:width] + self._floor(point)[:width])).astype(precision)
        centres = centres.astype(precision)

        def inverse(gradient: Floats, free: Mask) -> Floats:
            by_outcome = np.dot(coding, gradient.reshape(-1, width))
            by_outcome -= centres * by_outcome[:, :1]
            by_outcome *= scale
            by_outcome[:, 0] -= np.vecdot(centres, by_outcome)
            direction = np.dot(coding.T, by_outcome).ravel()
            return np.asarray(direction if free.all() else direction * free)

        return inverse

    def _sampled(self, point: Point, unknowns: int) -> tuple[Features, Floats]:
        """Enough rows to estimate that many weights: the more one bends Ψ, the likelier it is."""
        features, mass, size = self.features, point.mass, self._sample_size(unknowns)
        if 2 * size > self._rows:
            return features, mass
        if isinstance(features, Cellwise):
            drawn, chance = _drawn(mass[:, 0] + 1e-4 / len(mass), size)
            return features.among(drawn), mass[drawn] / chance[:, None]
        stride = 1 if self._leverage is not None else max(1, self._rows // (3 * size))
        mass, weights = mass[:, ::stride], self.dual.arrays.weights[::stride]
        doubt = 1.0001 * weights - np.einsum("yx,yx->x", mass, mass) / weights
        drawn, chance = _drawn(doubt if self._leverage is None else doubt * self._leverage, size)
        return features.at(stride * drawn), mass[:, drawn] * (stride / chance)

    @cached_property
    def _movable(self) -> Mask:
        """The multipliers that are not fixed; if the features factor, whole columns of them."""
        features, fixed = self.features, self.dual.fixed
        if fixed is None:
            return np.ones(features.count, bool)
        codes = features.coding.shape[1] if isinstance(features, Factored) else 1
        return np.tile(~fixed.reshape(codes, -1).all(axis=0), codes)

    @property
    def _rows(self) -> int:
        """What a sample is drawn from: the contexts, or the outcomes if there is only one."""
        outcomes, contexts = self.features.shape
        return outcomes if contexts == 1 and isinstance(self.features, Cellwise) else contexts

    def _sample_size(self, unknowns: int) -> int:
        features = self.features
        if isinstance(features, Cellwise):
            return (
                self.generosity * max(2000, 35 * unknowns) if features.shape[1] == 1 else self._rows
            )
        return (
            self._rows
            if sparse.issparse(features.columns)
            else self.generosity * max(6000, 50 * unknowns)
        )

    @cached_property
    def _leverage(self) -> Floats | None:
        """Each context's squared length in the spiky columns, which a plain sample could miss."""
        assert isinstance(self.features, Factored)
        columns, largest = self.features.columns, self.features.reach
        few = columns[:: 1 + len(columns) // 500]
        spiky = np.flatnonzero(largest**2 > 100 * np.einsum("xj,xj->j", few, few) / len(few))
        if not spiky.size:
            return None
        runs = pieces(*columns.shape)
        squares = sum(np.square(columns[run, spiky]).sum(axis=0) for run in runs)
        lengths = [np.square(columns[run, spiky]) @ (len(columns) / squares) for run in runs]
        return np.asarray(columns.shape[1] + np.concatenate(lengths))

    def _moments(self, spread: Floats) -> tuple[Floats, Floats]:
        """Σ spread × f and Σ spread × f²; for factored features, outcome by outcome."""
        features = self._by_outcome
        if isinstance(features, Factored) and isinstance(features.columns, np.ndarray):
            runs = pieces(*features.columns.shape)
            coded = features.coding.T @ spread
            squares = sum(coded[:, run] @ np.square(features.columns[run]) for run in runs)
            ones = coded.sum(axis=1, keepdims=True)[:, : int(features.constant)]
            return features.totals(spread), np.hstack([ones, squares]).ravel()
        sums = features.totals(spread)
        return sums, sums if self._squares is None else self._squares.totals(spread)

    @cached_property
    def _squares(self) -> Features | None:
        """None for indicators, which are their own squares."""
        features = self._by_outcome
        entries = features.matrix if isinstance(features, Cellwise) else features.columns
        if not isinstance(entries, np.ndarray) and (entries.data == 1).all():
            return None
        return features.mapped(lambda matrix: matrix**2)

    @cached_property
    def _by_outcome(self) -> Features:
        """With two outcomes, both have the same curvature, and one stands for both."""
        if isinstance(self.features, Cellwise):
            return self.features
        outcomes = self.features.shape[0]
        return self.features.recoded(np.eye(outcomes, 1 if outcomes == 2 else outcomes))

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


def _drawn(shares: Floats, size: int) -> tuple[Indices, Floats]:
    """A seeded sample of about that size, and the chance that each of its rows had."""
    chance = np.minimum(shares * (size / shares.sum()), 1)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    return drawn, chance[drawn]


def _cholesky(matrix: Floats, ridge: Floats) -> tuple[Floats, int]:
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += ridge
    return lapack.dpotrf(shifted.T, lower=1, overwrite_a=1, clean=0)


def _solved(factor: Floats, gradient: Floats) -> Floats:
    return np.asarray(lapack.dpotrs(factor, gradient, lower=1)[0])


def _spread(mass: Floats) -> Floats:
    """P̃ P (1 - P), scaled so that it is the exact curvature at the uniform distribution."""
    return np.asarray(mass * (1 - mass / mass.sum(axis=0)) * (len(mass) / max(1, len(mass) - 1)))


def _stored(features: Features) -> int:
    return int((features.matrix if isinstance(features, Cellwise) else features.columns).size)
