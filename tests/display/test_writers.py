import html
import re

import pytest

from maxent_sym.display.blocks import (
    Code,
    Formula,
    Heading,
    Math,
    Paragraph,
    Table,
    prose,
)
from maxent_sym.display.mathml import mathml
from maxent_sym.display.shown import Page
from maxent_sym.display.unicode import width
from maxent_sym.errors import InputError
from maxent_sym.words import Words
from tests.display import tools

AWKWARD = [
    r"50% & a_b \input{x} $y$ #1",
    "<script>alert(1)</script>",
    "[link](x) *a* `b` ~~c~~ |d| ^e",
    '1. "quoted" --flag',
    "- à λ ≤ {z}",
]


def page_of(labels):
    blocks = []
    for label in labels:
        blocks += [
            Heading(label),
            Paragraph(label),
            Paragraph(prose("so $x^2$ of {name}", name=label)),
            Formula("P(y) = 1", "1", "proved"),
            Table((label, Math("P(y|x)")), ((label, "1"), ("[a]", "2")), "lr"),
        ]
    return Page(tuple(blocks))


@pytest.mark.parametrize("label", AWKWARD)
def test_text_stays_text_in_markdown_and_html(label):
    page = page_of([label])
    for output in (tools.rendered(page.markdown()), page.html(fragment=True)):
        assert html.unescape(output).count(label) >= 5
        assert not re.search("<(script|a|em|s|ol|code)[ >]", output)


@pytest.mark.parametrize("more", [[], ["晴天 100%"]])
def test_text_stays_text_in_latex(more, tmp_path):
    source = page_of(AWKWARD + more).latex()
    assert ("xelatex" in source) == bool(more)
    assert tools.typeset(source, tmp_path) == []
    printed = tools.printed_text(tmp_path)
    for label in [*AWKWARD[:2], "--flag", *more]:
        assert printed.count(label) >= 5


def test_labels_beside_formulas_suit_katex():
    assert tools.katex_faults(page_of([*AWKWARD, "晴天"]).markdown()) == []
    assert tools.katex_faults(r"$\frac{1}$")


def test_the_page_fits_a_phone(tmp_path):
    wide = Page((Formula(r"\frac{" + "a+" * 80 + "a}{2}"), Table((), (("word",) * 30,))))
    for seen in tools.browsed([page_of(AWKWARD).html(), wide.html()], tmp_path, width=360):
        assert seen["formulas"] > 0
        assert (seen["overflow"], seen["unset"], seen["outside"]) == (0, 0, 0)


@pytest.mark.parametrize("long", ["a long description " * 12, Code("max(a,b)*" * 20), "x" * 150])
def test_a_wide_table_wraps_in_latex(long, tmp_path):
    table = Table(("name", "meaning", "value"), (("f", long, "0.5"),), "llr")
    assert tools.typeset(Page((table,)).latex(), tmp_path) == []


def test_tex_complaints_are_seen(tmp_path):
    page = Page((Formula(r"\frac{" + "a+" * 80 + r"a}{2} \unknown"),))
    assert {fault[0] for fault in tools.typeset(page.latex(), tmp_path)} == {"!", "O"}


def test_latex_that_cannot_be_set_is_shown_as_text():
    assert mathml(r"\href{<b>}") == r"<code>\href{&lt;b&gt;}</code>"


def test_the_terminal_obeys_nothing_in_a_label():
    label = "\x1b[31m[bold]red"
    text = str(Page((Heading(label), Table((label,), ((Code(label),),)), Paragraph(label))))
    assert "\x1b" not in text
    assert text.count("[bold]red") == 4


def test_colour_is_asked_for():
    page = Page((Formula("a = a", "1", "proved"),))
    assert "\x1b[32m" in page.text(color=True)
    assert page.text().split() == ["a", "=", "a", "✓", "(1)"]


def test_chinese_fills_its_lines_and_no_line_starts_with_a_stop():
    lines = Page((Paragraph("对偶函数 是凹函数。" * 20),)).text(width=31).splitlines()
    assert all(26 <= width(line) <= 31 for line in lines[:-1])
    assert not any(line.startswith("。") for line in lines)


def test_wording_follows_the_language():
    page = Page((Paragraph(prose(Words("the {f}", "{f}函数"), f=Words("dual", "对偶"))),))
    assert page.markdown() == "the dual\n"
    assert page.show(lang="zh")._repr_markdown_() == "对偶函数\n"
    with pytest.raises(InputError, match="'fr'"):
        page.latex(lang="fr")


def test_a_fragment_has_no_preamble():
    page = Page((Paragraph("one"),))
    assert page.latex(fragment=True) == "one\n"
    assert page.html(fragment=True) == "<p>one</p>"
