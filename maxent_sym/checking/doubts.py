"""Reasons to think that a refuted step leans on something that we did not understand."""

import re
from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.premises import Premise, Standing, unstated
from maxent_sym.checking.trial import Success, Trial, proof_of
from maxent_sym.logic.decide import prove, screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.terms import Entry, Fact, Index, Relation, Sum, as_term
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.reading.cues import is_loose, is_special_case, may_be_at_optimum
from maxent_sym.words import Words

_LOOSE = Words("the text absorbs, drops or approximates something", "文中有吸收常数、略去某项或取近似的说法")
_VECTORS = Words("one side was read as a vector and the other as a number", "一边读作向量，另一边却读作标量")
_SPECIAL = Words("the text speaks of a special case", "文中讨论的是某种特殊情形")
_OPTIMUM = Words("it may be meant to hold only at the optimum", "它可能只在最优点处成立")
_NEW = Words("nothing is known of ${name}$", "文中没有交代 ${name}$")
_CLOUDED = Words("a statement about ${name}$ could not be used", "有一条关于 ${name}$ 的陈述未能用上")
_LISTED = Words("the number of outcomes is not stated", "文中没有说明取值的个数")
_CLASH = Words("${name}$ is indexed by two different ranges", "${name}$ 的下标取了两种不同的范围")
_IF = Words("it holds if ${fact}$, which is not stated", "若 ${fact}$ 则成立，而文中没有写明这一点")
_DATA = re.compile(r"[xysaXY]|\\mathbf.*")


def bars_any_alarm(trial: Trial) -> Words | None:
    """Even a step one edit away from a theorem may be right, given these."""
    if is_loose(trial.matter.statement):
        return _LOOSE
    return _VECTORS if trial.mixes_vectors else None


def doubts(trial: Trial) -> Iterator[Words]:
    """With any of these, only a proved repair shows that the step is a slip."""
    matter, relation = trial.matter, trial.best.relation
    context = matter.context
    if is_special_case(matter.statement):
        yield _SPECIAL
    symbols = sorted(relation.difference.symbols, key=repr)
    uses = [(symbol, use) for symbol in symbols if (use := context.use_of(symbol))]
    solved = context.solved_for() & relation.difference.symbols
    starred = any(re.search(r"\^\{\*|\\hat", use.base) for _, use in uses)
    if not matter.differentiates and (starred or (may_be_at_optimum(matter.statement) and not solved)):
        yield _OPTIMUM
    for symbol, use in uses:
        one_sided = (symbol in relation.left.symbols) != (symbol in relation.right.symbols)
        one_sided |= relation.sign != "=" and not context.is_distribution(symbol)
        hidden = not all(_DATA.fullmatch(item.node.text) for item in use.args if not item.is_point)
        if one_sided and (symbol not in context.seen or (hidden and not context.is_distribution(symbol))):
            if not (matter.is_first and symbol in relation.left.symbols and matter.differentiates):
                yield _NEW.fill(name=use.name.text)
        if use.family in context.clouded or use.family in context.glossary.unread:
            yield _CLOUDED.fill(name=use.name.text)
        if any(other.template == symbol.template != "" and other != symbol and not use.args for other in symbols):
            yield _CLASH.fill(name=use.name.text)
    if any(member.sort.size is None for member in vocabulary(relation.difference).members):
        yield _LISTED


def _entries(trial: Trial) -> Iterator[Entry]:
    """Each unknown of the claim that is not a distribution, at indices of its own."""
    for symbol in sorted(trial.best.relation.difference.symbols, key=repr):
        if not trial.matter.context.is_distribution(symbol):
            yield symbol(*(Index(name, sort) for name, sort in zip("ijklmn", symbol.sorts, strict=False)))


def if_positive(trial: Trial) -> Success | None:
    """A bound whose counts, weights and scales are positive without anyone saying so."""
    attempt = trial.tried[0]
    if attempt.read.relation.sign == "=":
        return None
    signs = (unstated(Relation(entry, ">", as_term(0))) for entry in _entries(trial))
    premises = (*attempt.premises, *(Premise(fact, Standing.LIKELY) for fact in signs))
    return proof_of(replace(attempt, premises=premises), thorough=False)


def if_normalised(trial: Trial) -> Words | None:
    """A weight that would have to sum to 1, which the prose may say in a way we missed."""
    attempt = trial.tried[0]
    for entry in _entries(trial):
        if entry.points and isinstance(last := entry.points[-1], Index):
            total = Relation(Sum(last, entry), "=", as_term(1))
            facts = (*attempt.explicit, Fact(Relation(entry, ">", as_term(0))), Fact(total))
            if screen(attempt.read.relation, facts) and prove(attempt.read.relation, facts):
                return _IF.fill(fact=latex(total))
    return None
