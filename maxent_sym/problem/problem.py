"""A maximum-entropy problem, and every way to state one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maxent_sym.errors import InputError
from maxent_sym.problem import samples
from maxent_sym.problem.arrays import Arrays, Features, Floats
from maxent_sym.problem.exact import ExactView
from maxent_sym.problem.features import GivenFeatures, StatedFeatures, feature_named
from maxent_sym.problem.file import read_problem
from maxent_sym.problem.formulas import Formula, formula
from maxent_sym.problem.grid import Grid
from maxent_sym.problem.hints import located
from maxent_sym.problem.labels import Outcomes
from maxent_sym.problem.linear import LinearFeatures, terms_of
from maxent_sym.problem.matrices import matrix_features, observe_arrays
from maxent_sym.problem.numbers import Exact, exact, is_symbolic, plain, spelt, stated
from maxent_sym.problem.observations import Observations, observed, unobserved
from maxent_sym.problem.rows import Rows, Table
from maxent_sym.problem.tables import observe_table
from maxent_sym.words import Words

_PRIOR = Words("the prior", "先验 prior")
_NO_TARGET = Words(
    "{feature} needs equals, at_least or at_most, as there is no data to take its mean from",
    "{feature}需要 equals、at_least 或 at_most，因为没有数据可用来求它的均值",
)
_SIGMA = Words(
    "sigma is {value}; it must be positive, between 1e-100 and 1e100",
    "sigma 是 {value}；它必须是 1e-100 到 1e100 之间的正数",
)
_NEGATIVE = Words("it is negative at {cell}", "它在 {cell} 处是负数")
_UNDERFLOW = Words(
    "it is too small for floating point at {cell}; rescale it, or make it 0 there",
    "它在 {cell} 处太小，浮点数无法表示；请整体缩放，或令它在该处为 0",
)
_NOTHING_ALLOWED = Words("it forbids every outcome ({cell})", "它排除了所有结果（{cell}）")
_OBSERVED = Words(
    "it is 0 at {cell}, which is in the data", "它在 {cell} 处为 0，但数据中有这种情形"
)
_SYMBOLIC = Words(
    "numbers are needed for {symbols}; give them with problem.subs({{symbol: value}})",
    "需要 {symbols} 的数值；请用 problem.subs({{符号: 数值}}) 给出",
)
_IGNORE_NEEDS_TARGET = Words(
    "--ignore is for a table with --target; a problem file uses the columns that its features name",
    "--ignore 只用于配合 --target 的数据表；问题文件只用到特征里写出的列",
)
_NEEDS_NAMES = Words(
    "a prior or stated features need named columns; use from_table or from_samples",
    "使用先验或自定义特征时各列必须有名字；请改用 from_table 或 from_samples",
)


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Find the P(y|x) of greatest entropy whose features have the right means.

    An unconditional problem has one context with no columns. Build one with `load` or a `from_`
    method; the latter all take `title`, `prior` and `sigma`, as in a problem file.
    """

    contexts: Rows
    outcomes: Table
    features: StatedFeatures | LinearFeatures
    counts: NDArray[Any] | None = None  # (contexts, outcomes), of floats or of exact numbers
    prior: Formula | None = None
    sigma: "Exact | None" = None
    title: str = ""
    files: tuple[Path, ...] = ()  # that it was read from

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        target: str | None = None,
        count: str | None = None,
        ignore: str | Iterable[str] = (),
        encoding: str | None = None,
        match_case: bool = False,
    ) -> Self:
        """A TOML problem file or, with `target`, a CSV or TSV table."""
        options: dict[str, Any] = {"count": count, "encoding": encoding, "match_case": match_case}
        if target is not None:
            return cls.from_table(Path(path), target=target, ignore=ignore, **options)
        if ignore:
            raise InputError(_IGNORE_NEEDS_TARGET)
        data, features, settings = read_problem(Path(path), **options)
        return cls._of(data, features, **settings)

    @classmethod
    def from_moments(
        cls, outcomes: Outcomes, features: GivenFeatures = (), **settings: Any
    ) -> Self:
        """An unconditional problem. `outcomes` is a list, or a dict of lists to be combined."""
        return cls._of(unobserved(outcomes), features, **settings)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        equals: Any = None,
        at_least: Any = None,
        at_most: Any = None,
        names: Iterable[str] | None = None,
        outcomes: Outcomes | None = None,
        **settings: Any,
    ) -> Self:
        """An unconditional problem from its outcomes × features matrix and a target a column."""
        rows, features = matrix_features(matrix, names, equals, at_least, at_most)
        data = unobserved(range(rows) if outcomes is None else outcomes)
        return cls._of(data, features, **settings)

    @classmethod
    def from_samples(
        cls,
        pairs: Iterable[tuple[Any, Any]],
        features: GivenFeatures | None = None,
        *,
        outcomes: Outcomes | None = None,
        **settings: Any,
    ) -> Self:
        """Observed pairs (x, y), where x is a label, a tuple, a dict, or None for no context.

        With no `features`, each outcome gets a constant, each number and an indicator of each text.
        """
        data = samples.observe_pairs(pairs, None, outcomes, encode=features is None)
        return cls._of(data, features, **settings)

    @classmethod
    def from_counts(
        cls,
        counts: Any,
        features: GivenFeatures | None = None,
        *,
        outcomes: Outcomes | None = None,
        **settings: Any,
    ) -> Self:
        """`{(x, y): n}`, `{x: {y: n}}`, `{y: n}` or a cross-table; n may be a SymPy symbol."""
        return cls._of(samples.observe_counts(counts, outcomes), features, **settings)

    @classmethod
    def from_table(
        cls,
        table: Any,
        features: GivenFeatures | None = None,
        *,
        target: str,
        count: str | None = None,
        ignore: str | Iterable[str] = (),
        encoding: str | None = None,
        match_case: bool = False,
        **settings: Any,
    ) -> Self:
        """A data frame, a dict of columns, a list of dicts, or the path of a CSV or TSV file."""
        stated_features = None if features is None else StatedFeatures.of(features)
        formulas = stated_features.functions if stated_features else ()
        data = observe_table(
            table,
            {str(target): None},
            formulas,
            count=count,
            encoding=encoding,
            match_case=match_case,
            ignore=[ignore] if isinstance(ignore, str) else list(ignore),
        )
        return cls._of(data, stated_features, **settings)

    @classmethod
    def from_arrays(
        cls, X: Any, y: Any, *, weights: Any = None, intercept: bool = True, **settings: Any
    ) -> Self:
        """A dense or sparse matrix with a row for each observation, and the observed outcomes."""
        return cls._of(observe_arrays(X, y, weights), None, intercept=intercept, **settings)

    @classmethod
    def _of(
        cls,
        data: Observations,
        features: GivenFeatures | StatedFeatures | None,
        *,
        intercept: bool = True,
        prior: Any = None,
        sigma: Any = None,
        title: str = "",
    ) -> Self:
        contexts, outcomes, counts, files = data
        with located(files and files[0]):
            with located(_PRIOR):
                base = None if prior is None else formula(prior)
            if features is None:
                terms = terms_of(contexts) if isinstance(contexts, Table) else contexts.terms
                chosen: Any = LinearFeatures(terms, outcomes, intercept)
            else:
                chosen = (
                    features
                    if isinstance(features, StatedFeatures)
                    else StatedFeatures.of(features)
                )
            problem = cls(contexts, outcomes, chosen, counts, base, _deviation(sigma), title, files)
            problem._validate()
        return problem

    def with_sigma(self, sigma: Any) -> Self:
        """The same problem under a Gaussian prior of this deviation on each multiplier."""
        return replace(self, sigma=_deviation(sigma))

    def subs(self, values: Mapping[Any, Any]) -> Self:
        """The problem with numbers in place of symbols among its targets, counts and sigma."""
        numbers = {symbol: stated(value, str(symbol)) for symbol, value in values.items()}

        def known(value: Any) -> Any:
            return stated(value.subs(numbers), str(value)) if is_symbolic(value) else value

        features, counts = self.features, self.counts
        if isinstance(features, StatedFeatures):
            bounds = {i: (known(a), known(b)) for i, (a, b) in features.bounds.items()}
            features = replace(features, bounds=bounds)
        contexts: Any = self.contexts
        if counts is not None and counts.dtype == object:
            counts = np.vectorize(known, otypes=[object])(counts)
            contexts, counts = observed(contexts, counts)
        sigma = _deviation(known(self.sigma))
        return replace(self, contexts=contexts, features=features, counts=counts, sigma=sigma)

    def __repr__(self) -> str:
        sizes = f"{len(self.contexts)} contexts × {len(self.outcomes)} outcomes"
        return f"<Problem {self.title or self.source!r}: {sizes}, {len(self.features)} features>"

    @property
    def source(self) -> str:
        return str(self.files[0]) if self.files else ""

    @property
    def names(self) -> tuple[str, ...]:
        """Of the features, in the order of λ."""
        return self.features.names

    @property
    def cells(self) -> int:
        return len(self.contexts) * len(self.outcomes)

    @property
    def is_conditional(self) -> bool:
        return bool(self.contexts.names)

    @property
    def has_data(self) -> bool:
        return self.counts is not None

    @property
    def has_prior(self) -> bool:
        return self.prior is not None

    @property
    def has_bounds(self) -> bool:
        return any(lower != upper for lower, upper in self.features.bounds.values())

    @cached_property
    def symbols(self) -> frozenset[Any]:
        """Those left open among the targets, the counts and sigma."""
        numbers = [self.sigma, *(end for pair in self.features.bounds.values() for end in pair)]
        if self.counts is not None and self.counts.dtype == object:
            numbers.extend(self.counts.flat)
        return frozenset(s for number in numbers for s in getattr(number, "free_symbols", ()))

    @property
    def is_symbolic(self) -> bool:
        return bool(self.symbols)

    @property
    def terms(self) -> int:
        """How many of the values f_i(x, y) are not zero."""
        return int((self._floats[0].cellwise().matrix != 0).sum())

    def require_numbers(self) -> None:
        if self.symbols:
            raise InputError(_SYMBOLIC.fill(symbols=", ".join(sorted(map(str, self.symbols)))))

    @cached_property
    def arrays(self) -> Arrays:
        """The problem in floating point."""
        self.require_numbers()
        lower, upper = np.full((2, len(self.features)), np.nan)
        for i, (low, high) in self.features.bounds.items():
            lower[i], upper[i] = (
                (-math.inf if low is None else low),
                (math.inf if high is None else high),
            )
        features, prior = self._floats
        counts = None if self.counts is None else self.counts.astype(float, copy=False)
        sigma = None if self.sigma is None else float(self.sigma)
        return Arrays.of(
            features, counts=counts, lower=lower, upper=upper, prior=prior, sigma=sigma
        )

    @cached_property
    def exact(self) -> ExactView:
        """The problem in exact numbers. It costs a Python object for each non-zero value."""
        with located(self.source):
            if isinstance(self.features, LinearFeatures):
                features = self.features.exact(self.contexts)
            else:
                features = self.features.exact(self._grid(self.contexts))
            prior = 1 if self.prior is None else self.prior.exact(self._grid(self.contexts))
        return ExactView.of(
            features,
            bounds=self.features.bounds,
            prior=self._rows(prior),
            counts=None if self.counts is None else self._rows(self.counts),
            sigma=self.sigma,
        )

    def on(self, contexts: Any) -> tuple[Rows, Features, Floats | None]:
        """New contexts, in their order, with the features and the prior q on them."""
        needed = set(self.contexts.names)
        if isinstance(self.features, StatedFeatures):
            formulas = filter(None, (*self.features.functions, self.prior))
            grid = self._grid(self.contexts)
            needed &= {name for function in formulas for name in function.columns(grid)}
        rows = samples.new_contexts(contexts, like=self.contexts, needed=needed)
        return rows, *self._evaluated(rows)

    @cached_property
    def _floats(self) -> tuple[Features, Floats | None]:
        return self._evaluated(self.contexts)

    def _evaluated(self, contexts: Rows) -> tuple[Features, Floats | None]:
        if isinstance(self.features, LinearFeatures):
            features: Features = self.features.floats(contexts)
        else:
            features = self.features.floats(self._grid(contexts))
        if self.prior is None:
            return features, None
        grid = self._grid(contexts)
        with located(_PRIOR):
            prior = np.broadcast_to(self.prior.floats(grid), grid.shape)
            _refuse(prior < 0, _NEGATIVE, grid)
            if not prior.all():
                _refuse((prior == 0) & (self.prior.exact(grid) != 0), _UNDERFLOW, grid)
            _refuse(~prior.any(axis=1, keepdims=True), _NOTHING_ALLOWED, grid)
        return features, prior

    def _grid(self, contexts: Rows) -> Grid:
        if not isinstance(contexts, Table):
            raise InputError(_NEEDS_NAMES)
        return Grid(contexts, self.outcomes)

    def _rows(self, table: Any) -> tuple[tuple[Exact, ...], ...]:
        rows = np.broadcast_to(table, (len(self.contexts), len(self.outcomes))).tolist()
        return tuple(tuple(exact(plain(value)) for value in row) for row in rows)

    def _validate(self) -> None:
        """Evaluate everything once, so that bad input is refused where the problem is stated."""
        if isinstance(self.features, StatedFeatures):
            self.features.check_names(self._grid(self.contexts))
            for i, name in enumerate(self.names):
                if not self.has_data and i not in self.features.bounds:
                    raise InputError(_NO_TARGET.fill(feature=feature_named(name)))
        if self.prior is not None:
            with located(_PRIOR):
                self.prior.check_names(self._grid(self.contexts))
        prior = self._floats[1]
        if prior is not None and self.counts is not None:
            with located(_PRIOR):
                _refuse((prior == 0) & (self.counts != 0), _OBSERVED, self._grid(self.contexts))


def _refuse(faults: Any, message: Words, grid: Grid) -> None:
    if faults.any():
        raise InputError(message.fill(cell=grid.cell(*np.argwhere(faults)[0])))


def _deviation(sigma: Any) -> "Exact | None":
    if sigma is None:
        return None
    value = stated(sigma, "sigma")
    if not is_symbolic(value) and not 1e-100 < value < 1e100:
        raise InputError(_SIGMA.fill(value=spelt(value)))
    return value
