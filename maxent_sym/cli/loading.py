"""The PROBLEM argument and the options that `derive` and `solve` share."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maxent_sym.cli.output import Command, encoding_option, replacing, tell
from maxent_sym.errors import InputError
from maxent_sym.solving.names import Status
from maxent_sym.words import Language, Words

if TYPE_CHECKING:
    from maxent_sym.problem.problem import Problem
    from maxent_sym.solving.solution import Solution

_OPTIONS = (
    click.option("--target", metavar="COLUMN", help="PROBLEM is a table; predict this column."),
    click.option("--count", metavar="COLUMN", help="The column that says how often a row occurs."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave this column out."),
    click.option("--sigma", metavar="S", help="Put a Gaussian prior on each multiplier."),
    click.option("--match-case", is_flag=True, help="Labels that differ in letter case differ."),
    encoding_option,
)
plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also draw the solution, in a PNG, SVG or PDF file.",
)
_NOT_A_TABLE = Words(
    "{name} is a problem file, which names its own outcomes; --target is for a CSV or TSV table",
    "{name} 是问题文件，其中已写明结果；--target 只用于 CSV 或 TSV 数据表",
)
_IDENTIFIER = Words(
    "note: every row has its own {name!r}, so that column alone fits the data; "
    "if it only names the rows, add --ignore {quoted}",
    "提示：{name!r} 列每行都不相同，单凭这一列就能完全拟合数据；"
    "如果它只是编号或名称，请加上 --ignore {quoted}",
)
_FEWEST_TO_SUSPECT = 8  # rows


def problem_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def load(name: str, *, sigma: str | None, **options: Any) -> "Problem":
    """A file of that name wins over a bundled example."""
    from maxent_sym.problem.bundled import example_path
    from maxent_sym.problem.problem import Problem

    path = Path(name)
    if name == path.stem and not os.path.isfile(name):  # noqa: PTH113  (Path raises on long names)
        path, options["encoding"] = example_path(name), "utf-8"
    if options["target"] is not None and path.suffix.lower() == ".toml":
        raise InputError(_NOT_A_TABLE.fill(name=name))
    problem = Problem.load(path, **options)
    if options["target"] is not None:
        for column in _identifiers(problem):
            tell(_IDENTIFIER.fill(name=column, quoted=shlex.quote(column)))
    return problem if sigma is None else problem.with_sigma(sigma)


def _identifiers(problem: "Problem") -> Iterator[str]:
    """The text columns in which no label occurs twice."""
    from maxent_sym.problem.rows import Table

    if isinstance(problem.contexts, Table) and problem.counts is not None:
        rows = problem.counts.sum()
        for name, column in problem.contexts.columns.items():
            if len(column.levels) == rows >= _FEWEST_TO_SUSPECT and type(column.levels[0]) is str:
                yield name


def draw(solution: "Solution", path: Path, lang: Language) -> None:
    from maxent_sym import plots

    with replacing(path, inputs=solution.problem.files) as draft:
        plots.save(solution, draft, lang=lang)


def is_finding(solution: "Solution") -> bool:
    """A limit on the boundary is an answer; it is not a fault."""
    return solution.status in (Status.INFEASIBLE, Status.NOT_CONVERGED)
