"""Guesses at the lemmas that a goal needs. Nothing here is trusted: a bad guess proves nothing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.binding import (
    Powers,
    opened,
    renamed_powers,
    split,
)
from maxent_sym.logic.factoring import Factored, factored
from maxent_sym.logic.forms import (
    Atom,
    Bracket,
    Exponential,
    Leaf,
    Logarithm,
    Monomial,
    Polynomial,
    Rational,
    Total,
    Variable,
    added,
    atoms_in,
    combination,
    constant,
    free_in,
    merged,
    scaled,
)
from maxent_sym.logic.lemmas import Lemma, Square, Tangent
from maxent_sym.logic.signs import NONNEGATIVE, POSITIVE
from maxent_sym.logic.summands import Summand, alignments, gathered, subsets


class Guesser:
    def __init__(self, goal: Polynomial, algebra: Algebra) -> None:
        self.goal, self.algebra = goal, algebra
        self.summands = [(Summand.of(m.powers), c) for m, c in sorted(goal.items())]
        self.atoms = list(atoms_in(goal))
        self._bodies: dict[tuple[Variable, ...], Polynomial] = {}

    def lemmas(self) -> Iterator[Lemma]:
        for summand, c in self.summands:
            for atom, k in summand.powers.items():
                if isinstance(atom, Logarithm) and k == 1:
                    weight = Summand(summand.over, merged(summand.powers, {atom: -1}))
                    yield from self._gibbs(weight, atom)
                    if isinstance(atom.argument, Total) and c > 0:
                        yield from self._jensen_for_log(weight, atom.argument)
                    elif isinstance(atom.argument, Total):
                        yield from self._entropy_bounds(weight, atom.argument)
        for summand, c in self.summands:
            if c > 0:
                yield from self._jensen_for_exp(summand)
                yield from self._squares(summand, c)
            else:
                yield from self._tangents_at(summand, -c)
        yield from self._regrouped()

    def _cofactor(self, weight: Summand) -> Polynomial:
        """The h for which Σ weight · h is as much of the goal as it can be."""
        bound_part, closed = split(weight.powers, weight.over)
        parts = []
        for monomial, c in self.goal.items():
            other = Summand.of(monomial.powers, weight.over)
            for back in alignments(weight.over, other.over):
                powers = renamed_powers(other.powers, back)
                rest = merged(powers, weight.powers, -1)
                within = all(powers.get(a, 0) / Fraction(k) >= 1 for a, k in bound_part.items())
                if within and self.algebra.signs.is_defined({a: rest.get(a, 1) for a in closed}):
                    inner = [variable for variable in other.over if variable not in back]
                    parts.append((self.algebra.sum(inner, self.algebra.monomial(rest)), c))
                    break
        return combination(parts)

    def _under(self, over: Sequence[Variable]) -> Polynomial:
        """What stands under a sum over those variables."""
        if tuple(over) not in self._bodies:
            self._bodies[tuple(over)] = self._cofactor(Summand(list(over), {}))
        return self._bodies[tuple(over)]

    def _gibbs(self, start: Summand, logarithm: Logarithm) -> Iterator[Lemma]:
        """Read Σ w h as -Σ w log t, for the weight w that stands before one logarithm."""
        h = self._cofactor(start)
        size = abs(Fraction(h.get(Monomial({logarithm: 1}), 1)))
        for ratio in self._ratios(scaled(h, -1 / size)):
            yield from self._normalised(start.over, Factored(1, start.powers), ratio)
        if any(isinstance(atom, Bracket) for atom in self.atoms):
            yield from self._gibbs_by_slope(start.over, logarithm)

    def _gibbs_by_slope(self, over: list[Variable], logarithm: Logarithm) -> Iterator[Lemma]:
        """The same for a weight such as 1 - p, which the normal form has multiplied out."""
        slopes: dict[Atom, dict[Monomial, Rational]] = {}
        for m, c in self._under(over).items():
            for atom in [a for a, k in m.powers.items() if isinstance(a, Logarithm) and k == 1]:
                slopes.setdefault(atom, {})[Monomial(merged(m.powers, {atom: -1}))] = c
        if logarithm in slopes:
            whole, ratio = factored(slopes[logarithm]), Factored()
            sign = (
                1
                if self.algebra.signs.of_factored(Factored(1, whole.powers)) <= NONNEGATIVE
                else -1
            )
            weight = Factored(sign * abs(Fraction(whole.coefficient)), whole.powers)
            for other, slope in slopes.items():
                if not (share := factored(slope) / weight).powers:
                    ratio *= self._exp_of(other, -share.coefficient)
            yield from self._normalised(over, weight, ratio)
            for other in slopes:
                if other != logarithm:
                    yield Tangent(over, weight, ratio * self._exp_of(other, -1))

    def _regrouped(self) -> Iterator[Lemma]:
        """What stands under a sum may have an evident sign once it is factored."""
        for over in dict.fromkeys(s for summand, _ in self.summands for s in subsets(summand.over)):
            if len(body := self._under(over)) > 1:
                yield Square(over, factored(body), constant(1))

    def _ratios(self, exponent: Polynomial) -> Iterator[Factored]:
        """exp of the logarithms alone, and exp of all of it."""
        logs = {
            m: c
            for m, c in exponent.items()
            if [(type(a), k) for a, k in m.powers.items()] == [(Logarithm, 1)]
        }
        ratio = Factored()
        for monomial, c in logs.items():
            [logarithm] = monomial.powers
            ratio *= self._exp_of(logarithm, c)
        yield ratio
        rest = {m: c for m, c in exponent.items() if m and m not in logs}
        if rest:
            yield ratio * Factored(1, {Exponential(m): c for m, c in rest.items()})

    def _exp_of(self, logarithm: Atom, k: Rational) -> Factored:
        if not isinstance(logarithm, Logarithm) or k.denominator > 1:
            return Factored(1, {Exponential(Monomial({logarithm: 1})): k})
        base = logarithm.argument
        if isinstance(base, Leaf) and isinstance(base.head, int):
            return factored(self.algebra.power(self.algebra.leaf(base.head), int(k)))
        flipped = k % 2 and not self.algebra.signs.of_atom(base) <= NONNEGATIVE
        return Factored(-1 if flipped else 1, {base: k})

    def _normalised(self, over: list[Variable], weight: Factored, t: Factored) -> Iterator[Lemma]:
        """The tangent at 1, at the mean of t over some of the variables, or at a constant."""
        yield Tangent(over, weight, t)
        for inner in subsets(over):
            above, below = self._total(inner, weight), self._total(inner, weight * t)
            if below.coefficient:
                yield Tangent(over, weight, t * above / below)
        for atom in {a: None for m in self.goal for a in m.powers if isinstance(a, Logarithm)}:
            if isinstance(atom.argument, Leaf) and not atom.argument.points:
                yield Tangent(over, weight, t * self._exp_of(atom, -1))

    def _total(self, over: Sequence[Variable], product: Factored) -> Factored:
        """The sum, without the factors that it does not bind, which may be zero."""
        inner = Factored(1, split(product.powers, over)[0])
        outside = product / inner
        return outside * factored(self.algebra.sum(over, self.algebra.expanded(inner)))

    def _jensen_for_log(self, weight: Summand, total: Total) -> Iterator[Lemma]:
        """log Σ b ≥ Σ q log(b / q), for a distribution q that is part of b or is at hand."""
        inner, body = opened(total, weight.over)
        parts: list[Powers] = [{a: body[a] for a in chosen} for chosen in subsets(list(body), 0)]
        for q in parts + list(self._bodies_over(inner, [*weight.over, *sorted(total.free)])):
            if (mass := self._total(inner, Factored(1, q))).coefficient:
                share = Factored(1, q) / mass
                ratio = Factored(1, merged(body, {total: -1})) / share
                yield Tangent(weight.over + inner, Factored(1, weight.powers) * share, ratio)

    def _entropy_bounds(self, weight: Summand, total: Total) -> Iterator[Lemma]:
        """Compare the distribution that a partition sum normalises with the uniform one."""
        inner, body = opened(total, weight.over)
        share = Factored(1, merged(body, {total: -1}))
        ratio = Factored() / share / self._total(inner, Factored())
        yield Tangent(weight.over + inner, Factored(1, weight.powers) * share, ratio)

    def _bodies_over(self, inner: list[Variable], outer: list[Variable]) -> Iterator[Powers]:
        patterns = [rewrite.pattern for rewrite in self.algebra.rewrites]
        for total in atoms_in([*self.goal, *patterns]):
            if isinstance(total, Total) and len(total.variables) == len(inner):
                loose = sorted(variable for variable in total.free if not variable.rigid)
                there = next(alignments(loose, list(dict.fromkeys(outer))), None)
                here = next(alignments(list(total.variables), inner), None)
                if there is not None and here is not None:
                    to = {old: new for new, old in {**there, **here}.items()}
                    body = renamed_powers(total.body.powers, to)
                    if self.algebra.signs.of_factored(Factored(1, body)) <= NONNEGATIVE:
                        yield body

    def _jensen_for_exp(self, summand: Summand) -> Iterator[Lemma]:
        """w t ≥ w (1 + log t), and Σ w t ≥ Σw · exp(the mean of log t)."""
        algebra, powers = self.algebra, summand.powers
        positive = [a for a in powers if a.heads and algebra.signs.of_atom(a) == POSITIVE]
        positive.sort(key=lambda atom: not isinstance(atom, Exponential))
        if not any(isinstance(a, Exponential | Logarithm) for a in self.atoms):
            return
        for chosen in subsets(positive[:4]):
            t = Factored(1, {atom: powers[atom] for atom in chosen})
            weight = Factored(1, powers) / t
            yield Tangent(summand.over, weight, t)
            for inner in subsets([v for v in summand.over if v in free_in(chosen)]):
                if mean := self._mean(inner, weight, algebra.log_of_factors(t)):
                    centre = factored(algebra.exp(mean))
                    yield Tangent(summand.over, weight * centre, t / centre)

    def _mean(self, over: Sequence[Variable], weight: Factored, u: Polynomial) -> Polynomial:
        algebra = self.algebra
        inner = algebra.monomial(split(weight.powers, over)[0])
        if not (mass := algebra.sum(over, inner)):
            return {}
        return algebra.times(algebra.sum(over, algebra.times(inner, u)), algebra.power(mass, -1))

    def _tangents_at(self, summand: Summand, size: Rational) -> Iterator[Lemma]:
        """Read -w + w t as the start of a tangent."""
        if any(isinstance(atom, Exponential) for atom in summand.powers):
            weight, slopes = Factored(1, summand.powers), dict[Monomial, dict[Monomial, Rational]]()
            for monomial, c in self._cofactor(summand).items():
                t = Monomial(
                    {a: k for a, k in monomial.powers.items() if isinstance(a, Exponential)}
                )
                slopes.setdefault(t, {})[Monomial(merged(monomial.powers, t.powers, -1))] = c
                if monomial and c > 0:
                    yield Tangent(
                        summand.over, weight, Factored(Fraction(c) / size, monomial.powers)
                    )
            for t, slope in slopes.items():
                if t:
                    yield Tangent(summand.over, weight * factored(slope), Factored(1, t.powers))

    def _squares(self, summand: Summand, c: Rational) -> Iterator[Lemma]:
        """Read w u² as the start of a variance, or of a square to be completed."""
        for over in subsets(summand.over, 0):
            powers = gathered(summand, over)
            doubled = [a for a, k in powers.items() if k >= 2]
            for chosen in subsets(doubled[:3]):
                root = {atom: powers[atom] // 2 for atom in chosen}
                u, weight = self.algebra.monomial(root), Factored(1, merged(powers, root, -2))
                for inner in subsets(over):
                    mean = self._mean(inner, weight, u)
                    yield Square(over, weight, added(u, scaled(mean, -1)))
                h = self._cofactor(Summand(list(over), weight.powers))
                linear = {
                    Monomial(merged(m.powers, root, -1)): b
                    for m, b in h.items()
                    if all(m.powers.get(a) == k for a, k in root.items())
                }
                yield Square(over, weight, added(u, scaled(linear, 1 / Fraction(2 * c))))
