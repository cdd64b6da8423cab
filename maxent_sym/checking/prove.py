"""One claim, or one chain of steps, under the hypotheses that the caller states and no others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.state import Context
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.judge import steps_of
from maxent_sym.checking.reports import wording
from maxent_sym.checking.roles.unreadable import unbalanced
from maxent_sym.checking.verdicts.rulings import judge_as_stated
from maxent_sym.display.blocks import Block, Formula, Paragraph, listed
from maxent_sym.display.shown import Shown
from maxent_sym.errors import InputError
from maxent_sym.logic.decide import decide
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading import document as pieces
from maxent_sym.reading.files.load import read_text
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.script.statements import Statement, read_statements
from maxent_sym.words import Words

_ASSUMPTION = Words("an assumption cannot be used: {why}", "有一条假设无法使用：{why}")
_SIGNS = {"=": "=", "==": "=", "<=": "≤", ">=": "≥", "<": "<", ">": ">"}
_WORST_FIRST = (Verdict.MALFORMED, Verdict.FALSE, Verdict.UNCHECKED, Verdict.TESTED, Verdict.PROVED)


@dataclass(frozen=True, kw_only=True, repr=False)
class Ruling(Shown, Step):
    """A step on its own, which shows itself in a notebook."""

    def blocks(self) -> list[Block]:
        said = [] if self.counterexample and not self.code else [wording.marked(self.message)]
        notes = wording.evidence(replace(self, read_as=""))
        return [
            Formula(self.read_as or self.source, verdict=self.verdict),
            Paragraph(listed([wording.title(self), *said], ": ", "：")),
            *(Paragraph(listed(note, ": ", "："), aside=True) for note in notes),
        ]


@dataclass(frozen=True, repr=False)
class Chain(Shown):
    steps: tuple[Ruling, ...]

    @property
    def verdict(self) -> Verdict:
        """That of its weakest step."""
        return _weakest(self.steps).verdict

    def blocks(self) -> list[Block]:
        shown = (block for step in self.steps for block in step.blocks())
        return [*shown, Paragraph(wording.summary(self.steps))]


def prove(claim: object, assuming: Iterable[object] = ()) -> Ruling:
    """Prove a SymPy relation or a LaTeX string for all sizes and values, or refute it.

    Of a LaTeX chain `a = b = c` it returns the weakest link; `chain` returns every one.
    """
    return _weakest(_rulings(claim, _listed(assuming)))


def chain(*items: object, assuming: Iterable[object] = ()) -> Chain:
    """Judge each expression against the one before it: equal, unless "<=" or ">=" stands between.

    The expressions are SymPy or LaTeX. One LaTeX string may also hold the whole chain.
    """
    assumed = _listed(assuming)
    if len(items) == 1 and isinstance(items[0], str):
        return Chain(tuple(_rulings(items[0], assumed)))
    steps = [step for link in _links(items) for step in _rulings(link, assumed)]
    if not steps:
        raise InputError("a chain needs at least two expressions")
    return Chain(tuple(steps))


def _listed(assuming: Iterable[object]) -> list[object]:
    single = isinstance(assuming, str) or not isinstance(assuming, Iterable)
    return [assuming] if single else list(assuming)


def _weakest(steps: Sequence[Ruling]) -> Ruling:
    return min(steps, key=lambda step: _WORST_FIRST.index(step.verdict))


def _links(items: Sequence[object]) -> Iterator[object]:
    left, sign = None, "="
    for item in items:
        if isinstance(item, str) and item in _SIGNS:
            sign = item
            continue
        if isinstance(left, str) and isinstance(item, str):
            yield str(Claim(left, _SIGNS[sign], item))
        elif isinstance(left, str) or (left is not None and isinstance(item, str)):
            raise InputError("a chain is all SymPy or all LaTeX; it cannot mix the two")
        elif left is not None:
            from sympy import Rel

            yield Rel(left, item, "==" if sign == "=" else sign, evaluate=False)
        left, sign = item, "="


def _rulings(claim: object, assuming: Sequence[object]) -> list[Ruling]:
    if all(isinstance(item, str) for item in (claim, *assuming)):
        return [Ruling(**vars(step)) for step in _of_latex(str(claim), list(map(str, assuming)))]
    from maxent_sym.logic.from_sympy import from_sympy

    if any(isinstance(item, str) for item in (claim, *assuming)):
        return _rulings(
            _as_latex(claim)[0],
            [t for each in assuming for t in _as_latex(each)] + _as_latex(claim)[1:],
        )
    step = decide(*from_sympy(claim, assuming))
    step = replace(step, source=step.read_as, assumes=tuple(f"${fact}$" for fact in step.assumes))
    return [Ruling(**vars(step))]


def _as_latex(item: object) -> list[str]:
    """A SymPy relation, then the signs that its symbols were declared with."""
    from maxent_sym.logic.from_sympy import from_sympy

    if isinstance(item, str):
        return [item]
    relation, declared = from_sympy(item)
    return [latex(relation), *(latex(fact.relation) for fact in declared)]


def _formula(text: str) -> pieces.Formula:
    delimited = text.strip().startswith(("$", r"\[", r"\(", r"\begin"))
    document = read_text(text if delimited else rf"\[{text}\]", kind="latex")
    found = [piece for piece in document.pieces if isinstance(piece, pieces.Formula)]
    if len(found) != 1:
        raise InputError(f"expected one formula, not {text!r}; for a document, use check")
    return found[0]


def _of_latex(claim: str, assuming: list[str]) -> list[Step]:
    assumed = (pieces.Directive("assume", _formula(text)) for text in assuming)
    parts = [part for directive in assumed for part in (directive, pieces.Prose(" and "))]
    script = read_statements(enumerate((*parts, _formula(claim))))
    context = Context.of(script, by_convention=False)
    steps: list[Step] = []
    for at, statement in enumerate(script.statements):
        if statement.fault:
            return [Step(verdict=Verdict.UNCHECKED, source=claim, message=statement.fault)]
        if statement.directive is None:
            steps += _claimed(context, statement)
            continue
        for step in steps_of(context, statement, script.statements[at + 1 :]):
            if step.verdict not in (Verdict.GIVEN, Verdict.PROVED):
                message = _ASSUMPTION.fill(why=step.message)
                return [Step(verdict=Verdict.UNCHECKED, source=claim, message=message)]
    if not steps:
        raise InputError(f"{claim!r} has no =, ≤ or ≥ to prove")
    return steps


def _claimed(context: Context, statement: Statement) -> Iterator[Step]:
    for at, link in enumerate(statement.links):
        claim = Claim(statement.sides[at].text, link.sign, statement.sides[at + 1].text)
        if statement.listed or link.sign in "∈∼←→≻":
            continue
        matter = Matter(context, statement, at, claim)
        try:
            step = unbalanced(matter) or judge_as_stated(Trial(matter, claim, literal=True))
        except Unreadable as error:
            step = Step(verdict=Verdict.UNCHECKED, message=error.reason)
        yield replace(step, source=str(claim))
