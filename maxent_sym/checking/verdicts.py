"""The verdict on a link that is a claim, or might be one."""

import re
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from maxent_sym.checking import inheritance
from maxent_sym.checking.context import Slope
from maxent_sym.checking.doubts import bars_any_alarm, doubts, if_normalised, if_positive
from maxent_sym.checking.mistakes import does_not_hold, wrong_derivative
from maxent_sym.checking.numbers import is_rounded, judge_numbers, other_base
from maxent_sym.checking.premises import Standing, cited
from maxent_sym.checking.repair import Repair, find_repair
from maxent_sym.checking.trial import Success, Trial, proof_of
from maxent_sym.logic.decide import PROVED
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Relation, as_term
from maxent_sym.reading import syntax as s
from maxent_sym.reading.glossary import root_of
from maxent_sym.words import Words

_INHERITED = Words("follows from the faulty step on line {line}", "由第 {line} 行的错误推出")
_DOUBTED = Words("not true in general, but {why}", "一般情形下不成立，不过{why}")
_APPROXIMATE = Words("only a number can be approximate here", "这里只能核对数值的近似")
_MAYBE_A_PREMISE = Words(
    "it may be meant as a condition, and is taken as one", "它可能是一个条件，以下按条件处理"
)


class Weight(Enum):
    """How sure we are that a relation is meant to follow from what came before."""

    CLAIM = auto()  # a counterexample is enough for an alarm
    OPEN = auto()  # an alarm also needs a repair, which shows what was meant
    PREMISE = auto()  # never an alarm


def try_to_prove(trial: Trial) -> Step | None:
    """The step if it is proved, or is about numbers and so decided either way."""
    if success := trial.proved():
        return proved(trial, success)
    closed = trial.claim.sign == "=" and not trial.best.relation.difference.symbols
    return judge_numbers(trial) if is_rounded(trial.claim) else in_bits(trial) if closed else None


def in_bits(trial: Trial) -> Step | None:
    """Arithmetic such as log 4 = 2 declares its own base."""
    success = next(filter(None, map(proof_of, other_base(trial))), None)
    return success and proved(trial, success)


def proved(trial: Trial, success: Success) -> Step:
    matter, context = trial.matter, trial.matter.context
    relation = success.attempt.read.relation
    for slope in [slope for slope in context.slopes if slope.fact in success.proof.facts]:
        context.settle(slope.fact, slope.of)
    if matter.is_first and trial.claim.sign == "=" and relation == trial.best.relation:
        if any(p.standing in (Standing.DERIVED, Standing.OFFERED) for p in success.used):
            offered = any(p.standing == Standing.OFFERED and p.source for p in success.used)
            standing = Standing.OFFERED if offered else Standing.DERIVED
            context.assume(trial.claim, relation, matter.line, standing)
    inheritance.extend_fault(trial)
    return Step(
        verdict=Verdict.PROVED, read_as=latex(relation), message=PROVED, assumes=success.assumes
    )


def note_slope(trial: Trial) -> None:
    """Remember a first derivative of an objective, in case the prose sets it to zero."""
    matter, context = trial.matter, trial.matter.context
    head = matter.head_term
    found = [part for part in subterms(head) if isinstance(part, Derivative)] if head else []
    if head and matter.head and len(found) == 1 and found[0].body.free <= found[0].by.free | _contexts(found[0]):
        of = matter.objective
        if any(slope.of == of and slope.fact.solves == found[0].by.symbol and slope.armed for slope in context.slopes):
            return
        text = f"{matter.statement.sides[0].text} = 0"
        fact = cited(Relation(head, "=", as_term(0)), text, matter.line, found[0].by.symbol)
        context.slopes.append(Slope(of, fact))
        del context.slopes[:-12]


def _contexts(derivative: Derivative) -> frozenset[object]:
    return frozenset(index for index in derivative.body.free if index.name in "xs")


