"""From observations as Python holds them to a table of counts over distinct contexts."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Floats, count_table, dense, distinct_rows
from maxent_sym.problem.features import located
from maxent_sym.problem.hints import hint
from maxent_sym.problem.linear import Encoded, encode_records, finite_matrix
from maxent_sym.problem.numbers import Label, is_finite, is_symbolic, plain, spelt, stated
from maxent_sym.problem.rows import NO_CONTEXT, Codes, Column, Rows, Table, product
from maxent_sym.words import Words

Outcomes = Iterable[Label] | Mapping[str, Iterable[Label]]
Place = Callable[[int], str]  # where a row, counted from 0, stands in the input

MAX_OUTCOMES = 2**21
MAX_CELLS = 50_000_000

_ROW = Words("row {row}", "第 {row} 行")
_COUNT = Words("the count", "频数")
_NEGATIVE = Words("the count {value} is negative", "频数 {value} 是负数")
_NO_DATA = Words("there are no observations", "没有任何观测")
_NO_OUTCOMES = Words("no outcomes are listed for {name}", "没有列出 {name} 的任何取值")
_REPEATED = Words(
    "the outcome {label!r} of {name} is listed twice", "{name} 的取值 {label!r} 列了两次"
)
_NOT_LISTED = Words(
    "{name} is {label!r}, which is not a listed outcome; {hint}",
    "{name} 是 {label!r}，不在列出的结果之中；{hint}",
)
_NO_LABEL = Words(
    "{name} is {label!r}; it must be text or a finite number",
    "{name} 是 {label!r}；它必须是文本或有限的数",
)
_MISSING = Words("the column {name!r} is missing; {hint}", "缺少 {name!r} 列；{hint}")
_TOO_MANY = Words(
    "{contexts:,} context(s) × {outcomes:,} outcomes is past the limit of {most:,} outcomes "
    "and {cells:,} cells",
    "{contexts:,} 个上下文 × {outcomes:,} 个结果超出了上限：最多 {most:,} 个结果、{cells:,} 个单元",
)
_NOT_PAIRS = Words(
    "expected a pair (x, y), with None for x if there is no context, but got {value!r}",
    "这里应是 (x, y)（没有上下文时 x 写 None），实际是 {value!r}",
)
_RAGGED = Words("{value!r} is not of the form of {first!r}", "{value!r} 与 {first!r} 的形式不同")
_LENGTHS = Words("the columns differ in length: {lengths}", "各列的长度不同：{lengths}")
_WIDTH = Words(
    "the contexts have {got} columns, not {wanted}", "上下文有 {got} 列，应为 {wanted} 列"
)
_SHARED_NAME = Words(
    "{name!r} names a column of both the context and the outcome",
    "上下文和结果中都有名为 {name!r} 的列",
)


class Observations(NamedTuple):
    contexts: Table | Encoded
    outcomes: Table
    counts: NDArray[Any] | None
    files: tuple[Path, ...] = ()


def row_number(row: int) -> str:
    return _ROW.fill(row=row + 1)


def outcome_table(outcomes: Outcomes) -> Table:
    given = outcomes if isinstance(outcomes, Mapping) else {"y": outcomes}
    lists = {name: v if isinstance(v, range) else list(map(plain, v)) for name, v in given.items()}
    check_size(1, math.prod(map(len, lists.values())))
    for name, labels in (lists or {"y": []}).items():
        if not labels:
            raise InputError(_NO_OUTCOMES.fill(name=name))
        seen = set()
        for label in () if isinstance(labels, range) else labels:
            if not _is_label(label):
                raise InputError(_NO_LABEL.fill(name=name, label=label))
            if label in seen:
                raise InputError(_REPEATED.fill(name=name, label=label))
            seen.add(label)
    return product(lists)


def unobserved(outcomes: Outcomes) -> Observations:
    return Observations(NO_CONTEXT, outcome_table(outcomes), None)


def observe(
    contexts: Table | Encoded,
    results: Table,
    listed: Mapping[str, Sequence[Label] | None],
    counts: Column | Floats | None,
    place: Place = row_number,
) -> Observations:
    """Merge equal contexts. An outcome column with no list has the labels that occur in it."""
    if not len(results):
        raise InputError(_NO_DATA)
    check_labels(results, place)
    lists = {name: listed.get(name) or _in_order(c.levels) for name, c in results.columns.items()}
    outcomes = Table(
        outcome_table(lists).columns, math.prod(map(len, lists.values())), results.packing
    )
    outcome = np.zeros(len(results), dtype=np.intp)
    for name, labels in lists.items():
        outcome = outcome * len(labels) + _positions(name, results.columns[name], labels, place)
    if isinstance(contexts, Table):
        for name in set(contexts.names) & set(results.names):
            raise InputError(_SHARED_NAME.fill(name=name))
        contexts, group = contexts.distinct()
    else:
        first, group = distinct_rows(contexts.matrix)
        contexts = contexts.take(first) if len(first) < len(group) else contexts
    check_size(len(contexts), len(outcomes))
    contexts, table = observed(contexts, _tally(group, outcome, len(outcomes), counts, place))
    return Observations(contexts, outcomes, table)


def observed(
    contexts: Table | Encoded, counts: NDArray[Any]
) -> tuple[Table | Encoded, NDArray[Any]]:
    """Without the contexts that never occur: they have no weight, so nothing is said of them."""
    if counts.dtype == object:
        for count in counts.flat:
            _checked_count(count)
    kept = np.flatnonzero(counts.sum(axis=1) != 0)
    if not kept.size:
        raise InputError(_NO_DATA)
    return (contexts, counts) if len(kept) == len(counts) else (contexts.take(kept), counts[kept])


def observe_pairs(
    pairs: Iterable[Any], counts: Column | None, outcomes: Outcomes | None, *, encode: bool = False
) -> Observations:
    """With `encode`, dicts whose keys differ go straight into a sparse matrix."""
    xs, ys = [], []
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(_NOT_PAIRS.fill(value=pair))
        xs.append(pair[0])
        ys.append(pair[1])
    if not xs:
        raise InputError(_NO_DATA)
    listed = {} if outcomes is None else outcome_table(outcomes).columns
    results = _table_of(ys, "y", tuple(listed))
    ragged = all(isinstance(x, Mapping) for x in xs) and any(x.keys() != xs[0].keys() for x in xs)
    contexts = encode_records(xs) if encode and ragged else _table_of(xs, "x")
    if isinstance(contexts, Table):
        check_labels(contexts, row_number, optional=ragged)
    return observe(contexts, results, {n: c.levels for n, c in listed.items()}, counts)


def observe_counts(counts: Any, outcomes: Outcomes | None) -> Observations:
    if hasattr(counts, "columns"):
        counts = counts.to_dict("index")
    elif not hasattr(counts, "items"):
        counts = {x: dict(enumerate(row)) for x, row in enumerate(np.atleast_2d(counts).tolist())}
    pairs: list[Any] = []
    numbers: list[Any] = []
    for key, value in counts.items():
        if isinstance(value, Mapping):
            pairs += [(key, y) for y in value]
            numbers += value.values()
        else:
            pairs.append(key if isinstance(key, tuple) else (None, key))
            numbers.append(value)
    return observe_pairs(pairs, Column.of(numbers), outcomes)


def python_table(table: Any) -> Table:
    """A data frame, a dict of columns or a list of dicts."""
    if not hasattr(table, "items"):
        return _table_of(list(table), "x")
    columns = {
        str(name): Column.of(values.to_numpy() if hasattr(values, "to_numpy") else values)
        for name, values in table.items()
    }
    lengths = {name: len(column.codes) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(_LENGTHS.fill(lengths=lengths))
    return Table(columns, max(lengths.values(), default=0))


def new_contexts(given: Any, *, like: Rows) -> Table | Encoded:
    """Contexts to predict on, in any form in which the problem's own could have been given."""
    if (
        isinstance(given, Mapping) and all(map(_is_label, map(plain, given.values())))
    ) or _is_label(given):
        given = [given]
    if isinstance(like, Encoded):
        if isinstance(given, Sequence) and all(isinstance(row, Mapping) for row in given):
            return encode_records(given, like.terms)
        matrix = finite_matrix(given[list(like.names)] if _has_columns(given, like) else given)
        if matrix.shape[1] != len(like.terms):
            raise InputError(_WIDTH.fill(got=matrix.shape[1], wanted=len(like.terms)))
        return Encoded(matrix, like.terms)
    assert isinstance(like, Table)
    if sparse.issparse(given) or isinstance(given, np.ndarray):
        given = dense(given).tolist()
    table = (
        python_table(given) if hasattr(given, "items") else _table_of(list(given), "x", like.names)
    )
    optional = any(None in column.levels for column in like.columns.values())
    absent = Column([None], np.zeros(len(table), dtype=np.intp))
    columns = {
        n: table.columns.get(n, absent) if optional else column_of(table, n) for n in like.names
    }
    chosen = Table(columns, len(table), like.packing)
    check_labels(chosen, row_number, optional=optional)
    return chosen


