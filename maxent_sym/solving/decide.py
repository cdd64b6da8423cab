"""The optimum of a `Problem`: in floating point where that is proof enough, else exactly."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from maxent_sym.problem.arrays import Factored
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dependence import dependence
from maxent_sym.solving.interior import Evidence
from maxent_sym.solving.names import Status, TooHard
from maxent_sym.solving.optimum import LOOSENESS, Fit, Optimum, settle
from maxent_sym.solving.rounding import rounded, slack
from maxent_sym.solving.trace import Iterate, Progress

if TYPE_CHECKING:
    from maxent_sym.solving.exact.existence import Decision
    from maxent_sym.solving.exact.rational import Rational

EXACT_ENTRIES = 60_000  # cells × constraints


def find_optimum(
    problem: Problem, progress: Progress | None = None, tolerance: float = 0
) -> Optimum:
    """A large problem is solved only until its shortfall is proved to be within `tolerance`."""
    if is_small(problem):
        optimum = settle(problem.arrays, progress, persist=False)
        if _is_beyond_doubt(problem, optimum):
            return optimum
        with suppress(TooHard):
            return _exactly(problem, optimum)
    # With no penalty the proof takes a Newton step in every multiplier, which makes it sharp.
    looseness = LOOSENESS if problem.arrays.penalty.any() else 20
    return settle(problem.arrays, progress, tolerance=tolerance / looseness, proved=tolerance)


def is_small(problem: Problem) -> bool:
    normalisations = 1 if problem.arrays.from_data else len(problem.contexts)
    return problem.cells * (len(problem.features) + normalisations) <= EXACT_ENTRIES


def _is_beyond_doubt(problem: Problem, optimum: Optimum) -> bool:
    if optimum.status is not Status.OPTIMAL:
        return False
    if optimum.borderline:  # a relation among exact numbers has to hold exactly
        inexact, relations = rounded(problem), optimum.flat
        if problem.arrays.from_data:  # the data's means obey every relation
            return bool(inexact.any())
        if relations is None or not len(relations):
            return False
        return bool(relations[:, inexact].any(axis=1).all())
    # The bound on the error is far above the error, the more so the larger the table.
    if isinstance(problem.arrays.features, Factored):
        return optimum.evidence.change < 1e-3
    return optimum.evidence.whole and optimum.evidence.change < 1e-9


def _exactly(problem: Problem, guess: Optimum) -> Optimum:
    """Raises `TooHard` also where the exact answer would be one about rounding errors."""
    # Most problems never get here, and FLINT takes a while to load.
    from maxent_sym.solving.exact.existence import decide, decide_from_data
    from maxent_sym.solving.exact.precise import polish
    from maxent_sym.solving.exact.rational import Rational, in_floats

    arrays, whole = problem.arrays, Rational.of(problem.exact)
    table, direction = whole, None
    if not whole.penalty and whole.count:
        if _hides_dependence(problem, whole):
            raise TooHard
        if guess.status is not Status.OPTIMAL or guess.borderline:
            observed = arrays.observed if arrays.from_data else None
            decision = decide(whole) if observed is None else decide_from_data(whole, observed > 0)
            if observed is None and _turns_on_rounding(problem, whole, decision):
                raise TooHard
            if not decision.feasible:
                direction = in_floats([decision.direction])[0]
                return Optimum(Status.INFEASIBLE, guess.fit, direction=direction, is_exact=True)
            if not all(decision.kept):
                direction = in_floats([whole.shortest(decision.direction)])[0]
                table = whole.on(decision.kept)
    point = polish(table, np.nan_to_num(guess.fit.multipliers).tolist(), bits=64)
    multipliers, value = point.multipliers.astype(float), float(point.value)
    earlier = guess.fit.trace if direction is None else ()
    trace = (*earlier, Iterate(len(earlier), value, 0.0, multipliers))
    flat = [] if table.penalty else table.flat(table.equalities)
    return Optimum(
        Status.OPTIMAL if direction is None else Status.BOUNDARY,
        Fit(multipliers, table.table(point.probabilities) * arrays.weights, value, trace),
        Evidence(0.0, 0.0, whole=True),
        support=None if direction is None else table.support,
        direction=direction,
        flat=in_floats(flat).reshape(len(flat), table.count),
        is_exact=True,
    )


def _hides_dependence(problem: Problem, table: "Rational") -> bool:
    """Whether some features are dependent but for their last digits."""
    if problem.exact.is_rational and not rounded(problem).any():
        return False
    cells = Coordinates.of(replace(problem.arrays, features=problem.arrays.features.cellwise()))
    nearly = dependence(cells, np.ones(table.count, bool))
    return nearly is None or nearly.dependent.sum() > len(table.flat(range(table.count)))


def _turns_on_rounding(problem: Problem, table: "Rational", decision: "Decision") -> bool:
    """Whether computed targets miss an edge, on either side, by no more than their slack."""
    from maxent_sym.solving.exact.existence import decide

    arrays = problem.arrays
    if not (room := slack(problem, arrays.features.largest)).any():
        return False
    if not decision.feasible:
        return decide(table.loosened(room)).feasible
    if (support := settle(arrays).support) is None or support.sum() >= sum(decision.kept):
        return False
    # A tiny target that can be met is meant, so this slack goes by the size of the target itself.
    targets = np.nan_to_num([arrays.lower, arrays.upper], posinf=0, neginf=0)
    face = table.on([support[y, x] for x, y in table.cells])
    return decide(face.loosened(slack(problem, np.abs(targets).max(axis=0)))).feasible
