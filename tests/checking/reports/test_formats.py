import json
import re
from html.parser import HTMLParser

import pytest

from maxent_sym.checking.reports import github, page
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.words import Words
from tests.checking.reports.made import report


def test_json_has_the_fields_that_scripts_rely_on():
    example = Counterexample(sizes=(), values=(("a", "1"),), indices=(), left="1", right="2")
    fields = {"message": Words("no", "不对"), "assumes": (Words("so", "故"),), "repair": "a=a"}
    found = report("中 $a=b$", "false", code="sign", counterexample=example, **fields)
    entry = json.loads(json.dumps(found.json(lang="zh")))
    assert (entry["path"], entry["error"], entry["counts"]["false"]) == ("notes.md", None, 1)
    assert entry["steps"] == [
        {
            **{"path": "notes.md", "line": 1, "column": 5, "cell": None},
            **{"source": "a=b", "read_as": "", "verdict": "false", "code": "sign"},
            **{"message": "不对", "assumes": ["故"], "repair": "a=a"},
            "counterexample": example.json(),
        }
    ]


def test_annotations_cannot_be_broken_out_of():
    text = "5%0A\r\n::stop-commands::x"
    found = report("$a=b$ $c=d$", "false", "proved", path="a,b:\n.md", message=text, repair="1")
    assert github.write([found], "en").splitlines() == [
        "::error file=a%2Cb%3A .md,line=1,col=3,title=false"
        "::5%250A  ::stop-commands::x%0Ashould be: 1%0ALaTeX: 1",
        "2 steps: 1 false, 1 proved, 0 unchecked",
    ]


def test_annotations_of_unproved_steps():
    found = [report("$a=b$", "tested")]
    assert not github.write(found, "en").startswith("::")
    assert github.write(found, "en", strict=True).startswith("::error")
    assert github.write(found, "en", verbose=True).startswith("::notice")


def test_an_annotation_of_a_notebook_points_at_no_line_of_its_json():
    text = json.dumps({"cells": [{"cell_type": "markdown", "source": "$a=b$"}]})
    line = github.write([report(text, "false", kind="notebook")], "en")
    assert line.startswith("::error file=notes.md,title=false%2C cell 1%3A1%3A3::")


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)


@pytest.mark.parametrize("write", [lambda r: page.write([r, r], "zh"), lambda r: r._repr_html_()])
def test_a_documents_text_stays_text(write):
    bad = '"><iframe onload>'
    text = (
        f"# {bad}\n&lt;script&gt;{bad} $a=\\text{{{bad}}}$ $$\\unknown {bad}=b$$"
        f"$\\href{{javascript:x}}{{y}} \\label{{{bad}}}$<!-- maxent-sym: assume {bad} -->"
    )
    fields = {"path": bad, "message": f"{bad} `{bad}` ${bad}$", "read_as": bad, "repair": bad}
    html = write(report(text, "false", "unchecked", code=bad, assumes=(bad,), **fields))
    assert "&lt;iframe" in html
    assert not Elements(html).tags & {"iframe", "script", "link", "img"}
    assert not Elements(html).attributes & {"onload", "src"}
    assert not re.search(r'href="(?!#)', html)


@pytest.mark.parametrize(
    "formula",
    [
        r"$$a = b \\ = c \tag{1}$$",
        r"$$a &= b \\ &= c$$",
        r"\begin{equation}\begin{split}a &= b \label{x}\\ &= c\end{split}\end{equation}",
        r"\begin{eqnarray*}a &=& b \nonumber\\ &=& \mbox{c}\end{eqnarray*}",
        r"\begin{align}a &= b \\ \intertext{so} &= \part c\end{align}",
    ],
)
def test_each_sign_carries_its_mark(formula):
    html = report(formula, "proved", "false").html()
    assert re.findall(r'<mo[^>]*>=</mo><mtext class="mark (\w+)', html) == ["proved", "false"]


def test_each_fault_is_linked_from_the_top():
    html = report("$a=b$ $c=d$ $$e=f$$", "false", "proved", "malformed").html()
    assert re.findall(r'href="#(.*?)"', html) == re.findall(r' id="(.*?)"', html)
    assert html.count("href=") == 2


def test_a_formula_that_cannot_be_set_is_shown_as_written():
    assert "<code>" + "{" * 5000 + "a=b" in report("$" + "{" * 5000 + "a=b$", "malformed").html()
