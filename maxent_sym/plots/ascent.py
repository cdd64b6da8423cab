"""How the methods climb the dual."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from maxent_sym.plots.picture import literal
from maxent_sym.problem.arrays import Floats
from maxent_sym.solving.dual import Dual
from maxent_sym.solving.names import Method
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.trace import Iterate
from maxent_sym.words import Language, Words, say

Traces = Mapping[Method, Sequence[Iterate]]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_LINES = {
    Method.NEWTON: (Words("Newton", "牛顿法"), "#D55E00", "o"),
    Method.LBFGS: ("L-BFGS", "#0072B2", "s"),
    Method.GRADIENT: (Words("gradient", "梯度法"), "#009E73", "^"),
    Method.SGD: ("SGD", "#999999", "x"),
    Method.GIS: ("GIS", "#CC79A7", "v"),
    Method.IIS: ("IIS", "#E69F00", "D"),
}
_ROUNDING = 1e-16


def _draw(axes: Axes, method: Method, across: Floats, up: Floats, lang: Language) -> None:
    name, color, marker = _LINES[method]
    marked = np.unique(np.geomspace(1, len(up), 25).astype(int)) - 1
    # Gradient ascent can retrace L-BFGS, and IIS can retrace GIS: dashes let both be seen.
    dashes = "--" if method in (Method.GRADIENT, Method.IIS) else "-"
    (line,) = axes.plot(across, up, dashes + marker, color=color, label=say(name, lang))
    line.set(markevery=marked.tolist(), markersize=4.5, markerfacecolor="none", linewidth=1.2)


def convergence(axes: Axes, solution: Solution, traces: Traces, lang: Language) -> None:
    best = solution.optimum.fit.value
    floor = _ROUNDING * max(1, abs(best))
    for method, trace in traces.items():
        shortfall = np.maximum(best - np.array([step.dual for step in trace]), floor)
        shortfall = shortfall[: np.argmin(shortfall) + 1]  # what follows is rounding
        _draw(axes, method, np.arange(len(shortfall), dtype=float), shortfall, lang)
    if max(map(len, traces.values()), default=0) > 20:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:g}")
    else:
        axes.locator_params("x", integer=True)
    axes.set(yscale="log", xlim=(0, None), xlabel=say(Words("iteration", "迭代次数"), lang))
    axes.set_ylabel(say(Words("distance of Ψ from its best value", "Ψ 与最优值之差"), lang))
    axes.set_title(say(Words("Convergence", "收敛过程"), lang))


def landscape(axes: Axes, solution: Solution, traces: Traces, lang: Language) -> None:
    """Ψ over its one or two multipliers, with the path of each method."""
    paths = {m: np.array([step.multipliers for step in trace]) for m, trace in traces.items()}
    best = solution.optimum.fit.multipliers
    visited = np.vstack([best, np.zeros_like(best), *paths.values()])
    largest = solution.problem.arrays.features.largest
    spread = np.maximum(np.ptp(visited, axis=0), 0.3 / np.where(largest > 0, largest, 1))
    ends = zip(visited.min(axis=0) - 0.3 * spread, visited.max(axis=0) + 0.5 * spread, strict=True)
    grids = [np.linspace(low, high, 201 if len(best) == 1 else 41) for low, high in ends]
    names = [f"λ ({literal(name)})" for name in solution.problem.names]
    if len(best) == 1:
        _curve(axes, solution, grids[0], lang)
        for method, trace in traces.items():
            _draw(axes, method, paths[method][:, 0], np.array([s.dual for s in trace]), lang)
        axes.set(xlabel=names[0], ylabel="Ψ(λ)")
    else:
        _contours(axes, solution, grids[0], grids[1], lang)
        for method, path in paths.items():
            _draw(axes, method, path[:, 0], path[:, 1], lang)
        axes.set(xlabel=names[0], ylabel=names[1])
    axes.set_title(say(Words("The dual function", "对偶函数"), lang))


def _heights(solution: Solution, points: Floats) -> Floats:
    """Ψ at each point; it is minus infinity where a bound's multiplier has the wrong sign."""
    dual = Dual(solution.problem.arrays)
    with np.errstate(all="ignore"):
        return np.ma.masked_invalid([dual.at(point).value for point in points])


def _curve(axes: Axes, solution: Solution, grid: Floats, lang: Language) -> None:
    axes.plot(grid, _heights(solution, grid[:, None]), color="black", linewidth=1.5)
    if solution.certificate:
        name = say(Words("primal value", "原始问题最优值"), lang)
        axes.axhline(solution.certificate.primal, color="black", ls="--", lw=1, label=name)


def _contours(axes: Axes, solution: Solution, across: Floats, up: Floats, lang: Language) -> None:
    points = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    heights, fit = _heights(solution, points).reshape(len(up), -1), solution.optimum.fit
    levels = fit.value - (fit.value - heights.min()) * np.linspace(1, 0.06, 10) ** 2
    lines = axes.contour(across, up, heights, levels, colors="0.7", linewidths=0.7, linestyles="-")
    axes.clabel(lines, levels[1::3], fmt="%.3g", fontsize="x-small", colors="0.4")
    if solution.certificate and not solution.direction:
        name = Words("primal value {value:.4g}", "原始问题最优值 {value:.4g}")
        label = say(name.fill(value=solution.certificate.primal), lang)
        axes.plot(*fit.multipliers, "k*", markersize=11, zorder=4, label=label)
