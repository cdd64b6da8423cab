"""What a link is for: to define, to assume, to set to zero, or to claim."""

from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.roles.assuming import as_premise, set_to_zero
from maxent_sym.checking.roles.claiming import as_claim
from maxent_sym.checking.roles.naming import as_definition, as_naming
from maxent_sym.checking.verdicts.rulings import given, note_slope
from maxent_sym.logic.step import Step
from maxent_sym.logic.terms import as_term
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.script.cues import Cue
from maxent_sym.words import Words

_UPDATE = Words("a step of an algorithm", "算法中的一步")


def judge_link(matter: Matter) -> Step:
    """Raises `Unreadable` if the link is not a definition and a side has no meaning."""
    claim = matter.claim
    if _is_update(matter):
        return given(_UPDATE)
    if step := as_definition(matter) or as_naming(matter):
        return step
    trial = Trial(matter, claim)
    if matter.differentiates and claim.sign == "=" and trial.best.relation.right == as_term(0):
        return set_to_zero(trial)
    step = as_premise(trial) or as_claim(trial)
    if matter.differentiates and matter.is_first:
        note_slope(trial)
    return step


def _is_update(matter: Matter) -> bool:
    """`b = b - η G'(b)`, or "initialise b = 0"."""
    left, right = matter.left, matter.right
    if not (matter.is_first and isinstance(left, s.Name) and right and matter.claim.sign in "=≔"):
        return False
    if matter.cue == Cue.UPDATES and isinstance(right, s.Factors):
        return right.factors[0].text == left.text
    if isinstance(right, s.Terms) and right.terms[0].body.text == left.text:
        return True
    return matter.cue == Cue.UPDATES and not any(right.names())
