"""Numbers and tables of probabilities, as they are shown."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from math import isnan

from maxent_sym.display.blocks import Block, Math, Paragraph, Table, Text
from maxent_sym.problem.arrays import Floats
from maxent_sym.problem.numbers import spelt
from maxent_sym.problem.rows import Rows
from maxent_sym.words import Words

ROWS = 40
_OUTCOMES_ACROSS = 6
_COLUMNS_APART = 6  # more than these share one column of the table

_MORE = Words(
    "The first {shown} of {count:,} rows are shown; the JSON has them all.",
    "共 {count:,} 行，这里只列出前 {shown} 行；全部内容见 JSON。",
)


def figure(value: float | Fraction, digits: int = 10) -> str:
    """A short fraction as it was typed; anything else to that many significant digits."""
    if isinstance(value, int | Fraction):
        decimal = Context(prec=40).divide(value.numerator, value.denominator)
        typed = f"{decimal:g}" if decimal == value else str(value)
        if len(typed) <= 42:
            return typed
    return "?" if isnan(value) else f"{float(value) + 0.0:.{digits}g}"


def first_rows(
    header: Sequence[Text], rows: Sequence[Sequence[Text]], count: int, align: str
) -> list[Block]:
    """A table of the rows given, with a remark if there are `count` in all."""
    if not rows:
        return []
    table = Table(tuple(header), tuple(map(tuple, rows)), align)
    more = Paragraph(_MORE.fill(shown=len(rows), count=count), aside=True)
    return [table, more] if count > len(rows) else [table]


def probability_table(contexts: Rows, outcomes: Rows, probabilities: Floats) -> list[Block]:
    """A few outcomes go across the page, and many go down it."""
    count, width = probabilities.shape
    if contexts.names and width <= _OUTCOMES_ACROSS:
        header = [*_headings(contexts), *(f"P({outcomes.label(y)})" for y in range(width))]
        digits = 10 if width <= 3 else 6
        rows = [
            [*_entries(contexts, x), *(figure(p, digits) for p in probabilities[x])]
            for x in range(min(count, ROWS))
        ]
        return first_rows(header, rows, count, "")
    cells = [divmod(cell, width) for cell in range(min(count * width, ROWS))]
    rows = [[*cell_labels(contexts, outcomes, x, y), figure(probabilities[x, y])] for x, y in cells]
    return first_rows(cell_header(contexts, outcomes), rows, count * width, "")


def cell_header(contexts: Rows, outcomes: Rows) -> list[Text]:
    probability = Math(r"P(y \mid x)" if contexts.names else "P(y)")
    return [*_headings(contexts), *_headings(outcomes), probability]


def cell_labels(contexts: Rows, outcomes: Rows, x: int, y: int) -> list[str]:
    return [*_entries(contexts, x), *_entries(outcomes, y)]


def cell_name(contexts: Rows, outcomes: Rows, x: int, y: int) -> str:
    """As it would stand inside P(…)."""
    given = f" | {label(contexts, x)}" if contexts.names else ""
    return label(outcomes, y) + given


def heading(rows: Rows) -> str:
    return _clipped(", ".join(rows.names[:20]))


def label(rows: Rows, index: int) -> str:
    return _clipped(rows.label(index))


def _headings(rows: Rows) -> list[str]:
    apart = len(rows.names) <= _COLUMNS_APART
    return list(rows.names) if apart else [heading(rows)]


def _entries(rows: Rows, index: int) -> list[str]:
    if len(rows.names) > _COLUMNS_APART:
        return [label(rows, index)]
    row = rows.row(index)
    return [_clipped(spelt(row.get(name, ""))) for name in rows.names]


def _clipped(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"
