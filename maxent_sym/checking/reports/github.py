"""Reports as workflow commands, which GitHub shows beside the lines of a pull request."""

from collections.abc import Iterator, Sequence

from maxent_sym.checking.finding import Finding
from maxent_sym.checking.reports import wording
from maxent_sym.checking.reports.report import Report
from maxent_sym.display.escapes import one_line
from maxent_sym.display.unicode import plain
from maxent_sym.words import Language, say

_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def write(
    reports: Sequence[Report], lang: Language, *, strict: bool = False, verbose: bool = False
) -> str:
    lines = []
    for report in reports:
        if report.error:
            lines.append(_command("error", [say(report.error, lang)], file=report.path))
        for step in report.steps:
            if (fails := wording.is_finding(step, strict=strict)) or verbose:
                lines.append(_annotation("error" if fails else "notice", step, report.path, lang))
    steps = (step for report in reports for step in report.steps)
    return "\n".join([*lines, say(wording.summary(steps), lang)])


def _annotation(level: str, step: Finding, path: str, lang: Language) -> str:
    title = say(wording.title(step), lang)
    if step.cell is None:
        where = {"line": str(step.line), "col": str(step.column), "title": title}
    else:  # GitHub counts the lines of the notebook's JSON, not those of a cell
        cell = say(wording.CELL.fill(cell=step.cell), lang)
        where = {"title": f"{title}, {cell}:{step.line}:{step.column}"}
    return _command(level, [*_message(step, lang)], file=step.place.path or path, **where)


def _message(step: Finding, lang: Language) -> Iterator[str]:
    yield plain(wording.marked(step.message or wording.VERDICTS[step.verdict]), lang)
    for label, text in wording.evidence(step):
        yield say(wording.LABELLED.fill(label=label, text=plain(text, lang)), lang)
    if step.repair:
        yield f"LaTeX: {step.repair}"


def _command(level: str, lines: Sequence[str], **properties: str) -> str:
    named = (f"{name}={_escaped([value], _IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {','.join(named)}::{_escaped(lines, _IN_MESSAGE)}"


def _escaped(lines: Sequence[str], escapes: dict[str, str]) -> str:
    return "\n".join(map(one_line, lines)).translate(str.maketrans(escapes))
