"""A definition whose right side has an index that its name does not carry."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.state import Context
from maxent_sym.checking.mistakes.mistake import Draft, Mistake
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Exp, Sum, Term
from maxent_sym.reading.meaning.expressions import axes
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Use, stem
from maxent_sym.words import Words

_FREE = Words("{title}: ${letters}$ is free on the right", "{title}：${letters}$ 在右边是自由的")


def in_definition(matter: Matter, head: Use, step: Step) -> Step | None:
    """The step as malformed, with a repair that leaves no index free; None if it is sound."""
    context, node = matter.context, matter.right
    value = context.reader.try_term(matter.claim.right)
    if node is None or value is None:
        return None
    uses = (context.vocabulary.alphabet.use(name) for name in node.names())
    written = {spot.letter for use in uses for spot in use.spots}
    strays = [letter for letter in _strays(context, head, matter.claim.right) if letter in written]
    if not (strays and _must_be_closed(context, head, value, strays)):
        return None
    closings = _closings(context, Draft(matter.claim, "right", node), head, strays)
    closed = (pair for pair in closings if not _strays(context, head, pair[1].right))
    mistake, repair = next(closed, (MISTAKE, None))
    return replace(
        step,
        verdict=Verdict.MALFORMED,
        code=mistake.code,
        message=_FREE.fill(title=mistake.title, letters=", ".join(strays)),
        repair=str(repair) if repair else None,
    )


def _strays(context: Context, head: Use, body: str) -> list[str]:
    """The indices left free on the right under every reading."""
    own = {spot.letter for spot in head.spots}
    found = []
    for twists in (frozenset[Twist](), frozenset({Twist.WIDE_SUM})):
        with suppress(s.Unreadable):
            value = context.reader.term(body, twists)
            found.append(sorted({index.name for index in value.free - set(axes(value))} - own))
    return min(found, key=len, default=[])


def _must_be_closed(context: Context, head: Use, value: Term, strays: list[str]) -> bool:
    """An abbreviation may leave an index implicit; a Lagrangian, an entry or a Z cannot."""
    summed = {stem(part.index.name) for part in subterms(value) if isinstance(part, Sum)}
    if root_of(head.base) in context.lagrangians:
        return not set(strays).isdisjoint({*summed, *"ijk"})
    own = {spot.letter for spot in head.spots}
    if not head.args and own - {index.name for index in value.free}:
        return len(strays) == len(own) == 1 and strays[0] in "ijkl"
    outcomes = {stem(letter) for letter in strays} & context.vocabulary.alphabet.bound - {"x"}
    exponential = any(isinstance(part, Exp) for part in subterms(value))
    return head.base == "Z" and exponential and bool(outcomes) and outcomes.isdisjoint(summed)


def _closings(
    context: Context, draft: Draft, head: Use, strays: list[str]
) -> Iterator[tuple[Mistake, Claim]]:
    letters, alphabet, root = ",".join(strays), context.vocabulary.alphabet, draft.root
    if len(head.spots) == len(strays) == 1 and not head.args:
        spots = (spot for name in root.names() for spot in alphabet.use(name).spots)
        for spot in (spot for spot in spots if spot.letter == strays[0]):
            yield MISTAKE, draft.put(spot.node, str(head.spots[0].letter))
    for node in draft.nodes() if len(strays) == 1 else ():
        if isinstance(node, s.Iterated) and len(node.binders) == 1:
            (binder,) = node.binders
            if binder.letter not in {name.text for name in node.body.names()}:
                yield MISTAKE, draft.put(binder, strays[0])
    for term in [term.body for term in root.terms] if isinstance(root, s.Terms) else [root]:
        value = context.reader.try_term(draft.of(term))
        if value is None or not set(strays) <= {index.name for index in value.free}:
            continue
        first = term.factors[0] if isinstance(term, s.Factors) else None
        lone = isinstance(first, s.Name) and not alphabet.use(first).spots
        if first and lone and root_of(head.base) in context.lagrangians:
            yield (
                ONE_MULTIPLIER,
                draft.put(first, rf"\sum_{{{letters}}} {draft.of(first)}({letters})"),
            )
        yield MISTAKE, draft.put(term, rf"\sum_{{{letters}}} {draft.of(term)}")


MISTAKE = Mistake(
    "free-index",
    Words("an index is neither summed nor named on the left", "有下标既未求和，也不在左边出现"),
    Words(
        "A name stands for one value for each choice of its own indices. Any other index on the "
        "right must be summed over.",
        "一个名称在它自己的下标取定之后只能有一个值，右边其余的下标都必须被求和。",
    ),
    r"$$s_i = \frac{e^{z_j}}{\sum_k e^{z_k}}$$",
    r"$$s_i = \frac{e^{z_i}}{\sum_k e^{z_k}}$$",
)

ONE_MULTIPLIER = Mistake(
    "one-multiplier",
    Words("one multiplier stands for many constraints", "多个约束只配了一个乘子"),
    Words(
        r"$\sum_y P(y|x) = 1$ is one constraint for each $x$, and each needs its own multiplier. "
        r"With a single one, $x$ is left free in the Lagrangian, and one constant would have to "
        r"equal $Z(x)$ for every $x$.",
        r"$\sum_y P(y|x) = 1$ 对每个 $x$ 都是一条约束，每条都要有自己的乘子。只用一个乘子，"
        r"拉格朗日函数里的 $x$ 就成了自由变量，而且同一个常数得对所有 $x$ 都等于 $Z(x)$。",
    ),
    r"$$L = \sum_{x,y} \tilde P(x) P(y|x) \log P(y|x) + w_0 (1 - \sum_y P(y|x))$$",
    r"$$L = \sum_{x,y} \tilde P(x) P(y|x) \log P(y|x) + \sum_x w_0(x) (1 - \sum_y P(y|x))$$",
)
