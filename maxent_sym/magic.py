"""`%load_ext maxent_sym`, and the `%%check` cell magic that it brings."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring

from maxent_sym.checking.judge import judge
from maxent_sym.checking.reports.report import Report
from maxent_sym.errors import InputError
from maxent_sym.reading.files.load import kind_of, read_text
from maxent_sym.words import Language, say

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

    from maxent_sym.checking.judge import Context
    from maxent_sym.problem.problem import Problem


@dataclass(frozen=True)
class _Cell:
    text: str
    problem: Problem | None


@dataclass(frozen=True)
class _Outcome:
    cell: _Cell
    report: Report
    context: Context  # what is in force after the cell


class Cells:
    """The cells of a notebook, in the order in which they first ran.

    A cell is judged after the latest versions of those before it, and never after itself.
    """

    def __init__(self) -> None:
        self._cells: dict[Hashable, _Cell] = {}
        self._outcomes: list[_Outcome] = []  # of the first few cells, as they last stood

    def run(self, key: Hashable, text: str, problem: Problem | None = None) -> Report:
        cells = {**self._cells, key: _Cell(text, problem)}
        for position, (name, cell) in enumerate(cells.items()):
            if position == len(self._outcomes) or self._outcomes[position].cell is not cell:
                del self._outcomes[position:]
                self._outcomes.append(self._judged(cell))
            if name == key:
                break
        self._cells = cells  # only now, so that a cell that was refused leaves no trace
        return self._outcomes[-1].report

    def forget(self, key: Hashable) -> None:
        self._cells.pop(key, None)

    def _judged(self, cell: _Cell) -> _Outcome:
        before = self._outcomes[-1] if self._outcomes else None
        macros = before.report.document.macros if before else None
        document = read_text(cell.text, kind=kind_of(cell.text), macros=macros)
        context = before.context if before else None
        steps, context = judge(document, problem=cell.problem, context=context)
        return _Outcome(cell, Report(steps, document, "<cell>"), context)


@magics_class
class CheckMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._namespace = shell.user_ns
        self._cells = Cells()
        self._cell_id: str | None = None
        self._lang: Language = "en"

    def before_cell(self, info: ExecutionInfo) -> None:
        """Note which cell is about to run, and which ones the front end says were deleted."""
        self._cell_id = info.cell_id
        request = getattr(self.shell, "parent_header", None) or {}
        for deleted in request.get("metadata", {}).get("deletedCells", ()):
            self._cells.forget(deleted)

    @magic_arguments(name="check")
    @argument("name", nargs="?", help="a later cell with the same name replaces this one")
    @argument("--reset", action="store_true", help="forget all earlier cells")
    @argument("--lang", choices=("en", "zh"), help="the language, from this cell on")
    @argument("--problem", metavar="VARIABLE", help="the Problem that this cell works out")
    @no_var_expand
    @line_cell_magic
    def check(self, line: str, cell: str | None = None) -> Report | None:
        """Typeset a cell of Markdown or LaTeX with a verdict on each step.

        Definitions and macros carry over to later cells. `%check --reset` forgets them.
        """
        options = parse_argstring(self.check, line)
        if cell is None and not (options.reset or options.lang):
            raise UsageError("put %%check on a cell's first line, and the derivation under it")
        self._lang = options.lang or self._lang
        if options.reset:
            self._cells = Cells()
        if cell is None:
            return None
        key = options.name or self._cell_id or cell
        try:
            report = self._cells.run(key, cell, self._problem(options.problem))
        except InputError as error:
            raise UsageError(say(error.args[0], self._lang)) from None
        return replace(report, lang=self._lang)

    def _problem(self, variable: str | None) -> Any:
        if variable is None:
            return None
        from maxent_sym.problem.problem import Problem

        if not isinstance(problem := self._namespace.get(variable), Problem):
            raise UsageError(
                f"--problem names a variable that holds a Problem; {variable} does not"
            )
        return problem


def load_ipython_extension(shell: InteractiveShell) -> None:
    magics = CheckMagics(shell)
    shell.register_magics(magics)
    shell.events.register("pre_run_cell", magics.before_cell)
