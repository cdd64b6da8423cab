"""Which of the premises in force may fairly be used on one link."""

from collections.abc import Sequence

from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise, Standing
from maxent_sym.checking.context.state import Lagrangian
from maxent_sym.logic.decide import screen
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.terms import (
    Entry,
    Relation,
    Symbol,
    as_term,
)
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.script.cues import is_in_reach, may_be_at_optimum


def premises_for(matter: Matter, relation: Relation, *, literal: bool) -> list[Premise]:
    solving = matter.is_first or may_be_at_optimum(matter.statement)
    premises = matter.context.in_force(relation, solving=solving and not matter.differentiates)
    if literal:
        return premises
    premises = [premise for premise in premises if not _is_idle(matter, premise, relation)]
    premises = [premise for premise in premises if not has_lapsed(matter, premise, relation)]
    if lagrangian := lagrangian_of(matter):
        premises = [p for p in premises if not _is_enforced(matter, p, lagrangian, relation)]
    return _keeping_slope(matter, premises) if matter.differentiates else premises


def _is_idle(matter: Matter, premise: Premise, relation: Relation) -> bool:
    """A mean matched to data that the claim never mentions says nothing about the claim."""
    if not premise.hard or premise.standing != Standing.STATED:
        return False
    data = {x for x in premise.symbols if matter.context.is_distribution(x)}
    unsaid = data - relation.difference.symbols
    return any(len(x.sorts) > 1 and not matter.context.is_model(x) for x in unsaid)


def has_lapsed(matter: Matter, premise: Premise, relation: Relation) -> bool:
    """After "if q = p the bound is tight", a later step must not be proved by q = p.

    A condition still serves a step that works out a number, or that speaks of the letter
    which the condition brought in.
    """
    if premise.standing != Standing.OFFERED or not premise.source:
        return False
    context, value = matter.context, premise.fact.relation.right
    if is_in_reach(context.script.prose[premise.offset : context.offset]):
        return False
    numeric = relation.sign == "=" and not relation.right.symbols and relation.right.rational != 0
    listed = bool(vocabulary(premise.fact.relation.difference).members)
    named = isinstance(value, Entry) and not value.points and value.symbol in relation.right.symbols
    return not (numeric or listed or named)


def _is_enforced(
    matter: Matter, premise: Premise, lagrangian: Lagrangian, relation: Relation
) -> bool:
    """With it, any error in its multiplier's term would be "proved"."""
    if not premise.is_equation or premise.symbols.isdisjoint(lagrangian.variables):
        return False
    if matter.differentiates or premise.standing != Standing.STATED:
        return True
    normalises = premise.symbols <= lagrangian.variables
    kept = lagrangian.enforced.keys() & relation.right.symbols
    return any((multiplier in lagrangian.normalising) == normalises for multiplier in kept)


def _keeping_slope(matter: Matter, premises: list[Premise]) -> list[Premise]:
    """Leave out what makes the derivative 0, for then any multiple of it would pass."""
    head = matter.head_term
    if head is None:
        return premises
    vanishes = Relation(head, "=", as_term(0))
    if not screen(vanishes, [premise.fact for premise in premises]):
        return premises
    kept = [p for p in premises if not p.is_equation or not p.source]
    kept = [p for p in kept if p.standing != Standing.LIKELY or not p.is_equation]
    if screen(vanishes, [premise.fact for premise in kept]):
        return premises
    for premise in premises:
        if premise not in kept and not screen(vanishes, [p.fact for p in (*kept, premise)]):
            kept.append(premise)
    return [premise for premise in premises if premise in kept]


def lagrangian_of(matter: Matter) -> Lagrangian | None:
    """The Lagrangian that this chain expands or differentiates, at a general distribution."""
    for name in matter.head.names() if matter.head and matter.head_term else ():
        found = matter.context.lagrangians.get(root_of(name.base))
        if found and matter.head_term and found.variables & matter.head_term.symbols:
            return found
    return None


def absent_from(
    matter: Matter, relation: Relation, premises: Sequence[Premise]
) -> frozenset[Symbol]:
    """The unknown distributions that the claim reaches by no multiplier, target or sum to 1."""
    context, said = matter.context, relation.difference.symbols
    equations = [p for p in premises if p.source and p.is_equation]
    variables = {symbol for p in equations for symbol in p.symbols if context.is_model(symbol)}
    reached = set(said)
    for each in context.lagrangians.values():
        variables |= each.variables
        reached = reached.union(*(each.enforced[m] for m in each.normalising & said))
    for premise in equations:
        target = premise.fact.solves in said - variables and premise.standing == Standing.STATED
        if target or (
            premise.symbols <= variables and premise.symbols & reached and not premise.hard
        ):
            reached |= premise.symbols
    return frozenset(variables - reached)
