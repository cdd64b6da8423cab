"""What a result is shown as: plain values that every format knows how to write.

A `str` is always text and is escaped wherever it goes; `Words` follow the language.
Only `Math`, `Formula` and the `$…$` in the template of `prose` are LaTeX.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from maxent_sym.words import Language, Words, say


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Prose:
    """Our own wording, with `$math$`, `` `code` `` and `{field}`s outside them."""

    template: str
    fields: tuple[tuple[str, Text], ...] = ()


Span = str | Math | Code
Text = Span | Prose


def prose(template: str, /, **fields: Text) -> Prose:
    """Wording with inline formulas. What a user named goes in a field, where it stays text."""
    return Prose(template, tuple(fields.items()))


def listed(texts: Sequence[Text], en: str = ", ", zh: str = "，") -> Prose:
    """The texts in a row, with each language's own separator."""
    fields = {f"_{k}": text for k, text in enumerate(texts)}
    slots = [f"{{{name}}}" for name in fields]
    return prose(Words(en.join(slots), zh.join(slots)), **fields)


def spans(text: Text, lang: Language) -> Iterator[Span]:
    """The text in that language, as plain strings, formulas and code."""
    match text:
        case Prose(template, fields):
            values = dict(fields)
            for position, piece in enumerate(_MARKUP.split(say(template, lang))):
                if position % 2 == 0:
                    yield piece
                elif piece[0] == "{":
                    yield from spans(values[piece[1:-1]], lang)
                else:
                    yield (Math if piece[0] == "$" else Code)(piece[1:-1])
        case Math(latex):
            yield Math(say(latex, lang))
        case Code():
            yield text
        case _:
            yield say(text, lang)


_MARKUP = re.compile(r"(\$[^$]+\$|`[^`]+`|\{\w+\})")


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2  # 1 is the document's title


@dataclass(frozen=True)
class Paragraph:
    text: Text
    aside: bool = False  # a remark, set smaller or dimmer


@dataclass(frozen=True)
class Formula:
    """A displayed formula: rows separated by `\\\\`, aligned at `&`. Long rows are broken."""

    latex: str
    number: str = ""
    verdict: str = ""  # a `Verdict`, shown beside the number


@dataclass(frozen=True)
class Table:
    """With an empty header it is a list of names and values."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    align: str = ""  # "l" or "r" for each column; left where it says nothing

    @property
    def alignment(self) -> str:
        return self.align.ljust(len(self.header or self.rows[0]), "l")


@dataclass(frozen=True)
class Plot:
    """A picture. Only a web page can hold it; the other formats leave it out."""

    svg: Callable[[Language], bytes]
    caption: str


@dataclass(frozen=True)
class Worked:
    """A stretch of a worked example that runs between the steps of the main text.

    It may use the main text's letters in its own sense, so a comment tells `check` to read all
    such stretches together, as a derivation of their own.
    """

    blocks: tuple[Block, ...]


Block = Heading | Paragraph | Formula | Table | Plot | Worked

_MARKS = {
    "proved": "✓",
    "tested": Words("tested", "仅经测试"),
    "false": Words("false", "错误"),
    "malformed": Words("malformed", "写法有误"),
    "inherited": Words("inherited", "沿袭前误"),
    "unchecked": Words("unchecked", "未验证"),
}


def tag(formula: Formula, lang: Language) -> str:
    """What stands in the margin: the verdict's mark (none for `given`), then the number."""
    mark = say(_MARKS.get(formula.verdict, ""), lang)
    return f"{mark} ({formula.number})".strip() if formula.number else mark


def respelt(block: Block, old: str, new: str) -> Block:
    """The block with one LaTeX name in place of another. Its plain text is left as it is."""

    def visit(part: Any) -> Any:
        match part:
            case Math(latex) | Formula(latex):
                return replace(part, latex=latex.replace(old, new))
            case Prose(template, fields):
                en, zh = (say(template, lang).replace(old, new) for lang in ("en", "zh"))
                return Prose(Words(en, zh), visit(fields))
            case Heading() | Paragraph() | Table():
                return type(part)(*map(visit, vars(part).values()))
        return tuple(map(visit, part)) if isinstance(part, tuple) else part

    return cast(Block, visit(block))
