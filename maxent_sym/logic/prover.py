"""Proving a claim from facts, with as few of them as will do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.factoring import factored
from maxent_sym.logic.forms import Logarithm, Polynomial, constant, minus, scaled
from maxent_sym.logic.isolation import essence
from maxent_sym.logic.lemmas import certified_signs
from maxent_sym.logic.normal import in_order, normal_form, rigid
from maxent_sym.logic.relevance import connected, vocabulary
from maxent_sym.logic.renaming import reindex
from maxent_sym.logic.search import find_certificate
from maxent_sym.logic.signs import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, Sources, of_product
from maxent_sym.logic.terms import ALLOWED, Fact, Relation
from maxent_sym.logic.theory import Premise, Solving, Theory, theory_at, theory_of
from maxent_sym.logic.unrolling import cases, members, unrolled_facts

STEPS = 40_000
SEARCH_STEPS = 12_000


def grounds(claim: Relation, facts: tuple[Fact, ...]) -> Sources | None:
    """The facts and domain conditions from which the claim follows, if it is found to.

    Whether those can hold together is not settled here.
    """
    found = _by_stages(claim, facts)
    said = [vocabulary(r.difference) for r in (claim, *(fact.relation for fact in facts))]
    if found is None and any(members(sort) for words in said for sort in words.sorts):
        found = _case_by_case(claim, facts)
    return found


def _case_by_case(claim: Relation, facts: Sequence[Fact]) -> Sources | None:
    origins = unrolled_facts(facts)
    used: set[Fact | Relation] = set()
    for case in cases(claim):
        if (found := _by_stages(case, connected(case, list(origins)))) is None:
            return None
        used |= {origins[source] if isinstance(source, Fact) else source for source in found}
    return frozenset(used)


def _by_stages(claim: Relation, facts: tuple[Fact, ...]) -> Sources | None:
    """Signs alone, then normalisations and the like, then everything."""
    algebraic = tuple(f for f in facts if vocabulary(f.relation.difference).is_algebraic)
    bounds = tuple(fact for fact in algebraic if fact.relation.sign != "=")
    stages = list(dict.fromkeys([bounds, algebraic, facts]))
    exhausted = False
    for searching in (False, True):
        # A search for an inequality is long when it fails, and seldom does without the equations.
        for stage in stages[searching and len(stages) > 1 and stages[1] == algebraic :]:
            try:
                found = _within(claim, theory_of(stage), searching=searching)
            except ExhaustedError:
                exhausted = True
                continue
            if found is not None:
                return found if searching else _pruned(claim, stage, found)
    if exhausted:
        raise ExhaustedError
    return _at_its_own_indices(claim, facts)


def _pruned(claim: Relation, facts: tuple[Fact, ...], used: Sources) -> Sources:
    """An equation may have rewritten both sides alike, and so not be needed."""
    equations = [fact for fact in facts if fact in used and fact.relation.sign == "="]
    for spare in reversed(equations if len(equations) > 1 else []):
        fewer = tuple(f for f in facts if f in used and f is not spare)
        with suppress(ExhaustedError, UndefinedError):
            if spare in used and (found := _within(claim, theory_of(fewer))) is not None:
                used = found if found <= used else used
    return used


def _at_its_own_indices(claim: Relation, facts: Sequence[Fact]) -> Sources | None:
    """Solve the equations again, now dividing by what the claim itself divides by."""
    domain, fixed = conditions(claim.difference), rigid(claim.difference)
    if not domain or all(fact.relation.sign != "=" for fact in facts):
        return None
    origins = {fact: fact for fact in facts}
    for fact in facts:
        if fact.relation.sign == "=":
            loose = in_order(fact.relation.difference)
            to = {i: own for i in loose for own in fixed if own.sort == i.sort}
            left, right = reindex(fact.relation.left, to), reindex(fact.relation.right, to)
            origins[replace(fact, relation=Relation(left, "=", right))] = fact
    # A fact that shares an index with the claim is read at that index, so the general one is kept
    # only where it is about other index objects.
    apart = {_apart(fact, claim): origin for fact, origin in origins.items() if fact is origin}
    here = {fact: origin for fact, origin in origins.items() if fact.relation.sign == "="}
    every = apart | {f: o for f, o in here.items() if not f.relation.difference.free - set(fixed)}
    found = _within(claim, theory_at(list(every), domain, fixed, Solving.SOUNDLY))
    return found and frozenset(every[s] if isinstance(s, Fact) else s for s in found)


def _apart(fact: Fact, claim: Relation) -> Fact:
    """The fact over indices of its own."""
    to = {index: replace(index) for index in claim.difference.free}
    left, right = reindex(fact.relation.left, to), reindex(fact.relation.right, to)
    return replace(fact, relation=Relation(left, fact.relation.sign, right))


def _within(claim: Relation, theory: Theory, *, searching: bool = False) -> Sources | None:
    wanted = ALLOWED[claim.sign]
    premises = [p for p in theory.premises if wanted != ZERO or p.signs == ZERO]
    if searching and wanted == ZERO and not premises:
        return None
    algebra, fixed = theory.algebra(Budget(STEPS)), rigid(claim.difference)
    for condition in conditions(claim.difference):
        value, signs = normal_form(condition.difference, algebra, fixed), ALLOWED[condition.sign]
        if not algebra.signs.of(value) <= signs:
            algebra.signs.learn(value, signs, frozenset({condition}))
            algebra.signs.used.add(condition)
            premises += [Premise(value, signs, frozenset({condition}))] * (wanted != ZERO)
    goal = normal_form(claim.difference, algebra, fixed)
    if wanted == ZERO:
        holds = not factored(goal).coefficient or _vanishes(goal, algebra)
    else:
        holds = algebra.signs.of(goal) <= wanted
    if holds or (searching and _certified(goal, wanted, premises, algebra)):
        return frozenset(algebra.signs.used)
    return None


def _vanishes(goal: Polynomial, algebra: Algebra) -> bool:
    """Over one denominator, roots and deltas may meet and simplify."""
    return not essence(goal, algebra.fork()) and not essence(goal, algebra)


def _certified(goal: Polynomial, wanted: Signs, premises: list[Premise], algebra: Algebra) -> bool:
    for start, signs in _restatements(goal, wanted, algebra):
        with suppress(ExhaustedError):
            found = find_certificate(start, signs, premises, algebra.fork(Budget(SEARCH_STEPS)))
            shown = None if found is None else certified_signs(start, found, algebra)
            if shown is not None and shown <= signs:
                return True
    return False


def _restatements(
    goal: Polynomial, wanted: Signs, algebra: Algebra
) -> Iterator[tuple[Polynomial, Signs]]:
    """Goals that are to be zero, non-negative or positive, each of which is enough."""
    if wanted == ZERO:
        yield goal, ZERO
        if (core := essence(goal, algebra)) != goal:
            yield core, ZERO
        if any(isinstance(atom, Logarithm) for monomial in goal for atom in monomial.powers):
            yield essence(minus(algebra.exp(goal), constant(1)), algebra), ZERO
    elif wanted == NONZERO:
        yield goal, POSITIVE
        yield scaled(goal, -1), POSITIVE
    else:
        yield (goal, wanted) if 1 in wanted else (scaled(goal, -1), of_product(wanted, NEGATIVE))
