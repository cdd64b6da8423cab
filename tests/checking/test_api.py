from pathlib import Path

import pytest

import maxent_sym as ms
from maxent_sym.errors import InputError


def test_a_latex_document_is_known_by_its_content():
    report = ms.check("\\documentclass{article}\\begin{document}\n% $1=2$\n$1+1=2$")
    assert [(step.verdict, step.line) for step in report.steps] == [("proved", 3)]


def test_a_file_is_reported_under_its_path(tmp_path):
    (tmp_path / "a.md").write_text("$1+1=3$")
    report = ms.check_file(tmp_path / "a.md")
    assert len(report.faults) == 1
    assert f"{tmp_path / 'a.md'}:1:5" in str(report)


@pytest.mark.parametrize("path", ["notes.md", Path("notes")])
def test_a_path_given_as_text_is_not_silently_found_faultless(path):
    with pytest.raises(InputError, match="check_file"):
        ms.check(path)
