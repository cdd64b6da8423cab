"""Looking into terms, and replacing their indices and symbols without capture."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from maxent_sym.logic.derivative import differentiate
from maxent_sym.logic.renaming import freshened, reindex, with_parts
from maxent_sym.logic.terms import Derivative, Entry, Index, Named, Product, Sum, Symbol, Term

__all__ = ["Rule", "free_indices", "reindex", "substitute", "subterms", "symbols"]


@dataclass(frozen=True)
class Rule:
    """What a symbol becomes: its entry at `indices` is `body`."""

    indices: tuple[Index, ...]
    body: Term

    def at(self, entry: Entry) -> Term:
        return reindex(self.body, dict(zip(self.indices, entry.points, strict=True)))


def free_indices(term: Term) -> frozenset[Index]:
    return term.free


def symbols(term: Term) -> frozenset[Symbol]:
    return term.symbols


def subterms(term: Term) -> Iterator[Term]:
    """The term and all below it, in reading order; a shared part comes once."""
    seen: set[int] = set()
    stack = [term]
    while stack:
        top = stack.pop()
        if id(top) not in seen:
            seen.add(id(top))
            yield top
            stack.extend(reversed(top.parts))


def substitute(term: Term, rules: Mapping[Symbol, Rule]) -> Term:
    """Replace the symbols all at once. A derivative that they would disturb is taken first."""
    loose = {index for rule in rules.values() for index in rule.body.free - set(rule.indices)}
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term.symbols.isdisjoint(rules):
            return term
        if term not in done:
            done[term] = _replaced(term, rules, loose, visit)
        return done[term]

    return visit(term)


def _replaced(
    term: Term, rules: Mapping[Symbol, Rule], loose: set[Index], visit: Callable[[Term], Term]
) -> Term:
    match term:
        case Entry(symbol):
            return rules[symbol].at(term)
        case Named(_, _, value):
            return term if visit(value) == value else visit(value)
        case Sum(index) | Product(index) if index in loose:
            return visit(freshened(term))
        case Derivative(body, by) if by.symbol in rules or any(
            by.symbol in rules[symbol].body.symbols for symbol in body.symbols & rules.keys()
        ):
            return visit(differentiate(body, by))
    return with_parts(term, [visit(part) for part in term.parts])
