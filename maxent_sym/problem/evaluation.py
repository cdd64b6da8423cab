"""The value of an expression on every cell."""

import ast
from functools import partial
from typing import Any

import numpy as np

from maxent_sym.problem.arithmetic import Undefined, calculate, compare
from maxent_sym.problem.arrays import Floats
from maxent_sym.problem.grid import Grid, combine, constant
from maxent_sym.problem.numbers import exact, is_finite
from maxent_sym.problem.rows import Column
from maxent_sym.problem.syntax import labels_tested, operands
from maxent_sym.words import Words

_NO_CONDITION = Words(
    "{value!r} is text, not a condition; compare it with ==",
    "{value!r} 是文本，不是条件；请用 == 比较",
)
_ABSENT = Words("it has no {name!r}", "其中没有 {name!r}")


def evaluate(node: ast.expr, grid: Grid, *, exactly: bool) -> Column:
    """Conditions are always decided exactly, so that rounding never changes a branch."""
    value = partial(evaluate, grid=grid, exactly=exactly)
    decided = partial(evaluate, grid=grid, exactly=True)
    match node:
        case ast.Constant():
            return constant(exact(node.value))
        case ast.Name(id=name):
            column, absent = grid.columns[grid.column_of(name)], Undefined(_ABSENT.fill(name=name))
            return Column([absent if v is None else exact(v) for v in column.levels], column.codes)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return combine(_choose, [decided(test), value(body), value(otherwise)])
        case ast.UnaryOp(op=ast.Not()):
            return combine(lambda v: _choose(v, 0, 1), [decided(node.operand)])
        case ast.BoolOp():
            join = _both if isinstance(node.op, ast.And) else _either
            return combine(join, map(decided, node.values))
        case ast.Compare(left=ast.Name(id=name)) if (labels := labels_tested(node)) is not None:
            return _looked_up(grid, name, labels, isinstance(node.ops[0], ast.Eq | ast.In))
        case ast.Compare():
            return combine(partial(_chain, node), map(decided, operands(node)))
        case ast.BinOp(op=ast.FloorDiv() | ast.Mod() as op):
            return combine(partial(calculate, type(op), exactly=True), map(decided, operands(node)))
        case ast.BinOp(op=op) | ast.UnaryOp(op=op):
            operation: type | str = type(op)
        case ast.Call(func=ast.Name(id=name)):
            operation = name
        case _:
            raise TypeError(f"not an admitted expression: {ast.dump(node)}")
    return combine(partial(calculate, operation, exactly=exactly), map(value, operands(node)))


def rounded(node: ast.expr, grid: Grid) -> Floats:
    """The same in floating point, with NaN where there is no number.

    A product cannot cancel, so `income * (y == 1)` needs no fraction for each distinct income.
    """
    match node:
        case ast.BinOp(op=ast.Mult()):
            return rounded(node.left, grid) * rounded(node.right, grid)
        case ast.Name(id=name):
            column = grid.columns[grid.column_of(name)]
        case _:
            column = evaluate(node, grid, exactly=False)
    numbers = [v if type(v) is float or is_finite(v) else np.nan for v in column.levels]
    return np.array(numbers, dtype=float)[column.codes]


def _looked_up(grid: Grid, variable: str, labels: list[Any], wanted: bool) -> Column:
    """`word == 'the'`, without a comparison for each word of the vocabulary."""
    name = grid.column_of(variable)
    positions = grid.positions(name)
    table = np.full(len(grid.columns[name].levels), not wanted, dtype=np.intp)
    table[[positions[label] for label in labels if label in positions]] = wanted
    return Column([0, 1], table[grid.columns[name].codes])


def _choose(test: Any, yes: Any, no: Any) -> Any:
    """Python takes any text for true, 'no' included; here text is no condition at all."""
    if isinstance(test, str):
        return Undefined(_NO_CONDITION.fill(value=test))
    if isinstance(test, Undefined):
        return test
    return no if compare(ast.Eq, test, 0) else yes


def _both(*values: Any) -> Any:
    *tests, result = values
    for test in reversed(tests):
        result = _choose(test, result, test)
    return result


def _either(*values: Any) -> Any:
    *tests, result = values
    for test in reversed(tests):
        result = _choose(test, test, result)
    return result


def _chain(node: ast.Compare, *values: Any) -> Any:
    """a < b <= c; when the chain ends `in (...)`, the values end with the members."""
    *orders, last = (type(op) for op in node.ops)
    links = [compare(order, *values[k : k + 2]) for k, order in enumerate(orders)]
    subject, *rest = values[len(orders) :]
    if not isinstance(node.comparators[-1], ast.Tuple | ast.List | ast.Set):
        return _both(*links, compare(last, subject, *rest))
    found = _either(*(compare(ast.Eq, subject, member) for member in rest), 0)
    return _both(*links, found if last is ast.In else _choose(found, 0, 1))
