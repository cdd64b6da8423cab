"""Writing down a failing instance so that a student can redo it by hand."""

from contextlib import suppress
from fractions import Fraction

from flint import arb

from maxent_sym.logic.algebra import Algebra
from maxent_sym.logic.arithmetic import Value, exact, is_negligible
from maxent_sym.logic.budget import Budget, ExhaustedError
from maxent_sym.logic.closed_forms import exact_form
from maxent_sym.logic.counterexample import Counterexample
from maxent_sym.logic.evaluation import At, Evaluator, Positions
from maxent_sym.logic.forms import UNIT
from maxent_sym.logic.latex import filled, latex
from maxent_sym.logic.relevance import vocabulary
from maxent_sym.logic.sampling import Cell, Sample
from maxent_sym.logic.terms import Choice, Relation, Symbol, Term
from maxent_sym.logic.writing import Writer

STEPS = 200_000
CLOSED_FORM_STEPS = 2_000
LARGEST_PLAIN = 100_000
LONGEST_CLOSED_FORM = 40


def described(claim: Relation, drawn: Sample, at: At) -> Counterexample:
    read: dict[Cell, Value] = {}
    chosen: dict[str, int] = {}

    def entry(symbol: Symbol, positions: Positions) -> Value:
        return read.setdefault((symbol, positions), drawn.entry(symbol, positions))

    def choice(point: Choice, positions: Positions) -> int:
        return chosen.setdefault(_name(point.template, positions), drawn.choice(point, positions))

    evaluator = Evaluator(drawn.sizes, entry, choice, Budget(STEPS))
    left, right = evaluator.value(claim.left, at), evaluator.value(claim.right, at)
    digits = next((n for n in range(4, 50) if _rounded(left, n) != _rounded(right, n)), 4)
    sorts = [sort for sort in vocabulary(claim.difference).sorts if not sort.size]
    cells = sorted(read, key=lambda cell: (cell[0].template, cell[1]))
    evaluator = drawn.evaluator(Budget(CLOSED_FORM_STEPS))
    return Counterexample(
        sizes=tuple((sort.name, drawn.sizes[sort]) for sort in sorts),
        values=tuple((_name(s.template, p), _shown(read[s, p], digits)) for s, p in cells),
        indices=(*((index.name, k) for index, k in at.items()), *chosen.items()),
        left=_shown(left, digits),
        right=_shown(right, digits),
        closed_forms=tuple(_closed_form(side, evaluator, at) for side in (claim.left, claim.right)),
    )


def _name(template: str, positions: Positions) -> str:
    return filled(template, [str(k) for k in positions]) if positions else template


def _shown(value: Value, digits: int) -> str:
    """A fraction if it is a short one to 30 digits, as e^{log 2} is; else a rounded decimal."""
    if abs(value) < LARGEST_PLAIN:
        plain = Fraction(float(value)).limit_denominator(LARGEST_PLAIN)
        if is_negligible(value - exact(plain)):
            return str(plain)
    return "≈" + _rounded(value, digits)


def _rounded(value: Value, digits: int) -> str:
    return arb(value).str(digits, radius=False)


def _closed_form(side: Term, evaluator: Evaluator, at: At) -> str:
    """Such as -2 log 2, if it is short enough to help."""
    with suppress(ExhaustedError):
        if (form := exact_form(side, evaluator, at)) and set(form) != {UNIT}:
            text = latex(Writer(Algebra(evaluator.budget)).term(form, {}))
            return text if len(text) <= LONGEST_CLOSED_FORM else ""
    return ""
