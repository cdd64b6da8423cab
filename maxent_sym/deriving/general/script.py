"""Writing a derivation down: what is claimed is proved and printed from the same terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from maxent_sym.deriving.general.result import GeneralDerivation, GeneralStep, Section
from maxent_sym.display.blocks import Math, Text, prose
from maxent_sym.logic.decide import decide
from maxent_sym.logic.latex import SIGNS, latex
from maxent_sym.logic.step import Step
from maxent_sym.logic.terms import Fact, Named, Operand, Relation, Sign, Term, as_term
from maxent_sym.words import Words

Link = tuple[Sign, Operand]


@dataclass
class Script:
    """In a reason, `{key}` cites an earlier step's number, and a term is passed as a field."""

    letter: str
    domain: tuple[Fact, ...]
    sections: list[tuple[Words, list[GeneralStep]]] = field(default_factory=list)
    numbers: dict[str, str] = field(default_factory=dict)

    def section(self, title: Words) -> None:
        self.sections.append((title, []))

    def words(self, en: str, zh: str, **fields: Term | Relation | str) -> Text:
        template = Words(*(text.replace(r"\lambda", self.letter) for text in (en, zh)))
        cited = {key: f"({number})" for key, number in self.numbers.items()}
        shown = {k: v if isinstance(v, str) else Math(latex(v)) for k, v in fields.items()}
        return prose(template, **(cited | shown))

    def argue(self, key: str, reason: Text) -> None:
        self.sections[-1][1].append(GeneralStep(key=key, reason=reason))

    def state(self, key: str, reason: Text, formula: str, *sides: Term) -> None:
        """A formula that claims nothing."""
        self._add(key, reason, formula, sides, ())

    def define(self, key: str, reason: Text, *names: Named) -> None:
        rows = (f"{latex(name)} &:= {latex(name.value)}" for name in names)
        self.state(key, reason, r", \\ ".join(rows), *names)

    def claim(
        self,
        key: str,
        reason: Text,
        first: Term,
        *links: Link,
        given: Sequence[Fact] = (),
        naming: Term | None = None,
    ) -> None:
        """A chain, each link of it proved from `given`; `naming` is defined as its first side."""
        sides = (first, *(as_term(side) for _, side in links))
        relations = [Relation(sides[k], sign, sides[k + 1]) for k, (sign, _) in enumerate(links)]
        rows = [f"{SIGNS[r.sign]} {latex(r.right)}" for r in relations]
        if naming is not None:
            rows.insert(0, f":= {latex(first)}")
        formula = latex(naming or first) + " &" + r" \\ &".join(rows)
        verdicts = tuple(decide(relation, (*self.domain, *given)) for relation in relations)
        self._add(key, reason, formula, sides, verdicts)

    def _add(
        self, key: str, reason: Text, formula: str, sides: tuple[Term, ...], links: tuple[Step, ...]
    ) -> None:
        number = self.numbers[key] = str(len(self.numbers) + 1)
        step = GeneralStep(
            key=key, reason=reason, number=number, formula=formula, sides=sides, links=links
        )
        self.sections[-1][1].append(step)

    def finished(self, title: Words) -> GeneralDerivation:
        sections = (Section(heading, tuple(steps)) for heading, steps in self.sections)
        return GeneralDerivation(title, tuple(sections))
