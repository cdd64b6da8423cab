"""Enough rows of a tall table to estimate its Hessian."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from maxent_sym.problem.arrays import Cellwise, Factored, Features, Floats, Indices, pieces


@dataclass(frozen=True, eq=False)
class Sampler:
    """The more a row bends Ψ, the likelier it is, so rare columns and doubtful rows stay."""

    features: Features
    generosity: int = 1  # times the usual size

    @property
    def rows(self) -> int:
        """What is drawn from: the contexts, or the outcomes if there is only one context."""
        outcomes, contexts = self.features.shape
        return outcomes if contexts == 1 and isinstance(self.features, Cellwise) else contexts

    def size(self, unknowns: int) -> int | None:
        """None if the table is short, or of a kind that is not sampled."""
        features = self.features
        if self.rows < 4000 or self.rows * unknowns < 100_000:
            return None
        if isinstance(features, Cellwise):
            return self.generosity * max(2000, 35 * unknowns) if features.shape[1] == 1 else None
        is_dense = isinstance(features.columns, np.ndarray)
        return self.generosity * max(6000, 50 * unknowns) if is_dense else None

    def share(self, unknowns: int) -> float:
        return min(1, (self.size(unknowns) or self.rows) / self.rows)

    def draw(self, mass: Floats, unknowns: int) -> tuple[Features, Floats]:
        """The rows drawn, with their mass raised to stand for those that were not."""
        features, size = self.features, self.size(unknowns)
        if size is None:
            return features, mass
        if isinstance(features, Cellwise):
            drawn, chance = self._drawn(mass[:, 0] + 1e-4 / len(mass), size)
            return features.among(drawn), mass[drawn] / chance[:, None]
        stride = 1 if self._leverage is not None else max(1, self.rows // (3 * size))
        some = mass[:, ::stride]
        weights = some.sum(axis=0)
        doubt = 1.0001 * weights - np.einsum("yx,yx->x", some, some) / weights
        shares = doubt if self._leverage is None else doubt * self._leverage
        drawn, chance = self._drawn(shares, size)
        if 2 * len(drawn) > self.rows:  # too many to be worth a copy
            return features, mass
        return features.at(stride * drawn), some[:, drawn] * (stride / chance)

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

    def _drawn(self, shares: Floats, size: int) -> tuple[Indices, Floats]:
        """A seeded sample of at most about that size, and the chance that each of its rows had."""
        chance = np.fmin(shares * (size / shares.sum()), 1)
        drawn = np.flatnonzero(self._lots[: len(chance)] < chance)
        return drawn, chance[drawn]

    @cached_property
    def _lots(self) -> NDArray[np.float32]:
        return np.random.default_rng(0).random(self.rows, np.float32)
