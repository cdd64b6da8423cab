"""A claim in normal form, and the only two ways in which it comes to be accepted."""

from collections.abc import Iterator

from maxent_sym.logic.budget import Budget
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.factoring import factored
from maxent_sym.logic.forms import Exponential, Logarithm, Polynomial, constant, minus, scaled
from maxent_sym.logic.isolation import essence
from maxent_sym.logic.lemmas import Certificate, certified_signs
from maxent_sym.logic.normal import normal_form, rigid
from maxent_sym.logic.signs import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, Sources, of_product
from maxent_sym.logic.terms import ALLOWED, Relation
from maxent_sym.logic.theory import Premise, Theory


class Goal:
    """Raises `UndefinedError` if the claim is found to be defined nowhere."""

    def __init__(
        self, claim: Relation, theory: Theory, budget: Budget, *, interior: bool = False
    ) -> None:
        self.algebra, self.wanted = theory.algebra(budget), ALLOWED[claim.sign]
        premises, fixed, table = list(theory.premises), rigid(claim.difference), self.algebra.signs
        for condition in conditions(claim.difference, interior=interior):
            value = normal_form(condition.difference, self.algebra, fixed)
            if not table.of(value) <= (signs := ALLOWED[condition.sign]):
                table.used.add(condition)
                table.learn(value, signs, frozenset({condition}))
                premises.append(Premise(value, signs, frozenset({condition})))
        self.premises = [p for p in premises if self.wanted != ZERO or p.signs == ZERO]
        self.value = normal_form(claim.difference, self.algebra, fixed)

    @property
    def used(self) -> Sources:
        return frozenset(self.algebra.signs.used)

    def is_evident(self) -> bool:
        if self.wanted == ZERO:
            return not factored(self.value).coefficient
        return self.algebra.signs.of(self.value) <= self.wanted

    def accepts(self, restated: Polynomial, wanted: Signs, certificate: Certificate) -> bool:
        shown = certified_signs(restated, certificate, self.algebra)
        return shown is not None and shown <= wanted

    def restatements(self) -> Iterator[tuple[Polynomial, Signs]]:
        """Polynomials that are to be zero, non-negative or positive. Any one of them is enough."""
        value, wanted, algebra = self.value, self.wanted, self.algebra
        if wanted == NONZERO:
            yield from ((value, POSITIVE), (scaled(value, -1), POSITIVE))
        elif wanted != ZERO:
            if 1 not in wanted:
                value, wanted = scaled(value, -1), of_product(wanted, NEGATIVE)
            yield from self._logarithms_compared(value, wanted)
            yield value, wanted
        else:
            yield value, ZERO
            if (core := essence(value, algebra)) != value:
                yield core, ZERO
            if self.premises and any(isinstance(a, Logarithm) for m in value for a in m.powers):
                yield essence(minus(algebra.exp(value), constant(1)), algebra), ZERO

    def _logarithms_compared(
        self, value: Polynomial, wanted: Signs
    ) -> Iterator[tuple[Polynomial, Signs]]:
        """a > 0, b > 0  ⊢  a - b has the sign of log a - log b"""
        if len(value) == 2 and all(
            any(isinstance(a, Exponential) for a in m.powers) for m in value
        ):
            sides = {self.algebra.signs.of({m: c}): {m: c} for m, c in value.items()}
            if set(sides) == {POSITIVE, NEGATIVE}:
                yield minus(*(self.algebra.log(sides[s]) for s in (POSITIVE, NEGATIVE))), wanted
