"""Unknown functions, reduced to the arrays that the prover and the refuter know.

Each application becomes an entry of a new array. Two applications get the same array if their
arguments have the same normal form, so f(2a + 2b) is f(2(a + b)), and nothing else is known of f.
What is proved for all values of those arrays holds for every function. A counterexample may not
be one, since it can give different values at arguments that happen to be equal.
"""

from dataclasses import dataclass, field, replace
from itertools import islice, permutations

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.budget import Budget
from maxent_sym.logic.derivative import differentiate
from maxent_sym.logic.forms import Variable
from maxent_sym.logic.latex import latex
from maxent_sym.logic.normal import in_order, normal_form
from maxent_sym.logic.renaming import reindex, with_parts
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Apply, Derivative, Index, Member, Symbol, Term

STEPS = 5_000
MOST_ORDERS = 24  # of an application's indices, tried in search of the canonical one


@dataclass
class Abstraction:
    """The arrays that stand for the applications in some terms."""

    arrays: dict[str, Symbol] = field(default_factory=dict)
    origins: dict[Symbol, Apply] = field(default_factory=dict)

    def of(self, term: Term) -> Term:
        if not any(isinstance(part, Apply) for part in subterms(term)):
            return term
        if isinstance(term, Derivative):
            return self.of(differentiate(term.body, term.by))
        inner = with_parts(term, [self.of(part) for part in term.parts])
        return self._entry(inner) if isinstance(inner, Apply) else inner

    def _entry(self, application: Apply) -> Term:
        orders = islice(permutations(in_order(application)), MOST_ORDERS)
        key, indices = min(((_key(application, o), o) for o in orders), key=lambda pair: pair[0])
        if key not in self.arrays:
            holes = {index: Member(index.sort, 1, f"#{k}") for k, index in enumerate(indices, 1)}
            symbol = Symbol(latex(reindex(application, holes)), tuple(i.sort for i in indices))
            while any(symbol.template == other.template for other in self.origins):
                symbol = replace(symbol, template=symbol.template + "{}")
            self.arrays[key], self.origins[symbol] = symbol, application
        return self.arrays[key](*indices)


def _key(application: Apply, indices: tuple[Index, ...]) -> str:
    """A spelling that two applications share only if they are equal."""
    fixed = {index: Variable(index.sort, f"c{k}") for k, index in enumerate(indices)}
    algebra = Algebra(Budget(STEPS))
    forms = [sorted(normal_form(part, algebra, fixed).items()) for part in application.parts]
    return repr((forms, application.orders, sorted(fixed.values())))
