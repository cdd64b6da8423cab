import pytest

from maxent_sym.deriving.derivation import derive
from maxent_sym.problem.bundled import example
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem


@pytest.mark.parametrize(
    ("key", "latex"),
    [
        (
            "stationarity",
            r"\frac{\partial L}{\partial P(y_1|x_1)} = "
            r"\frac{4}{7} \bigl(\log P(y_1|x_1) + 1 - \lambda_1\bigr) - \mu(x_1)",
        ),
        ("exponential", r"P(y_1|x_1) = \exp\bigl(\frac{7}{4} \mu(x_1) + \lambda_1 - 1\bigr)"),
        ("partition", r"Z(x_1) = 1 + e^{\lambda_1}"),
        ("model", r"P(y_1|x_1) = \frac{e^{\lambda_1}}{Z(x_1)}"),
        (
            "dual",
            r"\Psi = \frac{3}{7} \lambda_1 + \frac{1}{7} \lambda_2 "
            r"- \frac{4}{7} \log Z(x_1) - \frac{3}{7} \log Z(x_2)",
        ),
    ],
)
def test_terms_stand_where_a_person_puts_them(key, latex):
    assert derive(example("two-contexts")).step(key).formulas()[0] == latex


def test_the_multiplier_can_be_w():
    (latex,) = derive(example("brandeis-die")).step("dual").formulas("w")
    assert latex == r"\Psi = \frac{9}{2} w_1 - \log Z"


def test_long_sums_are_abbreviated_and_omissions_counted():
    derivation = derive(Problem.from_moments(range(1, 211), [Feature("y", equals=7)]))
    first = derivation.step("constraints").formulas()[0]
    assert first == r"P(y_1) + 2 P(y_2) + 3 P(y_3) + \cdots + 210 P(y_{210}) = 7"
    model = derivation.step("model")
    assert len(model.formulas()) + model.omitted == len(model.relations) == 210


def test_kkt_conditions():
    formulas = derive(example("die-with-bounds")).step("kkt").formulas()
    assert formulas[0] == r"\lambda_1 \ge 0"
    assert formulas[2:] == (r"\lambda_2 \le 0", r"\lambda_2 \bigl(\frac{1}{2} - P(y_6)\bigr) = 0")
