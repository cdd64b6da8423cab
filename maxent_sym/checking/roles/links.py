"""The role of each link: a definition, a condition, an equation to solve, or else a claim.

`given` has to be earned, by a new name or by words. Whatever has not earned it is judged.
"""

from dataclasses import dataclass, replace
from typing import TypeGuard

from maxent_sym.checking.link import EQUALS, Claim, Link, parsed
from maxent_sym.checking.roles import problems
from maxent_sym.checking.roles.binding import bind, definitions_of
from maxent_sym.checking.roles.definitions import (
    Status,
    as_head,
    body_of,
    define,
    is_opaque,
    is_value,
    natural,
    plain_form,
    status_of,
    with_normaliser,
)
from maxent_sym.checking.verdicts import malformed, numbers, optima
from maxent_sym.checking.verdicts.alarms import refutation
from maxent_sym.checking.verdicts.claims import Outcome, judge_claim, proved, try_proof, unchecked
from maxent_sym.checking.verdicts.trial import Taken, Trial
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading.elaboration.expressions import OPTIMUM
from maxent_sym.reading.elaboration.relations import read_term
from maxent_sym.reading.elaboration.site import Range
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import OUT_OF_SCOPE
from maxent_sym.reading.scope.letters import root
from maxent_sym.reading.scope.scope import Definition, Kind, Scope, Standing, family, letters_in
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.descriptions import Trait
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.words import Words

_DEFINES = Words("defines ${name}$", "定义 ${name}$")
_ASSUMED = Words("a stated condition", "文中给出的条件")
_UPDATE = Words("a step of an algorithm", "算法中的一步")
_SETS = Words("sets the derivative to zero", "令导数为零")
_PROBLEM = Words("states the problem", "陈述优化问题")
_DIFFER = Words("the sides are not always equal: {how}", "两边不恒等：{how}")
_FRAGMENT = Words("one side of the relation is missing", "关系式缺了一边")
_RESULT = Words(
    "a result for ${name}$ that does not follow from anything we can read",
    "这是关于 ${name}$ 的结论，但从我们能读懂的内容推不出它",
)
_NOT_PROVED = Words(
    "${fact}$ (line {line}, which is not proved)", "${fact}$（第 {line} 行，未经证明）"
)
_LASTING = {Cue.IF: Kind.CASE, Cue.TAKES: Kind.CHOICE}
_ASSUMING = (Cue.ASSUMES, Cue.TAKES, Cue.IF, Cue.SETS, Cue.WHERE, Cue.DEFINES)
_DEFINING = (Cue.DEFINES, Cue.WHERE, Cue.SETS, Cue.ASSUMES, Cue.TAKES)


@dataclass(frozen=True)
class Judged:
    outcome: Outcome
    scope: Scope  # after it


def given(why: Words) -> Outcome:
    return Outcome(Step(verdict=Verdict.GIVEN, message=why))


def judge_link(link: Link, scope: Scope, left_taken: Taken | None) -> Judged:
    """`left_taken` is the reading that the link before has settled for the left side."""
    trial = Trial(link, link.claim, scope, left_taken)
    if not (link.claim.left and link.claim.right):
        return Judged(unchecked(_FRAGMENT), scope)
    if step := malformed.unbalanced(link, scope):
        return Judged(Outcome(step), _after_garbled(link, scope))
    if garbled := next((side for side in (link.left, link.right) if _is_garbled(side)), None):
        return Judged(unchecked(garbled.reason), _after_garbled(link, scope))
    if own := next((each for each in scope.names.definitions if each.origin == link), None):
        return _defined(trial, own.head, scope)
    if link.at == 1 and link.left.text == "0" and link.chain.differentiates:  # ∂L/∂p = 0 = its form
        claim = replace(link.claim, left=link.chain.statement.sides[0].text)
        return Judged(judge_claim(Trial(link, claim, scope)), scope)
    if problems.sets_to_zero(link, scope):
        return Judged(_set_to_zero(trial), scope)
    pair = [optima.optimum_in(side, scope) for side in (link.left, link.right)]
    if (
        link.is_first
        and pair[0] is link.left
        and pair[1] is link.right
        and (named := _objective_named(link, scope))
    ):
        return Judged(given(_PROBLEM), named)
    if (
        pair[0]
        and pair[1]
        and not (
            link.is_first
            and link.cue in (Cue.DEFINES, Cue.UPDATES)
            and isinstance(link.left, s.Name)
        )
    ):
        return Judged(optima.judge_optima(link, pair[0], pair[1], scope), scope)
    if isinstance(link.left, s.Optimum) and link.is_first and link.sign in EQUALS:
        return _problem(trial, link.left)
    if link.sign in (*EQUALS, "≈", "∝") and (judged := _of_name(trial)):
        return judged
    if _is_assumed(link, scope):
        return _assumed(trial)
    return _claimed(trial)


