import math

import numpy as np
import pytest
import sympy

from maxent_sym import examples
from maxent_sym.deriving.derivation import derive
from maxent_sym.errors import InputError
from maxent_sym.problem.bundled import example
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.dual import Dual

COUNTS = {"a": {1: 3, 2: 1, 3: 2}, "b": {1: 1, 2: 2}}
VARIANTS = {
    "irrational": lambda: Problem.from_counts(COUNTS, ["log(y) + 1", "sqrt(y) * (x == 'a')"]),
    "priors": lambda: Problem.from_counts(COUNTS, ["y"], prior="exp(-y) if x == 'a' else 2 / 3"),
    "sum as prior": lambda: Problem.from_counts(COUNTS, ["y"], prior="1 + sqrt(y)"),
    "forbidden": lambda: Problem.from_counts(COUNTS, ["y"], prior="x == 'a' or y < 3"),
    "forced": lambda: Problem.from_counts(
        {"a": {0: 1, 1: 2}, "b": {1: 1}}, ["y"], prior="x == 'a' or y"
    ),
    "stated target": lambda: Problem.from_counts(COUNTS, ["y == 1", Feature("y", equals=1.9)]),
    "everything": lambda: Problem.from_counts(
        COUNTS,
        [Feature("y", at_least=2.2, at_most=2.5), Feature("y == 1", at_most=0.2), "y * (x == 'a')"],
        prior="y",
        sigma=1.5,
    ),
    "interval": lambda: Problem.from_moments(range(4), [Feature("y", at_least=0, at_most=1)]),
    "zero target": lambda: Problem.from_moments([-1, 0, 2], [Feature("y", equals=0)]),
    "idle features": lambda: Problem.from_counts(COUNTS, ["0", "x == 'a'", "y"]),
    "no features": lambda: Problem.from_moments("abc"),
    "table": lambda: Problem.from_samples([(0.5, "u"), (0.5, "v"), (2, "u"), (2, "v"), (2, "v")]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_three_routes_agree(name):
    """Our sparse calculus, plain `sympy.diff` and the arrays."""
    problem = VARIANTS[name]()
    derivation = derive(problem)
    assert derivation.holds
    assert all(step.formulas() and step.relations for step in derivation.steps)

    lam = derivation.multipliers
    upper_only = np.isinf(problem.arrays.lower)
    point = np.linspace(0.3, 0.9, len(lam)) * np.where(upper_only, -1, 1)
    at = dict(zip(lam, point, strict=True))
    psi, gradient = derivation.lambdify()
    reference = Dual(problem.arrays).at(point)
    assert psi(point) == pytest.approx(reference.value)
    assert float(derivation.dual.subs(at)) == pytest.approx(reference.value)
    assert gradient(point) == pytest.approx(reference.gradient)
    assert [float(g.subs(at)) for g in derivation.gradient] == pytest.approx(reference.gradient)
    for cell, p in derivation.unknowns.items():
        assert sympy.expand(derivation.lagrangian.diff(p) - derivation.stationarity[cell]) == 0
    assert derivation.solve().status == "optimal"


@pytest.mark.parametrize("name", examples.problems())
def test_every_example_is_proved_and_stays_finite(name):
    derivation = derive(example(name))
    assert sum(step.verdict == "proved" for step in derivation.steps) >= 8
    assert derivation.holds
    psi, gradient = derivation.lambdify()
    for size in (1000, -1000):
        point = size * (-1.0) ** np.arange(len(derivation.multipliers))
        assert np.isfinite([psi(point), *gradient(point)]).all()
    assert derivation.solve().status == ("boundary" if name == "play-tennis" else "optimal")


ROOT = math.sqrt(51)
PUBLISHED = {
    # Jaynes's answer for the Brandeis die, as it is quoted to five places.
    "brandeis-die": ([0.05435, 0.07877, 0.11416, 0.16545, 0.23977, 0.34749], 5e-6),
    # Li Hang, Statistical Learning Methods, example 6.2.
    "five-outcomes": ([3 / 20, 3 / 20, 7 / 30, 7 / 30, 7 / 30], 1e-14),
    # Gull and Skilling's kangaroos: handedness and eye colour come out independent.
    "kangaroo": ([1 / 12, 1 / 6, 1 / 4, 1 / 2], 1e-14),
    # The constraints of Berger, Della Pietra and Della Pietra (1996), solved in radicals.
    "berger": ([(9 - ROOT) / 10, (ROOT - 6) / 10, (ROOT - 4) / 10, *[(11 - ROOT) / 20] * 2], 1e-14),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_figures(name):
    expected, tolerance = PUBLISHED[name]
    found = derive(example(name)).solve().probabilities[0]
    assert found == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("assumptions", [{}, {"real": True}, {"positive": True}])
def test_symbolic_targets(assumptions):
    mean = sympy.Symbol("mu", **assumptions)
    derivation = derive(Problem.from_moments([0, 1], [Feature("y", equals=mean)]))
    (lam,) = derivation.multipliers
    assert derivation.holds
    assert derivation.dual == mean * lam - sympy.log(1 + sympy.exp(lam))
    assert derivation.step("normaliser").formulas() == (r"\nu = 1 - \log Z",)
    with pytest.raises(InputError, match="numbers are needed for mu"):
        derivation.solve()


@pytest.mark.parametrize("sigma", [None, sympy.Symbol("sigma")])
def test_symbolic_counts(sigma):
    a, b, c, d = sympy.symbols("a:d")
    problem = Problem.from_counts([[a, b], [c, d]], ["y", "x * y"], sigma=sigma)
    derivation = derive(problem)
    assert derivation.holds
    assert all(step.formulas() for step in derivation.steps)
    values = {a: 1, b: 3, c: 2, d: 1} | ({sigma: 2} if sigma else {})
    best = derive(problem.subs(values)).solve().multipliers.values()
    at = values | dict(zip(derivation.multipliers, best, strict=True))
    assert [float(g.subs(at)) for g in derivation.gradient] == pytest.approx([0, 0], abs=1e-12)


def test_a_large_problem_is_refused_before_any_work():
    with pytest.raises(InputError, match=r"5,000 cells .* at most 4,000; solve"):
        derive(Problem.from_moments(range(5000), [Feature("y", equals=3)]))


def test_the_functions_check_the_length_of_their_argument():
    with pytest.raises(InputError, match="2 feature"):
        derive(example("berger")).lambdify().value([1.0])
