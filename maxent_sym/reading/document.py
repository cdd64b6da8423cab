"""A document as a row of pieces: prose, headings, formulas and the author's comments to us."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

DirectiveKind = Literal["assume", "define", "part", "skip"]


@dataclass(frozen=True)
class Place:
    """A character of a file as saved. Lines and columns count from 1, within `cell` if any."""

    line: int
    column: int
    cell: int | None = None
    path: str | None = None  # set when the character came from an included file


@dataclass(frozen=True)
class Prose:
    """The text between formulas, without markup; a blank line in it ends a paragraph."""

    text: str


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    continues: bool = False  # a formula cuts it short: it runs on to the end of the paragraph


@dataclass(frozen=True)
class Formula:
    r"""LaTeX without its delimiters, comments or quote marks, and with its macros expanded.

    An environment such as `align` keeps its `\begin` and `\end`.
    """

    text: str
    places: Sequence[Place]  # one for each character; a macro's body stands where it is used
    display: bool = False
    fault: str | None = None  # why it cannot be read, such as a macro that never stops


@dataclass(frozen=True)
class Directive:
    """`<!-- maxent-sym: assume β > 0 -->`, or the same after `%` in LaTeX."""

    kind: DirectiveKind
    formula: Formula  # empty for `skip`, which applies to the next formula; a name for `part`


Piece = Prose | Heading | Formula | Directive


@dataclass(frozen=True)
class Macro:
    """A command that the author defined."""

    body: str
    parameters: int = 0
    default: str | None = None  # of the first argument, which is then optional
    final: bool = False  # the body is a built-in command, whatever that name comes to mean later
    fault: str | None = None  # why a formula that uses it cannot be read


@dataclass(frozen=True)
class Document:
    pieces: tuple[Piece, ...]
    # The lines as saved, under the `path` and `cell` of their places.
    lines: Mapping[tuple[str | None, int | None], Sequence[str]] = field(default_factory=dict)
    macros: Mapping[str, Macro] = field(default_factory=dict)  # in force at the end

    @property
    def included(self) -> tuple[str, ...]:
        """The other files that were read for it."""
        return tuple(path for path, _ in self.lines if path)

    def line_at(self, place: Place) -> str:
        """The saved line that holds the place; empty if the document was not read from text."""
        lines = self.lines.get((place.path, place.cell), ())
        return lines[place.line - 1] if place.line <= len(lines) else ""
