"""Reads new mixes for a prediction: by the study's own rules, and into the study's own units."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from adequa.errors import InputError
from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import columns_in
from adequa.headings.units import conversion, split_unit
from adequa.ingest.cells.files import LabFiles, is_workbook
from adequa.ingest.cells.grid import BLOCK_ROWS
from adequa.ingest.cells.text_file import ENCODINGS, likely_encoding
from adequa.ingest.derived import Names
from adequa.ingest.reshape.reshaping import reshape
from adequa.ingest.row_use import refuse_unreadable_cells
from adequa.ingest.table.frame import frame_table
from adequa.ingest.table.header import Lookup
from adequa.ingest.table.table import Table, choose_header, table_under
from adequa.ingest.values.interpret import interpret
from adequa.records.table import Columns, Extract, Scale
from adequa.stats.arrays import Floats, Ints, Mask
from adequa.study.columns import Needs, file_columns, folded, match_name
from adequa.study.data_source import DataSource, Place
from adequa.study.sampling import sampling_of
from adequa.study.schema import Study

if TYPE_CHECKING:
    import pandas

MOST_UNKNOWN_TEXTS = 6  # in a `where` whose label columns the new table lacks


def scales_of(extract: Extract, study: Study) -> dict[str, Scale]:
    """All that reading new rows needs to know of the study's data."""
    scales, ages = {}, sampling_of(study, extract.units).ages
    for name, values in extract.columns.numbers.items():
        read, declared = extract.units.get(name, ""), study.units.get(match_name(name, study.units) or "")
        unit = read if read == "fraction" else declared or read or ("days" if name in ages else "")
        scales[name] = Scale(unit, float(np.fmax.reduce(np.abs(values), initial=0)))
    return scales


