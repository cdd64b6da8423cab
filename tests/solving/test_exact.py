import pytest
import sympy
from flint import arb, fmpq, fmpq_poly
from sympy import Rational, log, sqrt

import maxent_sym as ms
from maxent_sym.solving.exact.closed_form import is_optimum
from maxent_sym.solving.exact.field import Field
from maxent_sym.solving.exact.rational import Rational as Table
from tests.solving.tables import die, moments, random_case

t = sympy.Symbol("t")


def formulas(problem):
    rows = ms.solve(problem, exact=True).json()["distribution"]
    return [sympy.S(row["exact"]) for row in rows]


def test_bergers_translation_of_in():
    # Berger, Della Pietra and Della Pietra (1996), section 2.
    assert formulas(ms.example("berger"))[0].equals((9 - sqrt(51)) / 10)


def test_li_hangs_example():
    # Li Hang, Statistical Learning Methods, example 6.2.
    solution = ms.solve(ms.example("five-outcomes"), exact=True)
    assert formulas(solution.problem) == [Rational(3, 20)] * 2 + [Rational(7, 30)] * 3
    assert solution.exact.multipliers[0].formula.doit() == log(Rational(9, 14))


def test_the_die_has_a_quintic_and_no_radicals():
    answer = ms.solve(die(equals=4.5), exact=True).exact
    assert answer.multipliers[0].polynomial == sympy.Poly([3, 1, -1, -3, -5, -7], t)
    for number in answer.probabilities.values():
        assert number.formula is None
        assert abs(number.polynomial.eval(Rational(number.decimal))) < 1e-20


def test_a_cubic_comes_in_real_radicals():
    found = formulas(die(4, equals=3))
    assert abs(sympy.N(sum(k * p for k, p in enumerate(found, 1)) - 3, 60)) < 1e-50
    assert abs(sympy.N(found[0] * found[2] - found[1] ** 2, 60)) < 1e-50


def test_zeros_bounds_and_priors():
    problem = ms.Problem.from_moments(
        {"y": [1, 2, 3, 4]},
        [ms.Feature("y == 4", at_most=0), ms.Feature("y == 1", at_least=0.5)],
        prior="y",
    )
    assert formulas(problem) == [Rational(1, 2), Rational(1, 5), Rational(3, 10), 0]


def test_any_number_of_digits():
    answer = ms.solve(die(equals=4.5), digits=200).exact
    true = log(sympy.CRootOf(3 * t**5 + t**4 - t**3 - 3 * t**2 - 5 * t - 7, 0)).n(220)
    assert abs(Rational(answer.multipliers[0].decimal) - true) < Rational(1, 10**200)


@pytest.mark.parametrize(
    "problem", [die(equals=4.5, sigma=1), die(60, equals=7), moments([1, 2, 3], a=("log(y)", 0.5))]
)
def test_without_a_closed_form_there_are_only_digits(problem):
    row = ms.solve(problem, exact=True).json()["distribution"][0]
    assert set(row) == {"context", "outcome", "p", "decimal"}
    assert float(row["decimal"]) == pytest.approx(row["p"], rel=1e-12)


def test_past_the_budget_it_says_so():
    solution = ms.solve(die(40_000, equals=9000), exact=True)
    assert (solution.status, solution.exact) == ("optimal", None)
    assert "budget" in solution.text()


@pytest.mark.parametrize(
    ("sevenths", "target", "sign", "right"),
    [
        ((1, 2, 4), {"equals": "17/7"}, 1, True),
        ((1, 2, 4), {"at_least": "17/7"}, 1, True),
        ((1, 2, 4), {"at_least": 2}, 1, False),  # a multiplier on a slack bound
        ((1, 2, 4), {"at_least": 2}, 0, False),  # not in the family without it
        ((1, 2, 4), {"equals": 2.5}, 1, False),
        ((2, 1, 4), {"equals": "16/7"}, 1, False),  # feasible, but not exponential
        ((1, 3, 9), {"equals": "34/7"}, 1, False),  # not normalised
        ((4, -6, 9), {"equals": "19/7"}, 1, False),  # solves every equation, but is negative
    ],
)
def test_substitution_accepts_only_the_optimum(sevenths, target, sign, right):
    rationals = Field(fmpq_poly([0, 1]), arb(0))
    guess = [fmpq_poly([fmpq(k, 7)]) for k in sevenths]
    assert is_optimum(Table.of(die(3, **target).exact), rationals, guess, [sign]) is right


@pytest.mark.parametrize("seed", range(25))
def test_exact_answers_agree_with_the_floats(seed):
    for row in ms.solve(random_case(seed, 3).problem(), exact=True).json()["distribution"]:
        assert float(sympy.S(row.get("exact", row["decimal"]))) == pytest.approx(
            row["p"], abs=1e-12
        )
