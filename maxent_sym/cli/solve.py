"""`maxent-sym solve`"""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maxent_sym.cli import output as out
from maxent_sym.cli.loading import draw, is_finding, load, plot_option, problem_options
from maxent_sym.solving.names import Method
from maxent_sym.words import Language, Words

if TYPE_CHECKING:
    from maxent_sym.solving.trace import Iterate

_FORMS = ("text", "json")
_QUIET_SECONDS = 2
_PROGRESS = Words(
    "iteration {number}: Ψ = {value:.10g}, residual {residual:.1e}",
    "第 {number} 次迭代：Ψ = {value:.10g}，残差 {residual:.1e}",
)


@click.command(short_help="Solve a problem of any size, with a certificate.")
@click.argument("name", metavar="PROBLEM")
@out.format_option(*_FORMS)
@click.option(
    "--method",
    type=click.Choice([method.value for method in Method]),
    default=Method.NEWTON.value,
    show_default=True,
    help="How to climb the dual.",
)
@click.option("--exact", is_flag=True, help="Add fractions and radicals, where they exist.")
@click.option("--digits", type=int, metavar="N", help="Give the answer to this many digits.")
@click.option(
    "--tolerance", type=float, metavar="T", help="Stop when the dual is this near its best."
)
@click.option("--max-iterations", type=click.IntRange(min=0), metavar="N", help="Stop after N.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For sgd.")
@problem_options
@plot_option
@out.lang_option
@out.output_option
def solve(
    name: str, form: str | None, plot: Path | None, lang: Language, output: Path | None, **rest: Any
) -> None:
    """Solve PROBLEM, and say so if it has no finite optimum or no solution.

    PROBLEM is a TOML file, a table with --target, or a bundled example.

    Try: maxent-sym solve berger --exact
    """
    form = out.chosen_form(form, output, *_FORMS)

    from maxent_sym.solving.solve import solve

    keys = ("method", "exact", "digits", "tolerance", "max_iterations", "seed")
    settings = {key: rest.pop(key) for key in keys}
    problem = load(name, **rest)
    solution = solve(problem, progress=_Progress(), **settings)
    if form == "json":
        text, document = out.as_json(solution.json()), True
    else:
        text, document = solution.text(lang=lang, **out.screen(output)), False
    if plot is not None:
        draw(solution, plot, lang)
    out.emit(text, output, inputs=problem.files, document=document)
    sys.exit(int(is_finding(solution)))


class _Progress:
    """A line on standard error every few seconds, so that a short run prints none."""

    def __init__(self) -> None:
        self.last = time.monotonic()

    def __call__(self, iterate: "Iterate") -> None:
        if time.monotonic() - self.last >= _QUIET_SECONDS:
            self.last = time.monotonic()
            line = _PROGRESS.fill(
                number=iterate.iteration, value=iterate.dual, residual=iterate.residual
            )
            out.tell(line)
