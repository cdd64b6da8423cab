"""A solution's status in words."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from maxent_sym.problem.problem import Problem
from maxent_sym.solving.conflict import Conflict
from maxent_sym.solving.names import Method, Status
from maxent_sym.solving.relations import Relation
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.tables import cell_name, figure
from maxent_sym.words import Words, joined

_LISTED = 3  # cells or relations
_TERMS = 8  # of a relation
_DEMANDS = 40  # of a conflict, which is of little use unless it is whole

METHODS = {
    Method.NEWTON: Words("Newton's method", "牛顿法"),
    Method.LBFGS: Words("L-BFGS", "L-BFGS 法"),
    Method.GRADIENT: Words("gradient ascent", "梯度上升法"),
    Method.SGD: Words("stochastic gradient ascent", "随机梯度上升法"),
    Method.GIS: Words("generalised iterative scaling", "通用迭代尺度法（GIS）"),
    Method.IIS: Words("improved iterative scaling", "改进的迭代尺度法（IIS）"),
}

_OPTIMAL = Words(
    "Optimal: a finite maximum of Ψ exists, and {method} reached it in {steps}.",
    "最优：Ψ 在有限处取得最大值，{method}经 {steps}达到。",
)
_BOUNDARY = Words(
    "Boundary: no finite λ is optimal. The constraints force {cells} to probability 0 ({which}), "
    "so the distribution shown is a limit. A Gaussian prior (sigma) would give finite multipliers.",
    "边界情形：不存在有限的最优 λ。约束迫使 {cells}的概率为 0（{which}），"
    "所以给出的分布是一个极限。"
    "加上高斯先验（sigma）即可得到有限的乘子。",
)
_STOPPED = Words(
    "Not converged: {method} stopped after {steps} with a residual of {residual}. ",
    "未收敛：{method}经 {steps}后停止，残差为 {residual}。",
)
_SHORT = Words(
    "Ψ is within {shortfall} of its supremum, and more iterations would bring it closer.",
    "Ψ 与其上确界至多相差 {shortfall}，增加迭代次数可以更接近。",
)
_UNDECIDED = Words(
    "Whether a finite optimum exists could not be settled at this size and precision. "
    "A Gaussian prior (sigma) guarantees one.",
    "在这样的规模和精度下无法判定有限的最优解是否存在；加上高斯先验（sigma）则一定存在。",
)
_IMPRECISE = Words(
    "Floating point cannot show that this is the optimum; rescale or centre the features.",
    "浮点运算不足以证明这就是最优解；请对特征作缩放或中心化。",
)
_WRONG_FUNCTIONS = Words(
    "The supplied Ψ and gradient are not those of this problem.",
    "所给的 Ψ 及其梯度与这个问题不符。",
)
_INFEASIBLE = Words("Infeasible: {demands}, but {reach}.", "不可行：{demands}，但{reach}。")
_ASKS = Words('feature "{name}" asks for {target}', "特征“{name}”要求均值{target}")
_TOGETHER = Words(
    "{demands}. Together they put the mean of {sum} at {asked}",
    "{demands}。合起来要求 {sum} 的均值为 {asked}",
)
_BETWEEN = Words("it can only lie between {low} and {high}", "它只能介于 {low} 与 {high} 之间")
_ALWAYS = Words("it is always {low}", "它恒等于 {low}")
_IS_CONSTANT = Words("{sum} is the same for every outcome", "{sum} 对每个结果都相同")
_IS_ZERO = Words("{sum} is 0 in every row", "{sum} 在每一行都是 0")
_DEPENDENT = Words("Some features are dependent: {relations}.", "有些特征线性相关：{relations}。")
_LEAST_NORM = Words(
    " Many multipliers give the same distribution, and those of least norm are shown.",
    "许多组乘子给出同一个分布，这里列出范数最小的一组。",
)


def verdict(solution: Solution) -> Words:
    problem, certificate = solution.problem, solution.certificate
    if solution.conflict is not None:
        return _infeasible(problem, solution.conflict)
    assert certificate is not None
    run = {
        "method": METHODS[solution.method],
        "steps": _counted(len(solution.trace) - 1, "iteration", "次迭代"),
    }
    if solution.status is Status.OPTIMAL:
        return _OPTIMAL.fill(**run)
    if solution.status is Status.BOUNDARY:
        cells = np.argwhere(solution.forced_zeros)
        names = [cell_name(problem.contexts, problem.outcomes, x, y) for x, y in cells[:_LISTED]]
        which = _some(names, len(cells))
        return _BOUNDARY.fill(cells=_counted(len(cells), "cell", "种情形"), which=which)
    if certificate.functions and not certificate.functions.holds:
        reason = _WRONG_FUNCTIONS
    elif certificate.shortfall is None:
        reason = _UNDECIDED if problem.sigma is None else _IMPRECISE
    else:
        reason = _SHORT.fill(shortfall=figure(certificate.shortfall, 2))
    return joined([_STOPPED.fill(**run, residual=figure(certificate.residual, 2)), reason], "", "")


def dependent(relations: tuple[Relation, ...], *, unique: bool) -> Words:
    sentences = [
        (_IS_ZERO if relation.of_columns else _IS_CONSTANT).fill(
            sum=_sum(relation.coefficients, _TERMS)
        )
        for relation in relations[:_LISTED]
    ]
    sentence = _DEPENDENT.fill(relations=_some(sentences, len(relations)))
    return sentence if unique else joined([sentence, _LEAST_NORM], "", "")


def target(problem: Problem, index: int) -> str:
    """What the feature's mean must be, in the numbers that were typed."""
    arrays = problem.arrays
    stated: Any = problem.features.bounds.get(index, (arrays.lower[index], arrays.upper[index]))
    lower, upper = (None if end is None else figure(end) for end in stated)
    if stated[0] == stated[1]:
        return str(lower)
    return (
        f"≥ {lower}" if upper is None else f"≤ {upper}" if lower is None else f"[{lower}, {upper}]"
    )


