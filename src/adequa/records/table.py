"""The data on its way through ingest: the columns as read, then the tidy observations."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from adequa.errors import listing
from adequa.stats.arrays import Floats, Ints, Mask
from adequa.study.columns import folded
from adequa.study.loads import LoadTest
from adequa.study.sampling import Sampling

FURTHER_ROW = "a further row of a mix that has one result"  # a reason to pass a row over, and no loss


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

    @classmethod
    def joined(cls, parts: Sequence["Labels"]) -> "Labels":
        """One under the other."""
        if len(parts) == 1:
            return parts[0]
        each_level = cls.of(level for part in parts for level in part.levels)
        starts = np.cumsum([0, *(len(part.levels) for part in parts)])
        return each_level.take(np.concatenate([part.codes + starts[at] for at, part in enumerate(parts)]))

    def at(self, index: int) -> str:
        return self.levels[self.codes[index]]

    def take(self, rows: Ints | Mask | slice) -> "Labels":
        return Labels(self.levels, self.codes[rows])

    def texts(self) -> list[str]:
        return [self.levels[code] for code in self.codes.tolist()]

    def present(self) -> list[str]:
        """The levels that some row has."""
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

    @classmethod
    def joined(cls, parts: Sequence["Columns"]) -> "Columns":
        """One under the other."""
        return cls(
            sum(own.size for own in parts),
            {name: np.concatenate([own.numbers[name] for own in parts]) for name in parts[0].numbers},
            {name: Labels.joined([own.labels[name] for own in parts]) for name in parts[0].labels},
        )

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


def row_name(row: int, part: str = "") -> str:
    """A row as the spreadsheet numbers it. In a stack, one row number can stand in several parts."""
    return f"row {row} of '{part}'" if part else f"row {row}"


class CellFault(Struct, frozen=True, omit_defaults=True):
    """A cell that could not be read. It stops a study only if its row is used."""

    row: int
    column: str  # its key in `Columns`, where its value is a gap
    message: str  # names the file, sheet, cell, raw text and cure
    part: str = ""
    key: str = ""  # the study key that can settle it


class LeftOut(Struct, frozen=True, omit_defaults=True):
    """Rows that are not fitted, for one reason."""

    reason: str
    rows: Ints
    part: str = ""  # of a stack, or the joined table that the rows are in

    @property
    def reason_and_part(self) -> str:
        return f"{self.reason}, in '{self.part}'" if self.part else self.reason


class SourceColumn(Struct, frozen=True):
    """A column of a lab file. The name of a stack's part stands in none, and has no letter."""

    file: str
    sheet: str | None
    letter: str


class Origin(Struct, frozen=True):
    """The cells of a column that was joined, stacked or filled down."""

    columns: list[SourceColumn]
    which: Ints  # for each value, its place in `columns`
    rows: Ints  # 0 where no cell holds the value


class SourceCell(NamedTuple):
    """Where one value was typed."""

    file: str
    sheet: str | None
    letter: str
    row: int


class Filtered(Struct, frozen=True):
    """All that is kept of the rows that `where` removed."""

    condition: str
    count: int
    unmet: int  # the others lack a value for the condition
    sha256: str


class Scale(NamedTuple):
    """What the numbers in one column of a study's table are."""

    unit: str
    highest: float


