"""A problem in floating point: what the methods work on.

A table over the cells has shape (outcomes, contexts). That way round, a softmax over a few
outcomes runs along whole rows of memory.
"""

from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a two-dimensional NumPy array, or a SciPy CSR array

_ENTRIES_AT_ONCE = 1 << 17


def dense(matrix: Matrix) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


@dataclass(frozen=True, eq=False)
class Cellwise:
    """Any features: row `y * contexts + x` of the matrix holds f(x, y)."""

    matrix: Matrix
    outcomes: int

    @classmethod
    def by_context(cls, matrix: Matrix, outcomes: int) -> Self:
        """From a matrix whose row `x * outcomes + y` holds f(x, y)."""
        return cls(matrix[np.arange(matrix.shape[0]).reshape(-1, outcomes).T.ravel()], outcomes)

    @property
    def shape(self) -> tuple[int, int]:
        return self.outcomes, self.matrix.shape[0] // self.outcomes

    @property
    def count(self) -> int:
        return int(self.matrix.shape[1])

    def scores(self, multipliers: Floats) -> Floats:
        """Σ_i λ_i f_i(x, y) on every cell."""
        return np.asarray(self.matrix @ multipliers).reshape(self.shape)

    def totals(self, mass: Floats) -> Floats:
        """Σ_{x,y} mass(x, y) f_i(x, y) for every feature."""
        return np.asarray(mass.ravel() @ self.matrix)

    def at(self, contexts: Indices) -> Self:
        rows = np.arange(self.outcomes)[:, None] * self.shape[1] + contexts
        return replace(self, matrix=self.matrix[rows.ravel()])

    def cellwise(self) -> "Cellwise":
        return self


@dataclass(frozen=True, eq=False)
class Factored:
    """Features that are a column of the context times a column of the outcome.

    Feature `a * width + j` is `coding[y, a] * columns[x, j]`. With `constant`, a column of ones
    that is never stored comes first. `coding = eye(outcomes)` gives each outcome its own weights.
    """

    columns: Matrix
    coding: Floats
    constant: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.coding), self.columns.shape[0]

    @property
    def width(self) -> int:
        return int(self.columns.shape[1]) + self.constant

    @property
    def count(self) -> int:
        return int(self.coding.shape[1]) * self.width

    def scores(self, multipliers: Floats) -> Floats:
        weights = self.coding @ multipliers.reshape(self.coding.shape[1], self.width)
        scores = np.ascontiguousarray(weights[:, int(self.constant) :] @ self.columns.T)
        if self.constant:
            scores += weights[:, :1]
        return scores

    def totals(self, mass: Floats) -> Floats:
        totals = mass @ self.columns
        if self.constant:
            totals = np.column_stack([mass.sum(axis=1), totals])
        return np.asarray(self.coding.T @ totals).ravel()

    def at(self, contexts: Indices) -> Self:
        return replace(self, columns=self.columns[contexts])

    def design(self) -> Matrix:
        """The columns with the constant written out."""
        if not self.constant:
            return self.columns
        parts = [np.ones((self.shape[1], 1)), self.columns]
        return sparse.hstack(parts, "csr") if sparse.issparse(self.columns) else np.hstack(parts)

    def cellwise(self) -> Cellwise:
        product = sparse.kron(sparse.csr_array(self.coding), sparse.csr_array(self.design()), "csr")
        return Cellwise(sparse.csr_array(product), len(self.coding))


Features = Cellwise | Factored


