"""A number that is not the value of what it is set equal to."""

from dataclasses import replace

from maxent_sym.checking.mistakes.mistake import Mistake
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.logic.step import Step, Verdict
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


def reported(step: Step, name: str, value: float, written: float, digits: int) -> Step:
    """The step as false: `name` comes to `value`, and not to the number written."""
    left, right = (f"≈{number:.{digits + 2}f}" for number in (value, written))
    return replace(
        step,
        verdict=Verdict.FALSE,
        code=MISTAKE.code,
        message=MISTAKE.title,
        counterexample=Counterexample(sizes=(), values=(), indices=(), left=left, right=right),
        repair=rf"{name} \approx {value:.{digits}f}",
    )
