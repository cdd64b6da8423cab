"""The parts of a message about bad input: where it is, and what may have been meant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from maxent_sym.errors import InputError
from maxent_sym.words import Words, joined

_MEANT = Words("did you mean {name!r}?", "是不是想写 {name!r}？")
_CHOICES = Words("the choices are {names}", "可选的有 {names}")
_NO_CHOICE = Words("there are none", "没有可选的名称")
_SHOWN = 12
_AT = Words("{place}: {message}", "{place}：{message}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where an input error inside the block arose."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        raise InputError(_AT.fill(place=place, message=error.args[0])) from None


def closest(name: str, known: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    folded = {choice.casefold(): choice for choice in known}
    matches = get_close_matches(name.casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def hint(name: str, known: Iterable[str]) -> Words:
    """The nearest known name or, when none is near, the first few."""
    choices = list(known)
    if (meant := closest(name, choices)) is not None:
        return _MEANT.fill(name=meant)
    shown = choices[:_SHOWN] + ["…"] * (len(choices) > _SHOWN)
    return _CHOICES.fill(names=joined(shown, zh="、")) if choices else _NO_CHOICE
