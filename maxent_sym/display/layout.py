"""Break a formula's long rows before a relation or a sign, as a typesetter would."""

import re
from collections.abc import Iterator

from maxent_sym.display.unicode import width

# In average characters: what fits beside an equation's number on an A4 page at 11 points.
LINE = 66

_TOKEN = re.compile(
    r"\\(?:begin|end)\{\w+\*?\}|\\(?:left|right)(?![a-z])|\\[a-zA-Z]+|\\.|:=|.", re.S
)
_RELATIONS = {"=", ":=", r"\le", r"\leq", r"\ge", r"\geq", r"\approx"}
_SILENT = re.compile(
    r"\\(left|right|[bB]igg?[lr]?|math\w+|text\w*|operatorname|tilde|hat|bar|!)|[{}&\s]"
)
_WORDS = {r"\log": 3, r"\exp": 3, r"\min": 3, r"\max": 3, r"\sum": 3, r"\prod": 3, r"\cdots": 3}
_WIDE = _WORDS | {r"\quad": 2, r"\qquad": 4, r"\,": 0.3, "+": 2.4, "-": 2.4, "|": 0.5, ",": 0.8}


def laid_out(latex: str, *, line: float = LINE) -> str:
    """LaTeX for one display: the formula itself if it is one short row, else an `aligned`."""
    rows = [row.strip() for row in _split(latex, r"\\") if row.strip()]
    if len(rows) == 1 and len(_split(rows[0], "&")) == 1 and extent(rows[0]) <= line:
        return rows[0]
    cells = [_cells(row) for row in rows]
    margin = max(extent(left) for left, _ in cells)
    if margin > line / 3 and any(margin + extent(right) > line for _, right in cells):
        cells, margin = (
            [("", f"{left} {right}" if left else rf"\quad {right}") for left, right in cells],
            0,
        )
    lines = [text for left, right in cells for text in _broken(left, right, line - margin)]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _cells(row: str) -> tuple[str, str]:
    """The row's two sides of the alignment point: its `&`, or else its first relation."""
    left, *rest = _split(row, "&")
    if rest:
        return left.strip(), "&".join(rest).strip()
    at = next((start for start, token in _outermost(row) if token in _RELATIONS), 0)
    return row[:at].strip(), row[at:]


def _broken(left: str, right: str, room: float) -> Iterator[str]:
    start = f"{left} &".lstrip()
    while extent(right) > room and (at := _last_break(right, room)):
        yield start + right[:at].rstrip()
        right = right[at:]
        start = "&"
        if right[0] in "+-":
            right = rf"\quad {right}"
    yield start + right


def _last_break(text: str, room: float) -> int:
    """Where to cut so that the most fits: before a relation if one serves, else before a sign."""
    relations, signs, previous = [], [], "="
    for start, token in _outermost(text):
        if previous not in _RELATIONS and previous != r"\quad" and token in {*_RELATIONS, "+", "-"}:
            if (relations or signs) and extent(text[:start]) > room:
                break
            (relations if token in _RELATIONS else signs).append(start)
        previous = previous if token.isspace() else token
    return (relations or signs or [0])[-1]


def _outermost(latex: str) -> Iterator[tuple[int, str]]:
    """The tokens that lie in no group or bracket, with their offsets."""
    depth = 0
    for match in _TOKEN.finditer(latex):
        token = match[0]
        depth -= token in ("}", ")", "]", r"\right") or token.startswith(r"\end{")
        if depth <= 0:
            yield match.start(), token
        depth += token in ("{", "(", "[", r"\left") or token.startswith(r"\begin{")


def _split(latex: str, separator: str) -> list[str]:
    cuts = [start for start, token in _outermost(latex) if token == separator]
    starts = [0, *(cut + len(separator) for cut in cuts)]
    return [latex[start:end] for start, end in zip(starts, [*cuts, len(latex)], strict=True)]


def extent(latex: str) -> float:
    """About how wide the formula is set, in average characters."""
    tokens = iter(_TOKEN.findall(latex))
    return sum(_extent(token, tokens) for token in tokens)


def _extent(token: str, rest: Iterator[str]) -> float:
    if token == "{":
        return sum(_extent(inner, rest) for inner in iter(lambda: next(rest, "}"), "}"))
    if token in ("_", "^"):
        return 0.65 * _extent(next(rest, ""), rest)
    if token in (r"\frac", r"\tfrac", r"\dfrac"):
        return 0.6 + max(_extent(next(rest, ""), rest), _extent(next(rest, ""), rest))
    if token in _RELATIONS:
        return 2.6
    if _SILENT.fullmatch(token):
        return 0
    return _WIDE.get(token, 1.4 if token.isupper() else width(token[:1]))
