"""Our own handouts go through our own checker.

The formats and languages take turns; with MAXENT_SYM_THOROUGH=1 each handout gets all four.
"""

import os
from functools import cache

import pytest

from maxent_sym.checking.api import check_file
from maxent_sym.deriving.derivation import derive
from maxent_sym.deriving.general.api import derive_general
from maxent_sym.deriving.general.names import VARIANTS
from maxent_sym.examples import problems
from maxent_sym.problem.bundled import example

FORMS = [(form, lang) for form in ("tex", "md") for lang in ("en", "zh")]


def in_turn(names):
    every = os.environ.get("MAXENT_SYM_THOROUGH")
    return [
        (name, *f) for k, name in enumerate(names) for f in (FORMS if every else [FORMS[k % 4]])
    ]


@cache
def handout(name):
    return derive(example(name)).handout()


def written(document, form, lang):
    return document.latex(lang=lang) if form == "tex" else document.markdown(lang=lang)


def judged(text, form, folder):
    path = folder / f"handout.{form}"
    path.write_text(text, encoding="utf-8")
    return check_file(path).steps


def left_open(steps):
    return [
        (step.source, step.message) for step in steps if step.verdict not in ("proved", "given")
    ]


@pytest.mark.parametrize(("name", "form", "lang"), in_turn(problems()))
def test_every_bundled_handout_passes_strictly(name, form, lang, tmp_path):
    text = written(handout(name), form, lang)
    steps = judged(text, form, tmp_path)
    assert "maxent-sym: skip" not in text
    assert left_open(steps) == []
    assert sum(step.verdict == "proved" for step in steps) >= 20


@pytest.mark.parametrize(("variant", "form", "lang"), in_turn(VARIANTS))
def test_every_variant_passes_strictly(variant, form, lang, tmp_path):
    steps = judged(written(derive_general(variant, multiplier="w"), form, lang), form, tmp_path)
    assert left_open(steps) == []
    assert any(step.verdict == "proved" for step in steps)


@pytest.mark.parametrize(
    ("right", "wrong", "form", "lang"),
    [
        (r"\right) - \mu(x)", r"\right) + \mu(x)", *FORMS[0]),
        (r"\bigr) - \mu(x_2)", r"\bigr) + \mu(x_2)", *FORMS[1]),
        (r"- \tfrac{3}{7} \log Z(x_2)", r"+ \tfrac{3}{7} \log Z(x_2)", *FORMS[2]),
        (r"[f_i] - E_{P_{\lambda}}", r"[f_i] + E_{P_{\lambda}}", *FORMS[3]),
    ],
)
def test_one_flipped_sign_is_caught(right, wrong, form, lang, tmp_path):
    text = written(handout("two-contexts"), form, lang)
    assert right in text
    steps = judged(text.replace(right, wrong, 1), form, tmp_path)
    assert any(step.verdict.is_fault for step in steps)
