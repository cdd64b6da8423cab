"""A row of counts for each of many files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from maxent_sym.checking.reports.wording import VERDICTS
from maxent_sym.display.blocks import Table
from maxent_sym.logic.step import Verdict
from maxent_sym.words import Words

if TYPE_CHECKING:
    from maxent_sym.checking.reports.report import Report

_FILE = Words("file", "文件")
_FAULTS = Words("faults", "错误")
_NOT_READ = Words("not read", "未能读取")
_NO_STEPS = Words("no steps", "没有步骤")


def overview(reports: Sequence[Report]) -> Table:
    counts = [Counter(step.verdict for step in report.steps) for report in reports]
    rare = (v for v in (Verdict.TESTED, Verdict.INHERITED) if any(count[v] for count in counts))
    columns = [Verdict.PROVED, *rare, Verdict.UNCHECKED]
    names = _within_common_folder([PurePath(report.path) for report in reports])
    rows = tuple(
        (name, _NOT_READ if report.error else _NO_STEPS, *[""] * len(columns))
        if report.error or not report.steps
        else (name, str(len(report.faults)), *(str(count[v]) for v in columns))
        for name, report, count in zip(names, reports, counts, strict=True)
    )
    header = (_FILE, _FAULTS, *(VERDICTS[v] for v in columns))
    return Table(header, rows, "l".ljust(len(header), "r"))


def _within_common_folder(paths: list[PurePath]) -> list[str]:
    shared = (f for f in paths[0].parents if all(path.is_relative_to(f) for path in paths))
    folder = next(shared, None)
    return [str(path.relative_to(folder) if folder else path) for path in paths]