def _is_garbled(side: s.Node) -> TypeGuard[s.Unread]:
    """Whether it could not be parsed, as against being mathematics that is out of scope."""
    is_set = side.text.startswith(r"\{") or any(token.kind == "begin" for token in side.tokens)
    return (
        isinstance(side, s.Unread)
        and not is_set
        and not any(t.text in OUT_OF_SCOPE for t in side.tokens)
    )


def _after_garbled(link: Link, scope: Scope) -> Scope:
    """A name with a broken definition is not free: it has a meaning that we cannot read."""
    head = as_head(link.left, scope.names)
    if (
        head
        and link.is_first
        and link.sign in EQUALS
        and status_of(head, link.right, scope) is Status.NEW
    ):
        return define(scope, link, head, body_of(link, scope))
    return scope


def _set_to_zero(trial: Trial) -> Outcome:
    """By a multiplier it is only the constraint again, and so can be proved."""
    premises = [p for p in trial.scope.premises if p.kind is Kind.CONSTRAINT]
    free = trial.about(trial.claim)
    vars(free)["unconstrained"] = frozenset()
    try:
        success = free.proof([premises])
    except s.Unreadable:
        success = None
    return proved(success) if success else given(_SETS)


def _objective_named(link: Link, scope: Scope) -> Scope | None:
    """`min L(w) ≡ min …` defines L, if that is new."""
    first, second = link.left, link.right
    if not (
        isinstance(first, s.Optimum)
        and isinstance(second, s.Optimum)
        and first.operator == second.operator
    ):
        return None
    name = s.bare(first.body)
    if (
        not isinstance(name, s.Name)
        or scope.names.is_law(name)
        or status_of(name, second.body, scope) is not Status.NEW
    ):
        return None
    return (
        bind(scope, Definition(name, second.body, scope.section))
        if link.sign != "=" or name.key not in scope.used
        else None
    )


def _problem(trial: Trial, optimum: s.Optimum) -> Judged:
    """`max H(P) = …` states a problem and spells out its objective."""
    link, scope, body = trial.link, trial.scope, s.bare(optimum.body)
    is_negated = isinstance(body, s.Terms) and len(body.terms) == 1
    name = s.bare(body.terms[0].body) if is_negated else body  # type: ignore[attr-defined]
    letters = letters_in(*optimum.over[:1]) - letters_in(
        *(n.right for n in optimum.over if isinstance(n, s.Comparison))
    )
    keeps_variable = letters <= scope.names.reach(letters_in(link.right)) and not isinstance(
        link.right, s.Name
    )
    if (
        isinstance(name, s.Name)
        and keeps_variable
        and not any(d.variables for d in definitions_of(name, scope.names))
    ):
        is_new = status_of(name, link.right, scope) in (Status.NEW, Status.TEXTBOOK)
        if try_proof(trial.about(Claim(body.text, "=", link.claim.right))):
            return Judged(given(_PROBLEM), scope)
        if is_new:
            text = f"-({link.claim.right})" if is_negated else link.claim.right
            return Judged(
                given(_PROBLEM),
                bind(scope, Definition(name, parsed(text, scope.names), scope.section)),
            )
    return Judged(unchecked(OPTIMUM), scope)


