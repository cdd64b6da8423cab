import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from maxent_sym import examples
from maxent_sym.cli import main

TABLE = "sky;play;n\nsun;yes;3\nsun;no;1\nrain;yes;1\nrain;no;2\n"
PROBLEM = 'data = "t.csv"\ncount = "n"\n[outcomes]\nplay = ["yes", "no"]\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "p.toml").write_text(PROBLEM + "[[features]]\nvalue = \"play == 'yes'\"\n")
    return tmp_path


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def process(*words, **environment):
    command = [sys.executable, *words]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize("command", ["derive", "solve"])
def test_a_table_with_a_target(command):
    result = run(command, "t.csv", "--target", "play", "--count", "n", "--format", "json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["status"]) == (0, "optimal")
    assert [row["p"] for row in answer["distribution"]] == pytest.approx(
        [1 / 4, 3 / 4, 2 / 3, 1 / 3]
    )
    assert ("steps" in answer) == (command == "derive")


@pytest.mark.parametrize("command", ["derive", "solve"])
@pytest.mark.parametrize(("mean", "status", "code"), [("6", "boundary", 0), ("7", "infeasible", 1)])
def test_only_a_finding_fails(folder, command, mean, status, code):
    (folder / "die.toml").write_text(
        run("examples", "brandeis-die").stdout.replace("4.5", mean), "utf-8"
    )
    result = run(command, "die.toml", "--format", "json")
    assert (json.loads(result.stdout)["status"], result.exit_code) == (status, code)


def test_a_column_of_names_is_pointed_out_and_can_be_ignored(folder):
    rows = (f"S{k},{k % 2},{'no' if k % 3 else 'yes'}\n" for k in range(12))
    (folder / "class.csv").write_text("Student ID,late,passed\n" + "".join(rows))
    words = ("solve", "class.csv", "--target", "passed", "--format", "json")
    assert "add --ignore 'Student ID'" in run(*words).stderr
    result = run(*words, "--ignore", "student id")
    assert (json.loads(result.stdout)["status"], result.stderr) == ("optimal", "")
    assert "did you mean 'late'?" in run(*words, "--ignore", "lat").stderr
    assert "cannot be ignored" in run(*words, "--ignore", "passed").stderr


@pytest.mark.parametrize(("command", "name"), [("derive", "die.pdf"), ("solve", "die.tex")])
def test_text_is_not_saved_under_the_name_of_another_format(folder, command, name):
    result = run(command, "brandeis-die", "-o", name)
    assert (result.exit_code, (folder / name).exists()) == (2, False)
    assert "it writes .txt" in result.stderr


def test_a_web_handout_holds_the_plot(folder):
    assert run("derive", "brandeis-die", "--plot", "die.svg", "-o", "die.html").exit_code == 0
    assert "<img" in (folder / "die.html").read_text(encoding="utf-8")


def test_only_a_long_derivation_says_how_far_it_is(monkeypatch):
    assert run("derive", "two-contexts").stderr == ""
    monkeypatch.setattr(sys.modules["maxent_sym.cli.derive"], "_QUICK", 3)
    assert run("derive", "two-contexts").stderr.startswith("differentiating over 4 cells")


def test_options_reach_the_solver():
    def answer(*words):
        return json.loads(run("solve", *words, "--format", "json").stdout)

    assert answer("play-tennis", "--sigma", "2") == answer("play-tennis-smoothed")
    assert answer("berger", "--method", "gis", "--max-iterations", "1")["status"] == "not_converged"
    assert answer("kangaroo", "--exact")["distribution"][0]["exact"] == "1/12"


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.tex", "%"), ("a.md", "#"), ("a.json", "{"), ("a.html", "<")],
)
def test_the_suffix_chooses_the_format(folder, name, start):
    assert run("derive", "kangaroo", "-o", name).stdout == ""
    assert (folder / name).read_text(encoding="utf-8").startswith(start)


def test_the_general_derivation():
    result = run("derive", "--variant", "prior", "--format", "json")
    assert result.exit_code == 0
    assert "proved" in {step["verdict"] for step in json.loads(result.stdout)["steps"]}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve bergr", "did you mean 'berger'"),
        ("solve bergr --lang zh", "错误：没有名为 'bergr' 的文件或示例；是不是想写 'berger'？"),
        ("solve missing.toml", "missing.toml: cannot be read"),
        ("solve t.csv", "--target"),
        ("solve p.toml --target play", "names its own outcomes"),
        ("solve p.toml --sigma -1", "sigma is -1"),
        ("solve p.toml -o p.toml", "is an input"),
        ("derive p.toml -o ./t.csv --format text", "is an input"),
        ("solve p.toml -o nowhere/out.txt", "cannot be written"),
        ("derive --sigma 2", "--sigma needs a PROBLEM"),
        ("derive berger --variant gis", "general derivation"),
        ("examples kangeroo", "did you mean 'kangaroo'"),
    ],
)
def test_bad_input_is_status_2(folder, words, message):
    result = run(*words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert (folder / "t.csv").read_text() == TABLE


def test_every_example_is_listed():
    listed = run("examples").stdout.split()
    assert set(examples.problems()) | set(examples.notes()) <= set(listed)


@pytest.mark.parametrize(
    ("words", "unused"), [(["--help"], "numpy"), (["solve", "berger"], "sympy")]
)
def test_a_command_imports_only_what_it_needs(words, unused):
    done = process("-X", "importtime", "-m", "maxent_sym", *words)
    assert done.returncode == 0
    assert f" {unused}".encode() not in done.stderr


def test_a_terminal_that_is_not_utf8():
    words = ("-m", "maxent_sym", "solve", "touzi")
    text = process(*words, PYTHONIOENCODING="latin-1")
    assert (text.returncode, text.stderr) == (0, b"")
    data = process(*words, "--format", "json", PYTHONIOENCODING="latin-1")
    assert "均值" in json.loads(data.stdout)["multipliers"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "maxent_sym", "examples"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
