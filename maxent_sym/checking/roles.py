"""What a link is for: to define, to assume, to set to zero, or to claim."""

import re
from dataclasses import replace

from maxent_sym.checking import definitions
from maxent_sym.checking.claims import Claim
from maxent_sym.checking.matter import Matter
from maxent_sym.checking.numbers import is_rounded
from maxent_sym.checking.premises import Premise, Standing, cited
from maxent_sym.checking.trial import Trial
from maxent_sym.checking.verdicts import Weight, judge_unproved, note_slope, proved, try_to_prove
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Entry, Named, Relation, Size, Sort, Term, as_term
from maxent_sym.reading import syntax as s
from maxent_sym.reading.alphabet import Use
from maxent_sym.reading.cues import Cue
from maxent_sym.words import Words

ASSUMED = Words("a constraint or condition, in force from here", "约束或条件，从这里起生效")
_VALUE = Words("a value or a special case", "给定的取值或特殊情形")
_UPDATE = Words("a step of an algorithm", "算法中的一步")
_TO_SOLVE = Words("an equation to be solved", "待求解的方程")
_REPORTED = Words("a reported value or an approximation", "给出的数值或近似")

_TRANSCENDENTAL = re.compile(r"\\(log|ln|exp|partial|nabla)|e\^")


def given(message: Words, relation: Relation | None = None) -> Step:
    return Step(verdict=Verdict.GIVEN, message=message, read_as=latex(relation) if relation else "")


def judge_link(matter: Matter) -> Step:
    """Raises `Unreadable` if the link is not a definition and a side has no meaning."""
    claim = matter.claim
    if _is_update(matter):
        return given(_UPDATE)
    if claim.sign in "=≔≡∝" and matter.is_first and (step := _as_definition(matter)):
        return step
    if claim.sign in "=≔≕≡" and (step := _as_naming(matter)):
        return step
    trial = Trial(matter, claim)
    relation = trial.best.relation
    if matter.differentiates and claim.sign == "=" and relation.right == as_term(0):
        return _set_to_zero(trial)
    step = _as_premise(trial) or _as_claim(trial)
    if matter.differentiates and matter.is_first:
        note_slope(trial)
    return step


def _is_update(matter: Matter) -> bool:
    """`b = b - η G'(b)`, or "initialise b = 0"."""
    left, right = matter.head, matter.right
    if not isinstance(left, s.Name) or right is None:
        return False
    first = right.terms[0].body if isinstance(right, s.Terms) else None
    first = right.factors[0] if isinstance(right, s.Factors) and matter.cue == Cue.UPDATES else first
    again = matter.is_first and first is not None and first.text == left.text and matter.claim.sign in "=≔"
    starts = matter.cue == Cue.UPDATES and matter.is_first and not any(right.names())
    return again or starts


# Definitions.


def _as_definition(matter: Matter) -> Step | None:
    context, claim = matter.context, matter.claim
    head = definitions.head_of(context, matter.left)
    if head is None or matter.differentiates:
        return None
    body = claim.right
    meant = context.reader.try_term(claim.left)
    if claim.sign == "∝":
        return _as_proportional(matter, head, meant)
    twin = isinstance(matter.right, s.Name) and matter.right.base == head.name.base
    if twin and head.args and claim.sign == "=" and not matter.context.vocabulary.alphabet.is_probability(head.base):
        return None
    explicit = claim.sign == "≔" or matter.statement.directive == "define"
    if isinstance(meant, Entry) and matter.right and not any(matter.right.names()) and not explicit:
        computed = any(isinstance(node, s.Applied) for node in matter.right.walk())
        if meant.symbol in context.seen or not computed:
            return None
    if explicit or context.reader.try_term(body) is None:
        defined = isinstance(meant, Named) and not explicit and matter.cue != Cue.DEFINES
        solving = isinstance(meant, Entry) and meant.symbol in context.solved_for()
        return None if defined or (solving and not explicit) else definitions.define(matter, head, body)
    if meant is None:
        return definitions.define(matter, head, body)
    trial = Trial(matter, claim)
    if isinstance(meant, Entry):
        return _of_unknown(trial, head, meant)
    return _of_known(trial, head, meant)


def _as_proportional(matter: Matter, head: Use, meant: Term | None) -> Step | None:
    """`p(y) ∝ g(y)` defines a new distribution as g over its sum."""
    drawn = ",".join(str(spot.letter) for spot in head.spots if not spot.given)
    if not isinstance(meant, Entry) or meant.symbol in matter.context.solved_for():
        return None
    if not (drawn and matter.context.vocabulary.alphabet.is_probability(head.base)):
        return None
    body = matter.claim.right
    return definitions.define(matter, head, rf"\frac{{{body}}}{{\sum_{{{drawn}}} \left({body}\right)}}")


