"""Reasons to think that a refuted step leans on something that we did not understand."""

import re
from collections.abc import Iterator

from maxent_sym.checking.trial import Trial
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.reading.cues import is_loose, is_special_case, speaks_of_optimum
from maxent_sym.words import Words

_LOOSE = Words("the text absorbs, drops or approximates something", "文中有吸收常数、略去某项或取近似的说法")
_VECTORS = Words("one side was read as a vector and the other as a number", "一边读作向量，另一边却读作标量")
_SPECIAL = Words("the text speaks of a special case", "文中讨论的是某种特殊情形")
_OPTIMUM = Words("it may be meant to hold only at the optimum", "它可能只在最优点处成立")
_NEW = Words("nothing is known of ${name}$", "文中没有交代 ${name}$")
_CLOUDED = Words("a statement about ${name}$ could not be used", "有一条关于 ${name}$ 的陈述未能用上")
_LISTED = Words("the number of outcomes is not stated", "文中没有说明取值的个数")
_CLASH = Words("${name}$ is indexed by two different ranges", "${name}$ 的下标取了两种不同的范围")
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
    if not matter.differentiates and (starred or (speaks_of_optimum(matter.statement) and not solved)):
        yield _OPTIMUM
    for symbol, use in uses:
        one_sided = (symbol in relation.left.symbols) != (symbol in relation.right.symbols)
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
