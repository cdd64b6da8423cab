"""Telling a definition from a claim, when a relation has a lone name on one side."""

from dataclasses import replace

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Standing
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.roles.definitions import define, head_of
from maxent_sym.checking.verdicts.numbers import is_rounded
from maxent_sym.checking.verdicts.rulings import Weight, judge_unproved, proved, try_to_prove
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Entry, Named, Term
from maxent_sym.reading.meaning.glossary import Definition
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.tokens import spell, tokenize
from maxent_sym.reading.script.cues import Cue
from maxent_sym.reading.survey.alphabet import Use

_NAMING = (Cue.DEFINES, Cue.WHERE)


def as_definition(matter: Matter) -> Step | None:
    """The verdict on `name = …` at the head of a chain; None if it is some other relation."""
    context, claim = matter.context, matter.claim
    head = head_of(context, matter.left)
    if not (head and matter.is_first and claim.sign in "=≔≡∝") or matter.differentiates:
        return None
    meant = context.reader.try_term(claim.left)
    if claim.sign == "∝":
        return _as_proportional(matter, head, meant)
    if claim.sign == "≔" or matter.statement.directive == "define":
        return define(matter, head)
    if _equates_two(matter, head) or _gives_a_value(matter, meant):
        return None
    if meant is None:
        return define(matter, head)
    if context.reader.try_term(claim.right) is None:
        sought = isinstance(meant, Entry) and meant.symbol in context.solved_for()
        settled = isinstance(meant, Named) and matter.cue != Cue.DEFINES
        return None if sought or settled else define(matter, head)
    trial = Trial(matter, claim)
    return _of_unknown(trial, head, meant) if isinstance(meant, Entry) else _of_known(trial, head)


def as_naming(matter: Matter) -> Step | None:
    """`… = Z` at the end of a chain, where `Z` is new."""
    context, claim = matter.context, matter.claim
    head = head_of(context, matter.right)
    if head is None or claim.sign not in "=≔≕≡" or (matter.is_first and claim.sign == "="):
        return None
    entry, value = (context.reader.try_term(side) for side in (claim.right, claim.left))
    new = isinstance(entry, Entry) and entry.symbol not in context.seen
    if value and entry and entry.symbols.isdisjoint(value.symbols) and (new or claim.sign in "≔≕"):
        return define(replace(matter, claim=Claim(claim.right, "=", claim.left)), head)
    return None


def _equates_two(matter: Matter, head: Use) -> bool:
    """`E_P(f) = E_P̃(f)` is a constraint, whether or not either side has been defined."""
    twin = isinstance(matter.right, s.Name) and matter.right.base == head.name.base
    probability = matter.context.vocabulary.alphabet.is_probability(head.base)
    return twin and bool(head.args) and not probability


def _gives_a_value(matter: Matter, meant: Term | None) -> bool:
    """`β = 2` holds for a while; `H_0 = -½ log ½ - …` names a number for good."""
    if not (isinstance(meant, Entry) and matter.right) or any(matter.right.names()):
        return False
    computed = any(isinstance(node, s.Applied) for node in matter.right.walk())
    return meant.symbol in matter.context.seen or not computed


def _as_proportional(matter: Matter, head: Use, meant: Term | None) -> Step | None:
    """`p(y) ∝ g(y)` defines a new distribution as g over its sum."""
    context, body = matter.context, matter.claim.right
    drawn = ",".join(str(spot.letter) for spot in head.spots if not spot.given)
    new = isinstance(meant, Entry) and meant.symbol not in context.solved_for()
    if not (new and drawn and context.vocabulary.alphabet.is_probability(head.base)):
        return None
    normalised = rf"\frac{{{body}}}{{\sum_{{{drawn}}} \left({body}\right)}}"
    return define(replace(matter, claim=replace(matter.claim, right=normalised)), head)


def _of_unknown(trial: Trial, head: Use, entry: Entry) -> Step | None:
    """The name has no definition yet. It gets one, unless it is being solved for."""
    matter, context, right = trial.matter, trial.matter.context, trial.best.relation.right
    variable = any(entry.symbol in each.variables for each in context.lagrangians.values())
    sought = entry.symbol in context.solved_for() and (variable or matter.cue != Cue.DEFINES)
    known, naming = entry.symbol in context.seen, matter.cue in _NAMING
    if sought or entry.symbol in right.symbols:
        return None
    if matter.is_algebraic and matter.cue == Cue.CONDITION:
        return None if known or not matter.statement.display else define(matter, head)
    instance = known and context.is_distribution(entry.symbol) and matter.is_algebraic
    if instance and not (naming or _has_names(right)):
        return None  # "the uniform p_i = 1/n" is one case, and p stays general
    step = None
    if not naming and matter.cue != Cue.ASSUMES and (known or context.solved_for()):
        step = try_to_prove(trial) or (None if known else _as_the_solution(trial, head))
    defined = define(matter, head)
    return step or defined


