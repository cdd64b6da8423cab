"""The verdict on a link that is a claim, or might be one."""

from dataclasses import replace
from enum import Enum, auto

from maxent_sym.checking.context.attempts import Success
from maxent_sym.checking.context.bearing import lagrangian_of
from maxent_sym.checking.context.premises import Standing, cited
from maxent_sym.checking.context.state import Slope
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.mistakes import does_not_hold, wrong_derivative
from maxent_sym.checking.verdicts import inheritance
from maxent_sym.checking.verdicts.doubts import (
    doubts,
    if_normalised,
    if_positive,
    if_still_in_force,
    is_evidence,
)
from maxent_sym.checking.verdicts.numbers import is_rounded, judge_numbers, other_base
from maxent_sym.checking.verdicts.repair import Repair, find_repair
from maxent_sym.logic.decide import PROVED
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Relation, as_term
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.words import Words

MAX_SLOPES = 12

_INHERITED = Words("follows from the faulty step on line {line}", "由第 {line} 行的错误推出")
_DOUBTED = Words("not true in general, but {why}", "一般情形下不成立，不过{why}")
_APPROXIMATE = Words("only a number can be approximate here", "这里只能核对数值的近似")
_VECTORS = Words(
    "one side was read as a vector and the other as a number", "一边读作向量，另一边却读作标量"
)
_MAYBE_A_PREMISE = Words(
    "it may be meant as a condition, and is taken as one", "它可能是一个条件，以下按条件处理"
)


class Weight(Enum):
    """How sure we are that a relation is meant to follow from what came before."""

    CLAIM = auto()  # a counterexample is enough for an alarm
    OPEN = auto()  # an alarm also needs a repair, which shows what was meant


def given(message: Words, relation: Relation | None = None) -> Step:
    return Step(verdict=Verdict.GIVEN, message=message, read_as=latex(relation) if relation else "")


def try_to_prove(trial: Trial) -> Step | None:
    """The step if it is proved, or is about decimals and so decided either way."""
    if success := trial.proved():
        return proved(trial, success)
    if is_rounded(trial.claim):
        return judge_numbers(trial)
    if trial.claim.sign == "=" and not trial.best.relation.difference.symbols:
        success = next(filter(None, map(trial.proof_of, other_base(trial))), None)  # log 4 = 2
    return proved(trial, success) if success else None


def proved(trial: Trial, success: Success) -> Step:
    """Report it, and keep what it settles for the steps to come."""
    matter, context = trial.matter, trial.matter.context
    relation = success.attempt.read.relation
    for slope in [slope for slope in context.slopes if slope.fact in success.proof.facts]:
        context.settle(slope.fact, slope.of)
    solved = [p for p in success.used if p.standing in (Standing.DERIVED, Standing.OFFERED)]
    if solved and matter.is_first and trial.claim.sign == "=" and relation == trial.best.relation:
        passing = any(p.standing == Standing.OFFERED and p.source for p in solved)
        standing = Standing.OFFERED if passing else Standing.DERIVED
        context.assume(trial.claim, relation, matter.line, standing)
    inheritance.extend_fault(trial)
    return Step(
        verdict=Verdict.PROVED, read_as=latex(relation), message=PROVED, assumes=success.assumes
    )


def note_slope(trial: Trial) -> None:
    """Remember a first derivative of an objective, in case the prose sets it to zero."""
    matter, context, head = trial.matter, trial.matter.context, trial.matter.head_term
    if head is None or matter.order != 1:
        return
    # A derivative by a defined name, such as η = log μ, has been carried out already.
    found = next((part for part in subterms(head) if isinstance(part, Derivative)), None)
    by, of = found.by.symbol if found else None, matter.objective
    free = found.body.free - found.by.free if found else head.free
    scalar = all(index.name in "xs" for index in free)  # one objective for each context
    known = any(s.of == of and s.fact.solves == by and s.armed for s in context.slopes)
    malformed = of in map(root_of, context.glossary.faulty)
    if scalar and not (known or malformed):
        text = f"{matter.statement.sides[0].text} = 0"
        fact = cited(Relation(head, "=", as_term(0)), text, matter.line, by)
        context.slopes = [*context.slopes[-MAX_SLOPES:], Slope(of, fact)]


def judge_unproved(trial: Trial, weight: Weight) -> Step:
    """A fault, an inherited fault, or an honest account of why it is neither."""
    read_as = latex(trial.best.relation)
    if trial.fails_at_a_glance and (line := inheritance.inherited_from(trial)):
        inheritance.record_fault(trial, line)
        return Step(verdict=Verdict.INHERITED, read_as=read_as, message=_INHERITED.fill(line=line))
    step = replace(trial.outcome(), read_as=read_as)
    if step.verdict != Verdict.FALSE:
        return step
    if line := inheritance.faulty_definition(trial):
        return Step(verdict=Verdict.INHERITED, read_as=read_as, message=_INHERITED.fill(line=line))
    why = _VECTORS if trial.mixes_vectors else if_still_in_force(trial)
    return _doubted(step, why) if why else _refuted(trial, step, weight)


def _refuted(trial: Trial, step: Step, weight: Weight) -> Step:
    """There is a counterexample. It is an alarm if we also trust our reading of the step."""
    doubt = next(doubts(trial), None if weight == Weight.CLAIM else _MAYBE_A_PREMISE)
    repair = find_repair(trial, telling_only=doubt is not None)
    if not (repair and repair.mistake.telling):
        if success := if_positive(trial) or _with_constraints(trial):
            return proved(trial, success)
        doubt = doubt or if_normalised(trial)
    if doubt and not (repair and is_evidence(trial, repair)):
        return _doubted(step, doubt)
    inheritance.record_fault(trial, trial.matter.line)
    return _false(trial, step, repair)


def _with_constraints(trial: Trial) -> Success | None:
    """A Lagrangian with no slip in its multipliers' terms may be meant at the solution."""
    expands = lagrangian_of(trial.matter) and not trial.matter.differentiates
    return replace(trial, literal=True).proved() if expands else None


def judge_as_stated(trial: Trial) -> Step:
    """The verdict on something that is certainly a claim, with no benefit of the doubt."""
    if step := try_to_prove(trial):
        return step
    step = replace(trial.outcome(), read_as=latex(trial.best.relation))
    if step.verdict != Verdict.FALSE:
        return step
    if trial.claim.sign == "≈":
        return Step(verdict=Verdict.UNCHECKED, read_as=step.read_as, message=_APPROXIMATE)
    return _false(trial, step, find_repair(trial, telling_only=False))


def _doubted(step: Step, why: Words) -> Step:
    return Step(verdict=Verdict.UNCHECKED, read_as=step.read_as, message=_DOUBTED.fill(why=why))


def _false(trial: Trial, step: Step, repair: Repair | None) -> Step:
    opens = trial.matter.differentiates and trial.matter.is_first
    mistake = repair.mistake if repair else (wrong_derivative if opens else does_not_hold).MISTAKE
    text = str(repair.claim) if repair else None
    return replace(step, code=mistake.code, message=mistake.title, repair=text)
