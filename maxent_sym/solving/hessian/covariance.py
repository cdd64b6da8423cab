"""-∇²Ψ without its penalty: Σ_x P̃(x) Cov(f | x), as a matrix."""

from functools import cache
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from maxent_sym.problem.arrays import (
    Cellwise,
    Factored,
    Features,
    Floats,
    Indices,
    Matrix,
    dense,
    pieces,
)

Precision: TypeAlias = Any  # np.float32 or np.float64

_TINY = 1e-300
FEW_OUTCOMES = 8


def covariance(features: Features, mass: Floats, precision: Precision = np.float64) -> Floats:
    """The covariance within contexts, under any non-negative mass on the cells."""
    weights = np.maximum(mass.sum(axis=0), _TINY)
    if isinstance(features, Cellwise):
        return _of_cells(features, mass, weights, precision)
    if len(mass) <= FEW_OUTCOMES:
        return _of_rivals(features, mass, weights, precision)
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
    width = features.width
    result = np.zeros((len(weights), width, width))
    if len(weights) > width:  # it is less work to multiply the columns by each other first
        for run in pieces(features.shape[1], width**2):
            design = _transposed(features, run, np.float64)
            products = (design[:, None] * design).reshape(width**2, -1)
            result += (weights[:, run] @ products.T).reshape(result.shape)
        return result
    roots = _lowered(np.sqrt(weights), precision)
    # Transposing in memory is slow, and pays back only if the rows are short or are used often.
    layout = "C" if width < 25 + 15 * len(weights) else "F"
    for run in pieces(features.shape[1], width):
        design = _transposed(features, run, precision, layout)
        for total, root in zip(result, roots[:, run], strict=True):
            rows = np.multiply(design, root, out=design if len(roots) == 1 else None)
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


def _of_rivals(features: Factored, mass: Floats, weights: Floats, precision: Precision) -> Floats:
    """Cov f = Σ_{y<z} P(y) P(z) (f_y - f_z)(f_y - f_z)ᵀ: a Gram matrix for each two outcomes."""
    y, z = _pairs(len(mass))
    gaps = features.coding[y] - features.coding[z]
    return _coded(gaps, grams(features, mass[y] / weights * mass[z], precision))


def _of_products(features: Factored, mass: Floats, weights: Floats, precision: Precision) -> Floats:
    """E f fᵀ - E f E fᵀ: one small Gram matrix for each outcome, and one large one."""
    coding, count = features.coding, features.count
    result = _coded(coding, grams(features, mass, precision))
    means = _lowered(coding.T @ mass / np.sqrt(weights), precision)
    if is_sparse(features):
        design, blocks = features.design(), result.reshape(2 * (len(means), features.width))
        for a, b in combinations_with_replacement(range(len(means)), 2):
            blocks[a, :, b] -= _sparse_gram(design, means[a].astype(float) * means[b])
            blocks[b, :, a] = blocks[a, :, b]
        return result
    for run in pieces(features.shape[1], min(count, 128)):
        rows = (means[:, None, run] * _transposed(features, run, precision)).reshape(count, -1)
        result -= rows @ rows.T
    return result


def _coded(vectors: Floats, blocks: Floats) -> Floats:
    """Σ_k v_k v_kᵀ ⊗ block_k."""
    (terms, codes), width = vectors.shape, blocks.shape[1]
    outer = (vectors.T[:, None] * vectors.T).reshape(codes**2, terms)
    result = (outer @ blocks.reshape(terms, width**2)).reshape(codes, codes, width, width)
    return result.transpose(0, 2, 1, 3).reshape(codes * width, codes * width)


@cache
def _pairs(outcomes: int) -> tuple[Indices, ...]:
    return np.triu_indices(outcomes, 1)


def _sparse_gram(matrix: Matrix, weights: Floats) -> Floats:
    weighted = matrix.copy()
    weighted.data = weighted.data * np.repeat(weights, np.diff(matrix.indptr))
    return dense(matrix.T @ weighted)


def _transposed(features: Factored, run: slice, precision: Precision, layout: Any = "C") -> Floats:
    columns = dense(features.columns[run])
    design = np.empty((features.width, len(columns)), precision, layout)
    first = int(features.constant)
    design[:first], design[first:] = 1, columns.T
    return design


def _lowered(factors: Floats, precision: Precision) -> Floats:
    """In that precision, without the entries whose products would be slow subnormal numbers."""
    factors[np.abs(factors) < (5e-14 if precision is np.float32 else 1e-108)] = 0
    return factors.astype(precision, copy=False)
