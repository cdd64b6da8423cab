"""The updates of improved and generalised iterative scaling, from a lower bound on the gain."""

from maxent_sym.deriving.general.notation import Notation, entry, fact, i, j
from maxent_sym.deriving.general.primal import sentences, setting
from maxent_sym.deriving.general.script import Script
from maxent_sym.logic.derivative import ZERO
from maxent_sym.logic.latex import latex
from maxent_sym.logic.substitution import Rule, substitute
from maxent_sym.logic.terms import Derivative, Exp, Fact, Log, Named, Sum, Term
from maxent_sym.words import Words

_STEP = entry(r"\delta_#1", i)


def model(s: Script, n: Notation) -> None:
    s.section(Words("The model", "模型"))
    define = s.words("Define the partition function and the model:", "定义规范化因子与模型：")
    s.define("model", sentences(setting(s, n), define), n.partition, n.model)
    reason = s.words(
        "Define the features' expectations, and the dual function that is to be maximised:",
        "定义特征的期望，以及待极大化的对偶函数：",
    )
    s.define("dual", reason, *[n.sample_mean] * (not n.stated), n.mean(n.model), n.dual)


def first_bound(s: Script, n: Notation) -> None:
    s.section(Words("A bound with no logarithm", "第一个下界：去掉对数"))
    name, moved = rf"{n.letter}+\delta", n.multiplier() + _STEP
    partition = n.partition_at(name, Sum(i, moved * n.feature()))
    dual = n.dual_at(name, moved, partition)
    reason = s.words(
        r"Move the multipliers by a step $\delta$. Since a logarithm lies below its tangent at 1, "
        "the gain has a lower bound:",
        r"给乘子加上增量 $\delta$。对数函数的图像不高于它在 1 处的切线，"
        "因此对偶函数的改变量有下界：",
    )
    linear, ratio = Sum(i, _STEP * n.target), partition / n.partition
    s.claim(
        "gain",
        reason,
        dual - n.dual,
        ("=", linear - n.over_contexts(n.weighted(Log(ratio)))),
        ("≥", linear + 1 - n.over_contexts(n.weighted(ratio))),
        ("=", _bound(n, Exp(Sum(i, _STEP * n.feature())))),
    )


def _bound(n: Notation, growth: Term) -> Term:
    return Sum(i, _STEP * n.target) + 1 - n.expected(n.model, growth)


def _second_bound(s: Script, n: Notation, total: Term, facts: list[Fact]) -> Named:
    """Jensen's inequality, with each feature's share of their `total` as its weight."""
    reason = s.words(
        "The features' shares of that total are weights that add up to one, and the exponential "
        "is convex. So by Jensen's inequality",
        "各特征在总和中所占的比例非负且和为 1，而指数函数是凸函数，由 Jensen 不等式得",
    )
    mixture = Sum(i, n.feature() / total * Exp(_STEP * total))
    s.claim("jensen", reason, Exp(Sum(i, _STEP * n.feature())), ("≤", mixture), given=facts)
    reason = s.words(
        "Putting this into {gain} gives a bound in which the steps are apart. Define it as",
        "代入式 {gain}，得到各分量彼此分离的下界，定义为",
    )
    bound = Named(r"B(\delta)", (), _bound(n, mixture))
    s.define("bound", reason, bound)
    return bound


def improved(s: Script, n: Notation) -> None:
    s.section(Words("Improved iterative scaling", "改进的迭代尺度法"))
    template = r"f^{\#}(#1,#2)" if n.conditional else r"f^{\#}(#1)"
    total = Named(template, n.cell, Sum(j, n.feature(j)))
    facts = [fact(n.feature(), "≥", 0), fact(total, ">", 0)]
    reason = s.words(
        "Assume {sign} and {some}, where we define the features' total",
        "假设 {sign} 且 {some}，其中特征之和定义为",
        sign=facts[0].relation,
        some=facts[1].relation,
    )
    s.define("total", reason, total)
    bound = _second_bound(s, n, total, facts)
    reason = s.words(
        "Its derivative by one step holds no other step:", "它对一个分量的偏导数不含其他分量："
    )
    slope = n.target - n.expected(n.model, n.feature(), Exp(_STEP * total))
    s.claim("iis", reason, Derivative(bound, _STEP), ("=", slope), given=facts)
    _ascent(s, n, bound, total, facts)
    reason = s.words(
        "So the roots of {iis}, found one at a time by Newton's method, maximise the bound, and "
        "make a step that cannot lower the dual.",
        "因此，用牛顿法逐个求出式 {iis} 的零点，就得到下界的最大值点；"
        "以它为增量，对偶函数不会减小。",
    )
    s.argue("iis_ascent", reason)


def _ascent(s: Script, n: Notation, bound: Named, total: Term, facts: list[Fact]) -> None:
    reason = s.words("The bound is concave in each step:", "这个下界关于每个分量都是凹的：")
    curvature = Derivative(Derivative(bound, _STEP), _STEP)
    value = -n.expected(n.model, n.feature(), total, Exp(_STEP * total))
    s.claim("bound_concavity", reason, curvature, ("=", value), ("≤", 0), given=facts)
    reason = s.words("And it is tight when no step is taken:", "增量为零时，下界恰好取到：")
    at_rest = Named("B(0)", (), substitute(bound.value, {_STEP.symbol: Rule((i,), ZERO)}))
    shares = 1 - n.expected(n.model, Sum(i, n.feature() / total))
    s.claim("tight", reason, at_rest, ("=", shares), ("=", 0), given=facts)


def generalised(s: Script, n: Notation) -> None:
    s.section(Words("Generalised iterative scaling", "通用迭代尺度法"))
    total, mean = entry("M"), n.mean(n.model)
    constant = fact(Sum(i, n.feature()), "=", total)
    facts = [fact(n.feature(), "≥", 0), fact(total, ">", 0), constant]
    reason = s.words(
        "Assume {sign} and {some}. One more feature can make up any shortfall, so assume also "
        "that the features have the same total everywhere:",
        "假设 {sign} 且 {some}。不足之数总可以用一个附加特征补齐，故再假设特征之和处处为同一常数：",
        sign=facts[0].relation,
        some=facts[1].relation,
    )
    s.state("total", reason, latex(constant.relation))
    bound = _second_bound(s, n, total, facts)
    reason = s.words("Its derivative by one step is", "它对一个分量的偏导数为")
    slope = n.target - mean * Exp(_STEP * total)
    s.claim("gis_slope", reason, Derivative(bound, _STEP), ("=", slope), given=facts)
    positive = [fact(n.target, ">", 0), fact(mean, ">", 0)]
    reason = s.words(
        "Assume {target} and {mean}. Setting this derivative to zero and solving gives the update",
        "假设 {target} 且 {mean}。令该偏导数为 0，解得更新公式",
        target=positive[0].relation,
        mean=positive[1].relation,
    )
    stationary = [fact(total, ">", 0), *positive, fact(slope, "=", 0)]
    s.claim("gis", reason, _STEP, ("=", 1 / total * Log(n.target / mean)), given=stationary)
    _ascent(s, n, bound, total, facts)
    reason = s.words(
        "So the step {gis} maximises the bound, and cannot lower the dual.",
        "因此式 {gis} 给出下界的最大值点；按它更新，对偶函数不会减小。",
    )
    s.argue("gis_ascent", reason)
