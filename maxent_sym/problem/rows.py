"""The contexts and the outcomes of a problem, held column by column."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from maxent_sym.problem.numbers import Label, plain, spelt

Codes = NDArray[np.intp]


class Rows(ABC):
    """Rows of labels under named columns."""

    names: tuple[str, ...]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def row(self, index: int) -> dict[str, Label]: ...

    def label(self, index: int) -> str:
        """A short name for the row; a bare number would not say which column it is from."""
        row = self.row(index)
        bare = len(self.names) == 1 or all(isinstance(value, str) for value in row.values())
        return ", ".join(spelt(v) if bare else f"{name}={spelt(v)}" for name, v in row.items())


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct value once, so that work is done per value and not per row.

    A level of None marks the rows that do not have this key at all.
    """

    levels: list[Any]
    codes: Codes

    @classmethod
    def of(cls, values: Iterable[Any]) -> Self:
        if isinstance(values, np.ndarray) and values.dtype.kind == "i" and values.size:
            lowest = int(values.min())
            if int(values.max()) - lowest < values.size:  # class numbers need no sorting
                offsets = values.astype(np.intp) - lowest
                present = np.bincount(offsets) > 0
                return cls(
                    (np.flatnonzero(present) + lowest).tolist(), (present.cumsum() - 1)[offsets]
                )
        if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
            levels, codes = np.unique(values, return_inverse=True)
            return cls(levels.tolist(), codes)
        items = values.tolist() if isinstance(values, np.ndarray) else list(values)
        try:
            index = {level: code for code, level in enumerate(dict.fromkeys(items))}
        except TypeError:  # a list or the like, which is left for `check_labels` to name
            return cls(items, np.arange(len(items)))
        codes = np.fromiter(map(index.__getitem__, items), dtype=np.intp, count=len(items))
        return cls([v if type(v) in (str, float, int) else plain(v) for v in index], codes)

    def relabelled(self, levels: Iterable[Any]) -> "Column":
        """Each level replaced by the one in its place; those that become equal are merged."""
        merged = Column.of(levels)
        return Column(merged.levels, merged.codes[self.codes])

    def take(self, rows: Codes) -> "Column":
        kept = Column.of(self.codes[rows])
        return Column([self.levels[code] for code in kept.levels], kept.codes)

    def first_row(self, level: int) -> int:
        return int(np.argmax(self.codes == level))


@dataclass(frozen=True, eq=False)
class Table(Rows):
    columns: Mapping[str, Column]
    size: int
    # How a row is handed to a Python function: in the form in which it was given to us.
    packing: Literal["scalar", "tuple", "dict"] = "dict"

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", tuple(self.columns))

    def __len__(self) -> int:
        return self.size

    def row(self, index: int) -> dict[str, Label]:
        cells = ((name, c.levels[c.codes[index]]) for name, c in self.columns.items())
        return {name: value for name, value in cells if value is not None}

    def packed(self, index: int) -> Any:
        row = self.row(index)
        if self.packing == "dict":
            return row
        return tuple(row.values()) if self.packing == "tuple" else row[self.names[0]]

    def distinct(self) -> tuple["Table", Codes]:
        """The distinct rows in order of appearance, and which of them each row is."""
        first, codes = combinations([c.codes for c in self.columns.values()], (self.size,))
        order = np.argsort(first)
        return self.take(first[order]), np.argsort(order)[codes]

    def take(self, rows: Codes) -> "Table":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Table(columns, len(rows), self.packing)


NO_CONTEXT = Table({}, 1)


def product(lists: Mapping[str, Sequence[Label]]) -> Table:
    """Every combination of one label from each list, the last varying fastest."""
    sizes = [len(labels) for labels in lists.values()]
    rows = np.arange(math.prod(sizes))
    columns = {
        name: Column(list(labels), rows // math.prod(sizes[k + 1 :]) % sizes[k])
        for k, (name, labels) in enumerate(lists.items())
    }
    return Table(columns, len(rows), "scalar" if len(lists) == 1 else "dict")


def combinations(parts: Sequence[Codes], shape: tuple[int, ...]) -> tuple[Codes, Codes]:
    """Where each distinct combination of codes first stands, and the one at each place."""
    key, span = np.zeros(shape, dtype=np.intp), 1
    for part in parts:
        size = int(part.max(initial=0)) + 1
        if span * size >= 2**62:
            key, span = _renumbered(key, span)[1], key.size
        key, span = key * size + part, span * size
    return _renumbered(key, span)


def _renumbered(key: Codes, span: int) -> tuple[Codes, Codes]:
    if span > 4 * key.size:
        _, first, codes = np.unique(key, return_index=True, return_inverse=True)
        return first, codes.reshape(key.shape)
    # Few possible keys: a table of them is several times faster than sorting.
    first = np.full(span, key.size)
    np.minimum.at(first, key.ravel(), np.arange(key.size))
    present = first < key.size
    return first[present], (np.cumsum(present) - 1)[key]
