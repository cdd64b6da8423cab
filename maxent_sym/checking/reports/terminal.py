"""Reports as a compiler would print them: the faults in full, then a line of counts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from maxent_sym.checking.finding import Finding
from maxent_sym.checking.reports import wording
from maxent_sym.checking.reports.excerpt import excerpt
from maxent_sym.checking.reports.overview import overview
from maxent_sym.display.blocks import Code, Text
from maxent_sym.display.unicode import plain
from maxent_sym.logic.step import Verdict
from maxent_sym.words import Language, Words, joined, say

if TYPE_CHECKING:
    from maxent_sym.checking.reports.report import Report

_HELP = Words("help", "详见")
_RED, _GREEN, _YELLOW, _BLUE, _BOLD, _DIM = "1;31", "32", "33", "34", "1", "2"
_COLORS = {
    Verdict.FALSE: _RED,
    Verdict.MALFORMED: _RED,
    Verdict.PROVED: _GREEN,
    Verdict.GIVEN: _DIM,
}


def write(
    reports: Sequence[Report],
    lang: Language,
    *,
    strict: bool = False,
    verbose: bool = False,
    width: int = 100,
    color: bool = False,
) -> str:
    printer = _Printer(lang, width, color)
    # With nothing judged, the reasons are all that there is to report.
    verbose = verbose or (len(reports) == 1 and not reports[0].judged)
    parts = []
    for report in reports:
        parts += ["\n".join(printer.in_full(step, report)) for step in report.faults]
        rest = (step for step in report.steps if not step.verdict.is_fault)
        shown = (step for step in rest if verbose or wording.is_finding(step, strict=strict))
        parts.append("\n".join(line for step in shown for line in printer.briefly(step, report)))
    if len(reports) > 1:
        from maxent_sym.display import terminal

        parts.append(terminal.write([overview(reports)], lang, width=width, color=color))
    summary = wording.summary(step for report in reports for step in report.steps)
    return "\n\n".join(filter(None, [*parts, printer.paint(summary, _BOLD)]))


@dataclass(frozen=True)
class _Printer:
    lang: Language
    width: int
    color: bool

    def paint(self, text: Text, style: str) -> str:
        line = plain(text, self.lang)
        return f"\x1b[{style}m{line}\x1b[0m" if self.color else line

    def in_full(self, step: Finding, report: Report) -> Iterator[str]:
        lines = list(excerpt(step, report.document, max(self.width - 8, 40)))
        margin = " " * len(str(lines[-1][0] if lines else step.line))
        yield self.headline(step, _BOLD)
        yield f"{margin}{self.paint('-->', _BLUE)} {self.where(step, report)}"
        for number, text, carets in lines:
            yield f"{self.paint(f'{number:>{len(margin)}} |', _BLUE)} {text}"
            yield f"{margin} {self.paint('|', _BLUE)} {self.paint(carets, _RED)}"
        notes = list(wording.evidence(step))
        if step.repair:
            notes.append((Words("in LaTeX", "LaTeX 写法"), Code(step.repair)))
        if step.code:
            notes.append((_HELP, Code(f"maxent-sym explain {step.code}")))
        for label, note in notes:
            yield f"{margin} {self.paint('=', _BLUE)} {self.labelled(label, note)}"

    def briefly(self, step: Finding, report: Report) -> Iterator[str]:
        yield f"{self.where(step, report)}: {self.headline(step, '0')}"
        if not step.read_as:
            yield "    " + plain(Code(_shortened(step.source, 2 * self.width)), self.lang)
        for label, note in wording.evidence(step):
            yield "    " + self.labelled(label, note)

    def headline(self, step: Finding, style: str) -> str:
        title = self.paint(wording.title(step), _COLORS.get(step.verdict, _YELLOW))
        if not step.message:
            return title
        message = self.paint(wording.marked(step.message), style)
        return say(wording.LABELLED.fill(label=title, text=message), self.lang)

    def labelled(self, label: Words, text: Text) -> str:
        style = _GREEN if label == wording.REPAIR else "0"
        line = wording.LABELLED.fill(label=self.paint(label, _BOLD), text=self.paint(text, style))
        return say(line, self.lang)

    def where(self, step: Finding, report: Report) -> str:
        cell = [] if step.cell is None else [wording.CELL.fill(cell=step.cell)]
        parts = [step.place.path or report.path, *cell, str(step.line), str(step.column)]
        return plain(joined(parts, ":", ":"), self.lang)


def _shortened(latex: str, length: int) -> str:
    line = " ".join(latex.split())
    return line if len(line) <= length else line[: length - 1] + "…"
