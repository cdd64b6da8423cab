"""Finding the edit that makes a false step true. No repair is shown unless it is proved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from maxent_sym.checking.context.attempts import Attempt
from maxent_sym.checking.context.claims import Claim, Read
from maxent_sym.checking.context.premises import Premise, has_instance
from maxent_sym.checking.context.trial import MAX_FAILED_PROOFS, Trial
from maxent_sym.checking.mistakes.catalogue import MISTAKES
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.logic.decide import refute, screen
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.notation.tokens import spell, tokenize
from maxent_sym.reading.notation.twists import Twist

_MEANT = {Twist.MODEL, Twist.WIDE_SUM}
MAX_LENGTH = 2000  # characters; each candidate is read afresh
MAX_CANDIDATES = 150  # for each mistake


@dataclass(frozen=True)
class Repair:
    mistake: Mistake
    claim: Claim


def find_repair(trial: Trial, *, telling_only: bool) -> Repair | None:
    if len(str(trial.claim)) > MAX_LENGTH:
        return None
    suspect = Suspect(trial)
    mistakes = [each for each in MISTAKES.values() if each.telling or not telling_only]
    mistakes.sort(key=lambda each: not each.symptom(suspect))
    plausible = (
        (Repair(mistake, claim), attempt)
        for mistake in mistakes
        for claim, attempt in _plausible(trial, mistake.repairs(suspect))
    )
    trial.matter.failed_proofs.clear()
    tried = islice(plausible, MAX_FAILED_PROOFS)
    return next((found for found, attempt in tried if trial.proof_of(attempt)), None)


def first_proved(trial: Trial, candidates: Iterable[Claim]) -> Claim | None:
    plausible = islice(_plausible(trial, candidates), MAX_FAILED_PROOFS)
    return next((claim for claim, attempt in plausible if trial.proof_of(attempt)), None)


def _plausible(trial: Trial, candidates: Iterable[Claim]) -> Iterator[tuple[Claim, Attempt]]:
    """The facts that are hard to meet take part only where an instance of them is at hand."""
    first = trial.tried[0] if trial.tried else None
    met = first is not None and not screen(first.read.relation, first.bearing)
    models = _models(trial)
    for claim in islice(_distinct(candidates), MAX_CANDIDATES):
        for attempt in _attempts(trial, claim, models):
            relation, facts = attempt.read.relation, attempt.bearing if met else attempt.explicit
            # An edit that is defined nowhere, as a log of a negative, passes any screen.
            if screen(relation, facts) and (not met or has_instance(relation, facts)):
                if claim.sign != trial.claim.sign or _is_tight(attempt):
                    yield claim, attempt


def _is_tight(attempt: Attempt) -> bool:
    """Any edit that adds slack makes a bound true. The one meant is sometimes an equality."""
    relation, facts = attempt.read.relation, attempt.explicit
    if relation.sign not in "≤≥":
        return True
    strict = replace(relation, sign="<" if relation.sign == "≤" else ">")
    return bool(refute(strict, facts)) and not screen(replace(relation, sign="="), facts)


def _distinct(candidates: Iterable[Claim]) -> Iterator[Claim]:
    """Each candidate once, and none that says no more than a = a."""
    seen = set()
    for claim in candidates:
        left, right = (spell(tokenize(side)) for side in (claim.left, claim.right))
        if claim not in seen and right.removeprefix("0+").removesuffix("1") != left:
            seen.add(claim)
            yield claim


def _models(trial: Trial) -> list[tuple[Read, tuple[Premise, ...]]]:
    """A candidate is read as the step was, and with the distribution taken for the model."""
    premises = {attempt.read.twists: attempt.premises for attempt in reversed(trial.tried)}
    usual = [attempt.read.twists for attempt in trial.tried[:1]]
    meant = (twists for twists in premises if len(twists) == 1 and twists <= _MEANT)
    reader = trial.matter.context.reader
    return [(reader.read(trial.claim, t), premises[t]) for t in dict.fromkeys([*usual, *meant])]


def _attempts(
    trial: Trial, claim: Claim, models: list[tuple[Read, tuple[Premise, ...]]]
) -> Iterator[Attempt]:
    candidate, reader = replace(trial, claim=claim), trial.matter.context.reader
    if not models:  # the step itself could not be read
        with suppress(Unreadable):
            yield from candidate.variants(reader.read(claim))
    for model, premises in models:
        with suppress(Unreadable):
            same = claim.left == trial.claim.left
            read = reader.reread(claim, model) if same else reader.read(claim, model.twists)
            known = read.relation.difference.symbols <= model.relation.difference.symbols
            yield from candidate.variants(read, premises if known else ())
