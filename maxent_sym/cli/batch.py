"""From the paths on a command line to their reports, on all cores if there are many."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maxent_sym import decoding, examples
from maxent_sym.checking.api import check, check_file
from maxent_sym.checking.reports.report import Report
from maxent_sym.display.escapes import one_line
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Document
from maxent_sym.reading.files import limits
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
_CHECKING = Words("checking", "正在检查")
_STDIN = "<stdin>"

Checker = Callable[[str], Report]


def check_all(
    names: Sequence[str], *, problem: Problem | None, encoding: str | None, lang: Language
) -> list[Report]:
    """A report on each document, in order. Among several, one that fails gets an `error`."""
    paths = list(dict.fromkeys(path for name in names for path in _documents(name)))
    checker = partial(_check, problem=problem, encoding=encoding)
    reports = {path: checker(path) for path in paths if path == "-" or len(paths) == 1}
    if waiting := [path for path in paths if path not in reports]:
        with click.progressbar(
            _in_parallel(checker, waiting),
            length=len(waiting),
            label=say(_CHECKING, lang),
            show_pos=True,
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as finished:
            reports.update(finished)
    errors = [error for path in paths if (error := reports[path].error)]
    if errors and len(paths) == 1:
        raise InputError(errors[0])
    for error in errors:
        click.echo(one_line(say(error, lang)), err=True)
    return _without_included([reports[path] for path in paths])


def _documents(name: str) -> list[str]:
    if not os.path.isdir(name):  # noqa: PTH112  (Path.is_dir raises on an overlong name)
        return [name]
    found = []
    for folder, folders, files in os.walk(name):
        folders[:] = [f for f in folders if not f.startswith(".") and f != "node_modules"]
        paths = (Path(folder, file) for file in files if not file.startswith("."))
        found += [path for path in paths if path.suffix.lower() in KINDS and path.is_file()]
    if not found:
        raise InputError(_NO_DOCUMENTS.fill(path=name, kinds=" ".join(KINDS)))
    return [str(path) for path in sorted(found)]


def _without_included(reports: list[Report]) -> list[Report]:
    """A chapter is judged only within the file that includes it, where its macros are defined."""
    chapters = {Path(path).resolve() for report in reports for path in report.document.included}
    return [r for r in reports if r.error or Path(r.path).resolve() not in chapters] or reports


def _check(path: str, *, problem: Problem | None, encoding: str | None) -> Report:
    try:
        if path == "-":
            raw = sys.stdin.buffer.read(limits.FILE_BYTES)
            text = decoding.decode(raw, _STDIN, encoding=encoding)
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


def _failed(path: str, error: str) -> Report:
    return Report((), Document(()), path, error)


def _in_parallel(checker: Checker, paths: list[str]) -> Iterator[tuple[str, Report]]:
    """The reports as they finish."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    lost = []
    # Ctrl-C reaches the workers too, and must end them at once, without a traceback each.
    pool = ProcessPoolExecutor(
        min(cores, len(paths), 61), None, signal.signal, (signal.SIGINT, signal.SIG_DFL)
    )
    try:
        futures = {pool.submit(checker, path): path for path in paths}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except BrokenProcessPool:
                lost.append(futures[future])
    finally:
        pool.shutdown(cancel_futures=True)
    # A worker that dies takes the whole pool with it: halve the suspects until one is left.
    if len(paths) == 1 and lost:
        yield lost[0], _failed(lost[0], _CRASHED.fill(path=lost[0], cause="killed"))
    elif lost:
        for half in filter(None, (lost[::2], lost[1::2])):
            yield from _in_parallel(checker, half)
