"""Which results of a table bear the name that the user asked for."""

from enum import IntEnum
from typing import NamedTuple

from adequa.headings.meaning import Meaning, meaning_of
from adequa.headings.words import Kind
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.results import Measured, as_titled, results_in, single
from adequa.study.columns import match_name

KINDS_OF_STRENGTH = {"compressive", "split", "tensile", "flexural"}


class Rank(IntEnum):
    """How a result bears the name. The lowest that a workbook has is taken."""

    EXACT = 0
    NAMED = 1  # by its heading, its caption or its sheet
    IMPLIED = 2  # cubes give a strength, and so does whatever is in MPa
    LOADS = 3
    SUMMARY = 4


class Match(NamedTuple):
    rank: Rank
    result: Measured
    quantity: frozenset[str]  # what the table says that it is


def matches(opened: Opened, asked: str, heading: str | None) -> list[Match]:
    """`heading` is one that the user has said to be of this response."""
    results, wanted = results_in(opened.columns), meaning_of(asked)
    for spelling in ("full_name", "name", "bare_name"):
        by_name = {getattr(column, spelling): column for column in reversed(opened.columns)}
        if name := match_name(heading or asked, by_name):
            chosen = single(by_name[name])
            alike = _like(chosen, results, wanted) if heading else []
            return [Match(Rank.EXACT, result, frozenset()) for result in alike or [chosen]]
    if heading:
        return []
    titles, nameless = list(map(meaning_of, opened.titles)), unnamed(results)
    # The nearest title that names a result says what the table is of. The last is only the file's name.
    titled = next((title.words(Kind.RESULT) for title in titles[:-1] if title.has(Kind.RESULT)), frozenset())
    without_a_column = titled.difference(*(result.meaning.quantity - {"strength"} for result in results))
    found = []
    for result in results:
        meaning = result.meaning
        ages = [meaning.age] if meaning.age else [title.age for title in titles]
        if (wanted.age and wanted.age not in ages) or not set(wanted.marks) <= set(meaning.marks):
            continue
        cells = as_titled(result, opened.titles).meaning if result in nameless else meaning
        if (
            rank := _by_heading(cells if "strength" in wanted.quantity else meaning, wanted, titled)
        ) is not None:
            found.append(
                Match(
                    rank,
                    result,
                    titled if meaning.quantity <= {"strength", "load"} and titled else meaning.quantity,
                )
            )
        elif result in nameless and (rank := _by_title(meaning, wanted, titles, without_a_column)):
            found.append(Match(rank, result, without_a_column))
    return found


def unnamed(results: list[Measured]) -> list[Measured]:
    """Those whose headings tell specimens, ages or mixes apart, and leave the quantity unsaid."""
    bare, dosed, plain = [], [], []
    for result in results:
        meaning, is_single = result.meaning, len(result.columns) == 1
        is_a_level = any(mark[0].isdigit() for mark in meaning.marks)
        if meaning.names_the_plain_mix and not is_a_level:
            plain.append(result)
        elif is_a_level and meaning.quantity and meaning.quantity == meaning.words(Kind.ADDITION):
            dosed.append(result)
        elif meaning.quantity or meaning.has(Kind.STATISTIC, Kind.NUMBER, Kind.AMOUNT):
            continue
        elif meaning.age or meaning.is_stress or meaning.is_load or result.are_alike:
            bare.append(result)
        elif is_single and not meaning.phrases and all(mark[0].isdigit() for mark in meaning.marks):
            bare.append(result)  # such as '5%', or 'Result'
        elif not is_single and (is_a_level or meaning.has(Kind.SPECIMEN)):
            bare.append(result)
    found = bare or (dosed if len(dosed) > 1 else [])
    return found + plain if any(result.meaning.marks for result in found) else found


def _like(chosen: Measured, results: list[Measured], wanted: Meaning) -> list[Measured]:
    """The chosen column with its fellow specimens, and the same result at other ages or levels."""
    result = next((result for result in results if chosen.columns[0] in result.columns), None)
    if result is None:
        return []
    if result in (nameless := unnamed(results)):
        alike = nameless
    else:
        is_a_level = result.meaning.age or any(mark[0].isdigit() for mark in result.meaning.marks)
        alike = [each for each in results if is_a_level and each.meaning.phrases == result.meaning.phrases]
    return [each for each in alike if wanted.age in (None, each.meaning.age)] or [result]


def _by_heading(meaning: Meaning, wanted: Meaning, titled: frozenset[str]) -> Rank | None:
    if meaning.has(Kind.PREDICTION) and not wanted.has(Kind.PREDICTION):
        return None
    is_named = _says(meaning, wanted) or (meaning.quantity == {"strength"} and wanted.quantity <= titled)
    if meaning.has(Kind.STATISTIC) and not wanted.has(Kind.STATISTIC):
        return Rank.SUMMARY if is_named and meaning.words(Kind.STATISTIC) == {"mean"} else None
    if meaning.is_load and "strength" in wanted.quantity:
        is_of_this_test = wanted.quantity - {"strength"} <= titled or not titled - {"load"}
        return Rank.LOADS if is_named or (meaning.quantity <= {"load"} and is_of_this_test) else None
    return Rank.NAMED if is_named else None


def _by_title(
    meaning: Meaning, wanted: Meaning, titles: list[Meaning], titled: frozenset[str]
) -> Rank | None:
    """For a result whose heading names no quantity."""
    is_of_one_thing = len(titled - KINDS_OF_STRENGTH) <= 1
    if wanted.quantity and is_of_one_thing and any(wanted.quantity <= title.quantity for title in titles):
        return Rank.NAMED
    if not (wanted.phrases or wanted.marks or wanted.age):
        return Rank.IMPLIED  # it was only called 'Result'
    are_cubes = meaning.words(Kind.SPECIMEN) & {"cube", "cylinder"} and not meaning.unit
    if (
        are_cubes
        and "strength" in wanted.quantity
        and wanted.quantity | titled <= {"compressive", "strength"}
    ):
        return Rank.IMPLIED
    if meaning.is_stress and "strength" in wanted.quantity and (not titled or wanted.quantity <= titled):
        return Rank.IMPLIED
    return None


def _says(meaning: Meaning, wanted: Meaning) -> bool:
    """Whether a heading has every word that was asked for."""
    if not wanted.quantity:
        return bool(wanted.age or wanted.phrases or wanted.marks) and set(wanted.phrases) <= set(
            meaning.phrases
        )
    return wanted.quantity <= meaning.quantity and wanted.words(Kind.QUALIFIER) <= meaning.words(
        Kind.QUALIFIER
    )
