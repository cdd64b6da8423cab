"""Softmax and logistic regression, as the maximum-entropy models of particular features."""

from maxent_sym.deriving.general.notation import Notation, entry, x, y
from maxent_sym.deriving.general.script import Script
from maxent_sym.display.blocks import Text
from maxent_sym.logic.terms import Delta, Derivative, Exp, Index, Log, Named, Sort, Sum
from maxent_sym.words import Words

_M = Index("j", Sort("d"))
_INPUT = entry("u_#1(#2)", _M, x)


def _setting(s: Script, n: Notation, features: str) -> Text:
    return s.words(
        "Let {joint} be the empirical distribution of inputs and classes, and {weight} its "
        "marginal. An input is described by $d$ numbers {u}. {features}",
        "设 {joint} 为输入与类别的经验分布，{weight} 为其边缘分布。"
        "每个输入由 $d$ 个数 {u} 描述。{features}",
        joint=n.empirical,
        weight=n.weight,
        u=_INPUT,
        features=features,
    )


def softmax(s: Script, n: Notation) -> None:
    s.section(Words("Softmax regression", "Softmax 回归"))
    k = Index("k", y.sort)
    weight = entry(f"{n.letter}_{{#1,#2}}", k, _M)
    feature = Named("f_{#1,#2}(#3,#4)", (k, _M, x, y), Delta(y, k) * _INPUT)
    features = Words(
        "Define one feature for each class and each of those numbers, switched on by the class:",
        "对每个类别和每个分量定义一个特征，它只在输出为该类别时起作用：",
    )
    s.define("features", _setting(s, n, features), feature)
    score, own = Sum(k, Sum(_M, weight * feature)), Sum(_M, weight.symbol(y, _M) * _INPUT)
    reason = s.words(
        "Only the class's own weights are left in the exponent:", "指数中只剩下该类别自己的权重："
    )
    s.claim("score", reason, score, ("=", own))
    reason = s.words(
        "So the maximum-entropy model of these features is the softmax of the scores. Define",
        "所以这些特征的最大熵模型正是各类别得分的 softmax。定义",
    )
    model = Named(f"P_{{{n.letter}}}(#2|#1)", (x, y), Exp(own) / Sum(y, Exp(own)))
    s.define("softmax", reason, model)
    likelihood = Named(rf"\ell({n.letter})", (), n.over_cells(n.empirical * Log(model)))
    s.define(
        "likelihood", s.words("Define the mean log-likelihood", "定义平均对数似然函数"), likelihood
    )
    reason = s.words(
        "Its gradient is the inputs, weighted by observed minus predicted frequency:",
        "它的梯度是输入的加权和，权重为观测频率与预测频率之差：",
    )
    slope = Sum(x, (n.empirical - n.weight * model) * _INPUT)
    s.claim("softmax_gradient", reason, Derivative(likelihood, weight.symbol(y, _M)), ("=", slope))


def logistic(s: Script, n: Notation) -> None:
    s.section(Words("Logistic regression", "逻辑斯谛回归"))
    weight = entry(f"{n.letter}_#1", _M)
    score = Named("s(#1)", (x,), Sum(_M, weight * _INPUT))
    reason = s.words(
        "There are two classes, and an input is described by $d$ numbers {u}. Take these numbers "
        "as the features of the first class, and give the second class features that are all "
        "zero. Define the first class's score",
        "设有两个类别，每个输入由 $d$ 个数 {u} 描述。以这些数作为第一类的特征，第二类的特征全取零。"
        "定义第一类的得分",
        u=_INPUT,
    )
    s.define("logit", reason, score)
    reason = s.words(
        r"Define $\pi(x)$ as the probability of the first class under the maximum-entropy model. "
        "The second class has score zero, so this is the logistic function:",
        r"定义 $\pi(x)$ 为最大熵模型给第一类的概率。第二类的得分为零，所以它就是逻辑斯谛函数：",
    )
    chance = Named(r"\pi(#1)", (x,), Exp(score) / (Exp(score) + 1))
    s.claim("logistic", reason, chance.value, ("=", 1 / (1 + Exp(-score))), naming=chance)
    reason = s.words("The log-odds are linear in the weights:", "对数几率是权重的线性函数：")
    s.claim("log_odds", reason, Log(chance / (1 - chance)), ("=", score))
    share = entry("t(#1)", x)
    reason = s.words(
        "Let {weight} be the frequency of an input in the data, and {share} the share of the "
        "first class at that input. Define the mean log-likelihood, and expand it:",
        "记 {weight} 为输入在数据中的频率，{share} 为该输入下第一类所占的比例。"
        "定义平均对数似然函数，并将其展开：",
        weight=n.weight,
        share=share,
    )
    mean = Sum(x, n.weight * (share * Log(chance) + (1 - share) * Log(1 - chance)))
    likelihood = Named(rf"\ell({n.letter})", (), mean)
    expanded = Sum(x, n.weight * (share * score - Log(1 + Exp(score))))
    s.claim("logistic_likelihood", reason, mean, ("=", expanded), naming=likelihood)
    reason = s.words(
        "Its gradient is the inputs, weighted by observed minus predicted share:",
        "它的梯度是输入的加权和，权重为观测比例与预测概率之差：",
    )
    slope = Sum(x, n.weight * (share - chance) * _INPUT)
    s.claim("logistic_gradient", reason, Derivative(likelihood, weight), ("=", slope))
