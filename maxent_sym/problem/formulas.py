"""A real function of the cell (x, y), in each form in which a user may give one."""

import ast
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maxent_sym.errors import InputError
from maxent_sym.problem.arithmetic import Undefined
from maxent_sym.problem.arrays import Floats
from maxent_sym.problem.evaluation import evaluate, rounded
from maxent_sym.problem.grid import Grid, combine
from maxent_sym.problem.hints import closest, hint
from maxent_sym.problem.numbers import exact, is_finite, is_sympy, plain, read_number, spelt
from maxent_sym.problem.rows import Column
from maxent_sym.problem.syntax import mentions, parse, variables
from maxent_sym.words import Words

_UNDEFINED = Words("it is undefined at {cell}: {reason}", "它在 {cell} 处没有定义：{reason}")
_NOT_FINITE = Words("{value!r} is not a finite real number", "{value!r} 不是有限的实数")
_NEVER = Words("{column} is never {label!r}; {hint}", "{column} 不会取 {label!r}；{hint}")
_UNQUOTE = Words("it is a number, so leave out the quotes", "它是数，请去掉引号")
_SHAPE = Words(
    "its values have shape {shape}, but there are {outcomes} outcomes in {contexts} context(s)",
    "它的值的形状是 {shape}，但问题有 {contexts} 个上下文、{outcomes} 个结果",
)
_ARITY = Words("a function must be f(x, y) or f(y)", "函数必须是 f(x, y) 或 f(y) 的形式")


class Formula(ABC):
    """Its tables broadcast to (contexts, outcomes)."""

    @property
    def text(self) -> str:
        """As the user wrote it, if it was written."""
        return ""

    @abstractmethod
    def values(self, grid: Grid, *, exactly: bool) -> Column: ...

    def columns(self, grid: Grid) -> Iterable[str]:
        """Those that it may read."""
        return grid.columns

    def check_names(self, grid: Grid) -> None:  # noqa: B027
        """Refuse a column or label that looks misspelt."""

    def floats(self, grid: Grid) -> Floats:
        values = _defined(self.values(grid, exactly=False), grid)
        return np.array(values.levels, dtype=float)[values.codes]

    def exact(self, grid: Grid) -> NDArray[np.object_]:
        values = _defined(self.values(grid, exactly=True), grid)
        return np.array([exact(level) for level in values.levels], dtype=object)[values.codes]


def formula(value: Any) -> Formula:
    if isinstance(value, Formula):
        return value
    if isinstance(value, str):
        return Expression(value, parse(value))
    if is_sympy(value) and not getattr(value, "is_Matrix", False):
        return Symbolic(value)
    if callable(value):
        return Function(value)
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    return Listed(np.atleast_2d(value if is_numeric else np.array(value, dtype=object)))


@dataclass(frozen=True, eq=False)
class Expression(Formula):
    source: str
    tree: ast.expr

    @property
    def text(self) -> str:
        return self.source.strip()

    def values(self, grid: Grid, *, exactly: bool) -> Column:
        return evaluate(self.tree, grid, exactly=exactly)

    def floats(self, grid: Grid) -> Floats:
        with np.errstate(all="ignore"):
            product = rounded(self.tree, grid)
        return product if np.isfinite(product).all() else super().floats(grid)

    def columns(self, grid: Grid) -> Iterable[str]:
        return [grid.column_of(variable) for variable in variables(self.tree)]

    def check_names(self, grid: Grid) -> None:
        self.columns(grid)
        mentioned = dict.fromkeys(mentions(self.tree))
        for variable, label in mentioned:
            column = grid.column_of(variable)
            levels = grid.positions(column)
            if label in levels:
                continue
            if isinstance(label, str) and read_number(label) in levels.keys() - {None}:
                raise InputError(_NEVER.fill(column=column, label=label, hint=_UNQUOTE))
            others = [level for level in levels if (variable, level) not in mentioned]
            if _is_slip(label, others, is_outcome=column in grid.outcomes.names):
                advice = hint(spelt(label), map(spelt, levels))
                raise InputError(_NEVER.fill(column=column, label=label, hint=advice))


