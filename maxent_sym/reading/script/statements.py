"""A document as statements: chains of relations, each with the prose around it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from maxent_sym.reading.document import Directive, Formula, Heading, Piece, Place, Prose
from maxent_sym.reading.notation.tokens import Token, tokenize
from maxent_sym.reading.script.clauses import Clause, clauses, top_level

FORMULA = "§"  # stands for a statement in the prose around another

_ABBREVIATIONS = re.compile(r"(?i)\b(i\.e|e\.g|eqs?|eqn|w\.r\.t|cf|resp|vs)\.")
_SUBJECT_TO = re.compile(r"(?i)\bs\.\s?t\b\.?")
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[。！？]|\n\s*\n| {2}\n")
_WORD = re.compile(r"[^\W\d_]")
_REACH = 400  # characters of prose on each side that can bear on a statement


@dataclass(frozen=True)
class Side:
    text: str
    first: Place
    last: Place


@dataclass(frozen=True)
class Link:
    """One relation sign."""

    sign: str
    text: str
    place: Place
    piece: int


@dataclass(eq=False)
class Statement:
    """Sides joined by relation signs; a lone side is a mention."""

    sides: list[Side]
    links: list[Link]
    piece: int
    display: bool
    section: int
    paragraph: int
    subjects: list[Side] = field(default_factory=list)  # the `h` of `h, t > 0`
    listed: list[Side] = field(default_factory=list)  # the `2, …, n` of `i = 1, 2, …, n`
    directive: str | None = None
    fault: str | None = None
    offset: int = 0  # of its mark in the script's prose
    before: str = ""  # its sentence up to it, or the sentence that introduces it
    after: str = ""  # the rest of its sentence, and the next one
    lead: str = ""  # all the prose since the last relation


@dataclass(frozen=True)
class Script:
    statements: tuple[Statement, ...]
    prose: str  # the whole text, with a mark for each statement


def read_statements(pieces: Iterable[tuple[int, Piece]]) -> Script:
    """Each piece comes with its position in the document."""
    builder = _Builder()
    for at, piece in pieces:
        match piece:
            case Prose(text):
                builder.say(text)
            case Heading(text):
                builder.head(text)
            case Directive("skip"):
                builder.skipping = True
            case Directive(kind, formula):
                builder.read(formula, at, kind)
            case Formula():
                builder.read(piece, at, "skip" if builder.skipping else None)
                builder.skipping = False
    return builder.finish()


class _Builder:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.gaps = [""]  # the prose before each statement, and after the last
        self.section = self.paragraph = 0
        self.skipping = False
        self.chain: Statement | None = None  # what a row that opens with a sign goes on with

    def say(self, text: str) -> None:
        self.gaps[-1] += text
        self.paragraph += len(re.findall(r"\n\s*\n", text))

    def head(self, text: str) -> None:
        self.say(f"\n\n{text}\n\n")
        self.section += 1

    def read(self, formula: Formula, piece: int, directive: str | None) -> None:
        if formula.fault:
            self.refuse(formula, piece)
            return
        tokens = tokenize(formula.text)
        order = {id(token): at for at, token in enumerate(tokens)}
        cut = _Cutter(formula, piece, order)
        display = formula.display or any(token.kind == "begin" for token in tokens)
        group: list[Statement] = []  # the statements of one comma-separated run
        for clause in clauses(tokens):
            self.gaps[-1] += clause.words
            if not clause.tokens:
                continue
            sides, links = cut.chain(clause.tokens)
            if self.goes_on(clause, sides, links, piece, display):
                continue
            if clause.after_comma and group and group[-1].links and not links:
                group[-1].listed += sides
                continue
            statement = Statement(sides, links, piece, display, self.section, self.paragraph)
            statement.directive = directive
            group = group if clause.after_comma else []
            if links and group and not any(other.links for other in group):
                statement.subjects = [other.sides[0] for other in group]
            group.append(statement)
            self.add(statement, leads=clause.opens_line or "therefore" in clause.words)

    def refuse(self, formula: Formula, piece: int) -> None:
        for place in formula.places[:1]:
            side = Side(formula.text[:200], place, place)
            statement = Statement([side], [], piece, False, self.section, self.paragraph)
            statement.fault = formula.fault
            self.add(statement, leads=False)

    def add(self, statement: Statement, *, leads: bool) -> None:
        self.statements.append(statement)
        self.gaps.append("")
        if leads and (statement.display or not (self.chain and self.chain.display)):
            self.chain = statement

    def goes_on(
        self, clause: Clause, sides: list[Side], links: list[Link], piece: int, display: bool
    ) -> bool:
        """Join a clause that opens with a sign, or with a `+`, to the chain before it."""
        adjacent = not _WORD.search(self.gaps[-1]) and bool(self.statements)
        chain = self.statements[-1] if adjacent and not display else self.chain
        if self.statements and self.statements[-1].piece == piece and not clause.opens_line:
            chain = self.statements[-1]
        if chain is None:
            return False
        last = chain.sides[-1]
        if not sides[0].text:
            if not (display or adjacent or chain.piece == piece):
                return False
            chain.sides[-1:] = [last] if last.text else []
            chain.links[len(chain.sides) - 1 :] = []
        elif adjacent and clause.opens_line and _breaks_inside(last.text, sides[0].text, links):
            chain.sides[-1] = Side(
                f"{last.text} {sides[0].text}".strip(), last.first, sides[0].last
            )
        else:
            return False
        chain.sides += sides[1:] if chain.sides else sides
        chain.links += links
        return True

    def finish(self) -> Script:
        gaps = [_ABBREVIATIONS.sub(r"\1", _SUBJECT_TO.sub("subject to", gap)) for gap in self.gaps]
        prose = FORMULA.join(gap.replace(FORMULA, " ") for gap in gaps)
        marks = [match.start() for match in re.finditer(FORMULA, prose)]
        relation = floor = 0
        for at, (statement, mark) in enumerate(zip(self.statements, marks, strict=True)):
            if at and self.statements[at - 1].display and _WORD.search(gaps[at]):
                same = self.statements[at - 1].piece == statement.piece
                floor = floor if same else marks[at - 1] + 1
            statement.offset = mark
            statement.lead = prose[max(relation, mark - 2 * _REACH) : mark]
            statement.after = prose[mark + 1 : mark + _REACH]
            statement.before = _sentence(prose[max(floor, mark - _REACH) : mark], statement)
            relation = mark + 1 if statement.links else relation
        return Script(tuple(self.statements), prose)


def _breaks_inside(last: str, first: str, links: list[Link]) -> bool:
    return not last or last[-1] in "+-" or first[0] == "+" or (first[0] == "-" and not links)


def _sentence(text: str, statement: Statement) -> str:
    """A formula that stands alone belongs to the sentence before it."""
    sentences = _SENTENCE_END.split(text)
    alone = statement.display or not _WORD.search(first_sentence(statement.after))
    worded = [sentence for sentence in sentences if _WORD.search(sentence)]
    spent = len(sentences) > 1 and not _WORD.search(statement.lead)  # on a relation of its own
    spent &= bool(re.match(r"\s*[.。]", statement.lead))
    return worded[-1] if alone and worded and not spent else sentences[-1]


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


@dataclass(frozen=True)
class _Cutter:
    """Cuts a formula's clauses at their signs, keeping the author's own text and places."""

    formula: Formula
    piece: int
    order: dict[int, int]

    def chain(self, tokens: tuple[Token, ...]) -> tuple[list[Side], list[Link]]:
        signs = [at for at in top_level(tokens) if tokens[at].kind == "sign"]
        bounds = pairwise([-1, *signs, len(tokens)])
        sides = [self.side(tokens[a + 1 : b], tokens[max(a, 0)]) for a, b in bounds]
        return sides, [self.link(tokens[at]) for at in signs]

    def link(self, token: Token) -> Link:
        text = self.formula.text[token.start : token.end]
        return Link(token.text, text, self.formula.places[token.start], self.piece)

    def side(self, tokens: tuple[Token, ...], nearest: Token) -> Side:
        places = self.formula.places
        valued = any(token.kind == "begin" for token in tokens)
        tokens = tuple(t for t in tokens if valued or t.text not in ("&", r"\quad"))
        if not tokens:
            return Side("", places[nearest.start], places[nearest.start])
        runs = [[tokens[0].start, tokens[0].end]]
        for before, token in pairwise(tokens):
            if self.order.get(id(token)) == self.order.get(id(before), -2) + 1:
                runs[-1][1] = token.end
            else:
                runs.append([token.start, token.end])
        text = " ".join(self.formula.text[start:end] for start, end in runs)
        return Side(re.sub(r"\s+", " ", text), places[tokens[0].start], places[tokens[-1].end - 1])
