"""Statements that only say what a letter runs over, or which case we are in."""

import re
from collections.abc import Sequence
from contextlib import suppress

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Standing
from maxent_sym.checking.context.state import Context
from maxent_sym.checking.roles.assuming import ASSUMED
from maxent_sym.checking.verdicts.rulings import given
from maxent_sym.logic.step import Step
from maxent_sym.logic.terms import Sort
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import partners, split
from maxent_sym.reading.notation.tokens import spell, tokenize
from maxent_sym.reading.script.statements import FORMULA, Statement, first_sentence
from maxent_sym.reading.survey.alphabet import stem
from maxent_sym.reading.survey.vocabulary import declared_range
from maxent_sym.words import Words

_RANGE = Words("a range or a side condition", "取值范围或附带条件")
_NO_CLAIM = Words("a membership, a limit or an assignment", "属于关系、极限或赋值")
_VALUES = Words("lists the values", "列出各个取值")
_INTERVAL = re.compile(r"([(\[])(-?[\d.]+),(.*)([)\]])")


def case_of(context: Context, statement: Statement) -> Claim | None:
    """`i = j` or `i ≠ j`."""
    texts = [side.text.strip() for side in statement.sides]
    if len(texts) != 2 or statement.links[0].sign not in "=≠":
        return None
    alphabet = context.vocabulary.alphabet
    lettered = all(re.fullmatch(r"[a-z]'?", text) for text in texts)
    indices = [stem(text) in alphabet.scripts and text not in alphabet.values for text in texts]
    return Claim(texts[0], statement.links[0].sign, texts[1]) if lettered and all(indices) else None


def note(context: Context, statement: Statement) -> Step | None:
    if case := case_of(context, statement):
        earlier = context.case
        trailing = earlier is not None and earlier[1] is statement
        context.case = None if trailing else (case, statement)
        return given(_RANGE)
    found = declared_range(statement)
    if found and stem(found[0]) in context.vocabulary.alphabet.scripts:
        return given(_RANGE)
    return given(_RANGE) if found and "…" in found[1] else None


def choose_case(context: Context, statement: Statement, later: Sequence[Statement]) -> None:
    """A case holds for the rest of its paragraph and the next, or for the formula it trails."""
    if context.case and statement.paragraph > context.case[1].paragraph + 2:
        context.case = None
    following = next((each for each in later if each.links), None)
    if following and (case := case_of(context, following)):
        gap = first_sentence(statement.after).split(FORMULA)
        trails = len(gap) > 1 and re.fullmatch(
            r"(?i)\W*(if|for( all)?|when|where|当|若)?\W*", gap[0]
        )
        if trails and (following.piece == statement.piece or context.case is None):
            context.case = (case, following)


def note_link(matter: Matter) -> Step | None:
    claim = matter.claim
    if claim.sign == "∈":
        _bound(matter)
    if claim.sign in "∈∼←→≻":
        return given(_NO_CLAIM)
    return _listed(matter) if claim.sign == "=" and matter.is_first else None


def _bound(matter: Matter) -> None:
    """`y_i ∈ {0, 1}`, `θ ∈ (0, 1)`, `β ∈ ℝ₊`."""
    text, claims = spell(tokenize(matter.claim.right)), []
    for left in (*(side.text for side in matter.statement.subjects), matter.claim.left):
        if text in (r"\{0,1\}", r"\{1,0\}"):
            claims += [(Claim(left, "≥", "0"), 0), (Claim(left, "≤", "1"), 0)]
            claims += [(Claim(f"{{{left}}}^2", "=", left), Standing.LIKELY)]
        elif text in (r"\{-1,1\}", r"\{-1,+1\}", r"\{+1,-1\}", r"\{1,-1\}"):
            claims += [(Claim(f"{{{left}}}^2", "=", "1"), Standing.LIKELY)]
        elif interval := _INTERVAL.fullmatch(text):
            claims += [(Claim(left, ">" if interval[1] == "(" else "≥", interval[2]), 0)]
            claims += [(Claim(left, "<" if interval[4] == ")" else "≤", interval[3]), 0)]
    for claim, standing in claims:
        _assume(matter, claim, Standing(standing))


def _assume(matter: Matter, claim: Claim, standing: Standing) -> None:
    with suppress(s.Unreadable):
        relation = matter.context.reader.read(claim).relation
        matter.context.assume(claim, relation, matter.line, standing)


def _listed(matter: Matter) -> Step | None:
    """`p = (1/2, 1/4, 1/4)` gives p_1, p_2 and p_3."""
    context, tokens = matter.context, tokenize(matter.claim.right)
    if spell(tokens[-2:]) in ("^T", r"^\top"):
        tokens = tokens[:-2]
    if not tokens or partners(tokens).get(0) != len(tokens) - 1 or tokens[0].text == "{":
        return None
    values = split(tokens[1:-1], [","])[0]
    if len(values) < 2:
        return None
    name = matter.left
    examples = (
        context.vocabulary.examples.get(name.base, [])
        if isinstance(name, s.Name) and not name.sub
        else []
    )
    example = next((use for use in examples if len(use.spots) == 1), None)
    if example and not any(token.text == "…" for token in tokens):
        sort = context.reader.meaning().sort_at(example, 0)
        if sort.size is None:
            context.sizes[sort] = Sort(str(len(values)), len(values))
        members = context.vocabulary.ranges.members.get(sort)
        first = context.vocabulary.ranges.first.get(sort, 1)
        for at, value in enumerate(values):
            entry = example.template.replace(
                "#1", members[at] if members and at < len(members) else str(first + at)
            )
            stale = [p for p in context.premises if p.source.startswith(f"{entry} =")]
            context.premises = [p for p in context.premises if p not in stale]
            _assume(matter, Claim(entry, "=", spell(value)), Standing.OFFERED)
    return given(_VALUES if example else ASSUMED)
