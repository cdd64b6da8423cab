"""How to build instances of some facts: what to draw, what to adjust, and what then follows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from maxent_sym.logic.arithmetic import exact
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.evaluation import Evaluator
from maxent_sym.logic.forms import Leaf, Polynomial, free_in
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.signs import ZERO
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Add,
    Entry,
    Fact,
    Index,
    Mul,
    Named,
    Point,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
)
from maxent_sym.logic.theory import STEPS, Solving, Theory, theory_of
from maxent_sym.logic.unrolling import members, unrolled_facts
from maxent_sym.logic.writing import Writer


@dataclass(frozen=True)
class Formula:
    """The value of a symbol's entries at those points."""

    points: tuple[Point, ...]
    value: Term


@dataclass(frozen=True)
class Block:
    """Terms that are made zero together, by moving the entries of some symbols."""

    symbols: tuple[Symbol, ...]
    residuals: tuple[Term, ...]

    @property
    def is_linear(self) -> bool:
        return len(self.symbols) == 1 and all(
            _degree(r, *self.symbols) == 1 for r in self.residuals
        )


@dataclass(frozen=True, eq=False)
class Recipe:
    facts: tuple[Fact, ...]
    ranges: Mapping[Symbol, tuple[Relation, ...]]  # the facts on each entry by itself
    formulas: Mapping[Symbol, Sequence[Formula]]
    plans: tuple[tuple[Block, ...], ...]  # other orders of adjusting, for when the first fails


@lru_cache(maxsize=128)
def recipe_for(facts: tuple[Fact, ...]) -> Recipe:
    ranges: dict[Symbol, tuple[Relation, ...]] = {}
    for fact in facts:
        if symbol := _ranged(fact.relation):
            ranges[symbol] = (*ranges.get(symbol, ()), fact.relation)
    formulas: dict[Symbol, list[Formula]] = {}
    residuals: list[Term] = []
    with suppress(ExhaustedError, UndefinedError):
        formulas, residuals = _solved(facts)
    discrete = {s for s, relations in ranges.items() if any(r.sign == "=" for r in relations)}
    plans = (tuple(_blocks(residuals, discrete, turn))[::-1] for turn in range(3))
    return Recipe(facts, ranges, formulas, tuple(dict.fromkeys(plans)))


def _ranged(relation: Relation) -> Symbol | None:
    """The symbol, if the relation is about each single entry of it and nothing else."""
    term = relation.difference
    entries = {part for part in subterms(term) if isinstance(part, Entry)}
    if len(entries) != 1 or len(vocabulary(term).unknowns) != 1:
        return None
    [entry] = entries
    plain = set(entry.points) == term.free and len(entry.points) == len(term.free)
    if not plain or any(isinstance(part, Sum | Product) for part in subterms(term)):
        return None
    # An equation is a range if it picks out plain labels, as y·y = y does. Others are solved.
    return entry.symbol if relation.sign != "=" or admits(relation, Fraction(1)) else None


def admits(relation: Relation, number: Fraction) -> bool:
    """Whether a relation on single entries holds when they are that number."""
    sizes = {index.sort: 1 for index in relation.difference.free}
    evaluator = Evaluator(sizes, lambda *_: exact(number), lambda *_: 1, Budget(STEPS))
    return evaluator.holds(relation, dict.fromkeys(relation.difference.free, 1))


def _solved(facts: tuple[Fact, ...]) -> tuple[dict[Symbol, list[Formula]], list[Term]]:
    if all(fact.relation.sign != "=" for fact in facts):
        return {}, []
    listed = [m for fact in facts for m in vocabulary(fact.relation.difference).members]
    if any(members(member.sort) for member in listed):
        facts = tuple(unrolled_facts(facts))
    # Inequalities between long expressions do not help to solve, and are verified afterwards.
    facts = tuple(
        fact
        for fact in facts
        if fact.relation.sign == "=" or vocabulary(fact.relation.difference).is_algebraic
    )
    theory = theory_of(facts, Solving.HOPEFULLY)
    formulas: dict[Symbol, list[Formula]] = {}
    for rewrite in theory.rewrites:
        if isinstance(leaf := rewrite.pattern, Leaf) and isinstance(leaf.head, Symbol):
            formulas.setdefault(leaf.head, []).append(_written(rewrite.value, theory, leaf))
    return formulas, [_written(p.value, theory).value for p in theory.premises if p.signs == ZERO]


def _written(value: Polynomial, theory: Theory, leaf: Leaf | None = None) -> Formula:
    places = leaf.points if leaf else ()
    indices = {v: Index("i", v.sort) for v in sorted(free_in([*value, *places]))}
    writer = Writer(theory.algebra(Budget(STEPS)), moduli=True)
    return Formula(tuple(writer.point(p, indices) for p in places), writer.term(value, indices))


def _blocks(residuals: list[Term], discrete: set[Symbol], turn: int) -> Iterator[Block]:
    """Last block first: its symbol occurs in no residual of the blocks that are met before it."""
    while residuals := [r for r in residuals if r.symbols - discrete]:
        found = {symbol for residual in residuals for symbol in residual.symbols} - discrete
        symbols = tuple(sorted(found, key=lambda s: (-len(s.sorts), s.template)))
        blocks = [Block((s,), tuple(r for r in residuals if s in r.symbols)) for s in symbols]
        blocks = [block for block in blocks if block.is_linear] or [Block(symbols, (*residuals,))]
        yield (block := blocks[turn % len(blocks)])
        residuals = [residual for residual in residuals if residual not in block.residuals]


def _degree(term: Term, symbol: Symbol) -> int:
    """0, 1, or more for anything that is not linear."""
    if symbol not in term.symbols:
        return 0
    if isinstance(term, Add | Sum | Named):
        return max(_degree(part, symbol) for part in term.parts)
    if isinstance(term, Mul):
        return sum(_degree(part, symbol) for part in term.parts)
    return 1 if isinstance(term, Entry) else 2
