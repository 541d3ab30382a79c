"""From the name of a response to the analyses that it asks for, each with its stack if it needs one."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.cells.grid import letter
from adequa.ingest.reshape.join import label_key
from adequa.propose.choices import Choices, Question
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.response import TITLED, UNSAID, Measured, find_results
from adequa.propose.layout.series import LEVEL_NAMES, Series, series_in
from adequa.propose.names import age_in, tokens_of, words_of
from adequa.study.columns import folded

FEWEST_STACKED = 3  # two ages make no curve, and stay two responses


@dataclass(frozen=True, eq=False)
class Source:
    """One result in one table, or in the rows under one of its captions."""

    opened: Opened
    result: Measured
    under: str | None = None
    is_named: bool = True  # or else nothing in the file says that this is the result asked for

    @property
    def titles(self) -> list[str]:
        return [self.under] if self.under else self.opened.titles


@dataclass(frozen=True)
class Target:
    """One analysis."""

    asked: str
    detail: str  # what tells it from the other analyses of the same name
    parts: dict[str, Source]  # by the name of each in the stack
    by: str = ""  # the column that the stack makes
    reasons: list[str] = field(default_factory=list)

    @property
    def first(self) -> Source:
        return next(iter(self.parts.values()))


def find_targets(
    tables: list[Opened], asked: str, choices: Choices, questions: list[Question]
) -> list[Target]:
    """One for each different result that answers to the name."""
    allowed = [each for each in tables if choices.sheet is None or folded(choices.sheet) in _names(each)]
    if not allowed:
        cure = suggestion(choices.sheet or "", [each.table.name for each in tables])
        raise InputError(f"--sheet: there is no table on '{choices.sheet}'. {cure}", key="--sheet")
    found = {each: find_results(each.columns, asked, each.titles) for each in allowed}
    if len(choices.responses) > 1 and all(rank > TITLED for rank, _ in found.values()):
        found = {
            each: find_results(each.columns, asked, each.titles) for each in tables
        }  # --sheet is another's
    surest = min((rank for rank, results in found.values() if results), default=None)
    known = [column.name for each in allowed for column in each.columns]
    is_typo = surest == UNSAID and get_close_matches(folded(asked), map(folded, known), cutoff=0.8)
    if surest is None or is_typo:
        where = allowed[0].table.grid.place if len(allowed) == 1 else allowed[0].place.file
        raise InputError(
            f"{where}: there is no column '{asked}' (--response). {suggestion(asked, known)}",
            key="--response",
        )
    sources = [
        Source(each, result, under, rank != UNSAID)
        for each, (rank, results) in found.items()
        for result in results * (rank == surest)
        for under in _sections(each)
    ]
    for each in dict.fromkeys(own.opened for own in sources):
        _refuse_tables_side_by_side(each, [own.result for own in sources if own.opened is each])
    return [target for group in _by_quantity(sources) for target in _targets(group, asked, tables, questions)]


def _refuse_tables_side_by_side(opened: Opened, results: list[Measured]) -> None:
    """Read as one table, each one's settings would pass for results."""
    runs: dict[int, list[str]] = {}  # the headings between empty columns, by where they start
    for column, heading in sorted(opened.table.headings.items()):
        start = max(runs) if column - 1 in opened.table.headings else column
        runs.setdefault(start, []).extend(heading.lines[-1:])
    places = [own.columns[0].pieces[0].column or 0 for own in results]
    used = [start for start, run in runs.items() if any(0 <= own - start < len(run) for own in places)]
    twins = [start for start in used if runs[start] == runs[min(runs)]]
    if len(twins) > 1 and len(runs[twins[0]]) > 1:
        raise InputError(
            f"{opened.table.grid.place}: several tables stand side by side, the next from column "
            f"{letter(twins[1])}. Move them under each other, or each to a sheet of its own.",
            key="TABLE",
        )


def _names(opened: Opened) -> list[str]:
    """What --sheet can call a table."""
    name = opened.table.name.removeprefix("data/")
    return [folded(name), folded(f"{name}:{opened.table.header.rows[0] + 1}")]


def _sections(opened: Opened) -> list[str] | list[None]:
    """Captions such as '7 days' and '28 days' part a table. Pooled, its rows would be a muddle."""
    captions = list(opened.table.sections())
    return captions if len(captions) > 1 and series_in(captions, needs_unit=True) else [None]


def _by_quantity(sources: list[Source]) -> list[list[Source]]:
    if len({(own.opened, own.under) for own in sources}) == len(sources):
        return [sources]
    groups: dict[tuple[str, ...], list[Source]] = {}
    for own in sources:
        groups.setdefault(own.result.quantity, []).append(own)
    if len(groups) == 2 and len(groups.get((), [])) == 1 and series_in([own.result.name for own in sources]):
        return [sources]  # the plain mix has no word in common with the others
    return list(groups.values())


