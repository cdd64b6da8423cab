"""Values on the cells of contexts × outcomes, computed once for each distinct input."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.hints import hint
from maxent_sym.problem.numbers import exact
from maxent_sym.problem.rows import Column, Table, combinations
from maxent_sym.problem.syntax import identifier
from maxent_sym.words import Words

MAX_DISTINCT = 5_000_000

_TOO_VARIED = Words(
    "one operation meets {size:,} different inputs, past the limit of {limit:,}",
    "其中一步运算有 {size:,} 种不同的输入，超过了 {limit:,} 种的上限",
)
_UNKNOWN = Words("there is no column {name!r}; {hint}", "没有 {name!r} 这一列；{hint}")
_TEXT = Words("if it is a label, write '{name}' in quotes", "如果它是取值，请加引号写成 '{name}'")
_TWO_COLUMNS = Words(
    "{name!r} could be the column {first!r} or {second!r}; rename one of them",
    "{name!r} 既可能指 {first!r} 列，也可能指 {second!r} 列；请给其中一列改名",
)


@dataclass(frozen=True, eq=False)
class Grid:
    """A `Column` on the grid has codes of shape (contexts or 1, outcomes or 1)."""

    contexts: Table
    outcomes: Table
    _positions: dict[str, dict[Any, int]] = field(default_factory=dict, init=False)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.contexts), len(self.outcomes)

    @cached_property
    def columns(self) -> dict[str, Column]:
        down = {n: Column(c.levels, c.codes[:, None]) for n, c in self.contexts.columns.items()}
        across = {n: Column(c.levels, c.codes[None, :]) for n, c in self.outcomes.columns.items()}
        return down | across

    @cached_property
    def variables(self) -> dict[str, list[str]]:
        """The columns that each name in an expression could mean."""
        found: dict[str, list[str]] = {}
        for name in self.columns:
            found.setdefault(identifier(name), []).append(name)
        return found

    def column_of(self, variable: str) -> str:
        match self.variables.get(variable):
            case [name]:
                return name
            case [first, second, *_]:
                raise InputError(_TWO_COLUMNS.fill(name=variable, first=first, second=second))
        is_label = any(variable in column.levels for column in self.columns.values())
        advice = _TEXT.fill(name=variable) if is_label else hint(variable, self.variables)
        raise InputError(_UNKNOWN.fill(name=variable, hint=advice))

    def positions(self, name: str) -> dict[Any, int]:
        """Where each exact value stands among the column's levels."""
        if name not in self._positions:
            self._positions[name] = {exact(v): k for k, v in enumerate(self.columns[name].levels)}
        return self._positions[name]

    def cell(self, x: int, y: int) -> str:
        row = self.contexts.row(x) | self.outcomes.row(y)
        return ", ".join(f"{name} = {value!r}" for name, value in row.items())


def constant(value: Any) -> Column:
    return Column([value], np.zeros((1, 1), dtype=np.intp))


def combine(operation: Callable[..., Any], operands: Iterable[Column]) -> Column:
    """Apply the operation once to each combination of values that occurs on the grid."""
    columns = list(operands)
    shape = np.broadcast_shapes((1, 1), *(column.codes.shape for column in columns))
    first, codes = combinations([column.codes for column in columns], shape)
    if len(first) > MAX_DISTINCT:
        raise InputError(_TOO_VARIED.fill(size=len(first), limit=MAX_DISTINCT))
    at = np.unravel_index(first, shape)
    arguments = [
        [column.levels[code] for code in np.broadcast_to(column.codes, shape)[at].tolist()]
        for column in columns
    ]
    results = list(map(operation, *arguments)) if columns else [operation()]
    return Column(results, codes).relabelled(results)
