"""LaTeX as a line that reads well in a terminal: `Σ_{x,y} P̃(x) P(y|x) log P(y|x)`.

It is read off the MathML, so that LaTeX is parsed in one place.
"""

import re
import unicodedata
from html import unescape
from xml.etree.ElementTree import Element, fromstring

from maxent_sym.display import blocks as b
from maxent_sym.display.escapes import one_line
from maxent_sym.display.mathml import converted
from maxent_sym.words import Language

_RAISED = dict(zip("0123456789-+ni⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ", strict=True)) | {c: c for c in "′″*#"}
_LOWERED = dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True))
_ACCENTS = {
    "˜": "\u0303",
    "~": "\u0303",
    "ˆ": "\u0302",
    "^": "\u0302",
    "¯": "\u0304",
    "‾": "\u0304",
}
_PLAIN = str.maketrans({"−": "-", "∗": "*", "∣": "|", "∑": "Σ", "∏": "Π", "⋅": "·", "\u2061": None})
_SPACED = frozenset("=≠<≤>≥≈≔+-±×∈⇒⟹⟺⇔→←∝≡") | {":="}
_LARGE = frozenset({"Σ", "Π", "∫", "min", "max", "lim", "sup", "inf"})
_FUNCTIONS = frozenset({"log", "ln", "exp"})
_GROUP = re.compile(r"\([^()]*\)|\[[^][]*\]")


def unicode(latex: str) -> str:
    """One line for each row; LaTeX that cannot be read is returned as it is."""
    markup = converted(latex, display=True)
    if markup is None:
        return latex
    numeric = re.sub(r"&\w+;", lambda m: "".join(f"&#{ord(c)};" for c in unescape(m[0])), markup)
    try:
        return _text(fromstring(numeric)).replace("\xa0", " ")
    except (SyntaxError, RecursionError):  # a control character, or nesting without end
        return latex


def _text(node: Element) -> str:
    if node.tag == "mtable":
        return _table(node)
    if node.tag == "mspace":
        width = float(node.get("width", "0").rstrip("emxptc"))
        return "\xa0\xa0" if width >= 1 else " " * (width > 0)
    if node.tag in ("mi", "mn", "mo"):
        return (node.text or "").translate(_PLAIN)
    if node.tag == "mtext":
        return node.text or ""
    parts = [_text(child) for child in node]
    match node.tag, parts:
        case "mfrac", [above, below]:
            return f"{_factor(above)}/{_factor(below)}"
        case "msqrt", _:
            return "√" + _factor(_row(node, parts))
        case "mroot", [base, degree]:
            return f"{_factor(base)}^(1/{degree})"
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msub" | "munder", [base, below]:
            return base + _script(below, "_", {} if base in _LARGE else _LOWERED)
        case "msup" | "mover", [base, above]:
            return base + _script(above, "^", _RAISED)
        case "msubsup" | "munderover", [base, below, above] if base in _LARGE:
            return base + _script(below, "_", {}) + _script(above, "^", {})
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, "_", _LOWERED) + _script(above, "^", _RAISED)
    return _row(node, parts)


def _row(node: Element, parts: list[str]) -> str:
    line, operand = "", False  # operand: whether what came last can be multiplied or added to
    for child, part in zip(node, parts, strict=True):
        if _is_label(child):
            line, operand = line + part, False
        elif part in _SPACED:
            unary = part in "+-" and not operand and not line.endswith("\xa0")
            line += part if unary else f" {part} "
            operand = False
        elif part.strip():
            operator = part in _FUNCTIONS or re.split("[_^]", part)[0] in _LARGE
            glued = part[0] in "([" and not line.endswith((")", "]"))
            starts = child.tag != "mo" or operator or part in "(["
            if child.tag == "mfrac" and line.rstrip().endswith(tuple(_FUNCTIONS)):
                part = f"({part})"
            line += " " * (operand and starts and not glued) + part + " " * operator
            operand = not operator and part not in "∂∇" and (child.tag != "mo" or part in ")]}")
        elif not line.endswith("-") or "\xa0" in part:  # a minus sign stays with what it negates
            line += part
    line = re.sub(r"\b(log|ln|exp) +\(", r"\1(", line)
    line = re.sub(r" *: = ", " := ", re.sub(r" +(?=[],)])", "", line))
    return re.sub(" +", " ", line).strip(" ")


def _is_label(node: Element) -> bool:
    """Text, or a sign in braces within a label: it is spaced as it was written."""
    return node.tag == "mtext" or (node.get("rspace") == "0" and node.text in tuple("<>%&_$#"))


def _script(text: str, sign: str, small: dict[str, str]) -> str:
    tight = text.replace(" ", "") if sign == "_" and not re.search(r"\w \w", text) else text
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    if width(tight) == 1:
        return sign + tight
    return f"_{{{tight}}}" if sign == "_" else f"^({tight})"


def _factor(text: str) -> str:
    outside, count = text, 1
    while count:
        outside, count = _GROUP.subn("", outside)
    return f"({text})" if re.search("[ /]", outside) else text


def _table(table: Element) -> str:
    rows = [[_text(cell) for cell in row] for row in table]
    if table.get("displaystyle") != "true":
        return "; ".join(", ".join(row) for row in rows)
    margin = max((width(row[0]) for row in rows if len(row) > 1), default=0)
    lines = (" " * (margin - width(row[0])) + " ".join(row) for row in rows if row)
    return "\n".join(line.replace(" ", "\xa0").rstrip("\xa0") for line in lines)


def width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    spacing = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)


def plain(text: b.Text, lang: Language, *, space: str = " ") -> str:
    """A sentence on one line, with nothing that a terminal would obey; `space` is its formulas'."""

    def written(span: b.Span) -> str:
        if isinstance(span, b.Math):
            return unicode(span.latex).replace(" ", space)
        return span.text if isinstance(span, b.Code) else span

    return one_line("".join(map(written, b.spans(text, lang))))
