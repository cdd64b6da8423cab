"""What each operation of an expression does to single values.

Rational results are exact. An irrational one is a SymPy number when `exactly` is set, and
otherwise a float, so that solving needs no SymPy.
"""

import ast
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from maxent_sym.problem.numbers import is_finite, is_sympy, plain, simplest, spelt
from maxent_sym.words import Words

MAX_BITS = 10_000  # of a numerator or denominator on the way to a result
MAX_NESTING = 12  # of an exact irrational number: SymPy's work doubles with each level

_TOO_NESTED = Words(
    "its exact value nests more than the limit of {limit} operations",
    "它的精确值嵌套了超过 {limit} 层运算",
).fill(limit=MAX_NESTING)
_BY_ZERO = Words("it divides by zero", "出现了除以零")
_TOO_LARGE = Words("a number in it is too large", "其中有的数太大")
_NOT_REAL = Words("{operation} is not a real number", "{operation} 不是实数")
_TEXT = Words("{value!r} is text, not a number", "{value!r} 是文本，不是数")
_NOT_A_LIST = Words(
    "`in` needs a list, such as (1, 2) or (1,)", "in 的后面应是列表，例如 (1, 2) 或 (1,)"
)

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: (Fraction(a) if isinstance(a, int) else a) / b,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_ORDERS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True)
class Undefined:
    """The value of 1/0. It is no error until it reaches a result: `1/v if v else 0` is fine."""

    reason: str


def calculate(operation: type | str, *values: Any, exactly: bool) -> Any:
    """An arithmetic operator, given by its syntax class, or a function, given by its name."""
    for value in values:
        if isinstance(value, str | Undefined):
            return Undefined(_TEXT.fill(value=value)) if isinstance(value, str) else value
    if operation in (ast.Div, ast.FloorDiv, ast.Mod) and compare(ast.Eq, values[1], 0):
        return Undefined(_BY_ZERO)
    try:
        return _bounded(_result(operation, values, exactly))
    except OverflowError:
        return Undefined(_TOO_LARGE)


def compare(order: type, a: Any, b: Any) -> Any:
    """1 or 0; `in` here is the search for one text in another."""
    for value in (a, b):
        if isinstance(value, Undefined):
            return value
    texts = [value for value in (a, b) if isinstance(value, str)]
    if order in (ast.In, ast.NotIn):
        return int((a in b) == (order is ast.In)) if len(texts) == 2 else Undefined(_NOT_A_LIST)
    if len(texts) == 1 and order not in (ast.Eq, ast.NotEq):
        return Undefined(_TEXT.fill(value=texts[0]))
    if not texts and (is_sympy(a) or is_sympy(b)):
        a, b = _signed(a - b), 0
    return int(bool(_ORDERS[order](a, b)))


def _signed(difference: Any) -> Any:
    """SymPy's == compares forms, and its < gives up on equal numbers of different forms."""
    value = difference.evalf()
    return value if value.is_comparable or not difference.equals(0) else 0


def _result(operation: type | str, values: tuple[Any, ...], exactly: bool) -> Any:
    if operation is ast.Pow:
        return _power(values[0], values[1], exactly)
    if isinstance(operation, type):
        return _OPERATORS[operation](*values)
    if operation in ("min", "max"):
        best, *rest = values
        for value in rest:
            best = value if compare(ast.Lt if operation == "min" else ast.Gt, value, best) else best
        return best
    (value,) = values
    if operation == "abs":
        return abs(value)
    if operation == "sqrt":
        return _power(value, Fraction(1, 2), exactly)
    if operation == "log" and compare(ast.LtE, value, 0):
        return Undefined(_NOT_REAL.fill(operation=f"log({spelt(value)})"))
    if not exactly:
        return getattr(math, operation)(value)
    import sympy

    return getattr(sympy, operation)(value)


def _power(base: Any, exponent: Any, exactly: bool) -> Any:
    if compare(ast.Eq, base, 0) and compare(ast.Lt, exponent, 0):
        return Undefined(_BY_ZERO)
    whole = compare(ast.Eq, exponent % 1, 0)
    if not whole and compare(ast.Lt, base, 0):
        return Undefined(_NOT_REAL.fill(operation=f"({spelt(base)}) ** {spelt(exponent)}"))
    if base not in (-1, 0, 1) and abs(exponent) * _bits(base) > MAX_BITS:
        raise OverflowError
    if isinstance(base, int | Fraction) and isinstance(exponent, int):
        return Fraction(base) ** exponent
    if not exactly:
        return math.pow(base, exponent)
    import sympy

    return sympy.Pow(base, exponent)


def _bits(value: Any) -> int:
    if isinstance(value, int | Fraction):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    return 1


def _depth(value: Any) -> int:
    return max((1 + _depth(part) for part in value.args), default=0)


def _bounded(value: Any) -> Any:
    if isinstance(value, Undefined):
        return value
    if is_sympy(value) and _depth(value) > MAX_NESTING:
        return Undefined(_TOO_NESTED)
    if not isinstance(value, int | Fraction):
        return plain(value) if is_finite(value) else Undefined(_TOO_LARGE)
    return simplest(value) if _bits(value) <= MAX_BITS else Undefined(_TOO_LARGE)
