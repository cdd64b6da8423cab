import subprocess
import sys

import numpy as np
import pytest

from maxent_sym.errors import InputError
from maxent_sym.problem.bundled import example
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem
from maxent_sym.solving.solve import solve
from tests.display.tools import need

pytest.importorskip("matplotlib")

from maxent_sym import plots
from maxent_sym.plots import picture

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def lines(figure):
    return {line.get_label(): line.get_xydata() for line in figure.axes[0].lines}


def prices(mean=5.7, labels=(5, 6, 8)):
    costs = dict(zip(labels, (5, 6, 8), strict=True))
    return Problem.from_moments(list(labels), [Feature(lambda y: costs[y], equals=mean)])


def test_every_method_is_compared_and_newton_needs_fewer_steps_than_gis():
    drawn = lines(plots.convergence(example("brandeis-die")))
    assert set(drawn) == {"Newton", "L-BFGS", "gradient", "SGD", "GIS", "IIS"}
    assert len(drawn["Newton"]) < len(drawn["GIS"])
    assert drawn["Newton"][0, 1] == pytest.approx(np.log(6) - 1.613581098154)


def test_the_primal_value_touches_the_top_of_the_dual():
    curve, primal, newton = lines(plots.dual(example("brandeis-die"), methods="newton")).values()
    assert curve[:, 1].max() == pytest.approx(primal[0, 1], abs=1e-4)
    assert newton[-1] == pytest.approx([0.371048938081, -1.613581098154])


def test_paths_over_two_multipliers_end_at_the_optimum():
    drawn = lines(plots.dual(example("two-contexts"), methods=["lbfgs", "iis"]))
    for name in ("L-BFGS", "IIS"):
        assert drawn[name][-1] == pytest.approx(np.log([3, 1 / 2]), abs=1e-2)


def test_on_separable_data_the_path_runs_away():
    path = lines(plots.dual(prices(mean=8), methods=["newton"]))["Newton"]
    assert path[-1, 0] > 10


def test_the_bars_are_the_model_and_the_data():
    solution = solve(example("nine-rows"))
    model, empirical = plots.distribution(solution).axes[0].containers
    assert model.datavalues == pytest.approx(solution.probabilities.ravel())
    counts = solution.problem.counts.astype(float)
    assert empirical.datavalues == pytest.approx((counts / counts.sum(1, keepdims=True)).ravel())


def test_the_solution_lies_on_the_constraint_line():
    drawn = lines(plots.simplex(prices()))
    (a, b), point = drawn["constraint"], drawn["model"][0]
    assert np.linalg.det([b - a, point - a]) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("name", ["plot.png", "plot.svg", "plot.PDF"])
def test_labels_stay_text_in_a_saved_plot(name, tmp_path):
    plots.save(prices(labels=(r"$\oops$", "a_b & <c>", "100%")), tmp_path / name)
    start = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}[name[-3:].lower()]
    assert (tmp_path / name).read_bytes().startswith(start)


def test_chinese_labels_have_their_glyphs():
    installed = set(picture.fontManager.get_font_names()) & set(picture._CHINESE_FONTS)
    need(installed, "a Chinese font (fonts-noto-cjk)")
    assert plots.overview(example("chuxing"), lang="zh")._repr_png_().startswith(b"\x89PNG")


def test_a_missing_font_is_named(monkeypatch):
    monkeypatch.setattr(picture.fontManager, "get_font_names", lambda: ["DejaVu Sans"])
    with pytest.raises(InputError, match="Noto Sans CJK SC"):
        plots.distribution(example("chuxing"))


def test_a_missing_matplotlib_is_named():
    program = "import sys; sys.modules['matplotlib'] = None; import maxent_sym.plots"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install matplotlib" in run.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.dual(example("nine-rows")), "has 4"),
        (lambda: plots.simplex(example("brandeis-die")), "has 6 outcome"),
        (lambda: plots.overview(prices(mean=9)), "infeasible"),
        (lambda: plots.convergence(prices(), methods=["adam"]), "'adam'"),
        (lambda: plots.save(prices(), "plot.doc"), r"\.png"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(InputError, match=message):
        draw()


def test_many_outcomes_are_drawn_in_their_order():
    solution = solve(Problem.from_moments({"k": range(50)}, [Feature("k", equals=7)]))
    uniform, model = plots.distribution(solution).axes[0].patches
    assert uniform.get_data().values == pytest.approx(1 / 50)
    assert model.get_data().values == pytest.approx(solution.probabilities[0])
