"""From the primal problem through the Lagrangian to the exponential family."""

from maxent_sym.deriving.general.notation import Notation, fact, y
from maxent_sym.deriving.general.script import Script
from maxent_sym.display.blocks import Text, listed
from maxent_sym.logic.derivative import times
from maxent_sym.logic.latex import latex
from maxent_sym.logic.terms import Derivative, Exp, Fact, Log, Sum, Term
from maxent_sym.words import Words


def normalised(n: Notation) -> Fact:
    return fact(Sum(y, n.p), "=", 1)


def constrained(n: Notation) -> Fact:
    reached = n.mean(n.p) + n.slack if n.gaussian else n.mean(n.p)
    return fact(reached, "≥" if n.inequalities else "=", n.target)


def setting(s: Script, n: Notation) -> Text:
    """The sentences that introduce what is given."""
    fields = {"f": n.feature(), "q": n.base, "joint": n.empirical, "weight": n.weight}
    if n.conditional:
        first = s.words(
            "Contexts $x$ and outcomes $y$ range over finite sets. Let {joint} be the empirical "
            "distribution of the data, and {weight} its marginal, which is positive because only "
            "contexts that were seen are kept. The features {f} are any $n$ real functions.",
            "设输入 $x$ 与输出 $y$ 都在有限集合中取值，{joint} 为训练数据的经验分布，{weight} "
            "为其边缘分布；只保留出现过的输入，故它恒为正。"
            "特征函数 {f} 共 $n$ 个，可取任意实数值。",
            **fields,
        )
    else:
        first = s.words(
            "The outcome $y$ ranges over a finite set. "
            "The features {f} are any $n$ real functions.",
            "设结果 $y$ 在有限集合中取值。特征函数 {f} 共 $n$ 个，可取任意实数值。",
            **fields,
        )
    sample = s.words(
        "Let {joint} be the empirical distribution of the data.",
        "记 {joint} 为经验分布。",
        **fields,
    )
    prior = s.words(
        "The prior {q} is positive; an outcome that it forbids is left out of every sum.",
        "先验 {q} 取正值，被它排除的结果不参与求和。",
        **fields,
    )
    return sentences(first, *[sample] * (n.data and not n.conditional), *[prior] * n.prior)


def sentences(*texts: Text) -> Text:
    return listed(texts, " ", "")


def problem(s: Script, n: Notation) -> None:
    s.section(Words("The primal problem", "原始问题"))
    name = Words("conditional entropy", "条件熵") if n.conditional else Words("entropy", "熵")
    measure = s.words(
        "For a model {p}, define the {name}",
        "对于模型 {p}，定义{name}",
        p=n.p,
        name=Words("relative entropy", "相对熵") if n.prior else name,
    )
    s.define("entropy", sentences(setting(s, n), measure), n.information(n.p))
    if not n.stated:
        reason = s.words(
            "Define each feature's expectation under the model and in the data:",
            "定义特征函数关于模型的期望和关于经验分布的期望：",
        )
        s.define("expectations", reason, n.mean(n.p), n.sample_mean)
    else:
        reason = s.words("Define each feature's expectation:", "定义特征函数关于模型的期望：")
        s.define("expectations", reason, n.mean(n.p))
    rows = (
        rf"\min_{{{'P,r' if n.gaussian else 'P'}}} \quad & {latex(n.objective(n.p, n.slack))} \\ "
        rf"\text{{s.t.}} \quad & {latex(constrained(n).relation)}, \quad i = 1, \dots, n \\ "
        rf"& {latex(normalised(n).relation)}" + r", \quad \forall x" * n.conditional
    )
    s.state("constraints", _aim(s, n), rows, constrained(n).relation.left)


def _aim(s: Script, n: Notation) -> Text:
    stated = s.words("Each feature has a stated target $b_i$.", "每个特征有给定的目标值 $b_i$。")
    bounds = s.words(
        "Here a target is a lower bound. An upper bound is a lower bound on the feature's "
        "negative, and an equality is both.",
        "这里目标值是下界；上界可看作特征取负后的下界，等式约束则兼为上下界。",
    )
    gaussian = s.words(
        r"A Gaussian prior of positive width $\sigma$ lets each expectation miss its target by a "
        "slack $r_i$, at a quadratic cost.",
        r"高斯先验（标准差 $\sigma$ 为正数）允许期望偏离目标值，偏差 $r_i$ 按平方计入代价。",
    )
    size = s.words("The positive number $N$ counts the observations.", "正数 $N$ 为样本容量。")
    aim = s.words(
        "Among the models that meet the targets, we want the one {best}:",
        "在满足约束的模型中，求{best}的一个：",
        best=Words("closest to the prior", "最接近先验")
        if n.prior
        else Words("of greatest entropy", "熵最大"),
    )
    cheapest = s.words("The problem is", "于是得到约束最优化问题：")
    return sentences(
        *[stated] * n.stated,
        *[bounds] * n.inequalities,
        *[gaussian, *[size] * n.data, cheapest] if n.gaussian else [aim],
    )


