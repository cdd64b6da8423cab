"""Every format, for any result that can describe itself as blocks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from maxent_sym.display.blocks import Block, Heading
from maxent_sym.errors import InputError
from maxent_sym.words import Language


class Shown(ABC):
    """Writers are imported on use: a run pays only for the format that it asks for."""

    @abstractmethod
    def blocks(self) -> Sequence[Block]: ...

    def text(self, *, lang: Language = "en", width: int = 100, color: bool = False) -> str:
        from maxent_sym.display import terminal

        return terminal.write(self.blocks(), known_language(lang), width=width, color=color)

    def latex(self, *, lang: Language = "en", fragment: bool = False) -> str:
        """A complete document, or with `fragment` its body alone, for pasting."""
        from maxent_sym.display import latex

        return latex.write(self.blocks(), known_language(lang), fragment=fragment)

    def markdown(self, *, lang: Language = "en") -> str:
        from maxent_sym.display import markdown

        return markdown.write(self.blocks(), known_language(lang))

    def html(self, *, lang: Language = "en", fragment: bool = False) -> str:
        """A page that needs no network, or with `fragment` its body alone."""
        from maxent_sym.display import html

        return html.write(self.blocks(), known_language(lang), fragment=fragment)

    def show(self, *, lang: Language = "en") -> "Page":
        """For a notebook: this result, displayed in that language."""
        return Page(tuple(self.blocks()), known_language(lang))

    def __str__(self) -> str:
        return self.text()

    def _repr_markdown_(self) -> str:
        return self.show()._repr_markdown_()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@dataclass(frozen=True, repr=False)
class Page(Shown):
    """Any blocks, shown by default in one language."""

    content: tuple[Block, ...]
    lang: Language = "en"

    def blocks(self) -> Sequence[Block]:
        return self.content

    def __str__(self) -> str:
        return self.text(lang=self.lang)

    def _repr_markdown_(self) -> str:
        """A cell's output keeps its headings below those of the notebook around it."""
        lowered = (
            replace(b, level=b.level + 2) if isinstance(b, Heading) else b for b in self.content
        )
        return Page(tuple(lowered)).markdown(lang=self.lang)


def known_language(lang: Language) -> Language:
    if lang not in get_args(Language):
        raise InputError(f'lang is {lang!r}, but it must be "en" or "zh"')
    return lang
