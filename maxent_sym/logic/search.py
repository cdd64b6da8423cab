"""The search for a certificate: lemmas that, taken from the goal, leave an evident sign.

Lemmas are guessed from the goal, then from what is left of it after the most promising one, and
so on. After each round a linear programme looks for a combination of all those guessed so far.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import UndefinedError
from maxent_sym.logic.candidates import Guesser
from maxent_sym.logic.forms import (
    Leaf,
    Monomial,
    Polynomial,
    Rational,
    Total,
    atoms_in,
    combination,
    scaled,
)
from maxent_sym.logic.lemmas import (
    Certificate,
    Lemma,
    at_least_one,
    certified_signs,
    exceeds_its_terms,
)
from maxent_sym.logic.signs import NONNEGATIVE, ZERO, Signs, of_number, of_product, of_sum
from maxent_sym.logic.simplex import mixture
from maxent_sym.logic.summands import multiples
from maxent_sym.logic.terms import Sort
from maxent_sym.logic.theory import Premise

MOST_ROUNDS = 16


@dataclass(frozen=True)
class _Move:
    """A lemma times a number that makes it non-negative."""

    scale: Rational
    lemma: Lemma
    value: Polynomial
    signs: Signs


def find_certificate(
    goal: Polynomial, wanted: Signs, premises: Sequence[Premise], algebra: Algebra
) -> Certificate | None:
    """For a goal that is to be zero, non-negative or positive."""
    if not goal:
        return ()
    allowed = ZERO if wanted == ZERO else NONNEGATIVE
    pool: dict[frozenset[tuple[Monomial, Rational]], _Move] = {}
    seen = {frozenset(goal.items())}
    queue: list[tuple[int, int, Polynomial, Signs, Certificate]] = [(0, 0, goal, ZERO, ())]
    for _ in range(MOST_ROUNDS):
        if not queue:
            break
        *_, left, so_far, steps = heappop(queue)
        for move in _moves(left, allowed, premises, algebra):
            pool.setdefault(_direction(move.value), move)
            rest = combination([(left, 1), (move.value, -1)])
            if (key := frozenset(rest.items())) not in seen:
                seen.add(key)
                longer, signs = (*steps, (move.scale, move.lemma)), of_sum(so_far, move.signs)
                if of_sum(signs, algebra.signs.of(rest)) <= wanted:
                    return longer
                distance = _distance(rest, allowed, algebra) + 2 * len(longer)
                heappush(queue, (distance, len(seen), rest, signs, longer))
        found = _combined(goal, list(pool.values()), allowed, algebra)
        if found and (shown := certified_signs(goal, found, algebra)) and shown <= wanted:
            return found
    return None


def _direction(value: Polynomial) -> frozenset[tuple[Monomial, Rational]]:
    return frozenset(scaled(value, 1 / abs(Fraction(value[min(value)]))).items())


def _distance(goal: Polynomial, allowed: Signs, algebra: Algebra) -> int:
    """Terms of the wrong sign count most, and among them the complicated ones."""
    wrong = [m for m, c in goal.items() if not algebra.signs.termwise({m: c}) <= allowed]
    return len(goal) + sum(2 + m.shape.count("L(") * 3 + m.shape.count("E(") for m in wrong)


def _moves(
    goal: Polynomial, allowed: Signs, premises: Sequence[Premise], algebra: Algebra
) -> Iterator[_Move]:
    """Each lemma, scaled to cancel a term of the goal."""
    lemmas = multiples(goal, premises)
    if allowed != ZERO:
        lemmas = chain(lemmas, Guesser(goal, algebra).lemmas(), _evident(goal, algebra))
    for lemma in lemmas:
        algebra.budget.spend(5)
        try:
            value, signs = lemma.bound(algebra) or ({}, ZERO)
        except UndefinedError:
            continue
        for scale in dict.fromkeys(Fraction(goal[m]) / c for m, c in value.items() if m in goal):
            if (scaled_signs := of_product(of_number(scale), signs)) <= allowed:
                algebra.budget.spend(len(goal) + len(value))
                yield _Move(scale, lemma, scaled(value, scale), scaled_signs)


def _evident(goal: Polynomial, algebra: Algebra) -> Iterator[Lemma]:
    atoms = list(atoms_in([*goal, *(rewrite.pattern for rewrite in algebra.rewrites)]))
    sums = [exceeds_its_terms(atom, algebra) for atom in atoms if isinstance(atom, Total)]
    heads = [atom.head for atom in atoms if isinstance(atom, Leaf)]
    sizes = [at_least_one(head) for head in heads if isinstance(head, Sort)]
    yield from multiples(goal, [premise for premise in sums + sizes if premise])


def _combined(
    goal: Polynomial, moves: list[_Move], allowed: Signs, algebra: Algebra
) -> Certificate | None:
    monomials = sorted({m for value in (goal, *(move.value for move in moves)) for m in value})
    algebra.budget.spend(len(monomials))
    evident: list[Polynomial] = [
        {m: c} for m in monomials for c in (1, -1) if algebra.signs.termwise({m: c}) <= allowed
    ]
    if not (moves := _cancellable(moves, [scaled(goal, -1), *evident])):
        return None
    weights = mixture(goal, [*(move.value for move in moves), *evident], algebra.budget) or {}
    return [(w * moves[k].scale, moves[k].lemma) for k, w in weights.items() if k < len(moves)]


def _cancellable(moves: list[_Move], others: Sequence[Polynomial]) -> list[_Move]:
    """A lemma is of no use if nothing could cancel one of its terms."""
    while True:
        values = (*others, *(move.value for move in moves))
        offered = {(m, c > 0) for value in values for m, c in value.items()}
        kept = [mv for mv in moves if all((m, c < 0) in offered for m, c in mv.value.items())]
        if len(kept) == len(moves):
            return kept
        moves = kept
