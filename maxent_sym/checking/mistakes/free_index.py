"""A definition whose right side has an index that its name does not carry."""

from maxent_sym.checking.mistakes.mistake import Mistake
from maxent_sym.words import Words

MISTAKE = Mistake(
    "free-index",
    Words("an index on the right is neither summed nor named on the left", "右边的下标既未求和，也不在左边出现"),
    Words(
        "A name stands for one value for each choice of its own indices. Any other index on the "
        "right must be summed over.",
        "一个名称在它自己的下标取定之后只能有一个值，右边其余的下标都必须被求和。",
    ),
    r"Define $$Z(x) = \exp \sum_i w_i f_i(x,y), \quad P(y|x) = \frac{1}{Z(x)} \exp \sum_i w_i f_i(x,y)$$",
    r"Define $$Z(x) = \sum_y \exp \sum_i w_i f_i(x,y)$$",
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
    r"$$L = \sum_{x,y} \tilde P(x) P(y|x) \log P(y|x) + w_0 \Big(1 - \sum_y P(y|x)\Big)$$",
    r"$$L = \sum_{x,y} \tilde P(x) P(y|x) \log P(y|x) + \sum_x w_0(x) \Big(1 - \sum_y P(y|x)\Big)$$",
)
