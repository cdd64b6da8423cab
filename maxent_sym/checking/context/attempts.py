"""One reading with its premises, and its variants: a case, a one-hot target, a fixed size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from maxent_sym.checking.context.bearing import absent_from
from maxent_sym.checking.context.claims import Claim, Read
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise, Standing
from maxent_sym.checking.context.variants import Resizer, listed_sizes, proportional, within
from maxent_sym.logic.decide import Proof
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.substitution import Rule, substitute, subterms
from maxent_sym.logic.terms import (
    Delta,
    Entry,
    Fact,
    Index,
    Named,
    Relation,
    Sort,
    Symbol,
)
from maxent_sym.reading.script.cues import is_off_diagonal
from maxent_sym.words import Words

_CASE = Words("in the case ${case}$", "在 ${case}$ 的情形下")
_ONE_HOT = Words("${name}$ is one-hot at ${index}$", "${name}$ 是在 ${index}$ 处为 1 的独热向量")
_SIZE = Words("${name} = {size}$", "${name} = {size}$")


@dataclass(frozen=True)
class Attempt:
    """One reading, with the premises that go with it."""

    read: Read
    premises: tuple[Premise, ...]
    absent: frozenset[Symbol]  # the unknown distributions that it does not speak of

    @cached_property
    def near(self) -> list[Premise]:
        return [premise for premise in self.premises if not premise.is_about(self.absent)]

    def tiers(self) -> Iterator[tuple[Fact, ...]]:
        """The facts, by growing reach."""
        easy = [premise for premise in self.near if not premise.is_implicit]
        for standing in sorted({Standing.STATED, *(p.standing for p in easy)}):
            yield tuple(p.fact for p in easy if p.standing <= standing)
        if len(easy) < len(self.near):
            yield self.bearing
        solving = (p for p in self.premises if p.standing in (Standing.DERIVED, Standing.OFFERED))
        if any(premise.is_about(self.absent) for premise in solving):
            yield self.facts

    @property
    def explicit(self) -> tuple[Fact, ...]:
        """The facts whose instances are quick to build."""
        return tuple(premise.fact for premise in self.near if not premise.is_implicit)

    @property
    def bearing(self) -> tuple[Fact, ...]:
        return tuple(premise.fact for premise in self.near)

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(premise.fact for premise in self.premises)


@dataclass(frozen=True)
class Success:
    attempt: Attempt
    proof: Proof

    @property
    def used(self) -> list[Premise]:
        return [premise for premise in self.attempt.premises if premise.fact in self.proof.facts]

    @property
    def assumes(self) -> tuple[str, ...]:
        conditions = (f"${latex(condition)}$" for condition in self.proof.conditions)
        labels = (fact.label for fact in self.proof.facts)
        return tuple(dict.fromkeys([*self.attempt.read.notes, *labels, *conditions]))


def variants_of(
    matter: Matter, read: Read, sign: str, premises: tuple[Premise, ...]
) -> Iterator[Attempt]:
    if sign == "∝":
        if over := _drawn_index(read.relation):
            read = replace(read, relation=proportional(read.relation, over))
        else:
            return
    absent = absent_from(matter, read.relation, premises)
    if case := _case(matter, read):
        yield Attempt(case, premises, absent)
        return
    yield Attempt(read, premises, absent)
    if one_hot := _one_hot(matter, read):
        yield Attempt(one_hot, premises, absent)
    if sizes := _sizes(matter, read.relation, premises):
        resizer = matter.context.resizers.setdefault(frozenset(sizes.items()), Resizer(sizes))
        notes = (_SIZE.fill(name=old.name, size=new.size) for old, new in sizes.items())
        yield Attempt(
            replace(read, relation=resizer.relation(read.relation), notes=(*read.notes, *notes)),
            tuple(replace(premise, fact=resizer.fact(premise.fact)) for premise in premises),
            frozenset(map(resizer.symbol, absent)),
        )


def _one_hot(matter: Matter, read: Read) -> Read | None:
    """A target that is 1 at the true class, which only one side names."""
    context, relation = matter.context, read.relation
    classes = relation.left.free ^ relation.right.free
    if len(classes) != 1 or not (context.conventions and context.conventions.is_one_hot):
        return None
    (true,) = classes
    for symbol in relation.left.symbols - relation.right.symbols:
        if symbol.sorts == (true.sort,) and symbol.template.startswith(("y_", "t_")):
            other = Index("k", true.sort)
            left = substitute(relation.left, {symbol: Rule((other,), Delta(other, true))})
            note = _ONE_HOT.fill(name=symbol.template[0], index=true.name)
            return replace(read, relation=replace(relation, left=left), notes=(*read.notes, note))
    return None


def _sizes(matter: Matter, relation: Relation, premises: Sequence[Premise]) -> dict[Sort, Sort]:
    said = vocabulary(relation.difference)
    related = [p.fact.relation for p in premises if p.symbols & relation.difference.symbols]
    sizes = listed_sizes([relation, *related]) | matter.context.sizes
    largest = {
        member.sort: member.position for member in sorted(said.members, key=lambda m: m.position)
    }
    return {
        old: new
        for old, new in sizes.items()
        if old in said.sorts and largest.get(old, 0) <= (new.size or 0)
    }


def _case(matter: Matter, read: Read) -> Read | None:
    """The reading under a nearby `i = j` or `i ≠ j`."""
    relation = read.relation
    free = {index.name: index for index in relation.difference.free}
    claim = matter.context.case and matter.context.case[0]
    if len(free) == 2 and is_off_diagonal(matter.statement):
        claim = Claim(min(free), "≠", max(free))
    if claim is None or any(isinstance(x, Delta) for x in subterms(relation.right)):
        return None
    a, b = free.get(claim.left.strip()), free.get(claim.right.strip())
    if not (a and b and a.sort == b.sort):
        return None
    indicator = Delta(a, b) if claim.sign == "=" else 1 - Delta(a, b)
    note = _CASE.fill(case=str(claim))
    return replace(read, relation=within(relation, indicator), notes=(*read.notes, note))


def _drawn_index(relation: Relation) -> Index | None:
    """The outcome of the distribution that opens a chain of ∝."""
    if len(relation.left.free) == 1:
        return next(iter(relation.left.free))
    for part in subterms(relation.left):
        if isinstance(part, Entry | Named):
            return next((p for p in part.points if p in relation.left.free), None)
    return None
