"""`maxent-sym derive`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maxent_sym.cli import output as out
from maxent_sym.cli.loading import draw, is_finding, load, plot_option, problem_options
from maxent_sym.deriving.general.names import MULTIPLIERS, VARIANTS
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words

if TYPE_CHECKING:
    from maxent_sym.deriving.derivation import Derivation
    from maxent_sym.display.shown import Shown

_FORMS = ("text", "latex", "markdown", "html", "json")
_QUICK = 1_000  # cells and non-zero feature values that take SymPy about two seconds
_WRITING_OUT = Words(
    "differentiating over {cells:,} cells and {terms:,} feature values; "
    "for the numbers alone, solve is much faster",
    "正在对 {cells:,} 个单元、{terms:,} 个特征值求导；如果只要数值结果，用 solve 快得多",
)
_NEEDS_PROBLEM = Words("--{option} needs a PROBLEM", "--{option} 需要与 PROBLEM 一起使用")
_NEEDS_NO_PROBLEM = Words(
    "--variant is for the general derivation; a PROBLEM chooses its own variant",
    "--variant 只用于一般推导；给出 PROBLEM 时，变体由问题本身决定",
)


@click.command(short_help="Derive a problem, or the general theory, step by step.")
@click.argument("name", metavar="[PROBLEM]", required=False)
@out.format_option(*_FORMS)
@click.option(
    "--multiplier",
    type=click.Choice(list(MULTIPLIERS)),
    default="lambda",
    show_default=True,
    help="The letter for the multipliers.",
)
@click.option(
    "--variant",
    "variants",
    type=click.Choice(VARIANTS),
    multiple=True,
    help="With no PROBLEM: a variant of the general derivation. May be repeated.",
)
@problem_options
@plot_option
@out.lang_option
@out.output_option
def derive(
    name: str | None,
    form: str | None,
    multiplier: str,
    variants: tuple[str, ...],
    plot: Path | None,
    lang: Language,
    output: Path | None,
    **reading: Any,
) -> None:
    """Derive PROBLEM with SymPy, solve its lambdified dual and cross-check duality.

    PROBLEM is a TOML file, a table with --target, or a bundled example. With none, give the
    general derivation, proved for all sizes.

    Try: maxent-sym derive two-contexts
    """
    form = out.chosen_form(form, output, *_FORMS)
    if name is None:
        from maxent_sym.deriving.general.api import derive_general

        for option in (key for key, value in (reading | {"plot": plot}).items() if value):
            raise InputError(_NEEDS_PROBLEM.fill(option=option.replace("_", "-")))
        general = derive_general(*variants, multiplier=multiplier)
        text = (
            out.as_json(general.json(lang))
            if form == "json"
            else _written(general, form, lang, output)
        )
        out.emit(text, output, document=form != "text")
        sys.exit(0 if general.holds else 1)
    if variants:
        raise InputError(_NEEDS_NO_PROBLEM)
    problem = load(name, **reading)

    from maxent_sym.deriving.derivation import derive

    derivation = derive(problem)
    if problem.cells + problem.terms > _QUICK:
        _work_aloud(derivation)
    solution = derivation.solve()
    handout = derivation.handout(multiplier=multiplier, plots=plot is not None)
    if form == "json":
        text = out.as_json(derivation.json(lang) | handout.json(lang))
    else:
        text = _written(handout, form, lang, output)
    if plot is not None:
        draw(solution, plot, lang)
    out.emit(text, output, inputs=problem.files, document=form != "text")
    sys.exit(0 if derivation.holds and handout.holds and not is_finding(solution) else 1)


def _work_aloud(derivation: "Derivation") -> None:
    """Compute the stages in turn, naming each; the derivation keeps them."""
    problem = derivation.problem
    out.tell(_WRITING_OUT.fill(cells=problem.cells, terms=problem.terms))
    derivation.lambdify()
    out.tell(Words("solving the dual", "正在求解对偶问题"))
    derivation.solve()
    out.tell(Words("checking each step on every cell", "正在逐个单元验证每一步"))
    _ = derivation.steps
    out.tell(Words("writing the handout", "正在生成讲义"))


def _written(result: "Shown", form: str, lang: Language, output: Path | None) -> str:
    if form == "text":
        return result.text(lang=lang, **out.screen(output))
    writers = {"latex": result.latex, "markdown": result.markdown, "html": result.html}
    return writers[form](lang=lang)
