"""The general derivation as a value: sections of numbered steps, each with its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from maxent_sym.display.blocks import Block, Formula, Heading, Paragraph, Text, prose
from maxent_sym.display.shown import Shown
from maxent_sym.display.unicode import plain
from maxent_sym.errors import InputError
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import Term
from maxent_sym.problem.hints import hint
from maxent_sym.words import Language, Words, say

_IN_WORDS = Words(
    "{reason} (Argued in words, not proved.)", "{reason}（此段为文字论证，未经机器证明。）"
)
_NO_STEP = Words(
    "no general step is called {key!r}; {hint}", "一般推导中没有 {key!r} 这一步；{hint}"
)
LEGEND = Words(
    "A step marked ✓ was proved, for all sizes and values, as this page was made. "
    "A formula with no mark is a definition or a condition.",
    "标有 ✓ 的步骤在生成本文时已得到证明，对任意规模和取值都成立；没有标记的公式是定义或条件。",
)


@dataclass(frozen=True, kw_only=True, repr=False)
class GeneralStep(Shown):
    """A reason and the formula that it leads to; with no formula, an argument in words."""

    key: str
    reason: Text
    number: str = ""
    formula: str = ""  # LaTeX, printed from `sides`
    sides: tuple[Term, ...] = ()
    links: tuple[Step, ...] = ()  # the verdict on each relation that is claimed

    @property
    def verdict(self) -> Verdict:
        if not self.formula:
            return Verdict.UNCHECKED
        verdicts = (link.verdict for link in self.links)
        return max(verdicts, key=lambda v: (v.is_fault, v != Verdict.PROVED), default=Verdict.GIVEN)

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(fact for link in self.links for fact in link.assumes))

    @property
    def holds(self) -> bool:
        return all(link.verdict == Verdict.PROVED for link in self.links)

    def blocks(self) -> Sequence[Block]:
        if not self.formula:
            return [Paragraph(prose(_IN_WORDS, reason=self.reason))]
        doubts = [link.message for link in self.links if link.verdict != Verdict.PROVED]
        return [
            Paragraph(self.reason),
            Formula(self.formula, self.number, self.verdict),
            *(Paragraph(prose(doubt), aside=True) for doubt in doubts),
        ]

    def json(self, lang: Language = "en") -> dict[str, Any]:
        return {
            "key": self.key,
            "number": self.number or None,
            "reason": plain(self.reason, lang),
            "latex": say(self.formula, lang) or None,
            "verdict": str(self.verdict),
            "assumes": [say(fact, lang) for fact in self.assumes],
        }

    def __repr__(self) -> str:
        return f"<step {self.key}: {self.verdict}>"


@dataclass(frozen=True)
class Section:
    title: Words
    steps: tuple[GeneralStep, ...]


@dataclass(frozen=True, repr=False)
class GeneralDerivation(Shown):
    title: Words
    sections: tuple[Section, ...]

    @property
    def steps(self) -> tuple[GeneralStep, ...]:
        return tuple(step for section in self.sections for step in section.steps)

    @property
    def holds(self) -> bool:
        """Whether every relation that is claimed was proved."""
        return all(step.holds for step in self.steps)

    def step(self, key: str) -> GeneralStep:
        steps = {step.key: step for step in self.steps}
        if key not in steps:
            raise InputError(_NO_STEP.fill(key=key, hint=hint(key, steps)))
        return steps[key]

    def blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [Heading(self.title, 1), Paragraph(LEGEND, aside=True)]
        for section in self.sections:
            blocks += [Heading(section.title), *(b for s in section.steps for b in s.blocks())]
        return blocks

    def json(self, lang: Language = "en") -> dict[str, Any]:
        return {"title": say(self.title, lang), "steps": [step.json(lang) for step in self.steps]}

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self.steps)} steps>"
