"""A number that is not the value of what it is set equal to."""

from maxent_sym.checking.mistakes.mistake import Mistake
from maxent_sym.words import Words

MISTAKE = Mistake(
    "wrong-number",
    Words("the arithmetic is wrong", "数值算错了"),
    Words(
        "A decimal is held to its printed digits, and this one is off by more than they allow.",
        "小数按写出的位数核对，而这里的误差超出了这些位数允许的范围。",
    ),
    r"$$-\frac{1}{2} \ln \frac{1}{2} \approx 0.374$$",
    r"$$-\frac{1}{2} \ln \frac{1}{2} \approx 0.347$$",
)
