"""The names that a document has given a meaning so far."""

from dataclasses import dataclass, field

from maxent_sym.logic.terms import Index, Sort, Symbol, Term
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Use


@dataclass(frozen=True, eq=False)
class Definition:
    """Kept as text and read where it is used, so that it may lean on a later definition."""

    head: Use
    body: str
    line: int
    section: int
    numeric: frozenset[str] = frozenset()  # arguments that are numbers here, indices elsewhere
    restated: bool = False  # a later form of the name, and not its definition


@dataclass(frozen=True)
class Unknown:
    """A name with no definition, which stands for any array."""

    use: Use
    depends: frozenset[str]  # the families that it is a function of, in a way we were not told


@dataclass(frozen=True)
class Expansion:
    """A definition read with its own letters."""

    indices: dict[str, Index]
    value: Term
    open: frozenset[Twist]
    leaned_on: frozenset[str]


@dataclass
class Glossary:
    definitions: dict[str, list[Definition]] = field(default_factory=dict)  # by base
    unknowns: dict[Symbol, Unknown] = field(default_factory=dict)
    variables: set[str] = field(default_factory=set)  # families used before any had a definition
    unread: dict[str, frozenset[str]] = field(default_factory=dict)  # defined, but not legibly
    faulty: dict[str, int] = field(default_factory=dict)  # the line of a malformed definition
    constants: set[str] = field(default_factory=set)  # templates of the targets of constraints
    indices: dict[tuple[str, Sort], Index] = field(default_factory=dict)
    readings: dict[object, Term] = field(default_factory=dict)  # of whole sides, until a change
    expansions: dict[object, Expansion] = field(default_factory=dict)

    def define(self, definition: Definition) -> None:
        earlier = self.definitions.get(definition.head.base, [])
        self.definitions[definition.head.base] = [
            *(old for old in earlier if not _replaces(definition, old)),
            definition,
        ]
        if not definition.restated:
            self.faulty.pop(definition.head.base, None)
        self.unread.pop(definition.head.family, None)
        self._forget(definition.head.base)

    def withdraw(self, head: Use) -> None:
        earlier = self.definitions.get(head.base, [])
        self.definitions[head.base] = [old for old in earlier if old.head.template != head.template]
        self._forget(head.base)

    def forget_restatements(self) -> None:
        for base, row in self.definitions.items():
            if any(each.restated for each in row):
                self.definitions[base] = [each for each in row if not each.restated]
                self._forget(base)

    def hold_constant(self, use: Use) -> None:
        self.constants.add(use.template)
        self.expansions.clear()
        self.readings.clear()

    def index(self, letter: str, sort: Sort) -> Index:
        """The document's one free index of that name."""
        return self.indices.setdefault((letter, sort), Index(letter, sort))

    def _forget(self, base: str) -> None:
        root = root_of(base)
        kept = {key: e for key, e in self.expansions.items() if root not in e.leaned_on}
        self.expansions = kept
        self.readings.clear()


def root_of(base: str) -> str:
    """`𝓛` is a way of writing `L`, and `p*` is some `p`."""
    plain = base.split("^")[0]
    for font in (r"\mathcal{", r"\mathbb{"):
        plain = plain.removeprefix(font).removesuffix("}") if plain.startswith(font) else plain
    return plain


def _replaces(new: Definition, old: Definition) -> bool:
    kinds = [[s.kind for s in each.head.spots if not s.scripted] for each in (new, old)]
    same = new.head.template == old.head.template and kinds[0] == kinds[1]
    alike = new.head.family == old.head.family and not (new.head.spots or old.head.spots)
    same |= alike and not new.restated and not (new.head.args and old.head.args)
    return same and (old.restated or not new.restated)