class Extract(Struct, frozen=True, omit_defaults=True):
    """The columns that a study uses, in every data row that `where` leaves.

    The audit record stores this. A field at its default is omitted, so old records keep their hash.
    """

    source: str  # the file as the study names it, or "the data frame"
    sheet: str | None
    rows: Ints  # as the spreadsheet numbers them
    columns: Columns  # a ratio column appears as its parts, under `numbers`
    letters: dict[str, str]  # of each column whose values stand in `rows` of `sheet`
    units: dict[str, str]
    notes: list[str]  # one sentence for each interpretation that was made
    left_out: list[LeftOut]  # rows that are no data: totals, means, notes
    faults: list[CellFault]
    origins: dict[str, Origin] = {}  # of each other column
    parts: Labels | None = None  # the part of a stack that each row belongs to
    filtered: Filtered | None = None

    def source_columns(self, name: str) -> list[SourceColumn]:
        """The columns of the lab files that a column's values come from."""
        if name in self.origins:
            return self.origins[name].columns
        return [SourceColumn(self.source, self.sheet, self.letters[name])]

    def cell(self, name: str, index: int) -> SourceCell | None:
        """Where a value was typed, if in any cell."""
        origin = self.origins.get(name)
        column = self.source_columns(name)[origin.which[index] if origin else 0]
        row = int((origin.rows if origin else self.rows)[index])
        return SourceCell(column.file, column.sheet, column.letter, row) if row else None

    def by_part(self, reason: str, rows: Mask) -> list[LeftOut]:
        """These rows as left out, for each part of a stack on its own."""
        if self.parts is None:
            return [LeftOut(reason, self.rows[rows])]
        codes, numbers = self.parts.codes[rows], self.rows[rows]
        return [
            LeftOut(reason, numbers[codes == code], self.parts.levels[code])
            for code in dict.fromkeys(codes.tolist())
        ]

    def faults_in(self, rows: Mask) -> list[CellFault]:
        if not self.faults:
            return []
        parts = self.parts.take(rows).texts() if self.parts else [""] * int(rows.sum())
        wanted = set(zip(self.rows[rows].tolist(), parts, strict=True))
        return [fault for fault in self.faults if (fault.row, fault.part) in wanted]


class Measured(Struct, frozen=True):
    """The values that were averaged into observations."""

    values: Floats
    owners: Ints  # the observation of each


class Loads(Struct, frozen=True):
    """The failure loads that the measured values were worked out from, in the order of those."""

    test: LoadTest
    unit: str
    values: Floats
    strengths: Floats  # in MPa
    rows: Ints  # as the spreadsheet numbers them
    owners: Ints  # the observation of each


class GroupKind(Struct, frozen=True):
    """What the groups of a study are."""

    noun: str = "mix"
    plural: str = "mixes"
    is_pooled: bool = False  # they are other people's experiments, which share no plain mix


class Observations(Struct, frozen=True):
    """What a model is fitted to or tested on: a value, or the mean of a batch, with its setting."""

    response: Floats
    columns: Columns  # the study's predictors and factors, and all else that a candidate reads
    rows: Ints  # the first source row of each
    ids: Labels | None
    groups: Labels | None
    settings: Ints  # equal where all columns are equal; numbered in the columns' sort order
    parts: Labels | None = None  # of a stack
    measured: Measured | None = None
    baseline: Mask | None = None  # those of the plain mix
    group_kind: GroupKind = GroupKind()
    loads: Loads | None = None

    @property
    def n(self) -> int:
        return len(self.response)

    @property
    def naming(self) -> dict[str, Labels]:
        """What tells observations apart besides their row, under a table's headings."""
        return {title: own for title, own in (("Part", self.parts), ("Label", self.ids)) if own}

    def label(self, index: int) -> str:
        """How tables, plots and messages name an observation."""
        text = self.ids.levels[self.ids.codes[index]] if self.ids else ""
        return f"{text} ({self.row_name(index)})" if text else self.row_name(index)

    def row_name(self, index: int) -> str:
        return row_name(self.rows[index], self.parts.at(index) if self.parts else "")

    def listing(self, indices: Ints, most: int = 5) -> str:
        """These observations in a sentence."""
        shown = list(dict.fromkeys(self.label(index) for index in indices[:most]))
        return listing(shown + [f"{len(indices) - most:,} more"] * (len(indices) > most))


class Specimens(Struct, frozen=True):
    """Every measured value behind the fitted observations."""

    values: Floats
    batches: Ints
    rows: Ints
    columns: Labels
    parts: Labels | None = None  # of a stack

    def row_number(self, index: int) -> str:
        """With its part, in a stack."""
        return row_name(self.rows[index], self.parts.at(index) if self.parts else "").removeprefix("row ")


class Dataset(Struct, frozen=True):
    """What all candidates of one response are fitted to and tested on."""

    fitted: Observations
    control: Observations | None
    specimens: Specimens | None  # None when no batch or setting holds two values
    sampling: Sampling
    units: dict[str, str]
    rows_read: int
    left_out: list[LeftOut]
    notes: list[str]
    with_excluded: "Dataset | None"  # the same study with the rows under `exclude` put back

    @property
    def holds_means(self) -> bool:
        """Whether any fitted observation is the mean of several values."""
        return bool(self.fitted.measured and len(self.fitted.measured.values) > self.fitted.n)


class Tidy(Struct, frozen=True):
    """What ingest hands on for one response."""

    extract: Extract
    dataset: Dataset
