"""A solution as blocks. Each part can be had alone, for a handout."""

import re
from typing import TYPE_CHECKING

from maxent_sym.display.blocks import Block, Formula, Heading, Math, Paragraph, Table, Text, prose
from maxent_sym.display.layout import extent
from maxent_sym.solving import verdict as wording
from maxent_sym.solving.decide import is_small
from maxent_sym.solving.rounding import rounded
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.tables import (
    ROWS,
    cell_header,
    cell_labels,
    cell_name,
    figure,
    first_rows,
    probability_table,
)
from maxent_sym.words import Words

if TYPE_CHECKING:
    from maxent_sym.solving.exact.closed_form import Number

_FEATURE = Words("feature", "特征")
_ESCAPE = Words(
    r"The limit is approached along $\lambda + t\,d$ as $t \to \infty$.",
    r"沿 $\lambda + t\,d$ 令 $t \to \infty$，即趋于这个极限。",
)
_NO_DIGITS = Words(
    "No exact answer was computed: this problem, or that many digits of it, is past the budget.",
    "没有给出精确解：问题的规模或所要的位数超出了计算预算。",
)
_ROUNDED = Words(
    "No exact answer was computed: the constraints hold only to rounding. State them as fractions.",
    "没有给出精确解：各约束只在舍入误差的范围内成立，请改用分数给出。",
)
_NO_FORM = Words(
    "No closed form was found; the decimals are right to the digits shown.",
    "没有找到闭式解；所列小数的各位数字都是准确的。",
)
_VERIFIED = Words(
    "These values were substituted into the conditions for the optimum, and meet them exactly.",
    "这些值已代回最优性条件，均精确成立。",
)
_ROOT = Words(
    "{name} is a root of this irreducible polynomial:", "{name} 是下面这个不可约多项式的根："
)


def everything(solution: Solution) -> list[Block]:
    title = [Heading(solution.problem.title, 1)] if solution.problem.title else []
    blocks = [*title, *verdict(solution)]
    for heading, part in (
        (Words("Multipliers", "乘子"), multipliers),
        (Words("Distribution", "分布"), distribution),
        (Words("Exact answer", "精确解"), exact),
        (Words("Cross-check", "交叉验证"), cross_check),
    ):
        if body := part(solution):
            blocks += [Heading(heading), *body]
    return blocks


def message(solution: Solution) -> str:
    return str(wording.verdict(solution))


def verdict(solution: Solution) -> list[Block]:
    blocks: list[Block] = [Paragraph(wording.verdict(solution))]
    if solution.fit and solution.relations:
        unique = solution.problem.sigma is not None
        blocks.append(Paragraph(wording.dependent(solution.relations, unique=unique), aside=True))
    return blocks


def multipliers(solution: Solution) -> list[Block]:
    problem, fit, certificate = solution.problem, solution.fit, solution.certificate
    if fit is None or certificate is None:
        return []
    escapes = bool(solution.direction)
    header: list[Text] = [_FEATURE, Math(r"\lambda"), *[Math("d")] * escapes]
    header += [
        Words("target", "目标值"),
        Words("model's mean", "模型均值"),
        Words("residual", "残差"),
    ]
    sizes = problem.arrays.features.largest
    rows = [
        [
            name,
            figure(fit.multipliers[i] * (abs(fit.multipliers[i] * sizes[i]) > 1e-14)),
            *[figure(solution.direction.get(name, 0), 6)] * escapes,
            wording.target(problem, i),
            figure(certificate.means[i] * (abs(certificate.means[i]) > 1e-15 * sizes[i])),
            figure(certificate.residuals[i], 2),
        ]
        for i, name in enumerate(problem.names[:ROWS])
    ]
    table = first_rows(header, rows, len(problem.names), "lrrrrr"[: len(header)])
    return [*table, *[Paragraph(prose(_ESCAPE), aside=True)] * escapes]


def distribution(solution: Solution) -> list[Block]:
    if solution.probabilities is None:
        return []
    problem = solution.problem
    return probability_table(problem.contexts, problem.outcomes, solution.probabilities)


