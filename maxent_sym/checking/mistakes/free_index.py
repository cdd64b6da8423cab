"""A definition whose right side has an index that its name does not carry."""

from collections.abc import Iterator, Sequence

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Draft, Mistake
from maxent_sym.reading.notation import syntax as s
from maxent_sym.words import Words


def closings(
    draft: Draft, head: s.Name, strays: Sequence[str], *, is_lagrangian: bool
) -> Iterator[tuple[Mistake, Claim]]:
    """Edits that may leave no index free, each with the mistake that it undoes."""
    letters, root = ",".join(strays), draft.root
    if len(head.sub) == len(strays) == 1 and not head.args:
        scripts = (node for name in root.names() for node in name.sub if node.text == strays[0])
        yield from ((MISTAKE, draft.put(node, head.sub[0].text)) for node in scripts)
    for term in [term.body for term in root.terms] if isinstance(root, s.Terms) else [root]:
        first = term.factors[0] if isinstance(term, s.Factors) else None
        if is_lagrangian and isinstance(first, s.Name) and not first.args:
            text = rf"\sum_{{{letters}}} {draft.of(first)}({letters})"
            yield ONE_MULTIPLIER, draft.put(first, text)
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
