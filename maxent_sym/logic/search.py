"""The search for a certificate: subtract lemmas until what is left has an evident sign."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain, count

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import UndefinedError
from maxent_sym.logic.candidates import Guesser, multiples
from maxent_sym.logic.forms import Leaf, Polynomial, Rational, Total, atoms_in, combination
from maxent_sym.logic.lemmas import Certificate, Lemma, at_least_one, exceeds_its_terms
from maxent_sym.logic.signs import NONNEGATIVE, ZERO, Signs, of_number, of_product, of_sum
from maxent_sym.logic.terms import Sort
from maxent_sym.logic.theory import Premise

MOST_GOALS = 24


def find_certificate(
    goal: Polynomial, wanted: Signs, premises: Sequence[Premise], algebra: Algebra
) -> Certificate | None:
    """Best first, for a goal that is to be zero, non-negative or positive."""
    order, seen = count(), {frozenset(goal.items())}
    queue: list[tuple[int, int, Polynomial, Signs, Certificate]] = [(0, 0, goal, ZERO, ())]
    for _ in range(MOST_GOALS):
        if not queue:
            break
        *_, goal, so_far, certificate = heappop(queue)
        for scale, lemma, rest, signs in _moves(goal, wanted, premises, algebra):
            if (key := frozenset(rest.items())) in seen:
                continue
            seen.add(key)
            longer, signs = (*certificate, (scale, lemma)), of_sum(so_far, signs)
            if of_sum(signs, algebra.signs.of(rest)) <= wanted:
                return longer
            distance = _distance(rest, wanted, algebra) + 2 * len(longer)
            heappush(queue, (distance, next(order), rest, signs, longer))
    return None


def _distance(goal: Polynomial, wanted: Signs, algebra: Algebra) -> int:
    """Terms of the wrong sign count most, and among them the complicated ones."""
    wrong = [m for m, c in goal.items() if not algebra.signs.termwise({m: c}) <= wanted]
    return len(goal) + sum(2 + m.shape.count("L(") * 3 + m.shape.count("E(") for m in wrong)


def _moves(
    goal: Polynomial, wanted: Signs, premises: Sequence[Premise], algebra: Algebra
) -> Iterator[tuple[Rational, Lemma, Polynomial, Signs]]:
    """Each lemma, scaled to cancel a term of the goal."""
    allowed = ZERO if wanted == ZERO else NONNEGATIVE
    lemmas = multiples(goal, premises)
    if wanted != ZERO:
        lemmas = chain(lemmas, Guesser(goal, algebra).lemmas(), _evident(goal, algebra))
    for lemma in lemmas:
        algebra.budget.spend(5)
        try:
            value, signs = lemma.bound(algebra) or ({}, ZERO)
        except UndefinedError:
            continue
        for scale in dict.fromkeys(Fraction(goal[m]) / c for m, c in value.items() if m in goal):
            if (scaled_signs := of_product(of_number(scale), signs)) <= allowed:
                yield scale, lemma, combination([(goal, 1), (value, -scale)]), scaled_signs


def _evident(goal: Polynomial, algebra: Algebra) -> Iterator[Lemma]:
    atoms = list(atoms_in([*goal, *(rewrite.pattern for rewrite in algebra.rewrites)]))
    sums = [exceeds_its_terms(atom, algebra) for atom in atoms if isinstance(atom, Total)]
    sizes = [
        at_least_one(a.head) for a in atoms if isinstance(a, Leaf) and isinstance(a.head, Sort)
    ]
    yield from multiples(goal, [premise for premise in sums + sizes if premise])