def _of_name(trial: Trial) -> Judged | None:
    """An equation with a name alone on one side; None if that makes no difference to its role."""
    link, scope = trial.link, trial.scope
    head = as_head(link.left, scope.names)
    opens = link.is_first or link.chain.links[link.at - 1].sign not in EQUALS or link.sign == "≔"
    if head and opens and link.sign != "≕":
        status = status_of(head, link.right, scope)
        if link.sign in "≈∝":
            return _roughly(trial, head, status)
        if link.is_first or status is Status.NEW:
            if judged := _of_head(trial, head, status):
                return judged
    tail = as_head(link.right, scope.names)
    if tail is None or link.sign in "≈∝" or link.cue in (Cue.IF, Cue.TAKES, Cue.GOAL):
        return None
    later = link.chain.links[link.at + 1] if not link.is_last else None
    is_new = status_of(tail, link.left, scope) is Status.NEW and (
        tail.key not in scope.used or link.sign in "≔≕≡" or link.cue is Cue.DEFINES
    )
    if (
        is_new
        and later
        and later.sign in EQUALS
        and not is_value(later.right)
        and status_of(tail, later.right, scope) is Status.NEW
    ):
        return _claimed(replace(trial, scope=define(scope, later, tail, body_of(later, scope))))
    if not is_new or isinstance(link.left, s.Numeral) or not link.is_read:
        return None
    if outcome := try_proof(trial):
        return Judged(outcome, scope)
    if (
        not tail.args
        and (isinstance(link.left, s.Iterated | s.Name) or link.cue is Cue.ASSUMES)
        and link.sign == "="
    ):
        step = malformed.idle_sum(link, scope.names)
        return (
            Judged(Outcome(step), scope)
            if step
            else Judged(given(_ASSUMED), scope.assuming(link.premise(scope, Kind.CONSTRAINT)))
        )
    return Judged(given(_DEFINES.fill(name=tail.text)), define(scope, link, tail, link.at))


def _roughly(trial: Trial, head: s.Name, status: Status) -> Judged | None:
    """`β ≈ 0.37` and `p ∝ …` for a name that has no formula."""
    link, scope = trial.link, trial.scope
    if status not in (Status.NEW, Status.SOUGHT):
        return None
    outcome = judge_claim(trial, restates=status is Status.SOUGHT)
    is_earned = link.cue in _DEFINING or (
        status is Status.NEW and head.key not in scope.used and link.cue is not Cue.CONCLUDES
    )
    if outcome.step.verdict is Verdict.UNCHECKED and is_earned:
        outcome = given(_DEFINES.fill(name=head.text))
    standing = Standing.STATED if is_earned else outcome.standing
    if link.sign == "≈" and numbers.lone_number(link.right):
        scope = replace(scope, rounded=scope.rounded | numbers.decimals(link.right).keys())
        if outcome.step.verdict is not Verdict.PROVED:
            scope = scope.assuming(link.premise(scope, Kind.VALUE, standing, head))
    elif link.sign == "∝" and status is Status.NEW and is_earned:
        outcomes = head.args[:1] or head.sub[-1:]
        if scope.names.is_law(head) and outcomes and s.letter_of(outcomes[0]):
            text = (
                rf"\frac{{{link.claim.right}}}{{\sum_{{{outcomes[0].text}}} ({link.claim.right})}}"
            )
            scope = bind(scope, Definition(head, parsed(text, scope.names), scope.section))
    return Judged(outcome, scope)


