"""Relations that are put in force and not claimed: constraints, conditions, values."""

from dataclasses import replace

from maxent_sym.checking.context.attempts import Success
from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.premises import Premise, Standing, cited
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.verdicts.rulings import given, proved
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Entry, Named, Relation, Size, Sort, as_term
from maxent_sym.logic.unrolling import LARGEST_SORT
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.script.cues import Cue
from maxent_sym.words import Words

ASSUMED = Words("a constraint or condition, in force from here", "约束或条件，从这里起生效")
REPORTED = Words("a reported value or an approximation", "给出的数值或近似")
_VALUE = Words("a value or a special case", "给定的取值或特殊情形")
_TO_SOLVE = Words("an equation to be solved", "待求解的方程")


def set_to_zero(trial: Trial) -> Step:
    """A derivative chain that ends `= 0` sets it to zero, unless it is zero everywhere."""
    matter, context = trial.matter, trial.matter.context
    success = None if matter.cue == Cue.SETS else trial.proved()
    if success and all(premise.standing == Standing.STATED for premise in success.used):
        return proved(trial, success)
    if head := matter.head_term:
        by = next((x.by.symbol for x in subterms(head) if isinstance(x, Derivative)), None)
        context.arm()
        if not any(x.fact.solves == by and x.of in context.lagrangians for x in context.slopes):
            text = f"{matter.statement.sides[0].text} = 0"
            fact = cited(Relation(head, "=", as_term(0)), text, matter.line, by)
            context.slopes = [x for x in context.slopes if text not in x.fact.label]
            context.settle(fact, matter.objective)
    return given(_TO_SOLVE, trial.best.relation)


def as_premise(trial: Trial) -> Step | None:
    """None unless its shape or its cue says that the relation is put in force."""
    matter = trial.matter
    if matter.statement.directive == "assume":
        return assume(trial)
    if trial.claim.sign == "≈" or not _looks_assumed(trial):
        return None
    success = None if matter.cue == Cue.CONDITION else trial.proved()
    return proved(trial, success) if success and _is_news(trial, success) else assume(trial)


def _is_plain(relation: Relation) -> bool:
    return not any(isinstance(part, Named | Derivative) for part in subterms(relation.difference))


def _is_stipulated(trial: Trial) -> bool:
    matter = trial.matter
    cued = matter.cue in (Cue.ASSUMES, Cue.CONDITION)
    return cued and matter.is_algebraic and not matter.differentiates


def _looks_assumed(trial: Trial) -> bool:
    """`Σ p = 1`, `β > 0`, `Σ p E = U` with a new U, or anything simple after "subject to"."""
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    left, right, sign = relation.left, relation.right, trial.claim.sign
    between = sign in "<>≤≥" and isinstance(left, Entry)  # the second half of 0 < θ < 1
    if not (matter.is_first or between) or not (
        relation.difference.symbols or isinstance(left, Size)
    ):
        return False
    sought = sign == "=" and isinstance(left, Entry) and left.symbol in context.solved_for()
    if sought and matter.cue != Cue.CONDITION:
        return _is_stipulated(trial) and not right.symbols
    bound = any(isinstance(side, Entry | Size) or not side.symbols for side in (left, right))
    new = isinstance(right, Entry) and right.symbol not in context.seen
    shaped = matter.is_algebraic and (new or (bound and _is_plain(relation)))
    shaped |= sign == "=" and isinstance(left, Entry) and not right.symbols
    return shaped or sign == "≠" or _is_stipulated(trial)


def _is_news(trial: Trial, success: Success) -> bool:
    """A constraint that follows only from itself, or by convention, is still just given."""
    used = success.used
    solved = any(premise.standing > Standing.STATED and premise.is_equation for premise in used)
    combined = trial.matter.cue == Cue.CONCLUDES and sum(bool(p.source) for p in used) > 1
    worked = not (_is_plain(trial.best.relation) or _is_stipulated(trial))
    identity = trial.claim.sign == "=" and not any(premise.is_equation for premise in used)
    return solved or combined or worked or identity or not used


def assume(trial: Trial) -> Step:
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    if (
        isinstance(relation.left, Size)
        and trial.claim.sign == "="
        and (n := relation.right.rational)
    ):
        if n.denominator == 1 and 0 < n <= LARGEST_SORT:
            context.sizes[relation.left.sort] = Sort(str(n), int(n))
        return given(_VALUE, relation)
    if trial.claim.sign in "≈∝":
        return given(REPORTED, relation)
    passing = _is_passing(trial)
    hold = (
        context.trust
        if trial.claim.sign == "=" and not matter.statement.directive
        else context.assume
    )
    others = [side.text for side in matter.statement.subjects if matter.is_first]
    for claim in [*(replace(trial.claim, left=text) for text in others), _entrywise(trial)]:
        if context.reader.try_term(claim.left):
            each = relation if claim == trial.claim else context.reader.read(claim).relation
            if passing or (isinstance(each.left, Entry) and not each.right.symbols):
                context.premises = [p for p in context.premises if not _is_superseded(p, each)]
            hold(claim, each, matter.line, Standing.OFFERED if passing else Standing.STATED)
    return given(_VALUE if passing else ASSUMED, relation)


def _is_passing(trial: Trial) -> bool:
    """A case, or a value for a letter, holds until the next heading."""
    matter, left = trial.matter, trial.best.relation.left
    listed = isinstance(left, Entry) and bool(left.points) and not left.free  # p_1 = 0.2 is data
    valued = trial.claim.sign == "=" and isinstance(left, Entry) and not listed
    passing = matter.cue == Cue.CONDITION or (valued and matter.cue != Cue.ASSUMES)
    return passing and matter.statement.directive != "assume"


def _entrywise(trial: Trial) -> Claim:
    """`δ = 0` says that every δ_i is 0."""
    context, name, relation = trial.matter.context, trial.matter.left, trial.best.relation
    arrays = (
        context.vocabulary.examples.get(name.letter or "") if isinstance(name, s.Name) else None
    )
    if (
        arrays
        and relation.right.rational is not None
        and relation.left.symbols.isdisjoint(context.seen)
    ):
        return replace(trial.claim, left=arrays[0].name.text)
    return trial.claim


def _is_superseded(premise: Premise, relation: Relation) -> bool:
    """A new value or case for the same quantity ends the last."""
    old = premise.fact.relation
    replaceable = premise.standing == Standing.OFFERED or old.sign == relation.sign == "="
    return replaceable and latex(old.left) == latex(relation.left)