def _of_unknown(trial: Trial, head: Use, entry: Entry) -> Step | None:
    """The name has no definition yet. It gets one, unless it is being solved for."""
    matter, context, right = trial.matter, trial.matter.context, trial.best.relation.right
    naming = matter.cue in (Cue.DEFINES, Cue.WHERE)
    solving = entry.symbol in context.solved_for()
    if entry.symbol in right.symbols:
        return None
    if solving and not (matter.cue == Cue.DEFINES and entry.symbol not in _variables(trial)):
        return None
    known = entry.symbol in context.seen
    simple = not _TRANSCENDENTAL.search(matter.right.text if matter.right else "")
    if matter.cue == Cue.CONDITION and simple and (known or not matter.statement.display):
        return None
    if known and context.is_distribution(entry.symbol) and simple and not naming:
        if not any(isinstance(part, Named) for part in subterms(right)):
            return None
    step = None
    if not naming and (known or context.solved_for()) and matter.cue != Cue.ASSUMES:
        step = try_to_prove(trial)
        if step is None and len(trial.tried) > 1 and not known and matter.context.vocabulary.alphabet.is_probability(head.base):
            found = judge_unproved(replace_attempts(trial), Weight.OPEN)
            step = found if found.verdict.is_fault else None
    defined = definitions.define(matter, head, matter.claim.right)
    return step or defined


def replace_attempts(trial: Trial) -> Trial:
    """Judge a new `p*` as the `p` that was solved for."""
    del trial.tried[0]
    return trial


def _variables(trial: Trial) -> set[object]:
    return {x for each in trial.matter.context.lagrangians.values() for x in each.variables}


def _of_known(trial: Trial, head: Use, meant: Term) -> Step | None:
    """The name has a meaning already, its own or the textbook's: is this a new one?"""
    matter, context = trial.matter, trial.matter.context
    right = trial.best.relation.right
    own = [d for d in context.glossary.definitions.get(head.base, []) if not d.restated]
    same = next((d for d in reversed(own) if d.head.template == head.template), None)
    naming = matter.cue in (Cue.DEFINES, Cue.WHERE)
    shares = any(map(context.is_distribution, meant.symbols & right.symbols))
    spelt_out = not isinstance(matter.right, s.Name) and bool(right.symbols)
    if matter.cue in (Cue.ASSUMES, Cue.CONDITION, Cue.SETS) and not (shares and spelt_out and not same):
        if not (matter.cue == Cue.SETS and spelt_out and right.symbols - context.seen):
            return None
    if same and _same_text(same.body, matter.claim.right, matter):
        return definitions.define(matter, head, matter.claim.right)
    if matter.cue == Cue.DEFINES and not (same and (success := trial.proved())):
        return definitions.define(matter, head, matter.claim.right) if right.symbols else None
    built = not any(isinstance(part, Named) for part in subterms(right))
    first_time = not same and not isinstance(meant, Named) and built
    if first_time and spelt_out and _is_generic(head) and _expands(matter):
        composite = len(head.args) > 1 and head.base in "HI" and not naming
        success = trial.proved() if matter.cue == Cue.CONCLUDES or composite else None
        if success or matter.cue != Cue.CONCLUDES:
            step = success and proved(trial, success)
            defined = definitions.define(matter, head, matter.claim.right)
            return step or defined
    if success := trial.proved():
        return proved(trial, success)
    if not spelt_out or is_rounded(trial.claim):
        return None
    related = meant.symbols.union(*(p.symbols for p in context.premises if p.standing == Standing.DERIVED))
    foreign = right.symbols - related
    rebinds = naming or (same is not None and same.section != context.section and not _builds_on(right, meant))
    if (foreign and (same or not isinstance(meant, Named) or _is_generic(head))) or rebinds:
        step = judge_unproved(trial, Weight.OPEN) if not (naming or foreign - context.seen or rebinds) else None
        if step and step.verdict in (Verdict.FALSE, Verdict.INHERITED, Verdict.TESTED):
            return step
        if matter.cue == Cue.CONCLUDES and not rebinds and not foreign - context.seen:
            return step
        return definitions.define(matter, head, matter.claim.right)
    return judge_unproved(trial, Weight.CLAIM if isinstance(meant, Named) else Weight.OPEN)


def _builds_on(right: Term, meant: Term) -> bool:
    """Whether it reworks the definition, by way of other names, and does not just vary it."""
    names = [{p.template for p in subterms(t) if isinstance(p, Named)} for t in (right, meant)]
    direct = meant.value if isinstance(meant, Named) else meant
    return bool(names[0]) and _outer_names(right) != _outer_names(direct)


