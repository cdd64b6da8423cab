"""Ψ and its gradient as functions of one vector λ, compiled from the working by `lambdify`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy
from sympy import Dummy, Expr, Function, Symbol, exp, log
from sympy.printing.pycode import PythonCodePrinter

from maxent_sym.deriving.written.working import Working
from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Floats
from maxent_sym.solving.dual import Lambdified
from maxent_sym.words import Words

Program = list[tuple[Symbol, Expr]]

_LENGTH = Words(
    "λ has shape {shape}, but the problem has {count} feature(s)",
    "λ 的形状是 {shape}，但问题有 {count} 个特征",
)
_largest = Function("largest")  # sympy.Max compares every pair of its arguments as it is built


def lambdified(working: Working) -> Lambdified:
    n = working.notation
    program, shifted = _stable(working)
    ends = list(n.meanings.items())
    pulls = [(working.pull_names[s], pull.xreplace(shifted)) for s, pull in working.pulls.items()]
    psi = _compiled(n.lam, [*ends, *program], [working.dual.xreplace(shifted)])
    gradient = _compiled(n.lam, [*ends, *program, *pulls], working.gradient)
    return Lambdified(lambda multipliers: float(psi(multipliers)[0]), gradient)


def _stable(working: Working) -> tuple[Program, dict[Expr, Expr]]:
    """Take each context's largest score m out of its exponentials, so that none can overflow.

    With exp(s) = exp(m)·e and Z = exp(m)·z, SymPy cancels exp(m) from every ratio.
    """
    n = working.notation
    program: Program = list(working.scores.items())
    shifted: dict[Expr, Expr] = {}
    for partition, row in zip(n.z, n.rows, strict=True):
        top, z = Dummy("m", real=True), Dummy("z", positive=True)
        scores = [n.score[cell] for cell in row]
        small = {exp(score): Dummy("e", positive=True) for score in scores}
        program.append((top, _largest(*scores)))
        program += [(e, exp(power.exp - top, evaluate=False)) for power, e in small.items()]
        program.append((z, working.partition[partition].xreplace(small)))
        shifted |= {power: exp(top) * e for power, e in small.items()}
        shifted |= {partition: exp(top) * z, log(partition): top + log(z)}
    return program, shifted


def _compiled(
    multipliers: Sequence[Symbol], program: Program, results: Sequence[Expr]
) -> Callable[[Any], Floats]:
    function = sympy.lambdify(
        multipliers,
        list(results),
        modules=[{"largest": lambda *scores: max(scores)}, "math"],
        printer=_Printer({"fully_qualified_modules": False, "allow_unknown_functions": True}),
        cse=lambda expressions: (program, expressions),
        docstring_limit=0,
        use_imps=False,
    )

    def call(given: Any) -> Floats:
        vector = np.atleast_1d(np.asarray(given, dtype=float))
        if vector.shape != (len(multipliers),):
            raise InputError(_LENGTH.fill(shape=vector.shape, count=len(multipliers)))
        return np.array(function(*vector.tolist()), dtype=float)

    return call


class _Printer(PythonCodePrinter):  # type: ignore[misc]
    """Python's compiler overflows on a + b + … of a few thousand terms; `fsum` also rounds less."""

    def _print_Add(self, expr: Expr, order: object = None) -> str:
        return f"fsum(({', '.join(map(self._print, expr.args))}))"

    def _print_Mul(self, expr: Expr) -> str:
        return "*".join(f"({self._print(factor)})" for factor in expr.args)

    def _print_Rational(self, expr: Expr) -> str:
        return repr(expr.p / expr.q)

    _print_Half = _print_Integer = _print_Rational

    def _print(self, expr: Any, **settings: Any) -> str:
        if isinstance(expr, Expr) and expr.args and expr.is_number:
            return repr(float(expr))  # such as log 3, or a constant that `math` has no name for
        return str(super()._print(expr, **settings))
