"""What a document has put in force, and how firmly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from maxent_sym.logic.decide import screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.substitution import Rule, substitute
from maxent_sym.logic.terms import Derivative, Fact, Relation, Symbol
from maxent_sym.words import Words

_CITED = Words("${relation}$ (line {line})", "${relation}$（第 {line} 行）")
_UNSTATED = Words("${relation}$ (not stated)", "${relation}$（文中未写明）")


class Standing(IntEnum):
    """A proof reaches for the later kinds only when the earlier ones do not suffice."""

    STATED = 0  # a constraint, a side condition, or what every reader takes for granted
    DERIVED = 1  # a derivative set to zero, and what has been solved from it
    OFFERED = 2  # a case, a value, or a derivative that the prose may have set to zero
    LIKELY = 3  # what these letters usually mean: β > 0


@dataclass(frozen=True)
class Premise:
    fact: Fact
    standing: Standing
    source: str = ""  # as written, so that a repeated statement is held once
    section: int = 0
    offset: int = 0  # of its statement in the prose
    hard: bool = False  # it fixes a mean of the model, or no instance came quickly

    @property
    def symbols(self) -> frozenset[Symbol]:
        return self.fact.relation.difference.symbols

    @property
    def is_equation(self) -> bool:
        return self.fact.relation.sign == "="

    @property
    def is_implicit(self) -> bool:
        """An equation such as E_P f = E_P̃ f, which is solved for nothing."""
        algebraic = vocabulary(self.fact.relation.difference).is_algebraic
        unsolved = self.is_equation and self.fact.solves is None
        return self.hard or (unsolved and not algebraic and self.standing != Standing.OFFERED)

    def is_about(self, variables: frozenset[Symbol]) -> bool:
        """A stationarity condition holds every unknown, but is about the one that it fixes."""
        stationary = isinstance(self.fact.relation.left, Derivative) and self.fact.solves
        return not variables.isdisjoint([self.fact.solves] if stationary else self.symbols)

    def after(self, rules: dict[Symbol, Rule]) -> "Premise":
        """The same premise, once some of its unknowns have been given a definition."""
        if self.symbols.isdisjoint(rules):
            return self
        old = self.fact.relation
        new = Relation(substitute(old.left, rules), old.sign, substitute(old.right, rules))
        solves = None if self.fact.solves in rules else self.fact.solves
        return replace(self, fact=Fact(new, self.fact.label, solves))


def cited(relation: Relation, text: str, line: int, solves: Symbol | None = None) -> Fact:
    return Fact(relation, _CITED.fill(relation=text, line=line), solves)


def unstated(relation: Relation, solves: Symbol | None = None) -> Fact:
    return Fact(relation, _UNSTATED.fill(relation=latex(relation)), solves)


def has_instance(relation: Relation, facts: Sequence[Fact]) -> bool:
    """Whether the facts are quickly met with both sides defined, as a = a + 1 then fails."""
    return not screen(Relation(relation.difference, "=", relation.difference + 1), facts)
