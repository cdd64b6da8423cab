import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Factored, dense
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem

COUNTS = {("sun", "yes"): 3, ("sun", "no"): 1, ("rain", "yes"): 1, ("rain", "no"): 2}
PAIRS = [pair for pair, n in COUNTS.items() for _ in range(n)]
FRAME = pd.DataFrame(PAIRS, columns=["x", "y"])
SUN_YES = "x == 'sun' and y == 'yes'"
x, y, sun, yes = sympy.symbols("x y sun yes")

SAME = {
    "function": lambda: Problem.from_samples(PAIRS, [lambda x, y: x == "sun" and y == "yes"]),
    "dicts": lambda: Problem.from_samples(
        [({"x": a}, b) for a, b in PAIRS], [lambda x, y: x["x"] == "sun" and y == "yes"]
    ),
    "tuples": lambda: Problem.from_samples(
        [((a, 0), b) for a, b in PAIRS], [lambda x, y: (x, y) == (("sun", 0), "yes")]
    ),
    "Piecewise": lambda: Problem.from_counts(
        COUNTS, [sympy.Piecewise((1, sympy.Eq(x, sun) & sympy.Eq(y, yes)), (0, True))]
    ),
    "deltas": lambda: Problem.from_counts(
        COUNTS, [sympy.KroneckerDelta(x, sun) * sympy.KroneckerDelta(y, yes)]
    ),
    "nested": lambda: Problem.from_counts(
        {"sun": {"yes": 3, "no": 1}, "fog": {"no": 0}, "rain": {"yes": 1, "no": 2}}, [SUN_YES]
    ),
    "cross-table": lambda: Problem.from_counts(pd.crosstab(FRAME.x, FRAME.y)[::-1], [SUN_YES]),
    "arrays": lambda: Problem.from_counts([[1, 3], [2, 1]], [[[0, 1], [0, 0]]]),
    "frame": lambda: Problem.from_table(FRAME, [SUN_YES], target="y"),
    "categories": lambda: Problem.from_table(FRAME.astype("category"), [SUN_YES], target="y"),
    "records": lambda: Problem.from_table(FRAME.to_dict("records"), [SUN_YES], target="y"),
}


@pytest.mark.parametrize("name", SAME)
def test_every_door_leads_to_the_same_problem(name):
    table = SAME[name]().exact
    assert table.counts == ((1, 3), (2, 1))
    assert table.features == ({(0, 1): 1},)
    assert table.lower == (Fraction(3, 7),)


def test_unconditional_problems():
    faces = np.arange(1, 7)
    for problem in (
        Problem.from_moments(range(1, 7), {"mean": Feature(lambda y: y, equals=4.5)}),
        Problem.from_moments({"face": faces}, [Feature(sympy.Symbol("face"), equals="9/2")]),
        Problem.from_matrix(faces[:, None], equals=[4.5]),
        Problem.from_counts({3: 1, 6: 1}, ["y"], outcomes=faces),
    ):
        assert not problem.is_conditional
        assert problem.exact.features == ({(0, k): k + 1 for k in range(6)},)
        assert problem.exact.upper == (Fraction(9, 2),)


def test_an_infinite_bound_is_no_bound():
    problem = Problem.from_matrix(np.eye(2), at_least=[0.1, -np.inf], at_most=[np.inf, 0.5])
    assert problem.has_bounds
    assert problem.exact.lower == (Fraction(1, 10), None)
    assert problem.arrays.upper.tolist() == [math.inf, 0.5]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix, pd.DataFrame])
def test_arrays_are_merged_and_stay_factored(form):
    rows = form(np.array([[0, 0.5], [2, 0], [0, 0.5], [7, 7]]))
    problem = Problem.from_arrays(rows, ["a", "b", "b", "a"], weights=[1, 2, 3, 0])
    assert isinstance(problem.arrays.features, Factored)
    assert problem.exact.counts == ((1, 3), (0, 2))
    assert problem.exact.lower == tuple(Fraction(n, 12) for n in (2, 0, 1, 10, 8, 3))
    assert problem.arrays.lower == pytest.approx([float(t) for t in problem.exact.lower])
    assert dense(problem.on(rows)[1].columns).shape == (4, 2)


def test_nltk_pairs_with_differing_keys():
    problem = Problem.from_samples([({"good": True, "n": 2}, "pos"), ({"tag": "JJ"}, "neg")])
    assert problem.names[:4] == ("y=neg", "good=True, y=neg", "n, y=neg", "tag=JJ, y=neg")
    assert problem.arrays.lower == pytest.approx([float(t) for t in problem.exact.lower])
    _, features, _ = problem.on([{"n": 3, "unseen": True}])
    assert dense(features.columns).tolist() == [[0, 3, 0]]


