"""A problem in floating point: what the methods work on.

A table over the cells has shape (outcomes, contexts). That way round, a softmax over a few
outcomes runs along whole rows of memory.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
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


def reach(matrix: Matrix) -> Floats:
    """The largest absolute value in each column."""
    largest = np.zeros(matrix.shape[1])
    if sparse.issparse(matrix):
        np.maximum.at(largest, matrix.indices, np.abs(matrix.data))
        return largest
    for rows in pieces(*matrix.shape):
        np.maximum(largest, np.abs(matrix[rows].T, order="C").max(axis=1), out=largest)
    return largest


def pieces(rows: int, width: int) -> list[slice]:
    """The rows in runs that fit in the processor's cache."""
    step = max(256, _ENTRIES_AT_ONCE // max(1, width))
    return [slice(start, start + step) for start in range(0, rows, step)]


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

    @cached_property
    def largest(self) -> Floats:
        """max |f_i| for every feature."""
        return reach(self.matrix)

    def only(self, chosen: Mask) -> Self:
        return self if chosen.all() else replace(self, matrix=self.matrix[:, chosen])

    def mapped(self, function: Callable[[Matrix], Matrix]) -> Self:
        return replace(self, matrix=function(self.matrix))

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
    _reach: list[Floats] = field(default_factory=list, repr=False)  # found once for all codings

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.coding), self.columns.shape[0]

    @property
    def width(self) -> int:
        return int(self.columns.shape[1]) + self.constant

    @property
    def count(self) -> int:
        return int(self.coding.shape[1]) * self.width

    @property
    def largest(self) -> Floats:
        if not self._reach:
            self._reach.append(np.append(np.ones(int(self.constant)), reach(self.columns)))
        return np.outer(np.abs(self.coding).max(axis=0), self._reach[0]).ravel()

    def scores(self, multipliers: Floats) -> Floats:
        weights = multipliers.reshape(self.coding.shape[1], self.width)
        inner = weights[:, int(self.constant) :] @ self.columns.T
        if self.constant:
            inner += weights[:, :1]
        return np.asarray(np.dot(self.coding, inner))

    def totals(self, mass: Floats) -> Floats:
        # SciPy wants the dense factor of a sparse product laid out by context.
        by_context = sparse.issparse(self.columns)
        inner = (mass.T @ self.coding).T if by_context else self.coding.T @ mass
        totals = np.empty((len(inner), self.width), mass.dtype)
        totals[:, int(self.constant) :] = inner @ self.columns
        if self.constant:
            totals[:, 0] = mass.sum(axis=1) @ self.coding
        return totals.ravel()

    def recoded(self, coding: Floats) -> Self:
        """The same columns times other functions of the outcome."""
        return type(self)(self.columns, coding, self.constant, self._reach)

    def at(self, contexts: Indices) -> Self:
        return type(self)(self.columns[contexts], self.coding, self.constant)

    def only(self, chosen: Mask) -> "Features":
        table = chosen.reshape(-1, self.width)
        if chosen.all():
            return self
        if not (table == table[0]).all():
            return self.cellwise().only(chosen)
        columns = self.columns[:, table[0, int(self.constant) :]]
        return Factored(columns, self.coding, self.constant and bool(table[0, 0]))

    def mapped(self, function: Callable[[Matrix], Matrix]) -> Self:
        """The features after an entrywise function that keeps products, such as `abs`."""
        return type(self)(function(self.columns), function(self.coding), self.constant)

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
    def shape(self) -> tuple[int, int]:
        return self.features.shape

    @property
    def allowed(self) -> Mask:
        """The cells that the prior does not forbid."""
        if self.log_prior is None:
            return np.ones(self.shape, dtype=bool)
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
    found = [rows[:0]]
    for run in pieces(len(rows), matrix.size // len(twin)):
        piece = rows[run]
        differs = matrix[piece] != matrix[twin[piece]]
        if differs.sum():
            found.append(piece[differs.sum(axis=1) > 0])
    return np.concatenate(found)
