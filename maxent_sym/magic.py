"""`%load_ext maxent_sym`, and the `%%check` cell magic that it brings."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring

from maxent_sym.checking.judge import Judgement, judge
from maxent_sym.checking.reports.report import Report
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Document
from maxent_sym.reading.files.load import kind_of, read_text
from maxent_sym.words import Language, say

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

    from maxent_sym.problem.problem import Problem


@dataclass(frozen=True)
class _Cell:
    """A cell as it was judged, which stands for as long as the cell before it does."""

    text: str
    before: _Cell | None
    document: Document
    judgement: Judgement


def _judged(text: str, before: _Cell | None, problem: Problem | None = None) -> _Cell:
    document = read_text(
        text, kind=kind_of(text), macros=before.document.macros if before else None
    )
    judgement = judge(document, problem=problem, after=before.judgement if before else None)
    return _Cell(text, before, document, judgement)


class Cells:
    """The cells of a notebook, in the order in which they first ran.

    A cell is judged after the latest versions of those before it, and never after itself.
    """

    def __init__(self) -> None:
        self._cells: dict[Hashable, _Cell] = {}

    def run(self, key: Hashable, text: str, problem: Problem | None = None) -> Report:
        before: _Cell | None = None
        for name in takewhile(lambda name: name != key, self._cells):
            if self._cells[name].before is not before:
                self._cells[name] = _judged(self._cells[name].text, before)
            before = self._cells[name]
        # It is kept only now, so that a cell that was refused leaves no trace.
        cell = self._cells[key] = _judged(text, before, problem)
        return Report(cell.judgement.findings, cell.document, "<cell>")

    def forget(self, key: Hashable) -> None:
        self._cells.pop(key, None)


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
