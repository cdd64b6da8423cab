"""One judged relation. Our derivations and a user's are made of these."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from maxent_sym.logic.counterexample import Counterexample


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    FALSE = "false"
    MALFORMED = "malformed"
    INHERITED = "inherited"
    GIVEN = "given"
    UNCHECKED = "unchecked"

    @property
    def is_fault(self) -> bool:
        return self in (Verdict.FALSE, Verdict.MALFORMED)


@dataclass(frozen=True, kw_only=True)
class Step:
    verdict: Verdict
    source: str = ""  # the relation as its author wrote it
    read_as: str = ""  # its LaTeX as it was understood
    message: str = ""  # `Words`, wherever there is wording
    assumes: tuple[str, ...] = ()  # the facts and domain conditions that the verdict rests on
    is_provisional: bool = False  # proved, but from something that is neither proved nor stated
    counterexample: "Counterexample | None" = None
    code: str | None = None  # the named mistake
    repair: str | None = None  # LaTeX of the right relation, proved before it is shown
