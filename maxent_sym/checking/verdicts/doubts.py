"""Reasons to think that a refuted step leans on something that we did not understand."""

import re
from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.context.attempts import Success
from maxent_sym.checking.context.bearing import has_lapsed
from maxent_sym.checking.context.conventions import is_distribution
from maxent_sym.checking.context.premises import Premise, Standing, unstated
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.verdicts.repair import Repair
from maxent_sym.logic.decide import prove, screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.terms import Entry, Fact, Index, Relation, Sum, Symbol, as_term
from maxent_sym.reading.notation.syntax import Name
from maxent_sym.reading.notation.tokens import tokenize
from maxent_sym.reading.script.cues import is_loose, is_special_case, may_be_at_optimum, renames
from maxent_sym.reading.survey.alphabet import Use
from maxent_sym.words import Words

MIN_TOKENS = 10  # of a relation with no sum or function, for a near miss to mean anything

_LOOSE = Words(
    "the text absorbs, drops or approximates something", "文中有吸收常数、略去某项或取近似的说法"
)
_SPECIAL = Words("the text speaks of a special case", "文中讨论的是某种特殊情形")
_OPTIMUM = Words("it may be meant to hold only at the optimum", "它可能只在最优点处成立")
_NEW = Words("nothing is known of ${name}$", "文中没有交代 ${name}$")
_CLOUDED = Words(
    "a statement about ${name}$ could not be used", "有一条关于 ${name}$ 的陈述未能用上"
)
_LISTED = Words("the number of outcomes is not stated", "文中没有说明取值的个数")
_CLASH = Words("${name}$ is indexed by two different ranges", "${name}$ 的下标取了两种不同的范围")
_IF = Words("it holds if ${fact}$, which is not stated", "若 ${fact}$ 则成立，而文中没有写明这一点")
_UNDER = Words("it holds if {fact} is still meant", "若仍以 {fact} 为前提则成立")
_QUANTITIES = ("H", "I", "D")  # undefined, these still mean something that we did not read
_DATA = re.compile(r"[xysaXY]")  # a function of these is data, and hides no formula


def doubts(trial: Trial) -> Iterator[Words]:
    """With any of these, only a proved repair shows that the step is a slip."""
    matter, relation = trial.matter, trial.best.relation
    if is_loose(matter.statement):
        yield _LOOSE
    if is_special_case(matter.statement):
        yield _SPECIAL
    symbols = sorted(relation.difference.symbols, key=repr)
    uses = {symbol: use for symbol in symbols if (use := matter.context.use_of(symbol))}
    starred = any(re.search(r"\^\{\*|\\hat", use.base) for use in uses.values())
    solved = matter.context.solved_for() & relation.difference.symbols
    if not matter.differentiates and (
        starred or (may_be_at_optimum(matter.statement) and not solved)
    ):
        yield _OPTIMUM
    for symbol, use in uses.items():
        if _is_unexplained(trial, symbol, use):
            yield _NEW.fill(name=use.name.text)
        if _is_clouded(trial, use):
            yield _CLOUDED.fill(name=use.name.text)
        if not use.args and sum(other.template == symbol.template for other in symbols) > 1:
            yield _CLASH.fill(name=use.name.text)
    if any(member.sort.size is None for member in vocabulary(relation.difference).members):
        yield _LISTED


def _is_clouded(trial: Trial, use: Use) -> bool:
    context = trial.matter.context
    return use.family in context.clouded or use.family in context.glossary.unread


def _is_opaque(use: Use) -> bool:
    """An undefined function of a parameter or a distribution stands for a formula we lack."""
    return not all(item.is_point or _DATA.fullmatch(item.node.text) for item in use.args)


def _is_unexplained(trial: Trial, symbol: Symbol, use: Use) -> bool:
    """A symbol on one side only, of which the prose may know more than the formulas say."""
    matter, context, relation = trial.matter, trial.matter.context, trial.best.relation
    on_left, plain = symbol in relation.left.symbols, not context.is_distribution(symbol)
    hidden = _is_opaque(use)
    if matter.is_first and matter.differentiates and on_left:
        return plain and hidden and symbol not in relation.right.symbols
    if use.args and use.base in _QUANTITIES:
        return True
    foreign = bool(symbol.sorts) and set(symbol.sorts).isdisjoint(vocabulary(relation.left).sorts)
    if foreign and not on_left and vocabulary(relation.left).sorts:
        return True  # an array over another range, from another problem
    solving = not context.solved_for().isdisjoint(relation.left.symbols)
    if plain and not (on_left or matter.is_first or solving):
        return True
    one_sided = on_left != (symbol in relation.right.symbols) or (plain and relation.sign != "=")
    akin = not plain and use.family in context.families(relation.left) & context.families(
        relation.right
    )
    akin |= not plain and not (relation.left.symbols and relation.right.symbols)
    return one_sided and not akin and (symbol not in context.seen or (plain and hidden))


