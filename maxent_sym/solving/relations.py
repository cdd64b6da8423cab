"""Dependent features, by name."""

from dataclasses import dataclass

import numpy as np

from maxent_sym.problem.linear import LinearFeatures
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dependence import dependence
from maxent_sym.solving.optimum import Optimum

_NAMED_UP_TO = 1000  # features, or columns of a table


@dataclass(frozen=True)
class Relation:
    """Σ coefficient × feature does not depend on the outcome; or Σ coefficient × column is 0."""

    coefficients: dict[str, float]
    of_columns: bool = False


def relations(problem: Problem, optimum: Optimum) -> tuple[Relation, ...]:
    features, names = problem.features, problem.names
    if of_columns := isinstance(features, LinearFeatures):
        terms = (
            column if label is None else f"{column}={label}" for column, label in features.terms
        )
        names = ("1",) * features.constant + tuple(terms)
    if not 0 < len(names) <= _NAMED_UP_TO or len(problem.outcomes) < 2:
        return ()
    if optimum.is_exact and not of_columns:
        from maxent_sym.solving.exact.rational import Rational, in_floats

        flat = list(in_floats(Rational.of(problem.exact).flat(range(len(names)))))
    else:
        coordinates = Coordinates.of(problem.arrays)
        if of_columns:  # every outcome has the same columns, so one outcome will do
            coordinates = coordinates.of_columns()
        found = dependence(coordinates, np.ones(len(names), bool))
        flat = [] if found is None else [coordinates.multipliers(row) for row in found.flat]
    rows = (row / row[np.flatnonzero(row)[0]] for row in flat)
    return tuple(
        Relation({names[i]: float(row[i]) for i in np.flatnonzero(row)}, of_columns) for row in rows
    )
