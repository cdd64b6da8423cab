"""A bracket with no partner."""

from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Mistake
from maxent_sym.reading.notation.cursor import lone_brackets
from maxent_sym.reading.notation.spellings import CLOSERS
from maxent_sym.reading.notation.tokens import tokenize
from maxent_sym.words import Words

_OPENERS = {closer: opener for opener, closer in CLOSERS.items() if opener != "{"}


def balanced(text: str) -> Iterator[str]:
    """The text with one bracket added or taken away, the likeliest first."""
    tokens = tokenize(text)
    for token in [t for t in lone_brackets(tokens) if t.text not in "{}"][:1]:
        sized = text[token.start : token.end].startswith((r"\left", r"\right"))
        if token.text in CLOSERS:
            closer = r"\right" * sized + CLOSERS[token.text]
            yield from (text[: t.end] + closer + text[t.end :] for t in reversed(tokens))
        else:
            yield text[: token.start] + text[token.end :]
            opener = r"\left" * sized + _OPENERS[token.text]
            yield from (text[: t.start] + opener + text[t.start :] for t in tokens)
        same = (t for t in tokens if t.text == token.text)
        yield from (text[: t.start] + text[t.end :] for t in same)


def rebalanced(claim: Claim, *, left: bool) -> Iterator[Claim]:
    if left:
        return (replace(claim, left=text) for text in balanced(claim.left))
    return (replace(claim, right=text) for text in balanced(claim.right))


MISTAKE = Mistake(
    "unbalanced-brackets",
    Words("the brackets do not balance", "括号不配对"),
    Words(
        "A bracket is opened and never closed, or closed and never opened. Where it belongs "
        "changes the meaning, so the repair is the one placing that makes the step true.",
        "有括号只开不闭，或只闭不开。括号补在哪里会改变式子的含义，所以修正给出的是能让这一步成立的位置。",
    ),
    r"$$a (b + c) - a = a (b + (c - 1)$$",
    r"$$a (b + c) - a = a (b + (c - 1))$$",
)
