"""Reads one column as numbers, labels or ratios, by the rules that the study declares."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from adequa.errors import Fault, counted, listing
from adequa.headings.units import conversion
from adequa.ingest.cells.column import Cells, Texts
from adequa.ingest.cells.numbers import (
    DASHES,
    ERROR,
    OTHER_MARK,
    UNCALCULATED,
    Quantity,
    any_quantity,
    is_gap,
    plain,
    quantity,
)
from adequa.ingest.cells.ratios import ratio_parts, was_time
from adequa.ingest.reshape.piece import Piece
from adequa.ingest.values.decimal_mark import MARK_NAMES
from adequa.ingest.values.percentages import as_shown, evident_scale
from adequa.records.table import Labels
from adequa.stats.arrays import Floats, Mask, row_blocks
from adequa.study.columns import folded
from adequa.study.data_source import DataSource

BELOW_LIMIT = {
    "drop": (math.nan, "a gap"),
    "zero": (0.0, "0"),
    "half": (0.5, "half the limit"),
    "limit": (1.0, "the limit"),
}
DATE = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}.*|\d\d?[-. ]+[^\W\d]{3}(?:-\d+)?|[^\W\d]{3}-\d\d|\d+:\d\d.*"
)
NO_LEVEL = "none"  # what zero is among categories
AS_GAP = "or list it under `data.missing` if it means no value."


@dataclass
class Reader:
    """Reads one piece of a column, and collects what it interpreted and what it could not read."""

    piece: Piece
    source: DataSource
    mark: str
    unit: str
    notes: list[str] = field(default_factory=list)
    faults: dict[int, Fault] = field(default_factory=dict)  # by place in the piece

    def numbers(self, blank_is_zero: bool = False, words: Mapping[str, float] = {}) -> Floats:
        """NaN for a gap or a fault. `words` are the values that the study gives to texts."""
        cells = self.piece.cells
        signed = np.zeros(cells.size, bool)  # typed with a percent sign
        values = cells.numbers() if cells.texts is None else self._from_text(cells, words, signed)
        values = self._on_one_scale(self._screen(values), signed)
        if blank_is_zero and not cells.filled.all():
            values = np.where(cells.filled, values, 0.0)
            self.note(np.flatnonzero(~cells.filled).tolist(), "a blank was read as 0 (blank_is_zero)")
        return values

    def labels(self, blank_is_none: bool = False) -> Labels:
        """The empty text for a gap or a fault."""
        raw = Labels.of(self.piece.cells.shown())
        levels = [unicodedata.normalize("NFC", " ".join(level.split())) for level in raw.levels]
        if blank_is_none and not levels[0]:
            levels[0] = next((level for level in levels if folded(level) == NO_LEVEL), NO_LEVEL)
            self.note(
                np.flatnonzero(raw.codes == 0).tolist(), f"a blank was read as '{levels[0]}' (blank_is_zero)"
            )
        for code, text in enumerate(levels):
            if (is_missing := self._is_declared_missing(text)) or ERROR.fullmatch(text):
                levels[code], rows = "", np.flatnonzero(raw.codes == code).tolist()
                if is_missing:
                    self.note(rows, f"'{text}' was read as a gap (missing)")
                else:
                    self._fault(rows, text, *self._diagnosis(text))
        if levels == raw.levels:
            return raw
        tidy = Labels.of(levels)
        return Labels(tidy.levels, tidy.codes[raw.codes])

    def ratios(self, count: int) -> Floats:
        """One row of values for each part."""
        texts = self.piece.cells.shown()
        parts = np.full((count, len(texts)), math.nan)
        from_times: list[int] = []
        for text, rows in _by_text(range(len(texts)), texts).items():
            if self._is_gap(text, rows):
                continue
            try:
                parts[:, rows] = np.array(ratio_parts(text, self.mark, count))[:, None]
                from_times += rows if was_time(text) else []
            except ValueError as error:
                problem = self._diagnosis(text) if ERROR.fullmatch(text) else (str(error), "ratios")
                self._fault(rows, text, *problem)
        self.note(sorted(from_times), "a ratio that the spreadsheet had turned into a time was read back")
        return parts

    def _from_text(self, cells: Cells, words: Mapping[str, float], signed: Mask) -> Floats:
        """Bare numbers need no rule but Python's exact conversion. Each other text is looked at once."""
        texts = cells.typed()
        values = np.concatenate(
            [_bare_numbers(texts[rows], self.mark) for rows in row_blocks(len(texts), 32)]
        )
        if cells.stored is not None:
            values = np.where(np.isnan(cells.stored), values, cells.stored)
        odd = np.flatnonzero(~np.isfinite(values))
        odd = odd[texts[odd] != ""]
        values[odd] = math.nan
        meanings = {word_key(word): value for word, value in words.items()}
        found: list[tuple[str, list[int], Quantity]] = []
        meant: list[tuple[list[int], float]] = []
        for text, rows in _by_text(odd.tolist(), texts[odd].tolist()).items():
            if meanings and (value := meanings.get(word_key(text))) is not None:
                meant.append((rows, value))
                self.note(rows, f"'{text}' was read as {value:g}")
            elif self._is_gap(text, rows):
                continue
            elif number := quantity(text, self.mark):
                found.append((text, rows, number))
            else:
                self._fault(rows, text, *self._diagnosis(text))
        self._place_quantities(values, found, signed)
        for rows, value in meant:
            values[rows] = value
        return values

    def _on_one_scale(self, values: Floats, signed: Mask) -> Floats:
        formatted, declared = self.piece.percentages, self.source.percentages
        if not (formatted.any() or (signed.any() and (self.piece.cells.stored is not None or declared))):
            return values
        is_percent = (formatted | signed) & ~np.isnan(values)
        shown, is_plain = as_shown(values, formatted), ~is_percent & (np.nan_to_num(values) != 0)
        if not is_percent.any():
            return values
        scale = declared or evident_scale(shown[is_percent], values[is_plain], bool(formatted.any()))
        name = self.piece.heading.name
        if scale == "shown":
            self.unit = self.unit if "%" in self.unit else "%"
            self.notes.append(f"The percentages in column '{name}' were read as shown: 10% is 10.")
            return shown
        self.unit = "fraction"
        self.notes.append(f"Column '{name}' shows percentages, which are stored as fractions: 10% is 0.1.")
        for row in np.flatnonzero(is_plain).tolist() if scale is None else ():
            problem = (
                "stands beside cells in percent, and could be a percentage or a fraction. Format the column "
                "alike, or set `data.percentages` to shown or fraction."
            )
            self._fault([row], f"{values[row]:g}", problem, "data.percentages")
        return np.where(is_plain & (scale is None), math.nan, np.where(signed, values / 100, values))

    def _place_quantities(
        self, values: Floats, found: list[tuple[str, list[int], Quantity]], signed: Mask
    ) -> None:
        units = Counter(number.unit for _, _, number in found if not number.below and number.value)
        is_bare = "" in units or np.nan_to_num(values).any()  # 0 is the same in any unit
        is_percent = "%" in units and (self.source.percentages or self.piece.percentages.any())
        if not self.unit and units and (is_percent or not is_bare):
            self.unit = "%" if is_percent else units.most_common(1)[0][0]
        grouped: list[int] = []
        with_unit: list[int] = []
        for text, rows, number in found:
            if number.unit and conversion(number.unit, self.unit) != 1:
                self._fault(
                    rows,
                    text,
                    "has a unit that the rest of the column lacks. Type the number alone.",
                    "data.words",
                )
            elif number.below and self.source.below_limit is None:
                self._fault(
                    rows,
                    text,
                    "is below a limit. Set `data.below_limit` to drop, zero, half or limit.",
                    "data.below_limit",
                )
            elif number.below:
                share, words = BELOW_LIMIT[str(self.source.below_limit)]
                values[rows] = share * number.value
                self.note(rows, f"'{text}' was read as {words} (below_limit: {self.source.below_limit})")
            else:
                values[rows], signed[rows] = number.value, "%" in number.unit
                grouped += rows if number.grouped else []
                with_unit += rows if number.unit else []
        self.note(sorted(with_unit), f"the unit {self.unit} was typed after the number")
        if example := next((each for each in found if each[2].grouped and not each[2].below), None):
            self.note(sorted(grouped), f"digits are grouped, so '{example[0]}' is {example[2].value:.15g}")

    def _screen(self, values: Floats) -> Floats:
        """Takes out infinities, and numbers such as -999 that are declared to mean no value."""
        if (infinite := np.isinf(values)).any():
            self._fault(
                np.flatnonzero(infinite).tolist(),
                "inf",
                "is not a finite number. Correct the cell.",
                "data.file",
            )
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

    def _diagnosis(self, text: str) -> tuple[str, str]:
        """What is wrong with a cell, and the study key that can settle it."""
        if text == UNCALCULATED:
            cure = "Open the workbook in a spreadsheet and save it."
            return f"stands for a formula with no stored value. {cure}", "data.file"
        if ERROR.fullmatch(text):
            return f"is a spreadsheet error. Mend the formula, {AS_GAP}", "data.missing"
        if quantity(text, OTHER_MARK[self.mark]):
            return (
                f"is not a number where the decimal mark is the {MARK_NAMES[self.mark]}. "
                "Correct the cell, or set `data.decimal`."
            ), "data.decimal"
        if DATE.fullmatch(text):
            return (
                "is a date or a time, not a number. If the spreadsheet changed what was typed, "
                "format the cell as a number and type it again."
            ), "data.file"
        if not self.piece.cells.figures.any():
            return "is not a number. If the column holds categories, list it under `factors`.", "factors"
        return (
            f"is not a number. Correct the cell, give it a value under `data.words`, {AS_GAP}",
            "data.words",
        )

    def _fault(self, rows: Iterable[int], text: str, problem: str, key: str) -> None:
        shown = text if len(text) <= 60 else f"{text[:57]}..."
        self.faults |= {row: Fault(f"{self.piece.cell(row)}: '{shown}' {problem}", key) for row in rows}

    def note(self, rows: Sequence[int], what: str) -> None:
        """Records an interpretation, with the rows of the sheet that it was made in."""
        own = np.unique(self.piece.sheet_rows[list(rows)]) if rows else np.zeros(0)
        if (column := self.piece.column) is not None and len(own := own[own > 0]):
            numbers, table = listing(own.tolist(), most=12), self.piece.table
            where = f"row {numbers}" if len(own) == 1 else f"{counted(len(own), 'row')} ({numbers})"
            is_one_of_several = self.source.join or self.source.stack
            where += f" of '{table.name}'" if is_one_of_several else ""
            self.notes.append(f"In column '{table.headings[column].name}', {what}: {where}.")


def word_key(text: str) -> str:
    """Equal for the spellings of one word, and for every kind of dash."""
    return "-" if plain(text) in DASHES else folded(text)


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
