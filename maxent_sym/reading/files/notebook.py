"""Jupyter notebooks: the Markdown cells, and code cells that a magic turns into text."""

import json
import re

from maxent_sym.errors import InputError
from maxent_sym.reading.files.markdown import read_markdown
from maxent_sym.reading.files.pieces import Pieces

_TEXT_MAGIC = re.compile(r"%%(?:check|markdown|latex)\b.*")


def read_notebook(text: str, pieces: Pieces) -> None:
    for number, cell in enumerate(_cells(text), 1):
        kind, source = _kind_and_source(cell, number)
        magic = _TEXT_MAGIC.match(source) if kind == "code" else None
        if kind == "markdown" or magic:
            located = pieces.sources.add(source, cell=number)
            read_markdown(located[magic.end() if magic else 0 :], pieces)
            pieces.end_paragraph()


def _cells(text: str) -> list[object]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a notebook, as its JSON is broken: {error}") from None
    match notebook:
        case {"cells": list(cells)}:
            return cells
        case {"worksheets": _}:
            raise InputError("a notebook of format 3; open it in Jupyter and save it again")
    raise InputError('not a notebook, as it has no list of "cells"')


def _kind_and_source(cell: object, number: int) -> tuple[str, str]:
    match cell:
        case {"cell_type": str(kind), "source": str() | list() as lines} if all(
            isinstance(line, str) for line in lines
        ):
            # JSON can spell half of a surrogate pair, which no output could encode.
            return kind, re.sub(r"[\ud800-\udfff]", "\ufffd", "".join(lines))
    raise InputError(f'cell {number} lacks a "cell_type", or a "source" that is text')
