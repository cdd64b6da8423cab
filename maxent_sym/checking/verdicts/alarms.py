"""When a counterexample is an alarm.

Every natural reading must fail, on an instance of all that may be in force, with nothing opaque in
what differs. And the relation must be a claim, which a condition or a new definition is not.
"""

from dataclasses import dataclass

from maxent_sym.checking.verdicts.obligation import Obligation, arrays
from maxent_sym.checking.verdicts.trial import Read, Trial
from maxent_sym.logic.decide import decide, refute, simplified
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Symbol
from maxent_sym.reading.elaboration.relations import read_premise
from maxent_sym.reading.elaboration.site import Unknown
from maxent_sym.reading.elaboration.sorts import has_unread_point
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.scope import Kind, Premise, Standing, family
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.descriptions import Trait
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.words import Words

_SHIFTED = Words("shifted indices are out of scope", "带偏移的下标不在检查范围内")
_UNREAD_PREMISE = Words(
    "it may follow from line {line}, which we cannot read in full", "它可能来自第 {line} 行，而该行我们没能完全读懂"
)
_NEEDS_MORE = Words(
    "it may hold under something that the text suggests and does not state: {what}",
    "在文中暗示而未明说的前提下，它也许成立：{what}",
)
_OTHER_READING = Words("it may hold if {reading}", "如果{reading}，它也许成立")


@dataclass(frozen=True)
class Refutation:
    """The outcome of looking for a counterexample, and the obligation that it is about."""

    step: Step
    goal: Obligation
    premises: list[Premise]


def refutation(trial: Trial) -> Refutation:
    """Its step is `false` only if the counterexample can be trusted."""
    usual, *others = trial.readings
    premises = _to_meet(trial, usual)
    goal = trial.obligation(usual, premises, with_possible=True)

    def undecided(why: Words) -> Refutation:
        return Refutation(Step(verdict=Verdict.UNCHECKED, message=why), goal, premises)

    if why := _opacity(trial, usual, goal):
        return undecided(why)
    step = decide(goal.claim, goal.facts)
    if step.verdict is Verdict.UNCHECKED:
        premises = [p for p in premises if not _is_hard_to_meet(p, trial, usual)]
        goal = trial.obligation(usual, premises, with_possible=True)
        step = decide(goal.claim, goal.facts)
    if step.verdict is Verdict.PROVED:
        possible = (f for f in goal.facts if goal.sources[f].standing is Standing.POSSIBLE)
        return undecided(_NEEDS_MORE.fill(what="; ".join(f"${text}$" for text in step.assumes) if any(possible) else "…"))
    if step.verdict is Verdict.FALSE:
        for read in others:
            other = trial.obligation(read, premises, with_possible=True)
            if not refute(other.claim, other.facts):
                return undecided(_OTHER_READING.fill(reading=read.notes[-1] if read.notes else usual.notes[-1]))
    return Refutation(step, goal, premises)


def _to_meet(trial: Trial, read: Read) -> list[Premise]:
    """Inside a chain the author rewrites an expression, which an unread equation seldom licenses."""
    premises = trial.everything
    if trial.link.chain.differentiates:  # a formula for a derivative holds away from the optimum too
        own = arrays(read.elaborated.relation.difference)
        premises = [p for p in premises if p.kind not in (Kind.STATIONARITY, Kind.CONSTRAINT) or _symbols(p, trial) <= own or not _is_solved_away(p, trial, own)]
    return premises if trial.link.is_first else [p for p in premises if not _is_unread(p, trial)]


def _symbols(premise: Premise, trial: Trial) -> frozenset[Symbol]:
    read = read_premise(premise, trial.scope.names)
    return arrays(read.relation.difference) if read else frozenset()


def _is_solved_away(premise: Premise, trial: Trial, own: frozenset[Symbol]) -> bool:
    """Whether the claim has neither the variable of the premise's problem nor a target of it."""
    letters = {family(x.name.base) for x in own if isinstance(x, Unknown) and x.name}
    sought = (p.variables for p in trial.scope.premises if p.objective == premise.objective)
    return bool(premise.objective) and letters.isdisjoint(frozenset[str]().union(*sought)) and not any(not x.sorts and x.template.isupper() for x in own)


def _is_unread(premise: Premise, trial: Trial) -> bool:
    read = read_premise(premise, trial.scope.names)
    return read is None or any(isinstance(x, Unknown) and x.opaque for x in read.relation.difference.symbols)


