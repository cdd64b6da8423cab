import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxent_sym import decoding
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Place
from maxent_sym.reading.files import limits
from maxent_sym.reading.files.load import kind_of, read_file, read_text
from tests.reading.files.pieces import formulas, place_of, texts


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


def test_a_notebook_counts_all_its_cells_and_reads_those_of_text():
    text = notebook(
        ("markdown", "$\\def\\z{Z}$ $$unclosed = "),
        ("code", ["print('$a=b$')"]),
        ("raw", "$c$"),
        ("markdown", ["one\n", "so $\\z<1$"]),
        ("code", "%%check --reset\n$d>0$"),
    )
    assert texts(text, "notebook") == ["!unclosed =", "Z<1", "d>0"]
    assert place_of("<", text, "notebook") == Place(2, 7, cell=4)
    assert place_of(">", text, "notebook") == Place(2, 3, cell=5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "JSON is broken"),
        ("[" * 100_000, "JSON is broken"),
        ("[]", "not a notebook"),
        ('{"worksheets": []}', "format 3"),
        ('{"cells": [1]}', "cell 1"),
        (notebook(("markdown", [1])), "cell 1"),
    ],
    ids=range(6),
)
def test_a_broken_notebook_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(InputError, match=rf"a\.ipynb: .*{message}"):
        read_file(tmp_path / "a.ipynb")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("\\documentclass{article}", "latex"),
        ("\\section{A}\n$a$", "latex"),
        ("% maxent-sym: assume a > 0\n$a$", "latex"),
        ("\\begin{align}a\\end{align}", "markdown"),
        ("```latex\n\\documentclass{article}\n```", "markdown"),
        (notebook(), "notebook"),
    ],
)
def test_a_text_is_known_by_its_content(text, kind):
    assert kind_of(text) == kind


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_places_do_not_depend_on_the_encoding(tmp_path, encoding):
    path = tmp_path / "笔记.MD"
    path.write_bytes("最大熵模型的求解\r\n其中规范化因子为$Z=1$。\r\n".encode(encoding))
    assert place_of("=", read_file(path)) == Place(2, 11)


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="not text"):
        read_text("PK\0\0")


def test_limits_on_size(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="5,000,000 characters"):
        read_text("a" * (limits.CHARACTERS + 1))
    with pytest.raises(InputError, match="200,000 lines"):
        read_text("\n" * (limits.LINES + 1))
    monkeypatch.setattr(limits, "FORMULAS", 2)
    with pytest.raises(InputError, match="2 formulas"):
        read_text("$a$ $b$ $c$")
    long, short = formulas("$" + "x+" * limits.FORMULA_CHARACTERS + "x$ and $y$")
    assert "50,000" in long.fault
    assert short.fault is None
    monkeypatch.setattr(decoding, "MAX_BYTES", 3)
    (tmp_path / "a.md").write_text("four")
    with pytest.raises(InputError, match="limit of 3 bytes"):
        read_file(tmp_path / "a.md")


MARKUP = r"""$ $$ \( \) \[ \] \\ \ { } [ ] ` ``` ```math > - # % & &lt; <!-- --> <b> a 5 中 😀 \_
\begin{align} \end{align} \def\a \a #1 \newcommand \let \section{ \ensuremath{"""
FRAGMENTS = [*MARKUP.split(), *"== \t\n", "\n\n", "\r\n", "    ", "maxent-sym: assume "]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30), st.sampled_from(["markdown", "latex"]))
def test_every_sign_is_where_its_place_says(fragments, kind):
    document = read_text("".join(fragments), kind=kind)
    for formula in formulas(document):
        assert len(formula.places) == len(formula.text)
        for sign, place in zip(formula.text, formula.places, strict=True):
            if sign == "=":
                assert document.line_at(place)[place.column - 1] in "=\\"  # or its macro
