"""The verdicts on one document."""

from dataclasses import dataclass, replace
from typing import Any, Self

from maxent_sym.checking.finding import Finding
from maxent_sym.checking.reports.wording import summary
from maxent_sym.display.shown import known_language
from maxent_sym.logic.step import Verdict
from maxent_sym.reading.document import Document
from maxent_sym.words import Language


@dataclass(frozen=True, repr=False)
class Report:
    """Prints like a compiler's output; in a notebook it shows the document with its verdicts."""

    steps: tuple[Finding, ...]
    document: Document
    path: str = "<text>"
    error: str | None = None  # why the file could not be checked; only in a run over many
    lang: Language = "en"

    @property
    def faults(self) -> tuple[Finding, ...]:
        """The steps that are false or malformed."""
        return tuple(step for step in self.steps if step.verdict.is_fault)

    @property
    def judged(self) -> bool:
        """Whether any claim was understood. If none was, having no faults means nothing."""
        return any(step.verdict not in (Verdict.GIVEN, Verdict.UNCHECKED) for step in self.steps)

    def show(self, *, lang: Language = "en") -> Self:
        """This report, displayed and printed in that language."""
        return replace(self, lang=known_language(lang))

    def text(self, *, lang: Language | None = None, verbose: bool = False) -> str:
        """The faults and a summary; with `verbose`, every step."""
        from maxent_sym.checking.reports import terminal

        return terminal.write([self], known_language(lang or self.lang), verbose=verbose)

    def html(self, *, lang: Language | None = None) -> str:
        """A page that needs no network and runs no script."""
        from maxent_sym.checking.reports import page

        return page.write([self], known_language(lang or self.lang))

    def json(self, *, lang: Language | None = None) -> dict[str, Any]:
        """The entry for this file in the JSON of `check`."""
        from maxent_sym.checking.reports import data

        return data.entry(self, known_language(lang or self.lang))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Report on {self.path}: {summary(self.steps)}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from maxent_sym.checking.reports import page

        return page.fragment(self, self.lang)
