import json
import multiprocessing
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from maxent_sym import decoding
from maxent_sym.checking.mistakes.catalogue import MISTAKES
from maxent_sym.cli import batch, main

RIGHT, WRONG, UNREAD = "$1+1=2$\n\n", "$1+1=3$\n\n", "$$\\int_0^1 t\\,dt + 1 = 3/2$$\n\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def files(result):
    return {file["path"]: file for file in json.loads(result.stdout)["files"]}


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (RIGHT, [], 0),
        (RIGHT + WRONG, [], 1),
        (RIGHT + UNREAD, [], 0),
        (RIGHT + UNREAD, ["--strict"], 1),
        (UNREAD, [], 2),
        ("", [], 2),
        ("no formulas", ["--allow-empty"], 0),
        (WRONG, ["--allow-empty"], 1),
        (WRONG, ["--format", "html"], 1),
        (WRONG, ["--format", "github"], 1),
        (RIGHT, ["--problem", "absent.toml"], 2),
    ],
)
def test_exit_status(text, options, status):
    assert run("check", "-", *options, stdin=text).exit_code == status


def test_standard_input_may_be_latex_in_any_encoding():
    text = "\\section{最大熵}\n% $1=2$\n所以$1+1=2$".encode("gbk")
    result = run("check", "-", "--format", "json", "--encoding", "gbk", stdin=text)
    (step,) = files(result)["<stdin>"]["steps"]
    assert (step["verdict"], step["line"], step["column"]) == ("proved", 3, 7)


@pytest.mark.parametrize("note", ["three-faults", "three-faults-zh"])
def test_the_bundled_note_has_three_faults_each_with_a_repair(note):
    steps = files(run("check", note, "--format", "json"))[f"{note}.md"]["steps"]
    faults = [step for step in steps if step["verdict"] in ("false", "malformed")]
    assert len({step["code"] for step in faults if step["repair"]}) == len(faults) == 3
    assert "unchecked" not in [step["verdict"] for step in steps]


def test_a_missing_file_is_named_in_the_language_asked_for():
    result = run("check", "absent.md", "--lang", "zh")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("错误：absent.md：没有这个文件")


def test_a_folder_means_its_documents_and_a_bad_one_costs_only_itself(here):
    texts = {"a.md": RIGHT, "b.ipynb": "{", "sub/c.txt": WRONG, ".git/d.md": WRONG, "e.py": WRONG}
    write(here / "class", texts)
    result = run("check", "class", "class/a.md", "--format", "json")
    found = files(result)
    assert list(found) == ["class/a.md", "class/b.ipynb", "class/sub/c.txt"]
    assert "JSON is broken" in found["class/b.ipynb"]["error"]
    assert "class/b.ipynb" in result.stderr
    assert found["class/sub/c.txt"]["counts"]["false"] == 1
    assert result.exit_code == 2


def test_a_folder_without_documents_is_refused():
    assert "holds no document" in run("check", ".").stderr


def test_an_included_file_is_checked_once(here):
    write(here, {"main.tex": r"\def\two{2}\input{part}", "part.tex": r"$1+1=\two$"})
    found = files(run("check", ".", "--format", "json"))
    assert list(found) == ["main.tex"]
    assert [(s["path"], s["verdict"]) for s in found["main.tex"]["steps"]] == [
        ("part.tex", "proved")
    ]


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers share a patch")
def test_a_crash_or_a_dead_worker_costs_only_its_file(here, monkeypatch):
    def unreliable(path, check_file=batch.check_file, **options):
        if path == "dies.md":
            os._exit(1)
        if path == "raises.md":
            raise RecursionError
        return check_file(path, **options)

    monkeypatch.setattr(batch, "check_file", unreliable)
    write(here, dict.fromkeys(["a.md", "dies.md", "e.md", "raises.md", "z.md"], RIGHT))
    found = files(run("check", ".", "--format", "json"))
    assert [path for path, file in found.items() if file["error"]] == ["dies.md", "raises.md"]
    assert sum(file["counts"]["proved"] for file in found.values()) == 3


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers share a patch")
def test_a_file_that_never_finishes_costs_only_itself(here, monkeypatch):
    def endless(path, **_):
        while path == "b.md":
            pass
        return finished

    finished = batch.check(RIGHT)
    monkeypatch.setattr(batch, "check_file", endless)
    write(here, dict.fromkeys(["a.md", "b.md", "c.md"], RIGHT))
    result = run("check", ".", "--timeout", "1")
    assert (result.exit_code, result.stderr.split(";")[0]) == (2, "b.md: not finished after 1 s")
    assert "2 proved" in result.stdout


def test_work_that_cannot_be_read_does_not_pass_unseen(here):
    write(here, {"a.tex": RIGHT, "a.pdf": "", "b.docx": "", "c.md": "I had no time."})
    result = run("check", ".")
    assert result.stderr.endswith("these are not checked: b.docx\n")
    assert ["c.md", "no", "steps"] in [line.split() for line in result.stdout.splitlines()]


def test_standard_input_has_the_limit_of_a_file(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 5)
    result = CliRunner().invoke(main, ["check", "-"], input=RIGHT)
    assert (result.exit_code, "limit of 5 bytes" in result.stderr) == (2, True)


def test_a_clean_report_says_how_to_see_what_was_not_decided(here):
    write(here, {"a.md": RIGHT + "\n\nSo $$x = 2"})
    assert "--strict lists them" in run("check", "a.md").stderr
    assert "a.md:" in run("check", "a.md", "--strict").stdout


def test_a_problem_reaches_every_worker(here):
    write(here, {"a.md": RIGHT, "b.md": RIGHT})
    assert run("check", ".", "--problem", "brandeis-die").exit_code == 0


def test_the_output_follows_its_suffix_and_never_replaces_an_input(here):
    write(here, {"main.tex": r"\input{part}", "part.tex": RIGHT})
    assert run("check", "main.tex", "-o", "report.html").exit_code == 0
    assert (here / "report.html").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")
    assert run("check", "main.tex", "-o", "part.tex").exit_code == 2
    assert (here / "part.tex").read_text() == RIGHT


def test_check_loads_no_heavy_library_and_speaks_to_an_ascii_terminal():
    command = [sys.executable, "-X", "importtime", "-m", "maxent_sym", "check", "three-faults-zh"]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 1
    assert "unchecked" in done.stdout.splitlines()[-1]
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"sympy", "scipy", "pandas", "matplotlib"}


@pytest.mark.parametrize("code", MISTAKES)
def test_every_mistake_is_listed_and_explained(code):
    assert code in run("explain").stdout
    english, chinese = (run("explain", code, "--lang", lang).stdout for lang in ("en", "zh"))
    assert english.startswith(f"{code}: ")
    assert english.index("Wrong") < english.index("Right")
    assert "正确的写法" in chinese
    assert not set("$\\") & set(english + chinese)


def test_explain_suggests_the_nearest_code():
    code = next(iter(MISTAKES))
    result = run("explain", code[:-1])
    assert result.exit_code == 2
    assert f"did you mean {code}?" in result.stderr
