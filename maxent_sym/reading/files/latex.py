"""LaTeX documents. Macros are expanded first, since one may hold a formula's delimiters."""

import re
from pathlib import Path

from maxent_sym.reading.files.delimiters import OPENER, math_at
from maxent_sym.reading.files.includes import DIRECTIVE, Includes
from maxent_sym.reading.files.pieces import Pieces
from maxent_sym.reading.files.source import Located

_LEVELS = {"title": 1, "part": 1, "chapter": 1, "section": 2, "frametitle": 2, "subsection": 3}
_HEADING = re.compile(rf"\\(?P<level>{'|'.join(_LEVELS)}|subsubsection|paragraph)\b")
_DIRECTIVE = re.compile(rf"{re.escape(DIRECTIVE)}(?P<words>[^\n]*?){re.escape(DIRECTIVE)}")
_EVENT = re.compile(
    rf"""(?P<directive>{_DIRECTIVE.pattern})
    |(?P<math>{OPENER})
    |(?P<ensured>\\ensuremath\s*\{{)
    |(?P<heading>{_HEADING.pattern}\*?\s*(?:\[[^\[\]]*+\])?\s*\{{)
    |(?P<input>\\(?:input|include|subfile)\b(?:\s*\{{[^{{}}]*+\}}|\ +[\w./-]+))
    |\\.""",
    re.VERBOSE,
)
_SILENT = (
    "label|[vh]space|includegraphics|color|textcolor|bibliography(?:style)?|(?:this)?pagestyle"
    "|author|date|documentclass|usepackage|index|cite[a-z]*"
)
# By how their names begin, as authors abbreviate them in many ways.
_THEOREMS = {
    "def": "Definition",
    "theorem": "Theorem",
    "thm": "Theorem",
    "lem": "Lemma",
    "prop": "Proposition",
    "cor": "Corollary",
    "proof": "Proof",
    "example": "Example",
    "rem": "Remark",
}
_MARKUP = re.compile(
    rf"""\\begin\s*\{{(?P<theorem>{"|".join(_THEOREMS)})[a-z]*\*?\}}
    |\\(?:begin|end)\s*\{{(?:subequations|center|small)\}}
    |(?P<paragraph>\\(?:item|par)\b
        |\\begin\s*\{{(?:tabular|minipage|multicols)[x*]?\}}(?:\[\w+\])?(?:\{{[^{{}}]*+\}})*+
        |\\(?:begin|end)\s*\{{[^{{}}]*+\}}(?:\[[htbpH!]+\])?)
    |\\(?:{_SILENT})\*?(?:\[[^\[\]]*+\])*+\{{[^{{}}]*+\}}
    |\\(?:setlength|setcounter|addtocounter|newtheorem)\*?(?:\{{[^{{}}]*+\}}|\[\w*+\])++
    |(?P<equation>\\eqref\{{[^{{}}]*+\}})|(?P<number>\\(?:c|C|auto|page)?ref\{{[^{{}}]*+\}})
    |(?P<line>\\\\\*?(?:\[[^\[\]]*+\])?|\\newline\b)
    |\\(?P<sign>[%$&\#_{{}}])
    |(?P<space>[~&]|\\[ ,;:\n]|\\q?quad\b)
    |(?P<dots>\\l?dots\b)|(?P<quote>``|'')|(?P<dash>---?)
    |\\(?P<logo>(?:La)?TeX)\b|\\[A-Za-z]+\*?|\\.|[{{}}]""",
    re.VERBOSE,
)
_PLAIN = {
    "paragraph": "\n\n",
    "line": "\n",
    "space": " ",
    "dots": "…",
    "quote": '"',
    "dash": "–",
    "equation": "(·)",
    "number": "·",
}


def read_latex(
    text: Located, pieces: Pieces, *, path: Path | None = None, encoding: str | None = None
) -> None:
    text = pieces.macros.expand(Includes(pieces, path, encoding).seen(text))
    if (end := text.text.find(r"\end{document}")) >= 0:
        text = text[:end]
    start = max(text.text.find(r"\begin{document}"), 0)
    _read_preamble(text[:start], pieces)
    _read_body(text[start:], pieces)


def _read_preamble(text: Located, pieces: Pieces) -> None:
    for event in _EVENT.finditer(text.text):
        if event.lastgroup in ("directive", "input") or event["level"] == "title":
            _read_event(event, text, pieces)


def _read_body(text: Located, pieces: Pieces) -> None:
    at = 0
    while event := _next_event(text, at):
        pieces.prose(_plain(text.text[at : event.start()]))
        at = _read_event(event, text, pieces)
    pieces.prose(_plain(text.text[at:]))


def _next_event(text: Located, at: int) -> re.Match[str] | None:
    return next((event for event in _EVENT.finditer(text.text, at) if event.lastgroup), None)


def _read_event(event: re.Match[str], text: Located, pieces: Pieces) -> int:
    """Add what begins here, and return where the text goes on."""
    end = event.end()
    if event["directive"]:
        pieces.directive(text[event.start("words") : event.end("words")])
    elif event["input"]:
        pieces.formula(text[event.start() : end])  # one that could not be read, with its fault
    elif event["math"] and (math := math_at(text, event.start(), event[0], strict=True)):
        for directive in _DIRECTIVE.finditer(math.body.text):
            pieces.directive(math.body[directive.start("words") : directive.end("words")])
        pieces.formula(math.body.without(_DIRECTIVE), display=math.display, fault=math.fault)
        return math.end
    elif closed := text.closers.get(end - 1):
        if event["ensured"]:
            pieces.formula(text[end : closed - 1])
        else:
            _read_heading(text[end : closed - 1], _LEVELS.get(event["level"], 4), pieces)
        return closed
    return end


def _read_heading(title: Located, level: int, pieces: Pieces) -> None:
    event = _next_event(title, 0)
    cut = event.start() if event else len(title)
    pieces.heading(_plain(title.text[:cut]), level, continues=bool(event))
    _read_body(title[cut:].without(_HEADING), pieces)
    pieces.end_paragraph()


def _plain(latex: str) -> str:
    def plain(match: re.Match[str]) -> str:
        if match["theorem"]:
            return f"\n\n{_THEOREMS[match['theorem']]}. "
        return match["sign"] or match["logo"] or _PLAIN.get(match.lastgroup or "", "")

    return _MARKUP.sub(plain, latex)