def column_of(table: Table, name: str) -> Column:
    if name not in table.columns:
        raise InputError(_MISSING.fill(name=name, hint=hint(name, table.names)))
    return table.columns[name]


def check_labels(table: Table, place: Place, *, optional: bool = False) -> None:
    for name, column in table.columns.items():
        kinds = set(map(type, column.levels))
        if kinds == {float} and np.isfinite(column.levels).all():
            continue
        for level, label in enumerate(column.levels):
            if not _is_label(label) and not (optional and label is None):
                with located(place(column.first_row(level))):
                    raise InputError(_NO_LABEL.fill(name=name, label=label))


def check_size(contexts: int, outcomes: int) -> None:
    if outcomes > MAX_OUTCOMES or contexts * outcomes > MAX_CELLS:
        sizes = {"contexts": contexts, "outcomes": outcomes}
        raise InputError(_TOO_MANY.fill(**sizes, most=MAX_OUTCOMES, cells=MAX_CELLS))


def _has_columns(frame: Any, like: Rows) -> bool:
    return hasattr(frame, "columns") and set(like.names) <= set(frame.columns)


def _is_label(value: Any) -> bool:
    return isinstance(value, str) or is_finite(value)


def _in_order(labels: list[Label]) -> list[Label]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def _table_of(values: Sequence[Any], stem: str, names: tuple[str, ...] = ()) -> Table:
    """Labels fill the column `stem`, tuples the columns stem1, stem2, …, and dicts their keys."""
    first = values[0] if values else None
    for row, value in enumerate(values):
        if _form(value) != _form(first):
            with located(row_number(row)):
                raise InputError(_RAGGED.fill(value=value, first=first))
    if first is None:
        return Table({}, len(values))
    if isinstance(first, Mapping):
        keys = dict.fromkeys([*names, *(key for value in values for key in value)])
        keys = {key: None for key in keys if any(key in value for value in values)}
        check_size(len(values), len(keys))
        return Table({str(k): Column.of(v.get(k) for v in values) for k in keys}, len(values))
    is_tuple = isinstance(first, tuple | list | np.ndarray)
    parts = list(zip(*values, strict=True)) if is_tuple else [values]
    if names and len(names) != len(parts):
        raise InputError(_WIDTH.fill(got=len(parts), wanted=len(names)))
    names = names or (tuple(f"{stem}{k + 1}" for k in range(len(parts))) if is_tuple else (stem,))
    columns = dict(zip(names, map(Column.of, parts), strict=True))
    return Table(columns, len(values), "tuple" if is_tuple else "scalar")


