"""A reshaped table: blocks of rows, one for each part of a stack, whose columns are found by name."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from adequa.ingest.reshape.piece import Piece
from adequa.ingest.table.header import Lookup
from adequa.ingest.table.table import Table
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints


class Pieces:
    """Columns that are found by their headings."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.all = pieces
        self._lookup = Lookup(dict(enumerate(piece.heading for piece in pieces)))

    @classmethod
    def of(cls, table: Table, picked: Ints | None = None) -> "Pieces":
        return cls([Piece(table, column, heading, picked) for column, heading in table.headings.items()])

    def named(self, name: str) -> list[Piece]:
        return [self.all[place] for place in self._lookup.columns(name)]


@dataclass(frozen=True, eq=False)
class Block:
    """The rows that one table gives. A name means the first of its layers that has such a column."""

    table: Table
    rows: Ints  # as the spreadsheet numbers them
    layers: list[Pieces]  # what a stack makes, the table's own columns, then those of each joined table
    unmatched: dict[int, str] = field(default_factory=dict)  # rows whose label finds no one row to join
    part: str = ""

    def named(self, name: str) -> list[Piece]:
        return next(filter(None, (layer.named(name) for layer in self.layers)), [])

    def pieces(self) -> Iterator[Piece]:
        for layer in self.layers:
            yield from layer.all


@dataclass(frozen=True)
class Reshaped:
    """What a study's tables come to, with a note of each step."""

    blocks: list[Block]
    notes: list[str]
    left_out: list[LeftOut]

    @classmethod
    def of(cls, table: Table) -> "Reshaped":
        """A table as it stands."""
        block = Block(table, table.sheet_rows, [Pieces.of(table)])
        return cls([block], table.notes, table.left_out)