@dataclass(frozen=True, eq=False)
class Arrays:
    """Maximise the entropy relative to q, subject to lower ≤ E f ≤ upper."""

    features: Features
    weights: Floats  # P̃(x), positive and summing to 1
    lower: Floats  # -inf where there is no bound; equal to `upper` for an equality
    upper: Floats
    penalty: Floats  # Ψ loses Σ penalty_i λ_i² / 2, so a Gaussian prior gives 1 / (N σ²)
    observed: Floats | None = None  # P̃(x, y)
    log_prior: Floats | None = None  # log q, with -inf on a forbidden cell
    from_data: bool = False  # every target is its feature's mean in the data

    @classmethod
    def of(
        cls,
        features: Features,
        *,
        counts: Floats | None = None,
        lower: Floats | None = None,
        upper: Floats | None = None,
        prior: Floats | None = None,
        sigma: float | Floats | None = None,
    ) -> Self:
        """`counts` and `prior` are (contexts, outcomes), and every context has been observed.

        Bounds that are absent or NaN stand for the mean in the data. `sigma` may be given for
        each feature, with inf for no penalty.
        """
        outcomes, contexts = features.shape
        unstated = np.full(features.count, np.nan)
        lower, upper = (unstated if bound is None else bound for bound in (lower, upper))
        from_data = counts is not None and bool(np.isnan(lower).all())
        size, observed, weights = 1.0, None, np.full(contexts, 1 / contexts)
        if counts is not None:
            size = float(counts.sum())
            observed = np.divide(counts.T, size, order="C")
            weights, means = observed.sum(axis=0), features.totals(observed)
            lower, upper = (np.where(np.isnan(bound), means, bound) for bound in (lower, upper))
        log_prior = None
        if prior is not None:
            with np.errstate(divide="ignore"):
                log_prior = np.log(np.broadcast_to(prior, (contexts, outcomes)).T, order="C")
        deviation = np.broadcast_to(np.inf if sigma is None else sigma, features.count)
        penalty = (1 / deviation) ** 2 / size
        return cls(features, weights, lower, upper, penalty, observed, log_prior, from_data)

    @property
    def allowed(self) -> Mask:
        """The cells that the prior does not forbid."""
        if self.log_prior is None:
            return np.ones(self.features.shape, dtype=bool)
        return self.log_prior > -np.inf

    def on(self, support: Mask) -> Self:
        """The same problem with every other cell forbidden."""
        log_prior = 0.0 if self.log_prior is None else self.log_prior
        return replace(self, log_prior=np.where(support, log_prior, -np.inf))


def distinct_rows(matrix: Matrix) -> tuple[Indices, Indices]:
    """`first` and `group` with `matrix[first][group] == matrix`, in order of first appearance."""
    rows, width = matrix.shape
    mixer = np.random.default_rng(0).uniform(1, 2, width)
    # Unlike BLAS, these two add up every row in the same order, so equal rows get equal keys.
    keys = matrix @ mixer if sparse.issparse(matrix) else np.einsum("ij,j->i", matrix, mixer)
    if np.diff(np.sort(keys)).all():
        return np.arange(rows), np.arange(rows)
    first, group = _groups(keys)
    if (strays := _unlike(matrix, first[group])).size:  # unequal rows that share a key
        seen: dict[bytes, int] = {}
        for row in strays:
            content = (dense(matrix[[row]]) + 0.0).tobytes()
            group[row] = len(first) + seen.setdefault(content, len(seen))
        first, group = _groups(group)
    return first, group


def count_table(group: Indices, outcome: Indices, outcomes: int, counts: Floats | None) -> Floats:
    """The (contexts, outcomes) table of observations numbered by context and by outcome."""
    contexts = int(group.max()) + 1
    table = np.bincount(outcome * contexts + group, counts, minlength=outcomes * contexts)
    return table.astype(float).reshape(outcomes, contexts).T


def _groups(keys: NDArray[Any]) -> tuple[Indices, Indices]:
    values, group = np.unique(keys, return_inverse=True)
    first = np.full(len(values), len(keys))
    np.minimum.at(first, group, np.arange(len(keys)))
    order = np.argsort(first)
    return first[order], np.argsort(order)[group]


def _unlike(matrix: Matrix, twin: Indices) -> Indices:
    """The rows that differ from their supposed twins."""
    rows = np.flatnonzero(twin != np.arange(len(twin)))
    pieces = 1 + matrix.size * len(rows) // (len(twin) * _ENTRIES_AT_ONCE)
    found = [rows[:0]]
    for piece in np.array_split(rows, pieces):
        differs = matrix[piece] != matrix[twin[piece]]
        if differs.sum():
            found.append(piece[differs.sum(axis=1) > 0])
    return np.concatenate(found)
