"""Small instances that satisfy some facts, drawn the same way in every run."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from maxent_sym.logic.arithmetic import NOUGHT, UNITY, Dual, Value, exact, is_negligible, sign
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.evaluation import At, Evaluator, Positions
from maxent_sym.logic.normal import in_order
from maxent_sym.logic.recipe import Block, Formula, Recipe
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import ALLOWED, Choice, Index, Relation, Sort, Symbol

Cell = tuple[Symbol, Positions]
Sizes = tuple[tuple[Sort, int], ...]
Row = Mapping[Hashable, Value]
STEPS = 60_000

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


def holds(relation: Relation, evaluator: Evaluator, fixed: At | None = None) -> bool:
    """At every value of the indices that are not fixed. A tight ball around 0 counts as 0."""
    term, fixed = relation.difference, fixed or {}
    for at in evaluator.assignments([index for index in term.free if index not in fixed]):
        try:
            gap = evaluator.value(term, {**fixed, **at})
        except UndefinedError:
            return False
        if (0 if is_negligible(gap) else sign(gap)) not in ALLOWED[relation.sign]:
            return False
    return True


@lru_cache(maxsize=1024)
def _admissible(ranges: tuple[Relation, ...], pool: int) -> list[Value]:
    """The pool's numbers that meet the ranges, or failing that, numbers near their ends."""

    def meets(number: Fraction) -> bool:
        sizes = {index.sort: 1 for relation in ranges for index in relation.difference.free}
        evaluator = Evaluator(sizes, lambda *_: exact(number), lambda *_: 1, Budget(STEPS))
        return all(holds(relation, evaluator) for relation in ranges)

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

    def evaluator(self, budget: Budget) -> Evaluator:
        return Evaluator(self.sizes, self.entry, self.choice, budget)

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
        """Meet the linear constraints, then verify every fact as it was stated."""
        plans = self.recipe.plans
        with suppress(UndefinedError):
            for block in () if self.is_blind else plans[self.trial % len(plans)]:
                self._project(block, budget)
            evaluator = self.evaluator(budget)
            return all(holds(fact.relation, evaluator) for fact in self.recipe.facts)
        return False

    def _project(self, block: Block, budget: Budget) -> None:
        """The least move onto the constraints. Relative to size, so normalising is rescaling."""
        symbol = block.symbol
        evaluator = self.evaluator(budget).varying(symbol)
        rows = [
            value
            for residual in block.residuals
            for at in evaluator.assignments(in_order(residual))
            if isinstance(value := evaluator.value(residual, at), Dual)
        ]
        start = {key: self.entry(symbol, key) for row in rows for key in row.slopes}
        positive = all(value >= 0 for value in start.values())
        metric = start if positive else dict.fromkeys(start, UNITY)
        for key, step in _least_move(rows, metric, budget).items():
            self.adjusted[symbol, key] = start[key] + step
        self.computed.clear()


def _fitted(formula: Formula, positions: Positions, evaluator: Evaluator) -> At | None:
    pairs = list(zip(formula.points, positions, strict=True))
    at = {point: k for point, k in pairs if isinstance(point, Index)}
    if any(index not in at for index in formula.value.free):
        return None
    with suppress(KeyError):
        return at if all(evaluator.position(point, at) == k for point, k in pairs) else None
    return None


def _least_move(rows: Sequence[Dual], metric: Row, budget: Budget) -> Row:
    """Gram-Schmidt on the rows. One that depends on earlier ones is left for the final check."""

    def dot(left: Row, right: Row) -> Value:
        budget.spend(len(left))
        return sum((a * metric[k] * right[k] for k, a in left.items() if k in right), NOUGHT)

    def shifted(row: Row, by: Row, scale: Value) -> Row:
        return {**row, **{k: row.get(k, NOUGHT) + scale * a for k, a in by.items()}}

    basis: list[tuple[Row, Value]] = []
    move: Row = {}
    for row in rows:
        direction = row.slopes
        for earlier, norm in basis:
            if not is_negligible(overlap := dot(direction, earlier)):
                direction = shifted(direction, earlier, -overlap / norm)
        if (norm := dot(direction, direction)) > 0:
            basis.append((direction, norm))
            move = shifted(move, direction, -(row.value + dot(row.slopes, move)) / norm)
    return {key: metric[key] * step for key, step in move.items()}


@lru_cache(maxsize=512)
def sample(recipe: Recipe, sizes: Sizes, trial: int) -> Sample | None:
    """An instance of all the facts, if this trial yields one."""
    drawn = Sample(recipe, dict(sizes), trial)
    with suppress(ExhaustedError):
        return drawn if drawn.settle(Budget(STEPS)) else None
    return None
