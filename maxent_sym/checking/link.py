"""One relation sign of a document, with the sides that it joins."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.spellings import SIGN_LATEX
from maxent_sym.reading.notation.tokens import tokenize
from maxent_sym.reading.scope.scope import Kind, Names, Premise, Scope, Standing
from maxent_sym.reading.script.descriptions import Description, describe
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.reading.script.statements import Statement

EQUALS = ("=", "≔", "≕", "≡")
_LATEX = SIGN_LATEX | {"≈": r"\approx", "∝": r"\propto", "≡": r"\equiv", "≔": ":=", "≕": "=:"}


@dataclass(frozen=True)
class Claim:
    """A relation in its author's own text."""

    left: str
    sign: str
    right: str

    def __str__(self) -> str:
        return f"{self.left} {_LATEX.get(self.sign, self.sign)} {self.right}"


def parsed(text: str, names: Names) -> s.Node:
    """The side's syntax; an `Unread` if it has none."""
    try:
        return names.parse(text)
    except s.Unreadable as error:
        return s.Unread(tokenize(text), error.reason)


@dataclass(frozen=True)
class Chain:
    """A statement with its sides parsed, and the phrase that governs it."""

    statement: Statement
    nodes: tuple[s.Node, ...]
    cue: Cue

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(Link(self, at) for at in range(len(self.statement.signs)))

    @property
    def head(self) -> s.Node:
        return s.bare(self.nodes[0])

    @property
    def differentiates(self) -> bool:
        head = self.head
        return isinstance(head, s.Differentiated) or (
            isinstance(head, s.Name) and bool(head.primes and head.args)
        )

    @property
    def description(self) -> Description:
        """What the prose calls its first side. In "`b > 0` is a distribution" that is still `b`."""
        is_bound = len(self.links) == 1 and self.links[0].sign in ">≥" and self.nodes[1].text == "0"
        return describe(self.statement.setting, is_mention=is_bound or not self.links)

    @property
    def sentence(self) -> str:
        return self.statement.setting.before + " " + self.statement.setting.after


@dataclass(frozen=True)
class Link:
    chain: Chain
    at: int

    @property
    def sign(self) -> str:
        return self.chain.statement.signs[self.at].symbol

    @property
    def left(self) -> s.Node:
        return s.bare(self.chain.nodes[self.at])

    @property
    def right(self) -> s.Node:
        return s.bare(self.chain.nodes[self.at + 1])

    @property
    def claim(self) -> Claim:
        sides = self.chain.statement.sides
        return Claim(sides[self.at].text, self.sign, sides[self.at + 1].text)

    @property
    def cue(self) -> Cue:
        return self.chain.cue

    @property
    def is_first(self) -> bool:
        return self.at == 0

    @property
    def is_last(self) -> bool:
        return self.at == len(self.chain.nodes) - 2

    @property
    def is_read(self) -> bool:
        return not any(isinstance(side, s.Unread) for side in (self.left, self.right))

    @property
    def line(self) -> int:
        return self.chain.statement.signs[self.at].place.line

    def premise(
        self,
        scope: Scope,
        kind: Kind,
        standing: Standing = Standing.STATED,
        subject: s.Name | None = None,
    ) -> Premise:
        """This relation, for later steps to use."""
        return Premise(
            self.left,
            self.sign,
            self.right,
            str(self.claim),
            kind,
            standing,
            scope.section,
            scope.sentence,
            self.line,
            subject,
        )
