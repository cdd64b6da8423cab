"""Jupyter notebooks: the Markdown cells, and code cells that a magic turns into text."""

import json
import re

from maxent_sym.errors import InputError
from maxent_sym.reading.files.markdown import read_markdown
from maxent_sym.reading.files.pieces import Pieces
from maxent_sym.words import Words

_BROKEN = Words("the notebook's JSON is broken: {error}", "笔记本的 JSON 已损坏：{error}")
_OLD = Words(
    "this notebook has format 3; open it in Jupyter and save it again",
    "这是第 3 版格式的笔记本，请用 Jupyter 打开后重新保存",
)
_NO_CELLS = Words(
    'this is not a notebook: it has no list of "cells"', '这不是笔记本：缺少 "cells" 列表'
)
_BAD_CELL = Words(
    'cell {number} lacks a "cell_type", or a "source" that is text',
    '第 {number} 个单元格缺少 "cell_type"，或者它的 "source" 不是文本',
)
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
        raise InputError(_BROKEN.fill(error=error)) from None
    match notebook:
        case {"cells": list(cells)}:
            return cells
        case {"worksheets": _}:
            raise InputError(_OLD)
    raise InputError(_NO_CELLS)


def _kind_and_source(cell: object, number: int) -> tuple[str, str]:
    match cell:
        case {"cell_type": str(kind), "source": str() | list() as lines} if all(
            isinstance(line, str) for line in lines
        ):
            # JSON can spell half of a surrogate pair, which no output could encode.
            return kind, re.sub(r"[\ud800-\udfff]", "\ufffd", "".join(lines))
    raise InputError(_BAD_CELL.fill(number=number))
