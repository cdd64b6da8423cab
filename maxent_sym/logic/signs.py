"""Which signs a form can have. Non-negative is kept apart from positive throughout."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from maxent_sym.logic.binding import Powers, matches, opened
from maxent_sym.logic.budget import UndefinedError
from maxent_sym.logic.factoring import Factored, factored
from maxent_sym.logic.forms import (
    Atom,
    Binder,
    Bracket,
    Exponential,
    Leaf,
    Logarithm,
    Monomial,
    Polynomial,
    Rational,
    Total,
    alone,
    constant,
    minus,
)
from maxent_sym.logic.terms import ALLOWED, Fact, Relation, Sort, Symbol

Signs = frozenset[int]
Sources = frozenset[Fact | Relation]  # hypotheses, and conditions of a domain

ANY = frozenset({-1, 0, 1})
ZERO, NONZERO = ALLOWED["="], ALLOWED["≠"]
POSITIVE, NONNEGATIVE = ALLOWED[">"], ALLOWED["≥"]
NEGATIVE = ALLOWED["<"]


def of_number(number: Rational) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


@cache
def of_product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


@cache
def of_sum(left: Signs, right: Signs) -> Signs:
    if any(a * b < 0 for a in left for b in right):
        return ANY
    return frozenset(a or b for a in left for b in right)


@dataclass(frozen=True)
class Known:
    """The signs of an atom, for all values of its variables."""

    pattern: Atom
    signs: Signs
    sources: Sources


class SignTable:
    """Answers from structure and from what is known, noting in `used` what it relied on."""

    def __init__(self, known: Iterable[Known] = ()) -> None:
        self.known = list(known)
        self.used: set[Fact | Relation] = set()
        self._answers: dict[Atom, Signs] = {}

    def of(self, polynomial: Polynomial) -> Signs:
        signs = self.termwise(polynomial)
        if len(signs) > 1 and len(polynomial) > 1:
            signs &= self.of_factored(factored(polynomial))
        return signs

    def termwise(self, polynomial: Polynomial) -> Signs:
        signs = ZERO
        for monomial, c in polynomial.items():
            signs = of_sum(signs, self.of_factored(Factored(c, monomial.powers)))
            if signs == ANY:
                break
        return signs

    def of_factored(self, product: Factored) -> Signs:
        signs = of_number(product.coefficient)
        for atom, k in product.powers.items():
            base = self.of_atom(atom)
            signs = of_product(signs, base if k % 2 else frozenset(s * s for s in base))
        return signs

    def of_atom(self, atom: Atom) -> Signs:
        if atom not in self._answers:
            signs = self._by_structure(atom)
            for known in [k for k in self.known if k.pattern.shape == atom.shape]:
                if not signs <= known.signs and any(True for _ in matches(known.pattern, atom)):
                    signs &= known.signs
                    self.used |= known.sources
            if not signs:
                raise UndefinedError
            self._answers[atom] = signs
        return self._answers[atom]

    def _by_structure(self, atom: Atom) -> Signs:
        match atom:
            case Leaf(head=Symbol()):
                return ANY
            case Leaf(head="delta"):
                return NONNEGATIVE
            case Leaf() | Exponential():
                return POSITIVE
            case Bracket():
                return self.termwise(atom.terms)
            case Logarithm(argument=Leaf(head=int())):
                return POSITIVE
            case Logarithm(argument=Leaf(head=Sort() | "position")):
                return NONNEGATIVE
            case Logarithm() if self.of_atom(atom.argument) == POSITIVE:
                return self.of(minus(alone(atom.argument), constant(1)))
            case Binder():
                body = self.of_factored(Factored(1, opened(atom)[1]))
                return body | (of_sum if isinstance(atom, Total) else of_product)(body, body)
        return ANY

    def is_defined(self, powers: Powers) -> bool:
        """Whether nothing that may be zero is divided by, at any depth."""
        return all(
            (k > 0 or self.of_atom(atom) <= NONZERO) and self._is_defined_inside(atom)
            for atom, k in powers.items()
        )

    def _is_defined_inside(self, atom: Atom) -> bool:
        match atom:
            case Exponential():
                return self.is_defined(atom.argument.powers)
            case Logarithm():
                return self._is_defined_inside(atom.argument)
            case Bracket():
                return all(self.is_defined(monomial.powers) for monomial in atom.terms)
            case Binder():
                return self.is_defined(opened(atom)[1])
        return True

    def learn(self, polynomial: Polynomial, signs: Signs, sources: Sources) -> None:
        """a + b has those signs  ⊢  so do its factors together, and a has those of (a + b) - b"""
        if 1 < len(polynomial) <= 4:
            for monomial, c in polynomial.items():
                aside = SignTable(self.known)
                rest = aside.termwise(minus({monomial: c}, polynomial))
                term = Factored(c, monomial.powers)
                self._learn_factors(term, of_sum(signs, rest), sources | aside.used)
        self._learn_factors(factored(polynomial), signs, sources)

    def _learn_factors(self, product: Factored, signs: Signs, sources: Sources) -> None:
        """Each factor keeps the signs that, with some signs of the others, give the product's."""
        if signs == ANY:
            return
        if not SignTable(self.known).of_factored(product) & signs:
            raise UndefinedError
        for atom, k in product.powers.items():
            aside = SignTable(self.known)
            others = aside.of_factored(product / Factored(1, {atom: k}))
            possible = frozenset(
                s for s in ANY if any(o * (s if k % 2 else s * s) in signs for o in others)
            )
            needed = sources | aside.used
            if not aside.of_atom(atom) <= possible:
                self._note(Known(atom, possible, needed))
        aside = SignTable(self.known)
        either = {a: k for a, k in product.powers.items() if k % 2 and aside.of_atom(a) == NONZERO}
        if len(either) > 1 and len(signs) == 1:
            others = aside.of_factored(product / Factored(1, either))
            self._note(Known(together(either), of_product(signs, others), sources | aside.used))

    def _note(self, known: Known) -> None:
        self.known.append(known)
        self._answers.clear()


def together(atoms: Iterable[Atom]) -> Atom:
    """Their product as one atom, whose sign may be known when none of theirs is."""
    return Bracket({Monomial(dict.fromkeys(atoms, 1)): 1})
