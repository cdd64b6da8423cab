import numpy as np
import pytest
from scipy import sparse

from maxent_sym.problem.arrays import Factored
from maxent_sym.solving.hessian.covariance import covariance


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("outcomes", [2, 3, 7, 10])
@pytest.mark.parametrize(("width", "density"), [(2, 1), (20, 0.05), (45, 1)])
def test_every_route_gives_the_covariance_of_the_definition(width, density, outcomes, precision):
    rng = np.random.default_rng(outcomes)
    columns = sparse.csr_array(rng.random((60, width)) * (rng.random((60, width)) < density))
    coding = rng.normal(size=(outcomes, outcomes - 1))
    features = Factored(columns.toarray() if density == 1 else columns, coding, constant=True)
    mass = rng.random((outcomes, 60))
    values = features.cellwise().matrix.toarray().reshape(outcomes, 60, -1)
    values -= np.einsum("yx,yxi->xi", mass / mass.sum(axis=0), values)
    rows = (values * np.sqrt(mass)[:, :, None]).reshape(mass.size, -1)
    expected = rows.T @ rows
    error = np.abs(covariance(features, mass, precision) - expected).max()
    assert error < 100 * np.finfo(precision).eps * expected.max()
