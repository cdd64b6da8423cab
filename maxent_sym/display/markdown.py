"""Blocks as Markdown with `$` math, as Jupyter, GitHub and KaTeX read it."""

import re
from collections.abc import Sequence

from maxent_sym.display import blocks as b
from maxent_sym.display.escapes import one_line
from maxent_sym.display.layout import laid_out
from maxent_sym.words import Language, say

# `\[` would open a formula and Jupyter pairs `\$` with a later dollar, so these go by number.
_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "`*_#|~"}
    | {c: f"&#{ord(c)};" for c in "\\[]"}
    | {"<": "&lt;", ">": "&gt;", "&": "&amp;", "$": r"\$"}
)


def write(blocks: Sequence[b.Block], lang: Language) -> str:
    return "\n\n".join(filter(None, (_block(block, lang) for block in blocks))) + "\n"


def _block(block: b.Block, lang: Language) -> str:
    match block:
        case b.Heading(text, level):
            return f"{'#' * level} {_inline(text, lang)}"
        case b.Paragraph(text):
            return _opening(_inline(text, lang))
        case b.Formula(latex):
            tag = b.tag(block, lang).replace("✓", r"\(\checkmark\)")
            margin = f"\n\\tag*{{{tag}}}" if tag else ""
            return f"$$\n{laid_out(say(latex, lang))}{margin}\n$$"
        case b.Table(header, rows):
            rule = ["--:" if side == "r" else ":--" for side in block.alignment]
            cells = [[_cell(c, lang) for c in row] for row in (header or [""] * len(rule), *rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in (cells[0], rule, *cells[1:]))
        case b.Worked(blocks):
            body = write(blocks, lang)
            return f"<!-- maxent-sym: part example -->\n\n{body}\n<!-- maxent-sym: part main -->"
        case b.Plot():
            return ""


def _inline(text: b.Text, lang: Language) -> str:
    return "".join(map(_span, b.spans(text, lang)))


def _span(span: b.Span) -> str:
    match span:
        case b.Math(latex):
            return f"${latex.strip()}$"
        case b.Code(text):
            fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
            pad = " " * ("`" in text)
            return f"{fence}{pad}{one_line(text)}{pad}{fence}"
    return one_line(span).translate(_ESCAPES)


def _cell(text: b.Text, lang: Language) -> str:
    """A bar ends a cell even inside a formula or code."""

    def barless(span: b.Span) -> str:
        if isinstance(span, b.Math):
            return _span(span).replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace(" $", "$")
        return _span(span).replace("|", r"\|") if isinstance(span, b.Code) else _span(span)

    return "".join(map(barless, b.spans(text, lang)))


def _opening(line: str) -> str:
    """Keep a line that starts like a list item or a rule from becoming one."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", line.lstrip())
