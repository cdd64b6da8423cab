"""Guesses at the lemmas that a goal needs. Nothing here is trusted: a bad guess proves nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, islice
from typing import TypeVar

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.binding import (
    Powers,
    Renaming,
    bound,
    components,
    flattened,
    matches,
    opened,
    renamed_powers,
    split,
)
from maxent_sym.logic.factoring import Factored, factored
from maxent_sym.logic.forms import (
    Atom,
    Exponential,
    Leaf,
    Logarithm,
    Monomial,
    Place,
    Polynomial,
    Rational,
    Total,
    Variable,
    added,
    atoms_in,
    combination,
    free_in,
    merged,
    scaled,
)
from maxent_sym.logic.lemmas import Lemma, Multiple, Square, Tangent
from maxent_sym.logic.signs import NONNEGATIVE, POSITIVE
from maxent_sym.logic.theory import Premise

Item = TypeVar("Item")
MOST_SUBSETS = 32


@dataclass(frozen=True)
class Summand:
    """A monomial with all its sums pulled to the front."""

    over: list[Variable]
    powers: Powers

    @staticmethod
    def of(powers: Powers, taken: Sequence[Place] = ()) -> "Summand":
        return Summand(*flattened([], powers, powers, taken))


def subsets(items: Sequence[Item], smallest: int = 1) -> Iterator[tuple[Item, ...]]:
    sizes = range(smallest, len(items) + 1)
    return islice(chain.from_iterable(combinations(items, k) for k in sizes), MOST_SUBSETS)


def embeddings(small: Powers, big: Powers, to: Renaming | None = None) -> Iterator[Renaming]:
    """The renamings under which each power in `small` is part of one in `big`."""
    if not small:
        yield to or {}
        return
    (pattern, k), *rest = small.items()
    for atom, n in big.items():
        if n * k > 0 and abs(n) >= abs(k):
            for extended in matches(pattern, atom, to):
                yield from embeddings(dict(rest), merged(big, {atom: -k}), extended)


def divisions(summand: Summand, divisor: Monomial) -> Iterator[tuple[Summand, Renaming]]:
    """What is left of the summand when an instance of the divisor, sums and all, is taken out."""
    pattern = Summand.of(divisor.powers)
    for to in embeddings(pattern.powers, summand.powers):
        rest = merged(summand.powers, renamed_powers(pattern.powers, to), -1)
        gone = {to.get(variable) for variable in pattern.over}
        at = {variable: place for variable, place in to.items() if variable not in pattern.over}
        intact = len(gone) == len(pattern.over) and gone <= set(summand.over)
        if intact and gone.isdisjoint(free_in([*rest, *at.values()])):
            yield Summand([v for v in summand.over if v not in gone], rest), at


def multiples(goal: Polynomial, premises: Sequence[Premise]) -> Iterator[Lemma]:
    for monomial in goal:
        summand = Summand.of(monomial.powers)
        for premise in premises:
            for term in premise.value:
                if term.heads <= monomial.heads and (term or not free_in(premise.value)):
                    for rest, at in islice(divisions(summand, term), 4):
                        for everywhere in _completed(at, premise, [*rest.over, *free_in(goal)]):
                            yield Multiple(rest.over, Factored(1, rest.powers), premise, everywhere)


def _completed(at: Renaming, premise: Premise, places: list[Variable]) -> Iterator[Renaming]:
    missing = sorted(v for v in free_in(premise.value) if not v.rigid and v not in at)
    if not missing:
        yield at
        return
    for place in sorted(places):
        if place.sort == missing[0].sort:
            yield from _completed({**at, missing[0]: place}, premise, places)


class Guesser:
    def __init__(self, goal: Polynomial, algebra: Algebra) -> None:
        self.goal, self.algebra = goal, algebra
        self.summands = [(Summand.of(m.powers), c) for m, c in sorted(goal.items())]

    def lemmas(self) -> Iterator[Lemma]:
        for summand, c in self.summands:
            for atom, k in summand.powers.items():
                if isinstance(atom, Logarithm) and k == 1:
                    weight = Summand(summand.over, merged(summand.powers, {atom: -1}))
                    yield from self._gibbs(weight, atom)
                    if isinstance(atom.argument, Total) and c > 0:
                        yield from self._jensen_for_log(weight, atom.argument)
        for summand, c in self.summands:
            if c > 0:
                yield from self._jensen_for_exp(summand)
                yield from self._squares(summand, c)
            else:
                yield from self._tangents_at(summand, -c)

    def _cofactor(self, weight: Summand) -> Polynomial:
        """The h for which Σ weight · h is as much of the goal as it can be."""
        bound_part, closed = split(weight.powers, weight.over)
        parts = []
        for monomial, c in self.goal.items():
            other = Summand.of(monomial.powers, weight.over)
            for back in _alignments(weight.over, other.over):
                powers = renamed_powers(other.powers, back)
                rest = merged(powers, weight.powers, -1)
                within = all(powers.get(a, 0) / Fraction(k) >= 1 for a, k in bound_part.items())
                if within and self.algebra.signs.is_defined({a: rest.get(a, 1) for a in closed}):
                    inner = [variable for variable in other.over if variable not in back]
                    parts.append((self.algebra.sum(inner, self.algebra.monomial(rest)), c))
                    break
        return combination(parts)

    def _gibbs(self, start: Summand, logarithm: Logarithm) -> Iterator[Lemma]:
        """Read Σ w h as -Σ w log t, for the weight w that stands before one logarithm."""
        cofactor = self._cofactor(start)
        slope = {
            Monomial(merged(m.powers, {logarithm: -1})): c
            for m, c in self._cofactor(Summand(start.over, {})).items()
            if m.powers.get(logarithm) == 1
        }
        weights = [
            (Factored(abs(cofactor.get(Monomial({logarithm: 1}), 1)), start.powers), cofactor)
        ]
        if len(slope) > 1:
            whole = factored(slope)
            whole *= Factored(1 if self.algebra.signs.of_factored(whole) <= NONNEGATIVE else -1)
            body = self._cofactor(Summand(start.over, {}))
            inverse = self.algebra.expanded(Factored(abs(whole.coefficient)) / whole)
            weights.append((whole, self.algebra.times(body, inverse)))
        for weight, h in weights:
            exponent = scaled(h, -1 / abs(Fraction(weight.coefficient)))
            for ratio in self._ratios(exponent):
                yield from self._normalised(start.over, weight, ratio)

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

    def _bodies_over(self, inner: list[Variable], outer: list[Variable]) -> Iterator[Powers]:
        patterns = [rewrite.pattern for rewrite in self.algebra.rewrites]
        for total in atoms_in([*self.goal, *patterns]):
            if isinstance(total, Total) and len(total.variables) == len(inner):
                loose = sorted(variable for variable in total.free if not variable.rigid)
                there = next(_alignments(loose, list(dict.fromkeys(outer))), None)
                here = next(_alignments(list(total.variables), inner), None)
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
        if not any(isinstance(a, Exponential | Logarithm) for a in atoms_in(self.goal)):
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
            for monomial, c in self._cofactor(summand).items():
                if monomial and c > 0:
                    ratio = Factored(Fraction(c) / size, monomial.powers)
                    yield Tangent(summand.over, Factored(1, summand.powers), ratio)

    def _squares(self, summand: Summand, c: Rational) -> Iterator[Lemma]:
        """Read w u² as the start of a variance, or of a square to be completed."""
        for over in subsets(summand.over, 0):
            powers = _gathered(summand, over)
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


def _alignments(wanted: Sequence[Variable], offered: Sequence[Variable]) -> Iterator[Renaming]:
    """The ways to rename some of the offered variables into all the wanted ones."""
    if not wanted:
        yield {}
        return
    for variable in offered:
        if variable.sort == wanted[0].sort:
            for rest in _alignments(wanted[1:], [v for v in offered if v != variable]):
                yield {variable: wanted[0], **rest}


def _gathered(summand: Summand, kept: Sequence[Variable]) -> Powers:
    """The summand with every other variable summed out, so that equal sums show as a power."""
    others = [variable for variable in summand.over if variable not in kept]
    inner, powers = split(summand.powers, others)
    for group in components(others, inner):
        powers = merged(powers, {bound(Total, group, split(inner, group)[0]): 1})
    return powers
