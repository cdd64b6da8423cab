"""A verdict on every relation of a document, in reading order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.state import Context
from maxent_sym.checking.finding import Finding
from maxent_sym.checking.roles import side_conditions
from maxent_sym.checking.roles.links import judge_link
from maxent_sym.checking.roles.lookahead import define_ahead
from maxent_sym.checking.roles.optima import has_optimum, judge_optimum
from maxent_sym.checking.roles.restating import restate
from maxent_sym.checking.roles.unreadable import judge_unreadable, unbalanced
from maxent_sym.checking.verdicts.rulings import given
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading.document import Directive, Document, Piece, Prose
from maxent_sym.reading.notation.syntax import Unreadable
from maxent_sym.reading.script.cues import is_denied, speaks_of_optimum
from maxent_sym.reading.script.statements import Script, Statement, read_statements
from maxent_sym.words import Words

if TYPE_CHECKING:
    from maxent_sym.problem.problem import Problem

Review = Callable[[Matter, Step], Step]

_DENIED = Words("quoted in order to be denied", "这是文中要否定的式子")
_TOO_DEEP = Words("too deeply nested to check", "嵌套太深，无法检查")
_SKIPPED = Words("skipped at the author's request", "按作者的注释跳过")


def judge(
    document: Document, *, problem: Problem | None = None, earlier: Sequence[Piece] = ()
) -> tuple[Finding, ...]:
    """`earlier` is the text that came before, such as a notebook's other cells."""
    pieces = (*earlier, *document.pieces)
    review: Review | None = None
    if problem is not None:
        from maxent_sym.checking.worked_example import WorkedExample  # it loads the solver

        review = WorkedExample(problem).review
    findings = [
        replace(finding, piece=finding.piece - len(earlier))
        for part in _parts(pieces)
        for finding in _judged(read_statements(part), review)
        if finding.piece >= len(earlier)
    ]
    findings.sort(key=lambda finding: finding.piece)
    return tuple(findings)


def _parts(pieces: Sequence[Piece]) -> Iterable[list[tuple[int, Piece]]]:
    """The pieces under each `part NAME` comment are a document of their own."""
    parts: dict[str, list[tuple[int, Piece]]] = defaultdict(list)
    name = "main"
    for at, piece in enumerate(pieces):
        if isinstance(piece, Directive) and piece.kind == "part":
            name = piece.formula.text.strip()
            parts[name].append((at, Prose("\n\n")))
        else:
            parts[name].append((at, piece))
    return parts.values()


def _judged(script: Script, review: Review | None) -> Iterator[Finding]:
    context = Context.of(script)
    for at in range(len(script.statements)):
        yield from _findings(context, script.statements, at, review)


def _findings(
    context: Context, statements: Sequence[Statement], at: int, review: Review | None
) -> Iterator[Finding]:
    statement, later = statements[at], statements[at + 1 : at + 12]
    context.enter(statement)
    if statement.fault:
        side = statement.sides[0]
        yield Finding(
            verdict=Verdict.UNCHECKED,
            source=side.text,
            message=statement.fault,
            place=side.first,
            piece=statement.piece,
            span=(side.first, side.last),
        )
    steps = list(steps_of(context, statement, later, review))
    for position, (link, step) in enumerate(zip(statement.links, steps, strict=True)):
        left, right = statement.sides[position : position + 2]
        fields = vars(replace(step, source=f"{left.text} {link.text} {right.text}".strip()))
        yield Finding(**fields, place=link.place, piece=link.piece, span=(link.place, right.last))


def steps_of(
    context: Context, statement: Statement, later: Sequence[Statement], review: Review | None = None
) -> Iterator[Step]:
    """The verdicts on one statement's links; what it defines or assumes is in force afterwards."""
    if not statement.links:
        return
    if statement.directive == "skip" or (statement.directive is None and is_denied(statement)):
        yield from (given(_SKIPPED if statement.directive else _DENIED) for _ in statement.links)
        return
    if step := side_conditions.note(context, statement):
        yield from (step for _ in statement.links)
        return
    side_conditions.choose_case(context, statement, later)
    define_ahead(context, statement, later)
    if speaks_of_optimum(statement):
        context.arm()
    steps: list[Step] = []
    for at, link in enumerate(statement.links):
        claim = Claim(statement.sides[at].text, link.sign, statement.sides[at + 1].text)
        matter = Matter(context, statement, at, claim)
        step = _step(matter)
        steps.append(review(matter, step) if review else step)
    for side in statement.sides:
        if term := context.reader.try_term(side.text):
            context.notice(term)
    restate(context, statement, steps)
    yield from steps


def _step(matter: Matter) -> Step:
    try:
        if step := unbalanced(matter) or side_conditions.note_link(matter):
            return step
        return judge_optimum(matter) if has_optimum(matter) else judge_link(matter)
    except Unreadable as error:
        return judge_unreadable(matter, error)
    except RecursionError:
        return Step(verdict=Verdict.UNCHECKED, message=_TOO_DEEP)
