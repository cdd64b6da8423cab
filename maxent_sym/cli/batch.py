"""From the paths on a command line to their reports, on all cores if there are many."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maxent_sym import decoding, examples
from maxent_sym.checking.api import check, check_file
from maxent_sym.checking.reports.report import Report
from maxent_sym.cli.output import tell
from maxent_sym.cli.workers import Lost, in_parallel
from maxent_sym.display.escapes import one_line
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Document
from maxent_sym.reading.files.load import KINDS
from maxent_sym.words import Language, Words, say

if TYPE_CHECKING:
    from maxent_sym.problem.problem import Problem

_NO_DOCUMENTS = Words("{path} holds no document ({kinds})", "{path} 里没有文档（{kinds}）")
_NO_SUCH_PATH = Words(
    "{path}: no such file or folder; the bundled notes are {notes}",
    "{path}：没有这个文件或文件夹；内置的笔记有 {notes}",
)
_CRASHED = Words(
    "{path}: maxent-sym itself failed on this file ({cause})",
    "{path}：maxent-sym 在处理这个文件时自身出错（{cause}）",
)
_TOO_SLOW = Words(
    "{path}: not finished after {seconds:g} s; check it on its own, or raise --timeout",
    "{path}：{seconds:g} 秒内未能检查完；请单独检查它，或调大 --timeout",
)
_PASSED_OVER = Words(
    "note: only Markdown, LaTeX, text and notebooks are read, so these are not checked: {paths}",
    "提示：只能读取 Markdown、LaTeX、纯文本和笔记本，因此没有检查：{paths}",
)
_MOST_NAMED = 10
_CHECKING = Words("checking", "正在检查")
_STDIN = "<stdin>"
_UNREAD_KINDS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")


def check_all(
    names: Sequence[str],
    *,
    problem: Problem | None,
    encoding: str | None,
    timeout: float,
    lang: Language,
) -> list[Report]:
    """A report on each document, in order. Among several, one that fails gets an `error`."""
    paths = list(dict.fromkeys(path for name in names for path in _documents(name)))
    checker = partial(_check, problem=problem, encoding=encoding)
    reports = {path: checker(path) for path in paths if path == "-" or len(paths) == 1}
    if waiting := [path for path in paths if path not in reports]:
        with click.progressbar(
            in_parallel(checker, waiting, timeout=timeout),
            length=len(waiting),
            label=say(_CHECKING, lang),
            show_pos=True,
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as finished:
            for path, result in finished:
                reports[path] = _lost(path, result, timeout) if isinstance(result, Lost) else result
    errors = [error for path in paths if (error := reports[path].error)]
    if errors and len(paths) == 1:
        raise InputError(errors[0])
    for error in errors:
        click.echo(one_line(say(error, lang)), err=True)
    return _without_included([reports[path] for path in paths])


def _documents(name: str) -> list[str]:
    if not os.path.isdir(name):  # noqa: PTH112  (Path.is_dir raises on an overlong name)
        return [name]
    everything = []
    for folder, folders, files in os.walk(name):
        folders[:] = [f for f in folders if not f.startswith(".") and f != "node_modules"]
        everything += [Path(folder, file) for file in files if not file.startswith(".")]
    found = [path for path in everything if path.suffix.lower() in KINDS and path.is_file()]
    _name_the_unread(everything, found)
    if not found:
        raise InputError(_NO_DOCUMENTS.fill(path=name, kinds=" ".join(KINDS)))
    return [str(path) for path in sorted(found)]


def _name_the_unread(everything: list[Path], found: list[Path]) -> None:
    """Work handed in as a PDF must not pass unseen. One beside its own source needs no mention."""
    sources = {path.with_suffix("") for path in found}
    others = (path for path in everything if path.suffix.lower() in _UNREAD_KINDS)
    if unread := sorted(str(path) for path in others if path.with_suffix("") not in sources):
        named = ", ".join(unread[:_MOST_NAMED]) + ", …" * (len(unread) > _MOST_NAMED)
        tell(_PASSED_OVER.fill(paths=one_line(named)))


def _without_included(reports: list[Report]) -> list[Report]:
    """A chapter is judged only within the file that includes it, where its macros are defined."""
    chapters = {Path(path).resolve() for report in reports for path in report.document.included}
    return [r for r in reports if r.error or Path(r.path).resolve() not in chapters] or reports


def _check(path: str, *, problem: Problem | None, encoding: str | None) -> Report:
    try:
        if path == "-":
            text = decoding.read_stream(sys.stdin.buffer, _STDIN, encoding=encoding)
            return replace(check(text, problem=problem), path=_STDIN)
        if os.path.lexists(path):
            return check_file(path, problem=problem, encoding=encoding)
        if note := examples.notes().get(path.removesuffix(".md")):
            return replace(check_file(note, problem=problem), path=note.name)
        return _failed(path, _NO_SUCH_PATH.fill(path=path, notes=", ".join(examples.notes())))
    except InputError as error:
        return _failed(path, error.args[0])
    except Exception as error:  # our own fault, which must not cost the other files their reports
        return _failed(path, _CRASHED.fill(path=path, cause=repr(error)))


def _lost(path: str, how: Lost, timeout: float) -> Report:
    if how is Lost.TOO_SLOW:
        return _failed(path, _TOO_SLOW.fill(path=path, seconds=timeout))
    return _failed(path, _CRASHED.fill(path=path, cause="killed"))


def _failed(path: str, error: str) -> Report:
    return Report((), Document(()), path, error)
