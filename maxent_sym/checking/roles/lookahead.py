"""Definitions that come after their first use: "…, where Z = …"."""

from collections.abc import Sequence

from maxent_sym.checking.context.state import Context
from maxent_sym.checking.roles import definitions
from maxent_sym.logic.terms import Entry
from maxent_sym.reading.script.cues import Cue, cue_of, is_denied
from maxent_sym.reading.script.statements import Statement


def define_ahead(context: Context, statement: Statement, later: Sequence[Statement]) -> None:
    nodes = [context.vocabulary.try_parse(side.text) for side in statement.sides]
    lone = definitions.head_of(context, nodes[0])
    wanted = {name.base for node in nodes if node for name in node.names()}
    wanted -= {lone.base} if lone else set()
    for each in later:
        if not each.links:
            continue
        cue = cue_of(each)
        attached = each.piece == statement.piece and cue == cue_of(statement)
        if each.section != statement.section or not (cue in (Cue.WHERE, Cue.DEFINES) or attached):
            return
        node, body = (context.vocabulary.try_parse(side.text) for side in each.sides[:2])
        head = definitions.head_of(context, node)
        if not (head and body and head.base in wanted and each.links[0].sign in "=≔≡"):
            continue
        meant = context.reader.try_term(head.name.text)
        new = isinstance(meant, Entry) and meant.symbol not in context.seen
        solving = isinstance(meant, Entry) and meant.symbol in context.solved_for()
        worth = any(body.names()) and context.reader.try_term(each.sides[1].text) is not None
        if worth and not (solving or is_denied(each)) and (new or cue == Cue.WHERE):
            if new or each.paragraph <= statement.paragraph + 2:
                definitions.install(context, head, each.sides[1].text, each.links[0].place.line)
                wanted |= {name.base for name in body.names()} - {head.base}
