import numpy as np
import pytest
from scipy import sparse

from maxent_sym.problem.arrays import Factored, dense, distinct_rows, reach

FORMS = [np.asarray, np.asfortranarray, sparse.csr_array]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize("codes", [1, 3])
def test_factored_features_act_as_their_expansion(form, constant, codes):
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(20_001, 5))
    factored = Factored(form(columns), rng.normal(size=(3, codes)), constant)
    expanded = factored.cellwise()
    weights, mass = rng.normal(size=factored.count), rng.random(factored.shape)
    assert np.allclose(factored.scores(weights), expanded.scores(weights))
    assert np.allclose(factored.totals(mass), expanded.totals(mass))
    assert np.allclose(factored.largest, np.abs(dense(expanded.matrix)).max(axis=0))


@pytest.mark.parametrize("form", FORMS)
def test_rows_merge_only_if_equal(form):
    rows = np.array([[1e30, 1], [1e30, 2], [1e30, 1], [0, 0], [1e30, 2], [-0.0, 0]])
    first, group = distinct_rows(form(rows))
    assert (first.tolist(), group.tolist()) == ([0, 1, 3], [0, 1, 0, 2, 1, 2])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("row", [0, -1])
def test_reach_lets_no_nan_pass(form, row):
    matrix = np.ones((5001, 3))
    matrix[row, 1] = np.nan
    with np.errstate(invalid="ignore"):
        assert np.isnan(reach(form(matrix))).tolist() == [False, True, False]
