"""`derive`: a problem's whole derivation, as steps, as SymPy objects and as NumPy functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from sympy import Expr, ImmutableMatrix, Symbol

from maxent_sym.deriving.written.notation import Cell, Notation
from maxent_sym.deriving.written.numeric import lambdified
from maxent_sym.deriving.written.step import WrittenStep
from maxent_sym.deriving.written.steps import Steps
from maxent_sym.deriving.written.working import Working
from maxent_sym.display.blocks import Block
from maxent_sym.display.shown import Shown
from maxent_sym.errors import InputError
from maxent_sym.logic.step import Verdict
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.dual import Lambdified
from maxent_sym.words import Language, Words

if TYPE_CHECKING:
    from maxent_sym.deriving.general.result import GeneralDerivation
    from maxent_sym.deriving.handout import Handout
    from maxent_sym.solving.solution import Solution

MAX_CELLS = 4_000
MAX_FEATURES = 1_000
MAX_TERMS = 60_000  # non-zero values of the features

_TOO_LARGE = Words(
    "the problem has {size:,} {things}, and derive writes out at most {limit:,}; "
    "solve takes any size",
    "问题有 {size:,} 个{things}，而 derive 最多写出 {limit:,} 个；solve 不受此限",
)
_NO_STEP = Words("there is no step {key!r}; {hint}", "没有 {key!r} 这一步；{hint}")
_RESERVED = Words(
    "the derivation uses the symbol {name} itself; give yours another name",
    "推导本身要用到符号 {name}；请给你的符号换一个名字",
)


@overload
def derive() -> "GeneralDerivation": ...
@overload
def derive(problem: Problem) -> "Derivation": ...
def derive(problem: Problem | None = None) -> "Derivation | GeneralDerivation":
    """This problem written out on its table or, with none, the derivation for all sizes."""
    if problem is None:
        from maxent_sym.deriving.general.api import derive_general

        return derive_general()
    if not isinstance(problem, Problem):
        raise TypeError(f"derive takes a Problem, such as Problem.load(path), not {problem!r}")
    with located(problem.source):
        _check_size(problem)
    notation = Notation(problem)
    ours = {"H", "D", "L", "Psi", *map(str, (*notation.lam, *notation.z, *notation.slack))}
    for name in ours & set(map(str, problem.symbols)):
        raise InputError(_RESERVED.fill(name=name))
    return Derivation(Working(notation))


@dataclass(frozen=True, eq=False, repr=False)
class Derivation(Shown):
    """Each part is computed when it is first asked for. Cells are keyed (x, y), from 0."""

    working: Working

    @property
    def problem(self) -> Problem:
        return self._notation.problem

    @property
    def multipliers(self) -> tuple[Symbol, ...]:
        """λ, in the order of the features."""
        return self._notation.lam

    @property
    def normalisers(self) -> tuple[Symbol, ...]:
        """μ, one for each context."""
        return self._notation.mu

    @property
    def unknowns(self) -> dict[Cell, Symbol]:
        """P(y|x), on each cell that the prior allows."""
        return dict(self._notation.p)

    @cached_property
    def lagrangian(self) -> Expr:
        return self.working.lagrangian.xreplace(self._notation.meanings)

    @cached_property
    def stationarity(self) -> dict[Cell, Expr]:
        """∂L/∂P(y|x)."""
        slopes, meanings = self.working.slopes, self._notation.meanings
        return {cell: slopes[p].xreplace(meanings) for cell, p in self._notation.p.items()}

    @cached_property
    def partition(self) -> tuple[Expr, ...]:
        """Z(x) as a function of λ."""
        return tuple(map(self.working.spelt_out, self.working.partition.values()))

    @cached_property
    def model(self) -> dict[Cell, Expr]:
        """P(y|x) as a function of λ."""
        return {cell: self._in_multipliers(p) for cell, p in self.working.model.items()}

    @cached_property
    def dual(self) -> Expr:
        """Ψ(λ)."""
        return self._in_multipliers(self.working.dual)

    @cached_property
    def gradient(self) -> ImmutableMatrix:
        return ImmutableMatrix([self._in_multipliers(part) for part in self.working.gradient])

    @cached_property
    def steps(self) -> tuple[WrittenStep, ...]:
        return Steps(self.working).all()

    @property
    def holds(self) -> bool:
        """Whether every step that claims anything was proved."""
        return all(step.verdict in (Verdict.PROVED, Verdict.GIVEN) for step in self.steps)

    def step(self, key: str) -> WrittenStep:
        steps = {step.key: step for step in self.steps}
        if key not in steps:
            raise InputError(_NO_STEP.fill(key=key, hint=hint(key, steps)))
        return steps[key]

    def lambdify(self) -> Lambdified:
        """Ψ and its gradient as functions of one vector λ, which cannot overflow."""
        return self._functions

    def solve(self) -> "Solution":
        """Maximise Ψ through the lambdified functions; the certificate is computed without them."""
        return self._solution

    def handout(self, *, multiplier: str = "lambda", plots: bool = False) -> "Handout":
        """The document: each general step beside this problem's, then the answer."""
        from maxent_sym.deriving.handout import handout

        return handout(self, multiplier=multiplier, plots=plots)

    def blocks(self) -> Sequence[Block]:
        return self.handout().blocks()

    def json(self, lang: Language = "en") -> dict[str, Any]:
        return self.solve().json() | {"steps": [step.json(lang) for step in self.steps]}

    def __repr__(self) -> str:
        return f"<Derivation of {self.problem!r}>"

    @property
    def _notation(self) -> Notation:
        return self.working.notation

    @cached_property
    def _functions(self) -> Lambdified:
        self.problem.require_numbers()
        return lambdified(self.working)

    @cached_property
    def _solution(self) -> "Solution":
        from maxent_sym.solving.solve import solve

        return solve(self.problem, objective=self.lambdify())

    @cached_property
    def _definitions(self) -> dict[Symbol, Expr]:
        return dict(zip(self._notation.z, self.partition, strict=True)) | self._notation.meanings

    def _in_multipliers(self, expression: Expr) -> Expr:
        return self.working.spelt_out(expression).xreplace(self._definitions)


def _check_size(problem: Problem) -> None:
    def check(size: int, limit: int, things: Words) -> None:
        if size > limit:
            raise InputError(_TOO_LARGE.fill(size=size, things=things, limit=limit))

    check(problem.cells, MAX_CELLS, Words("cells (contexts × outcomes)", "单元（输入 × 结果）"))
    check(len(problem.features), MAX_FEATURES, Words("features", "特征"))
    check(problem.terms, MAX_TERMS, Words("non-zero feature values", "非零特征值"))
