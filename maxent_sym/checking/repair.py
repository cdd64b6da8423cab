"""Finding the edit that makes a false step true. No repair is shown unless it is proved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from maxent_sym.checking.claims import Claim, Read
from maxent_sym.checking.mistakes.catalogue import MISTAKES
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.checking.trial import Attempt, Trial, proof_of
from maxent_sym.logic.decide import screen
from maxent_sym.reading.reading import Twist
from maxent_sym.reading.syntax import Unreadable
from maxent_sym.reading.tokens import spell, tokenize

MAX_CANDIDATES = 150  # for each mistake
MAX_PROOFS = 6  # candidates that pass the screen and then find no proof


@dataclass(frozen=True)
class Repair:
    mistake: Mistake
    claim: Claim


def find_repair(trial: Trial, *, telling_only: bool) -> Repair | None:
    suspect = Suspect(trial)
    for mistake in MISTAKES.values():
        if mistake.telling or not telling_only:
            if claim := first_proved(trial, mistake.repairs(suspect)):
                return Repair(mistake, claim)
    return None


def first_proved(trial: Trial, candidates: Iterable[Claim]) -> Claim | None:
    plausible = (
        (claim, attempt)
        for claim in islice(_distinct(candidates), MAX_CANDIDATES)
        for attempt in _attempts(trial, claim)
        if screen(attempt.read.relation, trial.bearing(attempt))
    )
    return next((c for c, attempt in islice(plausible, MAX_PROOFS) if proof_of(attempt)), None)


def _distinct(candidates: Iterable[Claim]) -> Iterator[Claim]:
    """Each candidate once, and none that says no more than a = a."""
    seen = set()
    for claim in candidates:
        if claim not in seen and spell(tokenize(claim.left)) != spell(tokenize(claim.right)):
            seen.add(claim)
            yield claim


def _attempts(trial: Trial, claim: Claim) -> Iterator[Attempt]:
    """A candidate is read as the step was, and with the distribution taken for the model."""
    candidate = replace(trial, claim=claim)
    twists = [attempt.read.twists for attempt in trial.tried] or [frozenset[Twist]()]
    meant = [each for each in twists[1:] if each <= {Twist.MODEL, Twist.LATEST, Twist.WIDE_SUM}]
    for chosen in dict.fromkeys([twists[0], *meant]):
        try:
            read: Read = trial.matter.context.reader.read(claim, chosen)
        except Unreadable:
            continue
        if claim.sign == "∝" or read.relation.right.free <= read.relation.left.free | _free(trial):
            yield from candidate.variants(read)


def _free(trial: Trial) -> frozenset[object]:
    return trial.tried[0].read.relation.difference.free if trial.tried else frozenset()
