"""Proving a claim from facts, with as few of them as will do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.factoring import factored
from maxent_sym.logic.forms import Logarithm, Polynomial, constant, minus, scaled
from maxent_sym.logic.isolation import essence
from maxent_sym.logic.lemmas import certified_signs
from maxent_sym.logic.normal import normal_form, rigid
from maxent_sym.logic.relevance import connected, is_plain, vocabulary
from maxent_sym.logic.renaming import reindex
from maxent_sym.logic.search import find_certificate
from maxent_sym.logic.signs import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, Sources, of_product
from maxent_sym.logic.terms import ALLOWED, Fact, Index, Relation
from maxent_sym.logic.theory import Premise, Solving, Theory, theory_at, theory_of
from maxent_sym.logic.unrolling import cases, members, unrolled_facts

STEPS = 40_000
SEARCH_STEPS = 12_000


class Effort(Enum):
    REWRITE = auto()
    SEARCH = auto()
    SEARCH_THE_INTERIOR = auto()  # assumes, and says so, that no logarithm is taken at 0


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
    exhausted = False
    for stage, effort in _stages(claim, facts):
        try:
            found = _within(claim, theory_of(stage), effort)
        except ExhaustedError:
            exhausted = True
            continue
        if found is not None:
            return _pruned(claim, stage, found) if effort is Effort.REWRITE else found
    if exhausted:
        raise ExhaustedError
    return _at_its_own_indices(claim, facts)


def _stages(claim: Relation, facts: tuple[Fact, ...]) -> Iterator[tuple[tuple[Fact, ...], Effort]]:
    """Signs alone, then normalisations and the like, then everything."""
    algebraic = tuple(f for f in facts if vocabulary(f.relation.difference).is_algebraic)
    plain = tuple(filter(is_plain, algebraic))
    bounds = tuple(fact for fact in plain if fact.relation.sign != "=")
    for stage in dict.fromkeys([bounds, plain, algebraic, facts]):
        yield stage, Effort.REWRITE
    # A search is long when it fails, and seldom succeeds without the normalisations.
    for stage in dict.fromkeys([plain, algebraic, facts]):
        yield stage, Effort.SEARCH
    term = claim.difference
    if claim.sign in ("≤", "≥") and conditions(term, interior=True) != conditions(term):
        yield facts, Effort.SEARCH_THE_INTERIOR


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
    own = {index.sort: index for index in fixed}
    origins = {_moved(fact, {i: replace(i) for i in fixed}): fact for fact in facts}
    for fact in facts:
        free = fact.relation.difference.free
        if fact.relation.sign == "=" and free and all(index.sort in own for index in free):
            origins[_moved(fact, {index: own[index.sort] for index in free})] = fact
    found = _within(claim, theory_at(list(origins), domain, fixed, Solving.SOUNDLY))
    return found and frozenset(origins[s] if isinstance(s, Fact) else s for s in found)


def _moved(fact: Fact, to: Mapping[Index, Index]) -> Fact:
    left, right = reindex(fact.relation.left, to), reindex(fact.relation.right, to)
    return replace(fact, relation=Relation(left, fact.relation.sign, right))


def _within(claim: Relation, theory: Theory, effort: Effort = Effort.REWRITE) -> Sources | None:
    wanted, searching = ALLOWED[claim.sign], effort is not Effort.REWRITE
    premises = [p for p in theory.premises if wanted != ZERO or p.signs == ZERO]
    if searching and wanted == ZERO and not premises:
        return None
    algebra, fixed = theory.algebra(Budget(STEPS)), rigid(claim.difference)
    for condition in conditions(claim.difference, interior=effort is Effort.SEARCH_THE_INTERIOR):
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
