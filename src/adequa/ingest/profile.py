"""What each column of a table holds: numbers, ratios or labels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adequa.errors import Fault
from adequa.headings.meaning import Meaning, meaning_of
from adequa.headings.units import is_unit, split_unit, unbracketed
from adequa.headings.words import NUMBER, Kind
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.numbers import ERROR, is_gap, plain
from adequa.ingest.reshape.blocks import Block
from adequa.ingest.reshape.piece import NO_ROW, Piece
from adequa.ingest.table.table import Table
from adequa.ingest.values.decimal_mark import ratio_mark
from adequa.ingest.values.reader import Reader
from adequa.records.table import Labels
from adequa.stats.arrays import Floats, Ints, Mask, all_tied, row_ranks
from adequa.study.data_source import DataSource

ROWS_SAMPLED = 200
MOST_CHOSEN_LEVELS = 15
NUMBERS_ALL_THE_SAME = ("data.percentages", "data.below_limit")  # faults of cells that do hold a number


class NoNumber(NamedTuple):
    """The cells of a number column that hold one text, or nothing, in place of a number."""

    rows: Ints
    fault: Fault | None  # None for a blank, a dash or n/a, which the reader takes for a gap


@dataclass(frozen=True, eq=False)
class Column:
    """One of `numbers`, `parts` and `labels` holds its values."""

    name: str  # the shortest that the study can call it by
    full_name: str = ""  # with the headings above it
    unit: str = ""
    numbers: Floats | None = None
    parts: Floats | None = None  # of a ratio, one row for each
    labels: Labels | None = None
    texts: dict[str, NoNumber] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    obstacle: str = ""  # why a study cannot name it
    typed: "Column | None" = None  # as it was, before its words and blanks were given values

    @cached_property
    def bare_name(self) -> str:
        """The full name without its unit."""
        return split_unit(self.full_name or self.name)[0]

    @cached_property
    def meaning(self) -> Meaning:
        return meaning_of(self.name, self.unit)

    @property
    def cells(self) -> set[tuple[Table, int | None]]:
        """The columns of the tables that it is read from."""
        return {(piece.table, piece.column) for piece in self.pieces if piece.column is not None}

    @cached_property
    def present(self) -> Mask:
        if self.labels is not None:
            return ~self.labels.equal_to("")
        return ~np.isnan(self.values if self.parts is None else self.parts[0])

    @property
    def values(self) -> Floats:
        """Of a column that is known to hold numbers."""
        assert self.numbers is not None
        return self.numbers

    @cached_property
    def codes(self) -> Ints:
        """Equal where its values are equal."""
        if self.labels is not None:
            return self.labels.codes
        values = [self.values] if self.parts is None else self.parts
        return row_ranks((np.nan_to_num(each, nan=np.inf) for each in values), all_tied(len(self.present)))

    @property
    def typed_in(self) -> Ints:
        """Equal for the rows that take their value from one cell: filled down, merged or joined."""
        rows = np.concatenate([piece.sheet_rows for piece in self.pieces])
        is_copy = np.concatenate(
            [np.isin(np.arange(each.cells.size), each.merged_copies) for each in self.pieces]
        )
        return rows[np.maximum.accumulate(np.arange(len(rows)) * ~is_copy)]

    def cell(self, row: int) -> str:
        """Where a value is, for a message."""
        for piece in self.pieces:
            if row < piece.cells.size:
                break
            row -= piece.cells.size
        return piece.cell(row)

    def as_labels(self) -> "Column":
        """As a factor or a group reads it, if some of its cells are no numbers."""
        typed = self.typed or self
        words = [text for text, cells in typed.texts.items() if cells.fault and not ERROR.fullmatch(text)]
        if self.numbers is None or not words:
            return self
        return replace(typed, numbers=None, labels=_labels(self.pieces), texts={})

    def levels(self, rows: Mask) -> int:
        """How many different values these rows hold."""
        return int(np.count_nonzero(np.bincount(self.codes[rows & self.present])))

    def counts_from_one(self, rows: Mask) -> bool:
        """Whether it holds just 1 to k, which may be labels, categories or amounts."""
        if self.numbers is None:
            return False
        values = np.unique(self.numbers[rows & self.present])
        return len(values) > 1 and np.array_equal(values, np.arange(1, len(values) + 1))


def profile(blocks: list[Block], source: DataSource, mark_of: Callable[[Table], str]) -> list[Column]:
    """Every column that a study of these blocks can see."""
    first, columns = blocks[0], []
    for piece in first.pieces():
        name = piece.heading.name
        each = [block.named(name) for block in blocks]
        if piece not in each[0]:
            continue  # hidden by a column of the same name in an earlier table
        if all(len(own) == 1 for own in each):
            columns.append(_column(short_name(piece, blocks), [own[0] for own in each], source, mark_of))
        else:
            size = sum(len(block.rows) for block in blocks)
            obstacle = "two columns have this name" if all(each) else "not in every part of the stack"
            columns.append(
                Column(name, name, numbers=np.full(size, np.nan), pieces=[piece], obstacle=obstacle)
            )
    return columns


def short_name(piece: Piece, blocks: list[Block]) -> str:
    """'X1' for 'Pseudo components X1', unless the last line is only a unit, a specimen or a wrapped word."""
    *above, last = piece.heading.lines or [""]
    if not above:
        return piece.heading.name
    spans = sum(other.lines[:-1] == tuple(above) for other in piece.table.headings.values()) > 1
    is_name = len(last) > 1 and not (is_unit(unbracketed(last)) or meaning_of(last).age or NUMBER.match(last))
    is_alone = all([own.heading for own in block.named(last)] == [piece.heading] for block in blocks)
    return last if is_name and is_alone and (spans or last[0].isupper()) else piece.heading.name


def _column(name: str, pieces: list[Piece], source: DataSource, mark_of: Callable[[Table], str]) -> Column:
    cells = Cells.joined([piece.cells for piece in pieces])
    sample = cells.take(np.flatnonzero(cells.filled)[:ROWS_SAMPLED]).shown()
    sample = [text for text in sample if not is_gap(text)]
    readers = [
        Reader(piece, source, "." if piece.column is None else mark_of(piece.table), piece.heading.unit)
        for piece in pieces
    ]
    numbers = parts = None
    if (count := _ratio_parts(sample)) and not _tells_the_time(meaning_of(name)):
        for own in readers:
            own.mark = ratio_mark(own.piece.table, own.piece.column or 0, own.mark)
        parts = np.hstack([own.ratios(count) for own in readers])
    elif cells.figures.any() or any(map(ERROR.fullmatch, sample)):
        numbers = np.concatenate([own.numbers() for own in readers])
    starts = np.cumsum([0, *(piece.cells.size for piece in pieces)]).tolist()
    faults = {
        start + row: own
        for start, each in zip(starts, readers, strict=False)
        for row, own in each.faults.items()
    }
    values = numbers if parts is None else parts[0]
    wrong = sum(fault.key not in NUMBERS_ALL_THE_SAME for fault in faults.values())
    full_name, unit = pieces[0].heading.name, next((own.unit for own in readers if own.unit), "")
    has_codes = wrong and meaning_of(name).kind in (Kind.LABEL, Kind.SOURCE)  # as 12, 13 and A14
    if values is None or has_codes or (~np.isnan(values)).sum() + len(faults) - wrong <= wrong:
        labels = _labels(pieces)
        first = {cells.at(row): NoNumber(np.array([row]), faults[row]) for row in list(faults)[:1]}
        return Column(name, full_name, pieces[0].heading.unit, labels=labels, texts=first, pieces=pieces)
    has_cell = np.concatenate([(piece.rows != NO_ROW) & (piece.column is not None) for piece in pieces])
    lacking = np.flatnonzero(np.isnan(values) & has_cell)
    rows: dict[str, list[int]] = {}
    for row, text in zip(lacking.tolist(), cells.take(lacking).shown(), strict=True):
        rows.setdefault(text, []).append(row)
    texts = {text: NoNumber(np.array(own), faults.get(own[0])) for text, own in rows.items()}
    return Column(name, full_name, unit, numbers, parts, None, texts, pieces)


def _labels(pieces: list[Piece]) -> Labels:
    return Labels.joined([Reader(piece, DataSource(), ".", "").labels() for piece in pieces])


def _tells_the_time(meaning: Meaning) -> bool:
    return meaning.has(Kind.TIME, Kind.DATE, Kind.SOURCE) or "duration" in meaning.quantity


def _ratio_parts(sample: list[str]) -> int:
    """How many parts most of the cells have, or 0 if they are no ratios."""
    counts = Counter(plain(text).count(":") + 1 for text in sample)
    if counts and all(text.endswith(":00") for text in sample if text.count(":") == 2):
        counts[2] += counts.pop(3, 0)  # 1:3 taken for a time
    count = counts.most_common(1)[0][0] if counts else 1
    return count if count > 1 else 0


def codes_together(columns: list[Column], rows: Mask) -> Ints:
    """Equal in those of these rows where all the columns are equal, and numbered from 0."""
    return row_ranks([column.codes[rows] for column in columns], all_tied(int(rows.sum())))


def is_constant_within(codes: Ints, groups: Ints) -> bool:
    """Whether nearly every group has one value. A slip in one group of ten does not undo it."""
    count = len(np.unique(groups))
    return len(np.unique(groups * (int(codes.max()) + 1) + codes)) <= 1.1 * count


def is_series(values: Floats) -> bool:
    """Whether these are a few levels that someone chose: round steps, as in 0, 5, 10 and 20."""
    levels = np.unique(values[~np.isnan(values)])
    if len(levels) < 3:
        return len(levels) == 2
    steps = np.diff(levels) / np.diff(levels).min()
    return (
        len(levels) <= MOST_CHOSEN_LEVELS and steps.max() <= 5 and np.allclose(2 * steps, (2 * steps).round())
    )
