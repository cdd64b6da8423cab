"""A step of someone's document, with where it stands."""

from dataclasses import dataclass

from maxent_sym.logic.step import Step
from maxent_sym.reading.document import Place


@dataclass(frozen=True, kw_only=True)
class Finding(Step):
    place: Place  # of the relation sign
    piece: int  # its formula's position among the document's pieces
    span: tuple[Place, Place]  # the first and last character to underline

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def column(self) -> int:
        return self.place.column

    @property
    def cell(self) -> int | None:
        return self.place.cell
