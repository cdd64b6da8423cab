"""`solve`: settle whether there is an optimum, run the method, and cross-check what it found."""

from dataclasses import replace
from math import inf
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Cellwise
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.certificate import certify
from maxent_sym.solving.conflict import smallest_conflict
from maxent_sym.solving.decide import find_optimum, is_small
from maxent_sym.solving.dual import Objective
from maxent_sym.solving.names import Method, Status, TooHard
from maxent_sym.solving.optimum import Fit, Optimum
from maxent_sym.solving.run import TOLERANCES, Run
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.trace import Iterate, Progress
from maxent_sym.words import Words

if TYPE_CHECKING:
    from maxent_sym.solving.exact.closed_form import ExactAnswer

MAX_DIGITS = 4000

_METHOD = Words(
    "method is {value!r}, but it must be one of {methods}",
    "method 是 {value!r}，但它只能是 {methods} 之一",
)
_RANGE = Words(
    "{name} is {value!r}, but it must be {kind} from {least} to {most}",
    "{name} 是 {value!r}，但它必须是 {least} 到 {most} 之间的{kind}",
)


def solve(
    problem: Problem,
    *,
    method: Method | str | None = None,
    exact: bool = False,
    digits: int | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    objective: Objective | None = None,
) -> Solution:
    """The distribution of greatest entropy, or the reason why there is none.

    `method` is Newton's unless named. `exact` asks for closed forms and `digits` for decimals
    (which implies it). `progress` is called with each `Iterate`. Given an `objective`, Ψ is
    maximised through its two functions, by SciPy first unless a method is named.
    """
    _check("digits", digits, Integral, 1, MAX_DIGITS)
    _check("tolerance", tolerance, Real, 0, 1)
    _check("max_iterations", max_iterations, Integral, 0, 10**9)
    _check("seed", seed, Integral, 0, 2**64)
    chosen = _method(method)
    tolerance = TOLERANCES[chosen] if tolerance is None else tolerance
    by_scipy = objective is not None and method is None
    run = Run(chosen, tolerance, max_iterations, seed, progress, objective, by_scipy)
    arrays = problem.arrays
    with np.errstate(all="ignore"):  # whatever overflows fails the certificate
        optimum = find_optimum(problem, progress, tolerance / 2 * (chosen is Method.NEWTON))
        if optimum.status is Status.INFEASIBLE:
            conflict = smallest_conflict(problem, optimum)
            return Solution(problem, chosen, optimum.status, optimum, conflict=conflict)
        fit, reached = _fit(problem, optimum, run)
        certificate = certify(arrays, fit, optimum, tolerance, objective)
    status = optimum.status if reached and certificate.holds else Status.NOT_CONVERGED
    wanted = exact or digits is not None
    answer = _exact(problem, optimum, digits or 30) if wanted else None
    return Solution(
        problem, chosen, status, optimum, fit, certificate, exact=answer, wants_exact=wanted
    )


def unguarded(problem: Problem, *, method: Method | str, iterations: int) -> tuple[Iterate, ...]:
    """What a method does when nobody checks that an optimum exists: λ may run away."""
    _check("iterations", iterations, Integral, 0, 10**9)
    with np.errstate(all="ignore"):
        return Run(_method(method), 0.0, iterations).until(problem.arrays, inf)[0].trace


def _fit(problem: Problem, optimum: Optimum, run: Run) -> tuple[Fit, bool]:
    best, arrays = optimum.fit, problem.arrays
    if optimum.support is not None:  # the supplied Ψ has no maximum; that on the face does
        run = replace(run, objective=None, through_scipy=False)
    limit = inf if run.max_iterations is None else run.max_iterations
    polished = run.method is Method.NEWTON and len(best.trace) - 1 <= limit
    if polished and run.objective is None:
        return best, True
    if optimum.is_exact and isinstance(arrays.features, Cellwise):
        from maxent_sym.solving.exact.rational import Rational

        arrays = Rational.of(problem.exact).rounded(arrays)
    fit, reached = run.toward(
        arrays if optimum.support is None else arrays.on(optimum.support), optimum
    )
    if polished and (optimum.is_exact or np.abs(fit.mass - best.mass).max() > 1e-12):
        return replace(best, trace=fit.trace), True  # digits that its floats could not give
    return fit, reached


def _exact(problem: Problem, optimum: Optimum, digits: int) -> "ExactAnswer | None":
    if not is_small(problem) or optimum.status is Status.NOT_CONVERGED:
        return None
    if optimum.borderline and optimum.status is Status.BOUNDARY:
        return None
    from maxent_sym.solving.exact.closed_form import exact_answer

    try:
        return exact_answer(problem.exact, optimum, digits)
    except TooHard:
        return None


def _method(name: Method | str | None) -> Method:
    try:
        return Method(Method.NEWTON if name is None else name)
    except ValueError:
        raise InputError(_METHOD.fill(value=name, methods=", ".join(Method))) from None


def _check(name: str, value: Any, kind: Any, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, kind) and least <= value <= most):
        noun = Words("a whole number", "整数") if kind is Integral else Words("a number", "数")
        raise InputError(_RANGE.fill(name=name, value=value, kind=noun, least=least, most=most))
