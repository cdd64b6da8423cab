"""Everything that is in force at one point of a document."""

from dataclasses import dataclass, field, replace
from math import inf

from maxent_sym.checking.context.claims import Claim, Reader
from maxent_sym.checking.context.conventions import Conventions, is_distribution
from maxent_sym.checking.context.premises import Premise, Standing, cited, has_instance
from maxent_sym.checking.context.variants import Resizer
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Entry,
    Fact,
    Number,
    Position,
    Relation,
    Sort,
    Sum,
    Symbol,
    Term,
    as_term,
)
from maxent_sym.reading.meaning.glossary import Glossary
from maxent_sym.reading.script.statements import Script, Statement
from maxent_sym.reading.survey.alphabet import Use, is_accented
from maxent_sym.reading.survey.vocabulary import Vocabulary, survey

# How many headings a premise outlives. A long text goes on to other problems with the same letters.
_LIFE = {Standing.STATED: inf, Standing.DERIVED: 5, Standing.OFFERED: 0, Standing.LIKELY: inf}
MAX_IMPLICIT = 3  # equations of earlier sections that take a search to meet
MAX_PREMISES = 120  # the oldest go first; a long document restates what it still needs


@dataclass(frozen=True)
class Lagrangian:
    base: str
    variables: frozenset[Symbol]
    enforced: dict[Symbol, frozenset[Symbol]]  # each multiplier, with its constraint's unknowns
    normalising: frozenset[Symbol]  # the multipliers of a sum to 1


@dataclass(frozen=True)
class Slope:
    """A derivative that was worked out, and that the prose may yet set to zero."""

    of: str
    fact: Fact
    armed: bool = False


@dataclass(frozen=True)
class Fault:
    line: int
    statement: Statement
    claim: Claim  # the head of its chain, with the wrong result
    facts: tuple[Fact, ...]  # what its author now believes


