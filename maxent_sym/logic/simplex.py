"""A non-negative solution of linear equations, in exact arithmetic."""

from collections.abc import Sequence
from fractions import Fraction

from maxent_sym.logic.budget import Budget
from maxent_sym.logic.forms import Monomial, Polynomial, Rational


def mixture(
    target: Polynomial, columns: Sequence[Polynomial], budget: Budget
) -> dict[int, Rational] | None:
    """Weights ≥ 0, by column, with Σ weight · column = target: phase one, by Bland's rule."""
    right = len(columns)  # the key of the right-hand side in a row
    by_monomial: dict[Monomial, dict[int, Rational]] = {}
    for k, column in enumerate((*columns, target)):
        budget.spend(len(column) // 4)
        for monomial, c in column.items():
            by_monomial.setdefault(monomial, {})[k] = -c if target.get(monomial, 0) < 0 else c
    rows = list(by_monomial.values())
    basis = [right + 1 + r for r in range(len(rows))]
    shortfall: dict[int, Rational] = {}
    for row in rows:
        shortfall = _shifted(shortfall, row, 1)
    while shortfall.get(right):
        entering = min((k for k, c in shortfall.items() if c > 0 and k != right), default=None)
        if entering is None:
            return None
        _, _, leaving = min(
            (Fraction(row.get(right, 0)) / row[entering], basis[r], r)
            for r, row in enumerate(rows)
            if row.get(entering, 0) > 0
        )
        pivot = _shifted({}, rows[leaving], 1 / Fraction(rows[leaving][entering]))
        budget.spend(1 + (len(pivot) * sum(entering in row for row in rows) + len(rows)) // 4)
        rows = [_shifted(row, pivot, -row[entering]) if entering in row else row for row in rows]
        rows[leaving], basis[leaving] = pivot, entering
        shortfall = _shifted(shortfall, pivot, -shortfall[entering])
    return {k: row[right] for k, row in zip(basis, rows, strict=True) if right in row}


def _shifted(
    row: dict[int, Rational], by: dict[int, Rational], scale: Rational
) -> dict[int, Rational]:
    result = {**row, **{k: row.get(k, 0) + scale * c for k, c in by.items()}}
    return {k: c for k, c in result.items() if c}