def lagrangian(s: Script, n: Notation) -> None:
    s.section(Words("The Lagrangian", "拉格朗日函数"))
    if n.conditional:
        multipliers = s.words(
            r"Each feature gets a multiplier $\lambda_i$. There is one normalisation constraint "
            r"for each context, so each context gets a multiplier $\mu(x)$ of its own.",
            r"为每个特征约束引入拉格朗日乘子 $\lambda_i$。每个输入各有一条规范化约束，"
            r"因此各有一个乘子 $\mu(x)$。",
        )
    else:
        multipliers = s.words(
            r"Each feature gets a multiplier $\lambda_i$, and the normalisation gets $\mu$.",
            r"为每个特征约束引入拉格朗日乘子 $\lambda_i$，为规范化约束引入乘子 $\mu$。",
        )
    signs = s.words(
        r"As the targets are lower bounds, assume $\lambda_i \ge 0$. An upper bound's multiplier "
        "has the other sign, and an interval's target is the end that the sign selects.",
        r"目标值是下界，故假设 $\lambda_i \ge 0$。上界的乘子符号相反；"
        "区间约束则按乘子的符号取相应的端点作为目标值。",
    )
    define = s.words("Define the Lagrangian", "定义拉格朗日函数")
    reason = sentences(multipliers, *[signs] * n.inequalities, define)
    s.define("lagrangian", reason, n.lagrangian(n.p, n.slack))
    reason = s.words(
        "Differentiate by one entry {p}. Only one term of each sum over outcomes holds that "
        "entry, so those sums disappear:",
        "对其中一个分量 {p} 求偏导。对结果求和的各式中只有一项含有它，所以这些求和号不再出现：",
        p=n.p,
    )
    slope = Derivative(n.lagrangian(n.p, n.slack), n.p)
    s.claim("stationarity", reason, slope, ("=", _slope(n)), given=[fact(n.p, ">", 0)])


def _slope(n: Notation) -> Term:
    return n.weighted(n.log_ratio(n.p) + 1 - n.score) - n.mu


def family(s: Script, n: Notation) -> None:
    s.section(Words("The exponential family", "指数族模型"))
    mu = n.mu / n.weight if n.conditional else n.mu
    solved = fact(n.p, "=", times((n.base, Exp(mu - 1), Exp(n.score))), solves=n.p)
    reason = s.words("Setting this derivative to zero and solving, we get", "令该偏导数为 0，解得")
    stationary = [fact(n.p, ">", 0), fact(_slope(n), "=", 0)]
    s.claim("exponential", reason, n.p, ("=", solved.relation.right), given=stationary)
    reason = s.words("Define the partition function", "定义规范化因子")
    s.define("partition", reason, n.partition)
    reason = s.words(
        "Summing {exponential} over $y$ and using the normalisation constraint gives",
        "将式 {exponential} 两边对 $y$ 求和，并利用规范化约束，得",
    )
    fixed = n.weighted(1 - Log(n.partition))
    s.claim("normaliser", reason, n.mu, ("=", fixed), given=[solved, normalised(n)])
    reason = s.words("Define the model", "定义模型")
    s.define("model", reason, n.model)
    reason = s.words(
        "Substituting {normaliser} into {exponential} shows that this is the stationary point:",
        "把式 {normaliser} 代入式 {exponential}，可见它就是驻点：",
    )
    given = [solved, fact(n.mu, "=", fixed, solves=n.mu)]
    s.claim("stationary", reason, n.p, ("=", n.model), given=given)
    if n.gaussian:
        _slack(s, n)


def _slack(s: Script, n: Notation) -> None:
    slope = n.stiffness * n.slack - n.multiplier()
    reason = s.words("Likewise, the derivative by one slack is", "同样，对偏差求偏导，得")
    s.claim("slack_slope", reason, Derivative(n.lagrangian(n.p, n.slack), n.slack), ("=", slope))
    reason = s.words("Define the slack at which it vanishes:", "定义使它为零的偏差：")
    s.define("slack", reason, n.best_slack)
