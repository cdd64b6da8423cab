"""Bytes to text, for every file that we read."""

from pathlib import Path
from typing import BinaryIO

from maxent_sym.errors import InputError
from maxent_sym.words import Words

MAX_BYTES = 100_000_000

_TOO_LARGE = Words(
    "{path}: the file is over the limit of {limit:,} bytes",
    "{path}：文件超过了 {limit:,} 字节的上限",
)
_UNREADABLE = Words("{path}: cannot be read ({reason})", "{path}：无法读取（{reason}）")
_NOT_TEXT = Words(
    "{path}: this is not a text file; save a spreadsheet as CSV and a document as Markdown or "
    "LaTeX, or, if it is text, name its encoding with --encoding",
    "{path}：这不是文本文件；电子表格请另存为 CSV，文档请另存为 Markdown 或 LaTeX；"
    "如果确实是文本，请用 --encoding 指明编码",
)
_WRONG_ENCODING = Words(
    "{path}: byte {position} is not {encoding}; name the right encoding with --encoding",
    "{path}：第 {position} 个字节不符合 {encoding} 编码；请用 --encoding 指明正确的编码",
)
_UNKNOWN_ENCODING = Words(
    "there is no text encoding called {encoding!r}; try utf-8, gbk or cp1252",
    "没有名为 {encoding!r} 的文本编码；可以试试 utf-8、gbk 或 cp1252",
)


def read_text(path: str | Path, *, encoding: str | None = None) -> str:
    try:
        with Path(path).open("rb") as stream:
            raw = _bytes_of(stream)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(_UNREADABLE.fill(path=path, reason=reason)) from None
    return _decoded(raw, str(path), encoding)


def read_stream(stream: BinaryIO, name: str, *, encoding: str | None = None) -> str:
    return _decoded(_bytes_of(stream), name, encoding)


def _bytes_of(stream: BinaryIO) -> bytes:
    """A pipe has no size to ask for, so one byte past the limit is read to find out."""
    return stream.read(MAX_BYTES + 1)


def _decoded(raw: bytes, name: str, encoding: str | None) -> str:
    """The text, without a byte-order mark and with its line ends as they were saved."""
    if len(raw) > MAX_BYTES:
        raise InputError(_TOO_LARGE.fill(path=name, limit=MAX_BYTES))
    if encoding is None:
        import chardet

        encoding = chardet.detect(raw, max_bytes=len(raw) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(_NOT_TEXT.fill(path=name))
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(_UNKNOWN_ENCODING.fill(encoding=encoding)) from None
    except UnicodeError as error:
        position = getattr(error, "start", 0) + 1
        wrong = _WRONG_ENCODING.fill(path=name, position=position, encoding=encoding)
        raise InputError(wrong) from None
