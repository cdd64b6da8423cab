"""Taking a label that has two values, as in y·y = y or t² = 1, case by case."""

from collections.abc import Sequence

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget
from maxent_sym.logic.normal import normal_form, rigid
from maxent_sym.logic.relevance import is_plain
from maxent_sym.logic.renaming import with_parts
from maxent_sym.logic.substitution import Rule, substitute, subterms
from maxent_sym.logic.terms import Derivative, Entry, Fact, Product, Relation, Sum, Term, as_term


def by_labels(
    claim: Relation, facts: Sequence[Fact], budget: Budget
) -> tuple[Relation, Fact] | None:
    """The claim with one label interpolated between its values, and the fact that allows it."""
    moving = {part.by.symbol for part in subterms(claim.difference) if isinstance(part, Derivative)}
    for fact in filter(is_plain, facts):
        term = fact.relation.difference
        label = _only_entry(term, term) if fact.relation.sign == "=" else None
        if label and label.symbol in claim.difference.symbols - moving and _is_general(label):
            for low in (0, -1):
                excess = term - (label - low) * (label - 1)
                if not normal_form(excess, Algebra(budget), rigid(excess)):
                    left, right = (_mixed(side, label, low) for side in (claim.left, claim.right))
                    return Relation(left, claim.sign, right), fact
    return None


def _is_general(entry: Entry) -> bool:
    return set(entry.points) == entry.free and len(entry.points) == len(entry.free)


def _only_entry(term: Term, like: Term) -> Entry | None:
    """The one entry in the term of the symbols in `like`, unless the term binds an index of it."""
    parts = list(subterms(term))
    entries = {part for part in parts if isinstance(part, Entry) and part.symbol in like.symbols}
    bound = {part.index for part in parts if isinstance(part, Sum | Product)}
    return (
        entries.pop()
        if len(entries) == 1 and all(bound.isdisjoint(e.free) for e in entries)
        else None
    )


def _mixed(term: Term, label: Entry, low: int) -> Term:
    """y ∈ {a, 1}  ⊢  g(y) = (g(a) (1 - y) + g(1) (y - a)) / (1 - a)"""
    if label.symbol not in term.symbols:
        return term
    if (y := _only_entry(term, label)) is None:
        return with_parts(term, [_mixed(part, label, low) for part in term.parts])
    indices = tuple(label.free)
    at_low, at_one = (substitute(term, {y.symbol: Rule(indices, as_term(v))}) for v in (low, 1))
    return (at_low * (1 - y) + at_one * (y - low)) / (1 - low)
