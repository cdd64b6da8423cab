"""Where a formula ends, given where it may begin; and whether a dollar sign begins one at all."""

import re
from dataclasses import dataclass

from maxent_sym.reading.files.source import Located
from maxent_sym.words import Words

UNCLOSED = Words("{opener} is never closed", "{opener} 没有闭合")

_ENVIRONMENTS = (
    "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath|IEEEeqnarray"
    "|aligned|alignedat|gathered|split|array|cases|[pbvBV]?matrix"
)
OPENER = rf"\$\$?|\\[(\[]|\\begin\s*\{{(?:{_ENVIRONMENTS})\*?\}}"

_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_IN_PARAGRAPH = r"\n(?![ \t>]*\n)"
_TEXT = r"\\(?:text[a-z]*|[mh]box|tag)\s*\{[^{}]*+\}"  # which may hold dollars of its own
# Each body stops at the next opener of its kind, so that an unclosed one is not searched twice.
_BODIES = {
    "$": (rf"(?:{_TEXT}|\\.|[^$\\\n]|\\?{_IN_PARAGRAPH})*+", "$"),
    "$`": (r"[^`]*+", "`$"),
    "$$": (r"(?:\\[\s\S]|[^$\\]|\$(?!\$))*+", "$$"),
    r"\(": (rf"(?:\\[^()]|[^\\\n]|{_IN_PARAGRAPH})*+", r"\)"),
    r"\[": (r"(?:\\[^\[\]]|[^\\])*+", r"\]"),
    r"\\(": (rf"(?:(?!\\\\[()])(?:.|{_IN_PARAGRAPH}))*+", r"\\)"),
    r"\\[": (r"(?:(?!\\\\(?:\]|\[(?!\d)))[\s\S])*+", r"\\]"),
}
_CLOSED = {
    opener: re.compile(f"({body}){re.escape(closer)}") for opener, (body, closer) in _BODIES.items()
}
_NO_OPENER = rf"(?!{OPENER}|\\\\[(\[](?!\d))\\?."
_REST_OF_LINE = re.compile(rf"(?:{_NO_OPENER})*+")
_REST_OF_PARAGRAPH = re.compile(rf"(?:{_NO_OPENER}|{_IN_PARAGRAPH})*+")

_CHINESE = r"[\u4e00-\u9fff]"
_NOTATION = re.compile(r"[\\^_=<>≤≥≠≈]")
_NOT_PROSE = re.compile(r"\{[^{}]*\}|\\[A-Za-z]+")
_WORD = r"\b(?!(?:log|exp|max|min|arg|sum)\b)[A-Za-z][a-z]"
_WORDS = re.compile(rf"{_CHINESE}|{_WORD}[a-z]*,? +{_WORD}|(?:^|\s){_WORD}[a-z]+[.:,]?\s|\$")
_OPENS = re.compile(rf"(?<=[\s(，。：]|{_CHINESE})\$[A-Za-z0-9\\$]")
_MARKUP = re.compile(r"</?[a-z]+[ />]|\]\(|\\\(")
_NEW_BLOCK = re.compile(r"\n(?:#{1,6} |```|\\(?:sub)*section\b)")


@dataclass(frozen=True)
class Math:
    body: Located
    end: int  # where the text goes on
    display: bool
    fault: str | None = None


def math_at(text: Located, start: int, opener: str, *, strict: bool) -> Math | None:
    """The formula that `opener` begins, or None if it begins none.

    In LaTeX, which is `strict`, it always does. Elsewhere it may be a price or an escaped bracket.
    """
    inside = start + len(opener)
    display = opener not in ("$", "$`", r"\(", r"\\(")
    if opener not in _CLOSED:
        end = text.closers.get(start)
        return Math(text[start:end], end, display) if end else _unclosed(text, start, opener, True)
    match = _CLOSED[opener].match(text.text, inside)
    if match and not _closer_opens_the_next(match, opener):
        if not strict and _is_plain_text(match, opener):
            return None
        return Math(text[inside : match.end(1)], match.end(), display)
    math = _unclosed(text, start, opener, display)
    is_price = opener == "$" and re.match(r" ?[\d.,]+(?!\S*[\\^_=])", math.body.text)
    return math if strict or (_NOTATION.search(math.body.text) and not is_price) else None


def _unclosed(text: Located, start: int, opener: str, display: bool) -> Math:
    inside = start + len(opener)
    rest = (_REST_OF_PARAGRAPH if display else _REST_OF_LINE).match(text.text, inside)
    end = rest.end() if rest else inside
    return Math(text[inside:end], end, display, UNCLOSED.fill(opener=f"`{opener}`"))


def _has_words(latex: str) -> bool:
    """Whether it holds running text outside braces."""
    return bool(_WORDS.search(_NOT_PROSE.sub("0", _NOT_PROSE.sub("0", latex))))


def _closer_opens_the_next(match: re.Match[str], opener: str) -> bool:
    """Dollars open and close alike, so one left out would turn all later prose into formulas."""
    text, body = match.string, match[1]
    if opener == "$":
        opens = _OPENS.match(text, match.end(1))
        return bool(opens) and (_has_words(body) or body.endswith("\n"))
    if opener != "$$":
        return False
    if _NEW_BLOCK.search(body):
        return True
    if not (_has_words(body) or _BLANK_LINE.search(body)):
        return False
    after = _CLOSED["$$"].match(text, match.end())
    if not after or _has_words(after[1]) or _MARKUP.search(after[1]):
        return False
    return bool(re.search(r"=|\\[a-z]", after[1])) and not _BLANK_LINE.match(after[1])


def _is_plain_text(match: re.Match[str], opener: str) -> bool:
    r"""`$5 or $10`, `5$ or 10$`, `$HOME/$USER` and the escaped brackets of `\[sic\]`."""
    text, body = match.string, match[1]
    if opener in (r"\[", r"\\["):
        return not _NOTATION.search(body) and (body.isdigit() or _has_words(f" {body} "))
    if opener != "$":
        return False
    before = text[max(match.start() - 2, 0)]
    after = text[match.end() : match.end() + 1]
    if body[:1].isdigit() and after.isdigit():
        return True
    if _NOTATION.search(body):
        return False
    if before.isdigit() and body[-1:].isdigit():
        return True
    if body[:1].isdigit() or before.isdigit():
        return _has_words(body) or bool(_OPENS.match(text, match.end(1)))
    return bool(re.match(r"[A-Za-z]{3}.*[ /:]$", body)) and after.isascii() and after.isalnum()
