"""Agreement with code that shares nothing with ours."""

import numpy as np
import pytest
import statsmodels.api as sm

import maxent_sym as ms
from tests.solving.tables import random_case


def test_statsmodels_multinomial_logit_on_anes96():
    data = sm.datasets.anes96.load_pandas()
    design = sm.add_constant(data.exog)
    theirs = sm.MNLogit(data.endog, design).fit(method="newton", tol=1e-12, disp=False)
    problem = ms.Problem.from_arrays(data.exog, data.endog)
    ours = ms.solve(problem)
    order = np.argsort([problem.outcomes.row(k)["y"] for k in range(7)])
    weights = ours.finite_part.reshape(7, -1)[order]
    assert ours.status == "optimal"
    assert pytest.approx(theirs.params.to_numpy(), abs=1e-8) == (weights[1:] - weights[0]).T
    assert ours.certificate.log_likelihood * len(design) == pytest.approx(theirs.llf, abs=1e-8)


def test_the_predictions_in_nltks_classifier_doctest():
    rows = ["111y", "111x", "110y", "011x", "011y", "001y", "010x", "000x", "011y"]
    pairs = [(dict(zip("abc", map(int, row[:3]), strict=True)), row[3]) for row in rows]
    problem = ms.Problem.from_samples(pairs, outcomes=["x", "y"])
    new = [dict(zip("abc", map(int, row), strict=True)) for row in ("101", "100", "011", "010")]
    predicted = ms.solve(problem).predict(new).probabilities[:, 0]
    assert predicted.round(2).tolist() == [0.16, 0.46, 0.41, 0.76]


def primal_by_cvxpy(case):
    cp = pytest.importorskip("cvxpy")
    weights = np.array(case.weights, float)[:, None]
    p = cp.Variable(case.prior.shape, nonneg=True)
    objective = cp.sum(cp.multiply(weights, cp.rel_entr(p, case.prior)))
    constraints = [cp.sum(p, axis=1) == 1]
    size = 1 if case.counts is None else case.counts.sum()
    for i, values in enumerate(case.values):
        mean = cp.sum(cp.multiply(weights * values.astype(float), p))
        if case.sigma:
            mean += (slack := cp.Variable())
            objective += float(size * case.sigma**2 / 2) * cp.square(slack)
        lower, upper = case.limits(i)
        constraints += [] if lower is None else [mean >= float(lower)]
        constraints += [] if upper is None else [mean <= float(upper)]
    return cp.Problem(cp.Minimize(objective), constraints).solve(solver="CLARABEL"), p.value


def test_cvxpy_on_the_primal_with_inequalities_and_gaussian_priors():
    compared = []
    for case in map(random_case, range(150)):
        problem = case.problem()
        if (
            problem.has_bounds
            and case.prior.all()
            and (ours := ms.solve(problem)).status == "optimal"
        ):
            value, probabilities = primal_by_cvxpy(case)
            assert ours.certificate.dual == pytest.approx(value, rel=1e-6, abs=1e-6)
            assert ours.probabilities == pytest.approx(probabilities, abs=1e-3)
            compared.append(case.sigma)
    assert len(compared) >= 20
    assert any(compared)
