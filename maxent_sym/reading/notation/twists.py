"""The sensible ways of reading one piece of notation."""

from dataclasses import dataclass, field
from enum import Enum

from maxent_sym.words import Words


class Twist(Enum):
    """A departure from the usual reading. A step is false only if it fails under all of them."""

    WIDE_SUM = Words(
        "a sum reaches over the later terms that use its index", "求和号管到后面用到其下标的各项"
    )
    WIDE_FUNCTION = Words(
        "a log or exp takes the whole product after it", "log 或 exp 作用于其后的整个乘积"
    )
    OUTER_POWER = Words("a power after log(…) raises the log", "log(…) 之后的指数是对数的幂")
    OTHER_SLASH = Words("the other extent of the divisor after /", "斜线后的分母取另一种范围")
    OTHER_OPERAND = Words("the other extent of what is differentiated", "求导号取另一种作用范围")
    MODEL = Words("the distribution stands for the model found above", "该分布指上文求得的模型")
    OTHER_CONTEXT = Words(
        "an expectation is for one context, or over all of them", "期望对单个 x 取，或对全体 x 平均"
    )
    LATEST = Words("each name stands for its latest form", "各名称取其最近的表达式")
    OTHER_BASE = Words("log is in the other usual base (2 or e)", "log 取另一常用底（2 或 e）")


BRACKETINGS = frozenset({Twist.WIDE_FUNCTION, Twist.OUTER_POWER, Twist.OTHER_SLASH})


@dataclass
class Reading:
    """A set of twists, which notes the twists that would have made a difference."""

    twists: frozenset[Twist] = frozenset()
    open: set[Twist] = field(default_factory=set)

    def takes(self, twist: Twist) -> bool:
        self.open.add(twist)
        return twist in self.twists
