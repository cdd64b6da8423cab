"""The dual function: its value, its meaning as a likelihood, its shape, and why there is no gap."""

from maxent_sym.deriving.general.notation import Notation, entry, fact, i, j, y
from maxent_sym.deriving.general.primal import constrained, normalised, sentences
from maxent_sym.deriving.general.script import Script
from maxent_sym.display.blocks import Text
from maxent_sym.logic.derivative import ZERO, plus
from maxent_sym.logic.terms import Delta, Derivative, Index, Log, Named, Sum
from maxent_sym.words import Words


def value(s: Script, n: Notation) -> None:
    s.section(Words("The dual function", "对偶函数"))
    reason = s.words(
        r"Define the dual function as the Lagrangian at the stationary point. The model is "
        r"normalised, so $\mu$ drops out:",
        r"定义对偶函数为拉格朗日函数在驻点处的值。模型已经规范化，含 $\mu$ 的项随之消失：",
    )
    remainder = n.expected(n.model, n.log_ratio(n.model) - n.score)
    gathered = plus((Sum(i, n.multiplier() * n.target), remainder, n.penalty))
    at_model = n.lagrangian(n.model, n.best_slack)
    s.claim("dual", reason, at_model, ("=", gathered), ("=", n.dual.value), naming=n.dual)
    reason = s.words(
        "A stationary point need not be a minimum, but this one is. For any normalised $P$, the "
        "Lagrangian exceeds the dual by a Kullback–Leibler divergence{squares}, which Gibbs' "
        "inequality keeps from being negative:",
        "驻点未必是极小点，还需验证。对任意规范化的 $P$，拉格朗日函数与对偶函数之差是 KL "
        "散度{squares}，由吉布斯不等式知它非负：",
        squares=Words(" and a sum of squares", "加上平方和") if n.gaussian else "",
    )
    squares = n.stiffness / 2 * Sum(i, (n.slack - n.best_slack) ** 2) if n.gaussian else ZERO
    gap = plus((n.expected(n.p, Log(n.p / n.model)), squares))
    excess = n.lagrangian(n.p, n.slack) - n.dual
    s.claim(
        "minimum", reason, excess, ("=", gap), ("≥", 0), given=[fact(n.p, "≥", 0), normalised(n)]
    )


def likelihood(s: Script, n: Notation) -> None:
    s.section(Words("The dual is the log-likelihood", "对偶函数与对数似然"))
    means = fact(n.target, "=", n.sample_mean.value, solves=entry("b_#1", i))
    sample = s.words(
        "Suppose that the targets are the means of a sample with empirical distribution {joint}, "
        "so that {means}.",
        "假设目标值是某个样本的均值，样本的经验分布为 {joint}，即假设 {means}。",
        joint=n.empirical,
        means=means.relation,
    )
    define = s.words(
        "Define the mean log-likelihood, and expand it:", "定义平均对数似然函数，并将其展开："
    )
    from_prior = n.over_cells(n.empirical * Log(n.base)) if n.prior else ZERO
    expanded = plus(
        (
            n.over_cells(n.empirical * n.score),
            -n.over_contexts(n.weighted(Log(n.partition))),
            from_prior,
        )
    )
    s.claim(
        "likelihood",
        sentences(*[sample] * n.stated, define),
        n.likelihood.value,
        ("=", expanded),
        ("=", plus((n.dual, from_prior, -n.penalty if n.gaussian else ZERO))),
        given=[means] * n.stated,
        naming=n.likelihood,
    )


