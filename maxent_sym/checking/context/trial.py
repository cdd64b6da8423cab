"""Trying a claim under every sensible reading, with the premises that are fairly in force."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from maxent_sym.checking.context.claims import Claim, Read
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise, Standing
from maxent_sym.checking.context.state import Lagrangian
from maxent_sym.checking.context.variants import Resizer, listed_sizes, proportional, within
from maxent_sym.logic.decide import Proof, decide, prove, screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.relevance import connected, vocabulary
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import Rule, substitute, subterms
from maxent_sym.logic.terms import (
    Delta,
    Entry,
    Fact,
    Index,
    Named,
    Relation,
    Sort,
    Sum,
    Symbol,
    as_term,
)
from maxent_sym.reading.meaning.expressions import axes
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.script.cues import is_in_reach, is_off_diagonal, may_be_at_optimum
from maxent_sym.words import Words

MAX_FAILED_PROOFS = 8  # for one link; a search that fails costs far more than one that succeeds

_CASE = Words("in the case ${case}$", "在 ${case}$ 的情形下")
_NO_INDEX = Words("cannot tell what varies on the two sides of ∝", "无法确定 ∝ 两边随哪个量变化")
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


@dataclass(frozen=True)
class Trial:
    matter: Matter
    claim: Claim
    literal: bool = False  # every premise is in force, even while a Lagrangian is expanded

    @cached_property
    def best(self) -> Read:
        """Raises `Unreadable` if there is no reading at all."""
        return self.matter.context.reader.best(self.claim)

    def attempts(self) -> Iterator[Attempt]:
        yield from self.variants(self.best)
        written = {latex(self.best.relation)}
        for read in self.matter.context.reader.readings(self.claim):
            if read.twists != self.best.twists:
                hidden = read.twists & {Twist.MODEL, Twist.LATEST} or _has_names(read.relation)
                if hidden or latex(read.relation) not in written:
                    written.add(latex(read.relation))
                    yield from self.variants(read)

    def variants(self, read: Read, premises: tuple[Premise, ...] = ()) -> Iterator[Attempt]:
        if self.claim.sign == "∝":
            if over := self.drawn_index(read.relation):
                read = replace(read, relation=proportional(read.relation, over))
            else:
                return
        premises = premises or tuple(self.premises(read.relation))
        absent = self.absent(read.relation, premises)
        if case := self.case(read):
            yield Attempt(case, premises, absent)
            return
        yield Attempt(read, premises, absent)
        if one_hot := self.one_hot(read):
            yield Attempt(one_hot, premises, absent)
        if sizes := self.sizes(read.relation, premises):
            resizer = self.matter.context.resizers.setdefault(
                frozenset(sizes.items()), Resizer(sizes)
            )
            notes = (_SIZE.fill(name=old.name, size=new.size) for old, new in sizes.items())
            yield Attempt(
                replace(
                    read, relation=resizer.relation(read.relation), notes=(*read.notes, *notes)
                ),
                tuple(replace(premise, fact=resizer.fact(premise.fact)) for premise in premises),
                frozenset(map(resizer.symbol, absent)),
            )

    def one_hot(self, read: Read) -> Read | None:
        """A target that is 1 at the true class, which only one side names."""
        context, relation = self.matter.context, read.relation
        classes = relation.left.free ^ relation.right.free
        if len(classes) != 1 or not (context.conventions and context.conventions.is_one_hot):
            return None
        (true,) = classes
        for symbol in relation.left.symbols - relation.right.symbols:
            if symbol.sorts == (true.sort,) and symbol.template.startswith(("y_", "t_")):
                other = Index("k", true.sort)
                left = substitute(relation.left, {symbol: Rule((other,), Delta(other, true))})
                note = _ONE_HOT.fill(name=symbol.template[0], index=true.name)
                return replace(
                    read, relation=replace(relation, left=left), notes=(*read.notes, note)
                )
        return None

    def drawn_index(self, relation: Relation) -> Index | None:
        """The outcome of the distribution that opens a chain of ∝."""
        if len(relation.left.free) == 1:
            return next(iter(relation.left.free))
        for part in subterms(relation.left):
            if isinstance(part, Entry | Named):
                return next((p for p in part.points if p in relation.left.free), None)
        return None

    def sizes(self, relation: Relation, premises: Sequence[Premise]) -> dict[Sort, Sort]:
        said = vocabulary(relation.difference)
        related = [p.fact.relation for p in premises if p.symbols & relation.difference.symbols]
        sizes = listed_sizes([relation, *related]) | self.matter.context.sizes
        largest = {
            member.sort: member.position
            for member in sorted(said.members, key=lambda m: m.position)
        }
        return {
            old: new
            for old, new in sizes.items()
            if old in said.sorts and largest.get(old, 0) <= (new.size or 0)
        }

    def case(self, read: Read) -> Read | None:
        """The reading under a nearby `i = j` or `i ≠ j`."""
        relation = read.relation
        free = {index.name: index for index in relation.difference.free}
        claim = self.matter.context.case and self.matter.context.case[0]
        if len(free) == 2 and is_off_diagonal(self.matter.statement):
            claim = Claim(min(free), "≠", max(free))
        if claim is None or any(isinstance(x, Delta) for x in subterms(relation.right)):
            return None
        a, b = free.get(claim.left.strip()), free.get(claim.right.strip())
        if not (a and b and a.sort == b.sort):
            return None
        indicator = Delta(a, b) if claim.sign == "=" else 1 - Delta(a, b)
        note = _CASE.fill(case=str(claim))
        return replace(read, relation=within(relation, indicator), notes=(*read.notes, note))

    # Which premises are in force.

    def premises(self, relation: Relation) -> list[Premise]:
        matter = self.matter
        solving = matter.is_first or may_be_at_optimum(matter.statement)
        premises = matter.context.in_force(relation, solving=solving and not matter.differentiates)
        premises = [premise for premise in premises if not self.is_idle(premise, relation)]
        if self.literal:
            return premises
        premises = [premise for premise in premises if not self.has_lapsed(premise, relation)]
        if lagrangian := self.lagrangian:
            premises = [p for p in premises if not self.is_enforced(p, lagrangian, relation)]
        return self.keeping_slope(premises) if matter.differentiates else premises

    def has_lapsed(self, premise: Premise, relation: Relation) -> bool:
        """After "if q = p the bound is tight", a later step must not be proved by q = p.

        A condition still serves a step that works out a number, or that speaks of the letter
        which the condition brought in.
        """
        if premise.standing != Standing.OFFERED or not premise.source:
            return False
        context, value = self.matter.context, premise.fact.relation.right
        if is_in_reach(context.script.prose[premise.offset : context.offset]):
            return False
        numeric = (
            relation.sign == "=" and not relation.right.symbols and relation.right.rational != 0
        )
        listed = bool(vocabulary(premise.fact.relation.difference).members)
        named = (
            isinstance(value, Entry) and not value.points and value.symbol in relation.right.symbols
        )
        return not (numeric or listed or named)

    def is_idle(self, premise: Premise, relation: Relation) -> bool:
        """A mean matched to data that the claim never mentions says nothing about the claim."""
        if not premise.hard or premise.standing != Standing.STATED or self.literal:
            return False
        data = {x for x in premise.symbols if self.matter.context.is_distribution(x)}
        unsaid = data - relation.difference.symbols
        return any(len(x.sorts) > 1 and not self.matter.context.is_model(x) for x in unsaid)

    @cached_property
    def lagrangian(self) -> Lagrangian | None:
        """The Lagrangian that this chain expands or differentiates, at a general distribution."""
        matter = self.matter
        for name in matter.head.names() if matter.head and matter.head_term else ():
            found = matter.context.lagrangians.get(root_of(name.base))
            if found and matter.head_term and found.variables & matter.head_term.symbols:
                return found
        return None

    def is_enforced(self, premise: Premise, lagrangian: Lagrangian, relation: Relation) -> bool:
        """With it, any error in its multiplier's term would be "proved"."""
        if not premise.is_equation or premise.symbols.isdisjoint(lagrangian.variables):
            return False
        if self.matter.differentiates or premise.standing != Standing.STATED:
            return True
        normalises = premise.symbols <= lagrangian.variables
        kept = lagrangian.enforced.keys() & relation.right.symbols
        return any((multiplier in lagrangian.normalising) == normalises for multiplier in kept)

    def keeping_slope(self, premises: list[Premise]) -> list[Premise]:
        """Leave out what makes the derivative 0, for then any multiple of it would pass."""
        head = self.matter.head_term
        if head is None:
            return premises
        vanishes = Relation(head, "=", as_term(0))
        if not screen(vanishes, [premise.fact for premise in premises]):
            return premises
        kept = [p for p in premises if not p.is_equation or not p.source]
        kept = [p for p in kept if p.standing != Standing.LIKELY or not p.is_equation]
        if screen(vanishes, [premise.fact for premise in kept]):
            return premises
        for premise in premises:
            if premise not in kept and not screen(vanishes, [p.fact for p in (*kept, premise)]):
                kept.append(premise)
        return [premise for premise in premises if premise in kept]

    # Deciding.

    @cached_property
    def tried(self) -> list[Attempt]:
        return []

    def proof_of(self, attempt: Attempt, *, thorough: bool = True) -> Success | None:
        """Only a thorough try reaches for the equations that are hard to find an instance of."""
        relation, failed = attempt.read.relation, self.matter.failed_proofs
        for tier in attempt.tiers():
            facts = connected(relation, tier)
            if len(failed) < MAX_FAILED_PROOFS and (relation, facts) not in failed:
                if screen(relation, facts):
                    if proof := prove(relation, facts):
                        return Success(attempt, proof)
                    failed.add((relation, facts))
            if not thorough and tier == attempt.explicit:
                break
        return None

    def proved(self) -> Success | None:
        for attempt in self.attempts():
            self.tried.append(attempt)
            usual = attempt.read.twists == self.best.twists
            if success := self.proof_of(attempt, thorough=usual):
                return success
        return None

    @property
    def fails_at_a_glance(self) -> bool:
        return bool(self.tried) and not any(screen(a.read.relation, a.explicit) for a in self.tried)

    def outcome(self) -> Step:
        """After `proved` has failed: false only if every reading is refuted."""
        first = None
        for attempt in self.tried:
            step = self.decided(attempt)
            if step.verdict != Verdict.FALSE:
                return step
            first = first or step
        return first or Step(verdict=Verdict.UNCHECKED, message=_NO_INDEX)

    def decided(self, attempt: Attempt) -> Step:
        """Equations on an absent distribution may be too hard to meet; then they are left out."""
        *_, fullest = attempt.tiers()
        step = decide(attempt.read.relation, fullest)
        if step.verdict == Verdict.UNCHECKED and fullest != attempt.bearing:
            step = decide(attempt.read.relation, attempt.bearing)
        return step

    def absent(self, relation: Relation, premises: Sequence[Premise]) -> frozenset[Symbol]:
        """The unknown distributions that the claim reaches by no multiplier, target or sum to 1."""
        context, said = self.matter.context, relation.difference.symbols
        equations = [p for p in premises if p.source and p.is_equation]
        variables = {symbol for p in equations for symbol in p.symbols if context.is_model(symbol)}
        reached = set(said)
        for each in context.lagrangians.values():
            variables |= each.variables
            reached = reached.union(*(each.enforced[m] for m in each.normalising & said))
        for premise in equations:
            target = premise.fact.solves in said - variables and premise.standing == Standing.STATED
            if target or (
                premise.symbols <= variables and premise.symbols & reached and not premise.hard
            ):
                reached |= premise.symbols
        return frozenset(variables - reached)

    @property
    def mixes_vectors(self) -> bool:
        relation = self.best.relation
        return bool(axes(relation.left)) != bool(axes(relation.right)) and bool(
            relation.left.symbols and relation.right.symbols
        )


def _has_names(relation: Relation) -> bool:
    return any(isinstance(part, Named | Sum) for part in subterms(relation.difference))