@dataclass
class Context:
    script: Script
    vocabulary: Vocabulary
    conventions: Conventions | None
    glossary: Glossary = field(default_factory=Glossary)
    section: int = 0
    offset: int = 0
    solved_in: int = 0  # the sections before this one hold an earlier Lagrangian
    premises: list[Premise] = field(default_factory=list)
    slopes: list[Slope] = field(default_factory=list)
    lagrangians: dict[str, Lagrangian] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    seen: set[Symbol] = field(default_factory=set)  # in earlier relations
    stated_sums: set[Symbol] = field(default_factory=set)  # the document normalises them itself
    clouded: set[str] = field(default_factory=set)  # families in a premise that we could not use
    clouding: set[str] = field(default_factory=set)  # those of them from earlier sections
    sizes: dict[Sort, Sort] = field(default_factory=dict)  # fixed by a worked example
    resizers: dict[object, Resizer] = field(default_factory=dict)  # kept, so facts stay equal
    objectives: list[str] = field(default_factory=list)  # earlier heads with no free index
    case: tuple[Claim, Statement] | None = None  # the latest `i = j` or `i ≠ j`

    @classmethod
    def of(cls, script: Script, *, by_convention: bool = True) -> "Context":
        vocabulary = survey(script)
        conventions = Conventions.of(script, vocabulary) if by_convention else None
        return cls(script, vocabulary, conventions, sizes=vocabulary.ranges.sized())

    @property
    def reader(self) -> Reader:
        return Reader(self.vocabulary, self.glossary, self.section)

    def enter(self, statement: Statement) -> None:
        self.offset = statement.offset
        if statement.section != self.section:
            self.section = statement.section
            self.clouded, self.clouding = self.clouded - self.clouding, set(self.clouded)
            self.premises = [
                p for p in self.premises if self.section - p.section <= _LIFE[p.standing]
            ]

    def begin_model(self) -> None:
        """A model is stated afresh, so what was solved for sections ago was another problem."""
        old = (premise for premise in self.premises if premise.section < self.section - 1)
        stale = [p for p in old if p.standing == Standing.DERIVED or (p.is_implicit and not p.hard)]
        self.premises = [premise for premise in self.premises if premise not in stale]

    def use_of(self, symbol: Symbol) -> Use | None:
        unknown = self.glossary.unknowns.get(symbol)
        return unknown.use if unknown else None

    def families(self, term: Term) -> set[str]:
        return {use.family for symbol in term.symbols if (use := self.use_of(symbol))}

    def is_distribution(self, symbol: Symbol) -> bool:
        use = self.use_of(symbol)
        return use is not None and is_distribution(use, self.vocabulary)

    def is_model(self, symbol: Symbol) -> bool:
        """A distribution that is sought, and not one counted from data."""
        return self.is_distribution(symbol) and not is_accented(symbol.template)

    def notice(self, term: Term) -> None:
        self.seen |= term.symbols
        self.glossary.variables |= self.families(term)

    def hold(self, premise: Premise) -> None:
        kept = [old for old in self.premises if old.source != premise.source]
        self.premises = [
            *kept,
            replace(
                premise, section=self.section, offset=self.offset, hard=self.is_moment(premise)
            ),
        ][-MAX_PREMISES:]
        stale = [p for p in self.premises if p.is_implicit and p.section < self.section][
            :-MAX_IMPLICIT
        ]
        self.premises = [p for p in self.premises if p not in stale]
        relation = premise.fact.relation
        for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
            if other == as_term(1) and (symbol := _summed_symbol(side)):
                self.stated_sums.add(symbol)
                self.rethink()

    def trust(self, claim: Claim, relation: Relation, line: int, standing: Standing) -> None:
        """Assume what we could not prove. It ends any earlier section's clashing equations."""
        repeated = any(
            premise.source == str(claim) and not premise.hard for premise in self.premises
        )
        self.assume(claim, relation, line, standing)
        new = self.premises[-1]
        if new.is_implicit and standing == Standing.DERIVED:
            self.premises.pop()
            self.clouded |= self.families(relation.difference)
        if repeated or new.is_implicit or self.is_consistent(relation):
            return
        earlier = (p for p in self.premises if p.is_equation and p.section < self.section)
        clashing = [premise for premise in earlier if premise.symbols & new.symbols]
        self.premises = [premise for premise in self.premises if premise not in clashing]
        if not (clashing and self.is_consistent(relation)):
            self.premises[-1] = replace(new, hard=True)

    def is_consistent(self, relation: Relation) -> bool:
        """Whether the premises on its symbols have an instance that is quick to build."""
        premises = self.in_force(relation, solving=False)
        return has_instance(relation, [p.fact for p in premises if not p.is_implicit])

    def is_moment(self, premise: Premise) -> bool:
        """Any stated equation on a model, but for a sum of its entries that comes to 1."""
        if premise.standing != Standing.STATED or not premise.is_equation or premise.fact.solves:
            return False
        difference = premise.fact.relation.difference
        normalises = all(map(self.is_model, premise.symbols)) and is_unweighted(difference)
        return any(map(self.is_model, premise.symbols)) and not normalises

    def rethink(self) -> None:
        """What goes without saying depends on what has been said."""
        if self.conventions:
            self.conventions.forget(self.stated_sums)

    def assume(self, claim: Claim, relation: Relation, line: int, standing: Standing) -> None:
        sides = (relation.left, relation.right)
        lone = [side.symbol for side in sides if isinstance(side, Entry) and relation.sign == "="]
        solves = lone[0] if lone else None
        fact = (
            cited(relation, str(claim), line, solves)
            if self.conventions
            else Fact(relation, f"${claim}$", solves)
        )
        self.hold(Premise(fact, standing, str(claim)))

    def in_force(self, relation: Relation, *, solving: bool) -> list[Premise]:
        """`solving` brings in the latest derivatives that the prose has set to zero."""
        premises = list(self.premises)
        if solving:
            armed = [slope for slope in self.slopes if slope.armed]
            latest = [slope for slope in armed if slope.of == armed[-1].of]
            premises += [Premise(slope.fact, Standing.OFFERED) for slope in latest]
        symbols = relation.difference.symbols.union(*(premise.symbols for premise in premises))
        usual = self.conventions.about(symbols, self.reader) if self.conventions else []
        signless = {
            multiplier for each in self.lagrangians.values() for multiplier in each.enforced
        }
        guesses = [p for p in usual if p.standing == Standing.LIKELY and p.symbols <= signless]
        return [premise for premise in usual if premise not in guesses] + premises

    def arm(self) -> None:
        """The prose speaks of an optimum: it is that of the objective last differentiated."""
        latest = self.slopes[-1].of if self.slopes else None
        kept = (slope for slope in self.slopes if slope.armed or slope.of == latest)
        self.slopes = [replace(slope, armed=True) for slope in kept]

    def settle(self, fact: Fact, of: str) -> None:
        """Hold a derivative at zero. A second objective in the same unknown would overfix it."""
        others = (s for s in self.slopes if s.fact != fact)
        self.slopes = [s for s in others if s.of == of or s.fact.solves != fact.solves]
        self.hold(Premise(fact, Standing.DERIVED, fact.label))
        if not self.is_consistent(fact.relation):
            self.premises[-1] = replace(self.premises[-1], hard=True)

    def solved_for(self) -> set[Symbol]:
        """The unknowns of the equations under way: stating one of them is a claim."""
        found = {slope.fact.solves for slope in self.slopes if slope.armed}
        found |= {p.fact.solves for p in self.premises if p.standing == Standing.DERIVED}
        for lagrangian in self.lagrangians.values():
            found |= lagrangian.variables | lagrangian.enforced.keys()
        return {symbol for symbol in found if symbol}


def _summed_symbol(term: Term) -> Symbol | None:
    *sums, last = subterms(term)
    whole = bool(sums) and all(isinstance(part, Sum) for part in sums)
    return last.symbol if whole and isinstance(last, Entry) else None


def is_unweighted(term: Term) -> bool:
    """Whether it only adds entries up against 1, as a normalisation does and a mean does not."""
    parts = list(subterms(term))
    numbers = {abs(part.value) for part in parts if isinstance(part, Number)}
    return numbers <= {0, 1} and not any(isinstance(part, Position) for part in parts)
