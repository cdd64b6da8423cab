"""Which of a problem's numbers were computed in floating point, and how far off they may be."""

from decimal import Decimal, DecimalTuple
from fractions import Fraction
from typing import Any

import numpy as np

from maxent_sym.problem.arrays import Floats, Mask
from maxent_sym.problem.numbers import exact
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.dual import EPSILON


def slack(problem: Problem, sizes: Floats) -> Floats:
    """How far rounding may have moved each target, if it is a sum of terms of that size.

    It is 0 unless the feature's values were computed, or the target is a float of 15 to 17 digits.
    """
    summed = (2 + np.sqrt(problem.cells)) * EPSILON * sizes
    result = np.where(_computed_features(problem), summed, 0)
    for i, bounds in problem.features.bounds.items():
        for bound in bounds:
            if isinstance(bound, float) and _digits(bound) >= 15:
                last_place = 10.0 ** int(_printed(bound).exponent)
                result[i] = max(result[i], summed[i], last_place / 2)
    return result


def rounded(problem: Problem) -> Mask:
    """The constraints with some slack, or with a computed target that was pasted as text."""
    view = problem.exact
    pasted = [max(map(_digits, pair)) > 15 for pair in zip(view.lower, view.upper, strict=True)]
    return np.array(pasted, bool) | (slack(problem, problem.arrays.features.largest) > 0)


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
