"""Blocks as text for a terminal."""

import re
from collections.abc import Sequence
from io import StringIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from maxent_sym.display import blocks as b
from maxent_sym.display.layout import laid_out
from maxent_sym.display.unicode import plain, unicode
from maxent_sym.words import Language, say

# A line may end at a space or after any Chinese character, but never start with a closing mark.
_WORD = re.compile(r"[（“]*(?:[一-鿿]|[^ 一-鿿（“]*)[，。、；：）”]* *")
_STYLES = {"proved": "green", "false": "bold red", "malformed": "bold red", "given": "", "": ""}


def write(blocks: Sequence[b.Block], lang: Language, *, width: int, color: bool) -> str:
    page = StringIO()
    console = Console(
        file=page,
        width=width,
        color_system="standard" if color else None,
        force_terminal=color,
        force_jupyter=False,
        legacy_windows=False,
    )
    for block in blocks:
        if not isinstance(block, b.Plot):
            console.print(_block(block, lang, width))
            console.print()
    return "\n".join(line.rstrip() for line in page.getvalue().rstrip().split("\n"))


def _block(block: b.Block, lang: Language, width: int) -> RenderableType:
    match block:
        case b.Heading(text, level):
            title = Text(plain(text, lang), style="bold")
            rule = {1: "=", 2: "-"}.get(level, "") * min(title.cell_len, width)
            return title + Text(f"\n{rule}".rstrip(), style="dim")
        case b.Paragraph(text, aside):
            return Text(_wrapped(text, lang, width), style="dim" if aside else "")
        case b.Formula():
            return _formula(block, lang, width)
        case b.Table():
            return Padding.indent(_table(block, lang), 2)
        case b.Worked(blocks):
            parts = (part for inner in blocks for part in (_block(inner, lang, width - 2), ""))
            return Padding(Group(*list(parts)[:-1]), (0, 0, 0, 2))
    raise TypeError(f"{block!r} is not a block that a terminal can show")


def _wrapped(text: b.Text, lang: Language, width: int) -> str:
    lines = [""]
    for word in _WORD.findall(plain(text, lang, space="\xa0")):
        if lines[-1] and cell_len(lines[-1] + word.rstrip(" ")) > width:
            lines.append("")
        lines[-1] += word
    return "\n".join(line.rstrip(" ") for line in lines).replace("\xa0", " ")


def _formula(formula: b.Formula, lang: Language, width: int) -> Table:
    grid = Table.grid(padding=(0, 0, 0, 4), pad_edge=True, expand=True)
    grid.add_column(ratio=1, overflow="fold")
    grid.add_column(justify="right", no_wrap=True, style=_STYLES.get(formula.verdict, "yellow"))
    tag = Text(b.tag(formula, lang))
    room = width - tag.cell_len - 10
    rows = laid_out(say(formula.latex, lang), line=room, measure=lambda s: cell_len(unicode(s)))
    grid.add_row(Text(unicode(rows)), tag)
    return grid


def _table(table: b.Table, lang: Language) -> Table:
    grid = Table(
        box=box.SIMPLE_HEAD, show_header=bool(table.header), show_edge=False, pad_edge=False
    )
    names = table.header or [""] * len(table.alignment)
    for name, side in zip(names, table.alignment, strict=True):
        title = Text(plain(name, lang))
        grid.add_column(title, justify="right" if side == "r" else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(plain(cell, lang)) for cell in row))
    return grid
