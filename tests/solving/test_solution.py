import json
from itertools import product

import numpy as np
import pytest

import maxent_sym as ms
from tests.solving.tables import die, moments, softmax_data

KEYS = {
    "status",
    "multipliers",
    "distribution",
    "entropy",
    "dual",
    "log_likelihood",
    "gap",
    "residual",
}


@pytest.mark.parametrize(
    ("options", "mean", "en", "zh"),
    [
        ({"exact": True}, 4.5, "Optimal", "最优"),
        ({}, 6, "Boundary", "边界"),
        ({}, 7, "between 1 and 6", "介于 1 与 6 之间"),
        ({"max_iterations": 1}, 4.5, "Not converged", "未收敛"),
    ],
)
def test_every_status_has_json_and_words(options, mean, en, zh):
    solution = ms.solve(die(equals=mean), **options)
    assert set(json.loads(json.dumps(solution.json(), allow_nan=False))) >= KEYS
    assert en in solution._repr_markdown_()
    assert zh in solution.markdown(lang="zh")


def test_a_row_of_the_distribution():
    row = ms.solve(die(equals=4.5)).json()["distribution"][0]
    assert row == {"context": {}, "outcome": {"face": 1}, "p": pytest.approx(0.054353167826)}


def test_names_stay_text():
    solution = ms.solve(moments(["<b>", "$x_1$"], **{"50% <i>": ("y == '<b>'", 0.3)}))
    assert "<i>" not in solution.html(fragment=True)
    assert r"50\%" in solution.latex()


def test_a_long_table_is_cut():
    text = ms.solve(ms.Problem.from_arrays(*softmax_data(3000, 2, 2))).text()
    assert "3,000 rows" in text
    assert text.count("\n") < 100


def every_context(problem):
    columns = problem.contexts.columns
    rows = product(*(column.levels for column in columns.values()))
    return [dict(zip(columns, row, strict=True)) for row in rows]


def test_play_tennis_leaves_eight_days_open():
    problem = ms.example("play-tennis")
    solution = ms.solve(problem)
    prediction = solution.predict(every_context(problem))
    assert (~prediction.determined).sum() == 8
    assert np.isnan(prediction.probabilities[~prediction.determined]).all()
    assert "does not determine 8" in prediction.text()
    seen = solution.predict([problem.contexts.row(x) for x in range(14)])
    assert (seen.probabilities == solution.probabilities).all()


def test_a_gaussian_prior_determines_every_day():
    problem = ms.example("play-tennis").with_sigma(1)
    assert ms.solve(problem).predict(every_context(problem)).determined.all()


def test_between_separated_points_nothing_is_determined():
    solution = ms.solve(ms.Problem.from_arrays([[0], [1], [3], [4]], [0, 0, 1, 1]))
    prediction = solution.predict([[-5], [1], [1.1], [2], [3], [9]])
    assert prediction.determined.tolist() == [True, True, False, False, True, True]
    assert prediction.probabilities[prediction.determined, 1].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("rows", [40, 8000])
def test_columns_that_were_always_equal_cannot_be_told_apart(rows):
    X, y = softmax_data(rows, 1, 2)
    prediction = ms.solve(ms.Problem.from_arrays(np.hstack([X, X]), y)).predict([[2, 2], [2, 1]])
    alone = ms.solve(ms.Problem.from_arrays(X, y)).predict([[2]])
    assert prediction.determined.tolist() == [True, False]
    assert prediction.probabilities[0] == pytest.approx(alone.probabilities[0])


@pytest.mark.parametrize("seed", range(12))
def test_the_data_always_determines_its_own_contexts(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-500, 500, (30, 5))
    y = (X @ rng.normal(size=(5, 4))).argmax(axis=1)
    solution = ms.solve(ms.Problem.from_arrays(X, y))
    assert solution.status == "boundary"
    assert solution.predict(X).probabilities == pytest.approx(solution.probabilities, abs=1e-9)


def test_an_infeasible_problem_predicts_nothing():
    with pytest.raises(ms.InputError, match="infeasible"):
        ms.solve(die(equals=7)).predict([{}])