def _targets(
    sources: list[Source], asked: str, tables: list[Opened], questions: list[Question]
) -> list[Target]:
    def alone(own: Source, detail: str = "") -> Target:
        words = [word for word in words_of(own.result.name).split() if tokens_of(word)[:1] not in said]
        return Target(asked, detail or " ".join(words), {"": own})

    said = [[token] for token in tokens_of(asked)]
    places = list(dict.fromkeys((own.opened, own.under) for own in sources))
    if len(sources) == 1:
        return [alone(sources[0])]
    series = _series(sources)
    if series and (len(sources) >= FEWEST_STACKED or (len(places) > 1 and not series.is_age)):
        return [_stack(sources, series, asked)]
    if len(places) == 1:
        return [alone(own) for own in sources]
    if series:
        pairs = zip(sources, series.values, strict=True)
        return [alone(own, f"{value:g} {series.unit}") for own, value in pairs]
    aged = [own for own in sources if any(map(age_in, own.titles))]
    if len({own.opened for own in aged}) > 1 and len(aged) < len(sources) and _series(aged):
        return _targets(aged, asked, tables, questions)  # the others sum these up
    if len(places) == len(sources) and _hold_other_mixes(sources) and (names := _set_names(sources)):
        reason = "The tables hold different mixes, so they are read as one."
        return [Target(asked, "", dict(zip(names, sources, strict=True)), _unused("Set", sources), [reason])]
    chosen = list(dict.fromkeys(own.opened for own in sources))
    if len(chosen) == 1:
        raise InputError(
            f"{chosen[0].table.grid.place}: both its captions and its columns part the results. Add a column "
            "for what the captions say, and delete them.",
            key="--response",
        )
    answers = {_choice(each, tables): f"{len(each.table.kept):,} rows" for each in chosen}
    text = f"The tables {listing([repr(name) for name in answers])} each have '{asked}'. Which is it?"
    questions.append(Question("sheet", text, answers))
    return _targets([own for own in sources if own.opened is chosen[0]], asked, tables, questions)


def _series(sources: list[Source]) -> Series | None:
    """From the headings, else from the captions, the sheets or the files."""
    found = series_in([own.result.name for own in sources])
    if found or len({(own.opened, own.under) for own in sources}) < len(sources):
        return found
    ages = [next(filter(age_in, [own.result.name, *own.titles]), "") for own in sources]
    sheets = [own.under or own.opened.table.name for own in sources]
    nearest = [own.titles[0] for own in sources]
    return next(filter(None, (series_in(texts, needs_unit=True) for texts in (ages, sheets, nearest))), None)


def _stack(sources: list[Source], series: Series, asked: str) -> Target:
    last = sources[-1].result
    own = set(last.quantity) - set(tokens_of(asked))
    words = " ".join(
        word for word in re.findall(r"[^\W\d_]+", last.columns[0].bare_name) if own & set(tokens_of(word))
    )
    name = "Age" if series.is_age else words if len(words) > 1 else LEVEL_NAMES[series.unit]
    by = _unused(name, sources, series.unit)
    parts = {
        f"{value:g}": own
        for value, own in sorted(zip(series.values, sources, strict=True), key=lambda pair: pair[0])
    }
    reason = (
        f"The results at {listing(list(parts))} {series.unit} are stacked, so that one model covers them."
    )
    return Target(asked, words if series.is_age else "", parts, by, [" ".join(reason.split())])


def _unused(name: str, sources: list[Source], unit: str = "") -> str:
    """A name for the stack's column that no table has."""
    taken = {column.words for own in sources for column in own.opened.columns}
    name = f"{name} of part" if words_of(name) in taken else name
    return f"{name} ({unit})" if unit else name


def _hold_other_mixes(sources: list[Source]) -> bool:
    """Tables with the same headings, and a column of names that no two of them share."""
    tables = [own.opened.columns for own in sources]
    if len({tuple(folded(column.name) for column in columns) for columns in tables}) > 1:
        return False
    for columns in zip(*tables, strict=True):
        levels = [{label_key(level) for level in own.labels.levels if level} for own in columns if own.labels]
        if len(levels) == len(columns) and min(map(len, levels)) > 1:
            return sum(map(len, levels)) == len(set.union(*levels))
    return False


def _set_names(sources: list[Source]) -> list[str] | None:
    options = [[own.opened.table.name for own in sources], [own.titles[0] for own in sources]]
    return next((names for names in options if len(set(map(folded, names))) == len(sources)), None)


def _choice(opened: Opened, tables: list[Opened]) -> str:
    name = opened.table.name.removeprefix("data/")
    is_alone = sum(each.table.grid is opened.table.grid for each in tables) == 1
    return name if is_alone else f"{name}:{opened.table.header.rows[0] + 1}"
