"""What `solve` returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from maxent_sym.display.blocks import Block
from maxent_sym.display.shown import Shown
from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Floats, Mask
from maxent_sym.problem.problem import Problem
from maxent_sym.problem.rows import Rows
from maxent_sym.solving.certificate import Certificate
from maxent_sym.solving.conflict import Conflict
from maxent_sym.solving.names import Method, Status
from maxent_sym.solving.optimum import Fit, Optimum
from maxent_sym.solving.prediction import Prediction, predict
from maxent_sym.solving.relations import Relation, relations
from maxent_sym.solving.trace import Iterate
from maxent_sym.words import Words

if TYPE_CHECKING:
    from maxent_sym.solving.exact.closed_form import ExactAnswer, Number

_NO_MODEL = Words(
    "the problem is infeasible, so there is no model to predict with",
    "问题不可行，没有可用于预测的模型",
)


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Shown):
    """An infeasible problem has a `conflict`, and no multipliers, probabilities or certificate."""

    problem: Problem
    method: Method
    status: Status
    optimum: Optimum  # what is known of the optimum, whatever the method then did
    fit: Fit | None = None
    certificate: Certificate | None = None
    conflict: Conflict | None = None
    exact: "ExactAnswer | None" = None
    wants_exact: bool = False

    def __repr__(self) -> str:
        return f"<Solution: {self.status}, by {self.method}>"

    @cached_property
    def multipliers(self) -> dict[str, float]:
        """By name. On the boundary, those that run to infinity are left out: see `direction`."""
        if self.fit is None:
            return {}
        pairs = zip(self.problem.names, (self.fit.multipliers + 0.0).tolist(), strict=True)
        return {name: value for name, value in pairs if name not in self.direction}

    @cached_property
    def direction(self) -> dict[str, float]:
        """On the boundary, P is the limit of the model at `finite_part` + t × direction."""
        if self.optimum.support is None or (direction := self.optimum.direction) is None:
            return {}
        return {self.problem.names[i]: float(direction[i]) for i in np.flatnonzero(direction)}

    @property
    def finite_part(self) -> Floats | None:
        """λ as one vector, in the order of the features."""
        return self.fit.multipliers if self.fit else None

    @cached_property
    def probabilities(self) -> Floats | None:
        """P(y|x), with a row for each distinct context and a column for each outcome."""
        return (self.fit.mass / self.fit.mass.sum(axis=0)).T if self.fit else None

    @property
    def forced_zeros(self) -> Mask:
        """The cells, laid out as `probabilities`, that the constraints force to 0."""
        allowed, support = self.problem.arrays.allowed, self.optimum.support
        return (allowed & ~(allowed if support is None else support)).T

    @property
    def trace(self) -> tuple[Iterate, ...]:
        return self.fit.trace if self.fit else ()

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        """The linear dependences among the features."""
        with np.errstate(all="ignore"):
            return relations(self.problem, self.optimum)

    def predict(self, contexts: Any) -> Prediction:
        """P(y|x) on new contexts: dicts, a data frame or a matrix, like those of the data."""
        if self.fit is None:
            raise InputError(_NO_MODEL)
        return predict(self.problem, self.optimum, self.fit.multipliers, contexts)

    def blocks(self) -> list[Block]:
        from maxent_sym.solving import report

        return report.everything(self)

    def json(self) -> dict[str, Any]:
        from maxent_sym.solving import report

        keys = ("entropy", "dual", "log_likelihood", "gap", "residual", "shortfall")
        result: dict[str, Any] = {
            "status": str(self.status),
            "method": str(self.method),
            "iterations": max(0, len(self.trace) - 1),
            "multipliers": {name: _finite(value) for name, value in self.multipliers.items()},
            "distribution": self._distribution(),
            **{key: _finite(getattr(self.certificate, key, None)) for key in keys},
            "message": report.message(self),
        }
        if self.direction and self.fit:
            result["direction"] = self.direction
            result["finite_part"] = dict(
                zip(self.problem.names, map(_finite, self.fit.multipliers), strict=True)
            )
        if self.conflict:
            result["conflict"] = list(self.conflict.coefficients)
        elif self.relations:
            result["dependent"] = [list(relation.coefficients) for relation in self.relations]
        if self.exact:
            pairs = zip(self.problem.names, self.exact.multipliers, strict=True)
            result["exact_multipliers"] = {n: _exact(v) for n, v in pairs if n in self.multipliers}
        return result

    def _distribution(self) -> list[dict[str, Any]]:
        if self.probabilities is None:
            return []
        outcomes = _labels(self.problem.outcomes)
        rows: list[dict[str, Any]] = []
        for x, context in enumerate(_labels(self.problem.contexts)):
            for y, p in enumerate(self.probabilities[x].tolist()):
                rows.append({"context": context, "outcome": outcomes[y], "p": _finite(p)})
                if self.exact:
                    rows[-1] |= _exact(self.exact.probabilities.get((x, y)))
        return rows


def _exact(number: "Number | None") -> dict[str, str]:
    if number is None:
        return {"exact": "0", "decimal": "0"}
    if number.formula is not None:
        return {"exact": str(number.formula), "decimal": number.decimal}
    if number.polynomial is not None:
        return {"minimal_polynomial": str(number.polynomial.as_expr()), "decimal": number.decimal}
    return {"decimal": number.decimal}


def _labels(rows: Rows) -> list[dict[str, Any]]:
    return [
        {name: float(v) if isinstance(v, Fraction) else v for name, v in rows.row(k).items()}
        for k in range(len(rows))
    ]


def _finite(value: float | None) -> float | None:
    return float(value) + 0.0 if value is not None and isfinite(value) else None
