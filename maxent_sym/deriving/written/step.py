"""One step of a written-out derivation: its relations, its reason and its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sympy import Add, Rel, preorder_traversal

from maxent_sym.deriving.written.textbook import textbook
from maxent_sym.display.blocks import Block, Formula, Paragraph
from maxent_sym.display.shown import Shown
from maxent_sym.logic.step import Step
from maxent_sym.words import Language, Words, say

_WHOLE_UP_TO = 200  # terms in a formula; past that its long sums are abbreviated
_OMITTED = Words("There are {count} more of the same form.", "另有 {count} 个同样形式的式子。")


@dataclass(frozen=True, kw_only=True, repr=False)
class WrittenStep(Step, Shown):
    """The verdict is on all the relations, though only the first few may be shown."""

    key: str
    reason: Words
    count: int
    relation: Callable[[int], Rel] = field(compare=False)  # made on demand: there are thousands
    shown: int = 4

    @cached_property
    def relations(self) -> tuple[Rel, ...]:
        return tuple(map(self.relation, range(self.count)))

    @property
    def omitted(self) -> int:
        return max(self.count - self.shown, 0)

    def formulas(self, multiplier: str = r"\lambda") -> tuple[str, ...]:
        """LaTeX for the relations that are shown."""
        relations = map(self.relation, range(self.count - self.omitted))
        return tuple(
            textbook(r, multiplier=multiplier, abbreviate=_is_too_long(r)) for r in relations
        )

    def blocks(self) -> Sequence[Block]:
        formulas = [Formula(latex, verdict=self.verdict) for latex in self.formulas()]
        rest = [Paragraph(_OMITTED.fill(count=self.omitted), aside=True)] * bool(self.omitted)
        return [Paragraph(self.reason), *formulas, *rest]

    def json(self, lang: Language = "en") -> dict[str, Any]:
        return {
            "key": self.key,
            "verdict": str(self.verdict),
            "reason": say(self.reason, lang),
            "latex": list(self.formulas()),
            "omitted": self.omitted,
        }

    def __repr__(self) -> str:
        return f"<step {self.key}: {self.verdict}>"


def _is_too_long(relation: Rel) -> bool:
    terms = 0
    for part in preorder_traversal(relation):
        terms += len(part.args) if isinstance(part, Add) else 0
        if terms > _WHOLE_UP_TO:
            return True
    return False