def _as_the_solution(trial: Trial, head: Use) -> Step | None:
    """A new `p*` after solving for `p` also claims to be that solution."""
    if len(trial.tried) < 2 or not trial.matter.context.vocabulary.alphabet.is_probability(
        head.base
    ):
        return None
    del trial.tried[0]
    step = judge_unproved(trial, Weight.OPEN)
    return step if step.verdict.is_fault else None


def _of_known(trial: Trial, head: Use) -> Step | None:
    """The name has a meaning already, its own or the textbook's: is this a new one?"""
    matter, relation = trial.matter, trial.best.relation
    rows = reversed(matter.context.glossary.definitions.get(head.base, []))
    old = next((d for d in rows if d.head.template == head.template and not d.restated), None)
    spelt_out = not isinstance(matter.right, s.Name) and bool(relation.right.symbols)
    if _constrains(trial, spelt_out=spelt_out, defined=old is not None):
        return None
    if old and _same_text(old.body, matter.claim.right):
        return define(matter, head)
    if old is None and spelt_out and (step := _of_textbook_name(trial, head)):
        return step
    if matter.cue == Cue.DEFINES and old is None:
        return define(matter, head) if relation.right.symbols else None
    if success := trial.proved():
        return proved(trial, success)
    if not spelt_out or is_rounded(trial.claim):
        return None
    return _restated_or_rebound(trial, head, old)


def _constrains(trial: Trial, *, spelt_out: bool, defined: bool) -> bool:
    matter, relation = trial.matter, trial.best.relation
    if matter.cue == Cue.SETS and spelt_out and relation.right.symbols - matter.context.seen:
        return False  # "set H = …", with new letters, defines
    shared = relation.left.symbols & relation.right.symbols
    explains = spelt_out and not defined and any(map(matter.context.is_distribution, shared))
    return matter.cue in (Cue.ASSUMES, Cue.CONDITION, Cue.SETS) and not explains


def _of_textbook_name(trial: Trial, head: Use) -> Step | None:
    """The document's own definition of `H(p)` or `E_P(f)` wins over the textbook's."""
    matter, relation = trial.matter, trial.best.relation
    others = [name.base for name in matter.right.names() if name.args] if matter.right else []
    derived = _has_names(relation.right) or not {head.base, "H", "I"}.isdisjoint(others)
    if isinstance(relation.left, Named) or derived or not _is_generic(head):
        return None
    composite = len(head.args) > 1 and head.base in "HI" and matter.cue not in _NAMING
    success = trial.proved() if matter.cue == Cue.CONCLUDES or composite else None
    if matter.cue == Cue.CONCLUDES and not success:
        return None
    step = proved(trial, success) if success else None
    if composite and not success and (slip := judge_unproved(trial, Weight.OPEN)).verdict.is_fault:
        return slip
    defined = define(matter, head)
    return step or defined


def _restated_or_rebound(trial: Trial, head: Use, old: Definition | None) -> Step:
    """It does not follow from the old meaning. That is a fault, or else the name is reused."""
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    solved = (p.symbols for p in context.premises if p.standing == Standing.DERIVED)
    foreign = relation.right.symbols - relation.left.symbols.union(*solved)
    own = context.families(relation.left)  # a marginal of a joint that it has is nothing new
    foreign = frozenset(
        x
        for x in foreign
        if not ((use := context.use_of(x)) and context.is_distribution(x) and use.family in own)
    )
    may_rebind = old is not None or _is_generic(head) or not isinstance(relation.left, Named)
    if matter.cue in _NAMING or (may_rebind and foreign - context.seen):
        return define(matter, head)
    elsewhere = old is not None and old.section != context.section
    worked = matter.statement.display and (matter.cue == Cue.CONCLUDES or not matter.is_algebraic)
    sure = isinstance(relation.left, Named) and worked and not (may_rebind and foreign)
    faults = len(context.faults)
    step = judge_unproved(trial, Weight.CLAIM if sure and not elsewhere else Weight.OPEN)
    if old and elsewhere and step.repair and _varies(old.body, step.repair, trial):
        del context.faults[faults:]
        return define(matter, head)
    if step.verdict == Verdict.UNCHECKED and may_rebind and trial.fails_at_a_glance:
        defined = define(matter, head)
        return step if matter.cue == Cue.CONCLUDES or not (elsewhere or foreign) else defined
    return step


def _varies(body: str, repair: str, trial: Trial) -> bool:
    """A new section that negates, averages or extends a definition makes no mistake."""
    mended = repair.removeprefix(trial.claim.left).lstrip("= ")
    letters = [
        {token.text for token in tokenize(text) if token.kind != "mark"} for text in (body, mended)
    ]
    return letters[0] == letters[1] or not _has_names(trial.best.relation.right)


def _has_names(term: Term) -> bool:
    return any(isinstance(part, Named) for part in subterms(term))


def _same_text(one: str, other: str) -> bool:
    return spell(tokenize(one)) == spell(tokenize(other))


def _is_generic(head: Use) -> bool:
    return all(isinstance(item.node, s.Name) for item in head.args if not item.is_point)
