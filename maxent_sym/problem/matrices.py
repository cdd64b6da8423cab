"""Problems given as arrays. Nothing here loops over rows in Python."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import dense
from maxent_sym.problem.features import Feature, StatedFeatures
from maxent_sym.problem.linear import Encoded, finite_matrix
from maxent_sym.problem.observations import Observations, observe
from maxent_sym.problem.rows import Column, Table
from maxent_sym.words import Words

_LENGTH = Words(
    "{name} has shape {shape}, but the matrix calls for ({wanted},)",
    "{name} 的形状是 {shape}，但按矩阵的大小应为 ({wanted},)",
)
_WEIGHT = Words(
    "row {row}: the weight {value} must be a finite number, and not negative",
    "第 {row} 行：权重 {value} 必须是有限的非负数",
)


def observe_arrays(X: Any, y: Any, weights: Any) -> Observations:
    matrix = finite_matrix(X)
    rows, width = matrix.shape
    names = map(str, X.columns) if hasattr(X, "columns") else (f"x{j + 1}" for j in range(width))
    results = Table({"y": Column.of(_vector(np.asarray(y), "y", rows))}, rows, "scalar")
    if weights is not None:
        weights = _vector(np.asarray(weights, dtype=float), "weights", rows)
        for row in np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))[:1]:
            raise InputError(_WEIGHT.fill(row=row + 1, value=weights[row]))
    return observe(Encoded(matrix, [(name, None) for name in names]), results, {}, weights)


def matrix_features(
    matrix: Any, names: Iterable[str] | None, equals: Any, at_least: Any, at_most: Any
) -> tuple[int, StatedFeatures]:
    """The number of outcomes, and a feature for each column. An infinite bound is no bound."""
    values = dense(matrix)
    is_exact = values.dtype == object and values.ndim == 2
    floats = None if is_exact else finite_matrix(values)
    rows, width = values.shape
    if names is None and hasattr(matrix, "columns"):
        names = map(str, matrix.columns)

    def each(given: Any, name: str, unbounded: float | None = None) -> list[Any]:
        if given is None:
            return [None] * width
        entries = _vector(np.atleast_1d(np.array(given, dtype=object)), name, width)
        return [None if entry == unbounded else entry for entry in entries]

    columns = zip(
        values.T,
        each(None if names is None else list(names), "names"),
        each(equals, "equals"),
        each(at_least, "at_least", -np.inf),
        each(at_most, "at_most", np.inf),
        strict=True,
    )
    features = (Feature(v, name=n, equals=e, at_least=a, at_most=b) for v, n, e, a, b in columns)
    return rows, replace(StatedFeatures.of(features), matrix=floats)


def _vector(values: Any, name: str, length: int) -> Any:
    if values.shape != (length,):
        raise InputError(_LENGTH.fill(name=name, shape=values.shape, wanted=length))
    return values
