"""One link of a chain, with all that bears on how it is to be taken."""

from dataclasses import dataclass
from functools import cached_property

from maxent_sym.checking.claims import Claim
from maxent_sym.checking.context import Context
from maxent_sym.logic.terms import Term
from maxent_sym.reading import syntax as s
from maxent_sym.reading.cues import Cue, cue_of
from maxent_sym.reading.glossary import root_of
from maxent_sym.reading.statements import Statement


@dataclass(frozen=True)
class Matter:
    context: Context
    statement: Statement
    at: int
    claim: Claim

    @property
    def line(self) -> int:
        return self.statement.links[self.at].place.line

    @property
    def is_first(self) -> bool:
        return self.at == 0

    @cached_property
    def cue(self) -> Cue:
        return cue_of(self.statement)

    @cached_property
    def left(self) -> s.Node | None:
        return self.context.vocabulary.try_parse(self.claim.left)

    @cached_property
    def right(self) -> s.Node | None:
        return self.context.vocabulary.try_parse(self.claim.right)

    @cached_property
    def head(self) -> s.Node | None:
        """The chain's first side."""
        return self.context.vocabulary.try_parse(self.statement.sides[0].text)

    @cached_property
    def head_term(self) -> Term | None:
        return self.context.reader.try_term(self.statement.sides[0].text)

    @cached_property
    def differentiates(self) -> bool:
        """Whether the chain works out a derivative."""
        head = self.head and s.bare(self.head)
        if isinstance(head, s.Terms) and len(head.terms) == 1:
            head = head.terms[0].body
        if isinstance(head, s.Name):
            return bool(head.primes and head.args and self.head_term) and not self.is_unknown(head)
        return isinstance(head, s.Differentiated)

    @property
    def objective(self) -> str:
        """What the chain's head is about: the `L` of ∂L/∂p."""
        return next((root_of(name.base) for name in (self.head.names() if self.head else ())), "")

    def is_unknown(self, name: s.Name) -> bool:
        return name.base not in self.context.glossary.definitions and name.base != r"\sigma"
