"""What the texts in one column of a file mean: numbers, truth values or labels."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NoReturn

import numpy as np

from maxent_sym.errors import InputError
from maxent_sym.problem.delimited import Sheet, folded
from maxent_sym.problem.hints import located
from maxent_sym.problem.numbers import FAITHFUL_DIGITS, Label, as_label, read_number, simplest
from maxent_sym.problem.rows import Column
from maxent_sym.words import Words

_MISSING = re.compile(r"[+-]?(nan|inf|infinity)|na|n/a|null|<na>|\?|-+|—+|#[a-z/0]+[!?]|#n/a", re.I)
_DECIMAL = {mark: re.compile(rf"-?[0-9]{{1,15}}(\{mark}[0-9]+)?") for mark in ".,"}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{others} ']\d{{3}})+(\{mark}\d*)?")
    for mark, others in (".,", ",.")
}
_WITH_UNIT = re.compile(
    r"(?P<sign>[-−]?)(?P<before>[$€£¥￥]?) ?(?P<number>-?\d[\d.,]*)(?P<after> ?[€元℃]| [^\d\s]+|)"
)
_TOTALS = {"total", "grand total", "合计", "总计"}
_FEW_LABELS = 50

_EMPTY = Words(
    "{name} is empty; fill it in or remove the row", "{name} 是空的；请补上，或删去这一行"
)
_NO_VALUE = Words(
    "{name} is {text!r}, which marks a missing value; fill it in or remove the row",
    "{name} 是 {text!r}，表示缺失值；请补上，或删去这一行",
)
_TOTAL = Words(
    "{name} is {text!r}, so the last row seems to sum the others; remove it, or move it up if it "
    "is an observation",
    "{name} 是 {text!r}，最后一行像是其余各行的合计；请删去它；如果它确是观测，请移到前面",
)
_OPEN_QUOTE = Words(
    "{name} runs on over the next rows; is a quote left open?",
    "{name} 一直延续到了后面几行；是不是有引号没有闭合？",
)
_NOT_A_NUMBER = Words(
    "{name} is {text!r}, but it is a number in other rows; "
    "if these are labels, start each with a letter",
    "{name} 是 {text!r}，但它在其他行是数；如果这一列是标签，请让每个值都以文字开头",
)
_TWO_READINGS = Words(
    "{name} is {text!r}, which could be {point} or {comma}; write it without a thousands "
    "separator, or with a fourth decimal place",
    "{name} 是 {text!r}，既可能是 {point}，也可能是 {comma}；请去掉千位分隔符，或补上第四位小数",
)
_TWO_SPELLINGS = Words(
    "{name} is {text!r} here and {other!r} elsewhere; spell them alike or, if they are different "
    "labels, pass --match-case",
    "{name} 在这里是 {text!r}，在别处是 {other!r}；请统一写法；"
    "如果确是不同的标签，请加 --match-case",
)


@dataclass(frozen=True)
class Cells:
    """One column, and the labels that the problem itself uses for it."""

    sheet: Sheet
    name: str
    known: Collection[Label] = ()
    match_case: bool = False

    def read(self) -> Column:
        column = self.sheet.columns[self.name]
        texts = [label for label in self.known if isinstance(label, str)]
        spellings = set(map(folded, texts))
        for level in column.codes[-1:]:
            last = column.levels[level]
            if folded(last) in _TOTALS - spellings and (column.codes == level).sum() == 1:
                self._refuse(_TOTAL, last)
        for text in column.levels:
            if not text or (_MISSING.fullmatch(text) and folded(text) not in spellings):
                self._refuse(_NO_VALUE if text else _EMPTY, text)
            if self.sheet.delimiter in text and ("\n" in text or "\r" in text):
                self._refuse(_OPEN_QUOTE, text)
        if texts:
            return column.relabelled(self._among_known(self._spelt_alike(column, texts)))
        if all(text.lower() in ("true", "false") for text in column.levels):
            return column.relabelled(text.lower() == "true" for text in column.levels)
        numbers = self._numbers(column.levels)
        if None not in numbers:
            return column.relabelled(numbers)
        share = np.array([number is not None for number in numbers])[column.codes].mean()
        if share >= 0.5 or (self.known and share > 0):
            self._refuse(_NOT_A_NUMBER, column.levels[numbers.index(None)])
        return column.relabelled(self._spelt_alike(column, texts))

    def _among_known(self, labels: list[str]) -> list[Label]:
        """In a list such as [1, 2, "more"], the text "1" is the number."""
        numbers = {label: label for label in self.known if not isinstance(label, str)}
        found = (None if label in self.known else _number(label, ".") for label in labels)
        return [numbers.get(number, label) for number, label in zip(found, labels, strict=True)]  # type: ignore[arg-type]

    def _numbers(self, texts: Sequence[str]) -> list[Label | None]:
        """The column's numbers, under the decimal mark that it or else its file shows."""
        bare = _without_unit(texts)
        marks = _marks_shown(bare)
        if not marks and any("," in text or "." in text for text in bare):
            marks = _marks_shown(t for c in self.sheet.columns.values() for t in c.levels)
        if len(marks) == 1:
            return list(map(partial(_number, mark=marks.pop()), bare))
        point, comma = ([_number(text, mark) for text in bare] for mark in ".,")
        for text, first, second in zip(texts, point, comma, strict=True):
            # Where commas do not mark decimals, no one means 1250 by 1.250.
            doubtful = "," in text or self.sheet.delimiter == ";"
            if doubtful and first != second and None not in (first, second):
                self._refuse(_TWO_READINGS, text, point=first, comma=second)
        return [
            second if first is None else first for first, second in zip(point, comma, strict=True)
        ]

    def _spelt_alike(self, column: Column, known: Sequence[str]) -> list[str]:
        """Each text in the problem's spelling of it or else in the commonest."""
        if self.match_case:
            return column.levels
        wanted: dict[str, set[str]] = {}
        for label in known:
            wanted.setdefault(folded(label), set()).add(label)
        found: dict[str, list[str]] = {}
        for level in np.argsort(-np.bincount(column.codes), kind="stable"):
            found.setdefault(folded(column.levels[level]), []).append(column.levels[level])
        return [
            self._spelling(text, found[folded(text)], wanted.get(folded(text), set()), len(found))
            for text in column.levels
        ]

    def _spelling(self, text: str, found: list[str], wanted: set[str], labels: int) -> str:
        if len(wanted) > 1:  # the problem itself tells them apart
            return text
        chosen = next(iter(wanted), found[0])
        # Case carries meaning in codes (the genotypes AA, Aa and aa) and among a text's words.
        is_code = len(text) <= 2 and folded(text) not in ("no", "y", "n")
        if text != chosen and len(found) > 1 and (is_code or labels > _FEW_LABELS):
            self._refuse(_TWO_SPELLINGS, text, other=next(v for v in found if v != text))
        return chosen

    def _refuse(self, message: Words, text: str, **fields: object) -> NoReturn:
        column = self.sheet.columns[self.name]
        with located(self.sheet.place(column.first_row(column.levels.index(text)))):
            raise InputError(message.fill(name=self.name, text=text, **fields))


