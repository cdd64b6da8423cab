"""SymPy's calculus, applied so that the work grows only with the size of the table.

`sympy.diff` walks the whole expression for each symbol and `sympy.solve` takes milliseconds for
each equation. Here the first sees only the terms that hold the symbol, and the second solves
one equation for all the cells.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

import sympy
from sympy import Add, Dummy, Expr, Mul, S, Symbol

from maxent_sym.logic.step import Verdict


def collected(expression: Expr, symbols: Collection[Symbol]) -> dict[Expr, Expr]:
    """The expression as Σ coefficient · kernel, where only the kernels hold the symbols."""
    found: dict[Expr, list[Expr]] = defaultdict(list)
    for outside, kernel in _terms(expression, set(symbols), ()):
        found[kernel].append(Mul(*outside))
    return {kernel: Add(*parts) for kernel, parts in found.items()}


def _terms(
    expression: Expr, symbols: set[Symbol], outside: tuple[Expr, ...]
) -> Iterator[tuple[tuple[Expr, ...], Expr]]:
    for term in Add.make_args(expression):
        inside: list[Expr] = []
        rest = list(outside)
        for factor in Mul.make_args(term):
            (rest if symbols.isdisjoint(factor.free_symbols) else inside).append(factor)
        if len(inside) == 1 and inside[0].is_Add:
            yield from _terms(inside[0], symbols, tuple(rest))
        else:
            yield tuple(rest), Mul(*inside)


def derivatives(expression: Expr, symbols: Collection[Symbol]) -> dict[Symbol, Expr]:
    """Every partial derivative that is not plainly zero."""
    found: dict[Symbol, list[Expr]] = defaultdict(list)
    wanted = set(symbols)
    for kernel, coefficient in collected(expression, wanted).items():
        for symbol in kernel.free_symbols & wanted:
            found[symbol].append(coefficient * kernel.diff(symbol))
    return {symbol: Add(*parts) for symbol, parts in found.items()}


def scaled(factor: Expr, expression: Expr) -> Expr:
    """The product, multiplied out one level."""
    return Add(*(factor * term for term in Add.make_args(expression)))


def root_of_logarithm(expression: Expr, unknown: Symbol) -> tuple[Expr, Expr]:
    """Solve a·log(k·p) + b = 0, as (factor, exponent) with p = factor · exp(exponent)."""
    parts = collected(expression, [unknown])
    rest = parts.pop(S.One, S.Zero)
    ((logarithm, scale),) = parts.items()
    a, k, b, root = _root_of_logarithm()
    factor, power = root.as_independent(b, as_Add=False)
    slope = power.exp.diff(b).xreplace({a: scale})
    return factor.xreplace({k: logarithm.args[0] / unknown}), scaled(slope, rest)


@cache
def _root_of_logarithm() -> tuple[Symbol, Symbol, Symbol, Expr]:
    a, k, p = (Dummy(positive=True) for _ in range(3))
    b = Dummy(real=True)
    return a, k, b, root(a * sympy.log(k * p) + b, p).expand()


def root(expression: Expr, unknown: Symbol) -> Expr:
    """The one root. We substitute it back ourselves, so `solve` need not check or simplify."""
    (found,) = sympy.solve(expression, unknown, check=False, simplify=False, rational=False)
    return found


def verdict_on(pairs: Iterable[tuple[Expr, Expr]]) -> Verdict:
    """Proved if each difference reduces to 0; false if one is clearly not 0 at some point."""
    verdict = Verdict.PROVED
    for left, right in pairs:
        if left == right or (difference := sympy.expand(left - right)) == 0:
            continue
        if _differs_somewhere(difference):
            return Verdict.FALSE
        if sympy.cancel(difference) != 0:
            verdict = Verdict.UNCHECKED
    return verdict


def _differs_somewhere(difference: Expr) -> bool:
    symbols = sorted(difference.free_symbols, key=str)
    point = {s: sympy.Rational(k + 2, 3 * len(symbols) + 4) for k, s in enumerate(symbols)}
    value = difference.xreplace(point).evalf(30)
    # A value that cancels to nothing comes back from evalf with no significant digits.
    return bool(value.is_comparable and value != 0)
