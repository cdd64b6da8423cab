"""A relation as text, and its readings as terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import cast

from maxent_sym.logic.terms import Relation, Sign, Term
from maxent_sym.reading.meaning.expressions import Meaning
from maxent_sym.reading.meaning.glossary import Glossary, root_of
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation.spellings import SIGN_LATEX
from maxent_sym.reading.notation.syntax import Name, Quotient, Terms, Unreadable
from maxent_sym.reading.notation.twists import Reading, Twist
from maxent_sym.reading.survey.vocabulary import Vocabulary
from maxent_sym.words import Words

_LATEX = SIGN_LATEX | {"≈": r"\approx", "∝": r"\propto", "≡": r"\equiv"}


@dataclass(frozen=True)
class Claim:
    left: str
    sign: str
    right: str

    def __str__(self) -> str:
        return f"{self.left} {_LATEX.get(self.sign, self.sign)} {self.right}"


@dataclass(frozen=True)
class Read:
    relation: Relation
    twists: frozenset[Twist] = frozenset()
    notes: tuple[Words, ...] = ()  # what this reading takes for granted
    open: frozenset[Twist] = field(default=frozenset(), compare=False)
    general: frozenset[str] = frozenset()  # the distributions that were not taken for the model

    @property
    def strays(self) -> int:
        return len(self.relation.left.free ^ self.relation.right.free)


@dataclass(frozen=True)
class Reader:
    """Reads text with the names defined so far."""

    vocabulary: Vocabulary
    glossary: Glossary
    section: int

    def meaning(self, twists: frozenset[Twist] = frozenset()) -> Meaning:
        return Meaning(self.vocabulary, self.glossary, self.section, Reading(twists))

    def term(self, text: str, twists: frozenset[Twist] = frozenset()) -> Term:
        glossary = self.glossary
        key = text, twists, self.section, len(glossary.variables), len(glossary.unread)
        if key not in glossary.readings:
            glossary.readings[key] = self.meaning(twists).read(text, Scope())
        return glossary.readings[key]

    def try_term(self, text: str) -> Term | None:
        try:
            return self.term(text)
        except Unreadable:
            return None

    def read(self, claim: Claim, twists: frozenset[Twist] = frozenset()) -> Read:
        return self._read(claim, self.meaning(twists))

    def contrasted(self, claim: Claim) -> frozenset[str]:
        """A `P` that is compared with `P_w` is not short for it: that would say nothing."""
        alphabet = self.vocabulary.alphabet
        sides = [self.vocabulary.parse(text) for text in (claim.left, claim.right)]
        groups = [sides] if claim.sign in "<>≤≥" else []
        for node in (node for side in sides for node in side.walk()):
            if isinstance(node, Quotient | Terms) or (isinstance(node, Name) and node.separators):
                groups.append(list(node.children))
        held = set()
        for group in groups:
            uses = [alphabet.use(name) for node in group for name in node.names()]
            forms = {use.family for use in uses if alphabet.is_probability(use.base)}
            held |= forms & {
                root_of(form.split("_")[0]) for form in forms if re.search("[_^]", form)
            }
        return frozenset(held)

    def _read(self, claim: Claim, meaning: Meaning) -> Read:
        scope, twists = Scope(general=self.contrasted(claim)), meaning.reading.twists
        meaning.meet_indices((claim.left, claim.right), scope)
        left, right = meaning.read(claim.left, scope), meaning.read(claim.right, scope)
        notes = (*dict.fromkeys(meaning.supplied), *(t.value for t in Twist if t in twists))
        return Read(
            Relation(left, _sign(claim), right),
            twists,
            notes,
            frozenset(meaning.reading.open),
            scope.general,
        )

    def reread(self, claim: Claim, like: Read) -> Read:
        """Read a claim that has the same left side as `like`, which need not be read again."""
        left, sign = like.relation.left, _sign(claim)
        scope = Scope({index.name: index for index in left.free}, general=like.general)
        right = self.meaning(like.twists).read(claim.right, scope)
        return replace(like, relation=Relation(left, sign, right))

    def readings(self, claim: Claim) -> Iterator[Read]:
        """The usual reading, then those with one or two twists that make a difference."""
        usual = self.meaning()
        failure: Unreadable | None = None
        try:
            yield self._read(claim, usual)
        except Unreadable as error:
            failure = error
        twists = [twist for twist in Twist if twist in usual.reading.open]
        for chosen in (*combinations(twists, 1), *combinations(twists, 2)):
            try:
                read = self.read(claim, frozenset(chosen))
            except Unreadable:
                continue
            failure = None
            yield read
        if failure:
            raise failure

    def best(self, claim: Claim) -> Read:
        """The usual reading, unless it leaves an index on one side that a wider sum would bind."""
        usual = next(self.readings(claim))
        if usual.strays and Twist.WIDE_SUM in usual.open:
            try:
                wide = self.read(claim, usual.twists | {Twist.WIDE_SUM})
            except Unreadable:
                return usual
            return wide if wide.strays < usual.strays else usual
        return usual


def _sign(claim: Claim) -> Sign:
    return cast(Sign, claim.sign if claim.sign in "≤≥<>≠" else "=")
