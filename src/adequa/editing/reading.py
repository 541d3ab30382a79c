"""What a study makes of each column and row of its tables, as far as it can read them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from adequa.errors import Fault, InputError
from adequa.ingest.cells.numbers import any_quantity
from adequa.ingest.profile import short_name
from adequa.ingest.reshape.blocks import Block, Reshaped
from adequa.ingest.reshape.matching import needed_names
from adequa.ingest.reshape.piece import Piece
from adequa.ingest.reshape.reshaping import reshape
from adequa.ingest.row_use import select_rows
from adequa.ingest.table.table import Table, Tables
from adequa.ingest.tidy import tidy
from adequa.ingest.values.interpret import interpret
from adequa.ingest.values.reader import word_key
from adequa.records.table import Dataset, Extract
from adequa.stats.arrays import Ints
from adequa.study.columns import file_columns, study_needs
from adequa.study.roles import Role
from adequa.study.sampling import sampling_of
from adequa.study.schema import Study

NUMBERS = (Role.RESULT, Role.SPECIMEN, Role.PREDICTOR)


@dataclass
class ReadColumn:
    """A column under the name that the study has, or would have, for it."""

    name: str
    role: Role
    study: Study
    pieces: list[Piece]  # none if the tables lack it
    aliases: list[str]  # the study's other names for it

    def name_in(self, names: Iterable[str]) -> str:
        """What one of the study's lists calls it, or would."""
        return next((name for name in names if name in self.aliases), self.name)

    @property
    def is_filled_down(self) -> bool:
        return self.name_in(names := self.study.data_source.fill_down) in names

    def meaning(self, text: str) -> str | None:
        """The value that the study gives a text, or "". None unless a value could be given to it."""
        source, number = self.study.data_source, any_quantity(text)
        if self.role not in NUMBERS or self.name in self.study.ratios or (number and not number.below):
            return None
        words = source.words.get(self.name_in(source.words), {})
        words = words | ({"": 0} if self.name_in(source.blank_is_zero) in source.blank_is_zero else {})
        return next((f"{value:g}" for word, value in words.items() if word_key(word) == word_key(text)), "")


class RowMark(NamedTuple):
    """Rows of one table that are "fitted", "control" or "out"."""

    table: Table
    kind: str
    reason: str
    rows: Ints  # as the spreadsheet numbers them


class Reading:
    """One response's tables. A fault is kept, with all that could be read before it."""

    def __init__(self, tables: Tables, study: Study, stored: Extract | None = None) -> None:
        """`stored` is a bundle's table, which has no sheets to show."""
        self.study, source, needs = study, study.data_source, study_needs(study)
        self.faults: tuple[Fault, ...] = ()
        self.blocks: list[Block] = []
        self.marks: list[RowMark] = []
        self.notes: list[str] = []
        self.extract: Extract | None = None
        self.dataset: Dataset | None = None
        try:
            self.extract = stored or interpret(
                self._take(reshape(tables.find, source, needed_names(needs))), source, needs
            )
            self.notes = self.extract.notes
            with suppress(InputError):  # `tidy` tells the first fault
                self._mark_rows(self.extract)
            self.dataset = tidy(self.extract, study)
        except InputError as error:
            self.faults = error.faults
        if not (self.blocks or stored):
            with suppress(InputError):
                self._take(Reshaped.of(tables.find(source, list(needed_names(needs)))))
        self.columns = _columns(self.blocks, study) if self.blocks else {}

    @property
    def tables(self) -> list[Table]:
        """Those with the results first, then the joined ones."""
        joined = (piece.table for block in self.blocks for piece in block.pieces())
        return list(dict.fromkeys([*(block.table for block in self.blocks), *joined]))

    @property
    def ages(self) -> list[str]:
        """Known even where the table cannot be read yet."""
        return sampling_of(self.study, self.extract.units if self.extract else {}).ages

    def column(self, name: str) -> ReadColumn:
        if name not in self.columns:
            raise InputError(f"The study has no column '{name}' now. Reload the page.")
        return self.columns[name]

    def _take(self, reshaped: Reshaped) -> Reshaped:
        self.blocks, self.notes = reshaped.blocks, reshaped.notes
        self.marks += [RowMark(own, "out", *each) for own in self.tables for each in _left_out(own, reshaped)]
        return reshaped

    def _mark_rows(self, extract: Extract) -> None:
        selection = select_rows(replace(extract, faults=[], left_out=[]), self.study)
        start = 0
        for block in self.blocks:
            for kind, places in (("fitted", selection.fitted), ("control", selection.control)):
                own = places[(places >= start) & (places < start + len(block.rows))]
                self.marks.append(RowMark(block.table, kind, "", extract.rows[own]))
            start += len(block.rows)
            self.marks += [
                RowMark(block.table, "out", own.reason_and_part, own.rows)
                for own in selection.left_out
                if own.part == block.part
            ]


