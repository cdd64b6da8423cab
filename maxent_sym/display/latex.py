"""Blocks as a LaTeX document: pdflatex for Latin scripts, xelatex with ctex for Chinese."""

import re
from collections.abc import Sequence

from maxent_sym.display import blocks as b
from maxent_sym.display.escapes import in_text
from maxent_sym.display.layout import extent, laid_out
from maxent_sym.display.unicode import width
from maxent_sym.words import Language, say

_PDFLATEX = r"""% !TeX program = pdflatex
\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}"""
_XELATEX = r"""% !TeX program = xelatex
\documentclass[11pt,a4paper]{article}
\usepackage[scheme=plain]{ctex}"""
_PREAMBLE = r"""
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.15}
\allowdisplaybreaks
"""
_BEYOND_LATIN = re.compile("[^\x00-\xffœŒšŠžŽ–—‘’“”…•€]")
_TALL = 8  # rows
_PAGE = 78  # the text's width in average characters


def write(blocks: Sequence[b.Block], lang: Language, *, fragment: bool = False) -> str:
    body = ""
    for block in blocks:
        # A blank line before a display would add a line of white space above it.
        body += ("\n" if isinstance(block, b.Formula) else "\n\n") + _block(block, lang)
    body = body.strip() + "\n"
    if fragment:
        return body
    engine = _XELATEX if _BEYOND_LATIN.search(body) else _PDFLATEX
    return f"{engine}{_PREAMBLE}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def _block(block: b.Block, lang: Language) -> str:
    match block:
        case b.Heading(text, 1):
            return _environment("center", rf"\LARGE\bfseries {_inline(text, lang)}")
        case b.Heading(text, level):
            return rf"\{'sub' * min(level - 2, 2)}section*{{{_inline(text, lang)}}}"
        case b.Paragraph(text, aside):
            return rf"{{\small {_inline(text, lang)}\par}}" if aside else _inline(text, lang)
        case b.Formula(latex):
            tag = b.tag(block, lang)
            margin = f"\n\\tag*{{{in_text(tag)}}}" if tag else ""
            return _display(laid_out(say(latex, lang)), margin)
        case b.Table():
            return _table(block, lang)
        case b.Items(items):
            return _environment("itemize", "\n".join(rf"\item {_inline(i, lang)}" for i in items))
        case b.Listing(text):
            lines = (in_text(line).replace(" ", "~") for line in text.splitlines())
            body = "\\\\\n".join(rf"\mbox{{}}{line}" for line in lines)
            return _environment("flushleft", rf"\ttfamily\small {body}")
        case b.Worked(blocks):
            body = write(blocks, lang, fragment=True)
            return f"% maxent-sym: part example\n{body}% maxent-sym: part main"
        case b.Plot():
            return ""


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"


def _display(formula: str, margin: str) -> str:
    """A tall formula is an `align*`, since only that may run over the end of a page."""
    first, *rows = formula.split("\n")
    if first == r"\begin{aligned}" and len(rows) > _TALL:
        return _environment("align*", "\n".join(rows[:-1]) + margin)
    return _environment("equation*", formula + margin)


def _inline(text: b.Text, lang: Language) -> str:
    return "".join(map(_span, b.spans(text, lang)))


def _span(span: b.Span) -> str:
    match span:
        case b.Math(latex):
            return f"${latex}$"
        case b.Code(text):
            return rf"\texttt{{{in_text(text)}}}".replace("'", r"\textquotesingle{}")
    return re.sub(r"^-(?=\d)", r"\\textminus{}", in_text(span))


def _table(table: b.Table, lang: Language) -> str:
    def line(row: Sequence[b.Text]) -> str:
        return " & ".join(_inline(cell, lang) for cell in row) + r" \\"

    head = [line(table.header), r"\midrule"] if table.header else []
    lines = [r"\toprule", *head, *map(line, table.rows), r"\bottomrule"]
    # No \endhead: a repeated header lines up with its columns only after a second run of TeX.
    name = "longtable" if len(table.rows) > 2 * _TALL else "tabular"
    body = "\n".join([rf"\begin{{{name}}}{{{_columns(table, lang)}}}", *lines, rf"\end{{{name}}}"])
    return body if name == "longtable" else _environment("center", body)


def _columns(table: b.Table, lang: Language) -> str:
    """Natural columns if they fit the page; otherwise the widest ones share the room and wrap."""

    def size(cell: b.Text) -> float:
        return sum(map(_size, b.spans(cell, lang)))

    rows = [row for row in (table.header, *table.rows) if row]
    sizes = [max(map(size, column)) for column in zip(*rows, strict=True)]
    room = limit = _PAGE - 2.2 * len(sizes)
    for taken, narrow in enumerate(sorted(sizes)):
        limit = room / (len(sizes) - taken)
        room -= min(narrow, limit)
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{limit / _PAGE:.3f}\linewidth}}"
    return "".join(wrapped if s > limit else a for s, a in zip(sizes, table.alignment, strict=True))


def _size(span: b.Span) -> float:
    match span:
        case b.Math(latex):
            return extent(latex)
        case b.Code(text):
            return 1.1 * width(text)
    return width(span) + 0.5 * sum(map(str.isupper, span))
