"""Reads the level that each of several headings, captions or sheets stands for: an age, or a percentage."""

from typing import NamedTuple

from adequa.ingest.cells.units import conversion
from adequa.propose.names import NUMBER, PLAIN_MIX, age_in, words_of

USUAL_AGES = {1, 2, 3, 4, 5, 7, 10, 14, 21, 28, 35, 42, 56, 60, 63, 70, 84, 90, 91, 112, 120, 180, 360, 365}
LEVEL_NAMES = {"%": "Percentage", "°C": "Temperature", "": "Level"}  # by unit, if it is no age


class Series(NamedTuple):
    """A quantity that was not typed in a column of its own."""

    unit: str  # a unit of time, or one of LEVEL_NAMES
    values: list[float]

    @property
    def is_age(self) -> bool:
        return self.unit not in LEVEL_NAMES


def series_in(texts: list[str], needs_unit: bool = False) -> Series | None:
    """One value for each text, all different. 1, 2, 3 only count things, and are no series."""
    found = _ages(texts) or _numbers(texts)
    if found is None or len(set(found.values)) < len(texts) or (needs_unit and not found.unit):
        return None
    return found


def _ages(texts: list[str]) -> Series | None:
    ages = [age for text in texts if (age := age_in(text))]
    if len(ages) < len(texts):
        return None
    if len({age.unit for age in ages}) == 1:
        return Series(ages[0].unit, [age.value for age in ages])
    days = [round(age.value * (conversion(age.unit, "days") or 30), 6) for age in ages]  # a month is 30 days
    return Series("days", days)


def _numbers(texts: list[str]) -> Series | None:
    """The one number in which the texts differ. The plain mix among percentages is 0."""
    numbers = [[float(own.replace(",", ".")) for own in NUMBER.findall(text)] for text in texts]
    common = set.intersection(*(set(own) for own in numbers if own), *([] if any(numbers) else [set()]))
    own_numbers = [[value for value in own if value not in common] or own[-1:] for own in numbers]
    is_plain = [
        not own and PLAIN_MIX.fullmatch(words_of(text)) for own, text in zip(numbers, texts, strict=True)
    ]
    if any(len(own) != 1 and not plain for own, plain in zip(own_numbers, is_plain, strict=True)):
        return None
    values = [own[0] if own else 0.0 for own in own_numbers]
    if unit := next((unit for unit in LEVEL_NAMES if unit and any(unit in text for text in texts)), ""):
        return Series(unit, values)
    if sorted(values) == [min(values) + step for step in range(len(values))]:
        return None
    return Series("days" if set(values) <= USUAL_AGES and {7, 28} & set(values) else "", values)