def _left_out(table: Table, reshaped: Reshaped) -> list[tuple[str, Ints]]:
    """Two tables on one sheet share a name, so each takes only the rows under its own header."""
    own = [each for each in reshaped.left_out if each.part in ("", table.name)]
    return [(each.reason, np.extract(each.rows > table.header.end, each.rows)) for each in own]


def roles_in(study: Study) -> dict[str, Role]:
    """The role of each column that a study names. One with several has the weightiest."""
    needs, source = study_needs(study), study.data_source
    keys = {"where": Role.FILTER, "control": Role.MARKS_ROWS, "baseline": Role.MARKS_ROWS}
    roles = dict.fromkeys([*source.words, *source.blank_is_zero, *source.fill_down], Role.UNUSED)
    roles |= {name: keys.get(key, Role.IN_A_FORMULA) for name, key in needed_names(needs).items()}
    for role, names in (
        (Role.LABEL, [*(join.by for join in source.join), study.id]),
        (Role.GROUP, [study.group]),
        (Role.PREDICTIONS, [spec.column for spec in study.models.values()]),
        (Role.FACTOR, study.factors),
        (Role.PREDICTOR, study.predictors),
        (Role.SPECIMEN if study.specimens else Role.RESULT, study.measured),
    ):
        for name in filter(None, names):
            behind = file_columns(study, "", [name])
            if name not in study.derived:
                roles |= dict.fromkeys(needed_names(behind), role)
    return roles


def _columns(blocks: list[Block], study: Study) -> dict[str, ReadColumn]:
    """In the order of the tables. The study's own names come first, then those that a stack gives."""
    found: dict[object, ReadColumn] = {}
    lacking = []

    def cells(piece: Piece) -> object:
        return piece.heading.name if piece.column is None else (piece.table, piece.column)

    def add(name: str, role: Role, pieces: list[Piece]) -> None:
        earlier = [own for piece in pieces if (own := found.get(cells(piece)))]
        aliases = [each for own in earlier for each in (own.name, *own.aliases)]
        found.update(dict.fromkeys(map(cells, pieces), ReadColumn(name, role, study, pieces, aliases)))

    for name, role in sorted(roles_in(study).items(), key=lambda each: each[1] != Role.UNUSED):
        add(name, role, pieces := [piece for block in blocks for piece in block.named(name)[:1]])
        lacking += [] if pieces else [ReadColumn(name, role, study, [], [])]
    layers = zip(*(block.layers for block in blocks), strict=True)
    every = [piece for alike in layers for layer in alike for piece in layer.all]
    for piece in (piece for piece in every if cells(piece) not in found):
        name = short_name(piece, blocks)
        if piece in (own := [each[0] for block in blocks if len(each := block.named(name)) == 1]):
            add(name, Role.UNUSED, [each for each in own if cells(each) not in found])
    return {own.name: own for own in [*lacking, *(found.get(cells(piece)) for piece in every)] if own}
