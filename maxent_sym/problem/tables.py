"""A table of observations, from a file or from Python, split into contexts, outcomes and counts."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from maxent_sym.decoding import read_text
from maxent_sym.errors import InputError
from maxent_sym.problem.cells import Cells
from maxent_sym.problem.delimited import NO_COLUMN, Sheet, folded, read_sheet
from maxent_sym.problem.formulas import Expression, Formula
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.labels import Place, check_labels, row_number
from maxent_sym.problem.numbers import Label
from maxent_sym.problem.observations import Observations, observe
from maxent_sym.problem.rows import Column, Table
from maxent_sym.problem.samples import column_of, python_table
from maxent_sym.problem.syntax import identifier, mentions, variables
from maxent_sym.words import Words

Listed = Mapping[str, Sequence[Label] | None]  # each outcome column, with its labels if stated

_COUNT_IS_OUTCOME = Words(
    "{name!r} cannot be both the count and an outcome", "{name!r} 不能既是频数又是结果"
)
_NEEDED = Words(
    "{name!r} is the outcome or the count, so it cannot be ignored",
    "{name!r} 是结果或频数所在的列，不能忽略",
)


def observe_table(
    source: Any,
    listed: Listed,
    formulas: Iterable[Formula],
    *,
    count: str | None,
    encoding: str | None,
    match_case: bool,
    ignore: Sequence[str] = (),
) -> Observations:
    """A file's names and labels are read in the spelling that the `formulas` use."""
    if not isinstance(source, str | PathLike):
        table = python_table(source)
        table = Table(_without(table.columns, ignore, [*listed, count]), len(table), table.packing)
        check_labels(table, row_number)
        return _split(table, listed, count, row_number)
    text = read_text(Path(source), encoding=encoding)
    with located(source):
        wanted = [*listed, *([count] if count else [])]
        trees = [formula.tree for formula in formulas if isinstance(formula, Expression)]
        used = [name for tree in trees for name in variables(tree)]
        sheet = _renamed(read_sheet(text, wanted), [*used, *wanted, *ignore])
        mentioned = {pair for tree in trees for pair in mentions(tree)}
        columns = {}
        for name, column in _without(sheet.columns, ignore, wanted).items():
            if column.levels == [""] and name not in wanted and identifier(name) not in used:
                continue
            known = listed.get(name) or [label for v, label in mentioned if v == identifier(name)]
            columns[name] = Cells(sheet, name, known, match_case).read()
        data = _split(Table(columns, len(sheet.lines)), listed, count, sheet.place)
    return data._replace(files=(Path(source),))


def _renamed(sheet: Sheet, names: Sequence[str]) -> Sheet:
    """`Outlook` in the header is the problem's `outlook`, unless the header has both."""
    present = {*sheet.columns, *map(identifier, sheet.columns)}
    spelling = {folded(name): name for name in names if name not in present}
    columns = {
        name if name in names else spelling.pop(folded(name), name): column
        for name, column in sheet.columns.items()
    }
    return Sheet(columns, sheet.lines, sheet.delimiter)


def _without(
    columns: Mapping[str, Column], ignore: Sequence[str], needed: Sequence[str | None]
) -> dict[str, Column]:
    for name in ignore:
        if name not in columns:
            raise InputError(NO_COLUMN.fill(name=name, hint=hint(name, columns)))
        if name in needed:
            raise InputError(_NEEDED.fill(name=name))
    return {name: column for name, column in columns.items() if name not in ignore}


def _split(table: Table, listed: Listed, count: str | None, place: Place) -> Observations:
    if count in listed:
        raise InputError(_COUNT_IS_OUTCOME.fill(name=count))
    outcomes = {name: column_of(table, name) for name in listed}
    results = Table(outcomes, len(table), "scalar" if len(outcomes) == 1 else "dict")
    counts = None if count is None else column_of(table, count)
    rest = {name: c for name, c in table.columns.items() if name not in listed and name != count}
    return observe(Table(rest, len(table)), results, listed, counts, place)
