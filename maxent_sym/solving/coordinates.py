"""Changes of variable that leave Ψ as it is and make it easier to climb."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from maxent_sym.problem.arrays import Arrays, Cellwise, Factored, Floats, Mask, dense, reach
from maxent_sym.solving.dual import EPSILON
from maxent_sym.solving.hessian.curvature import MATRIX_LIMIT

_DENSE_ENTRIES = 200_000  # a sparse matrix this small is quicker dense
_WHITENED_ENTRIES = 50_000_000
NOISE = 1e-13  # a mean this small beside its terms may be rounding
ROUNDING = 4e-15  # likewise a score, which has far fewer terms


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The problem in θ, where λ = (across ⊗ within) θ."""

    arrays: Arrays
    across: Floats  # outcomes' codes; [[1]] unless the features factor
    within: Floats  # a square matrix, or the diagonal of one
    blur: Floats  # the absolute rounding error that each feature brought along
    sizes: Floats  # max |f_i| in the problem as stated
    is_whitened: bool = False

    @classmethod
    def of(cls, arrays: Arrays, *, contrasts: bool = True) -> Self:
        """Only differences between outcomes matter, so `contrasts` drops one code in K."""
        features = arrays.features
        if isinstance(features, Factored) and _is_symmetric(arrays, features):
            across = _helmert(len(features.coding)) if contrasts else features.coding
            return cls._of_factored(arrays, features, across)._rescaled()
        cells = features.cellwise()
        if _is_small(cells.matrix.shape) or cells.matrix.size * 4 > np.prod(cells.matrix.shape):
            cells = cells.mapped(dense) if sparse.issparse(cells.matrix) else cells
        same, blur = np.ones(cells.count), np.zeros(cells.count)
        plain = cls(replace(arrays, features=cells), np.ones((1, 1)), same, blur, features.largest)
        return (plain if sparse.issparse(cells.matrix) else plain._from_zero())._rescaled()

    @classmethod
    def _of_factored(cls, arrays: Arrays, features: Factored, across: Floats) -> Self:
        sizes, features = features.largest, features.recoded(across)
        if not isinstance(features.columns, np.ndarray) and _is_small(features.columns.shape):
            features = replace(features, columns=dense(features.columns))
        targets = (across.T @ arrays.lower.reshape(len(across), -1)).ravel()
        penalty = arrays.penalty[: features.count]
        arrays = replace(arrays, features=features, lower=targets, upper=targets, penalty=penalty)
        plain = cls(arrays, across, np.ones(features.width), np.zeros(len(targets)), sizes)
        far = features.width <= MATRIX_LIMIT and _has_far_column(features)
        return plain._about_constant(features) if far else plain

    @property
    def units(self) -> Floats:
        """Each feature's largest absolute value, or 1 if that is 0."""
        largest = self.arrays.features.largest
        return np.where(largest > 0, largest, 1)

    def multipliers(self, theta: Floats) -> Floats:
        table = self.across @ theta.reshape(self.across.shape[1], len(self.within))
        return np.ravel(table * self.within if self.within.ndim == 1 else table @ self.within.T)

    def theta(self, multipliers: Floats) -> Floats:
        table = self.across.T @ multipliers.reshape(len(self.across), len(self.within))
        if self.within.ndim == 1:
            return np.ravel(table / self.within)
        return np.ravel(np.linalg.solve(self.within, table.T).T)

    def pulled(self, gradient: Floats) -> Floats:
        """A gradient in λ as one in θ."""
        table = self.across.T @ gradient.reshape(len(self.across), len(self.within))
        return np.ravel(table * self.within if self.within.ndim == 1 else table @ self.within)

    def on(self, support: Mask) -> Self:
        return replace(self, arrays=self.arrays.on(support))

    def of_columns(self) -> Self:
        """Of factored features: two outcomes, one of which has the columns as its features."""
        features, width = self.arrays.features, len(self.within)
        assert isinstance(features, Factored)
        arrays = Arrays.of(features.recoded(np.array([[0.0], [1.0]])))
        return replace(self, arrays=arrays, across=np.ones((1, 1)), blur=self.blur[:width])

    def noise(self, direction: Floats, share: float = NOISE) -> float:
        """How far from 0 rounding could put a score along the direction."""
        return float(np.abs(direction) @ (share * self.arrays.features.largest + 8 * self.blur))

    def whitened(self, mass: Floats) -> Self | None:
        """With features that are uncorrelated under `mass`; None if that takes too much memory."""
        features, width = self.arrays.features, len(self.within)
        rows = features.shape[1] * (features.shape[0] if isinstance(features, Cellwise) else 1)
        if self.is_whitened or not 0 < width <= MATRIX_LIMIT // 2:
            return None
        if rows * width > _WHITENED_ENTRIES:
            return None
        if isinstance(features, Factored):
            base, weights = self._about_constant(features), self.arrays.weights
            matrix = dense(base.arrays.features.design())  # type: ignore[union-attr]
        else:
            table = dense(features.matrix).reshape(*mass.shape, width)
            base = self._shifted(np.einsum("yx,yxi->xi", mass / mass.sum(axis=0), table))
            matrix, weights = base.arrays.features.cellwise().matrix, mass.ravel()
        arrays = base.arrays
        bounded = (arrays.lower != arrays.upper)[:width]
        change = _whitener(matrix * np.sqrt(weights)[:, None], arrays.penalty[:width], bounded)
        return base._changed(matrix, change, np.sqrt(weights @ matrix**2))

    def _from_zero(self) -> Self:
        """Each feature moved, in each context, until its range reaches 0."""
        features, allowed = self.arrays.features.cellwise(), self.arrays.allowed[:, :, None]
        table = features.matrix.reshape(*features.shape, features.count)
        where = {} if allowed.all() else {"where": allowed}
        few = table[:: len(table) // 200 | 1]  # usually enough to show that nothing need move
        if not where and (few.min(axis=0) <= 0).all() and (few.max(axis=0) >= 0).all():
            return self
        lowest = table.min(axis=0, initial=np.inf, **where)
        shift = np.clip(0, lowest, table.max(axis=0, initial=-np.inf, **where))
        return self._shifted(shift)

    def _shifted(self, shift: Floats) -> Self:
        arrays = self.arrays
        table = dense(arrays.features.cellwise().matrix).reshape(*arrays.shape, shift.shape[1])
        table = np.where(arrays.allowed[:, :, None], table - shift, 0)
        features = Cellwise(table.reshape(arrays.allowed.size, -1), len(table))
        blur, bounds = EPSILON * reach(shift), np.array([arrays.lower, arrays.upper])
        bounds -= arrays.weights @ shift
        lower, upper = np.where(np.abs(bounds) <= 4 * blur, 0, bounds)
        arrays = replace(arrays, features=features, lower=lower, upper=upper).retargeted()
        return replace(self, arrays=arrays, blur=self.blur + blur)

    def _about_constant(self, features: Factored) -> Self:
        """Columns such as dates, measured from their middle; a free constant takes up the rest."""
        if not features.constant or self.arrays.penalty[0]:
            return self
        columns = dense(features.columns)
        middle, within = np.median(columns, axis=0), np.eye(features.width)
        within[0, 1:] = -middle
        moved = Factored(columns - middle, features.coding, constant=True)
        arrays = replace(self.arrays, features=moved).retargeted()
        return replace(self, arrays=arrays, within=self._then(within))

    def _then(self, change: Floats) -> Floats:
        """`within` after one more change of variable, which may be just a diagonal."""
        if change.ndim == 1:
            return self.within * change
        return self.within[:, None] * change if self.within.ndim == 1 else self.within @ change

    def _rescaled(self) -> Self:
        """Extreme features brought near 1 by powers of two, so that their squares are floats."""
        arrays, width = self.arrays, len(self.within)
        size = np.maximum(arrays.features.largest, np.sqrt(arrays.penalty))[:width]
        power = np.frexp(size)[1]
        if np.abs(power).max(initial=0) < 100:
            return self
        scale = np.ldexp(1.0, -np.clip(power, -1000, 1000))
        stored = scale
        if isinstance(arrays.features, Factored) and arrays.features.constant:
            scale[0], stored = 1, scale[1:]
        matrix = sparse.diags_array(stored)
        if isinstance(arrays.features, Factored):
            old = arrays.features
            features: Cellwise | Factored = Factored(old.columns @ matrix, old.coding, old.constant)
        else:
            features = arrays.features.mapped(lambda cells: cells @ matrix)
        each = np.tile(scale, self.across.shape[1])
        penalty = np.where(arrays.penalty > 0, np.maximum(arrays.penalty * each * each, 1e-300), 0)
        lower, upper = arrays.lower * each, arrays.upper * each
        arrays = replace(arrays, features=features, lower=lower, upper=upper, penalty=penalty)
        return replace(self, arrays=arrays, within=self._then(scale), blur=self.blur * each)

    def _changed(self, matrix: Floats, change: Floats, sizes: Floats) -> Self:
        arrays, codes, width = self.arrays, self.across.shape[1], len(change)
        columns = matrix @ change
        blur = (self.blur[:width] + EPSILON * sizes) @ np.abs(change)
        empty = reach(columns) <= (ROUNDING * reach(matrix) + 8 * self.blur[:width]) @ np.abs(
            change
        )
        columns[:, empty] = 0
        if isinstance(arrays.features, Factored):
            arrays = replace(arrays, features=Factored(columns, arrays.features.coding))
        else:
            bounded = arrays.lower != arrays.upper
            offset = np.where(bounded, 0, arrays.lower) @ change
            lower, upper = (offset + np.where(bounded, b, 0) for b in (arrays.lower, arrays.upper))
            features = Cellwise(columns, arrays.shape[0])
            arrays = replace(arrays, features=features, lower=lower, upper=upper)
        penalty = np.tile(self.arrays.penalty[:width] @ change**2, codes)
        arrays = replace(arrays, penalty=penalty).retargeted()
        return replace(
            self,
            arrays=arrays,
            within=self._then(change),
            blur=np.tile(blur, codes),
            is_whitened=True,
        )


def _whitener(rows: Floats, penalty: Floats, bounded: Mask) -> Floats:
    """A change that decorrelates the columns, keeps the penalty diagonal and spares the bounds."""
    width = rows.shape[1]
    factor = np.asarray(np.linalg.qr(np.vstack([rows, np.zeros((width, width))]), mode="r"))
    free, soft = (penalty == 0) & ~bounded, (penalty > 0) & ~bounded
    change, norms = np.eye(width), np.linalg.norm(factor, axis=0)
    norms[norms == 0] = 1
    if free.any():
        left, sizes, right = np.linalg.svd(factor[:, free] / norms[free], full_matrices=False)
        real = sizes > NOISE
        block = right.T / norms[free, None] / np.where(real, sizes, 1)
        change[np.ix_(free, free)] = block
        change[np.ix_(free, ~free)] = -block[:, real] @ (left[:, real].T @ factor[:, ~free])
    if soft.any():
        change[:, soft] /= np.sqrt(penalty[soft])
        _, sizes, right = np.linalg.svd(factor @ change[:, soft], full_matrices=False)
        change[:, soft] = change[:, soft] @ right.T / np.hypot(sizes, 1)
    return change


def _is_symmetric(arrays: Arrays, features: Factored) -> bool:
    """Whether each outcome has its own weights, and all are treated alike."""
    outcomes = len(features.coding)
    if outcomes < 2 or not features.width or not np.array_equal(features.coding, np.eye(outcomes)):
        return False
    penalty = arrays.penalty.reshape(outcomes, -1)
    return arrays.from_data and bool((penalty == penalty[0]).all())


def _has_far_column(features: Factored) -> bool:
    """Whether some column varies, but by a tiny share of its size."""
    if not isinstance(features.columns, np.ndarray):
        return False
    few = features.columns[:: 1 + len(features.columns) // 20]
    narrow = 1e-4 * features.reach
    suspects = np.flatnonzero(np.abs(few).min(axis=0) > features.reach - narrow)
    return any(0 < np.ptp(features.columns[:, j]) < narrow[j] for j in suspects)


def _is_small(shape: tuple[int, int]) -> bool:
    return shape[0] * shape[1] <= _DENSE_ENTRIES


def _helmert(outcomes: int) -> Floats:
    """An orthonormal basis of the vectors that sum to 0."""
    k, y = np.arange(1, outcomes), np.arange(outcomes)[:, None]
    return np.asarray(((y < k) - k * (y == k)) / np.sqrt(k * (k + 1)))
