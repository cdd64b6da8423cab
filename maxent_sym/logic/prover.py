"""Proving a claim from facts, with as few of them as will do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.goal import Goal
from maxent_sym.logic.labels import by_labels
from maxent_sym.logic.normal import rigid
from maxent_sym.logic.relevance import connected, is_plain, vocabulary
from maxent_sym.logic.renaming import reindex
from maxent_sym.logic.search import find_certificate
from maxent_sym.logic.signs import Sources
from maxent_sym.logic.terms import Fact, Index, Relation
from maxent_sym.logic.theory import Solving, theory_at, theory_of
from maxent_sym.logic.unrolling import cases, members, unrolled_facts

STEPS = 120_000  # for a claim, its searches included
ATTEMPT_STEPS = 30_000
SEARCH_STEPS = 10_000
ALL_SEARCH_STEPS = 30_000

Facts = tuple[Fact, ...]


class Prover:
    """Finds what a claim follows from. Whether that can all hold at once is not settled here."""

    def __init__(self) -> None:
        self.budget, self.search_budget = Budget(STEPS), Budget(ALL_SEARCH_STEPS)
        self.goals: dict[tuple[Relation, Facts, bool], Goal] = {}  # those that were not evident
        self.exhausted = False

    def grounds(self, claim: Relation, facts: Facts, *, searching: bool) -> Sources | None:
        """The facts and the conditions of its domain that a proof of the claim uses."""
        found = self._by_stages(claim, facts, searching)
        said = [vocabulary(r.difference) for r in (claim, *(fact.relation for fact in facts))]
        if found is None and any(members(sort) for words in said for sort in words.sorts):
            found = self._case_by_case(claim, facts, searching)
        if found is None and not searching and (split := by_labels(claim, facts, self.budget)):
            with suppress(UndefinedError):  # a case may be undefined where the claim is not
                found = self._by_stages(split[0], facts, searching)
            return None if found is None else found | {split[1]}
        return found

    def _case_by_case(self, claim: Relation, facts: Facts, searching: bool) -> Sources | None:
        origins = unrolled_facts(facts)
        used: set[Fact | Relation] = set()
        for case in cases(claim):
            if (found := self._by_stages(case, connected(case, list(origins)), searching)) is None:
                return None
            used |= _traced(found, origins)
        return frozenset(used)

    def _by_stages(self, claim: Relation, facts: Facts, searching: bool) -> Sources | None:
        for stage, interior in _stages(claim, facts, searching):
            try:
                if (goal := self.goals.get((claim, stage, interior))) is None:
                    with self.budget.share(ATTEMPT_STEPS) as budget:
                        goal = Goal(claim, theory_of(stage), budget, interior=interior)
                    if goal.is_evident():
                        return self._pruned(claim, stage, goal.used)
                    self.goals[claim, stage, interior] = goal
                if searching and self._search(goal):
                    return goal.used
            except ExhaustedError:
                self.exhausted = True
        return None if searching or self.exhausted else self._at_its_own_indices(claim, facts)

    def _search(self, goal: Goal) -> bool:
        for start, signs in goal.restatements():
            with suppress(ExhaustedError), self.search_budget.share(SEARCH_STEPS) as budget:
                found = find_certificate(start, signs, goal.premises, goal.algebra.fork(budget))
                if found is not None and goal.accepts(start, signs, found):
                    return True
        return False

    def _pruned(self, claim: Relation, facts: Facts, used: Sources) -> Sources:
        """An equation may have rewritten both sides alike, and so not be needed."""
        equations = [fact for fact in facts if fact in used and fact.relation.sign == "="]
        for spare in reversed(equations if len(equations) > 1 else []):
            fewer = tuple(fact for fact in facts if fact in used and fact is not spare)
            with suppress(ExhaustedError, UndefinedError):
                if (
                    spare in used
                    and (goal := Goal(claim, theory_of(fewer), self.budget)).is_evident()
                ):
                    used = goal.used if goal.used <= used else used
        return used

    def _at_its_own_indices(self, claim: Relation, facts: Facts) -> Sources | None:
        """Solve the equations again, now dividing by what the claim itself divides by."""
        domain, fixed = conditions(claim.difference), rigid(claim.difference)
        equations = [fact for fact in facts if fact.relation.sign == "="]
        if not domain or not theory_of(facts).is_blocked:
            return None
        own = {index.sort: index for index in fixed}
        origins = {_moved(fact, {index: replace(index) for index in fixed}): fact for fact in facts}
        for fact in equations:
            free = fact.relation.difference.free
            if free and all(index.sort in own for index in free):
                origins[_moved(fact, {index: own[index.sort] for index in free})] = fact
        with suppress(ExhaustedError):
            goal = Goal(
                claim, theory_at(list(origins), domain, fixed, Solving.SOUNDLY), self.budget
            )
            return _traced(goal.used, origins) if goal.is_evident() else None
        return None


def _stages(claim: Relation, facts: Facts, searching: bool) -> Iterator[tuple[Facts, bool]]:
    """Signs alone, then normalisations and the like, then everything; at last without 0 log 0."""
    algebraic = tuple(fact for fact in facts if vocabulary(fact.relation.difference).is_algebraic)
    plain = tuple(filter(is_plain, algebraic))
    bounds = tuple(fact for fact in plain if fact.relation.sign != "=")
    # A search is long when it fails, and seldom succeeds without the normalisations.
    stages: Sequence[Facts] = [plain, facts] if searching else [bounds, plain, algebraic, facts]
    for stage in dict.fromkeys(stages):
        yield stage, False
    term = claim.difference
    if searching and claim.sign in "≤≥" and conditions(term, interior=True) != conditions(term):
        yield facts, True


def _moved(fact: Fact, to: Mapping[Index, Index]) -> Fact:
    left, right = reindex(fact.relation.left, to), reindex(fact.relation.right, to)
    return replace(fact, relation=Relation(left, fact.relation.sign, right))


def _traced(used: Sources, origins: Mapping[Fact, Fact]) -> Sources:
    return frozenset(origins[source] if isinstance(source, Fact) else source for source in used)
