"""Deciding a claim: a proof, a counterexample, or an account of what was tried."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import ctx

from maxent_sym.logic.arithmetic import BITS, sign
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.evaluation import Evaluator
from maxent_sym.logic.latex import latex
from maxent_sym.logic.prover import Prover
from maxent_sym.logic.refuter import STEPS, Refuter
from maxent_sym.logic.relevance import connected, vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import ALLOWED, Fact, Relation
from maxent_sym.logic.theory import theory_of
from maxent_sym.logic.tidying import simplified
from maxent_sym.words import Words

__all__ = ["Proof", "decide", "prove", "refute", "screen", "simplified"]

PROVED = Words("holds for all sizes and values", "对任意规模和取值都成立")
TESTED = Words(
    "no proof was found, and no counterexample among {count} instances with sets of up to {size}",
    "没有找到证明；试了 {count} 个实例（集合最多含 {size} 个元素），也没有找到反例",
)
TESTED_SCALARS = Words(
    "no proof was found, and no counterexample among {count} instances",
    "没有找到证明；试了 {count} 个实例，也没有找到反例",
)
STOPPED = Words("{tried}; the work stopped at its budget", "{tried}；计算量已到上限")
NOTHING_TRIED = Words("neither proved nor tested", "未能证明，也未能检验")
NO_INSTANCE = Words(
    "no instance was found that meets the hypotheses and on which both sides are defined",
    "找不到既满足各项假设、又使两边都有定义的实例",
)
TOO_CLOSE = Words(
    "the relation is strict, but on some instance its sides agree to 30 digits",
    "这是严格的关系，但两边在某个实例上有 30 位数字相同",
)


@dataclass(frozen=True)
class Proof:
    facts: tuple[Fact, ...]  # those that were used
    conditions: tuple[Relation, ...]  # of the domain, where the facts do not imply them

    @property
    def assumes(self) -> tuple[str, ...]:
        cited = [fact.label or latex(fact.relation) for fact in self.facts]
        return tuple(dict.fromkeys([*cited, *map(latex, self.conditions)]))


def prove(claim: Relation, facts: Sequence[Fact] = ()) -> Proof | None:
    """A proof whose assumptions have an instance, and that the refuter has failed to break."""
    with suppress(ExhaustedError, RecursionError):
        bearing = connected(claim, facts)
        proof = unchecked_proof(claim, bearing, lambda: Refuter(claim, bearing).is_plausible())
        return proof if proof and _survives(proof, Refuter(claim, proof.facts)) else None
    return None


def refute(claim: Relation, facts: Sequence[Fact] = ()) -> Counterexample | None:
    """A small instance of the facts on which the claim certainly fails."""
    with suppress(ExhaustedError, RecursionError):
        refuter = Refuter(claim, connected(claim, facts))
        failure = refuter.failure(refuter.quick()) or refuter.failure(refuter.thorough())
        return refuter.counterexample(*failure) if failure else None
    return None


def screen(claim: Relation, facts: Sequence[Fact] = (), *, undefined: bool = True) -> bool:
    """False if the claim fails on one of two instances: a cheap test to run before `prove`.

    `undefined` is the answer for a claim that has a value on no instance that was tried.
    """
    with suppress(ExhaustedError, RecursionError):
        refuter = Refuter(claim, connected(claim, facts))
        return refuter.passes_a_glance() and (
            undefined
            or bool(refuter.instances)
            or (refuter.is_plausible() and bool(refuter.instances))
        )
    return True


def decide(claim: Relation, facts: Sequence[Fact] = ()) -> Step:
    """The verdict on a claim. No proof is accepted before the refuter has tried to break it."""
    try:
        return _decided(claim, connected(claim, facts))
    except (ExhaustedError, RecursionError):
        return Step(verdict=Verdict.UNCHECKED, message=STOPPED.fill(tried=NOTHING_TRIED))


def _decided(claim: Relation, facts: tuple[Fact, ...]) -> Step:
    refuter, read_as = Refuter(claim, facts), latex(claim)
    stopped = False
    if refuter.failure(refuter.glance()) is None:
        try:
            proof = unchecked_proof(claim, facts, refuter.is_plausible)
        except ExhaustedError:
            proof, stopped = None, True
        if proof and _survives(proof, Refuter(claim, proof.facts)) and _may_hold(proof, refuter):
            return Step(
                verdict=Verdict.PROVED, read_as=read_as, message=PROVED, assumes=proof.assumes
            )
    failure = refuter.failure(refuter.quick()) or refuter.failure(refuter.thorough())
    if failure is None:
        verdict, message = _undecided(refuter, stopped=stopped)
        return Step(verdict=verdict, read_as=read_as, message=message)
    found = refuter.counterexample(*failure)
    return Step(
        verdict=Verdict.FALSE, read_as=read_as, message=found.describe(), counterexample=found
    )


def _survives(proof: Proof, refuter: Refuter) -> bool:
    """A proof's conditions may leave out points such as √0, at which an inequality can fail."""
    claim = refuter.claim
    harmless = conditions(claim.difference) if claim.sign in "≤≥" else ()
    at_risk = claim.sign != "=" and any(c not in harmless for c in proof.conditions)
    if refuter.failure(refuter.thorough() if at_risk else refuter.quick()):
        return False
    return bool(refuter.instances and not proof.conditions) or refuter.has_witness(proof.conditions)


def _may_hold(proof: Proof, refuter: Refuter) -> bool:
    """Facts that contradict each other prove nothing, even if the proof used only some of them."""
    try:
        if proof.facts and not refuter.instances:
            with suppress(ExhaustedError):
                theory_of(refuter.facts)
    except UndefinedError:
        return False
    return True


def _undecided(refuter: Refuter, *, stopped: bool) -> tuple[Verdict, Words]:
    if refuter.too_close:
        return Verdict.UNCHECKED, TOO_CLOSE
    if not refuter.instances:
        spent = stopped or refuter.exhausted
        return Verdict.UNCHECKED, STOPPED.fill(tried=NO_INSTANCE) if spent else NO_INSTANCE
    wording = TESTED if refuter.options else TESTED_SCALARS
    tried = wording.fill(count=refuter.instances, size=refuter.largest)
    return Verdict.TESTED, STOPPED.fill(tried=tried) if stopped else tried


def unchecked_proof(
    claim: Relation, facts: tuple[Fact, ...], is_plausible: Callable[[], bool] = lambda: True
) -> Proof | None:
    """The prover's word alone. Raises `ExhaustedError` if it stopped at its budget.

    A search that fails is costly, so none is begun for a claim that is not plausible.
    """
    prover = Prover()
    try:
        if _holds_by_enclosure(claim):
            return Proof((), ())
        used = prover.grounds(claim, facts, searching=False)
        if used is None and is_plausible():
            used = prover.grounds(claim, facts, searching=True)
    except UndefinedError:
        return None
    if used is None and prover.exhausted:
        raise ExhaustedError
    if used is None:
        return None
    domain = sorted((source for source in used if isinstance(source, Relation)), key=latex)
    return Proof(tuple(fact for fact in facts if fact in used), tuple(domain))


def _holds_by_enclosure(claim: Relation) -> bool:
    """Between plain numbers, a ball that excludes zero is a proof."""
    said = vocabulary(claim.difference)
    if claim.sign == "=" or said.unknowns or said.sorts:
        return False
    with ctx.workprec(BITS):
        gap = Evaluator({}, lambda *_: None, lambda *_: 1, Budget(STEPS)).value(
            claim.difference, {}
        )
        return sign(gap) in ALLOWED[claim.sign]
