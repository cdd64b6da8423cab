"""Each picture by name. All take a `Solution`, or a `Problem` that they then solve."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from maxent_sym.errors import InputError
from maxent_sym.plots.picture import Picture  # first, as it says how to install matplotlib

# isort: split
from maxent_sym.display.shown import known_language
from maxent_sym.plots import ascent, probabilities
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.names import Method, Status
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.solve import solve, unguarded
from maxent_sym.words import Language, Words

Panel = Callable[..., None]  # draws on the axes that it is given, in a `lang`
Subject = Solution | Problem
Methods = Iterable[Method | str] | None

ITERATIONS = 300
_COMPARED_UP_TO = 20_000  # cells × features; past that, only the solution's own run is drawn

_INFEASIBLE = Words(
    "the problem is infeasible, so there is nothing to plot", "问题不可行，无图可画"
)
_FEATURES = Words(
    "the dual can be drawn over one or two multipliers, but the problem has {count}",
    "对偶函数的图只能画一个或两个乘子，而本问题有 {count} 个",
)
_OUTCOMES = Words(
    "the simplex is drawn for three outcomes in one context, but the problem has {outcomes} "
    "outcome(s) in {contexts} context(s)",
    "单纯形图要求只有一个输入、三个结果，而本问题有 {contexts} 个输入、{outcomes} 个结果",
)
_SUFFIX = Words(
    "a plot is saved as .png, .svg or .pdf, not as {suffix!r}",
    "图片只能存为 .png、.svg 或 .pdf，不能存为 {suffix!r}",
)


def convergence(subject: Subject, *, methods: Methods = None, lang: Language = "en") -> Picture:
    """How far Ψ is from its best value at each iteration; by default, for every method."""
    solution = _solved(subject)
    traces = _traces(solution, methods)
    return _picture(lang, partial(ascent.convergence, solution=solution, traces=traces))


def dual(subject: Subject, *, methods: Methods = None, lang: Language = "en") -> Picture:
    """Ψ over one or two multipliers, with each method's path and the primal value."""
    solution = _solved(subject)
    if not _has_landscape(solution.problem):
        raise InputError(_FEATURES.fill(count=len(solution.problem.features)))
    traces = _traces(solution, methods)
    return _picture(lang, partial(ascent.landscape, solution=solution, traces=traces))


def distribution(subject: Subject, *, lang: Language = "en") -> Picture:
    """The model against the empirical distribution or, with no data, against the prior."""
    return _picture(lang, _of_model(probabilities.distribution, _solved(subject)))


def simplex(subject: Subject, *, lang: Language = "en") -> Picture:
    """For three outcomes: the entropy's contours, the constraint lines and the solution."""
    solution = _solved(subject)
    problem = solution.problem
    if not _has_simplex(problem):
        sizes = {"outcomes": len(problem.outcomes), "contexts": len(problem.contexts)}
        raise InputError(_OUTCOMES.fill(**sizes))
    return _picture(lang, _of_model(probabilities.simplex, solution))


def overview(subject: Subject, *, methods: Methods = None, lang: Language = "en") -> Picture:
    """Every picture that suits the problem, in one figure."""
    solution = _solved(subject)
    runs: dict[str, Any] = {"solution": solution, "traces": _traces(solution, methods)}
    return _picture(
        lang,
        _of_model(probabilities.distribution, solution),
        *[_of_model(probabilities.simplex, solution)] * _has_simplex(solution.problem),
        *[partial(ascent.landscape, **runs)] * _has_landscape(solution.problem),
        partial(ascent.convergence, **runs),
    )


def save(subject: Subject, path: str | Path, *, lang: Language = "en") -> None:
    """Write the overview in the format that the file's suffix names."""
    if (suffix := Path(path).suffix).lower() not in (".png", ".svg", ".pdf"):
        raise InputError(_SUFFIX.fill(suffix=suffix))
    overview(subject, lang=lang).savefig(path, dpi=150)


def _solved(subject: Subject) -> Solution:
    solution = solve(subject) if isinstance(subject, Problem) else subject
    if solution.status is Status.INFEASIBLE:
        raise InputError(_INFEASIBLE)
    return solution


def _has_landscape(problem: Problem) -> bool:
    return len(problem.features) in (1, 2)


def _has_simplex(problem: Problem) -> bool:
    return (len(problem.contexts), len(problem.outcomes)) == (1, 3)


def _of_model(draw: Panel, solution: Solution) -> Panel:
    return partial(draw, problem=solution.problem, model=solution.probabilities)


def _traces(solution: Solution, methods: Methods) -> ascent.Traces:
    problem = solution.problem

    def trace(method: Method | str) -> ascent.Traces:
        if solution.status is Status.BOUNDARY:  # show the multipliers running away
            iterates = unguarded(problem, method=method, iterations=ITERATIONS)
            return {Method(method): iterates}
        run = solve(problem, method=method, max_iterations=ITERATIONS)
        return {run.method: run.trace}

    if methods is not None:
        chosen: Sequence[Method | str] = [methods] if isinstance(methods, str) else list(methods)
        return {method: run for name in chosen for method, run in trace(name).items()}
    if problem.cells * len(problem.features) > _COMPARED_UP_TO:
        return {solution.method: solution.trace}
    traces: dict[Method, Any] = {}
    for method in Method:
        with suppress(InputError):  # not every method suits every problem
            traces |= trace(method)
    return traces


def _picture(lang: Language, *panels: Panel) -> Picture:
    rows, columns = (2, 2) if len(panels) == 4 else (1, len(panels))
    size = (5.8, 4.2) if len(panels) == 1 else (4.3 * columns, 3.9 * rows)
    picture = Picture(figsize=size, layout="constrained")
    for position, draw in enumerate(panels, 1):
        axes = picture.add_subplot(rows, columns, position)
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes, lang=known_language(lang))
    picture.share_legend()
    picture.choose_fonts()
    return picture
