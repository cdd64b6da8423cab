"""A problem in floating point: what the methods work on.

A table over the cells has shape (outcomes, contexts). That way round, a softmax over a few
outcomes runs along whole rows of memory.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a two-dimensional NumPy array, or a SciPy CSR array
Change = Callable[[Floats, slice], None]  # rewrites the scores of a run of contexts in place

_ENTRIES_AT_ONCE = 1 << 17


def dense(matrix: Matrix) -> Floats:
    is_sparse: bool = sparse.issparse(matrix)
    return np.asarray(matrix.toarray() if is_sparse else matrix)


def reach(matrix: Matrix) -> Floats:
    """The largest absolute value in each column."""
    largest = np.zeros(matrix.shape[1])
    if not isinstance(matrix, np.ndarray):
        np.maximum.at(largest, matrix.indices, np.abs(matrix.data))
        return largest
    if matrix.size < 4096:
        return np.asarray(np.abs(matrix).max(axis=0, initial=0))
    if not matrix.flags.c_contiguous:
        return np.asarray(np.maximum(matrix.max(axis=0), -matrix.min(axis=0)))
    # NumPy pays for every row, so short rows are first laid side by side.
    abreast = 1 + 1024 // len(largest)
    whole = len(matrix) - len(matrix) % abreast
    wide = matrix[:whole].reshape(-1, abreast * len(largest))
    ends = [end(wide[run], axis=0) for run in pieces(*wide.shape) for end in (np.min, np.max)]
    np.abs(np.concatenate([*ends, matrix[whole:].ravel()])).reshape(-1, len(largest)).max(
        0, out=largest
    )
    return largest


def pieces(rows: int, width: int) -> list[slice]:
    """The rows in runs that fit in the processor's cache."""
    step = max(64, _ENTRIES_AT_ONCE // max(1, width))
    return [slice(start, start + step) for start in range(0, rows, step)]


@dataclass(frozen=True, eq=False)
class Cellwise:
    """Any features: row `y * contexts + x` of the matrix holds f(x, y)."""

    matrix: Matrix
    outcomes: int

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

    def through(self, multipliers: Floats, change: Change) -> tuple[Floats, Floats]:
        """The scores after `change`, and their totals."""
        table = self.scores(multipliers)
        change(table, slice(None))
        return table, self.totals(table)

    def at(self, contexts: Indices) -> Self:
        rows = np.arange(self.outcomes)[:, None] * self.shape[1] + contexts
        return replace(self, matrix=self.matrix[rows.ravel()])

    def among(self, outcomes: Indices) -> Self:
        """Of a problem with one context, just these outcomes."""
        return type(self)(_rows(self.matrix, outcomes), len(outcomes))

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

    @cached_property
    def shape(self) -> tuple[int, int]:
        return len(self.coding), self.columns.shape[0]

    @cached_property
    def width(self) -> int:
        return int(self.columns.shape[1]) + self.constant

    @property
    def count(self) -> int:
        return int(self.coding.shape[1]) * self.width

    @property
    def reach(self) -> Floats:
        """The largest absolute value in each stored column."""
        if not self._reach:
            self._reach.append(reach(self.columns))
        return self._reach[0]

    @cached_property
    def largest(self) -> Floats:
        columns = np.concatenate([[1.0][: self.constant], self.reach])
        return np.outer(np.abs(self.coding).max(axis=0), columns).ravel()

    @cached_property
    def runs(self) -> list[tuple[slice, Matrix, Matrix]]:
        """The columns and their transpose, in runs that stay in the cache while in use."""
        if not isinstance(self.columns, np.ndarray):
            return [(slice(None), self.columns, self.columns.T)]
        outcomes, contexts = self.shape
        cuts = pieces(contexts, self.width // 2 + outcomes)
        return [(run, self.columns[run], self.columns[run].T) for run in cuts]

    def scores(self, multipliers: Floats) -> Floats:
        return self.through(multipliers, None)[0]

    def totals(self, mass: Floats) -> Floats:
        return reduce(np.add, (self._total(flipped, mass[:, run]) for run, _, flipped in self.runs))

    def through(self, multipliers: Floats, change: Change | None) -> tuple[Floats, Floats]:
        """The scores after `change`, and their totals, reading the columns only once."""
        weights = multipliers.reshape(-1, self.width)
        slopes = weights[:, int(self.constant) :]
        offsets = self.coding @ weights[:, :1] if self.constant else None
        product = np.multiply if len(weights) == 1 else np.matmul
        table, parts = np.empty(self.shape, weights.dtype), []
        for run, columns, flipped in self.runs:
            scores = product(self.coding, _times(columns, slopes), out=table[:, run])
            if offsets is not None:
                scores += offsets
            if change:
                change(scores, run)
                parts.append(self._total(flipped, scores))
        return table, reduce(np.add, parts) if change else multipliers[:0]

    def _total(self, flipped: Matrix, mass: Floats) -> Floats:
        is_dense = isinstance(flipped, np.ndarray)  # each kind of product has its own best layout
        coded = self.coding.T @ mass if is_dense else (mass.T @ self.coding).T
        totals = np.empty((len(coded), self.width), coded.dtype)
        totals[:, int(self.constant) :] = _times(flipped, coded)
        if self.constant:
            totals[:, 0] = coded.sum(axis=1) if is_dense else mass.sum(axis=1) @ self.coding
        return totals.ravel()

    def recoded(self, coding: Floats) -> Self:
        """The same columns times other functions of the outcome."""
        return type(self)(self.columns, coding, self.constant, self._reach)

    def at(self, contexts: Indices) -> Self:
        return type(self)(_rows(self.columns, contexts), self.coding, self.constant)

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
        parts: Any = [np.ones((self.shape[1], 1)), self.columns]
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
        penalty = np.full(features.count, 0.0 if sigma is None else (1 / sigma) ** 2 / size)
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

    def at(self, contexts: Indices) -> Self:
        """Some of the contexts as a problem of their own, with the same targets."""
        weights = self.weights[contexts]
        return replace(
            self,
            features=self.features.at(contexts),
            weights=weights / weights.sum(),
            observed=None if self.observed is None else self.observed[:, contexts] / weights.sum(),
            log_prior=None if self.log_prior is None else self.log_prior[:, contexts],
        )

    def retargeted(self) -> Self:
        """Targets that came from the data, taken from it again after a change of features."""
        if not self.from_data or self.observed is None:
            return self
        targets = self.features.totals(self.observed)
        return replace(self, lower=targets, upper=targets)

    def on(self, support: Mask) -> Self:
        """The same problem with every other cell forbidden."""
        log_prior = 0.0 if self.log_prior is None else self.log_prior
        return replace(self, log_prior=np.where(support, log_prior, -np.inf))


def distinct_rows(matrix: Matrix) -> tuple[Indices, Indices]:
    """`first` and `group` with `matrix[first][group] == matrix`, in order of first appearance."""
    rows, keys = matrix.shape[0], row_keys(matrix)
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


def row_keys(matrix: Matrix) -> Floats:
    """Numbers that are equal for equal rows, and seldom otherwise."""
    mixer = 2 + np.sin(np.arange(matrix.shape[1]) ** 1.5 + 1)
    # Unlike BLAS, these two add up every row in the same order.
    keys = matrix @ mixer if sparse.issparse(matrix) else np.einsum("ij,j->i", matrix, mixer)
    return np.asarray(keys)


def count_table(group: Indices, outcome: Indices, outcomes: int, counts: Floats | None) -> Floats:
    """The (contexts, outcomes) table of observations numbered by context and by outcome."""
    contexts = int(group.max()) + 1
    table = np.bincount(outcome * contexts + group, counts, minlength=outcomes * contexts)
    return table.astype(float).reshape(outcomes, contexts).T


def _times(matrix: Matrix, vectors: Floats) -> Floats:
    """The matrix times each row. For a few rows, BLAS is faster taking them one by one."""
    if not isinstance(matrix, np.ndarray):
        return np.asarray((matrix @ vectors.T).T)
    return (matrix @ vectors[:, :, None])[:, :, 0] if len(vectors) <= 8 else vectors @ matrix.T


def _rows(matrix: Matrix, rows: Indices) -> Matrix:
    return (
        matrix[rows]
        if sparse.issparse(matrix) or matrix.flags.fortran
        else matrix.take(rows, axis=0)
    )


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
        differs = _rows(matrix, piece) != _rows(matrix, twin[piece])
        if differs.any() if isinstance(differs, np.ndarray) else differs.nnz:
            found.append(piece[differs.sum(axis=1) > 0])
    return np.concatenate(found)