def _of_head(trial: Trial, head: s.Name, status: Status) -> Judged | None:
    link, scope = trial.link, trial.scope
    is_said = link.cue in _DEFINING or link.sign == "≔"
    is_solved = status is Status.SOUGHT and not is_value(link.right)
    is_update = link.cue is Cue.UPDATES and status is not Status.DEFINED
    if (is_update and not (is_solved and _is_closed_form(link, head, scope))) or _updates(link, head):
        return Judged(given(_UPDATE), scope)
    if link.cue is Cue.GOAL and link.sign != "≔":
        return None
    is_condition = link.cue is Cue.IF or (
        link.cue in (Cue.TAKES, Cue.ASSUMES, Cue.SETS)
        and status is not Status.NEW
        and (not head.args or isinstance(link.right, s.Name))
    )
    is_given_value = is_value(link.right) and link.cue is not Cue.IF
    if is_condition and not (status is Status.NEW and (is_given_value or head.args)):
        return None
    if isinstance(link.right, s.Optimum) and status is Status.DEFINED and plain_form(head, scope):
        return Judged(given(_DEFINES.fill(name=head.text)), scope)
    if status is Status.TIED:
        return (
            _defined(trial, head, define(scope, link, head, link.at + 1))
            if head.primes and link.cue is Cue.DEFINES
            else None
        )
    if status is Status.NEW:
        return _new(trial, head, is_said=is_said)
    if status is Status.SOUGHT and not (is_said and link.cue is not Cue.WHERE):
        return _result(trial, head)
    outcome = try_proof(trial) if status is not Status.SOUGHT else None
    if outcome and (status is Status.TEXTBOOK or not _is_contingent(outcome)):
        first = status is Status.TEXTBOOK and is_said
        return Judged(
            given(_DEFINES.fill(name=head.text)) if first and link.cue is Cue.DEFINES else outcome,
            scope,
        )
    if outcome and not (
        link.cue is Cue.DEFINES and problems.is_lagrangian(link, link.right, scope.names)
    ):
        return _recorded(link, scope, outcome)
    if is_said or (status is Status.TEXTBOOK and _spells_out(link, head, scope)):
        return _defined(trial, head, define(scope, link, head, body_of(link, scope)))
    return _restated(trial, head)


def _is_closed_form(link: Link, head: s.Name, scope: Scope) -> bool:
    """An update that does not use the old value is a solution, which can be checked."""
    return family(root(head.base)) not in scope.names.reach(letters_in(link.right))


def _updates(link: Link, head: s.Name) -> bool:
    """`w = w - η g`: the name is one of the terms."""
    terms = link.right.terms if isinstance(link.right, s.Terms) else ()
    is_step = len(terms) > 1 and terms[0].body.text == head.text and not terms[0].negative
    return is_step and (link.sign == "≔" or link.cue is not Cue.CONCLUDES or not head.args)


def _spells_out(link: Link, head: s.Name, scope: Scope) -> bool:
    """The first formula for an entropy or a mean defines it, unless it is one in terms of others."""
    quantities = (Trait.ENTROPY, Trait.DIVERGENCE, Trait.EXPECTATION)
    if is_value(link.right) or any(
        n.args and any(scope.names.has(n, t) for t in quantities) for n in link.right.names()
    ):
        return False
    is_mean = scope.names.has(head, Trait.EXPECTATION) and all(
        isinstance(a, s.Name) for a in head.args
    )
    is_sum = any(isinstance(node, s.Iterated | s.Unread) for node in link.right.walk())
    return (is_mean and is_sum) or (link.cue is not Cue.CONCLUDES and head.text not in scope.used)


def _is_contingent(outcome: Outcome) -> bool:
    """Whether the proof used more than definitions and signs."""
    used = outcome.success.premises if outcome.success else ()
    return any(premise.text and premise.sign == "=" for premise in used)


