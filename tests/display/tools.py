"""Running TeX, KaTeX and Chromium on our output. A test that needs a missing one is skipped."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt


def need(present, what):
    if not present:
        refuse = pytest.fail if os.environ.get("MAXENT_SYM_REQUIRE_TOOLS") else pytest.skip
        refuse(f"{what} is not installed")
    return present


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )


def typeset(source, folder):
    """TeX's complaints about the document, under the engine that its first line names."""
    engine = source.split("\n")[0].split()[-1]
    need(shutil.which(engine), f"{engine} (texlive-latex-recommended, texlive-xetex)")
    for package in {"ctex", "lmodern", "booktabs"} & set(re.findall(r"\{(\w+)\}", source)):
        need(run("kpsewhich", f"{package}.sty").stdout, f"the LaTeX package {package}")
    (folder / "page.tex").write_text(source, encoding="utf-8")
    run(engine, "-interaction=nonstopmode", "-no-shell-escape", "page.tex", cwd=folder)
    log = (folder / "page.log").read_text(encoding="utf-8", errors="replace")
    return re.findall(r"^(?:!|Overfull|Missing character).*", log, re.M)


def printed_text(folder):
    need(shutil.which("pdftotext"), "pdftotext (poppler-utils)")
    return run("pdftotext", "-layout", "page.pdf", "-", cwd=folder).stdout


_KATEX = """
const katex = require(process.argv[1]), faults = [];
for (const [latex, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8")))
  try { katex.renderToString(latex, {displayMode, strict: "error"}); }
  catch (error) { faults.push(error.message); }
console.log(JSON.stringify(faults));
"""


def katex_faults(markdown):
    """What KaTeX, at its strictest, refuses among the formulas."""
    program = need(shutil.which("katex"), "KaTeX (the Debian package katex)")
    found = re.findall(r"\\.|\$\$(.+?)\$\$|\$((?:\\.|[^$\\])+)\$", markdown, re.S)
    formulas = [(shown or inline, bool(shown)) for shown, inline in found if shown or inline]
    assert formulas
    library = str(Path(program).resolve().parent)
    return json.loads(run("node", "-e", _KATEX, library, input=json.dumps(formulas)).stdout)


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


# Chromium's window cannot be as narrow as a phone, but a frame can.
_FRAMES = """<meta charset="utf-8">{frames}<pre id="found"></pre><script>
const panes = [...document.querySelectorAll("iframe")];
onload = () => found.textContent = JSON.stringify(panes.map(f => {{
  const page = f.contentDocument, all = name => [...page.querySelectorAll(name)];
  return {{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    formulas: all("math").filter(m => m.getBoundingClientRect().height > 0).length,
    unset: all("merror, .formula code").length,
    scrolled: all(".formula .scroll").filter(s => s.scrollWidth > s.clientWidth + 2).length,
    broken_images: all("img").filter(i => !i.naturalWidth).length,
    outside: all("script, link, [href], [src]:not([src^='data:'])").length,
    text: page.body.innerText,
  }};
}}));
</script>"""


def browsed(pages, folder, *, width):
    """What Chromium makes of each page at that width."""
    program = need(shutil.which("chromium"), "Chromium")
    frames = (f'<iframe width="{width}" srcdoc="{html.escape(page)}"></iframe>' for page in pages)
    (folder / "frames.html").write_text(_FRAMES.format(frames="".join(frames)), encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"]
    dom = run(program, *options, "--dump-dom", (folder / "frames.html").as_uri()).stdout
    return json.loads(html.unescape(re.search(r'<pre id="found">(.*?)</pre>', dom, re.S)[1]))
