"""Every bundled handout, through the programs that its readers use."""

from functools import cache

import pytest

from maxent_sym.deriving.derivation import derive
from maxent_sym.deriving.general.api import derive_general
from maxent_sym.display.shown import Page
from maxent_sym.examples import problems
from maxent_sym.problem.bundled import example
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem
from tests.display import tools

LANGUAGES = ("en", "zh")
GENERAL = [("prior", "gaussian", "inequalities"), ("gis",), ("iis",), ("logistic",), ("softmax",)]


@cache
def handouts():
    awkward = ["50% & a_b", r"\input{x} $y$", "<b>#1</b>"]
    feature = Feature(lambda y: len(y), name=r"l_{en} & \%", equals=10)
    strange = Problem.from_moments({"a_$": awkward}, [feature], title="100% <of> $5 & \\")
    documents = [derive(example(name)).handout() for name in problems()]
    documents += [derive(strange).handout(), *(derive_general(*v) for v in GENERAL)]
    return [Page(tuple(document.blocks())) for document in documents]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_latex_compiles_without_a_complaint(lang, tmp_path):
    """Those that share a preamble are set as one book, as starting TeX is most of the cost."""
    books = {}
    for document in handouts():
        preamble = document.latex(lang=lang).partition(r"\begin{document}")[0]
        books.setdefault(preamble, []).append(document.latex(lang=lang, fragment=True))
    assert any("pdflatex" in preamble for preamble in books) == (lang == "en")
    for preamble, bodies in books.items():
        source = preamble + "\\begin{document}\n" + "\\clearpage\n".join(bodies) + r"\end{document}"
        assert tools.typeset(source, tmp_path) == []
        assert {"en": "Lagrangian", "zh": "拉格朗日函数"}[lang] in tools.printed_text(tmp_path)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_markdown_suits_katex(lang):
    assert tools.katex_faults("\n".join(page.markdown(lang=lang) for page in handouts())) == []


@pytest.mark.parametrize(("lang", "width"), [("en", 1200), ("zh", 375)])
def test_the_web_pages_render_offline(lang, width, tmp_path):
    pages = [page.html(lang=lang) for page in handouts()]
    for seen in tools.browsed(pages, tmp_path, width=width):
        assert seen["formulas"] > 5
        assert (seen["overflow"], seen["unset"], seen["outside"]) == (0, 0, 0)
        assert seen["scrolled"] == 0 or width < 600
