"""Which of a problem's numbers were computed in floating point, and how far off they may be."""

from decimal import Decimal, DecimalTuple
from fractions import Fraction
from typing import Any

import numpy as np

from maxent_sym.problem.arrays import Floats, Mask
from maxent_sym.problem.numbers import exact, is_sympy
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.dual import EPSILON

DIGITS = 60  # of an irrational number, in exact arithmetic


def slack(problem: Problem, sizes: Floats) -> Floats:
    """How far rounding may have moved each target, if it is a sum of terms of that size."""
    view = problem.exact
    if view.is_rational:
        return _of_floats(problem, sizes)
    # Two spellings of one irrational number need not round alike.
    constraints = zip(view.features, view.lower, view.upper, strict=True)
    parts = [max(map(_irrational, {*cells.values(), *ends})) for cells, *ends in constraints]
    return np.asarray(_of_floats(problem, sizes) + np.array(parts) * 10.0 ** (5 - DIGITS))


def rounded(problem: Problem) -> Mask:
    """The constraints that hold a computed float, even one that was pasted as text."""
    view = problem.exact
    pasted = [max(map(_digits, pair)) > 15 for pair in zip(view.lower, view.upper, strict=True)]
    return np.where(pasted, True, _of_floats(problem, problem.arrays.features.largest) > 0)


def _of_floats(problem: Problem, sizes: Floats) -> Floats:
    """0 unless the feature's values were computed, or the target is a float of 15 to 17 digits."""
    summed = (2 + np.sqrt(problem.cells)) * EPSILON * sizes
    result = np.where(_computed_features(problem), summed, 0)
    for i, bounds in problem.features.bounds.items():
        for bound in bounds:
            if isinstance(bound, float) and _digits(bound) >= 15:
                result[i] = max(result[i], summed[i], 10.0 ** int(_printed(bound).exponent) / 2)
    return result


def _irrational(number: Any) -> float:
    """The size of the terms that a fraction can only approximate."""
    terms = number.as_ordered_terms() if is_sympy(number) else ()
    return sum(abs(complex(term)) for term in terms if not term.is_Rational)


def _computed_features(problem: Problem) -> list[bool]:
    return [any(_digits(v) > 15 for v in set(cells.values())) for cells in problem.exact.features]


def _digits(number: Any) -> int:
    """The significant digits of the float that the number stands for; 0 if it is plainly exact."""
    if isinstance(number, float):
        is_float = abs(number) > 2**53 or not _is_plain(exact(number))
    else:
        is_float = isinstance(number, Fraction) and not _is_plain(number)
        is_float = is_float and exact(float(number)) == number
    return len(_printed(number).digits) if is_float else 0


def _is_plain(number: int | Fraction) -> bool:
    """A whole number, or a fraction too simple for a float to have met it by chance."""
    return number.denominator == 1 or abs(number.numerator) * number.denominator < 10**9


def _printed(number: Any) -> DecimalTuple:
    return Decimal(repr(float(number))).as_tuple()
