"""Bytes to text, for every file that we read."""

from pathlib import Path

from maxent_sym.errors import InputError
from maxent_sym.words import Words

_UNREADABLE = Words("{path}: cannot be read ({reason})", "{path}：无法读取（{reason}）")
_NOT_TEXT = Words(
    "{path}: this is not a text file; if it is, name its encoding with --encoding",
    "{path}：这不是文本文件；如果确实是，请用 --encoding 指明编码",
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
        raw = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(_UNREADABLE.fill(path=path, reason=reason)) from None
    return decode(raw, str(path), encoding=encoding)


def decode(raw: bytes, name: str, *, encoding: str | None = None) -> str:
    """The text, without a byte-order mark and with its line ends as they were saved."""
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
