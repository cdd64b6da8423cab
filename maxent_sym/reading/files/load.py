"""From a file or a string to a `Document`."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from maxent_sym import decoding
from maxent_sym.errors import InputError
from maxent_sym.reading.document import Document, Macro
from maxent_sym.reading.files.latex import read_latex
from maxent_sym.reading.files.markdown import read_markdown
from maxent_sym.reading.files.notebook import read_notebook
from maxent_sym.reading.files.pieces import Pieces
from maxent_sym.words import Words

Kind = Literal["markdown", "latex", "text", "notebook"]

KINDS: Mapping[str, Kind] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    ".txt": "text",
    ".ipynb": "notebook",
}

_IN_FILE = Words("{path}: {error}", "{path}：{error}")
_NOT_TEXT = Words(
    "this is not text; give a Markdown, LaTeX, plain text or notebook file",
    "这不是文本；请提供 Markdown、LaTeX、纯文本或笔记本文件",
)
_NOTEBOOK = re.compile(r'\ufeff?\s*\{\s*"(?:cells|metadata|nbformat)"')
_LATEX = re.compile(
    r"^[ \t]*+(?:\\(?:documentclass|usepackage|begin\{(?:document|proof|itemize|enumerate)\}"
    r"|(?:sub)*section\*?\{)|%+ *maxent[-_]sym *:)",
    re.MULTILINE,
)
_MARKDOWN = re.compile(r"^(?:```|~~~|#{1,6} )", re.MULTILINE)


def kind_of(text: str) -> Kind:
    """What a text with no file name is, by its content."""
    if _NOTEBOOK.match(text):
        return "notebook"
    latex, markdown = _LATEX.search(text), _MARKDOWN.search(text)
    return "latex" if latex and not (markdown and markdown.start() < latex.start()) else "markdown"


def read_text(
    text: str, *, kind: Kind = "markdown", macros: Mapping[str, Macro] | None = None
) -> Document:
    """Read a text, in which `macros` are already defined. It can include no file."""
    return _read(text, kind, Pieces(macros))


def read_file(path: str | PathLike[str], *, encoding: str | None = None) -> Document:
    """Read a file as its suffix says or, failing that, as its content does."""
    path = Path(path)
    text = decoding.read_text(path, encoding=encoding)
    kind = KINDS.get(path.suffix.lower()) or kind_of(text)
    if kind == "text" and kind_of(text) == "latex":
        kind = "latex"
    try:
        return _read(text, kind, Pieces(), path, encoding)
    except InputError as error:
        raise InputError(_IN_FILE.fill(path=path, error=error.args[0])) from None


def _read(
    text: str, kind: Kind, pieces: Pieces, path: Path | None = None, encoding: str | None = None
) -> Document:
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    if kind == "notebook":
        read_notebook(text.removeprefix("\ufeff"), pieces)
    elif kind == "latex":
        read_latex(pieces.sources.add(text), pieces, path=path, encoding=encoding)
    else:
        read_markdown(pieces.sources.add(text), pieces, indented_code=kind == "markdown")
    return pieces.document()
