"""Whether a general step and its written-out form agree, judged at one random point.

The two come by separate routes: our own terms, and SymPy's work on the table. The point is neither
normalised nor stationary, so that no multiplier's term can hide.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Expr, Float, Symbol

from maxent_sym.deriving.general.notation import Notation, entry, i, y
from maxent_sym.deriving.general.result import GeneralStep
from maxent_sym.deriving.general.tabulated import Tabulated
from maxent_sym.deriving.written.notation import number
from maxent_sym.deriving.written.step import WrittenStep
from maxent_sym.deriving.written.working import Working
from maxent_sym.logic.step import Verdict
from maxent_sym.logic.terms import Entry
from maxent_sym.problem.arrays import Floats

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Comparison:
    general: Notation
    working: Working

    def verdict(self, general: GeneralStep, written: WrittenStep) -> Verdict:
        """`tested` if every written-out formula that is shown agrees; `false` if one does not."""
        expected, scale = self._expected(general)
        shown = range(min(written.count - written.omitted, len(expected)))
        relations = map(written.relation, shown)
        found = self._floats(r.lhs if general.key == "constraints" else r.rhs for r in relations)
        expected, scale = expected[: len(shown)], scale[: len(shown)]
        if not (np.isfinite(found).all() and np.isfinite(expected).all()):
            return Verdict.UNCHECKED
        close = np.abs(found - expected) <= TOLERANCE * (scale + np.abs(expected))
        return Verdict.TESTED if close.all() else Verdict.FALSE

    def _expected(self, step: GeneralStep) -> tuple[Floats, Floats]:
        """The step's values in the order of the written-out formulas, and their natural sizes."""
        # The last side of the likelihood needs the targets met, which a random sample does not do.
        term = step.sides[0 if step.key == "likelihood" else -1]
        values, n = self._table.value(term), self.working.notation
        if i in term.free:
            ends = [1 + (None not in (a, b) and a != b) for a, b in n.bounds]
            repeats = ends if step.key == "constraints" else 1
            return values.ravel().repeat(repeats), self._scales.repeat(repeats)
        flat = values[self._allowed] if y in term.free else values.ravel()
        return flat, np.ones(len(flat))

    # The point.

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def _drawn(self, symbols: Iterable[Symbol], scales: Any = 1.0) -> dict[Symbol, Expr]:
        names = list(symbols)
        values = self._random.uniform(0.2, 0.8, len(names)) * scales
        return dict(zip(names, map(Float, values), strict=True))

    @cached_property
    def _givens(self) -> dict[Symbol, Expr]:
        """Numbers for whatever the problem left as symbols."""
        n = self.working.notation
        givens = self._drawn([*sorted(n.problem.symbols, key=str), *n.ends])
        return givens | {weight: value.xreplace(givens) for weight, value in n.marginals.items()}

    @cached_property
    def _features(self) -> Floats:
        n = self.working.notation
        table = np.zeros((*self._allowed.shape[:2], len(n.lam)))
        for k, values in enumerate(n.features):
            for cell, value in zip(
                values, self._floats(values.values(), self._givens), strict=True
            ):
                table[(*cell, k)] = value
        return table

    @cached_property
    def _scales(self) -> Floats:
        largest = np.abs(self._features).max(axis=(0, 1))
        return np.where(largest > 0, largest, 1)

    @cached_property
    def _allowed(self) -> Any:
        return np.array(
            [[[q != 0] for q in row] for row in self.working.notation.problem.exact.prior]
        )

    @cached_property
    def _point(self) -> dict[Symbol, Expr]:
        n, w = self.working.notation, self.working
        weights = self._floats(n.weights, self._givens)
        point = self._givens | self._drawn(n.p.values()) | self._drawn(n.mu, weights)
        point |= self._drawn(n.lam, 1 / (self._scales * len(n.lam) ** 0.5))
        point |= self._drawn(w.slack, self._floats([n.penalty], self._givens) ** 0.5)
        for weight, row in zip(weights, n.rows, strict=True):
            shares = self._random.dirichlet(np.ones(len(row))) * weight
            point |= {n.any_joint[c]: Float(share) for c, share in zip(row, shares, strict=True)}
        scores = {score: value.xreplace(point) for score, value in w.scores.items()}
        return point | {
            z: value.xreplace(scores).xreplace(point) for z, value in w.partition.items()
        }

    def _floats(self, values: Iterable[Any], point: dict[Symbol, Expr] | None = None) -> Floats:
        at = self._point if point is None else point
        exact = (v if v.is_Number else v.xreplace(at) for v in map(number, values))
        return np.array([float(v) if v.is_extended_real else np.nan for v in exact])

    @cached_property
    def _table(self) -> Tabulated:
        g, n = self.general, self.working.notation
        exact = n.problem.exact

        def on_cells(values: Iterable[Any]) -> Floats:
            table = np.zeros(self._allowed.shape)
            table[self._allowed] = self._floats(values)
            return table

        sample = exact.joint and not g.stated and [exact.joint[x][y] for x, y in n.cells]
        arrays = {
            g.feature(): self._features,
            g.p: on_cells(n.p.values()),
            g.base: on_cells(n.prior.values()),
            g.empirical: on_cells(sample or n.any_joint.values()),
            g.weight: self._floats(n.weights)[:, None, None],
            g.mu: self._floats(n.mu)[:, None, None],
            g.multiplier(): self._floats(n.lam),
            g.slack: self._floats(n.slack),
            g.target: self._floats(n.targets),
            entry("N"): self._floats([exact.total]),
            entry(r"\sigma"): self._floats([n.problem.sigma or 1]),
        }
        known = {term.symbol: array for term, array in arrays.items() if isinstance(term, Entry)}
        return Tabulated(known, self._allowed, len(n.lam))
