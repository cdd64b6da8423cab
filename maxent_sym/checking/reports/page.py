"""Reports as a web page: the document itself, typeset, with each step marked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING

from maxent_sym.checking.finding import Finding
from maxent_sym.checking.reports import wording
from maxent_sym.checking.reports.overview import overview
from maxent_sym.checking.reports.typeset import as_written, typeset
from maxent_sym.display import html
from maxent_sym.display.blocks import Math, Text
from maxent_sym.display.layout import laid_out
from maxent_sym.display.mathml import mathml
from maxent_sym.logic.step import Verdict
from maxent_sym.reading.document import Directive, Formula, Heading, Prose
from maxent_sym.words import Language, Words, joined, say

if TYPE_CHECKING:
    from maxent_sym.checking.reports.report import Report

_MARKS = {
    Verdict.FALSE: "✗",
    Verdict.MALFORMED: "!",
    Verdict.INHERITED: "↑",
    Verdict.PROVED: "✓",
    Verdict.TESTED: "t",
    Verdict.GIVEN: "",
    Verdict.UNCHECKED: "?",
}
_LINE = Words("line {line}", "第 {line} 行")
_FILES = Words("{count} documents", "{count} 份文档")


def write(reports: Sequence[Report], lang: Language) -> str:
    title = reports[0].path if len(reports) == 1 else _FILES.fill(count=len(reports))
    parts = []
    if len(reports) > 1:
        summary = wording.summary(step for report in reports for step in report.steps)
        parts.append(f"<h1>{html.inline(title, lang)}</h1><p>{html.inline(summary, lang)}</p>")
        parts.append(html.write([overview(reports)], lang, fragment=True))
    for number, report in enumerate(reports):
        view = _View(report, lang, f"file-{number}")
        content = f"{view.index()}<article>{view.document()}</article>"
        if len(reports) > 1:
            parts.append(
                f'<details class="file"><summary>{view.header()}</summary>{content}</details>'
            )
        else:
            parts.append(f"<header>{view.header()}</header>{content}")
    body = f'<div class="maxent-report">{"".join(parts)}</div>'
    return html.page(body, title=title, lang=lang, style=_style())


def fragment(report: Report, lang: Language) -> str:
    """For a notebook, which has its own colours, and its own MathJax to keep out."""
    view = _View(report, lang, None)
    return (
        f"<style>{_style()}</style>"
        '<div class="maxent-report tex2jax_ignore mathjax_ignore">'
        f'{view.document()}<p class="counts">{view.summary()}</p></div>'
    )


def _style() -> str:
    return files(__package__).joinpath("report.css").read_text(encoding="utf-8")


class _View:
    def __init__(self, report: Report, lang: Language, anchor: str | None) -> None:
        self.report, self.lang, self.anchor = report, lang, anchor
        self.steps: dict[int, list[Finding]] = defaultdict(list)
        for step in report.steps:
            self.steps[step.piece].append(step)

    def inline(self, text: Text) -> str:
        return html.inline(text, self.lang)

    def summary(self) -> str:
        return self.inline(self.report.error or wording.summary(self.report.steps))

    def header(self) -> str:
        state = "false" if self.report.faults or self.report.error else ""
        path = escape(self.report.path)
        return f'<b class="path {state}">{path}</b> <span class="counts">{self.summary()}</span>'

    def index(self) -> str:
        """The key to the marks, and a link to each fault."""
        used = {step.verdict for step in self.report.steps}
        key = " ".join(self.badge(v, name) for v, name in wording.VERDICTS.items() if v in used)
        links = "".join(
            f'<li><a href="#{self.anchor}-{step.piece}">{self.where(step)}</a> '
            f"{self.inline(wording.marked(step.message))}</li>"
            for step in self.report.faults
        )
        return f'<p class="key">{key}</p>' + (links and f'<ul class="faults">{links}</ul>')

    def document(self) -> str:
        return "\n".join(self.paragraph(tag, parts) for tag, parts in self.paragraphs() if parts)

    def paragraphs(self) -> Iterator[tuple[str, list[str | int]]]:
        """Each block's element and content: text, or the position of a formula."""
        tag, parts = "p", list[str | int]()
        for position, piece in enumerate(self.report.document.pieces):
            match piece:
                case Prose(text):
                    first, *rest = text.split("\n\n")
                    parts.append(first)
                    for more in rest:
                        yield tag, parts
                        tag, parts = "p", [more]
                case Heading(text, level, continues):
                    yield tag, parts
                    tag, parts = f"h{min(level + 1, 6)}", [text + " "]
                    if not continues:
                        yield tag, parts
                        tag, parts = "p", []
                case Formula(display=True) | Directive():
                    yield tag, parts
                    yield "div", [position]
                    tag, parts = "p", []
                case Formula():
                    parts.append(position)
        yield tag, parts

    def paragraph(self, tag: str, parts: list[str | int]) -> str:
        content = "".join(escape(p) if isinstance(p, str) else self.formula(p) for p in parts)
        steps = [step for p in parts if isinstance(p, int) for step in self.steps.get(p, ())]
        return f"<{tag}>{content}</{tag}>{self.notes(steps)}" if content.strip() else ""

    def formula(self, position: int) -> str:
        piece, steps = self.report.document.pieces[position], self.steps.get(position, [])
        if isinstance(piece, Directive):
            return as_written(f"maxent-sym: {piece.kind} {piece.formula.text}")
        assert isinstance(piece, Formula)
        marks = {
            s.place: f'<mtext class="mark {s.verdict}">{_MARKS[s.verdict]}</mtext>'
            for s in steps
            if _MARKS[s.verdict]
        }
        markup = (not piece.fault and typeset(piece, marks)) or as_written(piece.text)
        faulty = any(step.verdict.is_fault for step in steps)
        classes = ("display" if piece.display else "inline") + " faulty" * faulty
        anchor = f' id="{self.anchor}-{position}"' if faulty and self.anchor else ""
        return f'<span class="{classes}"{anchor}>{markup}</span>'

    def notes(self, steps: list[Finding]) -> str:
        """The faults in the open, and the other steps behind a row of their marks."""
        faults = "".join(self.note(step) for step in steps if step.verdict.is_fault)
        if not (rest := [step for step in steps if not step.verdict.is_fault]):
            return faults
        verdicts = [step.verdict for step in rest]
        row = " ".join(
            self.badge(
                v, joined([name, f" ×{verdicts.count(v)}" * (verdicts.count(v) > 1)], "", "")
            )
            for v, name in wording.VERDICTS.items()
            if v in verdicts
        )
        notes = "".join(map(self.note, rest))
        return f'{faults}<details class="steps"><summary>{row}</summary>{notes}</details>'

    def note(self, step: Finding) -> str:
        rows = "".join(
            f"<dt>{self.inline(label)}</dt><dd>{self.evidence(text)}</dd>"
            for label, text in wording.evidence(step)
        )
        if step.repair:
            rows += f"<dt>LaTeX</dt><dd>{as_written(step.repair)}</dd>"
        return (
            f'<div class="note{" fault" * step.verdict.is_fault}"><p>'
            f'{self.badge(step.verdict, wording.title(step))} <span class="counts">'
            f"{self.where(step)}</span> {self.inline(wording.marked(step.message))}</p>"
            f"<dl>{rows}</dl></div>"
        )

    def evidence(self, text: Text) -> str:
        if isinstance(text, Math):
            return mathml(laid_out(text.latex, line=56), display=True)
        return self.inline(text)

    def badge(self, verdict: Verdict, name: str) -> str:
        return f'<span class="badge {verdict}">{_MARKS[verdict]} {self.inline(name)}</span>'

    def where(self, step: Finding) -> str:
        cell = "" if step.cell is None else wording.CELL.fill(cell=step.cell)
        parts = filter(None, [step.place.path, cell, _LINE.fill(line=step.line)])
        return escape(say(joined(parts), self.lang))
