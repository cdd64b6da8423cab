"""The manual is run: its Python, its problem files and its command lines. Its links are followed.

A page runs from top to bottom in one folder and one namespace. In a `console` block the output is
compared as well, and a line that holds only … stands for any lines.
"""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import maxent_sym as ms
from benchmarks.__main__ import TOPICS
from maxent_sym.checking.mistakes.catalogue import MISTAKES
from maxent_sym.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# The reader's own files, which the pages speak of.
FILES = {
    "notes.md": r"Let $Z = \sum_i e^{a_i}$. Then $\partial \log Z / \partial a_j = e^{a_j} / Z$.",
    "die.md": r"The multiplier is $\lambda \approx 0.371$, and $1 + 2 + 3 + 4 + 5 + 6 = 21$.",
    "homework/a.md": r"So $\log(2 \cdot 3) = \log 2 + \log 3$.",
    "homework/b.tex": r"So \[\log(2 + 3) = \log 2 + \log 3\]",
    "visits.csv": "visitor,outlook,play,n\nA,sunny,yes,3\nB,sunny,no,1\nC,wet,yes,1\nD,wet,no,2\n",
}


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def output_of(line):
    words = shlex.split(line, comments=True)[1:]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code in ((0, 1) if words[0] == "check" else (0,)), (line, result.output)
    return result.stdout


def run_session(text):
    for line, shown in re.findall(r"^\$ (maxent-sym .*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        output = output_of(line)
        pattern = ".*".join(map(re.escape, re.split(r"^…\n", shown, flags=re.M)))
        assert not shown or re.fullmatch(pattern, output, re.S), f"{line} now prints:\n{output}"


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("homework").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    namespace = {}
    for block in (token for token in tokens(page) if token.type == "fence"):
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
        elif block.info == "toml":
            Path("die.toml").write_text(block.content, encoding="utf-8")
            assert ms.solve(ms.Problem.load("die.toml")).certificate.holds
        elif block.info == "console":
            run_session(block.content)
        elif block.info == "sh":
            for line in re.findall(r"(?:^|&& \.venv/bin/)(maxent-sym .*)", block.content, re.M):
                output_of(line)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_the_links_lead_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    for link in (link for link in links if link and "://" not in link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_api_page_has_every_public_name():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    missing = [name for name in dir(ms) if not re.search(rf"`{name}\b", page)]
    assert missing == ["load_ipython_extension"]  # which only IPython calls


def test_the_page_on_checking_has_every_mistake():
    page = (ROOT / "docs/checking.md").read_text(encoding="utf-8")
    assert [code for code in MISTAKES if f"| `{code}` |" not in page] == []


def test_one_command_runs_every_benchmark():
    programs = [p for p in ROOT.glob("benchmarks/[a-z]*.py") if b'"__main__"' in p.read_bytes()]
    assert sorted(path.stem for path in programs) == sorted(TOPICS)


def test_the_architecture_names_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w/]+(?:/|\.py))`", page)
    assert len(paths) > 30
    assert [
        p for p in paths if not ((ROOT / p).exists() or (ROOT / "maxent_sym" / p).exists())
    ] == []
