"""What every kind of report says about a step, so that they all say the same."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from maxent_sym.checking.reports.typeset import respelt
from maxent_sym.display.blocks import Math, Text, listed, prose
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.words import Words, joined, say

# In the order in which they are counted.
VERDICTS: Mapping[Verdict, Words] = {
    Verdict.FALSE: Words("false", "错误"),
    Verdict.MALFORMED: Words("malformed", "写法有误"),
    Verdict.INHERITED: Words("inherited", "沿袭前误"),
    Verdict.PROVED: Words("proved", "已证明"),
    Verdict.TESTED: Words("tested", "仅经测试"),
    Verdict.GIVEN: Words("given", "定义或条件"),
    Verdict.UNCHECKED: Words("unchecked", "未验证"),
}
READ_AS = Words("read as", "理解为")
COUNTEREXAMPLE = Words("counterexample", "反例")
ASSUMING = Words("assuming", "前提")
REPAIR = Words("should be", "应改为")
LABELLED = Words("{label}: {text}", "{label}：{text}")
CELL = Words("cell {cell}", "单元格 {cell}")

_COUNT = Words("{count} {verdict}", "{verdict} {count}")
_STEP = Words("1 step: {counts}", "共 1 步：{counts}")
_STEPS = Words("{total} steps: {counts}", "共 {total} 步：{counts}")
_NO_STEPS = Words("no steps found", "没有找到推导步骤")


def summary(steps: Iterable[Step]) -> Words:
    """One line of counts. It always counts the proved and the unchecked, even if there are none."""
    counts = Counter(step.verdict for step in steps)
    if not counts:
        return _NO_STEPS
    shown = [v for v in VERDICTS if counts[v] or v in (Verdict.PROVED, Verdict.UNCHECKED)]
    parts = joined(_COUNT.fill(count=counts[v], verdict=VERDICTS[v]) for v in shown)
    return (_STEP if counts.total() == 1 else _STEPS).fill(total=counts.total(), counts=parts)


def title(step: Step) -> Words:
    """`false[log-of-sum]`"""
    return joined([VERDICTS[step.verdict], f"[{step.code}]" if step.code else ""], "", "")


def marked(message: str) -> Text:
    """A finished message. It may quote an author's braces, which are no fields to fill."""
    names = re.findall(r"\{(\w+)\}", message + say(message, "zh"))
    return prose(message, **{name: f"{{{name}}}" for name in names})


def evidence(step: Step) -> Iterator[tuple[Words, Text]]:
    """What there is to say about a step after its message, each under a label."""
    if step.read_as:
        yield READ_AS, Math(respelt(step.read_as))
    if step.counterexample is not None:
        yield COUNTEREXAMPLE, marked(step.counterexample.describe())
    if step.assumes:
        yield ASSUMING, listed([marked(fact) for fact in step.assumes], "; ", "；")
    if step.repair:
        yield REPAIR, Math(respelt(step.repair))


def is_finding(step: Step, *, strict: bool) -> bool:
    """Whether the step fails the check: a fault or, if `strict`, any claim left unproved."""
    is_open = step.is_provisional or step.verdict not in (Verdict.PROVED, Verdict.GIVEN)
    return is_open if strict else step.verdict.is_fault
