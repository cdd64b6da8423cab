"""From the letters in subscripts and arguments to points of their sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from maxent_sym.logic.terms import Choice, Index, Member, Point, Sort
from maxent_sym.reading.meaning.glossary import Definition, Glossary
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.twists import Reading
from maxent_sym.reading.survey.alphabet import Spot, Use, stem
from maxent_sym.reading.survey.ranges import MAX_LISTED
from maxent_sym.reading.survey.vocabulary import Vocabulary

AXIS = r"\bullet"  # the letter of a vector's unwritten component


@dataclass(frozen=True)
class Scope:
    free: dict[str, Index] = field(default_factory=dict)  # filled as the statement is read
    bound: Mapping[str, Point] = field(default_factory=dict)
    implicit: Mapping[Sort, Point] = field(default_factory=dict)  # for indices left unwritten
    random: frozenset[str] = frozenset()  # capitals that an expectation runs over
    frozen: frozenset[str] = frozenset()  # families held as unknowns despite their definitions
    general: frozenset[str] = frozenset()  # distributions that cannot be short for the model
    numeric: frozenset[str] = frozenset()
    expanding: frozenset[Definition] = frozenset()

    def binding(self, letters: Mapping[str, Point]) -> "Scope":
        return replace(self, bound={**self.bound, **letters})


@dataclass
class Points:
    vocabulary: Vocabulary
    glossary: Glossary
    section: int
    reading: Reading = field(default_factory=Reading)

    def use(self, name: s.Name, scope: Scope) -> Use:
        """`p_1` is an entry of `p_i` if there is such an array, and `λ_0` a name of its own."""
        alphabet = self.vocabulary.alphabet
        use = alphabet.use(name, literals=True, random=scope.random, numeric=scope.numeric)
        literals = [at for at, spot in enumerate(use.spots) if spot.letter is None]
        if all(self.member(use, at) for at in literals):
            return use
        return alphabet.use(name, random=scope.random, numeric=scope.numeric)

    def is_probability(self, base: str) -> bool:
        return self.vocabulary.alphabet.is_probability(base)

    def member(self, use: Use, at: int) -> Member | None:
        examples = self.vocabulary.examples.get(use.family, [])
        scripted = at < use.script_count
        for example in examples:
            alike = scripted and example.script_count == use.script_count
            if alike or example.template == use.template:
                return self.element(self.sort_at(example, at), use.spots[at].node.text)
        return None

    def element(self, sort: Sort, text: str) -> Member | None:
        ranges = self.vocabulary.ranges
        if sort in ranges.members:
            members = ranges.members[sort]
            return Member(sort, members.index(text) + 1, text) if text in members else None
        if not text.isdecimal() or len(text) > 2:
            return None
        position = int(text) + 1 - ranges.first.get(sort, 1)
        return Member(sort, position, text) if 1 <= position <= MAX_LISTED else None

    def sort_at(self, use: Use, at: int) -> Sort:
        spot, ranges = use.spots[at], self.vocabulary.ranges
        stated = ranges.of_slot(use.slot(at), self.section) if spot.scripted else None
        return stated or ranges.of_letter((spot.scripted and spot.letter) or spot.kind)

    def sort_in(self, letter: str, body: s.Node, scope: Scope) -> Sort:
        """The set of a letter with no stated range: that of the first place it fills."""
        for name in body.names():
            use = self.use(name, scope)
            for at, spot in enumerate(use.spots):
                if spot.letter == letter:
                    return self.sort_at(use, at)
        return self.vocabulary.ranges.of_letter(letter)

    def points(self, use: Use, scope: Scope) -> tuple[Point, ...]:
        return tuple(
            self.member(use, at) or self.point(spot, self.sort_at(use, at), scope)
            if spot.letter is None
            else self.point(spot, self.sort_at(use, at), scope)
            for at, spot in enumerate(use.spots)
        )

    def point(self, spot: Spot, sort: Sort, scope: Scope) -> Point:
        letter = spot.letter or spot.node.text
        if spot.sample is None or letter in scope.bound:
            return self.lettered(letter, sort, scope)
        ranges, inner = self.vocabulary.ranges, spot.sample.text
        sample = self.lettered(inner, ranges.of_letter(inner), scope)
        return Choice(f"{spot.kind}_{{#1}}", ranges.of_letter(spot.kind), (sample,))

    def lettered(self, letter: str, sort: Sort, scope: Scope) -> Point:
        if letter in scope.bound:
            return scope.bound[letter]
        return scope.free.setdefault(letter, self.glossary.index(letter, sort))

    def axis(self, sort: Sort, scope: Scope) -> Point:
        return scope.implicit.get(sort) or self.glossary.index(AXIS, sort)

    def compared(self, left: s.Node, right: s.Node, scope: Scope) -> tuple[Point, Point] | None:
        """Two points of one set, as in δ_ij or [y_n = k]."""
        pair = s.Name(left.tokens + right.tokens, r"\delta", (left, right))
        use = self.vocabulary.alphabet.use(pair, literals=True, random=scope.random)
        labels = [self.label(item.node, scope) for item in use.items]
        spots = [item.spots[0] if item.is_point else None for item in use.items]
        known = [scope.bound.get(n.text) or scope.free.get(n.text) for n in (left, right)]
        letters = [spot.letter for spot in spots if spot and spot.letter]
        sorts = [point.sort for point in known if point]
        sorts += [self.vocabulary.ranges.of_letter(letter) for letter in letters]
        if not sorts:
            return None
        found: list[Point] = []
        for spot, label in zip(spots, labels, strict=True):
            point: Point | None = None
            if spot and spot.letter is None:
                point = self.element(sorts[0], spot.node.text)
            elif spot:
                point = self.point(spot, sorts[0], scope)
            elif label:
                point = Choice(label[0], sorts[0], label[1])
            found += [point] if point and point.sort == sorts[0] else []
        return (found[0], found[1]) if len(found) == 2 else None

    def label(self, node: s.Node, scope: Scope) -> tuple[str, tuple[Point, ...]] | None:
        """A class label such as `y` or `y_n` that is compared with an index."""
        if not isinstance(node, s.Name) or node.args or stem(node.base) not in ("y", "c", "t", "z"):
            return None
        use = self.use(node, scope)
        return use.template, self.points(use, scope)
