import numpy as np
import pytest
from scipy import sparse

import maxent_sym as ms
from maxent_sym.solving.names import Method
from maxent_sym.solving.run import TOLERANCES
from maxent_sym.solving.solve import unguarded
from tests.solving.tables import die, moments, random_case, softmax_data

OTHERS = [method for method in Method if method is not Method.NEWTON]


@pytest.mark.parametrize("seed", range(60))
def test_all_methods_agree_on_random_tables(seed):
    problem = random_case(seed).problem()
    best = ms.solve(problem)
    assert best.status != "not_converged"
    for method in OTHERS:
        solution = ms.solve(problem, method=method)
        assert solution.status == best.status, method
        if best.certificate:
            allowed = TOLERANCES[method]
            assert solution.certificate.dual == pytest.approx(best.certificate.dual, abs=allowed)
            assert solution.probabilities == pytest.approx(best.probabilities, abs=5 * allowed**0.5)


def test_newton_gives_jaynes_die_to_full_precision():
    # exp(λ) is the positive root of 3t⁵ + t⁴ - t³ - 3t² - 5t - 7.
    root = max(np.roots([3, 1, -1, -3, -5, -7]).real)
    assert ms.solve(die(equals=4.5)).multipliers["mean"] == pytest.approx(np.log(root), abs=1e-14)


def test_the_first_step_of_gis_is_the_textbook_one():
    problem = moments("abcd", ab=("y in 'ab'", 0.3), ac=("y in 'ac'", 0.6))
    first = ms.solve(problem, method="gis").trace[1].multipliers
    assert first == pytest.approx(np.log([0.3 / 0.5, 0.6 / 0.5]) / 2)


def test_the_first_step_of_iis_solves_its_equation():
    problem = moments("abcd", ab=("y in 'ab'", 0.3), ac=("y in 'ac'", 0.6))
    growth = np.exp(ms.solve(problem, method="iis").trace[1].multipliers)
    assert (growth**2 + growth) / 4 == pytest.approx([0.3, 0.6])


@pytest.mark.parametrize("method", ["gis", "iis"])
def test_scaling_never_descends_on_signed_real_features(method):
    problem = ms.Problem.from_arrays(*softmax_data(60, 3, 3), sigma=2)
    solution = ms.solve(problem, method=method)
    assert solution.status == "optimal"
    assert (np.diff([iterate.dual for iterate in solution.trace]) > 0).all()


@pytest.mark.parametrize("method", Method)
def test_a_run_cut_short_says_so_with_its_residual(method):
    solution = ms.solve(die(equals=5.5), method=method, max_iterations=1)
    assert (solution.status, len(solution.trace)) == ("not_converged", 2)
    mean = solution.probabilities[0] @ np.arange(1, 7)
    assert solution.json()["residual"] == pytest.approx(abs(5.5 - mean))
    assert "residual" in solution.json()["message"]


@pytest.mark.parametrize("method", OTHERS)
def test_every_method_gets_close_to_the_edge(method):
    assert ms.solve(die(equals="5.9999999999"), method=method).status == "optimal"


def test_sgd_is_seeded():
    problem = ms.Problem.from_arrays(*softmax_data(300, 3, 3))
    first, again, other = (ms.solve(problem, method="sgd", seed=seed) for seed in (1, 1, 2))
    assert first.multipliers == again.multipliers != other.multipliers


def test_progress_sees_every_iterate():
    seen = []
    solution = ms.solve(die(equals=4.5), progress=seen.append)
    assert seen == list(solution.trace)
    assert [iterate.iteration for iterate in seen] == list(range(len(seen)))


def test_unguarded_weights_run_away_on_the_boundary():
    weights = [it.multipliers[0] for it in unguarded(die(equals=6), method="gis", iterations=50)]
    assert len(weights) == 51
    assert (np.diff(weights) > 0).all()


@pytest.mark.parametrize("shape", [(30_000, 8, 3), (400, 120, 6), (40, 900, 3), (3000, 300, 2)])
def test_large_problems_meet_the_optimality_equations(shape):
    X, y = softmax_data(*shape)
    X = sparse.csr_array(X * (X > 2)) if shape[2] == 2 else X
    problem = ms.Problem.from_arrays(X, y, sigma=1, intercept=False)
    solution = ms.solve(problem)
    assert solution.status == "optimal"
    weights = solution.finite_part.reshape(shape[2], -1)
    model = np.exp(X @ weights.T)
    labels = [problem.outcomes.row(k)["y"] for k in range(shape[2])]
    errors = np.equal.outer(y, labels) - model / model.sum(axis=1, keepdims=True)
    assert np.abs(errors.T @ X - weights).max() / len(y) < 1e-7


@pytest.mark.parametrize(
    ("option", "value"),
    [("method", "adam"), ("tolerance", -1), ("max_iterations", 2.5), ("digits", 10**6)],
)
def test_a_bad_option_is_named_with_its_value(option, value):
    with pytest.raises(ms.InputError, match=f"{option} is {value!r}"):
        ms.solve(die(equals=4.5), **{option: value})


def test_newton_turns_to_the_whole_hessian_where_blocks_crawl():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 90)) * (rng.random((300, 90)) < 0.05)
    X *= 10 ** rng.uniform(-2.5, 2.5, 90)
    solution = ms.solve(ms.Problem.from_arrays(X, rng.integers(10, size=300), sigma=3))
    assert solution.status == "optimal"
    assert len(solution.trace) < 200
