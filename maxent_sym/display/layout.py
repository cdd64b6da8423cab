"""Break a formula's long rows before a relation or a sign, as a typesetter would."""

import re
from collections.abc import Callable, Iterator

from maxent_sym.display.unicode import width

# In average characters: what fits beside an equation's number on an A4 page at 11 points.
LINE = 68

Measure = Callable[[str], float]

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\\.|:=|.", re.S)
_RELATIONS = {"=", ":=", r"\le", r"\leq", r"\ge", r"\geq", r"\approx"}
_STRONG = {*_RELATIONS, r"\quad", r"\qquad"}
_SILENT = re.compile(r"\\([bB]igg?[lr]?|math\w+|text\w*|operatorname|tilde|hat|bar|!)|[}&\s]")
_LIMITS = re.compile(
    r"(\\sum|\\prod)(?:[_^](?:\w|\{[^{}]{,6}\}))+"
)  # set above and below, not beside
_EXTENTS = {
    **dict.fromkeys((*"()[],", r"\left", r"\right"), 0.8),
    **dict.fromkeys((r"\log", r"\exp", r"\min", r"\max", r"\sum", r"\prod", r"\cdots"), 3),
    **dict.fromkeys(_RELATIONS, 2.6),
    **{r"\quad": 2, r"\qquad": 4, r"\,": 0.3, "+": 2.4, "-": 2.4, "|": 0.5},
}


def extent(latex: str) -> float:
    """About how wide the formula is set, in average characters."""
    tokens = iter(_TOKEN.findall(_LIMITS.sub(r"\1 ", latex)))
    return sum(_extent(token, tokens) for token in tokens)


def _extent(token: str, rest: Iterator[str]) -> float:
    if token == "{":
        return sum(_extent(inner, rest) for inner in iter(lambda: next(rest, "}"), "}"))
    if token in ("_", "^"):
        return 0.75 * _extent(next(rest, ""), rest)
    if token in (r"\frac", r"\tfrac", r"\dfrac"):
        return 0.6 + max(_extent(next(rest, ""), rest), _extent(next(rest, ""), rest))
    if _SILENT.fullmatch(token):
        return 0
    return _EXTENTS.get(token, 1.4 if token.isupper() else width(token[:1]))


def laid_out(latex: str, *, line: float = LINE, measure: Measure = extent) -> str:
    """LaTeX for one display: one line if it is a chain that fits, else an `aligned`."""
    cells = [_cells(row) for row in _split(latex, r"\\") if row.strip()]
    one_chain = all(not left and right.startswith(tuple(_RELATIONS)) for left, right in cells[1:])
    whole = " ".join(side for cell in cells for side in cell if side)
    if one_chain and measure(whole) <= line:
        return whole
    margin = max((measure(left) for left, _ in cells), default=0)
    if margin > line / 4 and any(margin + measure(right) > line for _, right in cells):
        cells, margin = [row for cell in cells for row in _flush(*cell, line, measure)], 0
    rows = [row for left, right in cells for row in _broken(left, right, line - margin, measure)]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def _cells(row: str) -> tuple[str, str]:
    """The row's two sides of the alignment point: its `&`, or else its first relation."""
    left, *rest = _split(row, "&")
    if rest:
        return left.strip(), "&".join(rest).strip()
    at = next((start for start, token, _ in _breakable(row) if token in _RELATIONS), 0)
    return row[:at].strip(), row[at:].strip()


def _flush(left: str, right: str, line: float, measure: Measure) -> list[tuple[str, str]]:
    """A row with no left column; a left side that just fills a line gets its own."""
    if left and not measure(left) <= line < measure(f"{left} {right}"):
        return [("", f"{left} {right}")]
    return [("", left)] * bool(left) + [("", rf"\quad {right}")]


def _broken(left: str, right: str, room: float, measure: Measure) -> Iterator[str]:
    start = f"{left} &".lstrip()
    while at := _cut(right, room, measure):
        yield f"{start} {right[:at].rstrip()}"
        start, right = "&", (r"\qquad " if right[at] in "+-" or not left else "") + right[at:]
    yield f"{start} {right}"


def _cut(text: str, room: float, measure: Measure) -> int:
    """Where to end the line, or 0 if all fits.

    A relation or a gap is better than a sign, and a place outside brackets better than one inside,
    unless it would leave the line nearly empty.
    """
    places: list[tuple[bool, int, bool, int]] = []
    previous = "="
    for start, token, depth in _breakable(text):
        if token in {*_STRONG, "+", "-"} and previous not in {*_STRONG, "(", "["}:
            used = measure(text[:start])
            if places and used > room:
                return max(places)[-1]
            places.append((used > room / 3, -depth, token in _STRONG, start))
        previous = previous if token.isspace() else token
    return max(places)[-1] if places and measure(text) > room else 0


def _breakable(latex: str) -> Iterator[tuple[int, str, int]]:
    """The tokens that lie in no TeX group, each with its offset and the brackets around it."""
    groups = brackets = 0
    for match in _TOKEN.finditer(latex):
        token = match[0]
        groups -= token in ("}", r"\right") or token.startswith(r"\end{")
        brackets += (token in ("(", "[")) - (token in (")", "]"))
        if groups <= 0:
            yield match.start(), token, brackets
        groups += token in ("{", r"\left") or token.startswith(r"\begin{")


def _split(latex: str, separator: str) -> list[str]:
    cuts = [start for start, token, _ in _breakable(latex) if token == separator]
    starts = [0, *(cut + len(separator) for cut in cuts)]
    return [latex[start:end] for start, end in zip(starts, [*cuts, len(latex)], strict=True)]
