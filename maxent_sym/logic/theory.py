"""What a set of hypotheses comes to: rewrites, known signs, and the premises that are left.

Equations are triangularised. Each is solved for an entry if it can be, which removes that entry
from all the others; failing that for a sum, such as Σ_y P(y|x); failing that it stays a premise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from maxent_sym.logic.algebra import Algebra, Rewrite
from maxent_sym.logic.binding import matches
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.forms import (
    Atom,
    Bracket,
    Leaf,
    Logarithm,
    Monomial,
    Polynomial,
    Total,
    alone,
    atoms_in,
)
from maxent_sym.logic.isolation import bounds_from, essence, isolated
from maxent_sym.logic.normal import Scope, normal_form
from maxent_sym.logic.signs import NONZERO, ZERO, Known, Signs, Sources
from maxent_sym.logic.terms import ALLOWED, Derivative, Entry, Fact, Relation, Sort, Symbol

STEPS = 20_000


class Solving(Enum):
    SOUNDLY = auto()
    HOPEFULLY = auto()  # divides by what may be zero: only for instances, which are then verified
    SUMS_ONLY = auto()  # keeps the author's symbols


@dataclass(frozen=True)
class Premise:
    """A polynomial with those signs, for all values of its variables."""

    value: Polynomial
    signs: Signs
    sources: Sources


@dataclass(frozen=True)
class Theory:
    rewrites: tuple[Rewrite, ...]
    known: tuple[Known, ...]
    premises: tuple[Premise, ...]  # also the equations behind the rewrites of sums
    is_blocked: bool  # solving an equation stopped at a factor that may be zero

    def algebra(self, budget: Budget) -> Algebra:
        return Algebra(budget, self.rewrites, self.known)


def theory_of(facts: tuple[Fact, ...], solving: Solving = Solving.SOUNDLY) -> Theory:
    """Raises `UndefinedError` if the facts are found to contradict each other."""
    if isinstance(outcome := _outcome(facts, solving), Theory):
        return outcome
    raise outcome


@lru_cache(maxsize=256)
def _outcome(facts: tuple[Fact, ...], solving: Solving) -> Theory | type[Exception]:
    try:
        return theory_at(facts, (), {}, solving)
    except (ExhaustedError, UndefinedError) as failure:
        return type(failure)


def theory_at(
    facts: Sequence[Fact], domain: Sequence[Relation], fixed: Scope, solving: Solving
) -> Theory:
    """The same, at the fixed indices of a claim and within its domain."""
    builder = _Builder(fixed, solving)
    bounds = [fact for fact in facts if fact.relation.sign != "="]
    implied = [c for fact in facts for c in conditions(fact.relation.difference)]
    sources: list[Fact | Relation] = [*bounds, *dict.fromkeys(implied), *domain]
    builder.waiting = sorted(sources, key=lambda source: _size(_relation(source)))
    equations = [fact for fact in facts if fact.relation.sign == "="]
    return builder.triangularised(sorted(equations, key=_precedence))


def _precedence(fact: Fact) -> int:
    """Equations with a subject come first, and a joint table before its marginals."""
    subject = _subject(fact)
    return -len(subject.sorts) if subject else 1


def _relation(source: Fact | Relation) -> Relation:
    return source.relation if isinstance(source, Fact) else source


def _size(relation: Relation) -> int:
    return len(conditions(relation.difference)) + len(relation.difference.symbols)


def _subject(fact: Fact) -> Symbol | None:
    """The symbol that the author would solve the equation for."""
    match fact.relation.left:
        case Entry(symbol) | Derivative(_, Entry(symbol)):
            return fact.solves or symbol
    return fact.solves


def _may_hold(monomial: Monomial, pattern: Atom) -> bool:
    if not isinstance(pattern, Leaf):
        return monomial.height > 0 and pattern.heads <= monomial.heads
    leaves = (form for form in monomial.inside if isinstance(form, Leaf))
    return any(True for leaf in leaves for _ in matches(pattern, leaf))


class _Builder:
    def __init__(self, fixed: Scope, solving: Solving) -> None:
        self.fixed, self.solving, self.budget = fixed, solving, Budget(STEPS)
        self.rewrites: list[Rewrite] = []
        self.known: list[Known] = []
        self.waiting: list[Fact | Relation] = []  # inequalities and equations to be read (again)
        self.premises: dict[Fact | Relation, Premise] = {}
        self.blocked: set[Fact | Relation] = set()
        self.sums: dict[Fact | Relation, Rewrite] = {}

    def triangularised(self, equations: list[Fact]) -> Theory:
        self.waiting += equations
        while self.waiting:
            self._take(self.waiting.pop(0))
        rewrites = (*self.rewrites, *self.sums.values())
        return Theory(
            rewrites, tuple(self.known), tuple(self.premises.values()), bool(self.blocked)
        )

    def _take(self, source: Fact | Relation) -> None:
        algebra = Algebra(self.budget, (*self.rewrites, *self.sums.values()), self.known)
        relation = _relation(source)
        value = normal_form(relation.difference, algebra, self.fixed)
        signs = ALLOWED[relation.sign]
        if signs == ZERO:
            value = essence(value, algebra)
        elif algebra.fork().signs.termwise(value) <= signs:
            return
        premise = Premise(value, signs, frozenset({source, *algebra.signs.used}))
        algebra.signs.learn(value, signs, premise.sources)
        rewrite = self._solved(source, value, algebra) if signs == ZERO else None
        if signs == ZERO:
            for bound, its_signs in bounds_from(
                value, rewrite.pattern if rewrite else None, algebra
            ):
                algebra.signs.learn(bound, its_signs, premise.sources | algebra.signs.used)
        self.known = algebra.signs.known
        if rewrite is not None:
            self._adopt(source, rewrite)
        if value and (rewrite is None or isinstance(rewrite.pattern, Total)):
            self.premises[source] = premise

    def _solved(
        self, source: Fact | Relation, equation: Polynomial, algebra: Algebra
    ) -> Rewrite | None:
        def nonzero(value: Polynomial) -> bool:
            hoped = self.solving is Solving.HOPEFULLY and len(equation) > 1
            if hoped or algebra.signs.of(value) <= NONZERO:
                return True
            self.blocked.add(source)
            return False

        subject = _subject(source) if isinstance(source, Fact) else None
        for unknown in self._unknowns(equation, subject):
            try:
                value = isolated(equation, unknown, algebra, nonzero)
            except UndefinedError:
                continue
            if value is not None:
                return Rewrite(unknown, value, frozenset({source, *algebra.signs.used}))
        return None

    def _unknowns(self, equation: Polynomial, subject: Symbol | None) -> Iterator[Atom]:
        atoms = list(atoms_in(equation))
        factors = {atom for monomial in equation for atom in monomial.powers}
        if self.solving is not Solving.SUMS_ONLY:
            entries = [a for a in atoms if isinstance(a, Leaf) and isinstance(a.head, Symbol)]
            entries = [entry for entry in entries if not any(v[0] == "b" for v in entry.free)]
            yield from sorted(
                entries, key=lambda a: (a.head != subject, Logarithm(a) not in factors)
            )
        yield from sorted((a for a in factors if isinstance(a, Total)), key=lambda a: (-len(a), a))
        if self.solving is Solving.SOUNDLY:
            yield from (a for a in atoms if isinstance(a, Leaf) and isinstance(a.head, Sort))

    def _adopt(self, source: Fact | Relation, rewrite: Rewrite) -> None:
        """Whatever mentions the pattern is read again."""
        pattern = rewrite.pattern
        stale = [
            other
            for other, premise in self.premises.items()
            if any(_may_hold(monomial, pattern) for monomial in premise.value)
            and (isinstance(pattern, Leaf) or not self._is_simpler(other, pattern))
        ]
        for other in stale:
            del self.premises[other]
            self.sums.pop(other, None)
        self.waiting[:0] = sorted(stale, key=lambda other: _relation(other).sign == "=")
        if isinstance(pattern, Leaf):
            self.blocked.discard(source)
            self.rewrites.append(rewrite)
            self._carry_signs_over(pattern)
        else:
            self.sums[source] = rewrite

    def _carry_signs_over(self, solved: Leaf) -> None:
        """A sign that came from solving an earlier equation has no premise to be read again."""
        for known in list(self.known):
            stale = isinstance(known.pattern, Bracket) and solved in known.pattern.inside
            if stale and ZERO.isdisjoint(known.signs):
                algebra = Algebra(self.budget, self.rewrites, self.known)
                value = algebra.at(alone(known.pattern), {})
                algebra.signs.learn(value, known.signs, known.sources | algebra.signs.used)
                self.known = algebra.signs.known

    def _is_simpler(self, source: Fact | Relation, pattern: Atom) -> bool:
        """Of two rewrites of sums only the shorter may undo the other, lest they take turns."""
        return source in self.sums and len(self.sums[source].pattern) <= len(pattern)
