from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sympy import Matrix, Rational, eye, ones, zeros
from sympy.solvers.simplex import linprog

import maxent_sym as ms
from maxent_sym.solving import decide
from tests.solving.tables import die, moments, random_case, softmax_data


@pytest.fixture(params=["exactly", "in floats"])
def route(request, monkeypatch):
    if request.param == "in floats":
        monkeypatch.setattr(decide, "EXACT_ENTRIES", 0)


def support_by_sympy(case):
    """The cells that can be positive, by SymPy's rational simplex; None if nothing is feasible."""
    contexts, outcomes = case.prior.shape
    cells = [cell for cell in np.ndindex(contexts, outcomes) if case.prior[cell]]
    rows = [([int(x == k) for x, _ in cells], 1, 1) for k in range(contexts)]
    for i, values in enumerate(case.values):
        rows.append(([case.weights[x] * values[x, y] for x, y in cells], *case.limits(i)))
    # With the targets scaled by a variable t ≥ 0, the feasible set is a cone around the origin.
    cone = Matrix(
        [
            [sign * Rational(entry) for entry in (*row, -bound)]
            for row, lower, upper in rows
            for sign, bound in ((-1, lower), (1, upper))
            if bound is not None
        ]
    )
    size = len(cells)  # the variables: mass, t, and s ≤ min(mass, 1)
    limits = Matrix.vstack(
        cone.row_join(zeros(cone.rows, size)),
        Matrix.hstack(-eye(size), zeros(size, 1), eye(size)),
        zeros(size, size + 1).row_join(eye(size)),
    )
    cost = zeros(1, size + 1).row_join(-ones(1, size))
    _, best = linprog(cost, limits, zeros(cone.rows + size, 1).col_join(ones(size, 1)))
    return {cell for cell, s in zip(cells, best[size + 1 :], strict=True) if s} or None


CASES = [case for seed in range(130) if (case := random_case(seed, 3)).sigma is None]


@pytest.fixture(scope="module")
def supports():
    found = list(map(support_by_sympy, CASES))
    assert sum(support is None for support in found) >= 5
    return found


def test_the_verdict_is_that_of_an_exact_linear_programme(route, supports):
    statuses = []
    for case, support in zip(CASES, supports, strict=True):
        solution = ms.solve(case.problem())
        statuses.append(solution.status)
        if support is None:
            assert solution.status == "infeasible", case
            continue
        assert set(map(tuple, np.argwhere(solution.probabilities > 0))) == support, case
        whole = len(support) == np.count_nonzero(case.prior)
        assert solution.status == ("optimal" if whole else "boundary"), case
    assert statuses.count("boundary") >= 5


@pytest.mark.parametrize("seed", range(40))
def test_units_and_offsets_change_nothing(seed):
    case, rng = CASES[seed], np.random.default_rng(seed)
    scales = [Fraction(10) ** int(k) for k in rng.choice([-200, -9, 0, 12, 100], len(case.values))]
    offsets = [scale * 10 ** int(rng.choice([0, 9, 20])) for scale in scales]
    plain, moved = ms.solve(case.problem()), ms.solve(case.transformed(scales, offsets).problem())
    assert moved.status == plain.status
    if plain.probabilities is not None:
        assert moved.probabilities == pytest.approx(plain.probabilities, abs=1e-10)


@pytest.mark.parametrize("digits", [10, 20, 100])
def test_the_edge_of_the_die_is_sharp(digits):
    inside = ms.solve(die(equals=6 - Fraction(1, 10**digits)))
    assert inside.status == "optimal"
    assert inside.multipliers["mean"] == pytest.approx(digits * np.log(10), rel=1e-10)
    assert ms.solve(die(equals=6 + Fraction(1, 10**digits))).status == "infeasible"


def test_the_boundary_has_exact_zeros_and_no_large_weight(route):
    solution = ms.solve(die(equals=6))
    assert solution.status == "boundary"
    assert solution.probabilities.tolist() == [[0, 0, 0, 0, 0, 1]]
    assert solution.forced_zeros.tolist() == [[True] * 5 + [False]]
    assert (solution.multipliers, solution.direction) == ({}, {"mean": 1})


def test_a_finite_weight_is_kept_beside_an_infinite_one(route):
    counts = {(0, 0): 1, (0, 1): 3, (1, 1): 2}
    features = {"bias": lambda x, y: y, "slope": lambda x, y: x * y}
    solution = ms.solve(ms.Problem.from_counts(counts, features))
    assert solution.multipliers == pytest.approx({"bias": np.log(3)})
    assert solution.direction == {"slope": 1}


def test_the_limit_is_reached_along_the_direction(route):
    problem = ms.Problem.from_arrays(*load_iris(return_X_y=True))
    solution = ms.solve(problem)
    assert solution.status == "boundary"
    assert solution.forced_zeros.sum() == 2 * 50 + 99  # setosa alone is separable
    direction = np.array([solution.direction.get(name, 0) for name in problem.names])
    scores = problem.arrays.features.scores(solution.finite_part + 1e5 * direction)
    far = np.exp(scores - scores.max(axis=0))
    assert pytest.approx(solution.probabilities, abs=1e-7) == (far / far.sum(axis=0)).T


