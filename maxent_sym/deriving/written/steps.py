"""The steps. Each shows what SymPy computed, and judges it against the theory on this table."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from sympy import Add, Derivative, Eq, Expr, Ge, Le, Mul, Rel, S, Symbol, exp, expand_log, log

from maxent_sym.deriving.written import reasons
from maxent_sym.deriving.written.algebra import derivatives, scaled, verdict_on
from maxent_sym.deriving.written.notation import Cell, number
from maxent_sym.deriving.written.step import WrittenStep
from maxent_sym.deriving.written.working import Working
from maxent_sym.logic.step import Verdict
from maxent_sym.words import Words, joined

Item = TypeVar("Item")

L, PSI = Symbol("L", real=True), Symbol("Psi", real=True)
_EVERY = 24  # how many definitions are shown, as the later formulas lean on them


class Steps:
    def __init__(self, working: Working) -> None:
        self.w, self.n = working, working.notation
        self.problem = working.notation.problem

    def all(self) -> tuple[WrittenStep, ...]:
        steps = [self.entropy, self.constraints, self.lagrangian, self.stationarity]
        steps += [self.exponential, self.partition, self.normaliser, self.model, self.minimum]
        steps += [self.slack] * bool(self.w.slack) + [self.dual, self.likelihood]
        steps += [self.gradient] * bool(self.n.lam) + [self.kkt] * self.problem.has_bounds
        return tuple(step() for step in steps)

    def entropy(self) -> WrittenStep:
        if self.problem.has_prior:
            definition, reason = _equal(Symbol("D"), self.w.information), reasons.RELATIVE_ENTROPY
        else:
            definition, reason = _equal(Symbol("H"), -self.w.information), reasons.ENTROPY
        return _stated("entropy", reason, [definition])

    def constraints(self) -> WrittenStep:
        relations = []
        for mean, (lower, upper) in zip(self.w.means, self.n.bounds, strict=True):
            signs = [(Eq, lower)] if lower == upper else [(Ge, lower), (Le, upper)]
            relations += [sign(mean, b, evaluate=False) for sign, b in signs if b is not None]
        relations += [_equal(total, S.One) for total in self.w.totals]
        reason = _sentences(reasons.CONSTRAINTS, *[reasons.SLACK] * bool(self.w.slack))
        return _stated("constraints", reason, relations)

    def lagrangian(self) -> WrittenStep:
        reason = reasons.LAGRANGIAN if self.problem.is_conditional else reasons.LAGRANGIAN_OF_ONE
        reason = _sentences(*[reasons.INTERVAL] * bool(self.n.ends), reason)
        return _stated("lagrangian", reason, [_equal(L, self.w.lagrangian)])

    def stationarity(self) -> WrittenStep:
        n, w = self.n, self.w

        def expected(cell: Cell) -> Expr:
            bracket = log(n.p[cell] / n.prior[cell]) + 1 - self._scores[cell]
            return scaled(n.weights[cell[0]], bracket) - n.mu[cell[0]]

        def shown(cell: Cell) -> Rel:
            weight, mu = n.weights[cell[0]], n.mu[cell[0]]
            bracket = scaled(1 / weight, w.slopes[n.p[cell]] + mu)
            slope = Add(
                bracket if weight == 1 else Mul(weight, bracket, evaluate=False),
                -mu,
                evaluate=weight == 1,
            )
            return _equal(Derivative(L, n.p[cell]), slope)

        verdict = verdict_on((w.slopes[n.p[cell]], expected(cell)) for cell in n.cells)
        return _derived("stationarity", reasons.STATIONARITY, verdict, n.cells, shown)

    def exponential(self) -> WrittenStep:
        n, w = self.n, self.w

        def slope_there(cell: Cell) -> Expr:
            form, p, q = w.family[cell], n.p[cell], n.prior[cell]
            there = log(form.base / q) + form.score + form.offset
            return w.slopes[p].xreplace({log(p / q): there})

        def shown(cell: Cell) -> Rel:
            form = w.family[cell]
            return _equal(n.p[cell], form.base * exp(form.score + form.offset))

        verdict = verdict_on((slope_there(cell), S.Zero) for cell in n.cells)
        return _derived("exponential", reasons.EXPONENTIAL, verdict, n.cells, shown)

    def partition(self) -> WrittenStep:
        def shown(z: Symbol) -> Rel:
            return _equal(z, self.w.partition[z].xreplace(self.w.scores))

        return _derived("partition", reasons.PARTITION, Verdict.GIVEN, self.n.z, shown, _EVERY)

    def normaliser(self) -> WrittenStep:
        n, w = self.n, self.w
        totals = (Add(*(w.model[cell] for cell in row)) for row in n.rows)
        verdict = verdict_on(
            (total, scaled(1 / z, w.partition[z])) for total, z in zip(totals, n.z, strict=True)
        )
        mus = list(w.normalisers)
        return _derived(
            "normaliser", reasons.NORMALISER, verdict, mus, lambda mu: _equal(mu, w.normalisers[mu])
        )

    def model(self) -> WrittenStep:
        n, w = self.n, self.w
        pairs = [(w.model[cell], self._model[cell]) for cell in n.cells]
        pairs += [(w.family[cell].score, self._scores[cell]) for cell in n.cells]

        def shown(cell: Cell) -> Rel:
            return _equal(n.p[cell], w.model[cell].xreplace(w.scores))

        return _derived("model", reasons.MODEL, verdict_on(pairs), n.cells, shown)

    def minimum(self) -> WrittenStep:
        unknowns = list(self.w.slopes)
        every = set(unknowns)
        hessian = {u: derivatives(self.w.slopes[u], every) for u in unknowns}
        convex = all(row.keys() == {u} and _is_positive(row[u]) for u, row in hessian.items())

        def shown(cell: Cell) -> Rel:
            p = self.n.p[cell]
            return _equal(Derivative(L, (p, 2)), hessian[p].get(p, S.Zero))

        verdict = Verdict.PROVED if convex else Verdict.UNCHECKED
        return _derived("minimum", reasons.MINIMUM, verdict, self.n.cells, shown, 1)

    def slack(self) -> WrittenStep:
        n, w = self.n, self.w
        verdict = verdict_on(
            (w.slack[r], n.penalty * k) for r, k in zip(n.slack, n.lam, strict=True)
        )
        return _derived(
            "slack", reasons.BEST_SLACK, verdict, n.slack, lambda r: _equal(r, w.slack[r])
        )

    def dual(self) -> WrittenStep:
        n = self.n
        verdict = verdict_on([(self.w.dual, self._dual(n.targets, n.weights) - self._penalty)])
        return _stated("dual", reasons.DUAL, [_equal(PSI, self.w.dual)], verdict)

    def likelihood(self) -> WrittenStep:
        """Σ P̃ log P is Ψ at the means and marginals of P̃, but for the prior and the penalty."""
        n, w, joint = self.n, self.w, self._joint
        logs = (scaled(r, expand_log(log(w.model[c])).xreplace(w.scores)) for c, r in joint.items())
        means = [Add(*(joint.get(c, 0) * f for c, f in values.items())) for values in n.features]
        marginals = [Add(*(joint.get(c, 0) for c in row)) for row in n.rows]
        base = Add(*(r * expand_log(log(n.prior[c])) for c, r in joint.items()))
        expanded = self._dual(means, marginals)
        # Any other P̃ is taken to meet the targets; the data's own is shown to.
        met = expanded if self._from_data else self._dual(n.targets, n.weights)
        pairs = [(Add(*logs), expanded + base), (met - self._penalty, w.dual)]
        verdict = verdict_on((a.xreplace(n.marginals), b.xreplace(n.marginals)) for a, b in pairs)

        def shown(_: None) -> Rel:
            models = {c: w.spelt_out(w.model[c]) for c in joint}
            terms = (r * log(models[c], evaluate=False) for c, r in joint.items())
            return _equal(Add(*terms), expanded + base)

        reason = _sentences(
            reasons.LIKELIHOOD if self._from_data else reasons.LIKELIHOOD_OF_ANY,
            *[reasons.PRIOR_CONSTANT] * self.problem.has_prior,
            *[reasons.PENALTY] * bool(w.slack),
        )
        return _derived("likelihood", reason, verdict, [None], shown)

    def gradient(self) -> WrittenStep:
        n, w = self.n, self.w
        # Two linear forms are equal if their coefficients and their variables are.
        pairs = [(w.pulls[n.score[c]], -n.weights[c[0]] * self._model[c]) for c in n.cells]
        for k, target, values, found in zip(n.lam, n.targets, n.features, w.gradient, strict=True):
            pulls = (f * w.pull_names[n.score[cell]] for cell, f in values.items())
            pairs.append((found, Add(target, -n.penalty * k, *pulls)))

        def shown(i: int) -> Rel:
            return _equal(Derivative(PSI, n.lam[i]), w.spelt_out(w.gradient[i]))

        reason = _sentences(reasons.GRADIENT, *[reasons.SHRINKAGE] * bool(w.slack))
        return _derived("gradient", reason, verdict_on(pairs), range(len(n.lam)), shown)

    def kkt(self) -> WrittenStep:
        n, relations = self.n, []
        for k, target, mean, (lower, upper) in zip(
            n.lam, n.targets, self.w.means, n.bounds, strict=True
        ):
            if lower is None or upper is None:
                relations.append((Le if lower is None else Ge)(k, 0, evaluate=False))
            if lower != upper:
                relations.append(_equal(k * (target - mean), S.Zero))
        return _stated("kkt", reasons.KKT, relations)

    # What the theory says, written from the table alone.

    @cached_property
    def _scores(self) -> dict[Cell, Expr]:
        terms: dict[Cell, list[Expr]] = {cell: [] for cell in self.n.cells}
        for multiplier, values in zip(self.n.lam, self.n.features, strict=True):
            for cell, value in values.items():
                terms[cell].append(value * multiplier)
        return {cell: Add(*parts) for cell, parts in terms.items()}

    @cached_property
    def _model(self) -> dict[Cell, Expr]:
        n = self.n
        return {cell: n.prior[cell] * exp(n.score[cell]) / n.z[cell[0]] for cell in n.cells}

    def _dual(self, targets: Sequence[Expr], weights: Sequence[Expr]) -> Expr:
        gains = (k * target for k, target in zip(self.n.lam, targets, strict=True))
        costs = (Mul(-1, w, log(z)) for w, z in zip(weights, self.n.z, strict=True))
        return Add(*gains, *costs)

    @cached_property
    def _penalty(self) -> Expr:
        return Add(*(self.n.penalty * k**2 / 2 for k in self.n.lam))

    @property
    def _from_data(self) -> bool:
        return self.problem.has_data and not self.problem.features.bounds

    @cached_property
    def _joint(self) -> dict[Cell, Expr]:
        """The data's P̃(x, y) where it is not 0 or, with stated targets, a symbol for any P̃."""
        joint = self.problem.exact.joint
        if joint is not None and self._from_data:
            return {(x, y): number(joint[x][y]) for x, y in self.n.cells if joint[x][y] != 0}
        return self.n.any_joint


def _equal(left: Expr, right: Expr) -> Rel:
    return Eq(left, right, evaluate=False)


def _is_positive(curvature: Expr) -> bool:
    """Counts and σ that are left as symbols are positive, whatever they were declared to be."""
    positive = {
        s: Symbol(s.name, positive=True) for s in curvature.free_symbols if not s.is_positive
    }
    return bool(curvature.xreplace(positive).is_positive)


def _sentences(*texts: Words) -> Words:
    return joined(texts, " ", "")


def _stated(
    key: str, reason: Words, relations: Sequence[Rel], verdict: Verdict = Verdict.GIVEN
) -> WrittenStep:
    return _derived(key, reason, verdict, relations, lambda relation: relation, _EVERY)


def _derived(
    key: str,
    reason: Words,
    verdict: Verdict,
    items: Sequence[Item],
    relation: Callable[[Item], Rel],
    most: int = 6,
) -> WrittenStep:
    """Up to `most` relations are shown whole, and a longer list by its first few."""
    return WrittenStep(
        key=key,
        reason=reason,
        message=reason,
        verdict=verdict,
        count=len(items),
        relation=lambda k: relation(items[k]),
        shown=most if len(items) <= most else min(most, 3),
    )
