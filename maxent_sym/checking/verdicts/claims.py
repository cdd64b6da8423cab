"""The verdict on a claim: a proof, else an inherited fault, else an alarm, else undecided."""

from dataclasses import dataclass, replace

from maxent_sym.checking.link import Link
from maxent_sym.checking.mistakes import does_not_hold, dropped_constant
from maxent_sym.checking.mistakes.catalogue import MISTAKES
from maxent_sym.checking.mistakes.mistake import Mistake
from maxent_sym.checking.verdicts import numbers
from maxent_sym.checking.verdicts.alarms import (
    Refutation,
    has_strangers,
    is_surely_claimed,
    may_be_special,
    refutation,
)
from maxent_sym.checking.verdicts.proportions import proportional
from maxent_sym.checking.verdicts.repair import find_repair
from maxent_sym.checking.verdicts.trial import Success, Trial
from maxent_sym.logic.decide import PROVED
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading.notation.syntax import Differentiated, Name, Unreadable
from maxent_sym.reading.scope.scope import Kind, Premise, Scope, Standing
from maxent_sym.reading.script.phrases import ANOTHER_PROBLEM
from maxent_sym.words import Words

_LEANS = Words(
    "follows from line {line}, which is not proved", "可由第 {line} 行推出，但该行未经证明"
)
_INHERITED = Words("follows from the faulty step on line {line}", "由第 {line} 行的错误推出")
_NOT_GENERAL = Words(
    "not true in general; if it is a condition or a definition, say so",
    "一般情况下不成立；如果它是条件或定义，请在文中说明",
)
_APPROXIMATE = Words("nothing says how near the two sides are", "文中没有说明两边有多接近")


@dataclass(frozen=True)
class Outcome:
    step: Step
    success: Success | None = None
    is_refuted: bool = False  # it fails on some instance, whether or not that is an alarm

    @property
    def standing(self) -> Standing:
        """That of the claim, as a premise of later steps."""
        if self.step.verdict in (Verdict.FALSE, Verdict.MALFORMED, Verdict.INHERITED):
            return Standing.FAULTY
        leans = self.success and any(
            p.standing is Standing.UNCHECKED for p in self.success.premises
        )
        return (
            Standing.STATED
            if self.step.verdict is Verdict.PROVED and not leans
            else Standing.UNCHECKED
        )


    def premise(
        self, link: Link, scope: Scope, kind: Kind, subject: Name | None = None
    ) -> Premise:
        """The claim, for later steps to use for as long as its conditions hold."""
        kind = Kind.CASE if scope.cases and kind is Kind.RESULT else kind
        conditions = self.success.conditions if self.success else frozenset()
        return replace(link.premise(scope, kind, self.standing, subject), rests_on=conditions)


def unchecked(why: str) -> Outcome:
    return Outcome(Step(verdict=Verdict.UNCHECKED, message=why))


def proved(success: Success) -> Outcome:
    unproved = [p.line for p in success.premises if p.standing is Standing.UNCHECKED]
    message = _LEANS.fill(line=unproved[0]) if unproved else PROVED
    read_as = latex(success.obligation.shown)
    return Outcome(
        Step(verdict=Verdict.PROVED, read_as=read_as, message=message, assumes=success.assumes),
        success,
    )


def try_proof(trial: Trial) -> Outcome | None:
    try:
        success = proportional(trial) if trial.claim.sign == "∝" else trial.proof()
    except Unreadable:
        return None
    return proved(success) if success else None


def judge_claim(trial: Trial, *, restates: bool = False) -> Outcome:
    """`restates` says that it gives a result for a name that the text has, or is solving for."""
    try:
        outcome = try_proof(trial) or _unproved(trial, restates=restates)
        return replace(
            outcome, step=replace(outcome.step, read_as=outcome.step.read_as or trial.read_as)
        )
    except Unreadable as error:
        return unchecked(error.reason)


def _evidence(refuted: Refutation) -> list[Mistake]:
    """The slips that show a relation to be a claim. Taking out a new letter shows nothing."""
    slips = [each for each in MISTAKES.values() if each.is_slip]
    return [
        each
        for each in slips
        if each is not dropped_constant.MISTAKE or not has_strangers(refuted.goal)
    ]


def _unproved(trial: Trial, *, restates: bool) -> Outcome:
    if step := numbers.judge_decimals(trial):
        return Outcome(step)
    if trial.claim.sign in "≈∝":
        return unchecked(_APPROXIMATE if trial.claim.sign == "≈" else _NOT_GENERAL)
    if origin := trial.inherited_from():
        message = _INHERITED.fill(line=origin.line)
        return Outcome(
            Step(verdict=Verdict.INHERITED, message=message, assumes=(f"${origin.text}$",))
        )
    refuted = refutation(trial)
    step = replace(refuted.step, read_as="")
    if step.verdict is not Verdict.FALSE:
        return Outcome(step)
    if numbers.may_be_rounded(trial):
        return unchecked(_APPROXIMATE)
    is_sure = is_surely_claimed(trial, refuted, restates=restates)
    is_elsewhere = trial.link.is_first and ANOTHER_PROBLEM.search(
        trial.link.chain.statement.setting.lead
    )
    if (is_elsewhere and not isinstance(trial.link.left, Differentiated)) or may_be_special(trial):
        return Outcome(Step(verdict=Verdict.UNCHECKED, message=_NOT_GENERAL), is_refuted=True)
    repair = find_repair(trial, refuted.premises, _evidence(refuted) if not is_sure else None)
    if not (is_sure or repair):
        return Outcome(Step(verdict=Verdict.UNCHECKED, message=_NOT_GENERAL), is_refuted=True)
    mistake = repair.mistake if repair else does_not_hold.MISTAKE
    step = replace(
        step, code=mistake.code, message=mistake.title, repair=str(repair.claim) if repair else None
    )
    return Outcome(step, is_refuted=True)
