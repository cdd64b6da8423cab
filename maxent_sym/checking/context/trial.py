"""Trying a claim under every sensible reading, with the premises that are fairly in force."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from maxent_sym.checking.context.attempts import Attempt, Success, variants_of
from maxent_sym.checking.context.bearing import premises_for
from maxent_sym.checking.context.claims import Claim, Read
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise
from maxent_sym.logic.decide import NO_INSTANCE, decide, prove, screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import connected
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Named,
    Relation,
    Sum,
)
from maxent_sym.reading.meaning.expressions import axes
from maxent_sym.reading.notation.twists import BRACKETINGS, Twist
from maxent_sym.words import Words

MAX_FAILED_PROOFS = 8  # for one link; a search that fails costs far more than one that succeeds

_NO_INDEX = Words("cannot tell what varies on the two sides of ∝", "无法确定 ∝ 两边随哪个量变化")


@dataclass(frozen=True)
class Trial:
    matter: Matter
    claim: Claim
    literal: bool = False  # every premise is in force, even while a Lagrangian is expanded

    @cached_property
    def best(self) -> Read:
        """Raises `Unreadable` if there is no reading at all."""
        return self.matter.context.reader.best(self.claim)

    def attempts(self) -> Iterator[Attempt]:
        yield from self.variants(self.best)
        written = {latex(self.best.relation)}
        for read in self.matter.context.reader.readings(self.claim):
            if read.twists != self.best.twists:
                hidden = read.twists & {Twist.MODEL, Twist.LATEST} or _has_names(read.relation)
                if hidden or latex(read.relation) not in written:
                    written.add(latex(read.relation))
                    yield from self.variants(read)

    def variants(self, read: Read, premises: tuple[Premise, ...] = ()) -> Iterator[Attempt]:
        premises = premises or tuple(premises_for(self.matter, read.relation, literal=self.literal))
        return variants_of(self.matter, read, self.claim.sign, premises)

    @cached_property
    def tried(self) -> list[Attempt]:
        return []

    def proof_of(self, attempt: Attempt, *, thorough: bool = True) -> Success | None:
        """Only a thorough try reaches for the equations that are hard to find an instance of."""
        relation, failed = attempt.read.relation, self.matter.failed_proofs
        for tier in attempt.tiers():
            facts = connected(relation, tier)
            if len(failed) < MAX_FAILED_PROOFS and (relation, facts) not in failed:
                if screen(relation, facts):
                    if proof := prove(relation, facts):
                        return Success(attempt, proof)
                    failed.add((relation, facts))
            if not thorough and tier == attempt.explicit:
                break
        return None

    def proved(self) -> Success | None:
        for attempt in self.attempts():
            self.tried.append(attempt)
            usual = attempt.read.twists == self.best.twists
            if success := self.proof_of(attempt, thorough=usual):
                return success
        return None

    @property
    def fails_at_a_glance(self) -> bool:
        return bool(self.tried) and not any(screen(a.read.relation, a.explicit) for a in self.tried)

    def outcome(self) -> Step:
        """After `proved` has failed: false only if every reading is refuted."""
        first = None
        for attempt in self.tried:
            step = self.decided(attempt)
            # Another bracketing that is defined nowhere, as a log of a negative, was not meant.
            senseless = first and step.message == NO_INSTANCE and attempt.read.twists & BRACKETINGS
            if step.verdict != Verdict.FALSE and not senseless:
                return step
            first = first or step
        return first or Step(verdict=Verdict.UNCHECKED, message=_NO_INDEX)

    def decided(self, attempt: Attempt) -> Step:
        """Equations on an absent distribution may be too hard to meet; then they are left out."""
        *_, fullest = attempt.tiers()
        step = decide(attempt.read.relation, fullest)
        if step.verdict == Verdict.UNCHECKED and fullest != attempt.bearing:
            step = decide(attempt.read.relation, attempt.bearing)
        return step

    @property
    def mixes_vectors(self) -> bool:
        relation = self.best.relation
        return bool(axes(relation.left)) != bool(axes(relation.right)) and bool(
            relation.left.symbols and relation.right.symbols
        )


def _has_names(relation: Relation) -> bool:
    return any(isinstance(part, Named | Sum) for part in subterms(relation.difference))