def _new(trial: Trial, head: s.Name, *, is_said: bool) -> Judged:
    """A name with no formula yet. One that equations already speak of may be getting a result."""
    link, scope = trial.link, _without_value(trial.scope, trial.link, head)
    trial = replace(trial, scope=scope)
    equations = (
        p
        for p in scope.premises
        if p.sign == "=" and p.kind in (Kind.CONSTRAINT, Kind.STATIONARITY, Kind.ASSUMPTION)
    )
    is_tied = any(
        n.key == head.key and len(n.args) == len(head.args)
        for p in equations
        for side in (p.left, p.right)
        for n in side.names()
    )
    is_used = head.key in scope.used or any(
        p.sentence >= scope.sentence - 1 and head.key in p.text for p in scope.premises
    )
    if (
        (is_tied or is_used or scope.names.is_law(head))
        and not is_said
        and (outcome := try_proof(trial))
    ):
        return Judged(outcome, _with_result(scope, link, head, outcome))
    is_marked = head.base != root(head.base) and not head.base.startswith((r"\tilde", r"\bar"))
    is_concluded = (
        link.cue is Cue.CONCLUDES and not is_said and not is_opaque(link.right, scope.names)
    )
    if (
        is_tied
        and not is_said
        and (is_used or not scope.names.is_law(head))
        and not is_opaque(link.right, scope.names)
    ):
        differentiates = any(isinstance(node, s.Differentiated) for node in link.right.walk())
        outcome = judge_claim(trial, restates=differentiates or link.cue is Cue.CONCLUDES)
        return Judged(outcome, _with_result(scope, link, head, outcome))
    if is_concluded and (is_used or is_marked):
        note = _NOT_PROVED.fill(fact=str(link.claim), line=link.line)
        return Judged(
            unchecked(_RESULT.fill(name=head.text)),
            define(scope, link, head, body_of(link, scope), note),
        )
    at = body_of(link, scope)
    for other in link.chain.links[link.at : at]:
        name = as_head(other.left, scope.names)
        if name and (other is link or status_of(name, link.chain.nodes[at], scope) is Status.NEW):
            scope = define(scope, other, name, at)
    return _defined(trial, head, scope)


def _defined(trial: Trial, head: s.Name, scope: Scope) -> Judged:
    link, names = trial.link, scope.names
    own = next((each for each in names.definitions if each.origin == link), None)
    is_lagrangian = bool(own and own.variables)
    body = own.body if own else natural(head, link.right, link.claim.right, names)
    step = malformed.free_in_definition(link, head, body, scope, is_lagrangian=is_lagrangian)
    return Judged(Outcome(step) if step else given(_DEFINES.fill(name=head.text)), scope)


def _without_value(scope: Scope, link: Link, head: s.Name) -> Scope:
    """A letter that is given another value loses its last one, unless that was derived."""
    if not is_value(link.right):
        return scope
    return scope.without(
        lambda p: (
            p.subject is not None
            and p.subject.text == head.text
            and p.standing is Standing.UNCHECKED
            and is_value(p.right)
        )
    )


def _with_result(scope: Scope, link: Link, head: s.Name, outcome: Outcome) -> Scope:
    kind = (
        Kind.VALUE
        if is_value(link.right) and outcome.standing is Standing.UNCHECKED
        else Kind.RESULT
    )
    return _rounded(scope, link, outcome).assuming(
        outcome.premise(link, scope, kind, head)
    )


def _rounded(scope: Scope, link: Link, outcome: Outcome) -> Scope:
    """A decimal that was not shown to be exact may have been rounded."""
    if outcome.success:
        return scope
    fresh = numbers.decimals(link.right).keys() - numbers.decimals(link.left).keys()
    return replace(scope, rounded=scope.rounded | fresh) if fresh else scope


