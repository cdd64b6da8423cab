"""When a counterexample is an alarm.

Every natural reading must fail, on an instance of all that may be in force, with nothing opaque in
what differs. And the relation must be a claim, which a condition or a new definition is not.
"""

from dataclasses import dataclass

from maxent_sym.checking.verdicts import numbers
from maxent_sym.checking.verdicts.obligation import Obligation, arrays
from maxent_sym.checking.verdicts.trial import Read, Trial
from maxent_sym.logic.decide import decide, refute, simplified
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Symbol
from maxent_sym.reading.elaboration.points import is_greek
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
    "it may follow from line {line}, which we cannot read in full",
    "它可能来自第 {line} 行，而该行我们没能完全读懂",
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
        return undecided(
            _NEEDS_MORE.fill(
                what="; ".join(f"${text}$" for text in step.assumes) if any(possible) else "…"
            )
        )
    if step.verdict is Verdict.FALSE:
        for read in others:
            other = trial.obligation(read, premises, with_possible=True)
            if not refute(other.claim, other.facts):
                return undecided(
                    _OTHER_READING.fill(reading=read.notes[-1] if read.notes else usual.notes[-1])
                )
    return Refutation(step, goal, premises)


def _to_meet(trial: Trial, read: Read) -> list[Premise]:
    """Inside a chain the author rewrites an expression, which an unread equation seldom licenses."""
    premises = [
        p for p in trial.everything if p.section == trial.scope.section or not _is_unread(p, trial)
    ]
    if (
        trial.link.chain.differentiates
    ):  # a formula for a derivative holds away from the optimum too
        own = arrays(read.elaborated.relation.difference)
        premises = [
            p
            for p in premises
            if p.kind not in (Kind.STATIONARITY, Kind.CONSTRAINT)
            or _symbols(p, trial) <= own
            or not _is_solved_away(p, trial, own)
        ]
    return (
        premises
        if trial.link.is_first and not trial.link.chain.differentiates
        else [p for p in premises if not _is_unread(p, trial)]
    )


def _symbols(premise: Premise, trial: Trial) -> frozenset[Symbol]:
    read = read_premise(premise, trial.scope.names)
    return arrays(read.relation.difference) if read else frozenset()


def _is_solved_away(premise: Premise, trial: Trial, own: frozenset[Symbol]) -> bool:
    """Whether the claim has neither the variable of the premise's problem nor a target of it."""
    letters = {family(x.name.base) for x in own if isinstance(x, Unknown) and x.name}
    sought = (p.variables for p in trial.scope.premises if p.objective == premise.objective)
    return (
        bool(premise.objective)
        and letters.isdisjoint(frozenset[str]().union(*sought))
        and not any(not x.sorts and x.template.isupper() for x in own)
    )


def _is_unread(premise: Premise, trial: Trial) -> bool:
    read = read_premise(premise, trial.scope.names)
    return read is None or any(
        isinstance(x, Unknown) and x.opaque for x in read.relation.difference.symbols
    )


def _is_hard_to_meet(premise: Premise, trial: Trial, read: Read) -> bool:
    """A constraint with an unknown of its own is met by choosing that one, as a target is."""
    is_old = premise.standing is Standing.POSSIBLE and premise.section != trial.scope.section
    if is_old or premise.sign == "≈":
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
        kept = sorted(
            simplified(claim.difference).symbols & left, key=lambda symbol: symbol.template
        )
        for at, symbol in enumerate(kept):
            if any(goal.opaque[symbol][0] == goal.opaque[other][0] for other in kept[:at]):
                return goal.opaque[symbol][1]
    if trial.link.is_first:
        for fact in goal.facts:
            premise = goal.sources[fact].premise
            if (
                premise
                and premise.line
                and (fact.relation.difference.symbols - left) & goal.opaque.keys()
            ):
                return _UNREAD_PREMISE.fill(line=premise.line)
    return None


def _present(side, goal: Obligation) -> frozenset[Symbol]:  # type: ignore[no-untyped-def]
    found = side.symbols & goal.opaque.keys()
    if found and any(isinstance(part, Derivative) for part in subterms(side)):
        found &= simplified(side).symbols
    return frozenset(found)


