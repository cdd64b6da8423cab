"""LaTeX in the order in which a person writes: P log P, constants, P, μ, λ, log Z."""

import re
from collections.abc import Sequence
from typing import Any

from sympy import Add, Expr, Mul, Rel, S, Symbol, exp, log
from sympy.printing.latex import LatexPrinter

_SHORT_EXPONENT = 3  # terms that still read well as a superscript
_KEPT = 3  # terms before the dots of an abbreviated sum
_KINDS = ("P", "r", "mu", "lambda", "Z")  # of unknown, in the order of their terms in a sum
_SIGNS = {"==": "=", ">=": r"\ge", "<=": r"\le", ">": ">", "<": "<"}


def textbook(relation: Rel, *, multiplier: str = r"\lambda", abbreviate: bool = False) -> str:
    r"""With `abbreviate`, each long sum keeps its first terms and its last, around \cdots."""
    printer = _Printer(multiplier, abbreviate)
    left, right = map(printer.doprint, relation.args)
    return f"{left} {_SIGNS[relation.rel_op]} {right}"


class _Printer(LatexPrinter):  # type: ignore[misc]
    def __init__(self, multiplier: str, abbreviate: bool) -> None:
        super().__init__()
        self.multiplier, self.abbreviate = multiplier, abbreviate

    def _print_Symbol(self, expr: Symbol, style: str = "plain") -> str:
        text = expr.name if "(" in expr.name else super()._print_Symbol(expr)
        return re.sub(r"_\{(\d)\}", r"_\1", text).replace(r"\lambda", self.multiplier)

    def _print_Derivative(self, expr: Expr) -> str:
        ((variable, order),) = expr.variable_count
        power = f"^{order}" if order > 1 else ""
        top, bottom = self._print(expr.expr), self._print(variable)
        return rf"\frac{{\partial{power} {top}}}{{\partial {bottom}{power}}}"

    def _print_Add(self, expr: Add, order: object = None) -> str:
        terms: list[Expr | None] = list(_in_order(expr.args))
        if self.abbreviate and len(terms) > _KEPT + 2:
            terms[_KEPT:-1] = [None]
        text, sign = "", "+"
        for term in terms:
            if term is None:
                text += rf" {sign} \cdots"
                continue
            printed = self._print(term)
            sign = "-" if printed.startswith("-") else "+"
            text += f" {sign} {printed.removeprefix('-').lstrip()}" if text else printed
        return text

    def _print_Mul(self, expr: Expr) -> str:
        coefficient, factors = expr.as_coeff_mul()
        if coefficient.is_negative:
            return "-" + self._print_Mul(Mul(-coefficient, *factors, evaluate=False))
        if any(map(_is_divisor, factors)):
            return self._fraction(expr)
        return self._product([coefficient, *sorted(factors, key=_place)])

    def _fraction(self, expr: Expr) -> str:
        """A line cannot be broken inside a fraction, so a long factor stands beside it."""
        coefficient, factors = expr.as_coeff_mul()
        above = sorted((f for f in factors if not _is_divisor(f)), key=_place)
        below = [f.base**-f.exp for f in factors if _is_divisor(f)]
        top = self._product([S(coefficient.p), *(f for f in above if not _is_long(f))], bare=True)
        bottom = self._product([S(coefficient.q), *below], bare=True)
        beside = (self._factor(f) for f in above if _is_long(f))
        return " ".join([rf"\frac{{{top}}}{{{bottom}}}", *beside])

    def _product(self, factors: Sequence[Expr], *, bare: bool = False) -> str:
        kept = [factor for factor in factors if factor != 1]
        if bare and len(kept) == 1:
            return str(self._print(kept[0]))
        text = ""
        for part in map(self._factor, kept):
            text += (r" \cdot " if text and re.match(r"\d|\\frac", part) else " ") + part
        return text.strip() or "1"

    def _factor(self, factor: Expr) -> str:
        return self._bracketed(factor) if factor.is_Add else str(self._print(factor))

    def _bracketed(self, expr: Expr) -> str:
        return rf"\bigl({self._print(expr)}\bigr)"

    def _print_ExpBase(self, expr: Expr, exp: str | None = None) -> str:
        power = self._print(expr.exp)
        if _is_long(expr) or r"\frac" in power:
            return rf"\exp\bigl({power}\bigr)"
        return f"e^{{{power}}}"

    def _print_log(self, expr: Expr, exp: str | None = None) -> str:
        (argument,) = expr.args
        if argument.is_Atom:
            text = rf"\log {self._print(argument)}"
        elif _is_one_fraction(argument):
            text = rf"\log {self._fraction(argument)}"
        else:
            text = r"\log" + self._bracketed(argument)
        return text if exp is None else rf"\bigl({text}\bigr)^{{{exp}}}"


def _is_one_fraction(expr: Expr) -> bool:
    factors = Mul.make_args(expr)
    divides = any(_is_divisor(f) or (f.is_Rational and f.q > 1) for f in factors)
    return divides and not any(map(_is_long, factors))


def _is_divisor(factor: Expr) -> bool:
    return bool(factor.is_Pow and factor.exp.is_negative)


def _is_long(factor: Expr) -> bool:
    inner = factor.exp if isinstance(factor, exp) else factor
    return len(Add.make_args(inner)) > _SHORT_EXPONENT


def _place(factor: Expr) -> tuple[Any, ...]:
    """In a product: given numbers, multipliers, P, exponentials, brackets and logarithms."""
    if isinstance(factor, log):
        return 5, not factor.is_number
    kind, numbers = _rank(factor)
    if kind < 0:
        return 0, not factor.is_number, numbers
    return (4 if factor.is_Add else 3 if isinstance(factor, exp) else 1 if kind else 2), numbers


def _in_order(terms: Sequence[Expr]) -> list[Expr]:
    ordered = sorted(terms, key=_key)
    if ordered[0].is_number and ordered[0].is_negative and ordered[1].as_coeff_Mul()[0] > 0:
        ordered.append(ordered.pop(0))  # μ + λ - 1 rather than -1 + μ + λ
    return ordered


def _key(term: Expr) -> tuple[Any, ...]:
    """Terms go by the unknowns that they hold, and exponentials by their exponents."""
    if entropic := [rank for rank in map(_rank, term.atoms(log)) if rank[0] == _KINDS.index("P")]:
        return -2, min(entropic)
    kind, numbers = _rank(term)
    parts = [part for power in term.atoms(exp) for part in Add.make_args(power.exp)]
    exponent = sorted((_rank(part), part.as_coeff_Mul()[0]) for part in parts)
    if kind == _KINDS.index("lambda"):
        is_penalty = any(factor.is_Pow for factor in Mul.make_args(term))
        kind, numbers = len(_KINDS) if is_penalty else kind, () if exponent else numbers
    return kind, numbers, len(exponent), exponent


def _rank(expr: Expr) -> tuple[int, tuple[int, ...]]:
    """The last kind of unknown that the expression holds (-1 for none), and its first of those."""
    ranks = [(_kind(s.name), _numbers(s.name)) for s in expr.free_symbols] or [(-1, ())]
    last = max(kind for kind, _ in ranks)
    return min(rank for rank in ranks if rank[0] == last)


def _kind(name: str) -> int:
    head = re.split(r"[_(]", name)[0].removeprefix("\\").replace("nu", "mu")
    return _KINDS.index(head) if head in _KINDS else -1


def _numbers(name: str) -> tuple[int, ...]:
    """The context's number before the outcome's."""
    return tuple(map(int, re.findall(r"\d+", name)))[:: -1 if "|" in name else 1]