def _result(trial: Trial, head: s.Name) -> Judged:
    """A formula for the unknown is a claim. Its solution's own name, if it has one, then means that."""
    link, scope = trial.link, _without_value(trial.scope, trial.link, head)
    plain = plain_form(head, scope) or head.text
    name = parsed(plain, scope.names)
    is_named = isinstance(name, s.Name) and name.key != head.key
    if isinstance(link.right, s.Optimum):
        return Judged(given(_DEFINES.fill(name=head.text)), define(scope, link, head, link.at + 1))
    if is_opaque(link.right, scope.names) and is_named:
        return _defined(trial, head, define(scope, link, head, link.at + 1))
    scope = with_normaliser(scope, head, link.chain.nodes[link.at + 1], link.claim.right)
    outcome = judge_claim(Trial(link, replace(link.claim, left=plain), scope), restates=True)
    if outcome.step.repair:
        repair = outcome.step.repair.replace(plain, link.claim.left, 1)
        outcome = replace(outcome, step=replace(outcome.step, repair=repair))
    is_elsewhere = not any(
        p.section == scope.section for p in scope.premises if p.kind is Kind.STATIONARITY
    )
    if (
        outcome.is_refuted
        and not outcome.step.verdict.is_fault
        and is_elsewhere
        and link.cue is not Cue.CONCLUDES
    ):
        return _defined(trial, head, define(trial.scope, link, head, link.at + 1))
    premise = replace(
        outcome.premise(link, scope, Kind.RESULT, name if isinstance(name, s.Name) else None),
        left=name,
    )
    if is_named and not is_value(link.right):
        scope = define(scope, link, head, link.at + 1)
    elif is_named:
        scope = scope.assuming(link.premise(scope, Kind.VALUE, subject=head))
    return Judged(outcome, _rounded(scope, link, outcome).assuming(premise))


def _restated(trial: Trial, head: s.Name) -> Judged:
    """A name stated again is a claim. In a new section it may be a new definition instead."""
    link, scope = trial.link, trial.scope
    own = definitions_of(head, scope.names)
    is_here = not own or own[0].section == scope.section
    if own and is_here and phrases.ANOTHER_PROBLEM.search(link.chain.statement.setting.lead):
        return Judged(
            unchecked(_RESULT.fill(name=head.text)), define(scope, link, head, link.at + 1)
        )
    is_concluded = link.cue is Cue.CONCLUDES
    is_related = bool(own) and not own[0].note and _is_related(own[0], link, scope)
    if (
        own
        and own[0].variables
        and (
            not is_here or not letters_in(link.right) <= scope.names.reach(own[0].mentions) | {"e"}
        )
    ):
        multipliers = {family(name.base) for name, _ in problems.penalties(link.right)}
        if (
            multipliers
            and problems.is_lagrangian(link, link.right, scope.names)
            and (not is_here or multipliers - own[0].variables)
        ):
            return _defined(trial, head, define(scope, link, head, link.at + 1))
    if not (is_here or is_concluded or is_related or is_value(link.right)):
        return _defined(trial, head, define(scope, link, head, body_of(link, scope)))
    is_fresh = (
        bool(own)
        and is_here
        and not own[0].note
        and not phrases.NAMES_IT.search(link.chain.statement.setting.introduction)
    )
    is_sure = (
        (is_concluded and (is_here or is_related) and not (own and own[0].note))
        or (is_fresh and not phrases.WORD.search(link.chain.statement.setting.lead))
        or (is_fresh and any(isinstance(n, s.Differentiated) for n in link.right.walk()))
        or not own
    )
    outcome = judge_claim(trial, restates=is_sure)
    if (
        outcome.step.verdict is not Verdict.UNCHECKED
        or not own
        or is_value(link.right)
        or not link.is_read
    ):
        return _recorded(link, scope, outcome)
    if own[0].head.text.replace("P", "p") != head.text.replace("P", "p") and not (
        outcome.is_refuted and not is_here
    ):
        return _recorded(link, scope, outcome)
    if outcome.is_refuted and not (is_here or is_concluded):
        return _defined(trial, head, define(scope, link, head, body_of(link, scope)))
    if (
        isinstance(link.right, s.Name)
        or is_opaque(link.right, scope.names)
        or family(head.base) in scope.names.reach(letters_in(link.right))
    ):
        return _recorded(link, scope, outcome)
    note = _NOT_PROVED.fill(fact=str(link.claim), line=link.line)
    body = natural(head, link.right, link.claim.right, scope.names)
    if is_here and not own[0].variables:
        scope = scope.assuming(
            replace(
                link.premise(scope, Kind.RESULT, Standing.UNCHECKED), left=own[0].body, right=body
            )
        )
    return Judged(
        outcome, bind(scope, Definition(head, body, scope.section, note=note), is_new_form=is_here)
    )