def test_many_labels_are_held_sparsely():
    words = [f"w{k}" for k in range(1200)]
    problem = Problem.from_table({"word": words, "y": [0, 1] * 600}, target="y")
    assert (problem.arrays.features.columns != sparse.eye_array(1200)).nnz == 0


def test_many_stated_features_are_held_sparsely():
    table = {"x": range(3000), "y": [0, 1] * 1500}
    problem = Problem.from_table(table, [f"(x == {k}) * y" for k in range(700)], target="y")
    assert problem.arrays.features.matrix.nnz == 700
    assert problem.arrays.lower == pytest.approx(np.arange(700) % 2 / 3000)


def test_new_contexts_keep_their_order():
    problem = Problem.from_table(FRAME, [SUN_YES], target="y", prior="2 if x == 'rain' else 1")
    for given in ([{"x": "rain"}, {"x": "sun"}], {"x": ["rain", "sun"]}, ["rain", "sun"]):
        rows, features, prior = problem.on(given)
        assert [rows.label(k) for k in range(2)] == ["rain", "sun"]
        assert features.scores(np.ones(1)).T.tolist() == [[0, 0], [0, 1]]
        assert prior.tolist() == [[2, 2], [1, 1]]
    with pytest.raises(InputError, match="column 'x' is missing"):
        problem.on({"z": "sun"})


def test_new_contexts_need_only_the_columns_that_matter():
    frame = FRAME.assign(day=range(7))
    assert len(Problem.from_table(frame, [SUN_YES], target="y").on({"x": "sun"})[0]) == 1
    with pytest.raises(InputError, match="x is 1, but in the data it was a label"):
        Problem.from_table(frame, target="y").on({"x": 1, "day": 1})


def test_symbols_wait_for_their_values():
    m = sympy.Symbol("m")
    problem = Problem.from_counts({("a", 0): m, ("b", 0): 1, ("b", 1): 1}, ["y"])
    assert problem.exact.lower == (1 / (m + 2),)
    with pytest.raises(InputError, match="numbers are needed for m"):
        _ = problem.arrays
    assert problem.subs({m: 2}).arrays.weights.tolist() == [0.5, 0.5]
    assert len(problem.subs({m: 0}).contexts) == 1
    with pytest.raises(InputError, match="negative"):
        problem.subs({m: -1})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Problem.from_samples([]), "no observations"),
        (lambda: Problem.from_samples([1, 2]), "expected a pair"),
        (lambda: Problem.from_samples([((1, 2), 0), ((1,), 1)]), "row 2: .* not of the form"),
        (lambda: Problem.from_samples([(1, 0), (math.nan, 1)]), "row 2: x is nan"),
        (lambda: Problem.from_samples([({"a": [1]}, 0)]), r"row 1: a is \[1\]"),
        (lambda: Problem.from_samples(PAIRS, outcomes=["yes", "No"]), "row 4: .*mean 'No'"),
        (lambda: Problem.from_samples(PAIRS, [lambda x, y: None]), "None is not a finite"),
        (lambda: Problem.from_samples(PAIRS, [lambda x, y: 1 / (x == "sun")]), "at x = 'rain'"),
        (lambda: Problem.from_samples(PAIRS, [lambda: 1]), r"f\(x, y\) or f\(y\)"),
        (lambda: Problem.from_samples(PAIRS, [sympy.Symbol("z")]), "no column 'z'"),
        (lambda: Problem.from_samples(PAIRS, "x == 'sun'"), "list or a dict"),
        (lambda: Problem.from_counts({("a", 0): -1}), "count -1 is negative"),
        (lambda: Problem.from_table(FRAME, target="z"), "column 'z' is missing"),
        (
            lambda: Problem.from_table({"x": ["a", None], "y": [0, 1]}, target="y"),
            "row 2: x is None",
        ),
        (
            lambda: Problem.from_table(pd.DataFrame({"x": [1, None], "y": [0, 1]}), target="y"),
            "row 2",
        ),
        (lambda: Problem.from_table({"x": [1], "y": [0, 1]}, target="y"), "differ in length"),
        (lambda: Problem.from_arrays([[1], [np.inf]], [0, 1]), "row 2: x1 is inf"),
        (lambda: Problem.from_arrays(np.ones((3000, 1)), range(3000)), "a measurement"),
        (lambda: Problem.from_table(FRAME[["x", "x", "y"]], target="y"), "same name"),
        (lambda: Problem.from_samples([(1, None)]), "column 'y' is missing"),
        (lambda: Problem.from_arrays([1, 2], [0, 1]), "two-dimensional"),
        (lambda: Problem.from_arrays([[1], [2]], [0]), "y has shape"),
        (lambda: Problem.from_arrays([[1], [2]], [0, 1], weights=[1, -1]), "row 2: the weight"),
        (lambda: Problem.from_matrix(np.eye(3), equals=[1]), "equals has shape"),
    ],
)
def test_refusals(build, message):
    with pytest.raises(InputError, match=message):
        build()
