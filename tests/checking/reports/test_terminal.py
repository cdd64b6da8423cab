import json

import pytest

from maxent_sym.checking.reports import terminal
from maxent_sym.checking.reports.report import Report
from maxent_sym.display.unicode import width
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Document
from maxent_sym.words import Words
from tests.checking.reports.made import report


def test_a_fault_is_shown_in_full():
    found = report(
        "Fine: $c=c$.\nSo $\\log(a+b) = \\alpha$ holds.",
        "proved",
        "false",
        code="log-of-sum",
        message=Words(r"a logarithm keeps $\beta$ {whole}", "对数不能拆开"),
        assumes=("$a>0$", "$b>0$"),
        repair=r"x = \beta",
    )
    assert str(found).splitlines() == [
        "false[log-of-sum]: a logarithm keeps β {whole}",
        " --> notes.md:2:15",
        r"2 | So $\log(a+b) = \alpha$ holds.",
        "  |     ^^^^^^^^^^^^^^^^^^",
        "  = assuming: a > 0; b > 0",
        "  = should be: x = β",
        r"  = in LaTeX: x = \beta",
        "  = help: maxent-sym explain log-of-sum",
        "",
        "2 steps: 1 false, 1 proved, 0 unchecked",
    ]
    chinese = str(found.show(lang="zh")).splitlines()
    assert chinese[0] == "错误[log-of-sum]：对数不能拆开"
    assert chinese[-1] == "共 2 步：错误 1，已证明 1，未验证 0"


def underlined(text, **options):
    """The part of the first quoted line that has carets under it."""
    line, carets = terminal.write([report(text, "false")], "en", **options).splitlines()[2:4]
    assert width(line) <= options.get("width", 100)
    marked = [c for k, c in enumerate(line) if carets[width(line[:k]) :].startswith("^")]
    return "".join(marked)


@pytest.mark.parametrize("before", ["由于，", "\t😀\t", "e\u0301\u200b", "\x1b[2J", "很长" * 500])
@pytest.mark.parametrize("after", ["", "，得" * 500])
def test_carets_stand_under_the_step(before, after):
    assert underlined(f"x{before} $a=b$ {after}", width=60) == "a=b"


def test_a_step_too_long_for_the_screen_keeps_its_relation_sign_in_view():
    assert "a+a=b+b" in underlined("$" + "a+" * 400 + "a=b" + "+b" * 400 + "$")


def test_a_step_over_many_lines_is_quoted_around_its_sign():
    text = report("$$\n" + "a+\n" * 20 + "a=b\n" + "+b\n" * 20 + "$$", "false").text()
    assert [line.split()[0] for line in text.splitlines()[2:10:2]] == ["21", "22", "23", "24"]


def test_nothing_reaches_the_terminal_that_it_would_obey():
    bad = "\x1b]0;x\x07\x9b"
    fields = {"path": f"a{bad}.md", "message": bad, "read_as": bad, "repair": bad}
    found = report(f"{bad}$a=b{bad}$ $c=d$", "false", "unchecked", **fields)
    assert not set("\x1b\x07\x9b") & set(terminal.write([found, found], "en", verbose=True))


def test_other_steps_are_shown_on_request_and_after_the_faults():
    found = report("$a=b$ $c=d$ $e=f$ $g=h$", "given", "unchecked", "proved", "malformed")

    def shown(**options):
        lines = terminal.write([found], "en", **options).splitlines()
        return [line.split()[-1] for line in lines if line.startswith(("notes", "malformed"))]

    assert shown() == ["malformed"]
    assert shown(strict=True) == ["malformed", "unchecked"]
    assert shown(verbose=True) == ["malformed", "given", "unchecked", "proved"]


def test_with_nothing_judged_the_reasons_are_shown():
    assert "an integral" in str(report("$a=b$", "unchecked", message="an integral"))


def test_a_repair_is_typeset_readably_and_given_in_the_authors_spelling():
    text = str(report("$a=b$", "false", repair=r"a = plogp + \text{logit}"))
    assert "should be: a = p log p + logit" in text
    assert r"in LaTeX: a = plogp + \text{logit}" in text


def test_a_notebook_step_names_its_cell():
    cells = [{"cell_type": "code", "source": ""}, {"cell_type": "markdown", "source": "$a=b$"}]
    found = report(json.dumps({"cells": cells}), "false", kind="notebook", path="a.ipynb")
    assert "a.ipynb:cell 2:1:3\n1 | $a=b$" in str(found)


def test_many_files_get_a_row_each():
    reports = [
        report("$a=b$ $c=d$", "false", "proved", path="class/ann.md"),
        Report((), Document(()), "class/late/bo.md", error="broken"),
    ]
    rows = [line.split() for line in terminal.write(reports, "en").splitlines()]
    assert ["file", "faults", "proved", "unchecked"] in rows
    assert ["ann.md", "1", "1", "0"] in rows
    assert ["late/bo.md", "not", "read"] in rows


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="'fr'"):
        report("").text(lang="fr")
