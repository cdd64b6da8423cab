"""The handout: the problem, each general step with this problem's form of it, and the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from maxent_sym.deriving import handout_tables
from maxent_sym.deriving.general.agreement import Comparison
from maxent_sym.deriving.general.api import DUALITY, build, letter_of, title_of
from maxent_sym.deriving.general.notation import Notation
from maxent_sym.deriving.general.result import LEGEND, GeneralDerivation, GeneralStep
from maxent_sym.deriving.written.step import WrittenStep
from maxent_sym.display.blocks import Block, Formula, Heading, Paragraph, Plot, Worked, respelt
from maxent_sym.display.shown import Page, Shown
from maxent_sym.logic.step import Verdict
from maxent_sym.solving import report
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.solve import solve
from maxent_sym.solving.tables import ROWS
from maxent_sym.words import Language, Words, joined

if TYPE_CHECKING:
    from maxent_sym.deriving.derivation import Derivation

# A written-out step follows the general step with its key, or else the one named here.
_FOLLOWS = {"kkt": "strong_duality"}
# These two argue differently in general and on the table, so there is nothing to compare.
_UNCOMPARED = {"minimum", "kkt"}
_ROWS_IN_A_DISPLAY = 6
_RATIONAL = re.compile(r"\\frac(?=\{\d+\}\{\d+\})")  # set small, as there are so many of them

_DEFINE = Words("For this problem, define", "对于本题，定义")
_DERIVATIVES = Words("In this problem the derivatives are", "本题的各偏导数为")
_LEADS = {
    "entropy": _DEFINE,
    "constraints": Words("Written out, the problem is subject to", "本题的约束条件为"),
    "lagrangian": _DEFINE,
    "stationarity": _DERIVATIVES,
    "exponential": Words(
        "Setting each of them to zero here, we get", "在本题中令各偏导数为 0，解得"
    ),
    "partition": _DEFINE,
    "normaliser": Words("Here the normalisation gives", "在本题中，由规范化约束得"),
    "model": Words("So this problem's model is", "所以本题的模型为"),
    "dual": Words("For this problem, the dual function is", "本题的对偶函数为"),
    "gradient": _DERIVATIVES,
}
_LETTERED = Words(
    "A formula whose number has a letter is this problem's form of the step above it, "
    "derived and checked separately on the table.",
    "编号带字母的公式是上一步在本题中的具体形式，在本题的表上独立推出并验证。",
)
_AGREE = Words(
    "In all {count} steps that have both forms, the general and the written-out formula were "
    "evaluated at a random point, and agree.",
    "兼有一般形式与具体形式的 {count} 个步骤，都已在一个随机点上求值，两种形式的结果一致。",
)
_DOUBTS = {
    Verdict.FALSE: Words("This does not agree with ({number}).", "此式与式 ({number}) 不一致。"),
    Verdict.UNCHECKED: Words(
        "This could not be compared with ({number}).", "未能将此式与式 ({number}) 比较。"
    ),
}
_CAPTION = Words("The solution, and how the methods reach it.", "问题的解及各算法的收敛过程。")
_OMITTED = Words(
    "Others of the same form are left out: {count}.", "另有 {count} 个同样形式的式子，从略。"
)


@dataclass(frozen=True, eq=False, repr=False)
class Handout(Shown):
    derivation: "Derivation"
    letter: str
    plots: bool = False

    @cached_property
    def general(self) -> GeneralDerivation:
        """The variant of the general derivation that this problem is a case of."""
        return build(self._notation, title_of(self._notation), DUALITY)

    @cached_property
    def agreement(self) -> dict[str, Verdict]:
        """For each step with both forms: `tested` if they agree at a random point, or `false`."""
        comparison = Comparison(self._notation, self.derivation.working)
        return {
            step.key: comparison.verdict(self.general.step(step.key), step)
            for step in self.derivation.steps
            if step.key not in _UNCOMPARED
        }

    @property
    def holds(self) -> bool:
        """Whether every general step was proved, and agrees with its written-out form."""
        return self.general.holds and set(self.agreement.values()) == {Verdict.TESTED}

    def step(self, *keys: str) -> Page:
        """A general step, or several, each with this problem's form of it."""
        return Page(tuple(block for key in keys for block in self._beside(self.general.step(key))))

    def blocks(self) -> Sequence[Block]:
        return self._blocks

    @cached_property
    def _blocks(self) -> tuple[Block, ...]:
        problem = self.derivation.problem
        blocks: list[Block] = [
            Heading(problem.title or self.general.title, 1),
            Paragraph(joined((LEGEND, _LETTERED), " ", ""), aside=True),
            Heading(Words("The problem", "问题")),
            *handout_tables.statement(problem),
        ]
        for section in self.general.sections:
            blocks.append(Heading(section.title))
            blocks += (block for step in section.steps for block in self._beside(step))
        if not problem.is_symbolic:
            answer = _answer(self.derivation.solve(), plots=self.plots)
            blocks += (respelt(block, r"\lambda", self.letter) for block in answer)
        if self.holds:
            blocks.append(Paragraph(_AGREE.fill(count=len(self.agreement))))
        return tuple(blocks)

    def json(self, lang: Language = "en") -> dict[str, Any]:
        return {
            "general": [step.json(lang) for step in self.general.steps],
            "agreement": {key: str(verdict) for key, verdict in self.agreement.items()},
        }

    def __repr__(self) -> str:
        return f"<Handout on {self.derivation.problem!r}>"

    @cached_property
    def _notation(self) -> Notation:
        problem = self.derivation.problem
        return Notation(
            conditional=problem.is_conditional,
            data=problem.has_data,
            stated=not problem.has_data or bool(problem.features.bounds),
            prior=problem.has_prior,
            gaussian=problem.sigma is not None,
            inequalities=problem.has_bounds,
            letter=self.letter,
        )

    def _beside(self, general: GeneralStep) -> Iterator[Block]:
        yield from general.blocks()
        for written in self.derivation.steps:
            if _FOLLOWS.get(written.key, written.key) == general.key:
                yield Worked(tuple(self._written_out(written, general.number)))

    def _written_out(self, step: WrittenStep, number: str) -> Iterator[Block]:
        yield Paragraph(_LEADS.get(step.key, step.reason))
        formulas = [_RATIONAL.sub(r"\\tfrac", latex) for latex in step.formulas(self.letter)]
        for start, suffix in zip(
            range(0, len(formulas), _ROWS_IN_A_DISPLAY), ascii_lowercase, strict=False
        ):
            rows = r", \\ ".join(formulas[start : start + _ROWS_IN_A_DISPLAY])
            yield Formula(rows, number and number + suffix, step.verdict)
        if step.omitted:
            yield Paragraph(_OMITTED.fill(count=step.omitted), aside=True)
        if doubt := _DOUBTS.get(self.agreement.get(step.key, Verdict.GIVEN)):
            yield Paragraph(doubt.fill(number=number))


def _answer(solution: Solution, *, plots: bool) -> Iterator[Block]:
    yield Heading(Words("The answer", "求解结果"))
    for part in (report.verdict, report.multipliers, report.distribution):
        yield from part(solution)
    if solution.certificate is None:
        return
    if plots:
        from maxent_sym.plots import overview

        yield Plot(lambda lang: overview(solution, lang=lang).svg(), _CAPTION)
    if solution.problem.cells <= ROWS:
        exactly = solve(solution.problem, exact=True)
        if exactly.exact and any(p.polynomial for p in exactly.exact.probabilities.values()):
            yield Heading(Words("The exact answer", "精确解"))
            yield from report.exact(exactly)
    yield Heading(Words("Cross-check", "交叉验证"))
    yield from report.cross_check(solution)


def handout(
    derivation: "Derivation", *, multiplier: str = "lambda", plots: bool = False
) -> Handout:
    """`multiplier` is the multipliers' letter; `plots` adds pictures to the web page."""
    return Handout(derivation, letter_of(multiplier), plots)
