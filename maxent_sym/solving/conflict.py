"""The fewest constraints that contradict each other, and the sum that shows it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, islice
from typing import Any

import numpy as np

from maxent_sym.problem.arrays import Arrays
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.names import Status, TooHard
from maxent_sym.solving.optimum import Optimum, settle
from maxent_sym.solving.rounding import slack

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


@dataclass(frozen=True)
class Judge:
    """What is needed of a problem, in exact numbers or in floats."""

    refute: Refuter
    ends: Callable[[Witness], list[Any]]  # the least and the greatest mean of d·f
    bounds: Sequence[Any]  # lower, upper
    margin: float = 0

    def asked(self, witness: Witness) -> Any:
        return sum(d * self.bounds[int(d < 0)][i] for i, d in witness.items())


def smallest_conflict(problem: Problem, optimum: Optimum) -> Conflict:
    if optimum.is_exact:
        with suppress(TooHard):
            judge = _exact_judge(problem)
            return _conflict(problem, judge, judge.refute(range(len(problem.features))) or {})
    arrays, direction = problem.arrays, optimum.direction
    assert direction is not None
    judge = Judge(
        partial(_refute, arrays), partial(_ends, arrays), (arrays.lower, arrays.upper), 1e-9
    )
    return _conflict(problem, judge, {int(i): direction[i] for i in np.flatnonzero(direction)})


def _conflict(problem: Problem, judge: Judge, witness: Witness) -> Conflict:
    witness, is_smallest = _shrunk(problem, witness, judge.refute)
    witness = _simplified(witness, judge)
    sign = 1 if witness[min(witness)] > 0 else -1
    coefficients = {problem.names[i]: sign * witness[i] for i in sorted(witness)}
    lowest, highest = sorted(sign * end for end in judge.ends(witness))
    return Conflict(coefficients, lowest, highest, sign * judge.asked(witness), is_smallest)


def _shrunk(problem: Problem, witness: Witness, refute: Refuter) -> tuple[Witness, bool]:
    """Drop what is not needed; then try every smaller set, as far as the effort allows."""
    entries = problem.cells * (len(witness) + len(problem.contexts))
    tries, sizes = max(30, _EFFORT // (1000 + entries)), problem.arrays.features.largest
    weakest = sorted(witness, key=lambda i: abs(witness[i]) * Fraction(sizes.item(i)))
    for power in range(len(weakest).bit_length() - 1):
        if found := refute(sorted(weakest[-(2**power) :])):
            witness = found
            break
    for i in [i for i in weakest if i in witness][:tries]:
        if i in witness and len(witness) > 1:
            witness = refute([j for j in sorted(witness) if j != i]) or witness
    smaller = chain.from_iterable(
        combinations(range(len(sizes)), k) for k in range(1, len(witness))
    )
    for subset in islice(smaller, tries):
        if found := refute(subset):
            return found, True
    return witness, next(smaller, None) is None


def _simplified(witness: Witness, judge: Judge) -> Witness:
    """In small whole numbers, if some will do."""
    largest = max(map(abs, witness.values()))
    for top in range(1, 25):
        whole = {i: round(d / largest * top) for i, d in witness.items()}
        if all(whole.values()):
            asked, (lowest, highest) = judge.asked(whole), judge.ends(whole)
            if asked - highest > judge.margin * (abs(lowest) + abs(highest)):
                return whole
    least = min(map(abs, witness.values()))
    return {i: d / least for i, d in witness.items()}


def _exact_judge(problem: Problem) -> Judge:
    from maxent_sym.solving.exact.existence import decide
    from maxent_sym.solving.exact.rational import Rational, fraction

    table = Rational.of(problem.exact)
    loose = table.loosened(slack(problem, problem.arrays.features.largest))  # blame no rounding
    groups = list(zip(map(fraction, table.weights), table.by_context(), strict=True))

    def refute(subset: Sequence[int]) -> Witness | None:
        decision = decide(loose.only(subset))
        entries = zip(subset, decision.direction, strict=True)
        return None if decision.feasible else {i: fraction(d) for i, d in entries if d}

    def ends(witness: Witness) -> list[Any]:
        scores = [sum(d * fraction(row[i]) for i, d in witness.items()) for row in table.values]
        return [sum(w * end(scores[c] for c in group) for w, group in groups) for end in (min, max)]

    sides = (table.lower, table.upper)
    return Judge(refute, ends, [[b if b is None else fraction(b) for b in side] for side in sides])


def _ends(arrays: Arrays, witness: Witness) -> list[float]:
    direction = np.zeros(arrays.features.count)
    direction[list(witness)] = list(witness.values())
    scores = np.where(arrays.allowed, arrays.features.scores(direction), np.nan)
    return [float(arrays.weights @ end(scores, axis=0)) for end in (np.nanmin, np.nanmax)]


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
