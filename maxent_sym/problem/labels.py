"""What may serve as a label or as a list of outcomes, and how many there may be."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.hints import located
from maxent_sym.problem.numbers import Label, is_finite, plain
from maxent_sym.problem.rows import Table, product
from maxent_sym.words import Words

Outcomes = Iterable[Label] | Mapping[str, Iterable[Label]]
Place = Callable[[int], str]  # where a row, counted from 0, stands in the input

MAX_OUTCOMES = 2**21
MAX_CELLS = 50_000_000

_ROW = Words("row {row}", "第 {row} 行")
_NO_OUTCOMES = Words("no outcomes are listed for {name}", "没有列出 {name} 的任何取值")
_REPEATED = Words(
    "the outcome {label!r} of {name} is listed twice", "{name} 的取值 {label!r} 列了两次"
)
_NO_LABEL = Words(
    "{name} is {label!r}; it must be text or a finite number",
    "{name} 是 {label!r}；它必须是文本或有限的数",
)
_TOO_MANY = Words(
    "{contexts:,} context(s) × {outcomes:,} outcomes is past the limit of {most:,} outcomes "
    "and {cells:,} cells",
    "{contexts:,} 个上下文 × {outcomes:,} 个结果超出了上限：最多 {most:,} 个结果、{cells:,} 个单元",
)


def row_number(row: int) -> str:
    return _ROW.fill(row=row + 1)


def is_label(value: Any) -> bool:
    return isinstance(value, str) or is_finite(value)


def outcome_table(outcomes: Outcomes) -> Table:
    given = outcomes if isinstance(outcomes, Mapping) else {"y": outcomes}
    lists = {name: v if isinstance(v, range) else list(map(plain, v)) for name, v in given.items()}
    check_size(1, math.prod(map(len, lists.values())))
    for name, labels in (lists or {"y": []}).items():
        if not labels:
            raise InputError(_NO_OUTCOMES.fill(name=name))
        seen = set()
        for label in () if isinstance(labels, range) else labels:
            if not is_label(label):
                raise InputError(_NO_LABEL.fill(name=name, label=label))
            if label in seen:
                raise InputError(_REPEATED.fill(name=name, label=label))
            seen.add(label)
    return product(lists)


def check_labels(table: Table, place: Place, *, optional: bool = False) -> None:
    for name, column in table.columns.items():
        kinds = set(map(type, column.levels))
        if kinds == {float} and np.isfinite(column.levels).all():
            continue
        for level, label in enumerate(column.levels):
            if not is_label(label) and not (optional and label is None):
                with located(place(column.first_row(level))):
                    raise InputError(_NO_LABEL.fill(name=name, label=label))


def check_size(contexts: int, outcomes: int) -> None:
    if outcomes > MAX_OUTCOMES or contexts * outcomes > MAX_CELLS:
        sizes = {"contexts": contexts, "outcomes": outcomes}
        raise InputError(_TOO_MANY.fill(**sizes, most=MAX_OUTCOMES, cells=MAX_CELLS))
