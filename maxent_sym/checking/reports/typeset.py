"""An author's formula as MathML, with a mark over the relation sign of each step."""

import re
from collections.abc import Mapping
from html import escape

from maxent_sym.display.mathml import converted
from maxent_sym.reading.document import Formula, Place

_SLOT = "\ue000"  # a private character that holds a mark's place while the LaTeX is converted
_SIGN = re.compile(
    r"(?:\\not\s*)?(?::?=|[<>]=?|[≤≥≠≈≡∝≔]|\\(?:[lg]eq?(?:slant|q)?|[lg]t|neq?|approx|equiv|propto"
    r"|simeq|doteq|triangleq|coloneqq)(?![A-Za-z]))"
)
_BARE_FUNCTION = re.compile(
    r"\\(?:text[a-z]*|math[a-z]+|operatorname)\*?\s*\{[^{}]*\}|\\[A-Za-z]+|\\."
    r"|(log|exp|(?<![A-Za-z])ln)"
)
# What the converter lacks, or would number in its own way.
_RESPELT = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:label\s*\{[^{}]*\}|nonumber\b|notag\b|qedhere\b|allowbreak\b)", ""),
        (r"\\tag\*?\s*(?:\{([^{}]*)\}|(\w))", r"\\qquad\\text{(\1\2)}"),
        (r"\\(?:eq)?ref\s*\{[^{}]*\}", "(·)"),
        (r"\\(?:begin|end)\s*\{(?:equation|displaymath|math|dmath)\*?\}", ""),
        (r"\\begin\s*\{(?:alignat|alignedat|IEEEeqnarray)\*?\}\s*\{\w+\}", r"\\begin{aligned}"),
        (
            r"\\(begin|end)\s*\{(?:(?:fl)?align(?:at|edat)?|split|(?:IEEE)?eqnarray)\*?\}",
            r"\\\1{aligned}",
        ),
        (r"\\(begin|end)\s*\{(?:gather|multline)\*?\}", r"\\\1{gathered}"),
        (r"\\(?:short)?intertext\s*\{([^{}]*)\}", r"&\\text{\1}\\\\"),
        (r"\\[mh]box\b", r"\\text"),
        (r"\\part(?![A-Za-z])", r"\\partial"),
        (r"(?<!\\)([#%])", r"\\\1"),
        (r"(?<!\\)\$", ""),
    )
]


def typeset(formula: Formula, marks: Mapping[Place, str]) -> str | None:
    """The formula with each mark, which is a MathML element, over the sign at its place.

    None if the LaTeX cannot be set.
    """
    placed: list[str] = []
    waiting = dict(marks)

    def with_slot(sign: re.Match[str]) -> str:
        if not waiting or not (mark := waiting.pop(formula.places[sign.start()], None)):
            return sign[0]
        placed.append(mark)
        return rf"\overset{{\text{{{_SLOT}{len(placed) - 1}}}}}{{{sign[0]}}}"

    text = formula.text.replace(_SLOT, " ")
    if markup := converted(_settable(_SIGN.sub(with_slot, text)), display=formula.display):
        return re.sub(rf"<mtext>{_SLOT}(\d+)</mtext>", lambda slot: placed[int(slot[1])], markup)
    return converted(_settable(text), display=formula.display)


def as_written(latex: str) -> str:
    return f"<code>{escape(latex)}</code>"


def respelt(latex: str) -> str:
    """An author's LaTeX in the spelling that the converter knows."""
    for pattern, replacement in _RESPELT:
        latex = pattern.sub(replacement, latex)
    return _BARE_FUNCTION.sub(lambda name: rf"\{name[1]} " if name[1] else name[0], latex)


def _settable(latex: str) -> str:
    latex = respelt(latex)
    if r"\\" not in latex and "&" not in latex:
        return latex
    rows = "aligned" if "&" in latex else "gathered"  # for rows that stand in no environment
    return rf"\begin{{{rows}}}{latex}\end{{{rows}}}"
