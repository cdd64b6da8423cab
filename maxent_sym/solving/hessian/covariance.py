"""-∇²Ψ without its penalty: Σ_x P̃(x) Cov(f | x), as a matrix."""

from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from maxent_sym.problem.arrays import Cellwise, Factored, Features, Floats, Matrix, dense, pieces

Precision: TypeAlias = Any  # np.float32 or np.float64

_TINY = 1e-300


def covariance(features: Features, mass: Floats, precision: Precision = np.float64) -> Floats:
    """The covariance within contexts, under any non-negative mass on the cells."""
    weights = np.maximum(mass.sum(axis=0), _TINY)
    if isinstance(features, Cellwise):
        return _of_cells(features, mass, weights, precision)
    if features.coding.shape[1] == 1 or is_sparse(features):
        return _by_pairs(features, mass, weights, precision)
    return _of_products(features, mass, weights, precision)


def spread(mass: Floats) -> Floats:
    """P̃ P (1 - P), scaled so that it is the exact curvature at the uniform distribution."""
    return np.asarray(mass * (1 - mass / mass.sum(axis=0)) * (len(mass) / max(1, len(mass) - 1)))


def stored(features: Features) -> Matrix:
    return features.matrix if isinstance(features, Cellwise) else features.columns


def is_sparse(features: Features) -> bool:
    """Whether sparse products beat dense ones on these features."""
    matrix = stored(features)
    return bool(12 * matrix.size < matrix.shape[0] * matrix.shape[1])  # size counts what is stored


def grams(features: Factored, weights: Floats, precision: Precision) -> Floats:
    """Xᵀ diag(w) X for each row w of the non-negative weights."""
    if is_sparse(features):
        design = features.design()
        return np.array([_sparse_gram(design, row) for row in weights])
    result = np.zeros((len(weights), features.width, features.width))
    roots = _lowered(np.sqrt(weights), precision)
    for run in pieces(features.shape[1], features.width):
        design = _transposed(features, run, precision)
        for total, root in zip(result, roots[:, run], strict=True):
            rows = design * root
            total += rows @ rows.T
    return result


def _of_cells(features: Cellwise, mass: Floats, weights: Floats, precision: Precision) -> Floats:
    outcomes, contexts = features.shape
    cells = np.arange(mass.size)
    averaging = ((mass / weights).ravel(), cells % contexts, np.append(cells, mass.size))
    average = (
        sparse.csc_array(averaging, (contexts, mass.size)) if contexts > 1 else mass.T / weights
    )
    means = average @ features.matrix
    if is_sparse(features):
        between = _sparse_gram(sparse.csr_array(means), weights)
        return _sparse_gram(features.matrix, mass.ravel()) - between
    means, roots = dense(means), _lowered(np.sqrt(mass.reshape(-1, 1)), precision)
    result = np.zeros((features.count, features.count))
    for run in pieces(outcomes * contexts, features.count):
        block = dense(features.matrix[run])
        rows = np.empty(block.shape, precision)
        np.subtract(block, means if contexts == 1 else means[cells[run] % contexts], out=rows)
        rows *= roots[run]
        result += rows.T @ rows
    return result


def _by_pairs(features: Factored, mass: Floats, weights: Floats, precision: Precision) -> Floats:
    """Block (a, b) is Xᵀ diag(Cov(coding_a, coding_b | x)) X."""
    codes, width = features.coding.shape[1], features.width
    means = features.coding.T @ mass / weights
    result = np.empty((codes, width, codes, width))
    for a, b in combinations_with_replacement(range(codes), 2):
        left, right = (features.coding[:, [c]] - means[c] for c in (a, b))
        joint = (mass * left * right).sum(axis=0, keepdims=True)
        if a == b:
            result[a, :, a] = grams(features, joint, precision)[0]
        else:
            result[a, :, b] = result[b, :, a] = _sparse_gram(features.design(), joint[0])
    return result.reshape(features.count, features.count)


def _of_products(features: Factored, mass: Floats, weights: Floats, precision: Precision) -> Floats:
    """E f fᵀ - E f E fᵀ: one small Gram matrix for each outcome, and one large one."""
    coding, count = features.coding, features.count
    pairs = coding[:, :, None] * coding[:, None, :]
    result = np.tensordot(pairs, grams(features, mass, precision), (0, 0))
    result = result.transpose(0, 2, 1, 3).reshape(count, count)
    means = _lowered(coding.T @ mass / np.sqrt(weights), precision)
    for run in pieces(features.shape[1], min(count, 128)):
        rows = (means[:, None, run] * _transposed(features, run, precision)).reshape(count, -1)
        result -= rows @ rows.T
    return result


def _sparse_gram(matrix: Matrix, weights: Floats) -> Floats:
    weighted = matrix.copy()
    weighted.data = weighted.data * np.repeat(weights, np.diff(matrix.indptr))
    return dense(matrix.T @ weighted)


def _transposed(features: Factored, run: slice, precision: Precision) -> Floats:
    columns = dense(features.columns[run])
    design = np.ones((features.width, len(columns)), precision)
    design[int(features.constant) :] = columns.T
    return design


def _lowered(factors: Floats, precision: Precision) -> Floats:
    """In that precision, without the entries whose products would be slow subnormal numbers."""
    negligible = np.abs(factors) < np.finfo(precision).tiny ** 0.35
    return np.where(negligible, 0, factors).astype(precision, copy=False)
