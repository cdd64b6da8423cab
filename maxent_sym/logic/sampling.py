"""Small instances that satisfy some facts, drawn the same way in every run."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from zlib import crc32

from maxent_sym.logic.arithmetic import Dual, Value, exact
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.evaluation import At, Evaluator, Positions
from maxent_sym.logic.normal import in_order
from maxent_sym.logic.recipe import Block, Formula, Recipe, admits
from maxent_sym.logic.roots import Row, enclosed_root, projected
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Choice, Index, Relation, Sort, Symbol

Cell = tuple[Symbol, Positions]
Sizes = tuple[tuple[Sort, int], ...]
STEPS = 10_000
MOST_REMEMBERED = 4_000

# Each trial draws from one pool: plain numbers first, then signs and zeros, then extremes.
POOLS = tuple(
    tuple(map(Fraction, pool.split()))
    for pool in (
        "1 2 3",
        "1/2 1/3 1/4 2/3 3/4",
        "-1 2 0 1 -2 3 1/2",
        "0 1",
        "1/2 2 3 5 1/3 7/2 4",
        "-1 -2 -1/2 -3 1/2",
        "1/10 10 1 1/100 9/10 5",
        "1",
        "-10 10 -1/10 1/10 0 4 -4",
    )
)


@lru_cache(maxsize=1024)
def _admissible(ranges: tuple[Relation, ...], pool: int) -> list[Value]:
    """The pool's numbers that meet the ranges, or failing that, numbers near their ends."""

    def meets(number: Fraction) -> bool:
        return all(admits(relation, number) for relation in ranges)

    found = list(filter(meets, POOLS[pool]))
    if len(found) < min(2, len(POOLS[pool])):
        terms = [part for relation in ranges for part in subterms(relation.difference)]
        ends = sorted({Fraction(0), *(t.rational for t in terms if t.rational is not None)})
        near = [end + step for step in (0, 1, -1, 2, -2) for end in ends]
        near += [a + (b - a) * Fraction(k, 4) for k in (2, 1, 3) for a, b in pairwise(ends)]
        found += [x for x in dict.fromkeys(near) if x not in found and meets(x)][:4]
    return [exact(number) for number in found]


@dataclass
class Sample:
    """Entries get their values when first asked for, so one sample serves any claim."""

    recipe: Recipe
    sizes: Mapping[Sort, int]
    trial: int
    drawn: dict[Cell, Value] = field(default_factory=dict)
    adjusted: dict[Cell, Value] = field(default_factory=dict)
    computed: dict[Cell, Value] = field(default_factory=dict)

    def redrawn(self, drawn: dict[Cell, Value]) -> "Sample":
        return Sample(self.recipe, self.sizes, self.trial, drawn)

    def evaluator(self, budget: Budget) -> Evaluator:
        return Evaluator(self.sizes, self.entry, self.choice, budget)

    @cached_property
    def _shared(self) -> Evaluator:
        return self.evaluator(Budget(0))

    def warm_evaluator(self, budget: Budget) -> Evaluator:
        """One that remembers earlier claims, as the candidates for a repair share most parts."""
        if len(self._shared.known) > MOST_REMEMBERED:
            del self._shared
        self._shared.budget = budget
        return self._shared

    def _random(self, name: str, positions: Positions) -> int:
        # A CRC is linear, so its bits are mixed before a few of them are used.
        code = crc32(f"{self.trial} {name} {positions} {sum(self.sizes.values())}".encode())
        return code * 0x9E3779B97F4A7C15 >> 40 & 0xFFFFFF

    def choice(self, choice: Choice, positions: Positions) -> int:
        size = choice.sort.size or self.sizes[choice.sort]
        return 1 + self._random(choice.template, positions) % size

    @property
    def is_blind(self) -> bool:
        """Some trials solve nothing, to reach solutions that solving would divide away."""
        return self.trial % 10 == 9

    def entry(self, symbol: Symbol, positions: Positions) -> Value:
        cell = symbol, positions
        if (value := self.computed.get(cell)) is None:
            if cell in self.computed:  # its formula needs the entry itself, or has failed before
                raise UndefinedError
            self.computed[cell] = None
            value = self.computed[cell] = self._entry(cell)
        return value

    def _entry(self, cell: Cell) -> Value:
        symbol, positions = cell
        for formula in () if self.is_blind else self.recipe.formulas.get(symbol, ()):
            evaluator = self.evaluator(Budget(STEPS))
            if (at := _fitted(formula, positions, evaluator)) is not None:
                return evaluator.value(formula.value, at)
        if cell not in self.drawn:
            pool = _admissible(self.recipe.ranges.get(symbol, ()), self.trial % len(POOLS))
            if not pool:
                raise UndefinedError
            self.drawn[cell] = pool[self._random(symbol.template, positions) % len(pool)]
        return self.adjusted.get(cell, self.drawn[cell])

    def settle(self, budget: Budget) -> bool:
        """Meet the constraints, then verify every fact as it was stated."""
        plans = self.recipe.plans
        with suppress(UndefinedError):
            for block in () if self.is_blind else plans[self.trial % len(plans)]:
                self._meet(block, budget)
            evaluator = self.evaluator(budget)
            return all(evaluator.holds(fact.relation) for fact in self.recipe.facts)
        return False

    def _rows(self, block: Block, budget: Budget) -> list[Dual]:
        evaluator = self.evaluator(budget).varying(*block.symbols)
        values = (
            evaluator.value(residual, at)
            for residual in block.residuals
            for at in evaluator.assignments(in_order(residual))
        )
        return [value for value in values if isinstance(value, Dual)]

    def _meet(self, block: Block, budget: Budget) -> None:
        def rows_at(point: Row) -> list[Dual]:
            self.adjusted.update(point)
            self.computed.clear()
            return self._rows(block, budget)

        rows = self._rows(block, budget)
        start = {cell: self.entry(*cell) for row in rows for cell in row.slopes}
        if block.is_linear:
            self.adjusted.update(projected(start, rows, budget))
        else:
            self.adjusted.update(enclosed_root(start, rows_at, budget))
        self.computed.clear()


def _fitted(formula: Formula, positions: Positions, evaluator: Evaluator) -> At | None:
    pairs = list(zip(formula.points, positions, strict=True))
    at = {point: k for point, k in pairs if isinstance(point, Index)}
    if any(index not in at for index in formula.value.free):
        return None
    with suppress(KeyError):
        return at if all(evaluator.position(point, at) == k for point, k in pairs) else None
    return None


@lru_cache(maxsize=1024)
def sample(recipe: Recipe, sizes: Sizes, trial: int) -> tuple[Sample | None, int]:
    """An instance of all the facts, if this trial yields one, and the steps that it took."""
    drawn, budget, settled = Sample(recipe, dict(sizes), trial), Budget(STEPS), False
    with suppress(ExhaustedError):
        settled = drawn.settle(budget)
    return drawn if settled else None, STEPS - budget.left