def _is_hard_to_meet(premise: Premise, trial: Trial, read: Read) -> bool:
    """A constraint with an unknown of its own is met by choosing that one, as a target is."""
    if premise.standing is Standing.POSSIBLE and premise.section != trial.scope.section:
        return True
    own = read_premise(premise, trial.scope.names)
    if premise.kind is not Kind.CONSTRAINT or own is None:
        return False
    return bool(arrays(own.relation.difference) - arrays(read.elaborated.relation.difference))


def _opacity(trial: Trial, read: Read, goal: Obligation) -> Words | None:
    """Why no counterexample could be trusted, if something opaque is part of what differs."""
    claim = goal.claim
    if has_unread_point(claim.difference):
        return _SHIFTED
    left, right = (_present(side, goal) for side in (claim.left, claim.right))
    if alone := sorted(left ^ right, key=lambda symbol: symbol.template):
        return goal.opaque[alone[0]][1]
    if len(left) > 1:
        kept = sorted(simplified(claim.difference).symbols & left, key=lambda symbol: symbol.template)
        for at, symbol in enumerate(kept):
            if any(goal.opaque[symbol][0] == goal.opaque[other][0] for other in kept[:at]):
                return goal.opaque[symbol][1]
    if trial.link.is_first:
        for fact in goal.facts:
            premise = goal.sources[fact].premise
            if premise and premise.line and (fact.relation.difference.symbols - left) & goal.opaque.keys():
                return _UNREAD_PREMISE.fill(line=premise.line)
    return None


def _present(side, goal: Obligation) -> frozenset[Symbol]:  # type: ignore[no-untyped-def]
    found = side.symbols & goal.opaque.keys()
    if found and any(isinstance(part, Derivative) for part in subterms(side)):
        found &= simplified(side).symbols
    return frozenset(found)


def is_surely_claimed(trial: Trial, refuted: Refutation, *, restates: bool) -> bool:
    """Whether it can be nothing but a claim. `restates` says that it opens with a name that is known."""
    link, goal = trial.link, refuted.goal
    if not trial.scope.names.by_convention:
        return True
    left, right = goal.claim.left.symbols, goal.claim.right.symbols
    tied = {x for f in goal.facts if goal.sources[f].premise for x in f.relation.difference.symbols}
    strangers = {x for x in right - left - tied if not _is_general(x, trial)}
    if link.cue is Cue.CONCLUDES and any(_is_general(x, trial) for x in left - right):
        strangers = {x for x in strangers if not _is_explained(x, trial)}
        tied |= right - strangers
    if strangers or phrases.APPROXIMATES.search(link.chain.sentence):
        return False
    has_law = bool(trial.readings[0].elaborated.trace.laws)
    if has_law and phrases.SPECIAL_LAW.search(link.chain.statement.setting.lead[-200:] + link.chain.sentence):
        return False
    if not left | right:
        return link.cue is not Cue.ASSUMES
    if not link.is_first:
        return not (isinstance(link.right, s.Numeral) and link.is_last and link.sign == "=") and not isinstance(link.left, s.Numeral)
    if restates or any(isinstance(node, s.Differentiated) for node in link.left.walk()) or (isinstance(link.left, s.Name) and link.left.primes and link.left.args):
        return True
    if has_law and phrases.CONDITIONAL.search(link.chain.statement.setting.before):
        return False
    if isinstance(link.left, s.Name) or any(_is_chosen(name, trial) for side in (link.left, link.right) for name in side.names()):
        return False
    is_concluded = link.cue in (Cue.CONCLUDES, Cue.GOAL)
    names_members = bool(vocabulary(goal.claim.difference).members)
    if left == right:
        return is_concluded or not names_members
    is_closed = all(x in tied or _is_general(x, trial) for x in left ^ right) and not names_members
    is_described = any(_is_general(x, trial) for x in left ^ right)
    return is_closed and (is_concluded or (link.chain.statement.display and (link.sign != "=" or is_described)))


def _is_chosen(name: s.Name, trial: Trial) -> bool:
    """An optimum or an iterate, such as `w^*` or `θ^{(t+1)}`, is special in a way we may not know."""
    is_marked = "^{*}" in name.base or any(isinstance(node, s.Terms) for node in name.sup)
    return is_marked and name.base not in trial.scope.names.by_family


def _is_explained(symbol: Symbol, trial: Trial) -> bool:
    name = symbol.name if isinstance(symbol, Unknown) else None
    return name is not None and any(name.base in each.mentions for each in trial.scope.names.definitions)


def _is_general(symbol: Symbol, trial: Trial) -> bool:
    """Whether the text has said what it is, so that nothing more is silently assumed of it."""
    if not isinstance(symbol, Unknown) or symbol.name is None:
        return False
    said = trial.scope.names.said_of(symbol.name)
    return bool(said & {Trait.ARBITRARY, Trait.PROBABILITY, Trait.SUBSET})
