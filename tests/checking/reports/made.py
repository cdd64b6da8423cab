"""Reports with verdicts of our choosing, so that the writers are tested apart from the judge."""

from maxent_sym.checking.finding import Finding
from maxent_sym.checking.reports.report import Report
from maxent_sym.logic.step import Verdict
from maxent_sym.reading.document import Formula
from maxent_sym.reading.files.load import read_text


def report(text, *verdicts, kind="markdown", path="notes.md", **fields):
    """Each `=` gets the next verdict, and spans its whole formula."""
    document = read_text(text, kind=kind)
    signs = [
        (position, piece, at)
        for position, piece in enumerate(document.pieces)
        if isinstance(piece, Formula)
        for at, sign in enumerate(piece.text)
        if sign == "="
    ]
    steps = tuple(
        Finding(
            verdict=Verdict(verdict),
            source=formula.text,
            place=formula.places[at],
            piece=position,
            span=(formula.places[0], formula.places[-1]),
            **fields,
        )
        for (position, formula, at), verdict in zip(signs, verdicts, strict=True)
    )
    return Report(steps, document, path)
