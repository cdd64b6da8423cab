"""The sentence that leads to each written-out formula."""

from maxent_sym.words import Words

ENTROPY = Words("On this table, define the entropy", "在本题的表上，定义熵")
RELATIVE_ENTROPY = Words(
    "On this table, define the entropy relative to the prior", "在本题的表上，定义关于先验的相对熵"
)
CONSTRAINTS = Words(
    "There is a constraint on each feature's mean, and each distribution must sum to 1.",
    "每个特征的均值各有一条约束，每个分布之和还须为 1。",
)
SLACK = Words(
    "The Gaussian prior lets each mean miss its target by a slack.",
    "高斯先验允许各均值与目标值有一个偏差。",
)
INTERVAL = Words(
    "For an interval, b is its lower end if the multiplier is positive, and else its upper end.",
    "对于区间约束，乘子为正时 b 取区间下端，否则取上端。",
)
LAGRANGIAN = Words(
    "With a multiplier for each feature and one for each context, define the Lagrangian",
    "为每个特征和每个输入各引入一个乘子，定义拉格朗日函数",
)
LAGRANGIAN_OF_ONE = Words(
    "With a multiplier for each feature and one for the normalisation, define the Lagrangian",
    "为每个特征和规范化约束各引入一个乘子，定义拉格朗日函数",
)
STATIONARITY = Words("Differentiate by each probability:", "对每个概率求偏导：")
EXPONENTIAL = Words("Setting each derivative to zero and solving, we get", "令各偏导数为 0，解得")
PARTITION = Words("Define the partition function", "定义规范化因子")
NORMALISER = Words("The probabilities must sum to 1, which gives", "由概率之和为 1，得")
MODEL = Words("Substituting back gives the model:", "代回，得到模型：")
MINIMUM = Words(
    "Each second derivative is positive and the mixed ones are zero, so this point is the minimum:",
    "各二阶偏导数为正，混合偏导数为 0，所以该驻点是最小值点：",
)
BEST_SLACK = Words(
    "Setting the derivative by each slack to zero gives", "令关于各偏差的偏导数为 0，得"
)
DUAL = Words(
    "The Lagrangian at this minimum is the dual function:",
    "把最小值点代入拉格朗日函数，得对偶函数：",
)
LIKELIHOOD = Words(
    "Expanding the mean log-likelihood of the data gives the dual function again.",
    "展开数据的平均对数似然，又得到对偶函数。",
)
LIKELIHOOD_OF_ANY = Words(
    "Expand the mean log-likelihood under any distribution. If that distribution meets the "
    "targets, the right side is the dual function.",
    "展开任一经验分布下的平均对数似然；只要该分布满足各约束，右边就是对偶函数。",
)
PRIOR_CONSTANT = Words(
    "The prior adds a term that the multipliers do not affect.", "先验只带来与乘子无关的一项。"
)
PENALTY = Words(
    "The dual also subtracts the Gaussian penalty.", "对偶函数还要再减去高斯先验的惩罚项。"
)
GRADIENT = Words(
    "Each derivative of the dual is a feature's target minus its mean under the model.",
    "对偶函数的各偏导数等于特征的目标值减去它在模型下的期望。",
)
SHRINKAGE = Words("The penalty pulls each multiplier towards 0.", "惩罚项把各乘子拉向 0。")
KKT = Words(
    "The KKT conditions require each bound's multiplier to have the bound's sign, and to be 0 "
    "unless the bound is reached. So assume:",
    "KKT 条件要求各不等式约束的乘子符号正确，且约束不取等号时乘子为 0：",
)
