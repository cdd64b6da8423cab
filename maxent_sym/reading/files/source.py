"""Text that remembers where each of its characters was saved, however it is cut and rewritten."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, overload

from maxent_sym.reading.document import Place
from maxent_sym.reading.files import limits
from maxent_sym.words import Words

_CHARACTERS, _LINES = Words("characters", "个字符"), Words("lines", "行")


@dataclass(frozen=True)
class Located:
    """A string and, for each character, its offset in a `SourceMap`."""

    text: str
    offsets: Sequence[int]

    @classmethod
    def standing_at(cls, text: str, offset: int) -> Self:
        """Text that was not saved as such, and takes the place of one character that was."""
        return cls(text, array("i", [offset]) * len(text))

    @classmethod
    def join(cls, parts: Iterable["Located"]) -> Self:
        texts, offsets = [], array("i")
        for part in parts:
            texts.append(part.text)
            offsets.extend(part.offsets)
        return cls("".join(texts), offsets)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Located":
        return Located(self.text[part], self.offsets[part])

    def strip(self) -> "Located":
        return self[len(self) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def replace(self, pattern: re.Pattern[str], by: Callable[[re.Match[str]], str]) -> "Located":
        """`pattern.sub`, where new text stands at the start of what it replaces."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            if (new := by(match)) != match[0]:
                start = match.start()
                parts += [self[done:start], Located.standing_at(new, self.offsets[start])]
                done = match.end()
        return Located.join([*parts, self[done:]]) if parts else self

    def without(self, pattern: re.Pattern[str]) -> "Located":
        return self.replace(pattern, lambda _: "")

    @cached_property
    def closers(self) -> dict[int, int]:
        r"""For each `{` or `\begin{..}` that is closed, where its closer ends."""
        waiting: dict[str | None, list[int]] = {}
        ends = {}
        for match in _PAIRED.finditer(self.text):
            stack = waiting.setdefault(match["name"], [])
            if match["name"]:
                ends[match.start("name") - 1] = match.end()
            if match[0] == "{" or match["side"] == "begin":
                stack.append(match.start())
            elif stack and (match[0] == "}" or match["side"]):
                ends[stack.pop()] = match.end()
        return ends


_PAIRED = re.compile(r"\\(?P<side>begin|end)\s*\{(?P<name>[\w*]+)\}|\\.|[{}]")


class SourceMap:
    """The files and cells of one document, laid end to end so that an integer names a place."""

    def __init__(self) -> None:
        self.lines: dict[tuple[str | None, int | None], Sequence[str]] = {}
        self._line_starts = array("i")
        self._first_lines: list[int] = []
        self._origins: list[tuple[str | None, int | None]] = []
        self._size = 0

    def add(self, text: str, *, path: str | None = None, cell: int | None = None) -> Located:
        limits.refuse_above(limits.CHARACTERS, self._size + len(text), _CHARACTERS)
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        limits.refuse_above(limits.LINES, len(self._line_starts) + text.count("\n"), _LINES)
        start = self._size
        self.lines[path, cell] = text.split("\n")
        self._origins.append((path, cell))
        self._first_lines.append(len(self._line_starts))
        for line in self.lines[path, cell]:
            self._line_starts.append(self._size)
            self._size += len(line) + 1
        return Located(text, range(start, start + len(text)))

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset) - 1
        origin = bisect_right(self._first_lines, line) - 1
        path, cell = self._origins[origin]
        column = offset - self._line_starts[line] + 1
        return Place(line - self._first_lines[origin] + 1, column, cell, path)


@dataclass(frozen=True)
class Places(Sequence[Place]):
    """The places of a formula's characters, worked out only for those that are asked about."""

    sources: SourceMap
    offsets: Sequence[int]

    def __len__(self) -> int:
        return len(self.offsets)

    def __hash__(self) -> int:
        return hash(tuple(self.offsets[:1]))

    @overload
    def __getitem__(self, index: int) -> Place: ...
    @overload
    def __getitem__(self, index: slice) -> "Places": ...
    def __getitem__(self, index: int | slice) -> "Place | Places":
        if isinstance(index, slice):
            return Places(self.sources, self.offsets[index])
        return self.sources.place(self.offsets[index])
