"""One index written for another."""

from collections.abc import Iterator

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Draft, Mistake, Suspect
from maxent_sym.reading.notation import syntax as s
from maxent_sym.words import Words


def swaps(suspect: Suspect, draft: Draft, letters: set[str]) -> Iterator[Claim]:
    indices = list(suspect.indices(draft.root))
    for index in indices:
        yield from (draft.put(index, other) for other in sorted(letters - {index.key}))
    for letter in sorted({index.key for index in indices}):
        places = [index for index in indices if index.key == letter]
        for other in sorted(letters - {letter}) if len(places) > 1 else ():
            yield draft.spliced(*((node.start, node.end, f"{{{other}}}") for node in places))
    yield from _restored(suspect, draft, letters)
    for node in draft.nodes():
        for binder in node.binders if isinstance(node, s.Iterated) else ():
            yield from (draft.put(binder.name, x) for x in sorted(letters - {binder.letter}))
        if isinstance(node, s.Name) and len(pair := node.sub or node.args) == 2:
            a, b = pair
            yield draft.spliced((a.start, a.end, draft.of(b)), (b.start, b.end, draft.of(a)))


def _restored(suspect: Suspect, draft: Draft, letters: set[str]) -> Iterator[Claim]:
    """A name that has lost its index, once or wherever it stands."""
    uses = suspect.scope.names.letters.uses
    bare = [
        n
        for n in draft.root.names()
        if not (n.sub or n.sup) and any(u.sub or u.sup for u in uses.get(n.base, ()))
    ]
    for base in dict.fromkeys(name.base for name in bare):
        own = [name for name in bare if name.base == base]
        script = "^{{({})}}" if any(use.sup for use in uses[base]) else "_{{{}}}"
        for letter in sorted(letters):
            edits = [(n.tokens[0].end, n.tokens[0].end, script.format(letter)) for n in own]
            yield draft.spliced(*edits)
            yield from map(draft.spliced, edits)


def repairs(suspect: Suspect) -> Iterator[Claim]:
    sides = suspect.roots
    letters = {letter for side in sides for letter in suspect.letters(side)}
    letters |= {n.letter for side in sides for n in side.walk() if isinstance(n, s.Binder)}
    for draft in suspect.drafts:
        yield from swaps(suspect, draft, letters)


MISTAKE = Mistake(
    "wrong-index",
    Words("one index is written for another", "下标写错了"),
    Words(
        "When a formula has several indices, it is easy to copy the summed one where the fixed "
        "one belongs, or the other way round.",
        "式子里有好几个下标时，很容易把求和的下标和固定的下标写混。",
    ),
    r"$$\frac{\partial}{\partial z_j} \log \sum_k e^{z_k} = \frac{e^{z_k}}{\sum_k e^{z_k}}$$",
    r"$$\frac{\partial}{\partial z_j} \log \sum_k e^{z_k} = \frac{e^{z_j}}{\sum_k e^{z_k}}$$",
    repairs,
)
