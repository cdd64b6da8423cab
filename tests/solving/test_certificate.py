from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

import maxent_sym as ms
from maxent_sym.solving.certificate import certify
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dual import Dual, Lambdified
from maxent_sym.solving.interior import CLOSE, examine
from maxent_sym.solving.names import Method
from tests.solving.tables import die

FACES = np.arange(1, 7)
RIGHT = Lambdified(
    lambda w: 4.5 * w[0] - logsumexp(w[0] * FACES),
    lambda w: np.array([4.5 - softmax(w[0] * FACES) @ FACES]),
)


def weather(**settings):
    counts = {("sun", 1): 3, ("sun", 0): 1, ("rain", 1): 1, ("rain", 0): 2}
    return ms.Problem.from_counts(counts, [lambda x, y: y * (1 + (x == "sun"))], **settings)


def test_dual_likelihood_and_entropy_coincide():
    certificate = ms.solve(weather()).certificate
    assert certificate.dual == pytest.approx(certificate.log_likelihood, abs=1e-14)
    assert certificate.dual == pytest.approx(-certificate.entropy, abs=1e-14)


def test_a_gaussian_prior_moves_each_by_its_penalty():
    solution = ms.solve(weather(sigma=2))
    certificate, penalty = solution.certificate, solution.finite_part[0] ** 2 / (2 * 7 * 4)
    assert certificate.dual == pytest.approx(certificate.log_likelihood - penalty, abs=1e-14)
    assert certificate.dual == pytest.approx(penalty - certificate.entropy, abs=1e-14)


def test_a_prior_moves_the_likelihood_by_its_mean_logarithm():
    certificate = ms.solve(weather(prior=lambda x, y: 1 + 2 * y)).certificate
    assert certificate.log_likelihood == pytest.approx(certificate.dual + 4 / 7 * np.log(3))


def test_a_likelihood_too_small_for_a_float_keeps_its_logarithm():
    feature = ms.Feature(lambda x, y: y, equals=-0.5)
    counts = {(0, 0): 1, (0, 1): 1, (0, 2000): 1, (0, -1): 1}
    solution = ms.solve(ms.Problem.from_counts(counts, [feature]))
    scores = solution.finite_part[0] * np.array([0, 1, 2000, -1])
    assert solution.probabilities.min() == 0
    assert solution.certificate.log_likelihood == pytest.approx(scores.mean() - logsumexp(scores))


@pytest.mark.parametrize("weight", [10, 30, 40, 800])
def test_a_vanishing_residual_does_not_pass_the_newton_step_test(weight):
    coordinates = Coordinates.of(die(equals=6).arrays)
    point = Dual(coordinates.arrays).at(np.array([float(weight)]))
    assert abs(point.gradient[0]) < 1e-4
    with np.errstate(all="ignore"):
        assert not examine(coordinates, point, CLOSE).holds(1)


@pytest.mark.parametrize("field", ["value", "mass", "multipliers"])
def test_a_tampered_answer_fails(field):
    solution = ms.solve(weather(sigma=2))
    arrays, fit = solution.problem.arrays, solution.fit
    assert certify(arrays, fit, solution.optimum, 0).holds
    tampered = replace(fit, **{field: getattr(fit, field) * 1.001})
    assert not certify(arrays, tampered, solution.optimum, 0).holds


@pytest.mark.parametrize("method", [None, *Method])
def test_every_method_runs_through_a_supplied_objective(method):
    calls = []
    counted = RIGHT._replace(gradient=lambda w: calls.append(w) or RIGHT.gradient(w))
    solution = ms.solve(die(equals=4.5), objective=counted, method=method)
    assert solution.status == "optimal"
    assert solution.certificate.functions.finite_differences < 1e-8
    assert len(calls) >= len(solution.trace)


@pytest.mark.parametrize(
    "wrong",
    [
        RIGHT._replace(gradient=lambda w: -RIGHT.gradient(w)),
        RIGHT._replace(gradient=lambda w: 2 * RIGHT.gradient(w)),  # with the right zero
        RIGHT._replace(value=lambda w: RIGHT.value(w) + 1e-6),
        RIGHT._replace(value=lambda w: np.nan),
        Lambdified(lambda w: RIGHT.value(w) + w[0] / 10, lambda w: RIGHT.gradient(w) + 0.1),
    ],
)
def test_wrong_functions_are_never_optimal(wrong):
    solution = ms.solve(die(equals=4.5), objective=wrong)
    assert solution.status == "not_converged"
    assert not solution.certificate.functions.holds