def is_evidence(trial: Trial, repair: Repair) -> bool:
    """Whether being this near to a theorem shows that the relation was meant as one."""
    context, code = trial.matter.context, repair.mistake.code
    before = trial.best.relation
    if not repair.mistake.telling:
        return False
    statement = trial.matter.statement
    if is_loose(statement) and (
        code == "dropped-constant" or (code == "sign" and renames(statement))
    ):
        return False
    if code in ("wrong-index", "reversed-inequality", "log-of-sum"):
        return True
    if (
        before.sign != "="
        and before.right.symbols
        and before.left.symbols.isdisjoint(before.right.symbols)
    ):
        return False  # some edit makes a bound between strangers true
    # Striking out a symbol that we know nothing of shows no slip, and nor does writing one in.
    after = context.reader.best(repair.claim).relation
    struck = before.difference.symbols - after.difference.symbols
    brought = filter(None, map(context.use_of, after.right.symbols - before.right.symbols))
    if any(_is_opaque(use) and not is_distribution(use, context.vocabulary) for use in brought):
        return False
    uses = filter(None, map(context.use_of, struck))
    known = struck <= context.seen and not any(_is_clouded(trial, use) for use in uses)
    return known and _is_substantial(trial, repair)


def _is_substantial(trial: Trial, repair: Repair) -> bool:
    """Any short formula is one edit away from some other."""
    matter = trial.matter
    inner = not matter.is_first and matter.statement.display
    if inner or matter.context.solved_for() & trial.best.relation.left.symbols:
        return True
    tokens = tokenize(f"{repair.claim.left} {repair.claim.right}")
    if any(t.kind == "function" or t.text in (r"\sum", r"\prod", r"\partial", "e") for t in tokens):
        return True
    calls = sum(bool(name.args) for name in matter.right.names()) if matter.right else 0
    rearranges = matter.statement.display and not isinstance(matter.left, Name)
    return len(tokens) > MIN_TOKENS and (calls > 1 or rearranges)


def _entries(trial: Trial) -> Iterator[Entry]:
    """Each unknown of the claim that is not a distribution, at indices of its own."""
    for symbol in sorted(trial.best.relation.difference.symbols, key=repr):
        if not trial.matter.context.is_distribution(symbol):
            yield symbol(*(Index("ijkl"[at % 4], sort) for at, sort in enumerate(symbol.sorts)))


def if_positive(trial: Trial) -> Success | None:
    """A bound whose counts, weights and scales are positive without anyone saying so."""
    attempt = trial.tried[0]
    if attempt.read.relation.sign == "=":
        return None
    signs = (unstated(Relation(entry, ">", as_term(0))) for entry in _entries(trial))
    premises = (*attempt.premises, *(Premise(fact, Standing.LIKELY) for fact in signs))
    return trial.proof_of(replace(attempt, premises=premises), thorough=False)


def if_normalised(trial: Trial) -> Words | None:
    """A weight that would have to sum to 1, which the prose may say in a way that we missed."""
    attempt = trial.tried[0]
    for entry in _entries(trial):
        if entry.points and isinstance(last := entry.points[-1], Index):
            total = Relation(Sum(last, entry), "=", as_term(1))
            facts = (*attempt.explicit, Fact(Relation(entry, ">", as_term(0))), Fact(total))
            if screen(attempt.read.relation, facts) and prove(attempt.read.relation, facts):
                return _IF.fill(fact=latex(total))
    return None


def if_still_in_force(trial: Trial) -> Words | None:
    """An equation that holds under a value or a case from further up may be meant under it."""
    attempt = trial.tried[0]
    relation = attempt.read.relation
    lapsed = [p for p in trial.matter.context.premises if has_lapsed(trial.matter, p, relation)]
    if relation.sign != "=" or not lapsed:
        return None
    proof = prove(relation, (*attempt.explicit, *(premise.fact for premise in lapsed)))
    used = [premise for premise in lapsed if proof and premise.fact in proof.facts]
    return _UNDER.fill(fact=used[0].fact.label) if used else None
