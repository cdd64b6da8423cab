"""What to underline: the part of a step that changed."""

from collections.abc import Sequence

from maxent_sym.checking.link import Link
from maxent_sym.checking.verdicts.malformed import imbalance
from maxent_sym.logic.step import Step
from maxent_sym.reading.document import Place
from maxent_sym.reading.notation.tokens import Token, tokenize
from maxent_sym.reading.scope.scope import Names


def changed_span(link: Link, step: Step, names: Names) -> tuple[Place, Place]:
    """What the repair changes; failing that a lone bracket, or where the two sides differ."""
    statement, claim = link.chain.statement, link.claim
    sign, (left, right) = statement.signs[link.at].place, statement.sides[link.at : link.at + 2]
    if not step.verdict.is_fault or not right.text:
        return sign, right.places[-1]
    side, ours, theirs = right, tokenize(right.text), tokenize(left.text)
    if step.repair:
        mended, count = tokenize(step.repair), len(theirs)
        if _texts(mended[:count]) == _texts(theirs) and mended[count].kind == "sign":
            theirs = mended[count + 1 :]
        elif _texts(mended[-len(ours) :]) == _texts(ours):
            side, ours, theirs = left, theirs, mended[: -len(ours) - 1]
    elif step.code == "unbalanced-brackets":
        for side in (right, left):
            if error := imbalance(side.text, names):
                return side.places[error.bracket.start], side.places[error.bracket.end - 1]
    changed = _changed(ours, theirs)
    if not changed or not claim.left:
        return sign, sign
    return side.places[changed[0].start], side.places[changed[-1].end - 1]


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def _changed(ours: Sequence[Token], theirs: Sequence[Token]) -> Sequence[Token]:
    """Our tokens between the start and the end that the two share; at a gap, its neighbours."""
    if _texts(ours) == _texts(theirs):
        return ()
    shortest = min(len(ours), len(theirs))
    start = next((at for at in range(shortest) if ours[at].text != theirs[at].text), shortest)
    end = next(
        (at for at in range(shortest - start) if ours[-1 - at].text != theirs[-1 - at].text),
        shortest - start,
    )
    return ours[start : len(ours) - end] or ours[max(start - 1, 0) : start + 1]
