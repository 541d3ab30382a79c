"""The data on its way through ingest: the columns as read, then the tidy observations."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct

from adequa.errors import listing
from adequa.stats.arrays import Floats, Ints, Mask
from adequa.study.columns import folded


class Labels(Struct, frozen=True):
    """A text column. `levels` is in code-point order, and the empty text is a gap."""

    levels: list[str]
    codes: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Labels":
        texts = list(texts)
        levels = sorted(set(texts))
        code = {level: index for index, level in enumerate(levels)}
        return cls(levels, np.fromiter(map(code.__getitem__, texts), np.int64, len(texts)))

    def take(self, rows: Ints | Mask | slice) -> "Labels":
        return Labels(self.levels, self.codes[rows])

    def texts(self) -> list[str]:
        return [self.levels[code] for code in self.codes.tolist()]

    def present(self) -> list[str]:
        return [self.levels[code] for code in np.unique(self.codes)]

    def equal_to(self, text: str) -> Mask:
        """Regardless of letter case and spacing."""
        wanted = folded(text)
        return np.array([folded(level) == wanted for level in self.levels], bool)[self.codes]

    def matcher(self) -> Callable[[str], Mask]:
        """`equal_to`, for many texts."""
        first: dict[str, int] = {}
        codes = np.array([first.setdefault(folded(level), code) for code, level in enumerate(self.levels)])[
            self.codes
        ]
        return lambda text: codes == first.get(folded(text), -1)


class Columns(Struct, frozen=True):
    """Named columns of one length, keyed as the study spells them. NaN is a gap."""

    size: int
    numbers: dict[str, Floats]
    labels: dict[str, Labels]

    def has_text(self, column: str, text: str) -> Mask:
        return self.labels[column].equal_to(text)

    def take(self, rows: Ints) -> "Columns":
        if len(rows) == self.size and np.array_equal(rows, np.arange(self.size)):
            return self
        return Columns(
            len(rows),
            {name: values[rows] for name, values in self.numbers.items()},
            {name: labels.take(rows) for name, labels in self.labels.items()},
        )


class CellFault(Struct, frozen=True):
    """A cell that could not be read. It stops a study only if its row is used."""

    row: int
    column: str  # its key in `Columns`, where its value is a gap
    message: str  # names the file, sheet, cell, raw text and cure


class LeftOut(Struct, frozen=True):
    reason: str
    rows: Ints


class Extract(Struct, frozen=True):
    """The columns that a study uses, read from every data row. The audit record stores this."""

    source: str  # the file as the study names it, or "the data frame"
    sheet: str | None
    rows: Ints  # as the spreadsheet numbers them
    columns: Columns  # a ratio column appears as its parts, under `numbers`
    letters: dict[str, str]  # each column's letter in the sheet: with `rows`, every value's cell
    units: dict[str, str]
    notes: list[str]  # one sentence for each interpretation that was made
    left_out: list[LeftOut]  # rows that are no data: totals, means, notes
    faults: list[CellFault]


class Observations(Struct, frozen=True):
    response: Floats
    columns: Columns  # the study's predictors and factors, and all else that a candidate reads
    rows: Ints  # the first source row of each
    ids: Labels | None
    groups: Labels | None
    settings: Ints  # equal where all columns are equal; numbered in the columns' sort order

    @property
    def n(self) -> int:
        return len(self.response)

    def label(self, index: int) -> str:
        """How tables, plots and messages name an observation."""
        text = self.ids.levels[self.ids.codes[index]] if self.ids else ""
        return f"{text} (row {self.rows[index]})" if text else f"row {self.rows[index]}"

    def listing(self, indices: Ints, most: int = 5) -> str:
        shown = list(dict.fromkeys(self.label(index) for index in indices[:most]))
        return listing(shown + [f"{len(indices) - most:,} more"] * (len(indices) > most))


class Specimens(Struct, frozen=True):
    """Every measured value behind the fitted observations."""

    values: Floats
    batches: Ints
    rows: Ints
    columns: Labels


class Dataset(Struct, frozen=True):
    """What all candidates of one response are fitted to and tested on."""

    fitted: Observations
    control: Observations | None
    specimens: Specimens | None  # None when no batch or setting holds two values
    averaged: bool  # an observation is a batch's mean
    units: dict[str, str]
    rows_read: int
    left_out: list[LeftOut]
    notes: list[str]
    with_excluded: "Dataset | None"  # the same study with the rows under `exclude` put back


class Tidy(Struct, frozen=True):
    """What ingest hands on for one response."""

    extract: Extract
    dataset: Dataset
