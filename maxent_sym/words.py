"""Wording in English and Chinese, kept side by side."""

from collections.abc import Iterable
from typing import Literal, Self

Language = Literal["en", "zh"]


class Words(str):
    """An English string that carries its Chinese."""

    zh: str

    def __new__(cls, en: str, zh: str) -> Self:
        words = super().__new__(cls, en)
        words.zh = zh
        return words

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.zh

    def fill(self, **fields: object) -> "Words":
        """`str.format` in both languages; a field that is itself `Words` follows the language."""
        chinese = {k: v.zh if isinstance(v, Words) else v for k, v in fields.items()}
        return Words(self.format(**fields), self.zh.format(**chinese))


def say(text: str, lang: Language) -> str:
    """The text in that language; a plain string is the same in both."""
    return text.zh if lang == "zh" and isinstance(text, Words) else str(text)


def joined(texts: Iterable[str], en: str = ", ", zh: str = "，") -> Words:
    """The texts in a row, with each language's own separator."""
    parts = list(texts)
    return Words(en.join(parts), zh.join(say(part, "zh") for part in parts))
