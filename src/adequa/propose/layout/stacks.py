"""Puts the places that hold one response under each other: ages, dosages, sheets or captions."""

from dataclasses import dataclass, replace

import numpy as np

from adequa.errors import InputError
from adequa.headings.meaning import meaning_of
from adequa.headings.series import LEVEL_NAMES, Series, series_in
from adequa.headings.words import Kind
from adequa.ingest.profile import Column
from adequa.ingest.reshape.join import label_key
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.results import Measured, single
from adequa.study.columns import folded
from adequa.study.roles import Role

FEWEST_STACKED = 3  # two ages make no curve, and stay two responses


@dataclass(frozen=True, eq=False)
class Source:
    """One result in one table, or in the rows under one of its captions."""

    opened: Opened
    result: Measured
    under: str | None = None
    age: Column | None = None  # where each specimen has its own

    @property
    def titles(self) -> list[str]:
        return [self.under] if self.under else self.opened.titles


@dataclass(frozen=True)
class Target:
    """One analysis."""

    asked: str
    parts: dict[str, Source]  # by the name of each in the stack
    detail: str = ""  # what tells it from the other analyses of the same name
    by: str = ""  # the column that the stack makes
    role: Role | None = None  # of that column, if the stack shows it

    @property
    def name(self) -> str:
        return f"{self.asked} {self.detail}".strip()

    @property
    def first(self) -> Source:
        return next(iter(self.parts.values()))


def targets_of(found: list[Source], asked: str) -> list[Target]:
    """Empty if they are in several tables that do not belong together."""
    sources = [replace(source, under=caption) for source in found for caption in _captions(source)]
    places = {(source.opened, source.under) for source in sources}
    if len(sources) == 1:
        return [_with_own_ages(sources[0], asked) or Target(asked, {"": sources[0]})]
    series = _series(sources)
    if series and (len(sources) >= FEWEST_STACKED or not series.is_age or sources[0].under):
        return [_stack(sources, series, asked)]
    if series or len(places) == 1:
        details = [f"{value:g} {series.unit}" for value in series.values] if series else []
        details = details or [source.result.columns[0].bare_name for source in sources]
        return [Target(asked, {"": source}, detail) for source, detail in zip(sources, details, strict=True)]
    if len({source.opened for source in sources}) == 1:
        if len(places) == len(sources):
            return [
                Target(
                    asked, {str(source.under): source for source in sources}, by=_unused("Caption", sources)
                )
            ]
        raise InputError(
            f"{sources[0].opened.table.grid.place}: both its captions and its columns part the results. "
            "Add a column for what the captions say, and delete them.",
            key="--response",
        )
    aged = [source for source in found if any(meaning_of(title).age for title in source.titles)]
    if len({source.opened for source in aged}) > 1 and len(aged) < len(found) and _series(aged):
        return targets_of(aged, asked)  # the others sum these up
    for names in ([source.opened.name for source in sources], [source.titles[0] for source in sources]):
        if len(set(map(folded, names))) == len(sources) and _hold_other_mixes(sources):
            return [Target(asked, dict(zip(names, sources, strict=True)), by=_unused("Set", sources))]
    return []


def _captions(source: Source) -> list[str] | list[None]:
    """Those that give ages, or under which the same mixes come again. Pooled, they would be a muddle."""
    sections = source.opened.table.sections()
    if len(sections) < 2 or "" in sections:
        return [None]
    first, second, *_ = sections.values()
    everywhere = np.ones(len(source.opened.table.kept), bool)
    repeats = any(
        len(np.unique(column.codes[first])) > 2 and np.array_equal(column.codes[first], column.codes[second])
        for column in source.opened.columns
        if not column.counts_from_one(everywhere) and column.meaning.kind not in (Kind.SPECIMEN, Kind.AGE)
    )
    return (
        list(sections) if repeats or series_in(list(map(meaning_of, sections)), needs_unit=True) else [None]
    )


def _with_own_ages(source: Source, asked: str) -> Target | None:
    """Strength 1 at Age 1, Strength 2 at Age 2 and so on are no specimens of one age."""
    specimens = source.result.columns
    ages = [column for column in source.opened.columns if column.meaning.age and not column.meaning.phrases]
    if not specimens[1:] or [column.meaning.age for column in ages] != [
        (count, "days") for count in range(1, len(specimens) + 1)
    ]:
        return None
    pairs = enumerate(zip(specimens, ages, strict=True), 1)
    parts = {str(mark): replace(source, result=single(column), age=age) for mark, (column, age) in pairs}
    return Target(asked, parts, by=_unused("Specimen", [source]), role=Role.SPECIMEN)


def _series(sources: list[Source]) -> Series | None:
    """From the headings, else from the captions, the sheets or the files."""
    headings = [source.result.meaning for source in sources]
    if (found := series_in(headings)) or len({(each.opened, each.under) for each in sources}) < len(sources):
        return found
    titles = [
        [heading, *map(meaning_of, source.titles)] for heading, source in zip(headings, sources, strict=True)
    ]
    aged = [next((title for title in each if title.age), each[0]) for each in titles]
    sheets = [meaning_of(source.under or source.opened.name) for source in sources]
    nearest = [each[1] for each in titles]
    return next(filter(None, (series_in(texts, needs_unit=True) for texts in (aged, sheets, nearest))), None)


def _stack(sources: list[Source], series: Series, asked: str) -> Target:
    heading = next((source for source in sources if source.result.meaning.marks), sources[0]).result.columns[
        0
    ]
    words = [word.strip("0123456789.,%-_") for word in heading.bare_name.split()]
    addition = " ".join(word for word in words if meaning_of(word).kind is Kind.ADDITION)
    name = "Age" if series.is_age else addition or LEVEL_NAMES[series.unit]
    in_order = sorted(zip(series.values, sources, strict=True), key=lambda pair: pair[0])
    parts = {f"{value:g}": source for value, source in in_order}
    return Target(asked, parts, by=_unused(name, sources, series.unit), role=Role.PREDICTOR)


def _unused(name: str, sources: list[Source], unit: str = "") -> str:
    """A name for the stack's column that no table has."""
    if any(
        folded(column.bare_name) == folded(name) for source in sources for column in source.opened.columns
    ):
        name = f"{name} of part"
    return f"{name} ({unit})" if unit else name


def _hold_other_mixes(sources: list[Source]) -> bool:
    """Tables with the same headings, and a column of names that no two of them share."""
    tables = [source.opened.columns for source in sources]
    if len({tuple(folded(column.name) for column in columns) for columns in tables}) > 1:
        return False
    for columns in zip(*tables, strict=True):
        levels = [
            set(map(label_key, filter(None, column.labels.levels))) for column in columns if column.labels
        ]
        if len(levels) == len(columns) and min(map(len, levels)) > 1:
            return sum(map(len, levels)) == len(set.union(*levels))
    return False
