"""The sentence that each formula stands in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

FORMULA = "§"  # stands for a statement in the prose around another
WORD = re.compile(r"[^\W\d_]")

_ABBREVIATIONS = re.compile(r"(?i)\b(i\.e|e\.g|eqs?|eqn|w\.r\.t|cf|resp|vs)\.")
_SUBJECT_TO = re.compile(r"(?i)\bs\.\s?t\b\.?")
_END = re.compile(r"(?:(?<=[.!?])(?:\s+|$)|(?<=[。！？])\s*|\s*\n\s*\n\s*| {2}\n)")
_GOES_ON = re.compile(r"[\s,，]*(?:[a-z(（]|其中|这里|式中|此处|时)")
_REACH = 600  # characters of prose on each side that can bear on a statement


@dataclass(frozen=True)
class Setting:
    """The prose around a statement. Other statements in it are written as `FORMULA`."""

    sentence: int = 0  # counted through the document
    before: str = ""  # its sentence up to it
    after: str = ""  # the rest of its sentence
    following: str = ""  # the next sentence
    lead: str = ""  # all the prose since the last relation

    @property
    def follows_relation(self) -> bool:
        """Whether its sentence has a relation before it."""
        return len(self.before) > len(self.lead)

    @property
    def introduction(self) -> str:
        """What its sentence says between the last relation and this statement."""
        return min(self.before, self.lead, key=len)


def settings(gaps: Sequence[str], kinds: Sequence[tuple[bool, bool]]) -> Iterator[Setting]:
    """`gaps` is the prose around the statements; `kinds` says of each if it is displayed, and
    if it is a relation.
    """
    gaps = [_SUBJECT_TO.sub("subject to", gap.replace(FORMULA, " ")) for gap in gaps]
    gaps = [_ABBREVIATIONS.sub(r"\1", gap) for gap in gaps]
    sentences = [""]
    marks: list[tuple[int, int]] = []  # each statement's sentence, and its place in it
    for at, gap in enumerate(gaps):
        follows_display = at > 0 and kinds[at - 1][0]
        stands_alone = at < len(kinds) and (kinds[at][0] or _ends_paragraph(gaps[at + 1]))
        first, *rest = _cut(gap, follows_display=follows_display, leads_in=stands_alone)
        sentences[-1] += first
        sentences += rest
        marks.append((len(sentences) - 1, len(sentences[-1])))
        sentences[-1] += FORMULA * (at < len(kinds))
    lead = ""
    for gap, (number, mark), (_, is_relation) in zip(gaps, marks, kinds, strict=False):
        lead = (lead + gap)[-_REACH:]
        sentence, following = sentences[number], "".join(sentences[number + 1 : number + 2])
        before, after = sentence[max(mark - _REACH, 0) : mark], sentence[mark + 1 : mark + _REACH]
        yield Setting(number, before, after, following[:_REACH], lead)
        lead = "" if is_relation else lead + FORMULA


def _ends_paragraph(gap: str) -> bool:
    return bool(re.match(r"[ .。,，]*(\n|$)", gap)) and gap != ""


def _cut(gap: str, *, follows_display: bool, leads_in: bool) -> list[str]:
    """The gap's share of each sentence. A form feed marks a heading's edge, which ends one."""
    first, *rest = _END.split(gap)
    if follows_display and WORD.search(gap) and "\f" not in gap:
        if not WORD.search(first) and "." not in first and rest and _GOES_ON.match(rest[0]):
            first = f"{first} {rest.pop(0)}"
        elif WORD.search(first) and "\n" in first[:2] and not _GOES_ON.match(first):
            first, rest = "", [first, *rest]
    parts = [first, *(part for part in rest[:-1] if WORD.search(part)), *rest[-1:]]
    # A formula that stands alone belongs to the sentence that leads into it.
    ended = first.rstrip().endswith((".", "。")) and len(parts) == 2 and not WORD.search(first)
    if leads_in and len(parts) > 1 and not WORD.search(parts[-1]) and not ended:
        if "\f" not in gap[gap.rfind(parts[-2].strip()) :] or WORD.search(parts[-2]):
            parts[-2:] = [parts[-2] + " "]
    return parts
