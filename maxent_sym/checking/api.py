"""Check a document: find its formulas, judge their steps, report."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from maxent_sym.checking.judge import judge
from maxent_sym.checking.reports.report import Report
from maxent_sym.errors import InputError
from maxent_sym.reading.files.load import KINDS, kind_of, read_file, read_text

if TYPE_CHECKING:
    from maxent_sym.problem.problem import Problem


def check(text: str, *, problem: Problem | None = None) -> Report:
    """A verdict on every step of a Markdown or LaTeX text.

    With a `problem`, the text is checked as a worked example of it.
    """
    if isinstance(text, PathLike) or (isinstance(text, str) and _is_file_name(text)):
        raise InputError(f"check takes a document's text; for the file {text}, use check_file")
    if not isinstance(text, str):
        raise InputError(f"check takes a str, not {type(text).__name__}")
    document = read_text(text, kind=kind_of(text))
    return Report(judge(document, problem=problem).findings, document)


def check_file(
    path: str | PathLike[str], *, problem: Problem | None = None, encoding: str | None = None
) -> Report:
    """A verdict on every step of a Markdown, LaTeX, plain text or notebook file."""
    document = read_file(path, encoding=encoding)
    return Report(judge(document, problem=problem).findings, document, str(path))


def _is_file_name(text: str) -> bool:
    return text.lower().endswith(tuple(KINDS)) and not any(sign in text for sign in "\n$=")
