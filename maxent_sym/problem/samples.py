"""Observations as Python holds them: pairs, dicts of counts, data frames and records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from scipy import sparse

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import dense
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.labels import (
    Outcomes,
    check_labels,
    check_size,
    is_label,
    outcome_table,
    row_number,
)
from maxent_sym.problem.linear import Encoded, encode_records, finite_matrix
from maxent_sym.problem.numbers import plain
from maxent_sym.problem.observations import NO_DATA, Observations, observe
from maxent_sym.problem.rows import Column, Rows, Table
from maxent_sym.words import Words

_MISSING = Words("the column {name!r} is missing; {hint}", "缺少 {name!r} 列；{hint}")
_NOT_PAIRS = Words(
    "expected a pair (x, y), with None for x if there is no context, but got {value!r}",
    "这里应是 (x, y)（没有上下文时 x 写 None），实际是 {value!r}",
)
_RAGGED = Words("{value!r} is not of the form of {first!r}", "{value!r} 与 {first!r} 的形式不同")
_LENGTHS = Words("the columns differ in length: {lengths}", "各列的长度不同：{lengths}")
_SAME_NAME = Words("two columns have the same name: {names}", "有两列同名：{names}")
_WIDTH = Words(
    "the contexts have {got} columns, not {wanted}", "上下文有 {got} 列，应为 {wanted} 列"
)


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
        raise InputError(NO_DATA)
    listed = {} if outcomes is None else outcome_table(outcomes).columns
    results = _table_of(ys, "y", tuple(listed))
    for name in listed or results.names or ["y"]:
        column_of(results, name)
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
    if len(columns) < len(table.keys()):
        raise InputError(_SAME_NAME.fill(names=list(table.keys())))
    lengths = {name: len(column.codes) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(_LENGTHS.fill(lengths=lengths))
    return Table(columns, max(lengths.values(), default=0))


def new_contexts(given: Any, *, like: Rows, needed: Collection[str]) -> Table | Encoded:
    """Contexts to predict on, in any form in which the problem's own could have been given."""
    is_record = isinstance(given, Mapping) and all(map(is_label, map(plain, given.values())))
    given = [given] if is_record or is_label(given) else given
    if isinstance(like, Encoded):
        return _encoded_like(given, like)
    if sparse.issparse(given) or isinstance(given, np.ndarray):
        given = dense(given).tolist()
    is_columns = hasattr(given, "items")
    table = python_table(given) if is_columns else _table_of(list(given), "x", like.names)
    return _columns_like(table, cast(Table, like), needed)


def _encoded_like(given: Any, like: Encoded) -> Encoded:
    if isinstance(given, Sequence) and all(isinstance(row, Mapping) for row in given):
        return encode_records(given, like.terms)
    if hasattr(given, "columns") and set(like.names) <= set(given.columns):
        given = given[list(like.names)]
    matrix = finite_matrix(given)
    if matrix.shape[1] != len(like.terms):
        raise InputError(_WIDTH.fill(got=matrix.shape[1], wanted=len(like.terms)))
    return Encoded(matrix, like.terms)


def _columns_like(table: Table, like: Table, needed: Collection[str]) -> Table:
    """Where the data's own dicts left keys out, so may these."""
    optional = any(None in column.levels for column in like.columns.values())
    absent = Column([None], np.zeros(len(table), dtype=np.intp))
    columns = {
        name: table.columns.get(name, absent) if optional else column_of(table, name)
        for name in like.names
        if name in needed or name in table.columns
    }
    chosen = Table(columns, len(table), like.packing)
    check_labels(chosen, row_number, optional=optional)
    return chosen


def column_of(table: Table, name: str) -> Column:
    if name not in table.columns:
        raise InputError(_MISSING.fill(name=name, hint=hint(name, table.names)))
    return table.columns[name]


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
        keys = dict.fromkeys(key for value in values for key in value)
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
    if isinstance(value, tuple | list | np.ndarray):
        return len(value)
    return "dict" if isinstance(value, Mapping) else "none" if value is None else "label"
