"""Reports as JSON, for scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from maxent_sym.checking.finding import Finding
from maxent_sym.logic.step import Verdict
from maxent_sym.words import Language, say

if TYPE_CHECKING:
    from maxent_sym.checking.reports.report import Report


def entry(report: Report, lang: Language) -> dict[str, Any]:
    return {
        "path": report.path,
        "error": report.error and say(report.error, lang),
        "counts": {v.value: sum(step.verdict is v for step in report.steps) for v in Verdict},
        "steps": [_step(step, report.path, lang) for step in report.steps],
    }


def _step(step: Finding, path: str, lang: Language) -> dict[str, Any]:
    return {
        "path": step.place.path or path,
        "line": step.line,
        "column": step.column,
        "cell": step.cell,
        "source": step.source,
        "read_as": step.read_as,
        "verdict": step.verdict.value,
        "code": step.code,
        "message": say(step.message, lang),
        "assumes": [say(fact, lang) for fact in step.assumes],
        "counterexample": None if step.counterexample is None else step.counterexample.json(),
        "repair": step.repair,
    }
