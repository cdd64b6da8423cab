"""A derivative that no small edit puts right."""

from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Mistake, Suspect
from maxent_sym.logic.decide import simplified
from maxent_sym.logic.latex import latex
from maxent_sym.words import Words


def worked_out(suspect: Suspect) -> Iterator[Claim]:
    """The left side, simplified by us."""
    value = simplified(suspect.relation.left, suspect.facts)
    yield replace(suspect.claim, sign="=", right=latex(value))


def repairs(suspect: Suspect) -> Iterator[Claim]:
    if suspect.differentiates:
        yield from worked_out(suspect)


MISTAKE = Mistake(
    "wrong-derivative",
    Words("this is not the derivative", "导数求错了"),
    Words(
        "The repair is the derivative worked out afresh, in the document's own symbols.",
        "修正一行是用文中的记号重新求出的导数。",
    ),
    r"$$\frac{d}{dz} \log(1 + e^z) = z e^z$$",
    r"$$\frac{d}{dz} \log(1 + e^z) = \frac{e^z}{1 + e^z}$$",
    repairs,
    is_slip=False,
)
