"""Steps that only follow from an earlier fault."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.premises import Standing, cited
from maxent_sym.checking.context.state import Fault
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.mistakes.mistake import Suspect
from maxent_sym.logic.decide import prove, screen
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Derivative, Entry, Relation, Sum, Term, as_term
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation.syntax import Unreadable

MAX_FAULTS = 4  # looked back over


def record_fault(trial: Trial, line: int) -> None:
    """Note what the author now believes, by way of the fault on that line."""
    matter, relation = trial.matter, trial.best.relation
    head = matter.head_term or relation.left
    believed = [Relation(head, relation.sign, relation.right)]
    solves = head.symbol if isinstance(head, Entry) else None
    if matter.differentiates:
        believed = [Relation(side, "=", as_term(0)) for side in _peeled(relation.right)]
        solves = next((x.by.symbol for x in subterms(head) if isinstance(x, Derivative)), None)
    claim = replace(trial.claim, left=matter.statement.sides[0].text)
    facts = tuple(cited(each, str(claim), line, solves) for each in believed)
    matter.context.faults.append(Fault(line, matter.statement, claim, facts))


def _peeled(term: Term) -> Iterator[Term]:
    """Whoever leaves a sum in a derivative goes on to set each of its terms to zero."""
    inner = term
    while isinstance(inner, Sum):
        inner = inner.body
    yield from dict.fromkeys((inner, term))


def extend_fault(trial: Trial) -> None:
    """A right step in a chain that has gone wrong carries the belief on."""
    faults = trial.matter.context.faults
    if faults and faults[-1].statement is trial.matter.statement:
        record_fault(trial, faults.pop().line)


def inherited_from(trial: Trial) -> int | None:
    """The line of a fault in another chain that this step follows from."""
    for fault in reversed(trial.matter.context.faults[-MAX_FAULTS:]):
        if fault.statement is not trial.matter.statement:
            if _by_quoting(trial, fault) or _by_solving(trial, fault):
                return fault.line
    return None


def _by_quoting(trial: Trial, fault: Fault) -> bool:
    """The step holds once the faulty result is put for what it was meant to equal."""
    quoted = trial.matter.context.vocabulary.try_parse(fault.claim.left)
    draft = Suspect(trial).draft("left")
    if not (quoted and draft) or fault.claim.sign not in ("=", trial.claim.sign):
        return False
    places = [node for node in draft.nodes() if node.text == quoted.text]
    edits = [(node.start, node.end, f"({fault.claim.right})") for node in places]
    claim: Claim = draft.spliced(*edits)
    with suppress(Unreadable):
        return bool(edits and replace(trial, claim=claim).proved())
    return False


def _by_solving(trial: Trial, fault: Fault) -> bool:
    """A false identity forces degenerate values, so it may only open a chain or fix an unknown."""
    attempt = trial.tried[0]
    relation = attempt.read.relation
    kept = (p for p in attempt.premises if p.standing in (Standing.STATED, Standing.LIKELY))
    firm = [premise.fact for premise in kept if not premise.is_implicit]
    opens = trial.matter.is_first and not trial.matter.differentiates
    for fact in fault.facts:
        fixes = (
            isinstance(fact.relation.left, Entry) and fact.solves not in fact.relation.right.symbols
        )
        bears = fact.relation.difference.symbols & relation.difference.symbols
        likely = opens and fact.solves in relation.difference.symbols  # not worth screening first
        if bears and (opens or fixes) and (likely or screen(relation, [*firm, fact])):
            proof = prove(relation, [*firm, fact])
            if proof and fact in proof.facts:
                return True
    return False


def faulty_definition(trial: Trial) -> int | None:
    """The line of a malformed definition that the step needs, such as a Z with no sum."""
    context = trial.matter.context
    meaning = context.reader.meaning()
    with suppress(Unreadable):
        for side in (trial.claim.left, trial.claim.right):
            meaning.read(side, Scope())
    needed = meaning.leaned_on - context.lagrangians.keys()
    return next((n for base, n in context.glossary.faulty.items() if root_of(base) in needed), None)
