"""Numbers as they were typed: 0.3 is 3/10."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from maxent_sym.errors import InputError
from maxent_sym.words import Words

if TYPE_CHECKING:
    import sympy

Label: TypeAlias = str | int | float | Fraction
# SymPy is only used for what a fraction cannot hold: an irrational number or a symbol.
Exact: TypeAlias = "int | Fraction | sympy.Expr"

FAITHFUL_DIGITS = 15  # a float gives back any decimal of this many digits
_DECIMAL = re.compile(r"[+-]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][+-]?\d{1,3})?")
_RATIO = re.compile(r"([+-]?\d{1,400}) ?/ ?(0*[1-9]\d{0,400})")
_NOT_A_NUMBER = Words(
    '{place} is {value!r}; it must be a finite number, such as 4.5 or "9/2"',
    '{place} 是 {value!r}；它必须是有限的数，例如 4.5 或 "9/2"',
)


def read_number(text: str) -> int | Fraction | None:
    """The integer, decimal or fraction that the text spells, if a float can hold its size."""
    if _DECIMAL.fullmatch(text):
        value = Fraction(Decimal(text))
    elif ratio := _RATIO.fullmatch(text):
        value = Fraction(int(ratio[1]), int(ratio[2]))
    else:
        return None
    return simplest(value) if is_finite(value) else None


def exact(value: Any) -> Exact:
    """A float stands for the decimal that it prints as, or the small fraction that it rounds."""
    if isinstance(value, float):
        decimal = Decimal(repr(float(value)))
        if len(decimal.as_tuple().digits) > FAITHFUL_DIGITS:
            small = Fraction(value).limit_denominator(10**6)
            if float(small) == value:
                return simplest(small)
        return simplest(Fraction(decimal))
    if isinstance(value, Fraction):
        return simplest(value)
    return int(value) if isinstance(value, int) else value


def plain(value: Any) -> Any:
    """The built-in equal of a NumPy, decimal or rational SymPy scalar; anything else as it is."""
    if isinstance(value, Decimal):
        return simplest(Fraction(value)) if value.is_finite() else math.nan
    if is_sympy(value):
        if value.is_Rational:
            return simplest(Fraction(value.p, value.q))
        return float(value) if value.is_Float else value
    return value.item() if getattr(value, "shape", None) == () else value


def stated(value: Any, place: str) -> Exact:
    """A number that a user stated, or a SymPy expression that stands for one."""
    number = read_number(value.strip()) if isinstance(value, str) else plain(value)
    if is_symbolic(number) or is_finite(number):
        return exact(number)
    raise InputError(_NOT_A_NUMBER.fill(place=place, value=value))


def simplest(value: int | Fraction) -> int | Fraction:
    return value.numerator if value.denominator == 1 else value


def is_sympy(value: object) -> bool:
    """Asked without importing SymPy, which takes longer than most problems take to solve."""
    return hasattr(value, "free_symbols")


def is_symbolic(value: Any) -> bool:
    return is_sympy(value) and bool(value.free_symbols)


def is_finite(value: Any) -> bool:
    """Whether this is a real number within the range of a float."""
    try:
        return (isinstance(value, numbers.Real) or is_sympy(value)) and math.isfinite(value)
    except (OverflowError, TypeError):
        return False


def as_label(number: int | Fraction) -> Label:
    """A float in place of a fraction, if the fraction can be had back from it."""
    faithful = isinstance(number, Fraction) and exact(float(number)) == number
    return float(number) if faithful else number


def spelt(label: object) -> str:
    """A label or number as a person writes it: 4.5 rather than 9/2, but 1/3."""
    if not isinstance(label, float | Fraction) or not is_finite(label):
        return str(label)
    number, decimal = exact(label), repr(float(label)).removesuffix(".0")
    return decimal if Fraction(decimal) == number else str(number)
