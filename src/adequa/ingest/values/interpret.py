"""Turns the needed columns of a reshaped table into an extract, with a note of each interpretation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from adequa.errors import Fault, InputError
from adequa.headings.units import conversion
from adequa.ingest.reshape.blocks import Block, Reshaped
from adequa.ingest.reshape.matching import match_columns
from adequa.ingest.reshape.piece import NO_ROW, Piece
from adequa.ingest.table.ragged import slipped_rows
from adequa.ingest.table.table import Table
from adequa.ingest.values.decimal_mark import MARK_NAMES, decimal_mark, ratio_mark
from adequa.ingest.values.merged import repeated_results
from adequa.ingest.values.reader import Reader
from adequa.records.table import CellFault, Columns, Extract, Labels, Origin
from adequa.stats.arrays import Floats, Ints
from adequa.study.columns import Needs
from adequa.study.data_source import DataSource


def interpret(reshaped: Reshaped, source: DataSource, needs: Needs) -> Extract:
    """Reads the columns in `needs`, block by block."""
    blocks = reshaped.blocks
    columns = match_columns(blocks, source, needs)
    tables = _Tables(columns, needs)
    each = [
        _read(block, {name: own[place] for name, own in columns.items()}, tables, source, needs)
        for place, block in enumerate(blocks)
    ]
    rows = _joined([block.rows for block in blocks])
    units = {name: unit for name in needs.numbers if (unit := _one_unit(name, each))}
    first = blocks[0].table.grid
    origins = {name: _origin([own.readers[name].piece for own in each]) for name in each[0].readers}
    letters = {
        name: own.columns[0].letter
        for name, own in origins.items()
        if own.columns[0].sheet == first.sheet and own.columns[0].file == first.source
        if len(own.columns) == 1 and np.array_equal(own.rows, rows)
    }
    marks = [f"The decimal mark is the {MARK_NAMES[mark]}." for mark in tables.marks.values() if mark]
    notes = [note for own in each for reader in own.readers.values() for note in reader.notes]
    parts = Labels.of(block.part for block in blocks)
    return Extract(
        source=first.source,
        sheet=first.sheet,
        rows=rows,
        columns=Columns(
            len(rows),
            {name: _joined([own.numbers[name] for own in each]) for name in each[0].numbers},
            {name: Labels.joined([own.labels[name] for own in each]) for name in each[0].labels},
        ),
        letters=letters,
        units=units,
        notes=list(dict.fromkeys([*reshaped.notes, *marks, *notes])),
        left_out=reshaped.left_out,
        faults=[fault for own in each for fault in sorted(own.faults, key=lambda fault: fault.row)],
        origins={name: own for name, own in origins.items() if name not in letters},
        parts=parts.take(np.repeat(np.arange(len(blocks)), [len(own.rows) for own in blocks]))
        if len(blocks) > 1
        else None,
    )


class _Tables:
    """What each table's used columns show about it as a whole."""

    def __init__(self, columns: dict[str, list[Piece]], needs: Needs) -> None:
        numeric, labelling = (_by_table(columns, names) for names in (needs.numbers, needs.labels))
        used = _by_table(columns, columns)
        self.marks = {
            table: table.decimal or decimal_mark(table, numeric.get(table, []), labelling.get(table, []))
            for table in used
        }
        self.slipped = {table: slipped_rows(table, own) for table, own in used.items()}

    def mark(self, piece: Piece) -> str:
        """The study writes the name of a stack's part with a point, whatever the table does."""
        return "." if piece.column is None else self.marks[piece.table] or "."

    def slipped_in(self, piece: Piece) -> dict[int, Fault]:
        slipped = self.slipped[piece.table] if piece.column is not None else {}
        places = np.flatnonzero(np.isin(piece.rows, list(slipped))).tolist() if slipped else []
        rows = piece.rows.tolist() if places else []
        return {place: Fault(slipped[rows[place]], "data.separator") for place in places}


