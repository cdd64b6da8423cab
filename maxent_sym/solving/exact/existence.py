"""Feasible or not, and which cells are forced to 0, by an exact linear programme."""

from dataclasses import dataclass

from flint import fmpq

from maxent_sym.problem.arrays import Mask
from maxent_sym.solving.exact.cone import separate
from maxent_sym.solving.exact.rational import Rational


@dataclass(frozen=True)
class Decision:
    feasible: bool
    kept: list[bool]  # for each cell, whether some feasible distribution gives it mass
    direction: list[fmpq]  # along which Ψ never falls: see `solving.face`


def decide(table: Rational) -> Decision:
    """Feasible distributions are the ways to add cells and slacks up to the targets."""
    contexts = len(table.weights)
    rows: list[tuple[int, fmpq, int]] = []  # feature, bound, and the sign of its slack
    for i, (lower, upper) in enumerate(zip(table.lower, table.upper, strict=True)):
        sides = [(lower, 0)] if lower == upper else [(lower, -1), (upper, 1)]
        rows += [(i, bound, sign) for bound, sign in sides if bound is not None]

    def unit(place: int, size: int, sign: int = 1) -> list[fmpq]:
        return [fmpq(sign * (k == place)) for k in range(size)]

    cells = [
        unit(x, contexts) + [values[i] for i, _, _ in rows]
        for (x, _), values in zip(table.cells, table.values, strict=True)
    ]
    size = contexts + len(rows)
    slacks = [unit(contexts + k, size, sign) for k, (_, _, sign) in enumerate(rows) if sign]
    targets = [-weight for weight in table.weights] + [-bound for _, bound, _ in rows]
    function, positive = separate([*cells, *slacks, targets])
    direction = [fmpq(0)] * table.count
    for (i, _, _), entry in zip(rows, function[contexts:], strict=True):
        direction[i] -= entry
    return Decision(not positive[-1], [not lost for lost in positive[: len(cells)]], direction)


def decide_from_data(table: Rational, observed: Mask) -> Decision:
    """The data is feasible, so the question is where mass can be moved from it at no cost."""
    moves: list[list[fmpq]] = []
    back = []
    for group in table.by_context():
        seen = [c for c in group if observed[table.cells[c][::-1]]]
        origin = table.values[seen[0]]
        for c in group:
            moves.append([a - b for a, b in zip(origin, table.values[c], strict=True)])
        back += [[-entry for entry in moves[c]] for c in seen[1:]]
    direction, positive = separate(moves + back)
    return Decision(True, [not lost for lost in positive[: len(moves)]], direction)