@dataclass(frozen=True, eq=False)
class Symbolic(Formula):
    """A SymPy expression in the columns. Any other symbol names a label: `Eq(sky, sun)`."""

    expression: Any

    @property
    def text(self) -> str:
        return str(self.expression)

    def values(self, grid: Grid, *, exactly: bool) -> Column:
        import sympy

        symbols = [s for s in self.expression.free_symbols if s.name in grid.columns]
        names = {s: sympy.Symbol(s.name) for s in self.expression.free_symbols}
        verdicts = {sympy.Eq: sympy.false, sympy.Ne: sympy.true, sympy.KroneckerDelta: sympy.S.Zero}

        def at(*labels: Any) -> Any:
            terms = (sympy.Symbol(v) if isinstance(v, str) else sympy.S(exact(v)) for v in labels)
            try:
                value = self.expression.xreplace(names | dict(zip(symbols, terms, strict=True)))
            except (TypeError, ValueError, ZeroDivisionError) as error:
                return Undefined(str(error))
            # SymPy has settled the tests between equal labels; those left are between unequal ones.
            value = value.replace(lambda e: type(e) in verdicts, lambda e: verdicts[type(e)])
            return int(bool(value)) if value in (sympy.true, sympy.false) else value

        return combine(at, (grid.columns[symbol.name] for symbol in symbols))

    def check_names(self, grid: Grid) -> None:
        for name in sorted(symbol.name for symbol in self.expression.free_symbols):
            if name not in grid.columns and all(
                name not in c.levels for c in grid.columns.values()
            ):
                grid.column_of(name)


@dataclass(frozen=True, eq=False)
class Function(Formula):
    """f(x, y) or f(y), given x and y in the form in which the user gave them."""

    function: Callable[..., Any]

    def values(self, grid: Grid, *, exactly: bool) -> Column:
        outcomes = [grid.outcomes.packed(y) for y in range(len(grid.outcomes))]
        if self._takes(1):
            results = [self._at(y) for y in outcomes]
        elif self._takes(2):
            contexts = map(grid.contexts.packed, range(len(grid.contexts)))
            results = [self._at(x, y) for x in contexts for y in outcomes]
        else:
            raise InputError(_ARITY)
        return Column(results, np.arange(len(results)).reshape(-1, len(outcomes)))

    def _takes(self, count: int) -> bool:
        try:
            inspect.signature(self.function).bind(*range(count))
        except TypeError:
            return False
        except ValueError:  # built-in functions such as math.log publish no signature
            return count == 1
        return True

    def _at(self, *cell: Any) -> Any:
        try:
            return plain(self.function(*cell))
        except (ArithmeticError, ValueError) as error:
            return Undefined(str(error))


@dataclass(frozen=True, eq=False)
class Listed(Formula):
    """The values themselves, for each outcome or for each context and outcome."""

    table: NDArray[Any]

    def values(self, grid: Grid, *, exactly: bool) -> Column:
        codes = np.arange(self.table.size).reshape(self._fitted(grid).shape)
        return Column([plain(value) for value in self.table.ravel().tolist()], codes)

    def floats(self, grid: Grid) -> Floats:
        if self.table.dtype != object and np.isfinite(self.table).all():
            return self._fitted(grid).astype(float, copy=False)
        return super().floats(grid)

    def _fitted(self, grid: Grid) -> NDArray[Any]:
        contexts, outcomes = grid.shape
        if self.table.shape not in ((1, 1), (1, outcomes), grid.shape):
            shape = self.table.squeeze().shape
            raise InputError(_SHAPE.fill(shape=shape, outcomes=outcomes, contexts=contexts))
        return self.table


def _defined(values: Column, grid: Grid) -> Column:
    for level, value in enumerate(values.levels):
        if not is_finite(value):
            x, y = np.argwhere(values.codes == level)[0]
            reason = value.reason if isinstance(value, Undefined) else _NOT_FINITE.fill(value=value)
            raise InputError(_UNDEFINED.fill(cell=grid.cell(x, y), reason=reason))
    return values


def _is_slip(label: Any, levels: list[Any], *, is_outcome: bool) -> bool:
    """A context that the data happens to lack is no mistake, unless it looks like one.

    'suny' for 'sunny' does, as does True among texts; 'room12' beside 'room13' is another room.
    """
    texts = [level for level in levels if isinstance(level, str)]
    if not isinstance(label, str):
        return 0 < len(texts) == len(levels)
    digits = re.findall(r"\d+", label)
    alike = (text for text in texts if re.findall(r"\d+", text) == digits)
    return is_outcome or closest(label, alike, cutoff=0.8) is not None
