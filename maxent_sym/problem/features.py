"""Features that the user states one by one, each with its constraint."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Cellwise, Floats
from maxent_sym.problem.formulas import Formula, formula
from maxent_sym.problem.grid import Grid
from maxent_sym.problem.hints import located
from maxent_sym.problem.numbers import Exact, is_symbolic, spelt, stated
from maxent_sym.words import Words

Bounds = tuple["Exact | float | None", "Exact | float | None"]  # None is no bound
Cells = dict[tuple[int, int], Exact]  # a feature where it is not zero

MAX_CELLS = 10_000_000
MAX_VALUES = 2_000_000_000  # cells × features
MAX_ENTRIES = 50_000_000  # those of them that are not zero
_DENSE_UP_TO = 4_000_000

_FEATURE = Words('feature "{name}"', "特征“{name}”")
_NOT_SEVERAL = Words(
    "the features must be a list or a dict, not {value!r}",
    "各特征应放在列表或字典里，而不是 {value!r}",
)
_TOO_LARGE = Words(
    "{features:,} stated features on {cells:,} cells are past the limit of {most:,} cells and "
    "{values:,} values",
    "{cells:,} 个单元上的 {features:,} 个特征超出了上限：最多 {most:,} 个单元、{values:,} 个值",
)
_TWICE = Words('two features are named "{name}"', "有两个特征都叫“{name}”")
_BOTH = Words(
    "give either equals, or at_least and at_most, not both",
    "equals 与 at_least、at_most 不能同时给出",
)
_EMPTY_INTERVAL = Words(
    "at_least = {lower} is above at_most = {upper}", "at_least = {lower} 大于 at_most = {upper}"
)
_TOO_MANY = Words(
    "the features have more than the limit of {limit:,} non-zero values",
    "各特征的非零值总数超过了 {limit:,} 个的上限",
)


@dataclass(frozen=True)
class Feature:
    """A function of the cell and what its mean must be; with no target, its mean in the data.

    `value` is an expression as in a problem file, a function f(x, y) or f(y), a SymPy
    expression, or a list of its values.
    """

    value: Any
    _: KW_ONLY
    name: str | None = None
    equals: Any = None
    at_least: Any = None
    at_most: Any = None


GivenFeatures = Mapping[str, Any] | Iterable[Any]


def feature_named(name: str) -> Words:
    return _FEATURE.fill(name=name)


@dataclass(frozen=True, eq=False)
class StatedFeatures:
    names: tuple[str, ...]
    functions: tuple[Formula, ...]
    bounds: Mapping[int, Bounds]  # by feature; the others match their means in the data
    matrix: Floats | None = None  # outcomes × features, if they were given side by side

    @classmethod
    def of(cls, given: GivenFeatures) -> Self:
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(_NOT_SEVERAL.fill(value=given))
        pairs = given.items() if isinstance(given, Mapping) else ((None, f) for f in given)
        functions: dict[str, Formula] = {}
        bounds = {}
        for i, (key, item) in enumerate(pairs):
            feature = item if isinstance(item, Feature) else Feature(item)
            name = str(key if key is not None else feature.name or f"f{i + 1}")
            if name in functions:
                raise InputError(_TWICE.fill(name=name))
            with located(feature_named(name)):
                functions[name] = formula(feature.value)
                if (stated_bounds := _bounds(feature)) != (None, None):
                    bounds[i] = stated_bounds
        return cls(tuple(functions), tuple(functions.values()), bounds)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def formulas(self) -> tuple[str, ...]:
        return tuple(function.text for function in self.functions)

    def check_names(self, grid: Grid) -> None:
        if self.matrix is not None:  # its columns are numbers, and name nothing
            return
        for name, function in zip(self.names, self.functions, strict=True):
            with located(feature_named(name)):
                function.check_names(grid)

    def floats(self, grid: Grid) -> Cellwise:
        cells, outcomes = math.prod(grid.shape), len(grid.outcomes)
        if self.matrix is not None and len(self.matrix) == cells == outcomes:
            return Cellwise(self.matrix, outcomes)
        if cells > MAX_CELLS or cells * len(self) > MAX_VALUES:
            sizes = {"features": len(self), "cells": cells}
            raise InputError(_TOO_LARGE.fill(**sizes, most=MAX_CELLS, values=MAX_VALUES))
        tables = (table.T.ravel() for table in self._tables(grid, "floats"))
        if cells * len(self) <= _DENSE_UP_TO:
            matrix = np.empty((cells, len(self)), order="F")
            for i, table in enumerate(tables):
                matrix[:, i] = table
            return Cellwise(matrix, outcomes)
        return Cellwise(_stacked(tables), outcomes)

    def exact(self, grid: Grid) -> tuple[Cells, ...]:
        return tuple(
            {(x, y): table[x, y] for x, y in np.argwhere(table != 0).tolist()}
            for table in self._tables(grid, "exact")
        )

    def _tables(self, grid: Grid, view: str) -> Iterator[Any]:
        for name, function in zip(self.names, self.functions, strict=True):
            with located(feature_named(name)):
                table = function.exact(grid) if view == "exact" else function.floats(grid)
            yield np.broadcast_to(table, grid.shape)


def _stacked(columns: Iterable[Any]) -> Any:
    """The columns side by side: sparse unless most of the entries are filled."""
    parts, entries = [], 0
    for column in columns:
        rows = np.flatnonzero(column).astype(np.int32)
        parts.append(sparse.csc_array((column[rows], rows, [0, len(rows)]), (len(column), 1)))
        if (entries := entries + len(rows)) > MAX_ENTRIES:
            raise InputError(_TOO_MANY.fill(limit=MAX_ENTRIES))
    matrix = sparse.hstack(parts, format="csc")
    return matrix.toarray() if 3 * entries > np.prod(matrix.shape) else matrix.tocsr()


def _bounds(feature: Feature) -> Bounds:
    equals, lower, upper = (_bound(feature, key) for key in ("equals", "at_least", "at_most"))
    if equals is not None:
        if (lower, upper) != (None, None):
            raise InputError(_BOTH)
        return equals, equals
    if lower is not None and upper is not None and not is_symbolic(upper - lower) and lower > upper:
        raise InputError(_EMPTY_INTERVAL.fill(lower=spelt(lower), upper=spelt(upper)))
    return lower, upper


def _bound(feature: Feature, key: str) -> Any:
    """A float is left as it is until the exact view asks which fraction it stands for."""
    value = getattr(feature, key)
    is_float = isinstance(value, float) and math.isfinite(value)
    return value if value is None or is_float else stated(value, key)
