"""`a_i ∝ b_i` says that the ratio of the two sides is the same for every outcome."""

from maxent_sym.checking.verdicts.trial import Success, Trial
from maxent_sym.logic.decide import prove
from maxent_sym.logic.normal import in_order
from maxent_sym.logic.renaming import reindex
from maxent_sym.logic.terms import Index, Relation
from maxent_sym.reading.elaboration.laws import split_arguments
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.letters import value_of


def proportional(trial: Trial) -> Success | None:
    """The ratio may depend on what the left side is conditioned on, and on no outcome."""
    read, left = trial.readings[0], trial.link.left
    outcomes = (
        split_arguments(left, trial.scope.names.letters).outcomes
        if isinstance(left, s.Name)
        else ()
    )
    drawn = {node.key for node in map(value_of, outcomes) if isinstance(node, s.Name)}
    for premises in trial.tiers:
        goal = trial.obligation(read, premises)
        first, second = goal.claim.left, goal.claim.right
        free = in_order(goal.claim.difference)
        others = {i: Index(i.name, i.sort) for i in [i for i in free if i.name in drawn] or free}
        crossed = Relation(first * reindex(second, others), "=", reindex(first, others) * second)
        if others and (proof := prove(crossed, goal.facts)):
            return Success(read, goal, proof)
    return None
