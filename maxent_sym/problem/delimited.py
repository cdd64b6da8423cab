"""A CSV or TSV file as spreadsheets save it and people type it, cut into named columns of text."""

import csv
import io
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.rows import Column
from maxent_sym.words import Words

_DELIMITERS = ",\t;|，"
_HEADER_WITHIN = 100  # rows

_LINE = Words("line {line}", "第 {line} 行")
_EMPTY = Words("the file is empty", "文件是空的")
NO_COLUMN = Words("there is no column {name!r}; {hint}", "没有 {name!r} 这一列；{hint}")
_TWICE = Words("two columns are named {name!r}", "有两列都叫 {name!r}")
_UNNAMED = Words(
    "column {number} holds {value!r} but has no name in the header; if a cell holds "
    "{delimiter!r}, put it in quotes",
    "第 {number} 列有内容 {value!r}，但表头没有给出列名；"
    "如果某一格含有 {delimiter!r}，请给它加上引号",
)
_BROKEN = Words("{reason}; is a quote left open?", "{reason}；是不是有引号没有闭合？")


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, Column]
    lines: Sequence[int]  # where each row starts in the file
    delimiter: str

    def place(self, row: int) -> str:
        return _LINE.fill(line=self.lines[row])


def folded(text: str) -> str:
    """What is left of a label once its letter case, width, spacing and full stop are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def plain_text(text: str) -> str:
    """Without the differences that cannot be seen, which editors and web pages leave behind."""
    return re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).replace("\xa0", " ")


def read_sheet(text: str, wanted: Sequence[str]) -> Sheet:
    """The header is the first row that names every `wanted` column, under any delimiter."""
    text = text.rstrip("\x1a").replace("\0", "")
    delimiter, start = _find_header(text, wanted)
    records = itertools.dropwhile(lambda record: record[0] < start, _records(text, delimiter))
    header = [_tidy(cell) for cell in next(records)[1]]
    rows: dict[tuple[str, ...], int] = {}  # a long table mostly repeats its rows
    lines, order = [], []
    for line, cells in records:
        if len(cells) > 1 or len(header) == 1 or not cells[0].startswith(("#", "```")):
            lines.append(line)
            order.append(rows.setdefault(tuple(cells), len(rows)))
    sheet, kinds = Sheet({}, lines, delimiter), np.array(order, dtype=np.intp)
    parts = itertools.zip_longest(*rows, fillvalue="")
    for number, (name, texts) in enumerate(itertools.zip_longest(header, parts), 1):
        column = Column.of(map(_tidy, texts or [""] * len(rows)))
        column = Column(column.levels, column.codes[kinds])
        if name in sheet.columns:
            with located(_LINE.fill(line=start)):
                raise InputError(_TWICE.fill(name=name))
        if name:
            sheet.columns[name] = column
        elif not (number == 1 and _numbers_rows(column)):
            _require_empty(column, number, sheet)
    return _without_repeated_headers(sheet)


def _records(text: str, delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            with located(_LINE.fill(line=line)):
                raise InputError(_BROKEN.fill(reason=error)) from None


def _find_header(text: str, wanted: Sequence[str]) -> tuple[str, int]:
    """Of the rows that name the most wanted columns, the first that is as wide as the table."""
    names = {folded(name) for name in wanted}
    candidates = []
    for delimiter in _DELIMITERS:
        rows = list(itertools.islice(_records(text, delimiter, strict=False), _HEADER_WITHIN))
        widths = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
        usual = Counter(reversed(widths)).most_common(1)[0][0] if rows else 0
        for (line, cells), width in zip(rows, widths, strict=True):
            found = len(names & {folded(_tidy(cell)) for cell in cells})
            candidates.append(
                ((found, 1 < width >= usual - 1, width > 1, -line, width), delimiter, line, cells)
            )
    if not candidates:
        raise InputError(_EMPTY)
    _, delimiter, line, cells = max(candidates, key=lambda candidate: candidate[0])
    header = [_tidy(cell) for cell in cells if cell.strip()]
    for name in wanted:
        if folded(name) not in map(folded, header):
            raise InputError(NO_COLUMN.fill(name=name, hint=hint(name, header)))
    return delimiter, line


def _tidy(cell: str) -> str:
    return cell.strip() if cell.isascii() else plain_text(cell).strip()


def _numbers_rows(column: Column) -> bool:
    """pandas and R write the row numbers in a first column with no name."""
    return len(column.levels) == len(column.codes) and all(v.isdigit() for v in column.levels)


def _require_empty(column: Column, number: int, sheet: Sheet) -> None:
    for level, value in enumerate(column.levels):
        if value:
            with located(sheet.place(column.first_row(level))):
                raise InputError(
                    _UNNAMED.fill(number=number, value=value, delimiter=sheet.delimiter)
                )


def _without_repeated_headers(sheet: Sheet) -> Sheet:
    """Files that were joined end to end repeat their header, which is no observation."""
    if len(sheet.columns) < 2 or any(n not in c.levels for n, c in sheet.columns.items()):
        return sheet
    is_header = [c.codes == c.levels.index(name) for name, c in sheet.columns.items()]
    kept = np.flatnonzero(~np.all(is_header, axis=0))
    columns = {name: column.take(kept) for name, column in sheet.columns.items()}
    return Sheet(columns, [sheet.lines[row] for row in kept.tolist()], sheet.delimiter)
