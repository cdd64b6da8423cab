"""One link of a chain, with all that bears on how it is to be taken."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.state import Context
from maxent_sym.logic.terms import Term
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.script.cues import Cue, cue_of
from maxent_sym.reading.script.statements import Statement

_TRANSCENDENTAL = re.compile(r"\\(log|ln|exp|partial|nabla)|e\^")


@dataclass(frozen=True)
class Matter:
    context: Context
    statement: Statement
    at: int
    claim: Claim
    failed_proofs: set[object] = field(default_factory=set, compare=False)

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

    @cached_property
    def is_algebraic(self) -> bool:
        """Whether it is written with no log, exp or derivative, as constraints usually are."""
        return not any(
            _TRANSCENDENTAL.search(side.text) for side in (self.left, self.right) if side
        )

    @property
    def order(self) -> int:
        """How many times the chain's head is differentiated."""
        nodes = list(self.head.walk()) if self.head else []
        primes = sum(node.primes for node in nodes if isinstance(node, s.Name) and node.args)
        return primes + sum(len(n.by) or 1 for n in nodes if isinstance(n, s.Differentiated))

    @property
    def objective(self) -> str:
        """What the chain's head is about: the `L` of ∂L/∂p."""
        return next((root_of(name.base) for name in (self.head.names() if self.head else ())), "")

    def is_unknown(self, name: s.Name) -> bool:
        return name.base not in self.context.glossary.definitions and name.base != r"\sigma"