@dataclass(frozen=True)
class NewRows:
    """A table of new mixes. No row of it is taken for a summary."""

    table: Table
    study: Study
    scales: dict[str, Scale]

    @classmethod
    def of_file(cls, path: Path, study: Study, scales: dict[str, Scale]) -> "NewRows":
        place = Place(str(path))
        if (own := study.data_source.encoding) and not is_workbook(path, place.file):
            is_unicode = (likely_encoding(path.read_bytes(), ENCODINGS) or "").startswith("utf")
            place = Place(place.file, encoding=None if is_unicode or own.lower().startswith("utf") else own)
        grid, header = choose_header(LabFiles({place.file: path}).grids(place), place, [])
        return cls(table_under(grid, header, place, pools=True, keeps_summaries=True), study, scales)

    @classmethod
    def of_frame(cls, frame: "pandas.DataFrame", study: Study, scales: dict[str, Scale]) -> "NewRows":
        return cls(frame_table(frame, None, keeps_summaries=True), study, scales)

    @property
    def names(self) -> list[str]:
        return [heading.name for heading in self.table.headings.values()]

    def text_rows(self) -> Iterator[tuple[int | None, list[str]]]:
        """Every row under the header, with its place among those read. A note or a caption has none."""
        table = self.table
        rows = np.concatenate([table.kept, *(own.rows - table.grid.first_row for own in table.left_out)])
        order = np.argsort(rows, kind="stable")
        columns = [table.unmerged(column) for column in table.headings]
        for start in range(0, len(rows), BLOCK_ROWS):
            places = order[start : start + BLOCK_ROWS]
            block = zip(*(cells.take(rows[places]).shown() for cells in columns), strict=True)
            for place, texts in zip(places.tolist(), block, strict=True):
                yield place if place < len(table.kept) else None, list(texts)

    def has(self, name: str) -> bool:
        """Whether the table gives a name of the study, or all that it is made from."""
        needs = file_columns(self._study_for_table(), "", [name])
        return all(map(self._column, (*needs.numbers, *needs.labels, *needs.ratios)))

    def read(self, key: str, numbers: list[str], labels: list[str]) -> tuple[Ints, Columns]:
        """The rows as the sheet numbers them, and these names' values. `key` says what asks for them."""
        study = self._study_for_table()
        extract = self._extract(file_columns(study, key, numbers, labels))
        refuse_unreadable_cells(extract.faults)
        values = {name: self._converted(name, extract) for name in extract.columns.numbers}
        read = Columns(extract.columns.size, values, extract.columns.labels)
        return extract.rows, Names(read, study).columns(numbers, labels)

    def fails_where(self) -> Mask:
        """The rows that the study would have left out, whatever the columns that are not given may hold."""
        size, where = len(self.table.kept), self.study.where
        if not where:
            return np.zeros(size, bool)
        _, given = self.read("where", *(list(filter(self.has, names)) for names in columns_in(where)))
        unknown: dict[tuple[str, str], bool] = {}

        def has_text(name: str, text: str) -> Mask:
            if name in given.labels:
                return given.has_text(name, text)
            return np.full(size, unknown.setdefault((name, text), True))

        def fails() -> Mask:
            return evaluate(where, size, lambda name: given.numbers.get(name, np.nan), has_text) == 0

        found = fails()
        for truths in product((True, False), repeat=min(len(unknown), MOST_UNKNOWN_TEXTS)):
            unknown.update(zip(list(unknown), truths, strict=False))
            found &= fails()
        return found

    def _column(self, name: str) -> list[int]:
        """By its name, or by the same name with another unit or with none."""
        headings, bare = self.table.headings, folded(split_unit(name)[0])
        return Lookup(headings).columns(name) or [
            column for column, own in headings.items() if folded(split_unit(own.name)[0]) == bare
        ]

    def _study_for_table(self) -> Study:
        """New mixes may give a ratio's parts, or a derived column, in place of what those are made from."""
        ratios = {
            column: parts
            for column, parts in self.study.ratios.items()
            if self._column(column) or not any(map(self._column, parts))
        }
        study = msgspec.structs.replace(self.study, ratios=ratios)

        def is_given(name: str) -> bool:
            needs = file_columns(study, "", [name])
            return bool(self._column(name)) and not all(
                map(self._column, (*needs.numbers, *needs.labels, *needs.ratios))
            )

        derived = {name: text for name, text in study.derived.items() if not is_given(name)}
        return msgspec.structs.replace(study, derived=derived)

    def _extract(self, needs: Needs) -> Extract:
        """What words and blanks mean carries over from the study's own table. Its joins and stack do not."""
        own, headings = self.study.data_source, dict(self.table.headings)
        source = DataSource(
            missing=own.missing,
            below_limit=own.below_limit,
            percentages="shown",
            blank_is_zero=list(filter(self._column, own.blank_is_zero)),
            words={name: words for name, words in own.words.items() if self._column(name)},
            fill_down=list(filter(self._column, own.fill_down))
            if all(map(self._column, own.fill_down[:1]))
            else [],
        )
        for name in (*needs.numbers, *needs.labels, *source.blank_is_zero, *source.words, *source.fill_down):
            for column in self._column(name):
                headings[column] = replace(headings[column], aliases=(*headings[column].aliases, name))
        table = replace(self.table, header=replace(self.table.header, headings=headings))
        try:
            return interpret(reshape(lambda *_: table, source, ()), source, needs)
        except InputError as error:
            if error.key != "data.decimal" or not own.decimal:
                raise
        table = replace(table, decimal=own.decimal)  # only where the new table does not show its own
        return interpret(reshape(lambda *_: table, source, ()), source, needs)

    def _converted(self, name: str, extract: Extract) -> Floats:
        values, unit = extract.columns.numbers[name], extract.units.get(name, "")
        if (scale := self.scales.get(name)) is None or not unit or not np.nan_to_num(values).any():
            return values
        where = f"{self.table.grid.place}, column '{name}'"
        (column,) = self._column(name)
        is_bare = not (
            self.table.percentages(column).any() or "%" in "".join(self.table.cells(column).shown())
        )
        if scale.unit == "fraction" and "%" in unit and is_bare and np.nanmax(values) <= 1:
            raise InputError(
                f"{where}: its numbers could be percentages or fractions. Type them with a % sign.",
                key="data.percentages",
            )
        factor = conversion(unit, scale.unit or "%" * (scale.highest > 1))
        if factor is None:
            own = f"the study's is in {scale.unit}" if scale.unit else "the study gives it no unit"
            cure = (
                f"Give it in {scale.unit}." if scale.unit else "Add it under `units`, or type bare numbers."
            )
            raise InputError(f"{where}: it is in {unit}, but {own}. {cure}", key="units")
        return values if factor == 1 else np.round(values * factor, 12)
