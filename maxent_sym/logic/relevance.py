"""Which facts bear on a claim, and which sorts and unknowns a relation speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Choice,
    Derivative,
    Exp,
    Fact,
    Log,
    Member,
    Product,
    Relation,
    Size,
    Sort,
    Sum,
    Symbol,
    Term,
    points_of,
)


@dataclass(frozen=True)
class Vocabulary:
    sorts: tuple[Sort, ...]
    members: frozenset[Member]
    unknowns: frozenset[Symbol | Sort | str]  # symbols, sorts whose size is used, and choices
    is_algebraic: bool


@lru_cache(maxsize=1024)
def vocabulary(term: Term) -> Vocabulary:
    parts = list(subterms(term))
    points = [point for part in parts for point in points_of(part)]
    measured = [part.sort for part in parts if isinstance(part, Size)]
    summed = [part.index.sort for part in parts if isinstance(part, Sum | Product)]
    choices = [point.template for point in points if isinstance(point, Choice)]
    return Vocabulary(
        sorts=tuple(dict.fromkeys([*summed, *(point.sort for point in points), *measured])),
        members=frozenset(point for point in points if isinstance(point, Member)),
        unknowns=frozenset({*term.symbols, *measured, *choices}),
        is_algebraic=not any(isinstance(part, Exp | Log | Derivative) for part in parts),
    )


def is_plain(fact: Fact) -> bool:
    """A sign, a normalisation or a marginal."""
    term = fact.relation.difference
    return vocabulary(term).is_algebraic and len(term.symbols) <= 2


def connected(claim: Relation | Term, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts that share an unknown with the claim, or with another such fact, in their order."""
    words = {fact: vocabulary(fact.relation.difference) for fact in facts}
    own = vocabulary(claim.difference if isinstance(claim, Relation) else claim)
    reached: set[Symbol | Sort | str] = {*own.unknowns, *own.sorts}
    found: set[Fact] = set()
    while new := [
        fact
        for fact, said in words.items()
        if fact not in found and not reached.isdisjoint(said.unknowns or said.sorts)
    ]:
        found.update(new)
        reached.update(item for fact in new for item in (*words[fact].unknowns, *words[fact].sorts))
    return tuple(fact for fact in words if fact in found)