def _form(value: Any) -> object:
    return (
        len(value)
        if isinstance(value, tuple | list | np.ndarray)
        else str(isinstance(value, Mapping))
    )


def _positions(name: str, column: Column, labels: Sequence[Label], place: Place) -> Codes:
    index = {label: k for k, label in enumerate(labels)}
    for level, label in enumerate(column.levels):
        if label not in index:
            advice = hint(spelt(label), map(spelt, labels))
            with located(place(column.first_row(level))):
                raise InputError(_NOT_LISTED.fill(name=name, label=label, hint=advice))
    return np.array([index[label] for label in column.levels], dtype=np.intp)[column.codes]


def _tally(
    group: Codes, outcome: Codes, outcomes: int, counts: Column | Floats | None, place: Place
) -> NDArray[Any]:
    if not isinstance(counts, Column):
        return count_table(group, outcome, outcomes, counts)
    numbers = []
    for level, value in enumerate(counts.levels):
        try:
            numbers.append(_checked_count(value))
        except InputError:
            with located(place(counts.first_row(level))):
                raise
    if all(
        isinstance(n, int) and n * len(group) < 2**53 for n in numbers
    ):  # floats add these exactly
        return count_table(group, outcome, outcomes, np.array(numbers, dtype=float)[counts.codes])
    table = np.zeros((group.max() + 1, outcomes), dtype=object)
    np.add.at(table, (group, outcome), np.array(numbers, dtype=object)[counts.codes])
    return table


def _checked_count(value: Any) -> Any:
    count = stated(value, _COUNT)
    if not is_symbolic(count) and count < 0:
        raise InputError(_NEGATIVE.fill(value=spelt(count)))
    return count
