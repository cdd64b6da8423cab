"""The distribution that was found: as bars, and as a point of the simplex."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import rel_entr

from maxent_sym.plots.picture import literal
from maxent_sym.problem.arrays import Floats
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.tables import heading
from maxent_sym.words import Language, Words, say

_BARS = 20  # past this many cells, their labels could not be read
_MODEL, _EMPIRICAL = Words("model", "模型"), Words("empirical", "经验分布")
_BLUE, _GREY, _RED = "#0072B2", "#BBBBBB", "#D55E00"
_CORNERS = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])


def distribution(axes: Axes, problem: Problem, model: Floats, lang: Language) -> None:
    """The model beside the data or, with no data, beside where it would be with no constraint."""
    name, other = _reference(problem)
    quantity = "P(y|x)" if problem.is_conditional else "P(y)"
    axes.set_title(say(Words("The distribution", "概率分布"), lang))
    if model.size > _BARS and not problem.is_conditional:
        for values, color, label in ((other, _GREY, name), (model, _BLUE, _MODEL)):
            axes.stairs(
                values[0], np.arange(model.size + 1) + 0.5, color=color, label=say(label, lang)
            )
        axes.set(xlabel=say(Words("outcome, in order", "结果的序号"), lang), ylabel=quantity)
        axes.legend(frameon=False, fontsize="small")
        return
    if model.size > _BARS:
        axes.plot(other.ravel(), model.ravel(), "o", color=_BLUE, alpha=0.4, ms=4, rasterized=True)
        axes.axline((0, 0), slope=1, color=_GREY, linewidth=1, zorder=0)
        axes.set(xlabel=f"{say(name, lang)} {quantity}", ylabel=f"{say(_MODEL, lang)} {quantity}")
        return
    rows = np.arange(model.size)
    axes.barh(rows - 0.2, model.ravel(), 0.4, color=_BLUE, label=say(_MODEL, lang))
    axes.barh(rows + 0.2, other.ravel(), 0.4, color=_GREY, label=say(name, lang))
    labels = [
        problem.outcomes.label(y) + f" | {problem.contexts.label(x)}" * problem.is_conditional
        for x, y in np.ndindex(model.shape)
    ]
    axes.set_yticks(rows, map(literal, labels), fontsize="small")
    axes.set_xlabel(quantity)
    if not problem.is_conditional:
        axes.set_ylabel(literal(heading(problem.outcomes)))
    axes.set_ylim(1.12 * model.size - 0.4, -0.6)
    axes.legend(frameon=False, fontsize="small", ncols=2, loc="lower right")


def _reference(problem: Problem) -> tuple[Words, Floats]:
    if problem.counts is not None:
        name, weights = _EMPIRICAL, problem.counts.astype(float)
    else:
        name = Words("prior", "先验") if problem.has_prior else Words("uniform", "均匀分布")
        weights = _prior(problem)[None, :]
    return name, weights / weights.sum(axis=1, keepdims=True)


def _prior(problem: Problem) -> Floats:
    logs = problem.arrays.log_prior
    return np.ones(len(problem.outcomes)) if logs is None else np.exp(logs[:, 0] - logs.max())


def simplex(axes: Axes, problem: Problem, model: Floats, lang: Language) -> None:
    """Every distribution on three outcomes, with the entropy's contours and the constraints."""
    steps = 80
    grid = np.array([(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)])
    grid, prior = grid / steps, np.maximum(_prior(problem), 1e-6)
    entropy = -rel_entr(grid, prior).sum(axis=1)
    across, up = (grid @ _CORNERS).T
    axes.tricontourf(across, up, entropy, 14, cmap="Blues", alpha=0.55)
    touching = -rel_entr(model[0], prior).sum()
    axes.tricontour(across, up, entropy, [touching], colors=_BLUE, linewidths=1, linestyles="-")
    axes.fill(*_CORNERS.T, fill=False, linewidth=1)
    for k, segment in enumerate(_constraints(problem)):
        label = None if k else say(Words("constraint", "约束"), lang)
        axes.plot(*(segment @ _CORNERS).T, color=_RED, linewidth=1.8, label=label)
    axes.plot(*model[0] @ _CORNERS, "k*", markersize=11, label=say(_MODEL, lang))
    for y, shift in enumerate([(0, -10), (0, -10), (0, 8)]):
        name = literal(problem.outcomes.label(y))
        axes.annotate(
            name, _CORNERS[y], shift, textcoords="offset points", ha="center", va="center"
        )
    title = Words("Relative entropy", "相对熵") if problem.has_prior else Words("Entropy", "熵")
    axes.set_title(say(Words("{name} on the simplex", "单纯形上的{name}").fill(name=title), lang))
    axes.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.08, 0.97))
    axes.set_axis_off()
    axes.legend(frameon=False, fontsize="small", loc="upper right")


def _constraints(problem: Problem) -> list[Floats]:
    """Where each feature's mean is at a bound: the distributions on the triangle's edges."""
    segments, exact, corners = [], problem.exact, np.eye(3)
    for values, lower, upper in zip(exact.features, exact.lower, exact.upper, strict=True):
        for bound in {end for end in (lower, upper) if end is not None}:
            excess = [float(values.get((0, y), 0) - bound) for y in range(3)]
            ends = [
                (excess[a] * corners[b] - excess[b] * corners[a]) / (excess[a] - excess[b])
                for a, b in ((0, 1), (1, 2), (2, 0))
                if excess[a] * excess[b] <= 0 and excess[a] != excess[b]
            ]
            segments += [np.array(ends)] * bool(ends)
    return segments
