"""The features that a table gets by itself: each column of the context, once for each outcome."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Factored, Matrix
from maxent_sym.problem.features import Bounds, Cells
from maxent_sym.problem.numbers import Label, exact, is_finite, plain, spelt
from maxent_sym.problem.rows import Codes, Rows, Table
from maxent_sym.problem.syntax import identifier
from maxent_sym.words import Words

# A column's number as it is, (column, None), or the indicator of one of its labels.
Term = tuple[str, str | None]

MAX_CLASSES = 2_000
MAX_FEATURES = 10_000_000
_DENSE_UP_TO = 1_000_000

_TOO_MANY = Words(
    "{classes:,} outcomes and {features:,} features are past the limit of {most:,} outcomes and "
    "{limit:,} features; is the target a measurement rather than a class?",
    "{classes:,} 个结果、{features:,} 个特征超出了上限：最多 {most:,} 个结果、{limit:,} 个特征；"
    "目标列是不是连续的测量值，而非类别？",
)
_NOT_FINITE = Words(
    "row {row}: {column} is {value!r}, which is neither a label nor a finite number",
    "第 {row} 行：{column} 是 {value!r}，既不是标签，也不是有限的数",
)
_NO_MATRIX = Words(
    "expected a two-dimensional array of numbers ({reason}); text columns need from_table",
    "这里应是由数组成的二维数组（{reason}）；含文本的列请用 from_table",
)
_OTHER_KIND = Words(
    "{column} is {value!r}, but in the data it was {kind}",
    "{column} 是 {value!r}，但它在数据中是{kind}",
)


def term(column: str, value: Any) -> tuple[Term, Any]:
    """The term that this value of this column feeds, and by how much."""
    return ((column, str(value)), 1) if isinstance(value, str | bool) else ((column, None), value)


def terms_of(table: Table) -> tuple[Term, ...]:
    found = (term(name, v)[0] for name, c in table.columns.items() for v in _kinds(c.levels))
    return tuple(dict.fromkeys(found))


def _kinds(levels: list[Any]) -> list[Any]:
    return levels[:1] if set(map(type, levels)) <= {int, float} else levels


@dataclass(frozen=True, eq=False)
class Encoded(Rows):
    """Contexts that are held only as their matrix of terms."""

    matrix: Matrix
    terms: Sequence[Term]

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(dict.fromkeys(column for column, _ in self.terms))

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def row(self, index: int) -> dict[str, Label]:
        if isinstance(self.matrix, sparse.csr_array):
            span = slice(*self.matrix.indptr[index : index + 2])
            terms = [self.terms[j] for j in self.matrix.indices[span]]
            values = self.matrix.data[span]
        else:
            terms, values = list(self.terms), self.matrix[index]
        entries = zip(terms, values.tolist(), strict=True)
        return {column: value if label is None else label for (column, label), value in entries}

    def take(self, rows: Codes) -> "Encoded":
        return Encoded(self.matrix[rows], self.terms)


def finite_matrix(given: Any) -> Matrix:
    """A two-dimensional array of finite floats, dense or CSR, copied only if it must be."""
    try:
        is_sparse = sparse.issparse(given)
        matrix: Matrix = (
            sparse.csr_array(given, dtype=float) if is_sparse else np.asarray(given, dtype=float)
        )
    except (TypeError, ValueError) as error:
        raise InputError(_NO_MATRIX.fill(reason=error)) from None
    if matrix.ndim != 2:
        raise InputError(_NO_MATRIX.fill(reason=f"shape {matrix.shape}"))
    if isinstance(matrix, sparse.csr_array) and not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    values = (matrix.data if is_sparse else matrix).ravel("K")
    with np.errstate(all="ignore"):
        plainly_finite = np.isfinite(values @ values)  # one pass, with nothing stored
    if not plainly_finite and not np.isfinite(values).all():
        entries = sparse.coo_array(matrix)
        k = np.argmin(np.isfinite(entries.data))
        column, value = f"x{entries.col[k] + 1}", float(entries.data[k])
        raise InputError(_NOT_FINITE.fill(row=entries.row[k] + 1, column=column, value=value))
    return matrix


def encode_records(
    records: Iterable[Mapping[str, Any]], terms: Sequence[Term] | None = None
) -> Encoded:
    """Dicts that each hold a few of many keys. Given `terms`, any other key is left out."""
    index = {known: j for j, known in enumerate(terms or ())}
    starts, columns, values = [0], [], []
    for row, record in enumerate(records, 1):
        for name, value in record.items():
            key, amount = term(name, value if type(value) is str else plain(value))
            if type(amount) is not int and not is_finite(amount):
                raise InputError(_NOT_FINITE.fill(row=row, column=name, value=value))
            if terms is None or key in index:
                columns.append(index.setdefault(key, len(index)))
                values.append(amount)
        starts.append(len(columns))
    shape = (len(starts) - 1, len(index))
    matrix = sparse.csr_array((np.array(values, dtype=float), columns, starts), shape)
    matrix.sort_indices()
    return Encoded(matrix, tuple(index))


@dataclass(frozen=True, eq=False)
class LinearFeatures:
    """Ordered by outcome, and within an outcome: the constant, then the terms."""

    terms: Sequence[Term]
    outcomes: Table
    constant: bool = True
    bounds: Mapping[int, Bounds] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if len(self.outcomes) > MAX_CLASSES or len(self) > MAX_FEATURES:
            sizes = {"classes": len(self.outcomes), "features": len(self)}
            raise InputError(_TOO_MANY.fill(**sizes, most=MAX_CLASSES, limit=MAX_FEATURES))

    def __len__(self) -> int:
        return len(self.outcomes) * (len(self.terms) + self.constant)

    @cached_property
    def names(self) -> tuple[str, ...]:
        parts = [f"{c}, " if label is None else f"{c}={label}, " for c, label in self.terms]
        rows = map(self.outcomes.row, range(len(self.outcomes)))
        tails = [", ".join(f"{name}={spelt(v)}" for name, v in row.items()) for row in rows]
        return tuple(part + tail for tail in tails for part in [""] * self.constant + parts)

    @cached_property
    def formulas(self) -> tuple[str, ...]:
        forms = ["{}"] * self.constant + [
            f"{identifier(c)} * ({{}})" if label is None else f"{_test(c, label)} and {{}}"
            for c, label in self.terms
        ]
        rows = map(self.outcomes.row, range(len(self.outcomes)))
        tests = [" and ".join(_test(name, v) for name, v in row.items()) for row in rows]
        return tuple(test.join(form.rsplit("{}", 1)) for test in tests for form in forms)

    @cached_property
    def _index(self) -> dict[Term, int]:
        return {known: j for j, known in enumerate(self.terms)}

    def floats(self, contexts: Rows) -> Factored:
        matrix = self._design(contexts) if isinstance(contexts, Table) else contexts.matrix  # type: ignore[attr-defined]
        return Factored(matrix, np.eye(len(self.outcomes)), self.constant)

    def exact(self, contexts: Rows) -> tuple[Cells, ...]:
        columns: list[dict[int, Any]] = [{} for _ in self.terms]
        for x in range(len(contexts)):
            for name, value in contexts.row(x).items():
                key, amount = term(name, value)
                if amount:
                    columns[self._index[key]][x] = exact(amount)
        columns = [dict.fromkeys(range(len(contexts)), 1)] * self.constant + columns
        return tuple(
            {(x, y): value for x, value in column.items()}
            for y in range(len(self.outcomes))
            for column in columns
        )

    def _design(self, table: Table) -> Matrix:
        shape = (len(table), len(self.terms))
        entries = [self._entries(name, table) for name in table.names]
        if shape[0] * shape[1] <= _DENSE_UP_TO or 3 * len(entries) >= shape[1]:
            matrix = np.zeros(shape)
            for columns, values in entries:
                matrix[np.arange(shape[0]), columns] += values
            return matrix
        columns, values = (np.column_stack(part).ravel() for part in zip(*entries, strict=True))
        starts = np.arange(shape[0] + 1) * len(entries)
        stored = sparse.csr_array((values, columns, starts), shape)
        stored.eliminate_zeros()
        stored.sort_indices()
        return stored

    def _entries(self, name: str, table: Table) -> tuple[Any, Any]:
        """Each row's term and amount for one column. A label that is new to us adds nothing."""
        column, numeric = table.columns[name], self._index.get((name, None))
        if numeric is not None and not any(
            isinstance(v, str | bool) for v in _kinds(column.levels)
        ):
            return np.full(len(table), numeric), np.array(column.levels, float)[column.codes]
        terms, amounts = [], []
        for value in column.levels:
            key, amount = term(name, value)
            if key not in self._index and (numeric is not None or key[1] is None):
                kind = Words("a label", "标签") if numeric is None else Words("a number", "数")
                raise InputError(_OTHER_KIND.fill(column=name, value=value, kind=kind))
            terms.append(self._index.get(key, 0))
            amounts.append(amount if key in self._index else 0)
        return np.array(terms)[column.codes], np.array(amounts, float)[column.codes]


def _test(column: str, label: Label) -> str:
    return f"{identifier(column)} == {repr(label) if isinstance(label, str) else spelt(label)}"
