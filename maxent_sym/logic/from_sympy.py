"""Reading SymPy relations into terms. A node that is not listed here is refused by name."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from maxent_sym.errors import InputError
from maxent_sym.logic.derivative import ONE, ZERO, times
from maxent_sym.logic.ranges import Ranges, array_of, slots_of
from maxent_sym.logic.symbols import TEMPLATES
from maxent_sym.logic.terms import (
    Add,
    Delta,
    Derivative,
    Entry,
    Exp,
    Fact,
    Index,
    Log,
    Member,
    Mul,
    Number,
    Point,
    Position,
    Pow,
    Product,
    Relation,
    Sign,
    Size,
    Sort,
    Sum,
    Symbol,
    Term,
)

SIGNS: dict[str, Sign] = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
DECLARED: dict[str, Sign] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonpositive": "≤",
    "nonzero": "≠",
}
HIGHEST_ORDER = 8

Scope = Mapping[sympy.Symbol, Index]


def from_sympy(claim: object, assuming: Iterable[object] = ()) -> tuple[Relation, list[Fact]]:
    """The claim and its hypotheses, followed by the signs that their symbols were declared with.

    A free index stands for every value in the range that its array is summed over.
    """
    assumed = [part for item in assuming for part in _conjuncts(item)]
    relations = [_checked(claim), *(_checked(item) for item in assumed if item is not sympy.true)]
    reader = _Reader(Ranges(relations))
    read, *hypotheses = map(reader.relation, relations)
    for size in reader.ranges.ends():
        reader.term(size, {})  # for the sign that it was declared with
    return read, [Fact(relation) for relation in (*hypotheses, *reader.declared)]


def _conjuncts(item: object) -> Sequence[object]:
    return item.args if isinstance(item, sympy.And) else [item]


def _checked(item: object) -> Relational:
    if isinstance(item, Relational):
        return item
    if isinstance(item, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"the relation was reduced to {item} before it could be judged: "
            "write it as Eq(left, right, evaluate=False), not with =="
        )
    raise InputError(f"expected a SymPy relation such as Eq(left, right), but got {item!r}")


class _Reader:
    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges
        self.symbols: dict[object, Symbol] = {}
        self.declared: dict[Relation, None] = {}

    def relation(self, relation: Relational) -> Relation:
        scope = {s: Index(sympy.latex(s), sort) for s, sort in self.ranges.free(relation).items()}
        left, right = self.term(relation.lhs, scope), self.term(relation.rhs, scope)
        return Relation(left, SIGNS[relation.rel_op], right)

    def term(self, node: sympy.Basic, scope: Scope) -> Term:
        if isinstance(node, sympy.Rational | sympy.Float):
            return Number(Fraction(str(node)))
        if node is sympy.E:
            return Exp(ONE)
        if isinstance(node, sympy.Symbol):
            return self._scalar(node, scope)
        if isinstance(node, sympy.Indexed | AppliedUndef):
            return self._entry(node, scope)
        if isinstance(node, sympy.Sum | sympy.Product):
            return self._over(node, node.limits, scope)
        if isinstance(node, sympy.Derivative):
            return self._derivative(node, scope)
        if isinstance(node, sympy.KroneckerDelta) and len(node.args) == 2:
            return self._delta(node, scope)
        if isinstance(node, sympy.Piecewise):
            return self._cases(node.args, scope)
        if type(node) not in (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log):
            raise InputError(f"{type(node).__name__} is not supported, in {node}")
        return _arithmetic(node, tuple(self.term(argument, scope) for argument in node.args))

    def _scalar(self, node: sympy.Symbol, scope: Scope) -> Term:
        if node in scope:
            if not self.ranges.is_summed(sort := scope[node].sort):
                raise InputError(
                    f"{node} is both an index and a number, but no sum gives its range"
                )
            return _shifted(Position(scope[node]), self.ranges.first(sort) - 1)
        if (size := self.ranges.size(node)) is not None:
            whole = _shifted(Size(size[0]), size[1])
            return self._declare(whole, node) if size[1] else whole
        if node.is_integer and node.is_nonnegative:
            return _shifted(Size(self.ranges.count(node)), 0 if node.is_positive else -1)
        return self._symbol(node, sympy.latex(node), (), node)()

    def _declare(self, term: Term, node: sympy.Expr) -> Term:
        signs = [sign for name, sign in DECLARED.items() if getattr(node, f"is_{name}")]
        self.declared.update(dict.fromkeys(Relation(term, sign, ZERO) for sign in signs[:1]))
        return term

    def _entry(self, node: sympy.Expr, scope: Scope) -> Entry:
        sorts = self.ranges.sorts(node)
        points = [
            self._point(s, sort, scope) for s, sort in zip(slots_of(node), sorts, strict=True)
        ]
        holes = ",".join(f"#{k}" for k in range(1, len(sorts) + 1))
        if isinstance(node, sympy.Indexed):
            name = sympy.latex(node.base.label)
            template = f"{{{name}}}_{{{holes}}}" if "_" in name else f"{name}_{{{holes}}}"
            template = TEMPLATES.get((node.base, len(sorts)), template)
        else:
            template = f"{sympy.latex(sympy.Symbol(node.func.__name__))}({holes})"
        return self._symbol(array_of(node), template, sorts, node)(*points)

    def _symbol(
        self, key: object, template: str, sorts: tuple[Sort, ...], node: sympy.Expr
    ) -> Symbol:
        if key not in self.symbols:
            if not node.is_commutative or node.is_real is False:
                raise InputError(f"{node} is declared not to be a real number")
            if node.is_rational is not None:
                raise InputError(
                    f"{node} is no index or size: declare it only real, or with a sign"
                )
            while any(other.template == template for other in self.symbols.values()):
                template = f"{{{template}}}'"  # SymPy tells symbols apart by more than their names
            symbol = self.symbols[key] = Symbol(template, sorts)
            self._declare(symbol(*map(self.ranges.usual_index, sorts)), node)
        return self.symbols[key]

    def _point(self, node: sympy.Basic, sort: Sort, scope: Scope) -> Point:
        if node in scope:
            return scope[node]
        if not isinstance(node, sympy.Integer):
            raise InputError(f"an index must be a symbol or a whole number, not {node}")
        position = int(node) - self.ranges.first(sort) + 1
        if not 1 <= position <= (sort.size or position):
            raise InputError(f"the index {node} lies outside the range that it is summed over")
        return Member(sort, position, str(node))

    def _over(self, node: sympy.Expr, limits: Sequence[sympy.Tuple], scope: Scope) -> Term:
        if not limits:
            return self.term(node.function, scope)
        *inner, limit = limits
        index = Index(sympy.latex(limit[0]), self.ranges.sort(limit))
        body = self._over(node, inner, {**scope, limit[0]: index})
        return Sum(index, body) if isinstance(node, sympy.Sum) else Product(index, body)

    def _derivative(self, node: sympy.Derivative, scope: Scope) -> Term:
        term = self.term(node.expr, scope)
        for variable, order in node.variable_count:
            by = self.term(variable, scope)
            if not isinstance(by, Entry) or not order.is_Integer or order > HIGHEST_ORDER:
                raise InputError(f"cannot differentiate {order} times by {variable}, in {node}")
            for _ in range(order):
                term = Derivative(term, by)
        return term

    def _delta(self, node: sympy.Basic, scope: Scope) -> Term:
        sorts = {scope[side].sort for side in node.args if side in scope}
        if len(sorts) != 1:
            raise InputError(f"{node} must compare indices over one range")
        [sort] = sorts
        return Delta(*(self._point(side, sort, scope) for side in node.args))

    def _cases(self, cases: Sequence[sympy.Tuple], scope: Scope) -> Term:
        """A Piecewise on whether two indices are equal is a mixture by Kronecker deltas."""
        if not cases:
            raise InputError("a Piecewise needs a last case that is True")
        (value, condition), *rest = cases
        if condition is sympy.true:
            return self.term(value, scope)
        if not isinstance(condition, sympy.Eq | sympy.Ne):
            raise InputError(f"Piecewise is supported only on equal indices, not on {condition}")
        same = self._delta(condition, scope)
        here, there = (same, 1 - same) if isinstance(condition, sympy.Eq) else (1 - same, same)
        return times([here, self.term(value, scope)]) + times([there, self._cases(rest, scope)])


def _shifted(term: Term, offset: int) -> Term:
    return term + offset if offset else term


def _arithmetic(node: sympy.Basic, parts: tuple[Term, ...]) -> Term:
    if isinstance(node, sympy.exp):
        return Exp(*parts)
    if isinstance(node, sympy.log):
        return Log(parts[0]) / Log(parts[1]) if len(parts) == 2 else Log(*parts)
    return Pow(*parts) if node.is_Pow else Add(parts) if node.is_Add else Mul(parts)
