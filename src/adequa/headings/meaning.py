"""Reads a heading, a caption or the name of a sheet. A name is understood whole, or not at all."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from adequa.headings.marks import MARK
from adequa.headings.units import conversion, split_unit
from adequa.headings.words import NUMBER, Kind, Phrase, phrases_in, tokens_of

CONNECTIVE = re.compile(r"(?<=\w) [aàey] (?=\w)")  # as in 'Resistência à compressão', and no mark
MATERIALS = {Kind.INGREDIENT, Kind.ADDITION}
MEASURED = {Kind.RESULT, Kind.READING, Kind.QUALIFIER, Kind.SPECIMEN}
# What a name is: the first of these that it has, if all its other words are among those beside it.
GRAMMAR: dict[Kind, set[Kind]] = {
    Kind.PREDICTION: MEASURED,
    Kind.STATISTIC: MEASURED,
    Kind.READING: MEASURED | {Kind.AMOUNT},
    Kind.RESULT: MEASURED,
    Kind.AGE: {Kind.TIME, Kind.SPECIMEN},
    Kind.CONDITION: MATERIALS | {Kind.AMOUNT},
    Kind.ADDITION: MATERIALS | {Kind.AMOUNT},
    Kind.INGREDIENT: {Kind.AMOUNT},
    Kind.TIME: {Kind.NUMBER},
    Kind.SOURCE: {Kind.NUMBER, Kind.DATE},
    Kind.SPECIMEN: {Kind.NUMBER},
    Kind.LABEL: {Kind.NUMBER},
    Kind.NUMBER: set(),
    Kind.DATE: set(),
    Kind.REMARK: set(),
}
ALONE = {Kind.TIME: Kind.AGE, Kind.NUMBER: Kind.LABEL}  # what 'Days' and 'No.' are
SETTINGS = (Kind.INGREDIENT, Kind.ADDITION, Kind.CONDITION, Kind.AGE)
NO_QUANTITY = (Kind.SPECIMEN, Kind.STATISTIC, Kind.NUMBER, Kind.PLAIN, Kind.QUALIFIER, Kind.AMOUNT)
TIME_LETTERS = {"d": "days", "j": "days", "w": "weeks", "h": "h"}  # only after a number
PERIODS = (Kind.AGE, Kind.CONDITION)
UNITS_OF_AGE = ("days", "weeks", "months")

Key = TypeVar("Key")


class Age(NamedTuple):
    """An age that a text states."""

    value: float
    unit: str


@dataclass(frozen=True)
class Meaning:
    """What one text says."""

    kind: Kind | None  # None unless every word is understood
    phrases: tuple[Phrase, ...]  # all but its unit, age, marks and fillers
    unit: str
    age: Age | None
    marks: tuple[str, ...]  # each number or single letter that is no age: a specimen's, or a level

    @property
    def quantity(self) -> frozenset[str]:
        """What was measured or set, in words that are the same in every language."""
        return self.words(*(phrase.kind for phrase in self.phrases if phrase.kind not in NO_QUANTITY))

    def words(self, *kinds: Kind | None) -> frozenset[str]:
        return frozenset(word for each in self.phrases if each.kind in kinds for word in each.means.split())

    def has(self, *kinds: Kind) -> bool:
        return any(phrase.kind in kinds for phrase in self.phrases)

    @property
    def is_setting(self) -> bool:
        return self.kind in SETTINGS

    @property
    def names_the_plain_mix(self) -> bool:
        return any(Kind.PLAIN in phrase.senses for phrase in self.phrases)

    @property
    def is_load(self) -> bool:
        return conversion(self.unit, "kN") is not None or "load" in self.quantity

    @property
    def is_stress(self) -> bool:
        return conversion(self.unit, "MPa") is not None

    @property
    def is_water_cement_ratio(self) -> bool:
        return self.quantity - {"cement", "binder"} == {"water"} and len(self.quantity) > 1


@lru_cache(maxsize=8192)
def meaning_of(text: str, unit: str = "") -> Meaning:
    """`unit` is the column's, where its cells or a row of units give one."""
    name, bracketed = split_unit(text)
    ages, rest = _without_ages(list(phrases_in(CONNECTIVE.sub(" ", name))))
    units = [each.means for each in rest if each.kind is Kind.UNIT]
    unit = unit or bracketed or next(iter(units), "")
    marks = [each for each in rest if not each.kind and MARK.fullmatch(each.means.removesuffix("%").strip())]
    phrases = tuple(each for each in rest if each not in marks and each.kind not in (Kind.FILLER, Kind.UNIT))
    kind = _kind({each.kind for each in phrases})
    if phrases and phrases[-1].kind is Kind.TIME and _kind({each.kind for each in phrases[:-1]}) in PERIODS:
        unit = unit or phrases[-1].means  # as in 'Exposure days'
    is_mechanical = not unit or conversion(unit, "MPa") or conversion(unit, "kN")
    if kind is Kind.RESULT and any("strength" in each.means for each in phrases) and not is_mechanical:
        kind = None  # 'CS (%)' is coarse sand, or a share of a strength
    if rest and rest[-1].kind is Kind.FILLER and len(tokens_of(name)[-1]) == 2 and not ages:
        kind = None  # no name ends in a preposition: 'Absorption of NA' is an aggregate's
    if kind is Kind.STATISTIC and any(each.means.isalpha() for each in marks):
        kind = None  # the letter of 'Min T' is a quantity
    if ages and kind in (*SETTINGS, Kind.LABEL):
        kind = None  # 'Cement at 28 days' is a result of some sort
    elif not ages and kind in (None, Kind.CONDITION) and time_unit(unit) in UNITS_OF_AGE:
        kind = Kind.AGE
    age = ages[0] if len(set(ages)) == 1 else None
    return Meaning(kind, phrases, unit, age, tuple(each.means for each in marks))


