"""`maxent-sym check`"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maxent_sym.cli.loading import load
from maxent_sym.cli.output import (
    as_json,
    chosen_form,
    emit,
    encoding_option,
    format_option,
    lang_option,
    output_option,
    screen,
    tell,
)
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words

if TYPE_CHECKING:
    from maxent_sym.checking.reports.report import Report

_NOTHING_JUDGED = Words(
    "found no claim that could be judged; a formula stands between $ signs or in a LaTeX "
    "environment, outside code blocks",
    "没有找到可以判定的推导步骤；公式应写在 $ 之间或 LaTeX 数学环境里，且不在代码块中",
)
_NOTHING_DECIDED = Words(
    "found no claim that could be judged: every step is given or unchecked",
    "没有找到可以判定的推导步骤：各步都是定义或条件，或者未能验证",
)
_UNDECIDED = Words(
    "note: {count} claim(s) were neither proved nor refuted; --strict lists them, with the reasons",
    "提示：有 {count} 步既没有证明也没有否定；加上 --strict 可以看到是哪些步骤及原因",
)
_FORMS = ("text", "json", "html", "github")


@click.command(short_help="Give a verdict on every step of a document.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@format_option(*_FORMS)
@click.option("-v", "--verbose", is_flag=True, help="Show every step, not only the faults.")
@click.option("--strict", is_flag=True, help="Fail on any claim that is not proved.")
@click.option("--allow-empty", is_flag=True, help="Succeed even if there is no claim to judge.")
@click.option("--problem", metavar="PROBLEM", help="The problem that the documents work out.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="Among several files, give up on one that takes longer.",
)
@encoding_option
@lang_option
@output_option
def check(
    paths: Sequence[str],
    form: str | None,
    verbose: bool,
    strict: bool,
    allow_empty: bool,
    problem: str | None,
    timeout: float,
    encoding: str | None,
    lang: Language,
    output: Path | None,
) -> None:
    """Give a verdict on every step of each document.

    PATH is a Markdown, LaTeX, text or notebook file, a folder of them, - for standard input, or
    the name of a bundled note.

    Try: maxent-sym check three-faults
    """
    from maxent_sym.checking.reports.wording import is_finding
    from maxent_sym.cli.batch import check_all

    form = chosen_form(form, output, *_FORMS)
    worked = None if problem is None else load(problem, sigma=None, target=None)
    reports = check_all(paths, problem=worked, encoding=encoding, timeout=timeout, lang=lang)
    text = _written(reports, form, lang, output, strict=strict, verbose=verbose)
    read = {Path(path) for report in reports for path in (report.path, *report.document.included)}
    emit(text, output, inputs=read.union(worked.files if worked else ()), document=form != "text")
    steps = [step for report in reports for step in report.steps]
    if any(report.error for report in reports):
        sys.exit(2)
    if not allow_empty and not any(report.judged for report in reports):
        raise InputError(_NOTHING_DECIDED if steps else _NOTHING_JUDGED)
    undecided = sum(step.verdict in ("tested", "unchecked") for step in steps)
    if undecided and form == "text" and not (strict or verbose):
        tell(_UNDECIDED.fill(count=undecided))
    if any(is_finding(step, strict=strict) for step in steps):
        sys.exit(1)


def _written(
    reports: Sequence[Report], form: str, lang: Language, output: Path | None, **shown: bool
) -> str:
    from maxent_sym.checking.reports import github, page, terminal

    if form == "json":
        return as_json({"files": [report.json(lang=lang) for report in reports]})
    if form == "html":
        return page.write(reports, lang)
    if form == "github":
        return github.write(reports, lang, **shown)
    return terminal.write(reports, lang, **shown, **screen(output))
