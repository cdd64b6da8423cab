"""The symbols and numbers of one problem. Contexts, outcomes and features are numbered from 1."""

from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Add, Dummy, Expr, S, Symbol

from maxent_sym.problem.numbers import Exact
from maxent_sym.problem.problem import Problem

Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Notation:
    """A cell that the prior forbids has no unknown, and appears nowhere."""

    problem: Problem

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        rows = enumerate(self.problem.exact.prior)
        return tuple((x, y) for x, row in rows for y, q in enumerate(row) if q != 0)

    @cached_property
    def rows(self) -> tuple[list[Cell], ...]:
        """The cells of each context."""
        rows: tuple[list[Cell], ...] = tuple([] for _ in range(len(self.problem.contexts)))
        for cell in self.cells:
            rows[cell[0]].append(cell)
        return rows

    # What is given.

    @cached_property
    def weights(self) -> tuple[Expr, ...]:
        """P̃(x). Where the counts are symbols it stays a symbol too, so that it cancels."""
        if len(self.rows) == 1:
            return (S.One,)
        values = enumerate(map(number, self.problem.exact.weights))
        return tuple(
            w if w.is_Rational else Symbol(r"\tilde{P}" + self.of_context(x), positive=True)
            for x, w in values
        )

    @cached_property
    def prior(self) -> dict[Cell, Expr]:
        return {(x, y): number(self.problem.exact.prior[x][y]) for x, y in self.cells}

    @cached_property
    def features(self) -> tuple[dict[Cell, Expr], ...]:
        return tuple(
            {cell: number(value) for cell, value in values.items() if cell in self.prior}
            for values in self.problem.exact.features
        )

    @cached_property
    def bounds(self) -> tuple[tuple[Expr | None, Expr | None], ...]:
        ends = zip(self.problem.exact.lower, self.problem.exact.upper, strict=True)
        return tuple(
            (a if a is None else number(a), b if b is None else number(b)) for a, b in ends
        )

    @cached_property
    def targets(self) -> tuple[Expr, ...]:
        """An interval's target is a symbol: whichever end its multiplier's sign selects."""
        return tuple(
            b if a is None else a if b is None or a == b else Symbol(f"b_{i + 1}", real=True)
            for i, (a, b) in enumerate(self.bounds)
        )

    @cached_property
    def penalty(self) -> Expr:
        """1 / (N σ²) under a Gaussian prior, and otherwise 0."""
        return number(self.problem.exact.penalty)

    @cached_property
    def marginals(self) -> dict[Symbol, Expr]:
        """What the symbols among the weights stand for."""
        pairs = zip(self.weights, self.problem.exact.weights, strict=True)
        return {symbol: number(value) for symbol, value in pairs if symbol.is_Symbol}

    @cached_property
    def ends(self) -> dict[Symbol, Expr]:
        """What the targets of the intervals stand for."""
        return {
            target: sympy.Piecewise((a, multiplier > 0), (b, True))
            for target, multiplier, (a, b) in zip(self.targets, self.lam, self.bounds, strict=True)
            if target not in (a, b)
        }

    @property
    def meanings(self) -> dict[Symbol, Expr]:
        return self.marginals | self.ends

    # The unknowns.

    @cached_property
    def p(self) -> dict[Cell, Symbol]:
        return {cell: Symbol("P" + self.of_cell(cell), positive=True) for cell in self.cells}

    @cached_property
    def lam(self) -> tuple[Symbol, ...]:
        return tuple(Symbol(f"lambda_{i + 1}", real=True) for i in range(len(self.features)))

    @cached_property
    def mu(self) -> tuple[Symbol, ...]:
        """One for each context. A user's own μ, usually a mean, keeps its letter."""
        taken = any(symbol.name.startswith("mu") for symbol in self.problem.symbols)
        letter = "\\" * self.problem.is_conditional + ("nu" if taken else "mu")
        return tuple(Symbol(letter + self.of_context(x), real=True) for x in range(len(self.rows)))

    @cached_property
    def slack(self) -> tuple[Expr, ...]:
        """How far a Gaussian prior lets each mean miss its target."""
        names = (f"r_{i + 1}" for i in range(len(self.features)))
        return tuple(Symbol(name, real=True) if self.penalty != 0 else S.Zero for name in names)

    # Names for what is derived.

    @cached_property
    def score(self) -> dict[Cell, Symbol]:
        """Stands for Σ_i λ_i f_i(x, y) while we work; a reader never sees it."""
        return {cell: Dummy("s", real=True) for cell in self.cells}

    @cached_property
    def z(self) -> tuple[Symbol, ...]:
        return tuple(Symbol("Z" + self.of_context(x), positive=True) for x in range(len(self.rows)))

    @cached_property
    def any_joint(self) -> dict[Cell, Symbol]:
        """P̃(x, y) of data that we do not have."""
        context = "x_{{{}}}," * self.problem.is_conditional
        names = {(x, y): f"{context.format(x + 1)}y_{{{y + 1}}}" for x, y in self.cells}
        return {c: Symbol(rf"\tilde{{P}}({name})", nonnegative=True) for c, name in names.items()}

    def mean(self, i: int, p: dict[Cell, Expr]) -> Expr:
        """The expectation of feature i when P(y|x) is `p`."""
        return Add(*(self.weights[c[0]] * f * p[c] for c, f in self.features[i].items()))

    def of_context(self, x: int) -> str:
        return f"(x_{{{x + 1}}})" if self.problem.is_conditional else ""

    def of_cell(self, cell: Cell) -> str:
        x, y = cell
        return (
            f"(y_{{{y + 1}}}|x_{{{x + 1}}})" if self.problem.is_conditional else f"(y_{{{y + 1}}})"
        )


def number(value: Exact) -> Expr:
    return value if isinstance(value, Expr) else sympy.Rational(value.numerator, value.denominator)
