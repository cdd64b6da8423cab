"""An inequality that points the wrong way."""

from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.words import Words

_REVERSED = {"≤": "≥", "≥": "≤", "<": "≥", ">": "≤"}


def repairs(suspect: Suspect) -> Iterator[Claim]:
    if suspect.claim.sign in _REVERSED:
        yield replace(suspect.claim, sign=_REVERSED[suspect.claim.sign])


MISTAKE = Mistake(
    "reversed-inequality",
    Words("the inequality points the wrong way", "不等号方向反了"),
    Words(
        r"The logarithm is concave and lies below its tangents; $\exp$ is convex and lies above "
        "them. Mixing the two up, or multiplying by a negative number, reverses a bound.",
        r"对数是凹函数，位于切线下方；$\exp$ 是凸函数，位于切线上方。把两者弄混，或者两边乘了负数，"
        "不等号就会反向。",
    ),
    r"$$\log t \ge t - 1$$",
    r"$$\log t \le t - 1$$",
    repairs,
)
