"""The diagonal of the Hessian, for features too many for anything better."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maxent_sym.problem.arrays import Cellwise, Factored, Features, Floats, Mask, pieces
from maxent_sym.solving.hessian.covariance import Precision, is_sparse, spread, stored

Inverse = Callable[[Floats, Mask], Floats]  # (gradient, free multipliers) -> direction


@dataclass(frozen=True, eq=False)
class Diagonal:
    features: Features
    penalty: Floats
    weights: Floats  # P̃(x)

    def inverse(self, mass: Floats, floor: Floats, precision: Precision) -> Inverse:
        sums, squares = self._moments(spread(mass))
        if isinstance(self.features, Factored):
            return self._about_means(self.features, sums, squares, floor, precision)
        scale = 1 / (squares + self.penalty + floor)
        return lambda gradient, free: (gradient * scale * free).astype(precision)

    def _about_means(
        self, features: Factored, sums: Floats, squares: Floats, floor: Floats, precision: Precision
    ) -> Inverse:
        """Outcome by outcome, as if each column were centred: that halves the steps on text."""
        width, first = features.width, int(features.constant)
        sums, squares = sums.reshape(-1, width), squares.reshape(-1, width)
        coding = (features.coding if len(sums) > 1 else np.ones((1, 1))).astype(precision)
        centres = first * sums / np.maximum(sums[:, :1] + self.penalty[0], 1e-30)
        centres[:, 0] = 0
        variances = np.maximum(squares - centres * sums, 1e-6 * squares)
        if width > features.shape[1] and self.penalty[-1] and not is_sparse(features):
            # Equal scales keep every step in the span of the rows, where the optimum lies.
            variances[:, first:] = variances[:, first:].mean()
        scale = (1 / (variances + self.penalty[:width] + floor[:width])).astype(precision)
        centres = centres.astype(precision)

        def inverse(gradient: Floats, free: Mask) -> Floats:
            by_outcome = np.dot(coding, gradient.reshape(-1, width))
            by_outcome -= centres * by_outcome[:, :1]
            by_outcome *= scale
            by_outcome[:, 0] -= np.vecdot(centres, by_outcome)
            direction = np.dot(coding.T, by_outcome).ravel()
            return np.asarray(direction if free.all() else direction * free)

        return inverse

    def _moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """Σ weights × f and Σ weights × f²."""
        features = self._by_outcome
        if isinstance(features, Factored) and isinstance(features.columns, np.ndarray):
            # A full column has much the same moments under any weights, which saves two passes.
            totals = weights.sum(axis=1) @ features.coding
            sums, squares = (np.outer(totals, row).ravel() for row in self._column_moments)
            return sums, squares
        sums = features.totals(weights)
        return sums, sums if self._squares is None else self._squares.totals(weights)

    @cached_property
    def _column_moments(self) -> Floats:
        assert isinstance(self.features, Factored)
        columns, first = self.features.columns, int(self.features.constant)
        moments = np.zeros((2, self.features.width))
        for run in pieces(*columns.shape):
            moments[0, first:] += self.weights[run] @ columns[run]
            moments[1, first:] += self.weights[run] @ np.square(columns[run])
        moments[:, :first] = 1
        return moments

    @cached_property
    def _squares(self) -> Features | None:
        """None for indicators, which are their own squares."""
        entries = stored(self.features)
        if not isinstance(entries, np.ndarray) and (entries.data == 1).all():
            return None
        return self._by_outcome.mapped(lambda matrix: matrix**2)

    @cached_property
    def _by_outcome(self) -> Features:
        """With a single code there are two outcomes, and their curvature is the same."""
        if isinstance(self.features, Cellwise):
            return self.features
        outcomes, codes = self.features.coding.shape
        return self.features.recoded(np.eye(outcomes, outcomes if codes > 1 else 1))
