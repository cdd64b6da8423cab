"""The symbols and definitions of the derivation. This is where its variants differ."""

from dataclasses import dataclass
from functools import cached_property

from maxent_sym.logic.derivative import ONE, ZERO, plus, times
from maxent_sym.logic.terms import (
    Entry,
    Exp,
    Fact,
    Index,
    Log,
    Named,
    Operand,
    Point,
    Relation,
    Sign,
    Sort,
    Sum,
    Symbol,
    Term,
    as_term,
)

x, y = Index("x", Sort("|X|")), Index("y", Sort("|Y|"))
i = Index("i", Sort("n"))
j = Index("j", i.sort)


def entry(template: str, *points: Point) -> Entry:
    return Symbol(template, tuple(point.sort for point in points))(*points)


def fact(left: Term, sign: Sign, right: Operand, *, solves: Entry | None = None) -> Fact:
    return Fact(Relation(left, sign, as_term(right)), solves=solves.symbol if solves else None)


@dataclass(frozen=True, kw_only=True)
class Notation:
    """One variant's terms, at the context `x`, the outcome `y` and the feature `i`."""

    conditional: bool = True
    data: bool = True
    stated: bool = False  # the targets are stated numbers, not the features' means in the data
    prior: bool = False
    gaussian: bool = False
    inequalities: bool = False
    letter: str = r"\lambda"  # of the multipliers

    # With a single context, x disappears from every name and sum.

    def _shaped(self, conditional: str, unconditional: str) -> str:
        return (conditional if self.conditional else unconditional).replace(r"\lambda", self.letter)

    @property
    def context(self) -> tuple[Index, ...]:
        return (x,) * self.conditional

    @property
    def cell(self) -> tuple[Index, ...]:
        return (*self.context, y)

    def over_contexts(self, body: Term) -> Term:
        return Sum(x, body) if self.conditional else body

    def over_cells(self, body: Term) -> Term:
        return self.over_contexts(Sum(y, body))

    def weighted(self, *factors: Term) -> Term:
        return times((self.weight, *factors))

    def expected(self, *factors: Term) -> Term:
        return self.over_cells(self.weighted(*factors))

    # What is given.

    @property
    def weight(self) -> Term:
        return entry(r"\tilde{P}(#1)", x) if self.conditional else ONE

    @property
    def empirical(self) -> Entry:
        return entry(self._shaped(r"\tilde{P}(#1,#2)", r"\tilde{P}(#1)"), *self.cell)

    @property
    def base(self) -> Term:
        return entry(self._shaped("q(#2|#1)", "q(#1)"), *self.cell) if self.prior else ONE

    def feature(self, k: Index = i) -> Entry:
        return entry(self._shaped("f_#1(#2,#3)", "f_#1(#2)"), k, *self.cell)

    @property
    def sample_mean(self) -> Named:
        mean = self.over_cells(self.empirical * self.feature())
        return Named(r"E_{\tilde{P}}[f_#1]", (i,), mean)

    @property
    def target(self) -> Term:
        return entry("b_#1", i) if self.stated else self.sample_mean

    @property
    def stiffness(self) -> Term:
        """Nσ²: what the Gaussian prior divides by."""
        return times((entry("N") if self.data else ONE, entry(r"\sigma") ** 2))

    @property
    def domain(self) -> tuple[Fact, ...]:
        """What holds throughout."""
        facts = [fact(self.empirical, "≥", 0)]
        if self.conditional:
            weight = entry(r"\tilde{P}(#1)", x)
            facts += [fact(weight, ">", 0), fact(Sum(y, self.empirical), "=", weight)]
            facts += [fact(Sum(x, weight), "=", 1)]
        else:
            facts += [fact(Sum(y, self.empirical), "=", 1)]
        facts += [fact(self.base, ">", 0)] * self.prior
        facts += [fact(entry(r"\sigma"), ">", 0), fact(entry("N"), ">", 0)] * self.gaussian
        return tuple(facts)

    # The unknowns.

    @property
    def p(self) -> Entry:
        return entry(self._shaped("P(#2|#1)", "P(#1)"), *self.cell)

    @property
    def slack(self) -> Entry:
        return entry("r_#1", i)

    def multiplier(self, k: Index = i) -> Entry:
        return entry(f"{self.letter}_#1", k)

    @property
    def mu(self) -> Entry:
        return entry(self._shaped(r"\mu(#1)", r"\mu"), *self.context)

    # The primal problem, at the unknown distribution or at the model.

    def mean(self, p: Entry | Named) -> Named:
        return Named(f"E_{{{_name(p)}}}[f_#1]", (i,), self.expected(p, self.feature()))

    def log_ratio(self, p: Term) -> Term:
        return Log(p / self.base if self.prior else p)

    def information(self, p: Entry | Named) -> Named:
        """The entropy, or with a prior the relative entropy."""
        total = self.expected(p, self.log_ratio(p))
        if self.prior:
            return Named(f"D({_name(p)})", (), total)
        return Named(f"H({_name(p)})", (), -total)

    def objective(self, p: Entry | Named, slack: Term) -> Term:
        cost = self.information(p) if self.prior else -self.information(p)
        return cost + self.stiffness / 2 * Sum(i, slack**2) if self.gaussian else cost

    def residual(self, p: Entry | Named, slack: Term) -> Term:
        return plus((self.target, -self.mean(p), -slack if self.gaussian else ZERO))

    def lagrangian(self, p: Entry | Named, slack: Entry | Named) -> Named:
        arguments = [_name(p), *[_name(slack)] * self.gaussian, self.letter, r"\mu"]
        value = (
            self.objective(p, slack)
            + self.over_contexts(self.mu * (1 - Sum(y, p)))
            + Sum(i, self.multiplier() * self.residual(p, slack))
        )
        return Named(f"L({','.join(arguments)})", (), value)

    # The exponential family and the dual.

    @property
    def score(self) -> Term:
        return Sum(i, self.multiplier() * self.feature())

    def partition_at(self, name: str, score: Term) -> Named:
        template = f"Z_{{{name}}}" + "(#1)" * self.conditional
        return Named(template, self.context, Sum(y, times((self.base, Exp(score)))))

    @cached_property
    def partition(self) -> Named:
        return self.partition_at(self.letter, self.score)

    @cached_property
    def model(self) -> Named:
        template = self._shaped(r"P_{\lambda}(#2|#1)", r"P_{\lambda}(#1)")
        return Named(template, self.cell, times((self.base, Exp(self.score))) / self.partition)

    @property
    def best_slack(self) -> Named:
        return Named(r"\hat{r}_#1", (i,), self.multiplier() / self.stiffness)

    @property
    def penalty(self) -> Term:
        """What the Gaussian prior adds to the dual."""
        squares = Sum(i, self.multiplier() ** 2)
        return -(1 / (2 * self.stiffness) * squares) if self.gaussian else ZERO

    def dual_at(self, name: str, multiplier: Term, partition: Term) -> Named:
        free_energy = self.over_contexts(self.weighted(Log(partition)))
        value = plus((Sum(i, multiplier * self.target), -free_energy, self.penalty))
        return Named(rf"\Psi({name})", (), value)

    @cached_property
    def dual(self) -> Named:
        return self.dual_at(self.letter, self.multiplier(), self.partition)

    @property
    def likelihood(self) -> Named:
        return Named(rf"\ell({self.letter})", (), self.over_cells(self.empirical * Log(self.model)))


def _name(array: Entry | Named) -> str:
    """`P` for `P(y|x)`, `r` for `r_i`."""
    template = array.template if isinstance(array, Named) else array.symbol.template
    return template.split("(")[0].removesuffix("_#1")
