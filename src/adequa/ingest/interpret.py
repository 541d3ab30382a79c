"""Turns the needed columns of a table into an extract, with a note of each interpretation."""

import math

import numpy as np

from adequa.ingest.decimal_mark import MARK_NAMES, decimal_mark
from adequa.ingest.grid import letter
from adequa.ingest.matching import MEASURED_KEYS
from adequa.ingest.ragged import slipped_rows
from adequa.ingest.reading import Reader, rows_note
from adequa.ingest.table import Table
from adequa.records.table import CellFault, Columns, Extract, Labels
from adequa.stats.arrays import Floats, Ints
from adequa.study.columns import Needs
from adequa.study.schema import DataSource


def interpret(table: Table, columns: dict[str, int], source: DataSource, needs: Needs) -> Extract:
    numeric = [columns[name] for name in (*needs.numbers, *needs.ratios)]
    mark = source.decimal or decimal_mark(table, numeric, [columns[name] for name in needs.labels])
    notes = [*table.notes, *([f"The decimal mark is the {MARK_NAMES[mark]}."] if mark else [])]
    zeroed = {columns[name] for name in source.blank_is_zero}
    numbers: dict[str, Floats] = {}
    labels: dict[str, Labels] = {}
    readers: list[tuple[str, Reader]] = []

    def reader(column: int, *keys: str) -> Reader:
        new = Reader(table, column, source, mark or ".", table.headings[column].unit)
        readers.extend((key, new) for key in keys)
        return new

    for name in needs.numbers:
        numbers[name] = reader(columns[name], name).numbers(columns[name] in zeroed)
    units = {name: each.unit for name, each in readers if each.unit}
    for name, parts in needs.ratios.items():
        numbers |= zip(parts, reader(columns[name], *parts).ratios(len(parts)), strict=True)
    for name in needs.labels:
        labels[name] = reader(columns[name], name).labels()

    rows = table.kept + table.first_row
    slipped = slipped_rows(table, {each.column for _, each in readers})
    faults: list[CellFault] = []
    for name, each in readers:
        notes += each.notes
        faults += [CellFault(int(rows[index]), name, text) for index, text in (each.faults | slipped).items()]
        if slipped and name in numbers:
            numbers[name] = _with_gaps(numbers[name], np.array(list(slipped)))
        if len(copies := table.merged_copies(each.column)):
            is_measured = needs.numbers.get(name) in MEASURED_KEYS
            if is_measured:
                numbers[name] = _with_gaps(numbers[name], copies)
            what = (
                "a merged result was counted once, in its first cell, and not again"
                if is_measured
                else "a merged cell's value was used for all that it spans"
            )
            notes.append(rows_note(table, each.column, copies.tolist(), what))
    return Extract(
        source=table.grid.source,
        sheet=table.grid.sheet,
        rows=rows,
        columns=Columns(len(rows), numbers, labels),
        letters={name: letter(each.column) for name, each in readers},
        units=units,
        notes=list(dict.fromkeys(notes)),
        left_out=table.left_out,
        faults=sorted(faults, key=lambda fault: fault.row),
    )


def _with_gaps(values: Floats, rows: Ints) -> Floats:
    values = values.copy()
    values[rows] = math.nan
    return values
