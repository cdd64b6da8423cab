"""The fewest constraints that contradict each other, and the sum that shows it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, islice
from math import gcd, lcm
from typing import Any

import numpy as np

from maxent_sym.problem.arrays import Arrays, dense
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.names import Status, TooHard
from maxent_sym.solving.optimum import Optimum, settle

Real = Fraction | float
Witness = dict[int, Any]  # a direction, by feature, along which the targets ask too much
Refuter = Callable[[Sequence[int]], Witness | None]

_EFFORT = 3_000_000  # subsets tried × the entries of each


@dataclass(frozen=True)
class Conflict:
    """The mean of Σ coefficient × feature lies in [lowest, highest], but is asked not to."""

    coefficients: dict[str, Real]
    lowest: Real
    highest: Real
    asked: Real  # the nearest value that the targets allow
    is_smallest: bool  # otherwise a smaller set may exist, though it was not found


def smallest_conflict(problem: Problem, optimum: Optimum) -> Conflict:
    if optimum.is_exact:
        with suppress(TooHard):
            return _exactly(problem)
    arrays = problem.arrays
    assert optimum.direction is not None
    first = {int(i): optimum.direction[i] for i in np.flatnonzero(optimum.direction)}
    witness, is_smallest = _shrunk(problem, first, partial(_refute, arrays))
    unit = min(map(abs, witness.values()))
    witness = {i: float(entry / unit) for i, entry in witness.items()}
    matrix = dense(arrays.features.cellwise().matrix[:, list(witness)])
    scores = np.ma.array(
        (matrix @ list(witness.values())).reshape(arrays.shape), mask=~arrays.allowed
    )
    ends = [float(arrays.weights @ end.data) for end in (scores.min(axis=0), scores.max(axis=0))]
    return _conflict(problem, witness, ends, (arrays.lower, arrays.upper), is_smallest)


def _exactly(problem: Problem) -> Conflict:
    from maxent_sym.solving.exact.existence import decide
    from maxent_sym.solving.exact.rational import Rational, fraction

    table = Rational.of(problem.exact)

    def refute(subset: Sequence[int]) -> Witness | None:
        decision = decide(table.only(subset))
        entries = zip(subset, decision.direction, strict=True)
        return None if decision.feasible else {i: fraction(d) for i, d in entries if d}

    witness, is_smallest = _shrunk(problem, refute(range(table.count)) or {}, refute)
    entries = witness.values()
    unit = Fraction(gcd(*(d.numerator for d in entries)), lcm(*(d.denominator for d in entries)))
    if max(map(abs, entries)) > 10_000 * unit:
        unit = min(map(abs, entries))
    witness = {i: entry / unit for i, entry in witness.items()}
    scores = [sum(d * fraction(values[i]) for i, d in witness.items()) for values in table.values]
    groups = list(zip(map(fraction, table.weights), table.by_context(), strict=True))
    ends = [sum(w * end(scores[c] for c in group) for w, group in groups) for end in (min, max)]
    bounds = [
        [b if b is None else fraction(b) for b in side] for side in (table.lower, table.upper)
    ]
    return _conflict(problem, witness, ends, bounds, is_smallest)


def _conflict(
    problem: Problem,
    witness: Witness,
    ends: Sequence[Any],
    bounds: Sequence[Any],
    is_smallest: bool,
) -> Conflict:
    asked = sum(d * bounds[int(d < 0)][i] for i, d in witness.items())
    sign = 1 if witness[min(witness)] > 0 else -1
    coefficients = {problem.names[i]: sign * witness[i] for i in sorted(witness)}
    lowest, highest = sorted(sign * end for end in ends)
    return Conflict(coefficients, lowest, highest, sign * asked, is_smallest)


def _shrunk(problem: Problem, witness: Witness, refute: Refuter) -> tuple[Witness, bool]:
    """Drop what is not needed; then try every smaller set, as far as the effort allows."""
    count = len(problem.features)
    entries = problem.cells * (len(witness) + len(problem.contexts))
    tries = max(20, _EFFORT // (1000 + entries))
    for i in sorted(witness)[:tries]:
        if i in witness and len(witness) > 1:
            witness = refute([j for j in sorted(witness) if j != i]) or witness
    smaller = chain.from_iterable(combinations(range(count), k) for k in range(1, len(witness)))
    for subset in islice(smaller, tries):
        if found := refute(subset):
            return found, True
    return witness, next(smaller, None) is None


def _refute(arrays: Arrays, subset: Sequence[int]) -> Witness | None:
    chosen = np.isin(np.arange(arrays.features.count), subset)
    part = replace(
        arrays,
        features=arrays.features.only(chosen),
        lower=arrays.lower[chosen],
        upper=arrays.upper[chosen],
        penalty=arrays.penalty[chosen],
    )
    optimum = settle(part, persist=False)
    if optimum.status is not Status.INFEASIBLE or optimum.direction is None:
        return None
    return {i: d for i, d in zip(subset, optimum.direction, strict=True) if d}
