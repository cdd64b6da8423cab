"""From the Lagrangian to the gradient of the dual: each stage is computed from the one before.

Nothing here knows the answer. `steps.py` compares each stage with what the theory says.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sympy import Add, Dummy, Expr, Mul, S, Symbol, exp, expand_log, log

from maxent_sym.deriving.written.algebra import (
    collected,
    derivatives,
    root,
    root_of_logarithm,
    scaled,
)
from maxent_sym.deriving.written.notation import Cell, Notation


@dataclass(frozen=True)
class Exponential:
    """P(y|x) = base · exp(score + offset): the score holds λ, and the offset holds μ."""

    base: Expr
    score: Expr
    offset: Expr


class Working:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    @cached_property
    def information(self) -> Expr:
        """-H or, with a prior, the relative entropy."""
        n = self.notation
        return Add(*(Mul(n.weights[c[0]], p, log(p / n.prior[c])) for c, p in n.p.items()))

    @cached_property
    def means(self) -> tuple[Expr, ...]:
        n = self.notation
        return tuple(n.mean(i, n.p) + slack for i, slack in enumerate(n.slack))

    @cached_property
    def totals(self) -> tuple[Expr, ...]:
        return tuple(Add(*(self.notation.p[c] for c in row)) for row in self.notation.rows)

    @cached_property
    def lagrangian(self) -> Expr:
        n = self.notation
        cost = (r**2 / (2 * n.penalty) for r in n.slack if r != 0)
        normalisation = (mu * (1 - total) for mu, total in zip(n.mu, self.totals, strict=True))
        constraints = zip(n.lam, n.targets, self.means, strict=True)
        matching = (multiplier * (target - mean) for multiplier, target, mean in constraints)
        return Add(self.information, *cost, *normalisation, *matching)

    @cached_property
    def slopes(self) -> dict[Symbol, Expr]:
        """∂L/∂P(y|x) for each cell, and ∂L/∂r for each slack."""
        n = self.notation
        return derivatives(self.lagrangian, {*n.p.values(), *n.slack} - {S.Zero})

    @cached_property
    def family(self) -> dict[Cell, Exponential]:
        """The P(y|x) at which each slope vanishes."""
        n, family = self.notation, {}
        for cell, p in n.p.items():
            base, exponent = root_of_logarithm(self.slopes[p], p)
            score, offset = _split(exponent, set(n.lam))
            family[cell] = Exponential(base, score, offset)
        return family

    @cached_property
    def scores(self) -> dict[Symbol, Expr]:
        return {self.notation.score[cell]: form.score for cell, form in self.family.items()}

    @cached_property
    def slack(self) -> dict[Symbol, Expr]:
        """The slacks at which their slopes vanish."""
        return {r: root(self.slopes[r], r) for r in self.notation.slack if r != 0}

    @cached_property
    def unnormalised(self) -> dict[Cell, Expr]:
        return {c: form.base * exp(self.notation.score[c]) for c, form in self.family.items()}

    @cached_property
    def partition(self) -> dict[Symbol, Expr]:
        rows = zip(self.notation.z, self.notation.rows, strict=True)
        return {z: Add(*(self.unnormalised[cell] for cell in row)) for z, row in rows}

    @cached_property
    def normalisers(self) -> dict[Symbol, Expr]:
        """Each μ from Σ_y P(y|x) = exp(offset) · Z(x) = 1."""
        n, offset, z = self.notation, Dummy(real=True), Dummy(positive=True)
        wanted = expand_log(root(exp(offset) * z - 1, offset))
        solved = {}
        for mu, partition, row in zip(n.mu, n.z, n.rows, strict=True):
            parts = collected(self.family[row[0]].offset - wanted.xreplace({z: partition}), [mu])
            solved[mu] = scaled(-1 / parts[mu], parts[S.One])
        return solved

    @cached_property
    def model(self) -> dict[Cell, Expr]:
        offsets = {form.offset for form in self.family.values()}
        factors = {offset: exp(offset.xreplace(self.normalisers).expand()) for offset in offsets}
        return {c: self.unnormalised[c] * factors[form.offset] for c, form in self.family.items()}

    @cached_property
    def log_ratios(self) -> dict[Expr, Expr]:
        """log(P/q) at the model."""
        n = self.notation
        return {
            log(p / n.prior[c]): expand_log(log(self.model[c] / n.prior[c])) for c, p in n.p.items()
        }

    @cached_property
    def dual(self) -> Expr:
        """L at the model: once the logarithms are taken it is linear in P, and P drops out."""
        n = self.notation
        logs = {key: value.xreplace(self.scores) for key, value in self.log_ratios.items()}
        linear = self.lagrangian.xreplace(logs | self.slack)
        parts = collected(linear, n.p.values())
        terms = [parts.pop(S.One, S.Zero)]
        for row in n.rows:
            # As Σ_y P(y|x) = 1, one coefficient may be taken out of the whole context.
            coefficients = [_multiplied_out(parts.get(n.p[cell], S.Zero)) for cell in row]
            common = coefficients[0]
            terms.append(common)
            terms += (
                (own - common) * self.model[c] for c, own in zip(row, coefficients, strict=True)
            )
        return _multiplied_out(Add(*terms).xreplace(self.normalisers))

    @cached_property
    def pulls(self) -> dict[Symbol, Expr]:
        """∂Ψ/∂score for each cell, through Z(x) by the chain rule."""
        outer = derivatives(self.dual, {*self.partition, *self.scores})
        pulls = {score: outer.get(score, S.Zero) for score in self.scores}
        for z, definition in self.partition.items():
            for score, inner in derivatives(definition, definition.free_symbols).items():
                pulls[score] += outer.get(z, S.Zero) * inner
        return pulls

    @cached_property
    def pull_names(self) -> dict[Symbol, Symbol]:
        return {score: Dummy("a", real=True) for score in self.scores}

    @cached_property
    def gradient(self) -> tuple[Expr, ...]:
        """∂Ψ/∂λ_i, with each pull under its name."""
        multipliers = set(self.notation.lam)
        terms = defaultdict(list, {k: [v] for k, v in derivatives(self.dual, multipliers).items()})
        for score, definition in self.scores.items():
            for multiplier, inner in derivatives(definition, multipliers).items():
                terms[multiplier].append(inner * self.pull_names[score])
        return tuple(Add(*terms[multiplier]) for multiplier in self.notation.lam)

    def spelt_out(self, expression: Expr) -> Expr:
        """Without our private names for the pulls and the scores."""
        return expression.xreplace(self._named_pulls).xreplace(self.scores)

    @cached_property
    def _named_pulls(self) -> dict[Symbol, Expr]:
        return {self.pull_names[score]: pull for score, pull in self.pulls.items()}


def _split(expression: Expr, symbols: set[Symbol]) -> tuple[Expr, Expr]:
    """The terms that hold any of the symbols, and the others."""
    sides: tuple[list[Expr], list[Expr]] = [], []
    for term in Add.make_args(expression):
        sides[symbols.isdisjoint(term.free_symbols)].append(term)
    return Add(*sides[0]), Add(*sides[1])


def _multiplied_out(expression: Expr) -> Expr:
    """`expand_mul`, which SymPy runs slowly even where there is nothing to multiply out."""
    terms = Add.make_args(expression)
    return Add(*(t.expand(deep=False) if any(f.is_Add for f in t.args) else t for t in terms))
