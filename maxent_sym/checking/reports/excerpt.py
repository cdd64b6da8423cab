"""The saved lines of a step, with carets under it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, takewhile

from maxent_sym.checking.finding import Finding
from maxent_sym.display.unicode import width
from maxent_sym.reading.document import Document

_MOST_LINES = 4
_REST_OF_COMMAND = re.compile(r"\\[A-Za-z]+|.?")


def excerpt(step: Finding, document: Document, room: int) -> Iterator[tuple[int, str, str]]:
    """For each line to show: its number, what fits of it in `room` columns, and its carets."""
    # A macro may reorder its arguments, so the span's ends need not be in order.
    first, *_, last = sorted((*step.span, step.place), key=lambda at: (at.line, at.column))
    start = max(first.line, min(step.line - 1, last.line - _MOST_LINES + 1))
    for number in range(start, min(last.line, start + _MOST_LINES - 1) + 1):
        if not (line := document.line_at(replace(step.place, line=number)).rstrip()):
            continue
        begin = first.column - 1 if number == first.line else len(line) - len(line.lstrip())
        tail = _REST_OF_COMMAND.match(line, last.column - 1) if number == last.line else None
        focus = step.column - 1 if number == step.line else begin
        yield number, *_window(line, begin, tail.end() if tail else len(line), focus, room)


def _window(line: str, begin: int, end: int, focus: int, room: int) -> tuple[str, str]:
    """As much of the underlined part as fits, its relation sign included, and then its context."""
    room -= 2  # for an ellipsis at each end
    spare = room - _columns(line[begin : min(end, begin + room + 1)])
    if spare >= 0:
        start = _back(line, begin, spare // 2)
    else:
        start = max(_back(line, focus, room // 3), _back(line, begin, room // 6))
    start = min(start, _back(line, len(line), room))
    stop = start + _fitting(line[start : start + room], room)
    lead = "…" * (start > 0)
    text = lead + "".join(map(_visible, line[start:stop])) + "…" * (stop < len(line))
    indent = len(lead) + _columns(line[start : max(begin, start)])
    return text, " " * indent + "^" * _columns(line[max(begin, start) : min(end, stop)])


def _back(line: str, position: int, room: int) -> int:
    """The earliest start from which the line fits up to `position`."""
    return position - _fitting(line[max(position - room, 0) : position][::-1], room)


def _fitting(text: str, room: int) -> int:
    """How many of its first characters fit."""
    return sum(1 for _ in takewhile(room.__ge__, accumulate(map(_columns, text))))


def _columns(text: str) -> int:
    return width("".join(map(_visible, text)))


def _visible(character: str) -> str:
    """Nothing that a terminal would obey, or whose width it alone knows."""
    if character == "\t":
        return "    "
    category = unicodedata.category(character)
    return "" if category == "Cf" else "\ufffd" if category in ("Cc", "Zl", "Zp") else character
