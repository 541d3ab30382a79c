"""The data: where it came from, how it was read, and all that was left out."""

import re
from collections.abc import Iterator

import numpy as np

from adequa.errors import counted, listing
from adequa.formatting import BLANK, short
from adequa.records.table import Extract
from adequa.report.document import Block, Code, Column, Once, Paragraph, Span, Table, Text
from adequa.report.view import View
from adequa.report.vocabulary import in_words
from adequa.stats.arrays import Ints
from adequa.study.columns import derived_name, ratio_part

MOST_RUNS_LISTED = 12
LONGEST_CONDITION = 80  # a list of mixes by name is in the control table anyway


def data(view: View) -> Iterator[Block]:
    """The section "The data"."""
    part = view.part
    yield view.heading(1, "The data", "data")
    yield Paragraph(_account(view))
    yield Paragraph((*(Once(f"{note} ") for note in part.extract.notes), " ".join(part.dataset.notes)))
    yield _variables(view)
    yield from _left_out(view)


def _account(view: View) -> Text:
    extract, dataset, study = view.part.extract, view.part.dataset, view.part.study
    stacked = " once stacked" if extract.parts else ""
    text = (
        f" holds {counted(dataset.rows_read, 'row')} of data{stacked}. The models are fitted to "
        f"{counted(dataset.fitted.n, 'observation')}"
    )
    text += ", each the mean of one batch's specimens. " if dataset.holds_means else ". "
    if dataset.control:
        condition = f" ({in_words(study.control or '')})" * (len(study.control or "") <= LONGEST_CONDITION)
        text += (
            f"A further {dataset.control.n:,}{condition} are kept out of the fit, as control mixes to test "
            "the models on. "
        )
    if study.extra_trials:
        text += (
            "The extra trials at one operating point gave "
            f"{listing([short(each) for each in study.extra_trials], 30)}. "
        )
    text += "" if dataset.left_out or view.rows_left_out else "No row was left out. "
    return Code(extract.source), text + "Every observation is in ", Code(view.csv("observations")), "."


def _variables(view: View) -> Table:
    results, study = view.results, view.part.study
    rows: list[list[Text]] = [
        [
            view.response,
            "response",
            _origin(view, study.measured),
            short(results.response.min, 5),
            short(results.response.max, 5),
        ]
    ]
    for name, quantity in results.predictors.items():
        role = "predictor" if name in study.predictors else "used by a model"
        rows.append(
            [
                view.column_title(name, whole=True),
                role,
                _origin(view, [name]),
                short(quantity.min, 5),
                short(quantity.max, 5),
            ]
        )
    for name, levels in results.factors.items():
        rows.append([name, f"factor: {listing(levels)}", _origin(view, [name]), BLANK, BLANK])
    columns = [
        Column("Variable", False),
        Column("Role", False),
        Column("Taken from", False),
        Column("Lowest"),
        Column("Highest"),
    ]
    return Table(view.label("variables"), "The variables and their ranges in the fitted rows", columns, rows)


def _origin(view: View, names: list[str]) -> str:
    study, extract = view.part.study, view.part.extract

    def one(name: str) -> str:
        if derived := derived_name(name, study):
            return study.derived[derived]
        if part := ratio_part(name, study):
            return f"part {study.ratios[part[0]].index(part[1]) + 1} of {part[0]}"
        return _source_columns(extract, name)

    places = list(map(one, names))
    if len(places) > 1 and all(re.fullmatch("column [A-Z]+", own) for own in places):
        return f"columns {listing([own.split()[1] for own in places], 30)}"
    return "; ".join(places)


def _source_columns(extract: Extract, name: str) -> str:
    """Such as "columns B and F", with the sheet and the file where the study reads several."""
    every = [column for origin in extract.origins.values() for column in origin.columns]
    has_files = any(column.file != extract.source for column in every)
    has_sheets = any(column.sheet != extract.sheet for column in every)
    letters: dict[str, list[str]] = {}
    for column in extract.source_columns(name):
        sheet = f" of sheet '{column.sheet}'" if has_sheets and column.sheet else ""
        if column.letter:
            letters.setdefault(sheet + f" of {column.file}" * has_files, []).append(column.letter)
    places = [f"column{'s' * (len(own) > 1)} {listing(own)}{place}" for place, own in letters.items()]
    return listing(places) or "the heading of each part"


def _left_out(view: View) -> Iterator[Block]:
    groups, restored = view.part.dataset.left_out, view.results.with_excluded
    if (filtered := view.part.extract.filtered) and filtered.unmet:
        yield Paragraph(
            f"The condition {in_words(filtered.condition)} removed {counted(filtered.unmet, 'row')}. No "
            "file of this report holds their values."
        )
    if not groups:
        return
    rows: list[list[Text]] = [
        [group.reason_and_part, f"{len(group.rows):,}", _runs(group.rows)] for group in groups
    ]
    note: tuple[Span, ...] = (
        "Rows are numbered as in the spreadsheet. All are listed in ",
        Code(view.csv("left-out")),
        ".",
    )
    if any(group.reason.startswith("no value for") for group in groups):
        note += (
            " A row may lack several values. Where a blank means none, list the column under ",
            Code("blank_is_zero"),
            ".",
        )
    columns = [Column("Reason", False), Column("Count"), Column("Rows", False)]
    yield Table(view.label("left-out"), "Rows left out of every model", columns, rows, note)
    if restored:
        choice = (
            f"the recommended model is {restored.recommended}"
            if restored.recommended
            else "no model qualifies"
        )
        yield Paragraph(
            (
                f"With the excluded rows put back ({counted(restored.n, 'observation')}), {choice}. ",
                view.ref("comparison"),
                " gives each candidate's verdict both ways.",
            )
        )


def _runs(rows: Ints) -> str:
    """'2–5, 9 and 14'."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    starts, ends = (
        rows[np.append(0, breaks + 1)][:MOST_RUNS_LISTED],
        rows[np.append(breaks, -1)][:MOST_RUNS_LISTED],
    )
    runs = [str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]
    return ", ".join(runs) + (" and more" if len(breaks) >= MOST_RUNS_LISTED else "")
