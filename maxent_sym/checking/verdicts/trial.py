"""Trying one claim: its readings, the premises that it may use, a proof or a counterexample."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from maxent_sym.checking.link import Claim, Link
from maxent_sym.checking.verdicts.obligation import Obligation, obligation
from maxent_sym.logic.decide import Proof, prove, screen
from maxent_sym.logic.latex import latex
from maxent_sym.reading.elaboration.relations import Elaborated, read_relation
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.alternatives import Alternative, Reading
from maxent_sym.reading.notation.grammar import parse
from maxent_sym.reading.scope.letters import root
from maxent_sym.reading.scope.scope import Kind, Premise, Scope, Standing, family, letters_in

Taken = frozenset[Alternative]
USUAL: Taken = frozenset()
RECENT = 3  # how many of the latest results are tried one at a time
_PROBLEM = (Kind.CONSTRAINT, Kind.STATIONARITY, Kind.RESULT)


@dataclass(frozen=True, eq=False)
class Read:
    """One reading of a claim."""

    elaborated: Elaborated
    sides: tuple[s.Node, s.Node]
    taken: tuple[Taken, Taken]
    offered: tuple[Taken, Taken]

    @property
    def may_prove(self) -> bool:
        return all(each.may_prove for side in self.taken for each in side)

    @property
    def strays(self) -> int:
        relation = self.elaborated.relation
        return len(relation.left.free ^ relation.right.free)

    @property
    def notes(self) -> tuple[str, ...]:
        taken = (each.value for each in Alternative if any(each in side for side in self.taken))
        return (*self.elaborated.trace.notes, *taken)


@dataclass(frozen=True)
class Success:
    read: Read
    obligation: Obligation
    proof: Proof

    @property
    def premises(self) -> list[Premise]:
        used = (self.obligation.sources[fact].premise for fact in self.proof.facts)
        return [*filter(None, used), *self.read.elaborated.trace.solutions]

    @property
    def conditions(self) -> frozenset[Premise]:
        """The stated conditions that the proof needs, directly or through an earlier result."""
        passing = (Kind.CASE, Kind.CHOICE, Kind.VALUE, Kind.ASSUMPTION)
        own = frozenset(p for p in self.premises if p.text and p.kind in passing)
        return own.union(*(premise.rests_on for premise in self.premises))

    @property
    def assumes(self) -> tuple[str, ...]:
        put_in = (self.obligation.citation(p) for p in self.read.elaborated.trace.solutions)
        return tuple(dict.fromkeys([*self.obligation.cited(self.proof), *put_in, *self.read.notes]))


@dataclass(frozen=True)
class Trial:
    """Raises `Unreadable` from any method if the claim has no reading."""

    link: Link
    claim: Claim
    scope: Scope
    left_taken: Taken | None = None  # the reading that the link before has settled
    obligations: dict[object, Obligation] = field(default_factory=dict, init=False, repr=False)

    def about(self, claim: Claim) -> Trial:
        """The trial of another claim in the same place, under the same premises."""
        other = replace(self, claim=claim)
        vars(other)["in_force"] = self.in_force
        return other

    def release(self, variables: frozenset[str]) -> None:
        """Under a maximum its variables are free, whatever was found for them."""
        is_solution = (Kind.STATIONARITY, Kind.RESULT, Kind.VALUE)
        kept = [
            p
            for p in self.in_force
            if p.kind not in is_solution
            or (p.standing is Standing.USUAL
            and p.kind is Kind.RESULT)
            or variables.isdisjoint(p.mentions)
        ]
        vars(self)["in_force"] = kept

    def read(self, left: Taken = USUAL, right: Taken = USUAL) -> Read:
        functions, readings = self.scope.names.letters.functions, (Reading(left), Reading(right))
        texts = (self.claim.left, self.claim.right)
        first, second = (parse(t, functions, r) for t, r in zip(texts, readings, strict=True))
        for side in (first, second):
            if isinstance(whole := s.bare(side), s.Unread):
                raise s.Unreadable(whole.reason)
        usable = (p for p in reversed(self.in_force) if p.standing is not Standing.FAULTY)
        elaborated = read_relation(
            first,
            self.claim.sign,
            second,
            self.scope.names,
            solutions=[p for p in usable if p.subject and p.standing is not Standing.POSSIBLE],
            cases=self.cases,
            readings=readings,
        )
        offered = frozenset(readings[0].offered), frozenset(readings[1].offered)
        return Read(elaborated, (first, second), (left, right), offered)

    @cached_property
    def readings(self) -> list[Read]:
        """The most natural first. Of two equally so, that is the one that leaves no index stray."""
        usual = self.read(self.left_taken or USUAL)
        found = [usual]
        choices = [
            (side, each) for side in (0, 1) for each in Alternative if each in usual.offered[side]
        ]
        if self.left_taken is not None:
            choices = [(side, each) for side, each in choices if side or not each.may_prove]
        even = [choice for choice in choices if choice[1].may_prove]
        bases = [tuple(choice for choice in choices if not choice[1].may_prove)]
        for chosen in filter(None, [*combinations(even, 1), *combinations(even, 2), *bases]):
            left, right = (frozenset(each for at, each in chosen if at == side) for side in (0, 1))
            with suppress(s.Unreadable):
                found.append(self.read(left | (self.left_taken or USUAL), right))
        return sorted(found, key=lambda read: (not read.may_prove, read.strays))

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in(*self.link.chain.nodes[self.link.at : self.link.at + 2])

    @cached_property
    def cases(self) -> tuple[s.Comparison, ...]:
        """A step that covers both cases, with a δ or a table of cases, is under neither."""
        nodes = (node for side in (self.link.left, self.link.right) for node in side.walk())
        if any(
            isinstance(n, s.Cases)
            or (isinstance(n, s.Name) and len(n.sub) == 2 and n.base == r"\delta")
            for n in nodes
        ):
            return ()
        names = self.scope.names
        used = (d for x in names.reach(self.letters) for d in names.by_family.get(x, ()))
        reached = self.letters.union(*(each.mentions - each.dummies for each in used))
        return tuple(case for case in self.scope.cases if letters_in(case) <= reached)

    @cached_property
    def objective(self) -> str | None:
        """The objective that the chain differentiates, or the Lagrangian that it expands."""
        head = next(
            (n for n in map(s.bare, self.link.chain.nodes) if n.text != "0"), self.link.left
        )
        is_derivative = isinstance(head, s.Differentiated) or (
            isinstance(head, s.Name) and head.primes
        )
        body = s.bare(head.body) if isinstance(head, s.Differentiated) else head
        if not isinstance(body, s.Name) or (
            isinstance(head, s.Differentiated) and len(head.by) > 1
        ):
            return None
        name = family(body.base)
        if is_derivative and (body.primes < 2 or body is not head):
            is_set = any(premise.objective == name for premise in self.scope.premises)
            return name if is_set else None
        own = self.scope.names.by_family.get(name, ())
        variables = own[0].variables if own else frozenset()
        is_solved = any(
            p.subject and family(p.subject.base) in variables
            for p in self.scope.premises
            if p.kind is Kind.RESULT
        )
        is_general = all(s.letter_of(arg) and root(arg.text) == arg.text for arg in body.args)
        return name if variables and is_general and not is_solved else None

    @cached_property
    def unconstrained(self) -> frozenset[str]:
        """A constraint would let a wrong term of its own Lagrangian pass as 0 = 0."""
        own = self.scope.names.by_family.get(self.objective or "", ())
        head = self.link.chain.head
        body = s.bare(head.body) if isinstance(head, s.Differentiated) else head
        is_solved = isinstance(body, s.Name) and any(
            not s.letter_of(a) or root(a.text) != a.text for a in body.args
        )
        return own[0].variables if own and not is_solved else frozenset()

    @cached_property
    def in_force(self) -> list[Premise]:
        """A derivative is never judged under the equation that sets it to zero."""
        return [
            replace(p, standing=Standing.POSSIBLE) if self._is_doubtful(p) else p
            for p in self.scope.premises
            if self._applies(p)
        ]

    def _applies(self, premise: Premise) -> bool:
        if self.objective and premise.kind in _PROBLEM:
            is_own = premise.objective == self.objective or not self.unconstrained.isdisjoint(
                premise.mentions
            )
            if is_own and (
                premise.standing is not Standing.FAULTY or premise.kind is Kind.STATIONARITY
            ):
                return not self.unconstrained and premise.kind is Kind.CONSTRAINT
        if premise.kind is Kind.VALUE and premise.section != self.scope.section:
            return self.claim.sign in "=≈" and _is_arithmetic(self.link.right)
        if premise.kind is Kind.RESULT and premise.standing is Standing.USUAL:
            return not self._compares(premise)
        return True

    def _compares(self, premise: Premise) -> bool:
        """A step that sets `P` against `P_w` does not mean the one for the other."""
        if not isinstance(premise.right, s.Name):
            return False
        sides = [
            {family(n.key) for n in side.names()} for side in (self.link.left, self.link.right)
        ]
        both = {family(premise.right.key), family(premise.left.key)}  # type: ignore[attr-defined]
        return any(both <= side for side in sides) or (
            self.claim.sign != "=" and both <= sides[0] | sides[1]
        )

    def _is_doubtful(self, premise: Premise) -> bool:
        """A step that keeps a letter is about the letter, and not about a value that it once had."""
        if (
            premise.kind is not Kind.VALUE
            or premise.subject is None
            or premise.standing is Standing.FAULTY
        ):
            return False
        kept = any(name.key == premise.subject.key for name in self.link.right.names())
        is_limit = any(
            isinstance(n, s.Binder) and n.high and n.high.text == premise.subject.text
            for n in self.link.right.walk()
        )
        return kept and not is_limit and premise.sentence != self.scope.sentence

    def premises(self, *standings: Standing, kinds: Sequence[Kind] = tuple(Kind)) -> list[Premise]:
        return [p for p in self.in_force if p.standing in standings and p.kind in kinds]

    @cached_property
    def settled(self) -> list[Premise]:
        """What holds whether or not the text is solving for anything."""
        kinds = [kind for kind in Kind if kind not in _PROBLEM[1:]]
        return self.premises(Standing.STATED, Standing.USUAL, kinds=kinds)

    @cached_property
    def tiers(self) -> list[list[Premise]]:
        """The sets of premises to try a proof from, the weakest first."""
        sure = (Standing.STATED, Standing.USUAL)
        stationary = self.premises(*sure, kinds=[Kind.STATIONARITY])
        results = self.premises(*sure, kinds=[Kind.RESULT])
        unchecked = self.premises(Standing.UNCHECKED)
        plain = [p for p in self.settled if p.kind is not Kind.CONSTRAINT]
        more = [*([p] for p in results[::-1][:RECENT]), stationary, results[-2 * RECENT :]]
        more += [
            *([p] for p in unchecked[::-1][:RECENT]),
            [*results[-RECENT:], *unchecked[-2 * RECENT :]],
        ]
        more += [[*stationary, *unchecked[-RECENT:]]]
        return [plain, [], self.settled, *([*self.settled, *extra] for extra in more if extra)]

    @cached_property
    def everything(self) -> list[Premise]:
        """All that a counterexample has to meet. Proved results follow from the rest."""
        stated = [
            p
            for p in self.premises(Standing.STATED, Standing.USUAL)
            if p.kind is not Kind.RESULT or p.standing is Standing.USUAL
        ]
        return [
            *stated,
            *self.premises(Standing.POSSIBLE),
            *self.premises(Standing.UNCHECKED)[-2 * RECENT :],
        ]

    def obligation(
        self, read: Read, premises: Sequence[Premise], *, with_possible: bool = False
    ) -> Obligation:
        key = read, tuple(premises), with_possible
        if key not in self.obligations:
            self.obligations[key] = obligation(
                read.elaborated,
                read.sides,
                premises,
                self.scope,
                unconstrained=self.unconstrained,
                with_possible=with_possible,
            )
        return self.obligations[key]

    def proof(
        self,
        tiers: Sequence[Sequence[Premise]] | None = None,
        readings: Sequence[Read] | None = None,
    ) -> Success | None:
        tried = set()
        natural = [read for read in readings or self.readings if read.may_prove]
        for premises in self.tiers if tiers is None else tiers:
            for read in natural:
                goal = self.obligation(read, premises)
                if (goal.claim, goal.facts) not in tried:
                    tried.add((goal.claim, goal.facts))
                    if screen(goal.claim, goal.facts) and (proof := prove(goal.claim, goal.facts)):
                        if not _only_repeats(goal, proof):
                            return Success(read, goal, proof)
        return None

    def inherited_from(self) -> Premise | None:
        """The faulty step that the claim follows from."""
        own = set(map(s.bare, self.link.chain.nodes))  # two errors that cancel are both reported
        faulty = [
            p for p in self.premises(Standing.FAULTY) if p.right not in own and self._draws_on(p)
        ][::-1][:RECENT]
        success = self.proof(
            [[*self.settled, premise] for premise in faulty] + [[*self.settled, *faulty]]
        )
        return next((p for p in success.premises if p in faulty), None) if success else None

    def _draws_on(self, faulty: Premise) -> bool:
        """A false identity holds in some degenerate case, from which much else would follow."""
        if faulty.kind is Kind.STATIONARITY or not self.scope.unknowns.isdisjoint(faulty.mentions):
            return True
        nodes = [node for side in self.link.chain.nodes for node in side.walk()]
        texts, reached = {node.text for node in nodes}, self.scope.names.reach(self.letters)
        is_named = isinstance(faulty.left, s.Name) and family(faulty.left.base) in reached
        return (
            is_named
            or not texts.isdisjoint({faulty.left.text, faulty.right.text})
            or (faulty.sentence >= self.scope.sentence - 2
            and faulty.section == self.scope.section)
        )

    @property
    def read_as(self) -> str:
        return latex(self.obligation(self.readings[0], self.tiers[0]).shown)


def _is_arithmetic(node: s.Node) -> bool:
    return all(name.text == "e" for name in node.names())


def _only_repeats(goal: Obligation, proof: Proof) -> bool:
    """Saying an unproved thing again does not prove it."""
    unproved = (fact for fact in proof.facts if goal.sources[fact].standing is Standing.UNCHECKED)
    return any(latex(fact.relation) == latex(goal.claim) for fact in unproved)