def _outer_names(term: Term) -> set[str]:
    if isinstance(term, Named):
        return {term.template}
    return {name for part in term.parts for name in _outer_names(part)}


def _same_text(one: str, other: str, matter: Matter) -> bool:
    nodes = [matter.context.vocabulary.try_parse(text) for text in (one, other)]
    return bool(nodes[0] and nodes[1] and nodes[0].text == nodes[1].text)


def _is_generic(head: Use) -> bool:
    return all(isinstance(item.node, s.Name) for item in head.parameters if item in head.args)


def _expands(matter: Matter) -> bool:
    """Whether the right side spells a sum or a formula out, and is not built of like names."""
    right, left = matter.right, matter.left
    if not (right and isinstance(left, s.Name)):
        return False
    return not any(name.base in (left.base, "H", "I") and name.args for name in right.names())


def _as_naming(matter: Matter) -> Step | None:
    """`… = Z` at the end of a chain, where `Z` is new."""
    context, claim = matter.context, matter.claim
    head = definitions.head_of(context, matter.right)
    if head is None or (matter.is_first and claim.sign == "="):
        return None
    entry = context.reader.try_term(claim.right)
    new = isinstance(entry, Entry) and entry.symbol not in context.seen
    left = context.reader.try_term(claim.left)
    if not (new or claim.sign in "≔≕") or (left and entry and entry.symbols & left.symbols and new):
        return None
    if matter.head_term and matter.at > 1 and not left:
        return None
    flipped = replace(matter, claim=Claim(claim.right, "=", claim.left))
    return definitions.define(flipped, head, claim.left)


# Premises.


def _set_to_zero(trial: Trial) -> Step:
    matter, context = trial.matter, trial.matter.context
    if matter.cue != Cue.SETS and (success := trial.proved()):
        if not any(p.standing >= Standing.DERIVED for p in success.used):
            return proved(trial, success)
    head = matter.head_term
    if head is None:
        return given(_TO_SOLVE)
    by = [part.by.symbol for part in subterms(head) if isinstance(part, Derivative)]
    relation = Relation(head, "=", as_term(0))
    text = f"{matter.statement.sides[0].text} = 0"
    context.arm()
    if not any(slope.armed and slope.fact.solves in by and slope.of in context.lagrangians for slope in context.slopes):
        fact = cited(relation, text, matter.line, by[0] if by else None)
        context.slopes = [s for s in context.slopes if s.fact.label.split(" (")[0] != fact.label.split(" (")[0]]
        context.settle(fact, matter.objective)
    return given(_TO_SOLVE, trial.best.relation)


def _as_premise(trial: Trial) -> Step | None:
    """A relation whose shape or cue says that it is put in force, and not claimed."""
    matter, context, claim = trial.matter, trial.matter.context, trial.claim
    relation = trial.best.relation
    plain = not any(isinstance(part, Named | Derivative) for part in subterms(relation.difference))
    simple = not _TRANSCENDENTAL.search(f"{matter.left and matter.left.text} {matter.right and matter.right.text}")
    bound = any(isinstance(side, Entry | Size) or not side.symbols for side in (relation.left, relation.right))
    constrains = matter.cue in (Cue.ASSUMES, Cue.CONDITION) and simple and not matter.differentiates
    solving = claim.sign in "=≈" and any(
        isinstance(side, Entry) and side.symbol in context.solved_for() for side in (relation.left,)
    )
    chained = not matter.is_first and not (claim.sign in "<>≤≥" and isinstance(relation.left, Entry))
    if matter.statement.directive != "assume":
        if chained or not (relation.difference.symbols or isinstance(relation.left, Size)):
            return None
        new = isinstance(relation.right, Entry) and relation.right.symbol not in context.seen
        if not (constrains or (simple and (new or (plain and bound))) or claim.sign == "≠"):
            return None
        if solving and (relation.right.symbols or not constrains) and matter.cue != Cue.CONDITION:
            return None
        if (success := trial.proved()) and matter.cue != Cue.CONDITION:
            derived = any(p.standing > Standing.STATED and p.is_equation for p in success.used)
            derived |= matter.cue == Cue.CONCLUDES and sum(bool(p.source) for p in success.used) > 1
            if derived or not success.used or not (plain or constrains):
                return proved(trial, success)
    return assume(trial)


