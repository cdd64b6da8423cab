"""Finding one product inside another, under sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice
from typing import TypeVar

from maxent_sym.logic.binding import (
    Powers,
    Renaming,
    bound,
    components,
    flattened,
    matches,
    renamed_powers,
    split,
)
from maxent_sym.logic.factoring import Factored
from maxent_sym.logic.forms import (
    Monomial,
    Place,
    Polynomial,
    Total,
    Variable,
    free_in,
    merged,
)
from maxent_sym.logic.lemmas import Lemma, Multiple
from maxent_sym.logic.theory import Premise

Item = TypeVar("Item")
MOST_SUBSETS = 32


@dataclass(frozen=True)
class Summand:
    """A monomial with all its sums pulled to the front."""

    over: list[Variable]
    powers: Powers

    @staticmethod
    def of(powers: Powers, taken: Sequence[Place] = ()) -> "Summand":
        return Summand(*flattened([], powers, powers, taken))


def subsets(items: Sequence[Item], smallest: int = 1) -> Iterator[tuple[Item, ...]]:
    sizes = range(smallest, len(items) + 1)
    return islice(chain.from_iterable(combinations(items, k) for k in sizes), MOST_SUBSETS)


def embeddings(small: Powers, big: Powers, to: Renaming | None = None) -> Iterator[Renaming]:
    """The renamings under which each power in `small` is part of one in `big`."""
    if not small:
        yield to or {}
        return
    (pattern, k), *rest = small.items()
    for atom, n in big.items():
        if n >= k > 0 or n <= k < 0:
            for extended in matches(pattern, atom, to):
                yield from embeddings(dict(rest), merged(big, {atom: -k}), extended)


def divisions(summand: Summand, divisor: Monomial) -> Iterator[tuple[Summand, Renaming]]:
    """What is left of the summand when an instance of the divisor, sums and all, is taken out."""
    pattern = Summand.of(divisor.powers)
    for to in embeddings(pattern.powers, summand.powers):
        rest = merged(summand.powers, renamed_powers(pattern.powers, to), -1)
        gone = {to.get(variable) for variable in pattern.over}
        at = {variable: place for variable, place in to.items() if variable not in pattern.over}
        intact = len(gone) == len(pattern.over) and gone <= set(summand.over)
        if intact and gone.isdisjoint(free_in([*rest, *at.values()])):
            yield Summand([v for v in summand.over if v not in gone], rest), at


def multiples(goal: Polynomial, premises: Sequence[Premise]) -> Iterator[Lemma]:
    for monomial in goal:
        summand = Summand.of(monomial.powers)
        for premise in premises:
            for term in premise.value:
                if term.heads <= monomial.heads and (term or not free_in(premise.value)):
                    for rest, at in islice(divisions(summand, term), 4):
                        for everywhere in _completed(at, premise, [*rest.over, *free_in(goal)]):
                            yield Multiple(rest.over, Factored(1, rest.powers), premise, everywhere)


def _completed(at: Renaming, premise: Premise, places: list[Variable]) -> Iterator[Renaming]:
    missing = sorted(v for v in free_in(premise.value) if not v.rigid and v not in at)
    if not missing:
        yield at
        return
    for place in sorted(places):
        if place.sort == missing[0].sort:
            yield from _completed({**at, missing[0]: place}, premise, places)


def alignments(wanted: Sequence[Variable], offered: Sequence[Variable]) -> Iterator[Renaming]:
    """The ways to rename some of the offered variables into all the wanted ones."""
    if not wanted:
        yield {}
        return
    for variable in offered:
        if variable.sort == wanted[0].sort:
            for rest in alignments(wanted[1:], [v for v in offered if v != variable]):
                yield {variable: wanted[0], **rest}


def gathered(summand: Summand, kept: Sequence[Variable]) -> Powers:
    """The summand with every other variable summed out, so that equal sums show as a power."""
    others = [variable for variable in summand.over if variable not in kept]
    inner, powers = split(summand.powers, others)
    for group in components(others, inner):
        powers = merged(powers, {bound(Total, group, split(inner, group)[0]): 1})
    return powers
