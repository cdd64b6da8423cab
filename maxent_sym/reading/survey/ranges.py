"""The set that each index of a document runs over."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from maxent_sym.logic.terms import Sort
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.survey.alphabet import Alphabet, Use, stem
from maxent_sym.words import Words

MAX_LISTED = 64
Slot = tuple[str, int]

_PARTIAL = Words("only sums over a whole range are checked", "只检查取遍整个范围的求和")


@dataclass
class Ranges:
    members: dict[Sort, tuple[str, ...]] = field(default_factory=dict)  # as they are written
    first: dict[Sort, int] = field(default_factory=dict)  # of a range of whole numbers
    letters: dict[str, Sort] = field(default_factory=dict)
    slots: dict[Slot, Sort] = field(default_factory=dict)
    votes: dict[tuple[Slot, int | None], Counter[Sort]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def between(self, low: str, high: str) -> Sort:
        if not low.isdecimal() or len(low) > 6:
            raise s.Unreadable(_PARTIAL)
        if high.isdecimal() and len(high) < 7 and 0 <= int(high) - int(low) < MAX_LISTED:
            sort = self.listing([str(value) for value in range(int(low), int(high) + 1)])
        elif high.isdecimal():
            if len(high) > 9 or int(high) < int(low):
                raise s.Unreadable(_PARTIAL)
            size = int(high) - int(low) + 1
            sort = Sort(str(size) if low == "1" else f"|{low}..{high}|", size)
        elif low in ("0", "1"):
            sort = Sort(_set_name(high) if low == "1" else f"{high}+1".removesuffix("-1+1"))
            sort = sort if self.first.get(sort, int(low)) == int(low) else Sort(f"({sort.name})")
        else:
            raise s.Unreadable(_PARTIAL)
        self.first[sort] = int(low)
        return sort

    def listing(self, members: Sequence[str]) -> Sort:
        counted = list(members) == [str(n + 1) for n in range(len(members))]
        sort = Sort(str(len(members)) if counted else rf"|\{{{','.join(members)}\}}|", len(members))
        self.members[sort] = tuple(members)
        return sort

    def within(self, text: str) -> Sort:
        if listed := re.fullmatch(r"\\\{(.*)\\\}", text):
            members = [member.strip() for member in listed[1].split(",")]
            if "…" in listed[1]:
                return self.between(members[0], members[-1].replace("…", ""))
            return self.listing(members)
        if counted := re.fullmatch(r"\[(\w+)\]", text):
            return self.between("1", counted[1])
        return Sort(_set_name(f"|{text}|"))

    def stated(self, binder: s.Binder) -> Sort | None:
        if binder.high:
            return self.between(binder.low.text if binder.low else "1", binder.high.text)
        return self.within(binder.within) if binder.within else None

    def of_letter(self, letter: str) -> Sort:
        kind = stem(letter)
        return self.letters.get(kind) or Sort(f"|{kind.upper() if len(kind) == 1 else kind}|")

    def of_slot(self, slot: Slot, section: int) -> Sort | None:
        """Its section's usual range, since a new section may give a letter a new one."""
        votes = self.votes.get((slot, section)) or self.votes.get((slot, None))
        if not votes:
            return self.slots.get(slot)
        return max(votes, key=lambda sort: (sort.size or 0, votes[sort]))

    def sized(self) -> dict[Sort, Sort]:
        """The general ranges that a worked example later fixes: p_i for n values, then for 6."""
        shared = (votes for (_, section), votes in self.votes.items() if section is None)
        return {
            general: max(votes, key=lambda sort: sort.size or 0)
            for votes in shared
            if any(sort.size for sort in votes)
            for general in votes
            if general.size is None
        }


def _set_name(text: str) -> str:
    return re.sub(r"\\mathcal\{(\w)\}", r"\1", text)


class _Classes:
    """Letters and slots that run over one set. Two stated ranges, or x and y, never merge."""

    def __init__(self) -> None:
        self.parent: dict[Hashable, Hashable] = {}
        self.sort: dict[Hashable, Sort] = {}
        self.apart: set[tuple[str, str]] = set()

    def find(self, node: Hashable) -> Hashable:
        while (parent := self.parent.setdefault(node, node)) != node:
            self.parent[node] = node = self.parent[parent]
        return node

    def merge(self, one: Hashable, other: Hashable) -> None:
        a, b = self.find(one), self.find(other)
        if a == b or (a in self.sort and b in self.sort):
            return
        if any({self.find(x), self.find(y)} == {a, b} for x, y in self.apart):
            return
        self.parent[b] = a
        if b in self.sort:
            self.sort[a] = self.sort[b]

    def give(self, node: Hashable, sort: Sort) -> None:
        self.sort[sort] = self.sort.get(sort, sort)
        self.merge(sort, node)