def test_a_conflict_is_the_smallest_and_is_told_in_the_users_numbers(route):
    problem = moments(
        "abcd",
        a=("y == 'a'", 0.333),
        b=("y == 'b'", 0.333),
        d=ms.Feature("y == 'd'", at_most=0.9),
        rest=("y in ('c', 'd')", 0.333),
    )
    solution = ms.solve(problem)
    assert solution.conflict.coefficients == {"a": 1, "b": 1, "rest": 1}
    assert solution.conflict.is_smallest
    assert "a + b + rest at 0.999, but it is always 1" in solution.json()["message"]
    assert solution.probabilities is None


def test_one_impossible_target_is_blamed_alone(route):
    problem = moments([1, 2, 3], mean=("y", 2), square=("y ** 2", 3.5), cube=("y ** 3", 30))
    assert ms.solve(problem).json()["conflict"] == ["cube"]


def test_dependent_features_are_named_and_share_their_weight(route):
    solution = ms.solve(moments(range(1, 7), mean=("y", 4.5), double=("2 * y + 1", 10)))
    assert solution.status == "optimal"
    total = 0.37104893808103334
    assert solution.multipliers == pytest.approx({"mean": total / 5, "double": 2 * total / 5})
    assert solution.relations[0].coefficients == pytest.approx({"mean": 1, "double": -0.5})


def test_a_dependence_that_rounding_hides_is_still_one():
    features = {"a": (lambda y: np.log(y), 1), "b": (lambda y: np.log(y**3), 3)}
    both = ms.solve(moments([1, 2, 3, 5, 7], **features))
    alone = ms.solve(moments([1, 2, 3, 5, 7], a=features["a"]))
    assert both.probabilities == pytest.approx(alone.probabilities)


def test_rare_rows_that_separate_are_found_in_a_tall_table():
    X, y = softmax_data(20_000, 4, 3)
    rare = np.arange(len(y)) % 97 == 0
    solution = ms.solve(ms.Problem.from_arrays(np.column_stack([X, rare]), np.where(rare, 0, y)))
    assert solution.status == "boundary"
    assert (solution.forced_zeros == np.outer(rare, [0, 1, 1])).all()


def test_thousands_of_words_seen_once_are_forced_without_a_hessian():
    X, y = softmax_data(6000, 2, 2)
    words = sparse.eye_array(6000, 4500)
    solution = ms.solve(ms.Problem.from_arrays(sparse.hstack([X, words]), y))
    rest = ms.solve(ms.Problem.from_arrays(X[4500:], y[4500:]))
    assert (solution.status, solution.forced_zeros.sum()) == ("boundary", 4500)
    assert solution.probabilities[4500:] == pytest.approx(rest.probabilities, abs=1e-6)
    with pytest.raises(ms.InputError, match="sigma"):
        solution.predict(np.zeros((1, 4502)))


def test_a_large_conflict_shrinks_to_its_cause():
    spins = np.array(list(product([0.0, 1.0], repeat=11)))
    pairs = [spins[:, i] * spins[:, j] for i, j in combinations(range(11), 2)]
    features = np.column_stack([spins, *pairs])
    targets = features.mean(axis=0)
    targets[[0, 11]] = 0.3, 0.31  # the first two spins are up together more often than the first
    solution = ms.solve(ms.Problem.from_matrix(features, equals=targets))
    assert solution.conflict.coefficients == {"f1": 1, "f12": -1}


@pytest.mark.parametrize("rows", [8, 20_000])
@pytest.mark.parametrize("offset", [1e9, 1e15])
def test_a_column_far_from_zero_is_not_taken_for_a_constant(rows, offset):
    x = np.arange(rows)[:, None] % 4
    noise = np.arange(rows)[:, None] // 8 % 1500
    y = (x[:, 0] + np.arange(rows) // 4 % 2 * 3 > 2) ^ (np.arange(rows) % 7 == 2)
    near, far = (
        ms.solve(ms.Problem.from_arrays(np.hstack([x + b, noise]), y)) for b in (0, offset)
    )
    assert far.status == near.status
    assert far.probabilities == pytest.approx(near.probabilities, abs=1e-7)


def test_powers_of_a_year_are_fitted_as_if_they_were_centred():
    X, y = softmax_data(20_000, 1, 2)
    near, far = (
        ms.solve(ms.Problem.from_arrays(np.vander(8 * X[:, 0] + year, 4)[:, :3], y))
        for year in (0, 2000)
    )
    assert far.status == "optimal"
    assert far.certificate.dual == pytest.approx(near.certificate.dual, abs=1e-9)


def test_what_floats_cannot_settle_is_not_called_optimal():
    X, y = softmax_data(20_000, 3, 2)
    almost = X[:, 0] + 1e-12 * X[:, 2]
    solution = ms.solve(ms.Problem.from_arrays(np.column_stack([X[:, :2], almost]), y))
    assert solution.status == "not_converged"
    assert "sigma" in solution.json()["message"]