def ages_among(meanings: Mapping[Key, Meaning]) -> list[Key]:
    """Beside another age, a curing time in hours is the time in an oven."""
    ages = [key for key, meaning in meanings.items() if meaning.kind is Kind.AGE]
    return [key for key in ages if time_unit(meanings[key].unit) in ("", *UNITS_OF_AGE)] or ages


def titled_unit(titles: list[str]) -> str:
    """That of the loads or strengths under these titles. Those of '150 mm' and '2000 kN' are not it."""
    for title in titles:
        pairs = pairwise(phrases_in(title))
        units = [
            unit.means for word, unit in pairs if unit.kind is Kind.UNIT and not NUMBER.match(word.means)
        ]
        for unit in filter(None, [split_unit(title)[1], *units]):
            meaning = meaning_of(title, unit)
            if meaning.is_load or meaning.is_stress:
                return unit
    return ""


def time_unit(unit: str) -> str:
    """'days' for d, días or Tage. Nothing for a unit of anything else."""
    return next((_time(phrase) for phrase in phrases_in(unit) if len(phrases_in(unit)) == 1), "")


def _time(phrase: Phrase) -> str:
    return phrase.means if phrase.kind is Kind.TIME else TIME_LETTERS.get(phrase.means, "")


def _without_ages(phrases: list[Phrase]) -> tuple[list[Age], list[Phrase]]:
    """An age is a number before a time, as in '28 days' or '7d', or after one, as in 'Day 3'."""
    ages: list[Age] = []
    rest: list[Phrase] = []
    while phrases:
        first, second = phrases.pop(0), next(iter(phrases), Phrase(None, ""))
        is_time_next = len(phrases) > 1 and _time(phrases[1])
        if NUMBER.fullmatch(first.means) and (unit := _time(second) or _curing_days(second)):
            ages.append(Age(float(first.means.replace(",", ".")), unit))
            phrases.pop(0)
        elif first.kind in (Kind.TIME, Kind.AGE) and NUMBER.fullmatch(second.means):
            if not is_time_next:
                ages.append(Age(float(phrases.pop(0).means.replace(",", ".")), _time(first) or "days"))
        else:
            rest.append(first)
    return ages, rest


def _curing_days(phrase: Phrase) -> str:
    """'7 days of curing' holds the phrase for an age."""
    return "days" if phrase.kind is Kind.AGE else ""


def _kind(kinds: set[Kind | None]) -> Kind | None:
    for kind, beside in GRAMMAR.items():
        if kind in kinds:
            return ALONE.get(kind, kind) if kinds <= {kind, *beside} else None
    return None
