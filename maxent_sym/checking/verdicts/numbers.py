"""Relations between numbers, where a decimal is held to its printed digits."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from maxent_sym.checking.context.attempts import Attempt, Success
from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.mistakes import wrong_number
from maxent_sym.logic.budget import ExhaustedError, UndefinedError
from maxent_sym.logic.decide import prove, simplified
from maxent_sym.logic.evaluation import Instance, evaluate
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import Fact, Relation, Term, as_term
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.words import Words

LENIENCE = 3  # times the rounding error, before a number is called wrong: people also truncate

_DECIMAL = re.compile(r"\d+\.(\d+)")
_AGREES = Words("holds to the digits printed", "在写出的位数内成立")
_NEARLY = Words(
    "off by more than rounding the result explains, but not by more than rounding on the way could",
    "误差超出了对结果四舍五入的范围，但可能来自中间步骤的舍入",
)
_INCOMPUTABLE = (UndefinedError, ExhaustedError, Unreadable, OverflowError, ValueError)


def is_rounded(claim: Claim) -> bool:
    return claim.sign == "≈" or (claim.sign == "=" and bool(_DECIMAL.search(str(claim))))


def judge_numbers(trial: Trial) -> Step | None:
    """None unless both sides come to plain numbers."""
    attempts = (*trial.attempts(), *other_base(trial))
    steps = [step for attempt in attempts if (step := _compared(trial, attempt))]
    order = (Verdict.PROVED, Verdict.TESTED, Verdict.FALSE)
    return min(steps, key=lambda step: order.index(step.verdict), default=None)


def other_base(trial: Trial) -> Iterator[Attempt]:
    """Where the prose names no base, arithmetic may be in bits."""
    reader = trial.matter.context.reader
    if not (reader.vocabulary.base_is_open or reader.vocabulary.base_is_declared):
        with suppress(Unreadable):
            yield from trial.variants(reader.read(trial.claim, frozenset({Twist.OTHER_BASE})))


def value_and_slack(matter: Matter) -> tuple[float, float] | None:
    """The right side, if it is a plain number, and how far rounding may have moved it."""
    value = matter.context.reader.try_term(matter.claim.right)
    with suppress(*_INCOMPUTABLE):
        if value and _is_number(value):
            return _float(value), float(_slacks(matter, matter.claim, frozenset())[1])
    return None


def _is_number(term: Term) -> bool:
    said = vocabulary(term)
    return not (said.unknowns or term.free) and all(sort.size for sort in said.sorts)


def _number(term: Term, facts: Sequence[Fact]) -> Term | None:
    value = term if _is_number(term) else simplified(term, facts, solving=True)
    return value if _is_number(value) else None


def _float(term: Term) -> float:
    return float(evaluate(term, Instance({}, {})))


def _compared(trial: Trial, attempt: Attempt) -> Step | None:
    relation = attempt.read.relation
    left, right = (_number(side, attempt.explicit) for side in (relation.left, relation.right))
    if left is None or right is None:
        return None
    worked_out = replace(attempt.read, relation=Relation(relation.difference, "=", left - right))
    grounds = trial.proof_of(replace(attempt, read=worked_out))
    with suppress(*_INCOMPUTABLE):
        return _verdict(trial, grounds, left, right) if grounds else None
    return None


def _verdict(trial: Trial, grounds: Success, left: Term, right: Term) -> Step | None:
    claim, gap = trial.claim, left - right
    slack = sum(_slacks(trial.matter, claim, grounds.attempt.read.twists), Fraction(0))
    if claim.sign == "≈" and not slack:
        return None  # `≈ 1/3` has no digits to be held to
    step = Step(
        verdict=Verdict.PROVED,
        read_as=latex(Relation(left, "=", right)),
        message=_AGREES,
        assumes=grounds.assumes,
    )
    if all(prove(Relation(side, "≤", as_term(slack))) for side in (gap, -gap)):
        return step
    digits = max((len(match[1]) for match in _DECIMAL.finditer(claim.right)), default=3)
    value = evaluate(left, Instance({}, {}))
    unrounded = isinstance(value, Fraction) and (value * 10**digits).denominator == 1
    bound = as_term(slack if unrounded else LENIENCE * slack)
    if not any(prove(Relation(side, ">", bound)) for side in (gap, -gap)):
        return replace(step, verdict=Verdict.TESTED, message=_NEARLY)
    return wrong_number.reported(step, claim.left, _float(left), _float(right), digits)


def _slacks(matter: Matter, claim: Claim, twists: frozenset[Twist]) -> tuple[Fraction, Fraction]:
    """How far each side moves when its rounded decimals move by half their last digit."""
    pairs = ((claim.left, claim.right), (claim.right, claim.left))
    left, right = (_slack(matter, text, other, twists) for text, other in pairs)
    return left, right


def _slack(matter: Matter, text: str, other: str, twists: frozenset[Twist]) -> Fraction:
    """Inside a formula, a short decimal or one that both sides share is data, and exact."""
    reader, total = matter.context.reader, 0.0
    for match in _DECIMAL.finditer(text):
        alone = match[0] == text.strip("- ") and text == matter.claim.right
        if alone or not (match[0] in other or len(match[0].strip("0.")) < 3):
            moved = f"{text[: match.end()]}5{text[match.end() :]}"
            gap = reader.term(moved, twists) - reader.term(text, twists)
            total += abs(_float(gap)) if _is_number(gap) else 0
    return Fraction(total) * Fraction(1_000_001, 1_000_000)  # past the error of the floats