def _by_table(columns: dict[str, list[Piece]], names: Mapping[str, object]) -> dict[Table, list[int]]:
    found: dict[Table, dict[int, None]] = {}
    for piece in (piece for name in names for piece in columns[name]):
        if piece.column is not None:
            found.setdefault(piece.table, {})[piece.column] = None
    return {table: list(own) for table, own in found.items()}


@dataclass
class _Read:
    """One block's values."""

    numbers: dict[str, Floats] = field(default_factory=dict)
    labels: dict[str, Labels] = field(default_factory=dict)
    readers: dict[str, Reader] = field(default_factory=dict)
    faults: list[CellFault] = field(default_factory=list)


def _read(block: Block, pieces: dict[str, Piece], tables: _Tables, source: DataSource, needs: Needs) -> _Read:
    read = _Read()
    zeroed = {pieces[name] for name in source.blank_is_zero}
    words = {pieces[name]: own for name, own in source.words.items()}

    def reader(name: str, *keys: str) -> Reader:
        piece = pieces[name]
        own = read.readers.get(name) or Reader(piece, source, tables.mark(piece), piece.heading.unit)
        read.readers |= dict.fromkeys(keys, own)
        return own

    for name in needs.numbers:
        read.numbers[name] = reader(name, name).numbers(pieces[name] in zeroed, words.get(pieces[name], {}))
    for name, parts in needs.ratios.items():
        own, piece = reader(name, *parts), pieces[name]
        own.mark = own.mark if piece.column is None else ratio_mark(piece.table, piece.column, own.mark)
        read.numbers |= zip(parts, own.ratios(len(parts)), strict=True)
    for name in needs.labels:
        read.labels[name] = reader(name, name).labels(pieces[name] in zeroed and name not in needs.numbers)

    repeats = repeated_results(pieces, read.numbers, needs)
    for name, own in read.readers.items():
        slipped, copies = tables.slipped_in(own.piece), own.piece.merged_copies
        unjoined = np.flatnonzero(own.piece.rows == NO_ROW).tolist() if block.unmatched else []
        lost = slipped | {place: Fault(block.unmatched[place], "data.join") for place in unjoined}
        read.faults += [
            CellFault(int(block.rows[place]), name, fault.text, block.part, fault.key)
            for place, fault in (own.faults | lost).items()
        ]
        if lost and name in read.numbers:
            read.numbers[name] = _with_gaps(read.numbers[name], np.array(list(lost)))
        if name in repeats:
            read.numbers[name] = _with_gaps(read.numbers[name], repeats[name])
            copies = np.setdiff1d(copies, repeats[name])
            own.note(repeats[name].tolist(), "a result that spans several rows counts once")
        own.note(copies.tolist(), "a merged cell's value was used for all that it spans")
    return read


def _one_unit(name: str, each: list[_Read]) -> str:
    """The unit of a column. Parts of a stack in different units would be silently mixed."""
    readers = [own.readers[name] for own in each if np.nan_to_num(own.numbers[name]).any()] or [
        each[0].readers[name]
    ]
    first = next((own for own in readers if own.unit), readers[0])
    for own in readers:
        is_fraction = "fraction" in (own.unit, first.unit)
        if (own.unit or is_fraction) and conversion(own.unit, first.unit) != 1:
            cure = "Set `data.percentages`." if is_fraction else "Give them one unit."
            raise InputError(
                f"'{name}' is in {first.unit} at {first.piece.cell(0)}, but in {own.unit or 'no unit'} at "
                f"{own.piece.cell(0)}. {cure}",
                key="data.percentages" if is_fraction else "data.stack",
            )
    return first.unit


def _origin(pieces: list[Piece]) -> Origin:
    places = {source: place for place, source in enumerate(dict.fromkeys(piece.source for piece in pieces))}
    which = [np.broadcast_to(places[piece.source], piece.cells.size) for piece in pieces]
    return Origin(list(places), _joined(which), _joined([piece.sheet_rows for piece in pieces]))


def _joined(parts: list[Any]) -> Any:
    """A data frame's column is handed on as it is, not copied."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _with_gaps(values: Floats, rows: Ints) -> Floats:
    values = values.copy()
    values[rows] = math.nan
    return values
