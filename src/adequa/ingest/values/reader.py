"""Reads one column as numbers, labels or ratios, by the rules that the study declares."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from adequa.errors import counted, listing
from adequa.ingest.cells.column import Cells, Texts
from adequa.ingest.cells.numbers import (
    ERROR,
    OTHER_MARK,
    UNCALCULATED,
    Quantity,
    any_quantity,
    is_gap,
    quantity,
)
from adequa.ingest.cells.ratios import ratio_parts, was_time
from adequa.ingest.cells.units import unit_key
from adequa.ingest.table.table import Table
from adequa.ingest.values.decimal_mark import MARK_NAMES
from adequa.records.table import Labels
from adequa.stats.arrays import Floats, row_blocks
from adequa.study.columns import folded
from adequa.study.schema import DataSource

BELOW_LIMIT = {
    "drop": (math.nan, "a gap"),
    "zero": (0.0, "0"),
    "half": (0.5, "half the limit"),
    "limit": (1.0, "the limit"),
}
DATE = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}.*|\d\d?[-. ]+[^\W\d]{3}(?:-\d+)?|[^\W\d]{3}-\d\d|\d+:\d\d.*"
)
AS_GAP = "or list it under `data.missing` if it means no value."


@dataclass
class Reader:
    """Reads one column, and collects what it interpreted and what it could not read."""

    table: Table
    column: int
    source: DataSource
    mark: str
    unit: str
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # by index among the data rows

    def numbers(self, blank_is_zero: bool) -> Floats:
        cells = self.table.cells(self.column)
        values = cells.numbers() if cells.texts is None else self._from_text(cells, cells.texts)
        values = self._screen(values)
        if self.table.shows_percentages(self.column):
            self.unit = "fraction"
            name = self.table.headings[self.column].name
            self.notes.append(
                f"Column '{name}' shows percentages, which are stored as fractions: 10% is 0.1."
            )
        if blank_is_zero and not cells.filled.all():
            values = np.where(cells.filled, values, 0.0)
            self.note(np.flatnonzero(~cells.filled).tolist(), "a blank was read as 0 (blank_is_zero)")
        return values

    def labels(self) -> Labels:
        raw = Labels.of(self.table.cells(self.column).shown())
        levels = [unicodedata.normalize("NFC", " ".join(level.split())) for level in raw.levels]
        for code, text in enumerate(levels):
            if (is_missing := self._is_declared_missing(text)) or ERROR.fullmatch(text):
                levels[code], rows = "", np.flatnonzero(raw.codes == code).tolist()
                if is_missing:
                    self.note(rows, f"'{text}' was read as a gap (missing)")
                else:
                    self._fault(rows, text, self._diagnosis(text))
        if levels == raw.levels:
            return raw
        tidy = Labels.of(levels)
        return Labels(tidy.levels, tidy.codes[raw.codes])

    def ratios(self, count: int) -> Floats:
        """One row of values for each part."""
        texts = self.table.cells(self.column).shown()
        parts = np.full((count, len(texts)), math.nan)
        from_times: list[int] = []
        for text, rows in _by_text(range(len(texts)), texts).items():
            if self._is_gap(text, rows):
                continue
            try:
                parts[:, rows] = np.array(ratio_parts(text, self.mark, count))[:, None]
                from_times += rows if was_time(text) else []
            except ValueError as error:
                self._fault(rows, text, self._diagnosis(text) if ERROR.fullmatch(text) else str(error))
        self.note(sorted(from_times), "a ratio that the spreadsheet had turned into a time was read back")
        return parts

    def _from_text(self, cells: Cells, texts: Texts) -> Floats:
        """Bare numbers need no rule but Python's exact conversion. Each other text is looked at once."""
        values = np.concatenate(
            [_bare_numbers(texts[rows], self.mark) for rows in row_blocks(len(texts), 32)]
        )
        if cells.stored is not None:
            values = np.where(np.isnan(cells.stored), values, cells.stored)
        odd = np.flatnonzero(~np.isfinite(values))
        odd = odd[texts[odd] != ""]
        values[odd] = math.nan
        found: list[tuple[str, list[int], Quantity]] = []
        for text, rows in _by_text(odd.tolist(), texts[odd].tolist()).items():
            if self._is_gap(text, rows):
                continue
            if number := quantity(text, self.mark):
                found.append((text, rows, number))
            else:
                self._fault(rows, text, self._diagnosis(text))
        self._place_quantities(values, found, has_stored=cells.stored is not None)
        return values

    def _place_quantities(
        self, values: Floats, found: list[tuple[str, list[int], Quantity]], has_stored: bool
    ) -> None:
        units = Counter(number.unit for _, _, number in found if not number.below)
        if not self.unit and units and "" not in units and np.isnan(values).all():
            self.unit = units.most_common(1)[0][0]
        grouped: list[int] = []
        with_unit: list[int] = []
        for text, rows, number in found:
            # A workbook stores 5% as 0.05, so there a typed 5% is on another scale than its neighbours.
            is_mixed = number.unit == "%" and has_stored and not np.isnan(values).all() and not with_unit
            if number.unit and (unit_key(number.unit) != unit_key(self.unit) or is_mixed):
                self._fault(
                    rows, text, "has a unit that the rest of the column lacks. Type the number alone."
                )
            elif number.below and self.source.below_limit is None:
                self._fault(
                    rows, text, "is below a limit. Set `data.below_limit` to drop, zero, half or limit."
                )
            elif number.below:
                share, words = BELOW_LIMIT[str(self.source.below_limit)]
                values[rows] = share * number.value
                self.note(rows, f"'{text}' was read as {words} (below_limit: {self.source.below_limit})")
            else:
                values[rows] = number.value
                grouped += rows if number.grouped else []
                with_unit += rows if number.unit else []
        self.note(sorted(with_unit), f"the unit {self.unit} was typed after the number")
        if example := next((each for each in found if each[2].grouped and not each[2].below), None):
            self.note(sorted(grouped), f"digits are grouped, so '{example[0]}' is {example[2].value:.15g}")

    def _screen(self, values: Floats) -> Floats:
        """Takes out infinities, and numbers such as -999 that are declared to mean no value."""
        if (infinite := np.isinf(values)).any():
            self._fault(np.flatnonzero(infinite).tolist(), "inf", "is not a finite number. Correct the cell.")
            values = np.where(infinite, math.nan, values)
        for word in self.source.missing:
            code = quantity(word, self.mark) or any_quantity(word)
            if code and not (code.below or code.unit) and (coded := values == code.value).any():
                self.note(np.flatnonzero(coded).tolist(), f"'{word}' was read as a gap (missing)")
                values = np.where(coded, math.nan, values)
        return values

    def _is_declared_missing(self, text: str) -> bool:
        return bool(self.source.missing and text) and folded(text) in map(folded, self.source.missing)

    def _is_gap(self, text: str, rows: list[int]) -> bool:
        if self._is_declared_missing(text):
            self.note(rows, f"'{text}' was read as a gap (missing)")
        elif not is_gap(text):
            return False
        elif text:
            self.note(rows, f"'{text}' was read as a gap")
        return True

    def _diagnosis(self, text: str) -> str:
        if text == UNCALCULATED:
            return (
                "stands for a formula with no stored value. Open the workbook in a spreadsheet and save it."
            )
        if ERROR.fullmatch(text):
            return f"is a spreadsheet error. Mend the formula, {AS_GAP}"
        if quantity(text, OTHER_MARK[self.mark]):
            return (
                f"is not a number where the decimal mark is the {MARK_NAMES[self.mark]}. "
                "Correct the cell, or set `data.decimal`."
            )
        if DATE.fullmatch(text):
            return (
                "is a date or a time, not a number. If the spreadsheet changed what was typed, "
                "format the cell as a number and type it again."
            )
        if not self.table.cells(self.column).figures.any():
            return "is not a number. If the column holds categories, list it under `factors`."
        return f"is not a number. Correct the cell, {AS_GAP}"

    def _fault(self, rows: Iterable[int], text: str, problem: str) -> None:
        shown = text if len(text) <= 60 else f"{text[:57]}..."
        self.faults |= {row: f"{self.table.cell(row, self.column)}: '{shown}' {problem}" for row in rows}

    def note(self, rows: Sequence[int], what: str) -> None:
        if rows:
            numbers = listing((self.table.kept[list(rows)] + self.table.grid.first_row).tolist(), most=12)
            where = f"row {numbers}" if len(rows) == 1 else f"{counted(len(rows), 'row')} ({numbers})"
            self.notes.append(f"In column '{self.table.headings[self.column].name}', {what}: {where}.")


def _bare_numbers(texts: Texts, mark: str) -> Floats:
    if mark == ",":
        texts = np.strings.replace(np.strings.replace(texts, ".", "?"), ",", ".")
    try:
        values = texts.astype(np.float64)
    except ValueError:
        values = np.array([_bare_number(text) for text in texts.tolist()])
    values[np.strings.find(texts, "_") >= 0] = math.nan  # Python reads 1_0 as 10
    return values


def _bare_number(text: str) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return math.nan


def _by_text(rows: Iterable[int], texts: Iterable[str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for row, text in zip(rows, texts, strict=True):
        groups.setdefault(text, []).append(row)
    return groups