def _without_unit(texts: Sequence[str]) -> Sequence[str]:
    """$12 and 12 kg are numbers, if the whole column is in that unit."""
    found = [_WITH_UNIT.fullmatch(text) for text in texts[:1]]
    if not any(match and (match["before"] or match["after"]) for match in found):
        return texts
    matches = list(filter(None, map(_WITH_UNIT.fullmatch, texts)))
    alike = len(matches) == len(texts) and len({m.group("before", "after") for m in matches}) == 1
    return [m["sign"] + m["number"] for m in matches] if alike else texts


def _marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks without which some text would not be a number."""
    joined = "\n".join(texts)
    return {
        mark
        for mark, other in (".,", ",.")
        if mark in joined
        and any(
            _number(text, mark) is not None and _number(text, other) is None
            for text in joined.split("\n")
            if mark in text
        )
    }


def _number(text: str, mark: str) -> Label | None:
    """The number that the text spells, if `mark` is the decimal mark."""
    if _DECIMAL[mark].fullmatch(text):  # most cells, ten times faster
        value = float(decimal := text.replace(mark, "."))
        if len(decimal) <= FAITHFUL_DIGITS or repr(value) == decimal:
            return int(value) if value.is_integer() else value
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    scale = Fraction(1, 100) if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-+\d{mark}]", "", text)
    number = None if mark == "," and "." in text else read_number(text.replace(mark, "."))
    return None if number is None else as_label(simplest(number * scale))
