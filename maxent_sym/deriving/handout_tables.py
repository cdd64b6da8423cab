"""The problem as a handout states it: its features, and its table of cells."""

from collections.abc import Iterator
from fractions import Fraction

import sympy

from maxent_sym.display.blocks import Block, Code, Math, Paragraph, Table, Text, listed, prose
from maxent_sym.problem.numbers import Exact
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.tables import ROWS, figure, heading, label
from maxent_sym.words import Words

_FEATURES_ACROSS = 6
_FEATURES_LISTED = 6

_CONDITIONAL = Words(
    "We want the distribution of {outcome} given {context}, from {total} observations.",
    "根据 {total} 条观测，求给定“{context}”时“{outcome}”的条件分布。",
)
_SAMPLED = Words(
    "We want the distribution of {outcome}, from {total} observations.",
    "根据 {total} 条观测，求“{outcome}”的分布。",
)
_STATED = Words("We want the distribution of {outcome}.", "求“{outcome}”的分布。")
_GAUSSIAN = Words("The Gaussian prior has width {sigma}.", "高斯先验的标准差为 {sigma}。")
_FEATURES = Words(
    "It is constrained only by the means of these features:",
    "对它的要求只有下列各特征的均值：",
)
_CELLS = Words(
    "The table names each case as the formulas do, and gives the features' values there:",
    "下表列出各种情形在公式中的记号，以及各特征的取值：",
)
_MORE = Words(
    "The first {shown} of {count:,} rows are shown.", "共 {count:,} 行，只列出前 {shown} 行。"
)


def statement(problem: Problem) -> Iterator[Block]:
    opening = _CONDITIONAL if problem.is_conditional else _SAMPLED if problem.has_data else _STATED
    names = {"outcome": heading(problem.outcomes), "context": heading(problem.contexts)}
    sentences = [prose(opening, total=_number(problem.exact.total), **names)]
    if problem.sigma is not None:
        sentences.append(prose(_GAUSSIAN, sigma=_number(problem.sigma)))
    yield Paragraph(listed([*sentences, *[_FEATURES] * bool(problem.names)], " ", ""))
    if problem.names:
        yield from _table([_feature(problem, i) for i in range(len(problem.names))[:ROWS]])
        yield from _remark(len(problem.names))
    yield Paragraph(_CELLS)
    cells = (divmod(cell, len(problem.outcomes)) for cell in range(problem.cells)[:ROWS])
    yield from _table([list(_cell(problem, x, y)) for x, y in cells])
    yield from _remark(problem.cells)


Entry = tuple[Text, Text, str]  # a column's heading, its value in this row, and its alignment


def _table(rows: list[list[Entry]]) -> Iterator[Block]:
    header, _, align = zip(*rows[0], strict=True)
    yield Table(header, tuple(tuple(value for _, value, _ in row) for row in rows), "".join(align))


def _remark(count: int) -> Iterator[Block]:
    if count > ROWS:
        yield Paragraph(_MORE.fill(shown=ROWS, count=count), aside=True)


def _feature(problem: Problem, i: int) -> list[Entry]:
    formulas = problem.features.formulas
    return [
        (Words("feature", "特征"), _named("f", i, problem.names[i]), "l"),
        *[(Words("value", "定义"), Code(formulas[i]), "l")] * any(formulas),
        (Words("mean", "均值"), _target(problem.exact.lower[i], problem.exact.upper[i]), "r"),
    ]


def _target(lower: "Exact | None", upper: "Exact | None") -> Text:
    if lower is not None and lower == upper:
        return _number(lower)
    ends = ((Words("at least {b}", "至少 {b}"), lower), (Words("at most {b}", "至多 {b}"), upper))
    return listed([prose(words, b=_number(end)) for words, end in ends if end is not None])


def _cell(problem: Problem, x: int, y: int) -> Iterator[Entry]:
    exact, contexts, outcomes = problem.exact, problem.contexts, problem.outcomes
    if problem.is_conditional:
        yield heading(contexts), "" if y else _named("x", x, label(contexts, x)), "l"
    yield heading(outcomes), _named("y", y, label(outcomes, y)), "l"
    if exact.counts is not None:
        yield Words("count", "频数"), _number(exact.counts[x][y]), "r"
    if problem.has_prior:
        yield Math("q"), _number(exact.prior[x][y]), "r"
    values = [(Math(f"f_{{{i + 1}}}"), f.get((x, y), 0)) for i, f in enumerate(exact.features)]
    if len(values) <= _FEATURES_ACROSS:
        yield from ((name, _number(value), "r") for name, value in values)
        return
    present: list[Text] = [
        name if value == 1 else prose("{name} ({value})", name=name, value=_number(value))
        for name, value in values
        if value != 0
    ]
    shown = present[:_FEATURES_LISTED] + ["…"] * (len(present) > _FEATURES_LISTED)
    yield Words("features that are not 0", "非零特征"), listed(shown), "l"


def _named(letter: str, position: int, name: str) -> Text:
    symbol = Math(f"{letter}_{{{position + 1}}}")
    return prose(Words("{symbol}: {name}", "{symbol}：{name}"), symbol=symbol, name=name)


def _number(value: Exact) -> Text:
    return (
        figure(Fraction(value)) if isinstance(value, int | Fraction) else Math(sympy.latex(value))
    )
