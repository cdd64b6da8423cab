"""A LaTeX file as TeX would see it: without comments or verbatim text, and with its inputs."""

import re
from pathlib import Path

from maxent_sym import decoding
from maxent_sym.errors import InputError
from maxent_sym.reading.files import limits
from maxent_sym.reading.files.pieces import ADDRESS, Pieces
from maxent_sym.reading.files.source import Located
from maxent_sym.words import Words

NOT_INCLUDED = Words("{name} was not read: {why}", "未读入 {name}：{why}")
MISSING = Words("there is no such file in the document's folder", "文档所在的文件夹里没有这个文件")
CIRCULAR = Words("it includes itself", "它引入了自身")
_TOO_MANY = Words(
    "including {path} passes the limit of {most:,} files, nested {depth} deep",
    "引入 {path} 时超出了上限（{most:,} 个文件、{depth} 层嵌套）",
)

DIRECTIVE = r"\maxentsymdirective"  # stands for a comment to us, so that macros reach into it

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|tikzpicture|thebibliography"
_UNSEEN = re.compile(
    rf"""(?P<directive>%++{ADDRESS}(?P<words>[^\n]*))
    |(?P<comment>^[ \t]*+%(?!%*{ADDRESS})[^\n]*\n?|%[^\n]*)
    |(?P<verbatim>\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)
        |\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)
        |\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{{\[])[^\n]*?(?:(?P=mark)|$)
        |\\(?:url|href|lstinline)\{{[^{{}}\n]*+\}})
    |\\(?P<command>input|include|subfile|usepackage)
        (?:\s*\{{(?P<file>[^{{}}\\\#]*+)\}}|\ +(?P<bare>[\w./-]+))
    |\\.""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


class Includes:
    """Reads inputs from the document's folder and below it; with no file, from nowhere."""

    def __init__(self, pieces: Pieces, path: Path | None, encoding: str | None) -> None:
        self._pieces, self._encoding = pieces, encoding
        self._folder = path and path.parent
        self._open = [path.resolve()] if path else []
        self._count = 0

    def seen(self, text: Located) -> Located:
        parts, done = [], 0
        for match in _UNSEEN.finditer(text.text):
            if not match.lastgroup:
                continue
            parts.append(text[done : match.start()])
            done = match.end()
            if match["directive"]:
                here = text.offsets[match.start()]
                words = text[match.start("words") : done]
                parts += [Located.standing_at(DIRECTIVE + " ", here), words]
                parts.append(Located.standing_at(f" {DIRECTIVE} ", here))
            elif match["command"]:
                parts.append(self._included(match, text[match.start() : done]))
        return Located.join([*parts, text[done:]])

    def _included(self, match: re.Match[str], command: Located) -> Located:
        name = (match["file"] or match["bare"] or "").strip()
        if match["command"] == "usepackage":  # only the author's own lie in the folder
            paths = (self._find([f"{package.strip()}.sty"]) for package in name.split(","))
            return Located.join(self._read(p) for p in paths if p and p.resolve() not in self._open)
        path = self._find([f"{name}.tex", name])
        if path and path.resolve() not in self._open:
            return self._read(path)
        why = NOT_INCLUDED.fill(name=f"`{name}`", why=CIRCULAR if path else MISSING)
        self._pieces.macros.faults[command.offsets[0]] = why
        return command

    def _find(self, names: list[str]) -> Path | None:
        if not self._folder:
            return None
        for path in (self._folder / name for name in names):
            try:
                if path.resolve().is_relative_to(self._folder.resolve()) and path.is_file():
                    return path
            except (OSError, RuntimeError, ValueError):  # a name that no file can have
                return None
        return None

    def _read(self, path: Path) -> Located:
        self._count += 1
        if len(self._open) > limits.INCLUDE_DEPTH or self._count > limits.INCLUDES:
            raise InputError(
                _TOO_MANY.fill(path=path, most=limits.INCLUDES, depth=limits.INCLUDE_DEPTH)
            )
        saved = decoding.read_text(path, encoding=self._encoding)
        text = self._pieces.sources.add(saved, path=str(path))
        self._open.append(path.resolve())
        seen = self.seen(text)
        self._open.pop()
        return _body(seen) if r"{subfiles}" in seen.text else seen


def _body(subfile: Located) -> Located:
    match = re.search(r"\\begin\{document\}(.*)\\end\{document\}", subfile.text, re.DOTALL)
    return subfile[match.start(1) : match.end(1)] if match else subfile