def _is_related(old: Definition, link: Link, scope: Scope) -> bool:
    """Whether the new formula is made of all the unknowns that the old one is."""
    terms = [read_term(node, scope.names) for node in (old.body, link.right)]
    if terms[0] is None or terms[1] is None:
        return False
    before, after = (
        {x for x in term.symbols if not isinstance(x, Range)} for term in terms if term
    )
    return before <= after


def _is_assumed(link: Link, scope: Scope) -> bool:
    """Words earn it. So does bounding a letter that has no formula, as `β > 0` does."""
    if link.cue is Cue.GOAL or (link.sign == "≈" and not link.is_first):
        return False
    sides = (link.left, link.right)
    is_bound = link.sign in "<>≤≥≠" and any(map(is_value, sides))
    name = next((side for side in sides if isinstance(side, s.Name)), None)
    is_free = name is not None and status_of(
        name, link.left if name is link.right else link.right, scope
    ) in (Status.NEW, Status.SOUGHT)
    if (
        is_bound
        and is_free
        and name
        and (link.cue is not Cue.CONCLUDES or name.key not in scope.used)
    ):
        return True
    symbols = [
        frozenset(x for x in term.symbols if not isinstance(x, Range))
        if (term := read_term(side, scope.names))
        else None
        for side in sides
    ]
    if symbols == [frozenset()] * 2 and not any(isinstance(side, s.Name) for side in sides):
        return False  # plain arithmetic is right or wrong, whatever is said of it
    is_order = link.sign in "<>≤≥" and all(isinstance(side, s.Name) for side in sides)
    is_identity = bool(symbols[0]) and symbols[0] == symbols[1] and not is_order
    is_plain = any(is_value(side) or isinstance(side, s.Name) for side in sides) and not is_identity
    is_plain &= not any(
        isinstance(node, s.Differentiated) for side in sides for node in side.walk()
    )
    differentiates = problems.derivative_in(link.chain) is not None and link.cue not in (
        Cue.ASSUMES,
        Cue.IF,
    )
    if link.cue in (Cue.ASSUMES, Cue.IF, Cue.SETS):
        return (link.is_first or is_plain) and not differentiates
    if link.cue in (Cue.TAKES, Cue.WHERE, Cue.DEFINES):
        return not is_identity and not differentiates and (link.is_first or is_plain)
    is_solving = not scope.unknowns.isdisjoint(letters_in(*sides) - {"p"})
    is_stated = link.is_first or (link.is_last and is_value(link.right))
    is_shaped = all(_is_plain_side(side, scope) for side in sides) or (
        is_value(link.right) and (link.sign == "=" or isinstance(link.left, s.Terms))
    )
    is_known = (
        isinstance(link.left, s.Name)
        and status_of(link.left, link.right, scope) is Status.DEFINED
        and not link.left.args
    )
    derives = any(isinstance(node, s.Differentiated) for side in sides for node in side.walk())
    return (
        link.cue is Cue.RECALLS
        and is_stated
        and is_shaped
        and not (is_identity or is_solving or derives or is_known)
    )


def _is_plain_side(side: s.Node, scope: Scope) -> bool:
    """A number, a name or one sum: what the side of a constraint looks like."""
    return is_value(side) or isinstance(side, s.Name | s.Iterated | s.Unread)


