"""How sure we are that an unproved relation was claimed, and what becomes of it."""

from maxent_sym.checking.context.premises import Standing
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.roles.assuming import ASSUMED, REPORTED, assume
from maxent_sym.checking.verdicts.numbers import is_rounded
from maxent_sym.checking.verdicts.rulings import Weight, given, judge_unproved, try_to_prove
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import Entry
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.script.cues import Cue

_STIPULATING = (Cue.ASSUMES, Cue.SETS, Cue.WHERE, Cue.DEFINES)


def as_claim(trial: Trial) -> Step:
    matter, relation = trial.matter, trial.best.relation
    if step := try_to_prove(trial):
        return step
    if trial.claim.sign == "≈" or (is_rounded(trial.claim) and not relation.right.symbols):
        return given(REPORTED, relation)
    sought = (
        isinstance(relation.left, Entry) and relation.left.symbol in matter.context.solved_for()
    )
    if matter.is_first and matter.cue == Cue.CONDITION and not (matter.differentiates or sought):
        return assume(trial)
    step = judge_unproved(trial, Weight.CLAIM if sought or _is_claimed(trial) else Weight.OPEN)
    return _taken_on_trust(trial, step) if step.verdict == Verdict.UNCHECKED else step


def _is_claimed(trial: Trial) -> bool:
    matter, relation = trial.matter, trial.best.relation
    # After a number or a lone unknown, as in `Σp = 1 = …`, a chain starts afresh.
    afresh = isinstance(relation.left, Entry) or not relation.left.symbols
    inner = not (matter.is_first or afresh) and (
        matter.statement.display or not matter.is_algebraic
    )
    if matter.differentiates or inner or not relation.difference.symbols:
        return True
    worked = trial.claim.sign == "=" and not matter.is_algebraic and bool(relation.right.symbols)
    return worked and (_describes_the_solution(trial) or _reworks(trial))


def _describes_the_solution(trial: Trial) -> bool:
    """A log or a ratio of a model that is known leaves nothing to impose, unlike its mean."""
    context, left = trial.matter.context, trial.matter.left
    if left is None or any(isinstance(node, s.Iterated) for node in left.walk()):
        return False
    names = [n for n in left.names() if context.vocabulary.alphabet.is_probability(n.base)]
    solved = {p.fact.solves for p in context.premises if p.standing == Standing.DERIVED}
    values = [context.reader.try_term(name.text) for name in names]
    return bool(names) and all(not isinstance(v, Entry) or v.symbol in solved for v in values)


def _reworks(trial: Trial) -> bool:
    """A condition ties different quantities together; an identity has the same on both sides."""
    matter, relation = trial.matter, trial.best.relation
    same = matter.context.families(relation.left) == matter.context.families(relation.right)
    return same and matter.cue in (Cue.NONE, Cue.CONCLUDES) and matter.statement.display


def _taken_on_trust(trial: Trial, step: Step) -> Step:
    """Later steps may lean on it, so they must not be refuted without it."""
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    stipulated = matter.cue in _STIPULATING
    opens = matter.is_first and not matter.differentiates and trial.claim.sign != "∝"
    if not (opens and (stipulated or trial.fails_at_a_glance)):
        if trial.claim.sign in "=∝":
            context.clouded |= context.families(relation.right) - context.families(relation.left)
        return step
    stated = stipulated and matter.cue != Cue.SETS
    context.trust(
        trial.claim, relation, matter.line, Standing.STATED if stated else Standing.DERIVED
    )
    return given(ASSUMED, relation) if stipulated else step
