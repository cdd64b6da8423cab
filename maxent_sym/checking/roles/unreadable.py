"""A link with a side that cannot be read costs that link, and no more."""

from contextlib import suppress
from dataclasses import replace

from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.mistakes import unbalanced_brackets
from maxent_sym.checking.verdicts.repair import MAX_LENGTH, first_proved
from maxent_sym.checking.verdicts.rulings import proved
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.tokens import tokenize
from maxent_sym.reading.script.cues import Cue
from maxent_sym.words import Words

_FRAGMENT = Words("one side of the relation is missing", "关系式缺了一边")
_BRACKETS = Words("{title}: {reason}", "{title}：{reason}")


def judge_unreadable(matter: Matter, error: s.Unreadable) -> Step:
    claim, context = matter.claim, matter.context
    if not (claim.left and claim.right):
        verdict = Verdict.UNCHECKED if matter.statement.display else Verdict.GIVEN
        return Step(verdict=verdict, message=_FRAGMENT)
    for earlier in reversed(matter.statement.sides[: matter.at][-2:]):
        signs = {link.sign for link in matter.statement.links[: matter.at]}
        if signs == {"="} and context.reader.try_term(claim.left) is None:
            with suppress(s.Unreadable):
                trial = Trial(matter, replace(claim, left=earlier.text))
                if success := trial.proved():
                    return proved(trial, success)
    if matter.is_first and matter.cue in (Cue.ASSUMES, Cue.CONDITION, Cue.WHERE, Cue.SETS):
        letters = (t.text for t in tokenize(f"{claim.left} {claim.right}") if t.kind == "letter")
        context.clouded |= set(letters)
    return Step(verdict=Verdict.UNCHECKED, message=error.reason)


def _imbalance(matter: Matter, text: str) -> s.Unbalanced | None:
    try:
        matter.context.vocabulary.parse(text)
    except s.Unreadable as error:
        return error if isinstance(error, s.Unbalanced) else None
    return None


def unbalanced(matter: Matter) -> Step | None:
    """Each side is reported once: at the sign before it, or after it if it opens the chain."""
    claim, mistake = matter.claim, unbalanced_brackets.MISTAKE
    on_left = _imbalance(matter, claim.left) if matter.is_first else None
    error = on_left or _imbalance(matter, claim.right)
    whole = " ".join(side.text for side in matter.statement.sides)
    if error is None or _imbalance(matter, whole) is None:
        return None
    candidates = unbalanced_brackets.rebalanced(claim, left=bool(on_left))
    repair = first_proved(Trial(matter, claim), candidates if len(whole) <= MAX_LENGTH else ())
    if repair is None and not matter.statement.display:
        return None  # prose may carry the other half
    message = _BRACKETS.fill(title=mistake.title, reason=error.reason)
    return Step(
        verdict=Verdict.MALFORMED,
        code=mistake.code,
        message=message,
        repair=str(repair) if repair else None,
    )