def exact(solution: Solution) -> list[Block]:
    problem, answer = solution.problem, solution.exact
    if answer is None:
        if not solution.wants_exact:
            return []
        is_rounded = solution.optimum.borderline and is_small(problem) and rounded(problem).any()
        return [Paragraph(_ROUNDED if is_rounded else _NO_DIGITS)]
    cells = list(answer.probabilities.items())[:ROWS]
    rows = [
        [*cell_labels(problem.contexts, problem.outcomes, *cell), _shown(number)]
        for cell, number in cells
    ]
    header = cell_header(problem.contexts, problem.outcomes)
    blocks = first_rows(header, rows, len(answer.probabilities), "")
    finite = [
        pair
        for pair in enumerate(answer.multipliers)
        if problem.names[pair[0]] in solution.multipliers
    ]
    rows = [[problem.names[i], _shown(number)] for i, number in finite[:ROWS]]
    blocks += first_rows([_FEATURE, Math(r"\lambda")], rows, len(finite), "")
    roots: list[tuple[Text, Number]] = [
        (Math(rf"\exp(\lambda_{{{i + 1}}})"), number) for i, number in finite
    ]
    for cell, number in cells:
        roots.append((f"P({cell_name(problem.contexts, problem.outcomes, *cell)})", number))
    for name, number in [r for r in roots if r[1].polynomial and not _closed_form(r[1])][:1]:
        assert number.polynomial is not None
        blocks += [Paragraph(prose(_ROOT, name=name)), Formula(_latex(number.polynomial.as_expr()))]
    algebraic = cells[0][1].polynomial is not None
    return [*blocks, Paragraph(_VERIFIED if algebraic else _NO_FORM, aside=True)]


def cross_check(solution: Solution) -> list[Block]:
    problem, certificate = solution.problem, solution.certificate
    if certificate is None:
        return []
    penalised = problem.sigma is not None
    primal = (r"\mathrm{KL}(P \,\Vert\, q)" if problem.has_prior else "-H(P)") + " + R" * penalised
    likelihood = r"\mathrm{LL}" + r" - E_{\tilde P} \log q" * problem.has_prior + " - R" * penalised
    functions = certificate.functions
    values: list[tuple[Text, float | None]] = [
        (_named("dual value", "对偶函数值", r"\Psi(\lambda)"), certificate.dual),
        (_named("primal value", "原问题目标值", primal), certificate.primal),
        (_named("entropy", "熵", "H(P)"), certificate.entropy),
        (_named("mean log-likelihood", "平均对数似然", r"\mathrm{LL}"), certificate.log_likelihood),
        (_named("penalty", "惩罚项", "R"), certificate.penalty if penalised else None),
    ]
    errors: list[tuple[Text, float | None]] = [
        (Words("duality gap", "对偶间隙"), certificate.gap),
        (_named("gap to", "对偶函数值与似然之差", likelihood), certificate.likelihood_gap),
        (Words("largest residual", "最大残差"), certificate.residual),
        (
            Words("distance from the best dual value, at most", "与最优对偶值之差的上界"),
            certificate.shortfall,
        ),
        (
            Words("Newton-step test (must be below 1)", "牛顿步检验（须小于 1）"),
            certificate.newton_step,
        ),
        (
            Words("gradient against finite differences", "梯度与有限差分之差"),
            functions.finite_differences if functions else None,
        ),
    ]
    rows: list[tuple[Text, ...]] = [
        (text, figure(value, digits))
        for group, digits in ((values, 12), (errors, 2))
        for text, value in group
        if value is not None
    ]
    if solution.optimum.is_exact:
        rows.append((Words("existence", "解的存在性"), Words("decided exactly", "已精确判定")))
    return [Table((), tuple(rows), "lr")]


def _named(en: str, zh: str, math: str) -> Text:
    return prose(Words(f"{en} ${math}$", f"{zh} ${math}$"))


def _shown(number: "Number") -> Text:
    return _closed_form(number) or number.decimal


def _closed_form(number: "Number") -> Math | None:
    """A formula too wide for the page is left to the JSON."""
    if number.formula is None:
        return None
    latex = _latex(number.formula)
    return Math(latex) if extent(latex) <= 50 else None


def _latex(expression: object) -> str:
    import sympy

    return re.sub(r"\\log\{\\left\((\d+) \\right\)\}", r"\\log \1", sympy.latex(expression))
