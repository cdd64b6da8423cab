"""`maxent-sym explain`"""

from difflib import get_close_matches

import click

from maxent_sym.cli.output import emit, lang_option, screen
from maxent_sym.display.blocks import Block, Code, Formula, Heading, Paragraph, Table, prose
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words

_UNKNOWN = Words(
    "no mistake has the code {code!r}; {hint}`maxent-sym explain` lists them all",
    "没有代码为 {code!r} 的错误；{hint}运行 `maxent-sym explain` 可列出全部代码",
)
_CLOSEST = Words("did you mean {code}? ", "是不是想查 {code}？")
_HEADER = (Words("code", "代码"), Words("mistake", "错误"))
_TITLE = Words("{code}: {title}", "{code}：{title}")
_WRONG, _RIGHT = Words("Wrong", "错误的写法"), Words("Right", "正确的写法")


@click.command(short_help="Describe one kind of mistake, or list them all.")
@click.argument("code", required=False)
@lang_option
def explain(code: str | None, lang: Language) -> None:
    """Describe the mistake called CODE, with an example and its repair; with no CODE, list all."""
    from maxent_sym.display.shown import Page

    page = Page(tuple(_index() if code is None else _explanation(code)))
    emit(page.text(lang=lang, **screen(None)), None)


def _index() -> list[Block]:
    from maxent_sym.checking.mistakes.catalogue import MISTAKES

    return [Table(_HEADER, tuple((Code(m.code), prose(m.title)) for m in MISTAKES.values()))]


def _explanation(code: str) -> list[Block]:
    from maxent_sym.checking.mistakes.catalogue import MISTAKES

    if not (mistake := MISTAKES.get(code.lower().replace("_", "-"))):
        hints = [_CLOSEST.fill(code=near) for near in get_close_matches(code, MISTAKES, n=1)]
        raise InputError(_UNKNOWN.fill(code=code, hint=hints[0] if hints else ""))
    return [
        Heading(prose(_TITLE, code=mistake.code, title=prose(mistake.title)), 1),
        Paragraph(prose(mistake.explanation)),
        Heading(_WRONG),
        *_example(mistake.wrong),
        Heading(_RIGHT),
        *_example(mistake.right),
    ]


def _example(markdown: str) -> list[Block]:
    """Its running text as paragraphs, between its displayed formulas."""
    pieces = [piece.strip() for piece in markdown.split("$$")]
    return [
        Formula(piece) if position % 2 else Paragraph(prose(piece))
        for position, piece in enumerate(pieces)
        if piece
    ]