def _infeasible(problem: Problem, conflict: Conflict) -> Words:
    asks = []
    for name in islice(conflict.coefficients, _DEMANDS):
        wanted = target(problem, problem.names.index(name))
        link = {"≥": " ", "≤": " ", "[": "属于 "}.get(wanted[0], "为 ")
        asks.append(_ASKS.fill(name=name, target=Words(wanted, link + wanted)))
    demands = _some(asks, len(conflict.coefficients))
    if len(asks) > 1:
        asked = figure(conflict.asked)
        bounded = [
            problem.features.bounds.get(problem.names.index(n)) for n in conflict.coefficients
        ]
        if any(pair and pair[0] != pair[1] for pair in bounded):
            above = conflict.asked > conflict.highest
            asked = Words(
                f"{asked} or {'more' if above else 'less'}",
                f"{asked} 或更{'大' if above else '小'}",
            )
        demands = _TOGETHER.fill(
            demands=demands, sum=_sum(conflict.coefficients, _DEMANDS), asked=asked
        )
    low, high = figure(conflict.lowest), figure(conflict.highest)
    reach = (_ALWAYS if low == high else _BETWEEN).fill(low=low, high=high)
    return _INFEASIBLE.fill(demands=demands, reach=reach)


def _sum(coefficients: Mapping[str, Fraction | float], most: int) -> str:
    terms = []
    for name, coefficient in islice(coefficients.items(), most):
        size = figure(max(coefficient, -coefficient), 6)
        term = name if name.isidentifier() or name == "1" else f"[{name}]"
        term = term if size == "1" else size if name == "1" else f"{size}·{term}"
        terms.append(f"{'-' if coefficient < 0 else '+'} {term}")
    return " ".join(terms).removeprefix("+ ") + " …" * (len(coefficients) > len(terms))


def _some(texts: list[str] | list[Words], count: int) -> Words:
    rest = count - len(texts)
    return joined(
        [*texts, *[Words(f"and {rest:,} more", f"另有 {rest:,} 个")] * bool(rest)], "; ", "；"
    )


def _counted(count: int, en: str, zh: str) -> Words:
    return Words(f"{count:,} {en}{'s' * (count != 1)}", f"{count:,} {zh}")
