"""Reads the level that each of several headings, captions or sheets stands for: an age, or a percentage."""

from typing import NamedTuple

from adequa.headings.meaning import Meaning
from adequa.headings.units import conversion
from adequa.headings.words import NUMBER

USUAL_AGES = {1, 2, 3, 4, 5, 7, 10, 14, 21, 28, 35, 42, 56, 60, 63, 70, 84, 90, 91, 112, 120, 180, 360, 365}
LEVEL_NAMES = {"%": "Percentage", "°C": "Temperature", "": "Level"}  # by unit, if it is no age
DAYS_IN_A_MONTH = 30


class Series(NamedTuple):
    """A quantity that was not typed in a column of its own."""

    unit: str  # a unit of time, or one of LEVEL_NAMES
    values: list[float]

    @property
    def is_age(self) -> bool:
        return self.unit not in LEVEL_NAMES


def series_in(texts: list[Meaning], needs_unit: bool = False) -> Series | None:
    """One value for each text, all different. 1, 2, 3 only count things, and are no series."""
    for found in (_ages(texts), _levels(texts)):
        if found and len(set(found.values)) == len(texts) and (found.unit or not needs_unit):
            return found
    return None


def _ages(texts: list[Meaning]) -> Series | None:
    ages = [text.age for text in texts if text.age]
    if len(ages) < len(texts):
        return None
    if len({age.unit for age in ages}) == 1:
        return Series(ages[0].unit, [age.value for age in ages])
    days = [age.value * (conversion(age.unit, "days") or DAYS_IN_A_MONTH) for age in ages]
    return Series("days", [round(value, 6) for value in days])


def _levels(texts: list[Meaning]) -> Series | None:
    """The one number in which the texts differ. The plain mix among them is 0."""
    marks = [[mark for mark in text.marks if NUMBER.match(mark)] for text in texts]
    unit = next((text.unit for text in texts if text.unit in LEVEL_NAMES and text.unit), "")
    if any("%" in mark for each in marks for mark in each):
        unit, marks = "%", [[mark for mark in each if "%" in mark or mark == "0"] for each in marks]
    common = set.intersection(*(set(each) for each in marks if each), *([] if any(marks) else [set()]))
    values = []
    for text, each in zip(texts, marks, strict=True):
        differing = [mark for mark in each if mark not in common] or each[-1:]
        if len(differing) != 1 and (differing or not text.names_the_plain_mix):
            return None
        values.append(float(differing[0].strip("% ").replace(",", ".")) if differing else 0.0)
    if not unit and sorted(values) == [min(values) + step for step in range(len(values))]:
        return None
    is_age = not unit and set(values) <= USUAL_AGES and {7, 28} & set(values)
    return Series("days" if is_age else unit, values)