def judge_unproved(trial: Trial, weight: Weight) -> Step:
    """A fault, an inherited fault, or an honest account of why it is neither."""
    matter = trial.matter
    read_as = latex(trial.best.relation)
    if trial.fails_at_a_glance and (line := inheritance.inherited_from(trial)):
        inheritance.record_fault(trial, line)
        return Step(verdict=Verdict.INHERITED, read_as=read_as, message=_INHERITED.fill(line=line))
    step = replace(trial.outcome(), read_as=read_as)
    if step.verdict == Verdict.FALSE and (line := _faulty_definition(trial)):
        return Step(verdict=Verdict.INHERITED, read_as=read_as, message=_INHERITED.fill(line=line))
    if step.verdict != Verdict.FALSE:
        return step
    doubt = bars_any_alarm(trial)
    if doubt is None:
        doubt = next(doubts(trial), None if weight == Weight.CLAIM else _MAYBE_A_PREMISE)
        repair = find_repair(trial, telling_only=doubt is not None)
        if not (repair and repair.mistake.telling) and (success := if_positive(trial)):
            return proved(trial, success)
        if not (repair and repair.mistake.telling):
            doubt = doubt or if_normalised(trial)
        if repair and doubt and (not repair.mistake.telling or _evades(trial, repair)):
            repair = None
        if not (repair and repair.mistake.telling) and trial.lagrangian and not matter.differentiates:
            relaxed = replace(trial, literal=True)
            if success := relaxed.proved():
                return proved(relaxed, success)
        if repair or doubt is None:
            inheritance.record_fault(trial, matter.line)
            return _false(trial, step, repair)
    return Step(verdict=Verdict.UNCHECKED, read_as=step.read_as, message=_DOUBTED.fill(why=doubt))


def judge_as_stated(trial: Trial) -> Step:
    """The verdict on something that is certainly a claim, with no benefit of the doubt."""
    if step := try_to_prove(trial):
        return step
    step = replace(trial.outcome(), read_as=latex(trial.best.relation))
    if step.verdict == Verdict.FALSE and trial.claim.sign == "≈":
        return Step(verdict=Verdict.UNCHECKED, read_as=step.read_as, message=_APPROXIMATE)
    if step.verdict == Verdict.FALSE:
        return _false(trial, step, find_repair(trial, telling_only=False))
    return step


def _evades(trial: Trial, repair: Repair) -> bool:
    """Striking out a symbol that we know nothing of shows no slip: it may stand for 1."""
    context = trial.matter.context
    before = trial.best.relation.difference
    after = context.reader.best(repair.claim).relation.difference
    struck = before.symbols - after.symbols
    unknown = context.clouded | context.glossary.unread.keys()
    uses = [(symbol, context.use_of(symbol)) for symbol in struck]
    if repair.mistake.code == "wrong-index":
        return False
    return any(symbol not in context.seen or (use and use.family in unknown) for symbol, use in uses)


def _faulty_definition(trial: Trial) -> int | None:
    """A normaliser with a free index spoils every step that needs it."""
    faulty = trial.matter.context.glossary.faulty
    lagrangians = {each.base for each in trial.matter.context.lagrangians.values()}
    meaning = trial.matter.context.reader.meaning()
    from maxent_sym.reading.points import Scope

    with suppress(s.Unreadable):
        for side in (trial.claim.left, trial.claim.right):
            meaning.read(side, Scope())
    spoilt = (line for base, line in faulty.items() if root_of(base) in meaning.leaned_on and base not in lagrangians)
    return next(spoilt, None)


def _false(trial: Trial, step: Step, repair: Repair | None) -> Step:
    usual = wrong_derivative if trial.matter.differentiates and trial.matter.is_first else does_not_hold
    mistake = repair.mistake if repair else usual.MISTAKE
    text = repair and re.sub(r"\s+", " ", str(repair.claim))
    return replace(step, code=mistake.code, message=mistake.title, repair=text)