def is_surely_claimed(trial: Trial, refuted: Refutation, *, restates: bool) -> bool:
    """Whether it can be nothing but a claim. `restates` says that it gives a result for a known name."""
    link, goal = trial.link, refuted.goal
    chain, setting = link.chain, link.chain.statement.setting
    if not trial.scope.names.by_convention:
        return True
    left, right = goal.claim.left.symbols, goal.claim.right.symbols
    tied = _tied(goal, link.is_first)
    if link.cue is Cue.CONCLUDES and any(_is_general(x, trial) for x in left - right):
        tied |= {x for x in right if _is_explained(x, trial)}
    strangers = {x for x in right - left - tied if not _is_general(x, trial)}
    loose = {index.name for index in goal.shown.right.free - goal.shown.left.free}
    if (
        not link.is_first
        and loose
        & {token.text for token in link.right.tokens}
        & {*trial.scope.names.letters.indices}
        and link.sign == "="
    ):
        return not isinstance(link.right, s.Name) or bool(
            link.right.args
        )  # the left side cannot depend on it
    if (
        strangers
        or phrases.APPROXIMATES.search(chain.sentence)
        or any(_is_special(x, trial) for x in (left ^ right if chain.differentiates else left | right))
    ):
        return False
    if phrases.UNIVERSAL.search(setting.introduction) and link.cue in (Cue.NONE, Cue.CONCLUDES) and link.is_first:
        return True
    if not isinstance(link.left, s.Name) and numbers.closed(goal):
        return True
    has_law = bool(trial.readings[0].elaborated.trace.laws)
    if has_law and phrases.SPECIAL_LAW.search(setting.lead[-200:] + chain.sentence):
        return False
    if not left | right:
        return not any(isinstance(side, s.Name) for side in (link.left, link.right)) or restates
    is_plain = [
        isinstance(side, s.Numeral) or _is_variable(side, trial) for side in (link.left, link.right)
    ]
    if not link.is_first:
        return not (
            is_plain[0]
            or (is_plain[1] and link.is_last and link.sign == "=" and not chain.differentiates)
        )
    if phrases.DERIVES.search(setting.introduction) and not isinstance(link.left, s.Name):
        return True
    if (
        all(isinstance(side, s.Name) for side in (link.left, link.right))
        and left != right
        and not chain.differentiates
    ):
        return False  # two quantities set equal, as a constraint sets two means
    if (
        not simplified(
            goal.claim.difference,
            [f for f in goal.facts if goal.sources[f].standing is Standing.USUAL],
        ).symbols
        and not any(isinstance(x, str) for x in vocabulary(goal.claim.difference).unknowns)
        and has_law
    ):
        return True  # nothing is left that it could be a condition on
    if (
        restates
        or chain.differentiates
        or any(isinstance(node, s.Differentiated) for node in link.left.walk())
    ):
        return True
    if (
        (isinstance(link.left, s.Name)
        and link.sign == "=")
        or (has_law and phrases.CONDITIONAL.search(setting.before))
    ):
        return False
    is_concluded = link.cue is Cue.CONCLUDES or (
        link.cue is Cue.GOAL and not setting.after.lstrip().startswith("therefore")
    )
    names_members = bool(vocabulary(goal.claim.difference).members)
    if left == right:
        return is_concluded or not names_members
    is_rewritten = not any(isinstance(side, s.Name | s.Iterated) for side in (link.right,)) and right and right <= left
    if is_rewritten and chain.statement.display and not trial.scope.unknowns and not names_members and link.sign == "=":
        return True
    is_bound = link.sign != "=" and not (left and right)
    is_closed = all(
        x in tied or _is_general(x, trial) or (_is_law(x, trial) and (is_bound or left & right))
        for x in left ^ right
    )
    is_described = any(_is_general(x, trial) for x in left ^ right)
    return (
        is_closed
        and not names_members
        and (is_concluded or (chain.statement.display and (is_bound or is_described)))
    )


def may_be_special(trial: Trial) -> bool:
    """A bound on an optimum or an iterate holds because of what that is, which we are not told."""
    link, names = trial.link, trial.scope.names
    own = (name for side in (link.left, link.right) for name in side.names())
    marked = (n for n in own if "^{" in n.base or any(isinstance(x, s.Terms) for x in n.sup))
    return link.sign != "=" and any(family(n.base) not in names.by_family for n in marked)


def has_strangers(goal: Obligation) -> bool:
    """Whether the right side brings in an unknown that neither the left nor a premise has."""
    return bool(goal.claim.right.symbols - goal.claim.left.symbols - _tied(goal, is_first=False))


def _tied(goal: Obligation, is_first: bool) -> set[Symbol]:
    """The unknowns that stated equations speak of. Inside a chain, so does the rule of a joint."""
    equations = (
        fact
        for fact in goal.facts
        if fact.relation.sign == "="
        and (premise := goal.sources[fact].premise)
        and premise.standing is not Standing.POSSIBLE
    )
    stated = (
        fact
        for fact in equations
        if goal.sources[fact].premise.text
        or (not is_first and len(fact.relation.difference.symbols) > 1)
    )  # type: ignore[union-attr]
    return {symbol for fact in stated for symbol in fact.relation.difference.symbols}


def _is_variable(side: s.Node, trial: Trial) -> bool:
    return (
        isinstance(side, s.Name)
        and family(side.base) not in trial.scope.names.by_family
        and not trial.readings[0].elaborated.trace.notes
    )


def _is_law(symbol: Symbol, trial: Trial) -> bool:
    return (
        isinstance(symbol, Unknown)
        and symbol.name is not None
        and trial.scope.names.is_law(symbol.name)
    )


def _is_special(symbol: Symbol, trial: Trial) -> bool:
    """`w^*`, `f^#`, `θ^{(t+1)}` and `h_θ(x)` have a meaning that the text has not given us."""
    if not isinstance(symbol, Unknown) or symbol.name is None or symbol.opaque:
        return False
    name, letters = symbol.name, trial.scope.names.letters
    is_iterate = any(isinstance(node, s.Terms) for part in name.names() for node in part.sup)
    has_parameter = bool(name.args) and any(
        is_greek(node.text) and not letters.is_index(node.text) for node in name.sub
    )
    return "^{" in name.base or is_iterate or (has_parameter and not _is_law(symbol, trial))


def _is_explained(symbol: Symbol, trial: Trial) -> bool:
    name = symbol.name if isinstance(symbol, Unknown) else None
    return name is not None and any(
        name.base in each.mentions for each in trial.scope.names.definitions
    )


def _is_general(symbol: Symbol, trial: Trial) -> bool:
    """Whether the text has said what it is, so that nothing more is silently assumed of it."""
    if not isinstance(symbol, Unknown) or symbol.name is None:
        return False
    said = trial.scope.names.said_of(symbol.name)
    return bool(said & {Trait.ARBITRARY, Trait.SIGNED, Trait.PROBABILITY, Trait.SUBSET})
