"""Relations between numbers, where a decimal is held to its printed digits."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.trial import Attempt, Success, Trial
from maxent_sym.checking.mistakes import wrong_number
from maxent_sym.logic.budget import ExhaustedError, UndefinedError
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.logic.decide import prove, simplified
from maxent_sym.logic.evaluation import Instance, evaluate
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import Fact, Relation, Term, as_term
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.words import Words

_DECIMAL = re.compile(r"\d+\.(\d+)")
_AGREES = Words("holds to the digits printed", "在写出的位数内成立")
_NEARLY = Words(
    "off by more than rounding the result explains, but not by more than rounding on the way could",
    "误差超出了对结果四舍五入的范围，但可能来自中间步骤的舍入",
)


def is_rounded(claim: Claim) -> bool:
    return claim.sign == "≈" or (
        claim.sign == "=" and bool(_DECIMAL.search(claim.right + " " + claim.left))
    )


def judge_numbers(trial: Trial) -> Step | None:
    """None unless both sides come to plain numbers."""
    steps = [
        step
        for attempt in (*trial.attempts(), *other_base(trial))
        if (step := _compared(trial, attempt))
    ]
    order = (Verdict.PROVED, Verdict.TESTED, Verdict.FALSE)
    return min(steps, key=lambda step: order.index(step.verdict), default=None)


def other_base(trial: Trial) -> Iterator[Attempt]:
    reader = trial.matter.context.reader
    if not (reader.vocabulary.base_is_open or reader.vocabulary.base_is_declared):
        with suppress(Unreadable):
            yield from trial.variants(reader.read(trial.claim, frozenset({Twist.OTHER_BASE})))


def closed(term: Term, facts: Sequence[Fact]) -> Term | None:
    for candidate in (lambda: term, lambda: simplified(term, facts)):
        value = candidate()
        said = vocabulary(value)
        if not (said.unknowns or value.free) and all(sort.size for sort in said.sorts):
            return value
    return None


def _float(term: Term) -> float:
    return float(evaluate(term, Instance({}, {})))


def _compared(trial: Trial, attempt: Attempt) -> Step | None:
    relation = attempt.read.relation
    left, right = closed(relation.left, attempt.facts), closed(relation.right, attempt.facts)
    if left is None or right is None:
        return None
    grounds = trial.proof_of(
        replace(
            attempt,
            read=replace(attempt.read, relation=Relation(relation.difference, "=", left - right)),
        )
    )
    if grounds is None:
        return None
    try:
        return _verdict(trial, grounds, left, right)
    except (UndefinedError, ExhaustedError, Unreadable, OverflowError):
        return None


def _verdict(trial: Trial, grounds: Success, left: Term, right: Term) -> Step | None:
    claim, read = trial.claim, grounds.attempt.read
    own, carried = _slack(trial, "right", read.twists), _slack(trial, "left", read.twists)
    if claim.sign == "≈" and not own:
        own = abs(Fraction(_float(right))) / 20 + Fraction(1, 100)
        return Step(verdict=Verdict.TESTED, message=_NEARLY) if _within(left - right, own) else None
    step = Step(verdict=Verdict.PROVED, read_as=latex(Relation(left, "=", right)), message=_AGREES)
    if _within(left - right, own + carried if _DECIMAL.search(claim.right) is None else own):
        return replace(step, assumes=grounds.assumes)
    if not (
        prove(Relation(left - right, ">", as_term(3 * (own + carried))))
        or prove(Relation(right - left, ">", as_term(3 * (own + carried))))
    ):
        close = _within(left - right, own + carried)
        return (
            replace(step, assumes=grounds.assumes)
            if close
            else replace(step, verdict=Verdict.TESTED, message=_NEARLY)
        )
    digits = max((len(match[1]) for match in _DECIMAL.finditer(claim.right)), default=3)
    shown = [f"≈{_float(side):.{digits + 2}f}" for side in (left, right)]
    found = Counterexample(sizes=(), values=(), indices=(), left=shown[0], right=shown[1])
    return replace(
        step,
        verdict=Verdict.FALSE,
        code=wrong_number.MISTAKE.code,
        message=wrong_number.MISTAKE.title,
        counterexample=found,
        assumes=grounds.assumes,
        repair=str(Claim(claim.left, "≈", f"{_float(left):.{digits}f}")),
    )


def value_and_slack(matter: Matter) -> tuple[float, float] | None:
    """The right side, if it is a plain number, and how far rounding may have moved it."""
    value = matter.context.reader.try_term(matter.claim.right)
    with suppress(UndefinedError, ExhaustedError, OverflowError):
        if value and closed(value, ()) is value:
            return _float(value), float(_slack(Trial(matter, matter.claim), "right", frozenset()))
    return None


def _within(gap: Term, bound: Fraction) -> bool:
    return all(prove(Relation(side, "≤", as_term(bound))) for side in (gap, -gap))


def _slack(trial: Trial, side: str, twists: frozenset[Twist]) -> Fraction:
    """How far the side moves when each decimal that may be rounded moves by half its last digit."""
    text, other = (
        getattr(trial.claim, side),
        getattr(trial.claim, "left" if side == "right" else "right"),
    )
    reader, total = trial.matter.context.reader, 0.0
    for match in _DECIMAL.finditer(text):
        alone = match[0] == text.strip().lstrip("-").strip()
        if not (alone and side == "right") and (match[0] in other or len(match[0].strip("0.")) < 3):
            continue
        moved = f"{text[: match.end()]}5{text[match.end() :]}"
        gap = reader.term(moved, twists) - reader.term(text, twists)
        if not gap.symbols:
            total += abs(_float(gap))
    return Fraction(total).limit_denominator(10**18) * Fraction(1_000_001, 1_000_000)
