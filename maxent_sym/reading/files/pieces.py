"""Collecting a document's pieces as a reader comes upon them."""

import re
from collections.abc import Mapping
from typing import cast

from maxent_sym.reading.document import (
    Directive,
    DirectiveKind,
    Document,
    Formula,
    Heading,
    Macro,
    Piece,
    Prose,
)
from maxent_sym.reading.files import limits
from maxent_sym.reading.files.macros import Macros
from maxent_sym.reading.files.source import Located, Places, SourceMap
from maxent_sym.words import Words

TOO_LONG = Words(
    "the formula is longer than the limit of {limit:,} characters",
    "公式长度超过 {limit:,} 个字符的上限",
)
UNKNOWN_DIRECTIVE = Words(
    "a comment to maxent-sym is `assume FORMULA`, `define FORMULA`, `part NAME` or `skip`",
    "写给 maxent-sym 的注释只能是 `assume 公式`、`define 公式`、`part 名称` 或 `skip`",
)
_FORMULAS = Words("formulas", "个公式")

ADDRESS = r"[ \t]*maxent[-_]sym[ \t]*:"
_DIRECTIVE = re.compile(r"(assume|define|part)\b[\s:$]*+(.*[^\s$])|skip\b", re.DOTALL)
_ENSUREMATH = re.compile(r"\\ensuremath\s*\{")


class Pieces:
    """A document in the making."""

    def __init__(self, macros: Mapping[str, Macro] | None = None) -> None:
        self.sources = SourceMap()
        self.macros = Macros(macros)
        self._pieces: list[Piece] = []
        self._prose: list[str] = []
        self._formulas = 0

    def prose(self, text: str) -> None:
        self._prose.append(text)

    def end_paragraph(self) -> None:
        self.prose("\n\n")

    def heading(self, text: str, level: int, *, continues: bool = False) -> None:
        self._add(Heading(" ".join(text.split()), level, continues))

    def formula(self, latex: Located, *, display: bool = False, fault: str | None = None) -> None:
        """Add a formula whose macros are expanded, unless that has left nothing of it."""
        if (formula := self._formula(latex, display, fault)).text:
            self._add(formula)

    def directive(self, comment: Located) -> None:
        """Add what follows `maxent-sym:` in a comment."""
        comment = comment.strip()
        if not (match := _DIRECTIVE.match(comment.text)):
            self.formula(comment, fault=UNKNOWN_DIRECTIVE)
        elif not match[1]:
            self._add(Directive("skip", self._formula(comment[:0])))
        else:
            formula = self._formula(comment[match.start(2) : match.end(2)])
            self._add(Directive(cast(DirectiveKind, match[1]), formula))

    def document(self) -> Document:
        self._flush()
        return Document(tuple(self._pieces), self.sources.lines, self.macros.defined)

    def _formula(self, latex: Located, display: bool = False, fault: str | None = None) -> Formula:
        self._formulas += 1
        limits.refuse_above(limits.FORMULAS, self._formulas, _FORMULAS)
        latex = _without_ensuremath(latex).strip()
        if len(latex) > limits.FORMULA_CHARACTERS:
            latex, fault = latex[:80], TOO_LONG.fill(limit=limits.FORMULA_CHARACTERS)
        if (faults := self.macros.faults) and not fault:
            fault = next((faults[offset] for offset in latex.offsets if offset in faults), None)
        return Formula(latex.text, Places(self.sources, latex.offsets), display, fault)

    def _add(self, piece: Piece) -> None:
        self._flush()
        self._pieces.append(piece)

    def _flush(self) -> None:
        text = re.sub(r"[^\S\n]+", " ", "".join(self._prose))
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", text))
        self._prose.clear()
        if text:
            self._pieces.append(Prose(text))


def _without_ensuremath(latex: Located) -> Located:
    cuts = []
    for match in _ENSUREMATH.finditer(latex.text):
        if end := latex.closers.get(match.end() - 1):
            cuts += [match.span(), (end - 1, end)]
    parts, done = [], 0
    for start, end in sorted(cuts):
        parts += [latex[done:start], Located.standing_at(" ", latex.offsets[start])]
        done = end
    return Located.join([*parts, latex[done:]]) if parts else latex
