"""Blocks as one web page that needs no network and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from maxent_sym.display import blocks as b
from maxent_sym.display.layout import laid_out
from maxent_sym.display.mathml import mathml
from maxent_sym.display.unicode import plain
from maxent_sym.words import Language, say

_PHONE = 42  # the width of a formula's line there, in average characters


def write(blocks: Sequence[b.Block], lang: Language, *, fragment: bool = False) -> str:
    body = "\n".join(_block(block, lang) for block in blocks)
    if fragment:
        return body
    title = next((plain(h.text, lang) for h in blocks if isinstance(h, b.Heading)), "maxent-sym")
    return page(body, title=title, lang=lang)


def page(body: str, *, title: str, lang: Language, style: str = "") -> str:
    """A complete page around HTML that is already safe, with any further CSS."""
    css = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="{"zh-Hans" if lang == "zh" else "en"}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(say(title, lang))}</title>
<style>
{css}{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


def inline(text: b.Text, lang: Language) -> str:
    return "".join(map(_span, b.spans(text, lang)))


def _span(span: b.Span) -> str:
    match span:
        case b.Math(latex):
            return mathml(latex)
        case b.Code(text):
            return f"<code>{escape(text)}</code>"
    return escape(span)


def _block(block: b.Block, lang: Language) -> str:
    match block:
        case b.Heading(text, level):
            return f"<h{level}>{inline(text, lang)}</h{level}>"
        case b.Paragraph(text, aside):
            return ('<p class="aside">' if aside else "<p>") + f"{inline(text, lang)}</p>"
        case b.Formula(latex, _, verdict):
            math = _display(say(latex, lang))
            tag = f'<span class="tag {escape(verdict)}">{escape(b.tag(block, lang))}</span>'
            return f'<div class="formula"><div class="scroll">{math}</div>{tag}</div>'
        case b.Table():
            return _table(block, lang)
        case b.Worked(blocks):
            return f'<div class="worked">\n{write(blocks, lang, fragment=True)}\n</div>'
        case b.Plot(svg, caption):
            source = "data:image/svg+xml;base64," + b64encode(svg(lang)).decode()
            words = escape(say(caption, lang))
            image = f'<img src="{source}" alt="{words}">'
            return f"<figure>{image}<figcaption>{words}</figcaption></figure>"


def _display(latex: str) -> str:
    """MathML does not wrap, so a long formula comes twice and the screen's width picks one."""
    wide, narrow = laid_out(latex), laid_out(latex, line=_PHONE)
    if wide == narrow:
        return mathml(wide, display=True)
    forms = {"wide": wide, "narrow": narrow}.items()
    return "".join(
        f'<div class="{name}">{mathml(form, display=True)}</div>' for name, form in forms
    )


def _table(table: b.Table, lang: Language) -> str:
    def line(row: Sequence[b.Text], cell: str) -> str:
        sides = zip(row, table.alignment, strict=True)
        cells = (f'<{cell} class="{side}">{inline(text, lang)}</{cell}>' for text, side in sides)
        return f"<tr>{''.join(cells)}</tr>\n"

    head = f"<thead>{line(table.header, 'th')}</thead>" if table.header else ""
    body = "".join(line(row, "td") for row in table.rows)
    return f'<div class="scroll"><table>{head}<tbody>\n{body}</tbody></table></div>'
