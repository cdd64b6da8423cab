"""The one builder of the general derivation and its variants."""

from collections.abc import Callable, Sequence

from maxent_sym.deriving.general import dual, primal, regression, scaling
from maxent_sym.deriving.general.names import MULTIPLIERS, VARIANTS
from maxent_sym.deriving.general.notation import Notation
from maxent_sym.deriving.general.result import GeneralDerivation
from maxent_sym.deriving.general.script import Script
from maxent_sym.errors import InputError
from maxent_sym.words import Words, joined

Part = Callable[[Script, Notation], None]

DUALITY: Sequence[Part] = (
    primal.problem,
    primal.lagrangian,
    primal.family,
    dual.value,
    dual.likelihood,
    dual.shape,
    dual.duality,
)
# A derivation of its own: its title, its parts, and the variants that can go with it.
_TOPICS: dict[str, tuple[Words, Sequence[Part], set[str]]] = {
    "gis": (
        Words("The GIS update", "通用迭代尺度法（GIS）的推导"),
        (scaling.model, scaling.first_bound, scaling.generalised),
        {"unconditional", "prior"},
    ),
    "iis": (
        Words("The IIS update", "改进的迭代尺度法（IIS）的推导"),
        (scaling.model, scaling.first_bound, scaling.improved),
        {"unconditional", "prior"},
    ),
    "logistic": (
        Words("Maximum entropy with two classes", "两个类别的最大熵模型"),
        (regression.logistic,),
        set(),
    ),
    "softmax": (
        Words("Maximum entropy as a classifier", "作为分类器的最大熵模型"),
        (regression.softmax,),
        set(),
    ),
}
_UNKNOWN = Words(
    "there is no {kind} {name!r}; choose from {known}", "没有名为 {name!r} 的{kind}；可选：{known}"
)
_APART = Words(
    "the variant {topic!r} does not go with {other!r}; ask for them one at a time",
    "变体 {topic!r} 不能与 {other!r} 同时使用，请分别推导",
)


def derive_general(*variants: str, multiplier: str = "lambda") -> GeneralDerivation:
    """The derivation for all sizes, with each step proved now.

    With no variant it is the conditional model, from the primal problem to strong duality.
    "unconditional", "prior", "gaussian" and "inequalities" change that problem, alone or together.
    "gis", "iis", "logistic" and "softmax" are derivations of their own.
    `multiplier` is the multipliers' letter: "lambda", "w" or "theta".
    """
    for name in variants:
        _require(name, VARIANTS, Words("variant", "变体"))
    notation = Notation(
        conditional="unconditional" not in variants,
        data="unconditional" not in variants,
        stated="unconditional" in variants or "inequalities" in variants,
        prior="prior" in variants,
        gaussian="gaussian" in variants,
        inequalities="inequalities" in variants,
        letter=letter_of(multiplier),
    )
    topic = next((name for name in variants if name in _TOPICS), None)
    if topic is None:
        return build(notation, title_of(notation), DUALITY)
    title, parts, allowed = _TOPICS[topic]
    if others := sorted(set(variants) - allowed - {topic}):
        raise InputError(_APART.fill(topic=topic, other=others[0]))
    return build(notation, title, parts)


def build(notation: Notation, title: Words, parts: Sequence[Part]) -> GeneralDerivation:
    script = Script(notation.letter, notation.domain)
    for part in parts:
        part(script, notation)
    return script.finished(title)


def letter_of(multiplier: str) -> str:
    name = {"λ": "lambda", "θ": "theta"}.get(multiplier, multiplier).removeprefix("\\")
    _require(name, tuple(MULTIPLIERS), Words("multiplier", "乘子记号"))
    return MULTIPLIERS[name]


def title_of(n: Notation) -> Words:
    name = (
        Words("minimum relative entropy", "最小相对熵")
        if n.prior
        else Words("maximum entropy", "最大熵")
    )
    kind = Words("conditional {name}", "条件{name}").fill(name=name) if n.conditional else name
    extras = [Words("a Gaussian prior", "高斯先验")] * n.gaussian
    extras += [Words("inequalities", "不等式约束")] * n.inequalities
    frame = (
        Words("{kind} with {extras}", "带{extras}的{kind}模型")
        if extras
        else Words("{kind}", "{kind}模型")
    )
    title = frame.fill(kind=kind, extras=joined(extras, " and ", "与"))
    return Words(title[0].upper() + title[1:], title.zh)


def _require(name: str, known: Sequence[str], kind: Words) -> None:
    if name not in known:
        raise InputError(_UNKNOWN.fill(kind=kind, name=name, known=", ".join(known)))
