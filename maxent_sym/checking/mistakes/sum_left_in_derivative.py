"""Differentiating by one entry and keeping the sum over all of them."""

from collections.abc import Iterator

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes import wrong_derivative
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.reading.notation import syntax as s
from maxent_sym.words import Words


def repairs(suspect: Suspect) -> Iterator[Claim]:
    head, draft = suspect.link.chain.head, suspect.draft("right")
    if not (draft and isinstance(head, s.Differentiated) and suspect.link.is_first):
        return
    letters = {letter for by in head.by for letter in suspect.letters(by)}
    sums = [
        node
        for node in draft.nodes()
        if isinstance(node, s.Iterated) and node.binders
        if {binder.letter for binder in node.binders} <= letters
    ]
    cuts = [(node.start, node.body.start, " ") for node in sums]
    if cuts:
        yield draft.spliced(*cuts)
        yield from (draft.spliced(cut) for cut in cuts)
        if not suspect.relation.right.free:
            yield from wrong_derivative.repairs(suspect)


MISTAKE = Mistake(
    "sum-left-in-derivative",
    Words(
        "the derivative by one entry keeps the sum over all", "对单个分量求导，却保留了对全体的求和"
    ),
    Words(
        "Only one term of the sum holds the entry that varies. The others are constants and "
        "vanish, so no sum over its indices is left.",
        "求和式里只有一项含有这个分量，其余各项都是常数，导数为零，所以结果里不该再有对这些下标的求和。",
    ),
    r"$$\frac{\partial}{\partial p_i} \sum_i p_i \log p_i = \sum_i (\log p_i + 1)$$",
    r"$$\frac{\partial}{\partial p_i} \sum_i p_i \log p_i = \log p_i + 1$$",
    repairs,
    lambda suspect: suspect.differentiates,
)