def survey_ranges(
    ranges: Ranges,
    sides: Sequence[tuple[s.Node, int]],
    alphabet: Alphabet,
    declared: Mapping[str, Sort],
) -> None:
    """Stated ranges come first; a letter without one takes that of the places it fills."""
    classes = _Classes()
    stated: dict[str, Counter[Sort]] = defaultdict(Counter)
    found = [
        (use, bound, section)
        for node, section in sides
        for use, bound in _uses(node, {}, alphabet, ranges, stated)
    ]
    for use, _, _ in found:
        kinds = [spot.kind for item in use.args if item.is_point for spot in item.spots]
        classes.apart |= {(a, b) for a in kinds for b in kinds if a < b}
    pairs: list[tuple[Hashable, Hashable]] = []
    for use, bound, section in found:
        for at, spot in enumerate(use.spots):
            if spot.letter is None:
                continue
            sort = bound.get(spot.letter)
            slot: Hashable = use.slot(at) if spot.scripted else spot.kind
            if sort and spot.scripted:
                ranges.votes[use.slot(at), None][sort] += 1
                ranges.votes[use.slot(at), section][sort] += 1
            if sort and (spot.scripted or stem(spot.letter) != spot.kind):
                classes.give(slot, ranges.of_slot(use.slot(at), -1) or sort)
            elif sort:
                classes.give(spot.kind, sort)
            else:
                pairs.append((slot, spot.kind if spot.sample else stem(spot.letter)))
            if not spot.scripted:
                pairs.append((use.slot(at), spot.kind))
    for letter, sort in declared.items():
        classes.give(letter, sort)
    pairs += [pair for node, _ in sides for pair in _compared(node)]
    for pair in pairs:
        classes.merge(*pair)
    for letter, votes in stated.items():
        classes.give(letter, votes.most_common(1)[0][0])
    for node in sorted(classes.parent, key=lambda node: not isinstance(node, str)):
        root = classes.find(node)
        if isinstance(node, str):
            ranges.letters[node] = classes.sort.setdefault(root, ranges.of_letter(node))
        elif isinstance(node, tuple) and root in classes.sort:
            ranges.slots[node] = classes.sort[root]
    ranges.letters |= declared


def _uses(
    node: s.Node,
    bound: dict[str, Sort | None],
    alphabet: Alphabet,
    ranges: Ranges,
    stated: dict[str, Counter[Sort]],
) -> Iterator[tuple[Use, dict[str, Sort | None]]]:
    """Every name, with the stated ranges of the sums around it."""
    if isinstance(node, s.Iterated):
        bound = dict(bound)
        for binder in node.binders:
            try:
                sort = bound[binder.letter] = ranges.stated(binder)
            except s.Unreadable:
                continue
            stated[stem(binder.letter)].update([sort] if sort else [])
            if not stated[stem(binder.letter)]:
                del stated[stem(binder.letter)]
    if isinstance(node, s.Name):
        yield alphabet.use(node), bound
    for child in node.children:
        yield from _uses(child, bound, alphabet, ranges, stated)


def _compared(root: s.Node) -> Iterator[tuple[str, str]]:
    """Letters that must run over one set because they are compared: δ_ij, i = j, j ≠ i."""
    for node in root.walk():
        pair: Sequence[s.Node | str] = ()
        if isinstance(node, s.Name) and node.base == r"\delta":
            pair = node.sub or node.args
        elif isinstance(node, s.Comparison) and node.sign in "=≠":
            pair = (node.left, node.right)
        elif isinstance(node, s.Binder) and node.excluded:
            pair = (node.letter, node.excluded)
        letters = [stem(each if isinstance(each, str) else each.text) for each in pair]
        if len(letters) == 2 and all(re.fullmatch("[a-z]", letter) for letter in letters):
            yield letters[0], letters[1]
