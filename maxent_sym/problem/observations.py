"""From rows of observations to a table of counts over distinct contexts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Floats, count_table, distinct_rows
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.labels import (
    Outcomes,
    Place,
    check_labels,
    check_size,
    outcome_table,
    row_number,
)
from maxent_sym.problem.linear import Encoded
from maxent_sym.problem.numbers import Label, is_symbolic, spelt, stated
from maxent_sym.problem.rows import NO_CONTEXT, Codes, Column, Table
from maxent_sym.words import Words

_COUNT = Words("the count", "频数")
_NEGATIVE = Words("the count {value} is negative", "频数 {value} 是负数")
NO_DATA = Words("there are no observations", "没有任何观测")
_NOT_LISTED = Words(
    "{name} is {label!r}, which is not a listed outcome; {hint}",
    "{name} 是 {label!r}，不在列出的结果之中；{hint}",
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
        raise InputError(NO_DATA)
    check_labels(results, place)
    lists = {name: listed.get(name) or _in_order(c.levels) for name, c in results.columns.items()}
    outcomes = replace(outcome_table(lists), packing=results.packing)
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
        raise InputError(NO_DATA)
    return (contexts, counts) if len(kept) == len(counts) else (contexts.take(kept), counts[kept])


def _in_order(labels: list[Label]) -> list[Label]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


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
    # Floats add whole numbers of this size exactly.
    if all(isinstance(n, int) and n * len(group) < 2**53 for n in numbers):
        return count_table(group, outcome, outcomes, np.array(numbers, dtype=float)[counts.codes])
    table = np.zeros((group.max() + 1, outcomes), dtype=object)
    np.add.at(table, (group, outcome), np.array(numbers, dtype=object)[counts.codes])
    return table


def _checked_count(value: Any) -> Any:
    count = stated(value, _COUNT)
    if not is_symbolic(count) and count < 0:
        raise InputError(_NEGATIVE.fill(value=spelt(count)))
    return count
