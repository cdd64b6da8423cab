"""What a finished chain leaves behind: a later form of its head."""

from collections.abc import Sequence

from maxent_sym.checking.context.state import Context
from maxent_sym.checking.roles import definitions
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.terms import Named
from maxent_sym.reading.script.statements import Statement


def restate(context: Context, statement: Statement, steps: Sequence[Step]) -> None:
    """After `Z = e^{1+α}` and `Z = Σ e^{-βE}`, a derivative of Z by β means the second."""
    node = context.vocabulary.try_parse(statement.sides[0].text)
    head = definitions.head_of(context, node)
    value = context.reader.try_term(statement.sides[0].text)
    if isinstance(value, Named) and not value.free:
        context.objectives.append(statement.sides[0].text)
    if head is None or head.name.primes:
        return
    last = 0
    for at, (link, step) in enumerate(zip(statement.links, steps, strict=True), 1):
        if link.sign not in "=≔≡" or step.verdict not in (Verdict.PROVED, Verdict.GIVEN):
            break
        last = at if step.verdict == Verdict.PROVED else last
    body = context.vocabulary.try_parse(statement.sides[last].text)
    if last and body and any(body.names()) and head.base not in {n.base for n in body.names()}:
        line = statement.links[last - 1].place.line
        definitions.install(context, head, statement.sides[last].text, line, restated=True)
