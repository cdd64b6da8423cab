import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from maxent_sym.errors import InputError
from maxent_sym.problem.features import Feature
from maxent_sym.problem.numbers import exact, read_number, spelt
from maxent_sym.problem.problem import Problem


def values(expression, labels=(-1, 0, 2), name="v"):
    """The feature on each outcome, exactly; the floats must agree with it."""
    problem = Problem.from_moments({name: labels}, [Feature(expression, equals=0)])
    found = [problem.exact.features[0].get((0, y), 0) for y in range(len(labels))]
    np.testing.assert_allclose(problem.arrays.features.matrix[:, 0], [float(v) for v in found])
    return found


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("v / 3", [Fraction(-1, 3), 0, Fraction(2, 3)]),
        ("0.1 + 0.1 * v == 0.3", [0, 0, 1]),
        ("1 / v if v else 7", [-1, 7, Fraction(1, 2)]),
        ("v != 0 and 1 / v > 0", [0, 0, 1]),
        ("-1 < v <= 0", [0, 1, 0]),
        ("v not in [0, 1 + 1]", [1, 0, 0]),
        ("max(v, 1) + min([v, 0]) + abs(v)", [1, 1, 4]),
        ("2 ** v", [Fraction(1, 2), 1, 4]),
        ("v % 2 + v // 2 + True", [1, 1, 2]),
        ("sqrt(2) ** 2 == v", [0, 0, 1]),
        ("log(6) - log(3) >= log(v + 2)", [1, 1, 0]),
        ("log(v + 2)", [0, sympy.log(2), sympy.log(4)]),
        ("exp(v)", [sympy.exp(-1), 1, sympy.exp(2)]),
        ("1_0.5e-1\n * v", [Fraction(-21, 20), 0, Fraction(21, 10)]),
    ],
)
def test_values(expression, expected):
    assert values(expression) == expected


def test_columns_that_are_not_identifiers():
    assert values("class_ == '甲'", ["甲", "乙"], "class") == [1, 0]
    assert values("blood_type in ('A', 'AB')", ["A", "B", "AB"], "blood type") == [1, 0, 1]
    assert values("'ing' in 词", ["sing", "song"], "词") == [1, 0]


def _compound(inner):
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} < {})"]
    forms += ["({} == {})", "({} and {})", "({} or {})", "min({}, {})", "({} in (1, {}))"]
    forms += ["({1} if {0} else v)", "((not {}) + abs({}))"]
    return st.builds(str.format, st.sampled_from(forms), inner, inner)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.recursive(st.sampled_from(["v", "two", "0"]), _compound, max_leaves=8))
def test_it_means_what_python_means(expression):
    try:
        expected = [eval(expression, {"v": Fraction(v), "two": Fraction(2)}) for v in (-1, 0, 2)]
    except ZeroDivisionError:
        with pytest.raises(InputError, match="divides by zero"):
            values(expression.replace("two", "2"))
    else:
        assert values(expression.replace("two", "2")) == pytest.approx(list(map(float, expected)))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("v.real", "plain arithmetic"),
        ("[v][0]", "plain arithmetic"),
        ("(lambda: 1)()", "cannot read"),
        ("f'{v}'", "plain arithmetic"),
        ("1j", "plain arithmetic"),
        ("", "cannot read"),
        ("v ^ 2", r"power with \*\*"),
        ("v = 2", "compare with =="),
        ("v == ‘a’", "ASCII quotes"),
        ("sqr(v)", "did you mean 'sqrt'"),
        ("log(v, 2)", "take one"),
        ("vv", "did you mean 'v'"),
        ("v == '2'", "leave out the quotes"),
        ("v in (2)", "needs a list"),
        ("1 / v", "at v = 0: it divides by zero"),
        ("log(v)", r"at v = -1: log\(-1\) is not a real number"),
        ("sqrt(v)", "not a real number"),
        ("v * 'a'", "'a' is text"),
        ("9 ** 9 ** 9 ** 9", "too large"),
        ("exp(exp(exp(10))) > v", "too large"),
        ("exp(1000)", "too large"),
        ("10 ** 400", "not a finite"),
        ("1e999999", "out of range"),
        ("sqrt(2 + " * 30 + "v" + ")" * 30, "limit"),
        ("-" * 300 + "v", "limit"),
        ("v + " * 6000 + "v", "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(expression, message):
    with pytest.raises(InputError, match=message):
        values(expression)


def test_an_expression_is_never_run(tmp_path):
    with pytest.raises(InputError):
        values(f"open({str(tmp_path / 'made')!r}, 'w')")
    assert not list(tmp_path.iterdir())


def test_numbers_are_as_typed():
    assert exact(0.3) == read_number("0.3") == read_number("3/10") == Fraction(3, 10)
    assert exact(1 / 3) == Fraction(1, 3)
    assert exact(0.333) == Fraction(333, 1000)
    assert exact(math.pi) == Fraction("3.141592653589793")
    assert [read_number(text) for text in ("nan", "1/0", "1e999", "")] == [None] * 4
    assert [spelt(v) for v in (Fraction(9, 2), 1 / 3, 2.0, "a")] == ["4.5", "1/3", "2", "a"]
