"""Looking for the smallest instance of the facts on which a claim fails."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice, product, takewhile
from operator import ne

from flint import ctx, fmpq

from maxent_sym.logic.arithmetic import BITS, NOUGHT, UNITY, is_negligible, sign
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.closed_forms import exact_form
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.logic.evaluation import At, Evaluator
from maxent_sym.logic.evidence import described
from maxent_sym.logic.normal import in_order
from maxent_sym.logic.recipe import recipe_for
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.sampling import POOLS, Sample, Sizes, sample
from maxent_sym.logic.terms import ALLOWED, Fact, Relation, Sort

STEPS = 60_000
WASTE_FOR_A_SIZE, WASTE_IN_ALL = 4_000, 16_000
SHRINKING_STEPS = 15_000
SPARE_TRIALS = 24
SIZES_TRIED = 5
LARGEST_SIZE = 40
MOST_SIMPLIFICATIONS = 24
PLAIN_NUMBERS = UNITY, fmpq(2), fmpq(1, 2)

Schedule = Sequence[tuple[Sizes, int]]  # the sizes and the trial of each instance


@dataclass
class Refuter:
    claim: Relation
    facts: tuple[Fact, ...]
    instances: int = 0  # on which the claim was defined and held
    largest: int = 0
    too_close: bool = False  # the sides of a strict claim could not be told apart somewhere
    exhausted: bool = False
    budget: Budget = field(default_factory=lambda: Budget(STEPS))
    found: tuple[Sample, At] | None = None
    tried: set[tuple[Sizes, int]] = field(default_factory=set)
    wasted: Counter[Sizes] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.recipe = recipe_for(self.facts)
        self.indices = in_order(self.claim.difference)
        relations = [self.claim, *(fact.relation for fact in self.facts)]
        said = [vocabulary(relation.difference) for relation in relations]
        sorts = {sort for words in said for sort in words.sorts if not sort.size}
        self.options = {
            sort: self._sizes_of(
                sort, [m.position for w in said for m in w.members if m.sort == sort]
            )
            for sort in sorted(sorts, key=lambda sort: sort.name)
        }
        self.own = [sort for sort in self.options if sort in said[0].sorts]

    def _sizes_of(self, sort: Sort, positions: list[int]) -> list[int]:
        """The smallest sizes that hold its listed members and meet the facts on it alone."""
        words = [(f.relation, vocabulary(f.relation.difference)) for f in self.facts]
        limits = [r for r, said in words if said.unknowns == {sort} and said.sorts == (sort,)]
        first = max(positions, default=1)

        def fits(size: int) -> bool:
            evaluator = Evaluator({sort: size}, lambda *_: NOUGHT, lambda *_: 1, Budget(STEPS))
            return all(evaluator.holds(limit) for limit in limits)

        sizes = filter(fits, islice(count(first), LARGEST_SIZE))
        return list(islice(sizes, SIZES_TRIED)) or [first]

    def _sizes(self, rank: int, stretched: Sort | None = None, to: int = 0) -> Sizes:
        """Each sort at the size of that rank among its own, and perhaps one at another."""
        ranks = {sort: to if sort == stretched else rank for sort in self.options}
        return tuple((s, sizes[min(ranks[s], len(sizes) - 1)]) for s, sizes in self.options.items())

    def glance(self) -> Schedule:
        return [(self._sizes(1), trial) for trial in (4, 1)]

    def quick(self) -> Schedule:
        small = [(self._sizes(0), 0), (self._sizes(1), 4), (self._sizes(1), 2), (self._sizes(1), 3)]
        return small + [(self._sizes(0, sort, 3), 1) for sort in self.own]

    def thorough(self) -> Schedule:
        stretched = [self._sizes(1, sort, rank) for rank in (2, 3, 4) for sort in self.own]
        shapes = dict.fromkeys([self._sizes(0), self._sizes(1), *stretched, self._sizes(2)])
        trials = range(max(2 * len(POOLS) + 2, 120 // len(shapes)))
        return [(sizes, trial) for trial in trials for sizes in shapes]

    def _samples(self, schedule: Schedule) -> Iterator[Sample]:
        """Sizes at which the facts keep failing, at some cost, are given up."""
        for sizes, trial in schedule:
            if self.wasted[sizes] < WASTE_FOR_A_SIZE and self.wasted.total() < WASTE_IN_ALL:
                drawn, steps = sample(self.recipe, sizes, trial)
                self.budget.spend(steps)
                self.wasted[sizes] = 0 if drawn else self.wasted[sizes] + steps
                if drawn:
                    yield drawn

    def passes_a_glance(self) -> bool:
        with suppress(ExhaustedError), ctx.workprec(BITS):
            spare = [(self._sizes(1), trial) for trial in range(5, 5 + SPARE_TRIALS)]
            spare += [(self._sizes(0, sort, 1), 4) for sort in self.own]
            for drawn in islice(self._samples([*self.glance(), *spare, (self._sizes(0), 4)]), 2):
                if self._fails_at(drawn.warm_evaluator(self.budget)) is not None:
                    return False
        return True

    def failure(self, schedule: Schedule) -> tuple[Sample, At] | None:
        """The first instance so far on which the claim certainly fails."""
        schedule = [instance for instance in dict.fromkeys(schedule) if instance not in self.tried]
        self.tried.update(schedule)
        self.found = self.found or self._first_failure(schedule)
        return self.found

    def is_plausible(self) -> bool:
        schedule = [(self._sizes(rank), trial) for trial in (2, 5, 6) for rank in (0, 1)]
        return self.failure(schedule) is None

    def _first_failure(self, schedule: Schedule) -> tuple[Sample, At] | None:
        try:
            with ctx.workprec(BITS):
                for drawn in self._samples(schedule):
                    if (at := self._fails_at(drawn.evaluator(self.budget))) is not None:
                        return drawn, at
        except ExhaustedError:
            self.exhausted = True
        return None

    def _fails_at(self, evaluator: Evaluator) -> At | None:
        allowed, held = ALLOWED[self.claim.sign], False
        for at in evaluator.assignments(self.indices):
            with suppress(UndefinedError):
                gap = evaluator.value(self.claim.difference, at)
                tied = (found := sign(gap)) is None and is_negligible(gap)
                if tied and 0 not in allowed:
                    self.too_close = True
                    found = 0 if exact_form(self.claim.difference, evaluator, at) == {} else None
                if found is not None and found not in allowed:
                    return at
                held |= found is not None or tied
        if held:
            self.instances += 1
            self.largest = max(self.largest, *evaluator.sizes.values(), 1)
        return None

    def has_witness(self, conditions: Sequence[Relation]) -> bool:
        """Whether some instance of the facts meets the conditions and gives the claim a value."""
        self.budget = Budget(STEPS)
        with suppress(ExhaustedError), ctx.workprec(BITS):
            for drawn in self._samples([(self._sizes(0), 1), *self.thorough()]):
                evaluator = drawn.evaluator(self.budget)
                for at in evaluator.assignments(self.indices):
                    with suppress(UndefinedError):
                        evaluator.value(self.claim.difference, at)
                        if all(evaluator.holds(condition, at) for condition in conditions):
                            return True
        return False

    def counterexample(self, drawn: Sample, at: At) -> Counterexample:
        """The failure, on the smallest sizes and the plainest numbers that keep it."""
        self.budget = Budget(SHRINKING_STEPS)
        drawn, at = self._first_failure(self._smaller_than(drawn)) or (drawn, at)
        with ctx.workprec(BITS):
            return described(self.claim, *self._plainest(drawn, at))

    def _smaller_than(self, drawn: Sample) -> Schedule:
        options = [[n for n in ns if n <= drawn.sizes[s]] for s, ns in self.options.items()]
        shapes = sorted(islice(product(*options), 256), key=sum)[:24]
        trials = dict.fromkeys([0, 3, 1, drawn.trial])
        return [
            (tuple(zip(self.options, shape, strict=True)), t) for shape in shapes for t in trials
        ]

    def _plainest(self, drawn: Sample, at: At) -> tuple[Sample, At]:
        self.budget = Budget(SHRINKING_STEPS)
        with suppress(ExhaustedError):
            # A cached sample also holds what other claims have drawn, which must not matter.
            self._fails_in(own := drawn.redrawn({}))
            cells = sorted(own.drawn, key=lambda cell: cell[0] not in self.claim.difference.symbols)
            for cell in cells[:MOST_SIMPLIFICATIONS]:
                for plain in takewhile(partial(ne, own.drawn[cell]), PLAIN_NUMBERS):
                    trial = own.redrawn({**own.drawn, cell: plain})
                    if own.drawn[cell] and (found := self._fails_in(trial)) is not None:
                        own, drawn, at = trial, trial, found
                        break
        return drawn, at

    def _fails_in(self, drawn: Sample) -> At | None:
        return self._fails_at(drawn.evaluator(self.budget)) if drawn.settle(self.budget) else None
