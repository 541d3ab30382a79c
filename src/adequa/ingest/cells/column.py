"""One column of cells, as every format and a data frame hand it over."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adequa.stats.arrays import Floats, Ints, Mask

Texts = NDArray[Any]
TEXT = np.dtypes.StringDType()
SIGNS = np.array([ord(sign) for sign in "+-−–.,<>≤≥"], np.uint32)


@dataclass(frozen=True)
class Cells:
    """Text as it was typed, and the numbers that a workbook or frame stores as such."""

    size: int
    texts: Texts | None = None  # None when no cell holds text
    stored: Floats | None = None  # NaN where a cell is not stored as a number; None when none is

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Cells":
        return cls(len(texts), np.strings.strip(np.array(texts, TEXT)))

    @classmethod
    def of_values(cls, values: Sequence[Any]) -> "Cells":
        kinds = set(map(type, values))
        numeric = {kind for kind in kinds if issubclass(kind, Real | Decimal)} - {bool}
        if kinds == numeric:
            return cls(len(values), None, np.array(values, np.float64))
        texts = cls.of_texts(["" if type(value) in numeric else _as_text(value) for value in values]).texts
        stored = [value if type(value) in numeric else math.nan for value in values] if numeric else None
        return cls(len(values), texts, None if stored is None else np.array(stored, np.float64))

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        texts = stored = None
        if any(part.texts is not None for part in parts):
            texts = np.concatenate([part.typed() for part in parts])
        if any(part.stored is not None for part in parts):
            stored = np.concatenate([part.numbers() for part in parts])
        return cls(sum(part.size for part in parts), texts, stored)

    def take(self, rows: Ints | slice) -> "Cells":
        return Cells(
            len(range(self.size)[rows]) if isinstance(rows, slice) else len(rows),
            None if self.texts is None else self.texts[rows],
            None if self.stored is None else self.stored[rows],
        )

    def typed(self) -> Texts:
        """The text of each cell, which is empty for a stored number."""
        return np.zeros(self.size, TEXT) if self.texts is None else self.texts

    def numbers(self) -> Floats:
        """The stored number of each cell, which is NaN for text."""
        return np.full(self.size, math.nan) if self.stored is None else self.stored

    def shown(self) -> list[str]:
        """Every cell as text, with a stored number as a spreadsheet would show it in full."""
        if self.stored is None:
            return self.typed().tolist()
        pairs = zip(self.typed().tolist(), self.stored.tolist(), strict=True)
        return [text or ("" if math.isnan(number) else f"{number:.15g}") for text, number in pairs]

    def at(self, row: int) -> str:
        return self.take(slice(row, row + 1)).shown()[0]

    @cached_property
    def filled(self) -> Mask:
        if self.texts is None:
            return ~np.isnan(self.numbers())
        return self.texts != "" if self.stored is None else (self.texts != "") | ~np.isnan(self.stored)

    @cached_property
    def figures(self) -> Mask:
        """Cells that begin as a number does. Enough to see a table's shape without reading its values."""
        if self.texts is None:
            return self.filled
        first, second = self.texts.astype("U2").view(np.uint32).reshape(-1, 2).T
        found = _is_digit(first)
        signed = np.flatnonzero(~found & (_is_digit(second) | (second == ord(".")) | (second == ord(" "))))
        found[signed] = np.isin(first[signed], SIGNS)
        return found if self.stored is None else found | ~np.isnan(self.stored)


def _is_digit(codes: NDArray[np.uint32]) -> Mask:
    return ((codes >= ord("0")) & (codes <= ord("9"))) | ((codes >= ord("０")) & (codes <= ord("９")))


def _as_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case datetime.time():
            return _clock(value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6)
        case datetime.timedelta():
            return _clock(value.total_seconds())
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(getattr(value, "value", value))  # a spreadsheet error holds its text there


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds, 3), 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".rstrip("0").removesuffix(".")
