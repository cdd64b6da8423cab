"""How much the readers accept. Each limit lies far above what a person writes by hand."""

from maxent_sym.errors import InputError
from maxent_sym.words import Words

CHARACTERS = 5_000_000  # of text in one document, its included files and cells together
LINES = 200_000
FORMULAS = 50_000
FORMULA_CHARACTERS = 50_000
INCLUDE_DEPTH = 16
INCLUDES = 1_000
EXPANSIONS_PER_USE = 10_000  # set off by one macro in the text
EXPANSIONS = 200_000
EXPANDED_CHARACTERS_PER_USE = 1_000_000
EXPANDED_CHARACTERS = 20_000_000

_TOO_LONG = Words(
    "the document is over the limit of {limit:,} {things}; split it into several",
    "文档超过了 {limit:,} {things}的上限，请拆分成几份",
)


def refuse_above(limit: int, count: int, things: Words) -> None:
    if count > limit:
        raise InputError(_TOO_LONG.fill(limit=limit, things=things))