def assume(trial: Trial) -> Step:
    matter, context, claim = trial.matter, trial.matter.context, trial.claim
    relation = trial.best.relation
    if isinstance(relation.left, Size) and claim.sign == "=" and (size := relation.right.rational):
        if size.denominator == 1 and 0 < size <= 32:
            context.sizes[relation.left.sort] = Sort(str(size), int(size))
        return given(_VALUE, relation)
    if claim.sign in "≈∝":
        return given(_REPORTED, relation)
    if isinstance(matter.left, s.Name) and matter.left.letter and relation.right.rational is not None:
        arrays = context.vocabulary.examples.get(matter.left.base, [])
        if arrays and relation.left.symbols.isdisjoint(context.seen):  # δ = 0 is every δ_i = 0
            claim = replace(claim, left=arrays[0].name.text)
            relation = context.reader.read(claim).relation
    valued = claim.sign == "=" and isinstance(relation.left, Entry) and matter.cue != Cue.ASSUMES
    valued &= not (isinstance(relation.left, Entry) and relation.left.points and not relation.left.free)
    passing = valued or matter.cue == Cue.CONDITION
    passing &= matter.statement.directive != "assume"
    if passing or (isinstance(relation.left, Entry) and not relation.right.symbols):
        context.premises = [p for p in context.premises if not _is_superseded(p, relation, passing)]
    for subject in [*(side.text for side in matter.statement.subjects if matter.is_first), claim.left]:
        each = replace(claim, left=subject)
        if context.reader.try_term(subject):
            read = relation if subject == claim.left else context.reader.read(each).relation
            context.assume(each, read, matter.line, Standing.OFFERED if passing else Standing.STATED)
    return given(_VALUE if passing else ASSUMED, relation)


def _is_superseded(premise: Premise, relation: Relation, passing: bool) -> bool:
    """A new value or case for the same quantity ends the last."""
    old = premise.fact.relation
    same = latex(old.left) == latex(relation.left)
    return same and (premise.standing == Standing.OFFERED or (old.sign == relation.sign == "="))


# Claims.


def _as_claim(trial: Trial) -> Step:
    matter, context, claim = trial.matter, trial.matter.context, trial.claim
    if step := try_to_prove(trial):
        return step
    relation = trial.best.relation
    if claim.sign == "≈" or (is_rounded(claim) and not relation.right.symbols):
        return given(_REPORTED, relation)
    solving = isinstance(relation.left, Entry) and relation.left.symbol in context.solved_for()
    if matter.is_first and matter.cue == Cue.CONDITION and not (matter.differentiates or solving):
        return assume(trial)
    sure = matter.differentiates or not matter.is_first or not relation.difference.symbols
    sure |= solving or _describes_the_solution(trial) or _reworks(trial)
    step = judge_unproved(trial, Weight.CLAIM if sure else Weight.OPEN)
    if step.verdict == Verdict.UNCHECKED:
        return _taken_on_trust(trial, step)
    return step


def _describes_the_solution(trial: Trial) -> bool:
    """A log or a ratio of a model that is known leaves nothing to impose, unlike its mean."""
    matter, context = trial.matter, trial.matter.context
    if not (matter.left and matter.right and trial.claim.sign == "="):
        return False
    names = [n for n in matter.left.names() if context.vocabulary.alphabet.is_probability(n.base)]
    solved = {p.fact.solves for p in context.premises if p.standing == Standing.DERIVED}
    values = [context.reader.try_term(name.text) for name in names]
    known = all(not isinstance(value, Entry) or value.symbol in solved for value in values)
    pointwise = not any(isinstance(node, s.Iterated) for node in matter.left.walk())
    return bool(names) and known and pointwise and bool(_TRANSCENDENTAL.search(matter.left.text + matter.right.text)) and bool(trial.best.relation.right.symbols)


def _reworks(trial: Trial) -> bool:
    """A condition ties different quantities together; an identity has the same on both sides."""
    matter, relation = trial.matter, trial.best.relation
    same = matter.context.families(relation.left) == matter.context.families(relation.right)
    texts = "".join(side.text for side in (matter.left, matter.right) if side)
    plainly = matter.cue in (Cue.NONE, Cue.CONCLUDES) and matter.statement.display
    return same and plainly and trial.claim.sign == "=" and bool(_TRANSCENDENTAL.search(texts))


def _taken_on_trust(trial: Trial, step: Step) -> Step:
    """Later steps may lean on it, so they must not be refuted without it."""
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    stipulated = matter.cue in (Cue.ASSUMES, Cue.SETS, Cue.WHERE, Cue.DEFINES)
    if matter.is_first and not matter.differentiates and trial.claim.sign != "∝" and (stipulated or trial.fails_at_a_glance):
        if stipulated:
            context.assume(trial.claim, relation, matter.line, Standing.DERIVED if matter.cue == Cue.SETS else Standing.STATED)
            return given(ASSUMED, relation)
        context.assume(trial.claim, relation, matter.line, Standing.DERIVED)
    else:
        context.clouded |= context.families(relation.right) - context.families(relation.left)
    return step
