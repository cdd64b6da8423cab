"""The numbers of an instance: exact fractions, rigorous balls, and dual numbers over either."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from maxent_sym.logic.budget import UndefinedError

# An `fmpq`, an `arb` or a `Dual`. They mix freely, which FLINT's type hints cannot express.
Value = Any

BITS = 192
NEGLIGIBLE = 2.0**-100
MOST_EXACT_BITS = 4096
NOUGHT, UNITY = fmpq(0), fmpq(1)


@dataclass(slots=True)
class Dual:
    """A value with its gradient. An inner derivative has a higher level than those around it."""

    level: int
    value: Value
    slopes: Mapping[Any, Value]

    def chained(self, value: Value, slope: Value) -> Dual:
        return Dual(self.level, value, {key: s * slope for key, s in self.slopes.items()})

    def __add__(self, other: Value) -> Dual:
        if not isinstance(other, Dual) or other.level < self.level:
            return Dual(self.level, self.value + other, self.slopes)
        if other.level > self.level:
            return other + self
        slopes = dict(self.slopes)
        for key, slope in other.slopes.items():
            slopes[key] = slopes[key] + slope if key in slopes else slope
        return Dual(self.level, self.value + other.value, slopes)

    def __mul__(self, other: Value) -> Dual:
        if not isinstance(other, Dual) or other.level < self.level:
            return self.chained(self.value * other, other)
        if other.level > self.level:
            return other * self
        through_self = self.chained(self.value * other.value, other.value)
        return through_self + other.chained(NOUGHT, self.value)

    __radd__ = __add__
    __rmul__ = __mul__


def exact(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def is_zero(x: Value) -> bool:
    return isinstance(x, fmpq) and not x


def sign(x: Value) -> int | None:
    """The sign, or None for a ball that holds zero."""
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def is_negligible(x: Value) -> bool:
    """Zero, or a tight ball around it."""
    return bool(x == 0 or (sign(x) is None and x.rad() < NEGLIGIBLE))


def exp(x: Value) -> Value:
    if isinstance(x, Dual):
        value = exp(x.value)
        return x.chained(value, value)
    return UNITY if is_zero(x) else arb(x).exp()


def log(x: Value) -> Value:
    if isinstance(x, Dual):
        return x.chained(log(x.value), power(x.value, -1))
    if not x > 0:
        raise UndefinedError
    return NOUGHT if x == 1 else arb(x).log()


def power(x: Value, k: int) -> Value:
    if k in (0, 1):
        return x if k else UNITY
    if isinstance(x, Dual):
        return x.chained(power(x.value, k), power(x.value, k - 1) * k)
    if k < 0 and not sign(x):
        raise UndefinedError
    small = isinstance(x, fmpq) and abs(k) * x.height_bits() <= MOST_EXACT_BITS
    return x**k if small else arb(x) ** k


def real_power(x: Value, y: Value) -> Value:
    """x^y for x > 0, with 0^0 = 1 and 0^y = 0 for y > 0."""
    if is_zero(x) and not isinstance(y, Dual) and y >= 0:
        return UNITY if y == 0 else NOUGHT
    if isinstance(x, fmpq) and isinstance(y, fmpq) and y.q == 1 and x > 0:
        return power(x, int(y.p))
    return exp(y * log(x))
