"""Targets that were computed in floating point get their last digit's slack, and no others do."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

import maxent_sym as ms
from tests.solving.tables import die, moments


def computed(seed, zeros):
    """Indicators of every group and a measurement, and a distribution that avoids some groups."""
    rng = np.random.default_rng(seed)
    groups = np.arange(12) % 4
    features = np.column_stack([np.eye(4)[groups], rng.normal(size=12)])
    p = rng.random(12) * (groups >= zeros)
    return features, p / p.sum()


@pytest.mark.parametrize("seed", range(20))
def test_computed_targets_satisfy_a_dependence(seed):
    features, p = computed(seed, zeros=0)
    features *= 10.0 ** (seed - 2)
    solution = ms.solve(ms.Problem.from_matrix(features, equals=features.T @ p))
    assert solution.status == "optimal"
    assert solution.probabilities[0] @ features == pytest.approx(p @ features, rel=1e-9)


@pytest.mark.parametrize("first", [0, 1], ids=["stated", "implied"])
@pytest.mark.parametrize("seed", range(20))
def test_computed_targets_lie_on_an_edge(seed, first):
    features, p = computed(seed, zeros=1)
    features = features[:, first:]
    solution = ms.solve(ms.Problem.from_matrix(features, equals=features.T @ p))
    assert solution.status == "boundary"
    assert (solution.forced_zeros[0] == (p == 0)).all()


@pytest.mark.parametrize(
    ("mean", "status"),
    [
        (6.000000000000001, "boundary"),
        (5.999999999999999, "boundary"),
        (5.9999999999, "optimal"),
        (5.99999999999999, "optimal"),
        (6.00000000000001, "infeasible"),
        ("5.999999999999999", "optimal"),
        (6 + Fraction(1, 10**15), "infeasible"),
    ],
)
def test_only_a_floats_last_digit_is_forgiven(mean, status):
    assert ms.solve(die(equals=mean)).status == status


@pytest.mark.parametrize(
    ("third", "status"),
    [(0.333, "infeasible"), (0.33333333333333, "infeasible"), (0.333333333333333, "optimal")],
)
def test_typed_thirds_stay_exact_beside_a_computed_target(third, status):
    thirds = {f"is{k}": (f"y % 3 == {k}", third) for k in range(3)}
    assert ms.solve(moments(range(6), **thirds, mean=("y", np.e))).status == status


def test_a_tiny_target_is_meant_unless_it_cannot_be():
    tiny = np.exp(-46.0)
    solution = ms.solve(moments([0, 1], mean=("y", tiny)))
    assert solution.multipliers == pytest.approx({"mean": -46})
    assert ms.solve(moments([0, 1], mean=("y", -tiny))).status == "boundary"


def test_a_typed_target_reaches_the_edge_of_a_computed_feature():
    solution = ms.solve(moments([1, 2, 3], mean=(lambda y: 0.7 * y, 2.1)))
    assert solution.probabilities.tolist() == [[0, 0, 1]]


def test_two_spellings_of_an_irrational_edge_are_one():
    quarter = sympy.pi / 4
    machin = 4 * sympy.atan(sympy.Rational(1, 5)) - sympy.atan(sympy.Rational(1, 239))
    for edge, mean in ((quarter, machin), (machin, quarter)):
        assert ms.solve(moments([0, 1], mean=(edge * sympy.Symbol("y"), mean))).status == "boundary"
    assert ms.solve(die(equals=6 - sympy.exp(-200))).status == "optimal"
    assert ms.solve(die(equals=6 + sympy.exp(-200))).status == "infeasible"


def test_rounding_is_given_as_the_reason_for_no_exact_answer():
    assert "only to rounding" in ms.solve(die(equals=6.000000000000001), exact=True).text(width=200)


def test_a_conflict_does_not_blame_rounding():
    features = {"mean": ("y", 1.0000000000000002), "a": ("z", 0.6), "b": ("1 - z", 0.6)}
    solution = ms.solve(
        ms.Problem.from_moments(
            {"y": [0, 1], "z": [0, 1]},
            {name: ms.Feature(f, equals=mean) for name, (f, mean) in features.items()},
        )
    )
    assert solution.conflict.coefficients == {"a": 1, "b": 1}
