"""Finding the edit that makes a false step true. No repair is shown unless it is proved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.checking.verdicts.obligation import Obligation
from maxent_sym.checking.verdicts.trial import USUAL, Read, Trial
from maxent_sym.logic.decide import refute, screen
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.notation.tokens import spell, tokenize
from maxent_sym.reading.scope.scope import Premise, Standing

MAX_LENGTH = 2000  # characters; each candidate is read afresh
MAX_CANDIDATES = 150  # for each mistake
MAX_TOKENS = 8000  # in all the candidates of one mistake
MAX_PROOFS = 6  # that are tried for one step


@dataclass(frozen=True)
class Repair:
    mistake: Mistake
    claim: Claim


def find_repair(
    trial: Trial, premises: Sequence[Premise], mistakes: Sequence[Mistake], *, is_claim: bool
) -> Repair | None:
    """`premises` are those that the counterexample met."""
    if len(str(trial.claim)) > MAX_LENGTH:
        return None
    sure = [premise for premise in premises if premise.standing is not Standing.POSSIBLE]
    read = trial.readings[0]
    goal = trial.obligation(read, sure)
    suspect = Suspect(
        trial.link,
        trial.claim,
        trial.scope,
        goal.claim,
        goal.facts,
        tuple(read.elaborated.trace.laws.values()),
    )
    mistakes = sorted(mistakes, key=lambda each: not each.symptom(suspect))
    is_identity = suspect.relation.left.symbols == suspect.relation.right.symbols

    def is_allowed(claim: Claim) -> bool:
        """Some edit makes almost any condition true, so few edits show that it was a claim."""
        if _holds(claim.right, claim.left) and not _holds(trial.claim.right, trial.claim.left):
            return False
        keeps_number = claim.right == trial.claim.right or any(
            True for _ in trial.link.right.names()
        )
        return is_claim or is_identity or (claim.left == trial.claim.left and keeps_number)

    plausible = (
        (Repair(mistake, candidate.claim), candidate, reading)
        for mistake in mistakes
        for candidate, reading in _plausible(
            trial, filter(is_allowed, mistake.repairs(suspect)), sure, read
        )
    )
    tried = islice(plausible, MAX_PROOFS)
    return next((repair for repair, candidate, r in tried if candidate.proof(None, [r])), None)


def first_proved(trial: Trial, candidates: Iterable[Claim]) -> Claim | None:
    sure = [p for p in trial.everything if p.standing is not Standing.POSSIBLE]
    plausible = islice(_plausible(trial, candidates, sure, None), MAX_PROOFS)
    return next((each.claim for each, read in plausible if each.proof(None, [read])), None)


def _plausible(
    trial: Trial, candidates: Iterable[Claim], premises: Sequence[Premise], like: Read | None
) -> Iterator[tuple[Trial, Read]]:
    """The candidates that pass a glance, read as the step was."""
    most = min(MAX_CANDIDATES, MAX_TOKENS // len(tokenize(str(trial.claim))))
    for claim in islice(_distinct(candidates), most):
        candidate = trial.about(claim)
        with suppress(Unreadable):
            read = candidate.read(*(like.taken if like else (USUAL, USUAL)))
            goal = candidate.obligation(read, premises)
            if screen(goal.claim, goal.facts, undefined=False):
                if claim.sign != trial.claim.sign or _is_tight(goal):
                    yield candidate, read


def _is_tight(goal: Obligation) -> bool:
    """Any edit that adds slack makes a bound true. The one meant is sometimes an equality."""
    relation = goal.claim
    if relation.sign not in "≤≥":
        return True
    strict = replace(relation, sign="<" if relation.sign == "≤" else ">")
    return bool(refute(strict, goal.facts)) and not screen(replace(relation, sign="="), goal.facts)


def _distinct(candidates: Iterable[Claim]) -> Iterator[Claim]:
    """Each candidate once, and none whose sides are the same but for order, a 0 or a 1."""
    seen = set()
    for claim in candidates:
        if claim not in seen and _content(claim.left) != _content(claim.right):
            seen.add(claim)
            yield claim


def _holds(text: str, part: str) -> bool:
    return spell(tokenize(part)) in spell(tokenize(text)) and len(tokenize(part)) > 1


def _content(text: str) -> Counter[str]:
    idle = ("0", "+", r"\cdot", "{", "}", "(", ")", "[", "]")
    tokens = [token.text for token in tokenize(text) if token.text not in idle]
    structure = [
        token
        for token in tokens
        if token in (r"\log", r"\ln", r"\sum", r"\prod", r"\frac", r"\exp", "^")
    ]
    return Counter([*tokens, "".join(structure)])