def shape(s: Script, n: Notation) -> None:
    s.section(Words("Gradient and curvature", "梯度与凹性"))
    reason = s.words(
        "The gradient of the dual is what each constraint still lacks, its target minus the "
        "model's expectation:",
        "对偶函数的梯度正是各约束的残差，即目标值减去模型期望：",
    )
    slope = Derivative(n.dual, n.multiplier())
    s.claim("gradient", reason, slope, ("=", n.residual(n.model, n.best_slack)))
    reason = s.words("Define the centred features", "定义中心化的特征")
    s.define("centred", reason, _centred(n, i))
    reason = s.words(
        "The Hessian is minus the covariance of the features under the model{prior}:",
        "黑塞矩阵是特征在模型下的协方差的相反数{prior}：",
        prior=Words(", less the prior's curvature", "，再减去先验的曲率") if n.gaussian else "",
    )
    hessian = Derivative(slope, n.multiplier(j))
    covariance = n.expected(n.model, _centred(n, i), _centred(n, j))
    ridge = -(Delta(i, j) / n.stiffness) if n.gaussian else ZERO
    s.claim("hessian", reason, hessian, ("=", plus((-covariance, ridge))))
    reason = s.words(
        "So the dual is concave, since along any direction $v$ its curvature is minus a variance:",
        "沿任意方向 $v$，二阶导数都是某个方差的相反数，因此对偶函数是凹函数：",
    )
    v = entry("v_#1", i)
    variance = n.expected(n.model, Sum(i, v * _centred(n, i)) ** 2)
    ridge = -(1 / n.stiffness * Sum(i, v**2)) if n.gaussian else ZERO
    curvature = Sum(i, Sum(j, v * v.symbol(j) * hessian))
    s.claim("concavity", reason, curvature, ("=", plus((-variance, ridge))), ("≤", 0))


def _centred(n: Notation, k: Index) -> Named:
    template = "g_#1(#2,#3)" if n.conditional else "g_#1(#2)"
    return Named(template, (k, *n.cell), n.feature(k) - Sum(y, n.model * n.feature(k)))


def duality(s: Script, n: Notation) -> None:
    s.section(Words("Why min-max equals max-min", "极小极大为何等于极大极小"))
    reason = s.words(
        "If $P$ meets the constraints, the multipliers' terms {vanish}. So by {minimum}, every "
        "value of the dual is a lower bound on the objective:",
        "对满足约束的 $P$，含乘子的各项{vanish}。于是由式 {minimum}，"
        "对偶函数的任何值都是目标函数的下界：",
        vanish=Words("are not positive", "都不大于零")
        if n.inequalities
        else Words("vanish", "都为零"),
    )
    signs = [fact(n.multiplier(), "≥", 0)] * n.inequalities
    s.claim(
        "weak_duality",
        reason,
        n.objective(n.p, n.slack),
        ("≥" if n.inequalities else "=", n.lagrangian(n.p, n.slack)),
        ("≥", n.dual),
        given=[fact(n.p, "≥", 0), normalised(n), constrained(n), *signs],
    )
    reason = s.words(
        "At the model itself, the gap between the two is", "而在模型自身处，二者之差为"
    )
    gap = -Sum(i, n.multiplier() * Derivative(n.dual, n.multiplier()))
    s.claim("gap", reason, n.objective(n.model, n.best_slack) - n.dual, ("=", gap))
    s.argue("strong_duality", sentences(_at_maximum(s, n), _existence(s, n)))


def _at_maximum(s: Script, n: Notation) -> Text:
    if n.inequalities:
        return s.words(
            "Where the dual is greatest over multipliers of the allowed signs, each multiplier "
            "either has zero slope, and its bound is met exactly, or is zero, and its bound is "
            "met with room to spare. So by {gradient} the model is feasible, by {gap} it reaches "
            "the lower bound, and it solves the primal problem.",
            "在乘子符号允许的范围内，对偶函数取最大值时，每个乘子或者偏导数为零，约束恰好取等；"
            "或者自身为零，约束留有余地，这就是互补松弛条件。于是由式 {gradient}，模型满足约束；"
            "由式 {gap}，它达到了下界，因而是原始问题的解。",
        )
    return s.words(
        "Where the dual is greatest its gradient vanishes. There, by {gradient}, the model meets "
        "the constraints, and by {gap} it reaches the lower bound. So it solves the primal "
        "problem, and the least objective equals the greatest dual.",
        "对偶函数在最大值点处梯度为零。此时由式 {gradient}，模型满足全部约束；由式 {gap}，"
        "它达到了下界。所以它就是原始问题的解，且原始问题的最小值等于对偶函数的最大值。",
    )


def _existence(s: Script, n: Notation) -> Text:
    if n.gaussian:
        return s.words(
            "The Gaussian prior makes the dual strongly concave, so this maximum always exists.",
            "高斯先验使对偶函数强凹，所以最大值点总是存在。",
        )
    return s.words(
        "A finite maximum exists exactly when some model with no zero probability meets the "
        "constraints.",
        "当且仅当某个概率处处为正的模型满足约束时，有限的最大值点才存在。",
    )
