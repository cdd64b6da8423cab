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


def _inline(text: b.Text, lang: Language, room: float = _PAGE) -> str:
    return "".join(_span(span, room) for span in b.spans(text, lang))


def _span(span: b.Span, room: float) -> str:
    match span:
        case b.Math(latex):
            return f"${latex}$"
        case b.Code(text):
            return rf"\texttt{{{_text(text, room)}}}".replace("'", r"\textquotesingle{}")
    return re.sub(r"^-(?=\d)", r"\\textminus{}", _text(span, room))


def _text(text: str, room: float) -> str:
    """TeX does not break a word such as `a_very_long_name`, unless it is told where it may."""

    def breakable(word: str) -> str:
        parts = re.findall(r".{,6}[-_*+/,)]|.{1,6}", word) if len(word) > 0.8 * room else [word]
        return r"\allowbreak{}".join(map(in_text, parts))

    return "".join(
        breakable(word) if word.isascii() else in_text(word) for word in re.split("([!-~]+)", text)
    )


def _table(table: b.Table, lang: Language) -> str:
    sizes = [
        max(sum(map(_size, b.spans(cell, lang))) for cell in column)
        for column in zip(*filter(None, (table.header, *table.rows)), strict=True)
    ]
    widest = _widest(sizes)
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{widest / _PAGE:.3f}\linewidth}}"
    columns = (wrapped if s > widest else a for s, a in zip(sizes, table.alignment, strict=True))

    def line(row: Sequence[b.Text]) -> str:
        rooms = (widest if size > widest else _PAGE for size in sizes)
        return " & ".join(map(_inline, row, [lang] * len(row), rooms)) + r" \\"

    head = [line(table.header), r"\midrule"] if table.header else []
    # No \endhead: a repeated header lines up with its columns only after a second run of TeX.
    name = "longtable" if len(table.rows) > 2 * _TALL else "tabular"
    start = rf"\begin{{{name}}}{{{''.join(columns)}}}"
    lines = [start, r"\toprule", *head, *map(line, table.rows), r"\bottomrule", rf"\end{{{name}}}"]
    return "\n".join(lines) if name == "longtable" else _environment("center", "\n".join(lines))


def _widest(sizes: Sequence[float]) -> float:
    """How wide a column may be: the narrow ones keep their width, and the others share the rest."""
    room = share = _PAGE - 2.4 * len(sizes)
    for taken, size in enumerate(sorted(sizes)):
        share = room / (len(sizes) - taken)
        room -= min(size, share)
    return share


def _size(span: b.Span) -> float:
    match span:
        case b.Math(latex):
            return extent(latex)
        case b.Code(text):
            return 1.1 * width(text)
    return width(span) + 0.5 * sum(map(str.isupper, span))
