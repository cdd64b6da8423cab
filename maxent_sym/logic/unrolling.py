"""Writing out the sums and the free indices of small sorts of fixed size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import prod

from maxent_sym.logic.budget import Budget, ExhaustedError
from maxent_sym.logic.normal import in_order
from maxent_sym.logic.renaming import reindex, with_parts
from maxent_sym.logic.terms import (
    Add,
    Fact,
    Member,
    Mul,
    Product,
    Relation,
    Sort,
    Sum,
    Term,
)

LARGEST_SORT = 32
MOST_CASES = 256
STEPS = 20_000


def members(sort: Sort) -> list[Member]:
    """All the members of a sort that is small enough to write out, else none."""
    size = sort.size if sort.size and sort.size <= LARGEST_SORT else 0
    return [Member(sort, position) for position in range(1, size + 1)]


@lru_cache(maxsize=256)
def cases(relation: Relation) -> tuple[Relation, ...]:
    """Relations that together say the same."""
    listed = [index for index in in_order(relation.difference) if members(index.sort)]
    if prod(len(members(index.sort)) for index in listed) > MOST_CASES:
        raise ExhaustedError
    budget = Budget(STEPS)

    def written_out() -> Iterator[Relation]:
        for points in product(*(members(index.sort) for index in listed)):
            at = dict(zip(listed, points, strict=True))
            left, right = (reindex(side, at) for side in (relation.left, relation.right))
            yield Relation(_unrolled(left, budget), relation.sign, _unrolled(right, budget))

    return tuple(written_out())


def unrolled_facts(facts: Sequence[Fact]) -> dict[Fact, Fact]:
    """Each case of each fact, with the fact that it came from."""
    return {replace(fact, relation=case): fact for fact in facts for case in cases(fact.relation)}


def _unrolled(term: Term, budget: Budget) -> Term:
    budget.spend()
    if isinstance(term, Sum | Product) and (points := members(term.index.sort)):
        parts = tuple(_unrolled(reindex(term.body, {term.index: p}), budget) for p in points)
        return Add(parts) if isinstance(term, Sum) else Mul(parts)
    return with_parts(term, [_unrolled(part, budget) for part in term.parts])
