import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import maxent_sym as ms

TWO, THREE, CLAIM = "Define $g(t) := 2t$.", "Define $g(t) := 3t$.", "Then $g(1) + 1 = 3$."


@pytest.fixture
def shell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    shell.run_line_magic("load_ext", "maxent_sym")
    return shell


def run(shell, text, cell_id=None, options=""):
    """The verdict on the cell's last step."""
    result = shell.run_cell(f"%%check {options}\n{text}", cell_id=cell_id)
    result.raise_error()
    return result.result.steps[-1].verdict


def test_definitions_and_macros_carry_from_cell_to_cell(shell):
    run(shell, TWO + r" $\newcommand{\one}{1}$")
    assert run(shell, r"Then $g(\one) + 1 = 3$.") == "proved"
    assert run(shell, r"Then $g(\one) + 1 = 4$.") == "false"


def test_an_edited_cell_replaces_its_earlier_version(shell):
    run(shell, TWO, "first")
    assert run(shell, CLAIM, "second") == "proved"
    assert run(shell, THREE, "first") == "given"
    assert run(shell, CLAIM, "second") == "false"


def test_a_cell_sees_the_latest_version_of_one_that_was_not_rerun(shell):
    run(shell, TWO, "first")
    run(shell, "Define $h(t) := g(t) + 1$.", "second")
    run(shell, THREE, "first")
    assert run(shell, "Then $2 h(1) = 8$.", "third") == "proved"


def test_a_name_stands_in_for_the_id_that_a_front_end_does_not_send(shell):
    run(shell, TWO, options="model")
    run(shell, THREE, options="model")
    assert run(shell, CLAIM) == "false"


def test_a_deleted_cell_is_forgotten(shell):
    run(shell, TWO, "first")
    shell.parent_header = {"metadata": {"deletedCells": ["first"]}}
    assert run(shell, CLAIM, "second") != "proved"


def test_reset(shell):
    run(shell, TWO)
    shell.run_line_magic("check", "--reset")
    assert run(shell, CLAIM) != "proved"


def test_the_cell_is_typeset_in_the_language_last_asked_for(shell):
    shell.run_line_magic("check", "--lang zh")
    html = shell.run_cell_magic("check", "", "$1+1=2$")._repr_html_()
    assert "<math" in html
    assert "已证明" in html


def test_a_problem_is_named_by_its_variable(shell):
    shell.user_ns["die"] = ms.example("brandeis-die")
    assert run(shell, "$1+1=2$", options="--problem die") == "proved"
    with pytest.raises(UsageError, match="absent"):
        shell.run_cell_magic("check", "--problem absent", "$1=1$")


def test_a_refused_cell_does_not_block_later_ones(shell):
    with pytest.raises(UsageError, match="not text"):
        shell.run_cell_magic("check", "", "\0")
    assert run(shell, "$1+1=2$") == "proved"