def _assumed(trial: Trial) -> Judged:
    link, scope = trial.link, trial.scope
    if step := malformed.idle_sum(link, scope.names):
        return Judged(Outcome(step), scope)
    if (
        link.sign in "<≤"
        and link.right.text == "0"
        and link.cue is not Cue.IF
        and isinstance(link.left, s.Name)
        and scope.names.is_law(link.left)
    ):
        return _claimed(trial, restates=True)  # no probability is negative, whatever is assumed
    outcome = try_proof(trial) if link.cue is not Cue.IF else None
    is_restated = (
        outcome
        and outcome.success
        and len(outcome.success.premises) == 1
        and not outcome.success.read.elaborated.trace.definitions
    )
    if (
        outcome
        and not (is_restated and link.cue in _ASSUMING)
        and outcome.standing is Standing.STATED
    ):
        return Judged(
            outcome, scope.assuming(outcome.premise(link, scope, Kind.RESULT)) if link.sign == "=" else scope
        )
    kind = _LASTING.get(link.cue, Kind.CONSTRAINT if link.sign == "=" else Kind.ASSUMPTION)
    subject = as_head(link.left, scope.names) if link.sign == "=" else None
    if link.sign in "≈∝" or phrases.ONLY_IF.search(link.chain.statement.setting.before):
        return Judged(given(_ASSUMED), scope)
    if subject and link.cue in (Cue.IF, Cue.TAKES):
        scope = scope.without(
            lambda p: (
                p.kind in (Kind.CASE, Kind.CHOICE, Kind.VALUE)
                and p.subject is not None
                and p.subject.text == subject.text
            )
        )
    elif link.cue is Cue.IF:
        scope = scope.without(lambda p: p.kind is Kind.CASE and p.sentence != scope.sentence)
    premise = link.premise(scope, kind, subject=subject)
    others = (
        parsed(side.text, scope.names) for side in link.chain.statement.subjects if link.is_first
    )
    more = [
        replace(
            premise, left=other, text=f"{other.text} {premise.text.removeprefix(link.claim.left)}"
        )
        for other in others
    ]
    return Judged(given(_ASSUMED), scope.assuming(premise, *more))


def _claimed(trial: Trial, *, restates: bool = False) -> Judged:
    link, scope = trial.link, trial.scope
    if link.sign == "≠" and not any(map(is_value, (link.left, link.right))):
        return Judged(try_proof(trial) or _unequal(trial), scope)
    outcome = judge_claim(trial, restates=restates)
    if (
        outcome.step.verdict is Verdict.UNCHECKED
        and link.is_first
        and (step := malformed.idle_sum(link, scope.names))
    ):
        outcome = Outcome(step)
    return _recorded(link, scope, outcome)


def _unequal(trial: Trial) -> Outcome:
    """Between two expressions, ≠ mostly says only that they are not always equal."""
    equal = trial.about(replace(trial.claim, sign="="))
    if try_proof(equal):
        return judge_claim(trial, restates=True)
    step = refutation(equal).step
    return (
        Outcome(Step(verdict=Verdict.PROVED, message=_DIFFER.fill(how=step.message)))
        if step.verdict is Verdict.FALSE
        else Outcome(step)
    )


def _recorded(link: Link, scope: Scope, outcome: Outcome) -> Judged:
    """Later steps may use it, unless it follows from the definitions anyway, or is only a goal."""
    scope = _rounded(scope, link, outcome)
    is_idle = (
        outcome.step.verdict is Verdict.PROVED and not _is_contingent(outcome) and link.sign == "="
    )
    is_idle |= any(isinstance(side, s.Optimum) for side in (link.left, link.right))
    if (
        is_idle
        or link.cue is Cue.GOAL
        or link.sign in "≈∝≠"
        or (outcome.step.verdict is Verdict.PROVED and not outcome.success)
    ):
        return Judged(outcome, scope)
    subject = as_head(link.left, scope.names) if link.sign in EQUALS else None
    may_be_case = outcome.is_refuted and not outcome.step.verdict.is_fault
    kind = Kind.CASE if may_be_case and phrases.CONDITIONAL.search(link.chain.sentence) else Kind.RESULT
    return Judged(outcome, scope.assuming(outcome.premise(link, scope, kind, subject)))
