"""Splits a ratio such as 0.55:1:2:4, and reads back one that a spreadsheet took for a time."""

import re

from adequa.errors import counted
from adequa.ingest.cells.numbers import plain, quantity

TIME = re.compile(r"(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)(?: ?AM)?")


def ratio_parts(text: str, mark: str, count: int) -> list[float]:
    """Raises ValueError with the end of a sentence about the text."""
    if time := TIME.fullmatch(text):
        hours, minutes, seconds = map(float, time.groups())
        if count == 2 and not seconds:
            return [hours, minutes]
        if count == 2 and not hours and not seconds.is_integer():  # 1:2.5 is taken for minutes and seconds
            return [minutes, seconds]
        if count == 3 and (not seconds or (not hours and not seconds.is_integer())):
            raise ValueError(
                "is a time that may have been typed with two parts or with three. "
                "Format the column as text and type the ratio again."
            )
        parts = [hours, minutes, seconds]
    else:
        found = [quantity(part, mark) for part in plain(text).split(":")]
        parts = [part.value for part in found if part and not (part.below or part.unit or part.grouped)]
        if len(parts) < len(found):
            raise ValueError(f"is not a ratio of numbers, such as 1:1{mark}5:3. Correct the cell.")
    if len(parts) != count:
        raise ValueError(
            f"has {counted(len(parts), 'part')}, but `ratios` names {count}. Correct the cell or the names."
        )
    return parts


def was_time(text: str) -> bool:
    """Whether a spreadsheet has evidently turned this ratio into a time."""
    return bool(TIME.fullmatch(text) and re.search(r"\b0\d", text))
